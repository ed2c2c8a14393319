import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from campaigns.access.viewers import viewer_of
from rules.values.refusals import BadInput
from tests.transfer.sheets.importing import preview, told, unread
from transfer.sheets.characters import Arrival, plan_import

LINES = {
    "Strength ••Charisma •••": ({"Strength": "2", "Charisma": "3"}, []),
    "Law ●●○Occult ●○○": ({"Law": "2", "Occult": "1"}, []),
    "Punch: Strength (3) + Brawl (2)": ({}, ["Punch: Strength (3) + Brawl (2)"]),
    "Strength 3 + Brawl 2": ({}, ["Strength 3 + Brawl 2"]),
    "Claws: Str +1": ({}, ["Claws: Str +1"]),
    "Crinos: Strength 7, Dex 4": ({}, ["Crinos: Strength 7, Dex 4"]),
    "#### Skills (Secondary — 9)\nFalconry 2": ({"Falconry": "2"}, []),
    "Talents (13):\nBrawl 2": ({"Brawl": "2"}, []),
    "## Act 2": ({}, ["Act 2"]),
    "Willpower 8\n\nFreebies\nWillpower 4": ({"Willpower": "8"}, ["Freebies", "Willpower 4"]),
    "Strength 2\n\nCrinos\nStrength 6": ({"Strength": "2"}, ["Crinos", "Strength 6"]),
    "Willpower: 8 (4 spent)": ({"Willpower": "8"}, ["Willpower: 8 (4 spent)"]),
    "Melee (Sabres) 3": ({"Melee": "3"}, ["Melee (Sabres) 3"]),
    "Willpower\n●●●○○": ({"Willpower": "3"}, []),
    "Blood Pool 8/10, Mana 3, Ki 4/7": ({}, ["Blood Pool 8/10", "Mana 3", "Ki 4/7"]),
    "A weary doctor\nFalconry 2": ({"Falconry": "2"}, ["A weary doctor"]),
    "Flat2": ({}, ["Flat2"]),
    "Road of Kings 7": ({}, ["Road of Kings 7"]),
    "Disciplines: Celerity 2, Auspex 1": ({}, ["Celerity 2", "Auspex 1"]),
    "Backgrounds\nAllies 2\nSkills\nFalconry 1": ({"Falconry": "1"}, ["Allies 2"]),
    "\x1b[1;32mFalconry\x1b[0m 2": ({"Falconry": "2"}, []),
    "Concept: Knight, retired; Wits 3": ({"Concept": "Knight, retired", "Wits": "3"}, []),
    "Money;1.200,50 €;Dodge;3": ({"Money": "1.200,50 €", "Dodge": "3"}, []),
    "Money: 1,200 gold, 3 silver, Wits 2": ({"Money": "1,200 gold, 3 silver", "Wits": "2"}, []),
    "Concept: Widow, 3 sons": ({"Concept": "Widow, 3 sons"}, []),
    "Dex;3 (quick);Wits;2": ({"Dexterity": "3", "Wits": "2"}, ["Dex 3 (quick)"]),
    "Occult\t4 - rituals": ({"Occult": "4"}, ["Occult 4 (rituals)"]),
    "Nature: Bon vivant, mostly": ({}, ["Nature: Bon vivant, mostly"]),
}


def test_a_line_is_understood_or_listed(table):
    for text, (understood, listed) in LINES.items():
        read = preview(table, f"Name: Ann\n{text}")
        assert (told(read), list(unread(read))) == ({"Ann": understood}, listed), text


def test_a_name_ends_where_the_next_thing_begins(table):
    names = {
        "Name: Ann  Clan: Brujah": ("Ann", ["Clan: Brujah"]),
        "Name: Ann Lee Clan: Brujah Sire: Bo": ("Ann Lee", ["Clan: Brujah", "Sire: Bo"]),
        "Name:   Ann Lee    Sire's name: Bo": ("Ann Lee", ["Sire's name: Bo"]),
        "**Name:** Ann, the Bold": ("Ann, the Bold", []),
        "Name: Ann Strength 3": ("Ann", []),
        "# Ann – Ghoul of Bo": ("Ann – Ghoul of Bo", []),
        "Ann – Ghoul of Bo": ("Ann – Ghoul of Bo", []),
        "# Agent 47": ("Agent 47", []),
        "Attribute,Rating": ("Unnamed", ["Attribute,Rating"]),
        "Clan: Brujah": ("Unnamed", ["Clan: Brujah"]),
    }
    for line, (name, listed) in names.items():
        read = preview(table, f"{line}\nWits 2")
        assert (list(told(read)), list(unread(read))) == ([name], listed), line


def test_freebies_start_no_second_character_even_without_a_label(table):
    read = preview(table, "Ann\nWillpower 8\n\nFreebies\nWillpower 4")
    assert told(read) == {"Ann": {"Willpower": "8"}}
    assert unread(read)["Willpower 4"] == "Willpower is already 8, from line 2."


def test_what_every_sheet_has_finds_its_place(table):
    text = (
        "Name: Ann\nDescription: Tall.\nA scar, badly hidden.\nMoney: 12 crowns\n"
        "Merits: Ambidextrous (1), Iron Will 3\nSpecialities: Melee (Sabres)\n\n"
        "Flaws\n- Lame (3)\n\nGear:\nTorch x3\nRope\n\nWits 2"
    )
    read = preview(table, text)
    sheet = read["drafts"][0]["sheet"]

    def entries(name, *fields):
        return [tuple(each[field] for field in fields) for each in sheet[name].values()]

    assert (read["unread"], sheet["attributes"]["wits"]) == ([], 2)
    assert (sheet["description"], sheet["money"]) == ("Tall.\nA scar, badly hidden.", "12 crowns")
    assert entries("merits", "name", "points", "flaw") == [
        ("Ambidextrous", 1, False),
        ("Iron Will", 3, False),
        ("Lame", 3, True),
    ]
    assert entries("inventory", "name", "quantity") == [("Torch", 3), ("Rope", 1)]
    assert entries("specialities", "name", "trait") == [("Sabres", "Melee")]


PIECES = (
    *("Name", "Ann", "Wits", "Str", "Willpower", "Health", "Skills", "Merits", "Notes", "XP", "PC"),
    *("Weapon", "Perm", "3", "0", "4/5", "●●", "(", ")", "#", "+", "-", '"', ":", ": ", "x"),
    *(",", ",", "\t", " ", "  ", "\n", "\n", "\n\n"),
)


@pytest.mark.parametrize("system", ["storyteller", "unknown", "challenges"])
@settings(max_examples=60, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(st.lists(st.sampled_from(PIECES), max_size=25).map("".join))
def test_any_text_gives_sheets_that_can_be_saved_or_a_refusal(table, text):
    viewer = viewer_of(table.gm.user, table.campaign.id)
    try:
        drafts = plan_import(viewer, text.encode(), Arrival()).preview.drafts
    except BadInput:
        return
    for draft in drafts:
        assert draft.name
        assert viewer.campaign.system.sheet.model_validate(draft.sheet).stored() == draft.sheet
