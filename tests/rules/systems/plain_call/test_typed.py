import pytest

from rules.dice.notation.syntax import Misread
from rules.sheets.sheet import CastMember
from rules.systems.plain_call import call_of
from rules.systems.plain_call.typed import CallReader
from rules.systems.storyteller.system import SYSTEM

SHEET = SYSTEM.sheet(abilities={"Thieves' Cant": 1, "Hidden Lore": 2})
CAST = [
    CastMember(name.split()[0].lower() + name[-1] * name[-1].isdigit(), name, SHEET)
    for name in (
        "Milya",
        "Silas",
        "Guard",
        "Percy",
        "Goblin 1",
        "Goblin 2",
        "Mother Ansa",
        "Two Thieves",
    )
]
SNEAK = {"traits": ["Dexterity", "Stealth"]}
WATCH = {"character": "guard", "traits": ["Perception", "Alertness"]}
WITS = {"traits": ["Wits"]}


def read(text, resister=None):
    settled = call_of(SYSTEM).opening.model_fields
    return CallReader(SYSTEM, settled, CAST, CAST[:1], resister).understand(text)


@pytest.mark.parametrize(
    ("text", "characters", "fields"),
    [
        ("dex + stealth vs guard's per + alertness", [], SNEAK | {"against": WATCH}),
        ("Mil’s dex stealth versus the guard: per alert", ["milya"], SNEAK | {"against": WATCH}),
        ("dex + stealth 7 vs guard's per + alert", [], SNEAK | {"against": WATCH, "difficulty": 7}),
        ("dex + stealth vs guard's per + alert 7", [], SNEAK | {"against": WATCH, "difficulty": 7}),
        ("wits vs goblin 2's 4", [], WITS | {"against": {"character": "goblin2", "modifier": 4}}),
        ("wits vs guard", [], WITS | {"against": {"character": "guard"}}),
        ("wits vs ansa's wits", [], WITS | {"against": {"character": "mother", **WITS}}),
        ("wits vs 8", [], WITS | {"difficulty": 8}),
        ("silas' wits - 1 # Listen", ["silas"], WITS | {"modifier": -1, "label": "Listen"}),
        (
            "milya and silas: wits goal 3 worst",
            ["milya", "silas"],
            WITS | {"goal": 3, "together": "worst"},
        ),
        ("wits goal 10 in 5 tries", [], WITS | {"goal": 10, "tries": 5}),
        ("wits 7 goal 10 in 5", [], WITS | {"goal": 10, "tries": 5, "difficulty": 7}),
        (
            "wits, goal 9, no end, hidden",
            [],
            WITS | {"goal": 9, "tries": None, "hidden_difficulty": True},
        ),
        ("thieves' cant + hidden lore", [], {"traits": ["Thieves' Cant", "Hidden Lore"]}),
        ("5 tens", [], {"dice": 5, "reroll_tens": True}),
    ],
)
def test_what_is_understood(text, characters, fields):
    typed = read(text)
    assert (typed.characters, typed.fields) == (characters, fields)


def test_a_resister_who_was_tapped_need_not_be_named():
    assert read("wits vs per + alert", CAST[2]).fields["against"] == WATCH


@pytest.mark.parametrize(
    ("text", "marked", "reason"),
    [
        ("wits vs per", "vs", "name the one who resists"),
        ("percy wits", "percy", "as in Percy's wits"),
        ("wits vs guard wits", "guard", "as in Guard's wits"),
        ("wits vs gaurd's wits", "gaurd", "Did you mean “Guard”"),
        ("wits vs goblin's wits", "goblin", "Goblin 1 and Goblin 2"),
        ("wits vs guard's stelth", "stelth", "Did you mean “Stealth”"),
        ("wits 7 vs guard's wits 8", "8", "twice"),
        ("wits vs guard's wits vs percy's wits", "vs", "two sides"),
        ("wits wp", "wp", "whoever rolls"),
        ("2d6", "d6", "name traits"),
    ],
)
def test_a_mistake_is_pointed_at(text, marked, reason):
    with pytest.raises(Misread, match=reason) as refusal:
        read(text)
    assert refusal.value.within(text)[1] == marked
