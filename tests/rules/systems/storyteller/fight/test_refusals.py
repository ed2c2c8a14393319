"""Each refusal names its cause and its field, and the GM can go on despite the rules' own."""

import pytest

from tests.rules.systems.storyteller.cast import PLATE
from tests.rules.systems.storyteller.facts import refusal, told
from tests.rules.systems.storyteller.fight.skirmish import (
    GM,
    MILYA,
    SPECTATOR,
    TOM,
    Skirmish,
    bill,
    dummy,
    goblin,
    milya,
    tom,
)
from tests.rules.wording import summed


def party():
    return Skirmish(milya(), tom(), bill(wounds=7), goblin())


@pytest.mark.parametrize(
    ("perms", "action", "fields", "said"),
    [
        (MILYA, "pass", {}, "NotNow() initiative"),
        (MILYA, "use_held", {}, "NotNow() Milya"),
        (MILYA, "initiative", {}, "NotAllowed()"),
        (SPECTATOR, "flee", {}, "NotAllowed()"),
        (GM, "declare", {"actions": 2}, "BadInput(character)"),
        (
            GM,
            "go_first",
            {"character": "Tom"},
            "NotNow() initiative",
        ),
        (GM, "own_initiative", {"character": "Bill"}, "NotNow() Bill, down"),
        (GM, "flee", {"character": "Bill"}, "NotNow(force) Bill, down"),
        (
            GM,
            "initiative",
            {"faces": {"Bill": "2"}},
            "BadInput(faces.Bill) Bill, initiative",
        ),
        (
            GM,
            "initiative",
            {"faces": {"Nobody": "2"}},
            "NotFound(faces)",
        ),
        (
            MILYA,
            "own_initiative",
            {"faces": "2"},
            "BadInput(faces) Milya, initiative, 3, 1",
        ),
    ],
)
def test_between_turns(perms, action, fields, said):
    assert refusal(party().play, action, perms=perms, **fields) == said


@pytest.mark.parametrize(
    ("perms", "action", "fields", "said"),
    [
        (
            MILYA,
            "attack",
            {"target": "Milya"},
            "BadInput(target) Milya",
        ),
        (
            MILYA,
            "attack",
            {"target": "Nobody"},
            "NotFound(target)",
        ),
        (MILYA, "attack", {"target": "Bill"}, "NotNow() Bill, down"),
        (
            MILYA,
            "attack",
            {"target": "Tom", "weapon": "Sabr"},
            "BadInput(weapon) Sabre",
        ),
        (
            MILYA,
            "attack",
            {"target": "Tom", "difficulty": 2},
            "NotAllowed(difficulty)",
        ),
        (
            MILYA,
            "attack",
            {"target": "Tom", "soak_faces": "2"},
            "NotAllowed(soak_faces) Tom, soak",
        ),
        (
            MILYA,
            "attack",
            {"target": "Tom", "damage_faces": "10 2 2 2 2 2"},
            "BadInput(damage_faces) 7, 1, 6",
        ),
        (MILYA, "cast", {"spell": "Hex"}, "BadInput(spell) Hex"),
        (MILYA, "give_up_spell", {}, "NotNow() Milya"),
        (
            MILYA,
            "own_initiative",
            {},
            "NotNow() Milya, initiative",
        ),
        (
            MILYA,
            "defend",
            {"defence": "dodge"},
            "NotNow() Milya",
        ),
        (MILYA, "luck", {}, "NotNow() Milya, botch, luck"),
        (MILYA, "roll", {}, "NotNow() Milya"),
        (TOM, "hold", {}, "NotNow() Milya, Tom"),
        (TOM, "use_held", {}, "NotNow() Tom"),
        (
            TOM,
            "cast",
            {"spell": "missile", "target": "Nobody"},
            "NotFound(target)",
        ),
        *(
            (
                TOM,
                action,
                {"character": "Milya", **fields},
                "NotAllowed(character) Milya",
            )
            for action, fields in {
                "hold": {},
                "flee": {},
                "cast": {"spell": "missile"},
                "other_roll": {"traits": ["Wits"]},
                "luck": {},
            }.items()
        ),
        (GM, "pass", {"character": "Bill"}, "NotNow(force) Bill, Milya, down"),
        (
            GM,
            "defend",
            {"defence": "dodge", "force": True},
            "NotNow()",
        ),
        (
            GM,
            "declare",
            {"character": "Bill", "actions": 1, "force": True},
            "NotNow() Bill",
        ),
        (
            GM,
            "set_wounds",
            {"character": "Goblin", "wounds": 4},
            "BadInput(wounds) Goblin, wound, 3",
        ),
    ],
)
def test_on_milyas_move(perms, action, fields, said):
    assert refusal(party().ticks(3, 2, 1).play, action, perms=perms, **fields) == said


@pytest.mark.parametrize(
    ("action", "fields", "said"),
    [
        ("pass", {"character": "Tom"}, "NotNow() Milya, Tom"),
        (
            "use_held",
            {"character": "Tom"},
            "NotNow() Milya",
        ),
        (
            "defend",
            {"character": "Tom", "defence": "dodge"},
            "NotNow() Milya, Tom",
        ),
        (
            "defend",
            {"defence": "parry", "give_up_spell": True},
            "NotNow(force) Milya",
        ),
        (
            "override",
            {},
            "BadInput(successes) wound",
        ),
        ("override", {"successes": 1}, "BadInput(roll)"),
        (
            "override",
            {"wounds": 1},
            "NotNow(wounds) wound",
        ),
        (
            "override",
            {"card": "an older one", "roll": "attack", "successes": 1},
            "NotNow(card)",
        ),
        (
            "correct",
            {"card": "an older one", "target": "Tom"},
            "NotNow(card)",
        ),
        (
            "correct",
            {"target": "Milya"},
            "BadInput(target)",
        ),
        (
            "correct",
            {"target": "Goblin"},
            "BadInput(target) Goblin",
        ),
        (
            "correct",
            {"target": "Nobody"},
            "NotFound(target)",
        ),
    ],
)
def test_while_milya_may_defend(action, fields, said):
    fight = party().ticks(1, 2, 3)
    fight.attack("Goblin", "Milya", "8 2 2")
    assert refusal(fight.play, action, **fields) == said


def test_a_second_spell_waits_for_the_first():
    fight = Skirmish(bill(), goblin()).ticks(3, 1)
    fight.play("cast", spell="cure")
    assert refusal(fight.play, "cast", "Bill", spell="cure") == "NotNow() Bill"


def test_a_forced_declaration_keeps_the_actions_taken_and_drops_those_held():
    fight = Skirmish(milya(), goblin())
    fight.play("declare", "Milya", actions=4)
    fight.ticks(3, 1)
    for action in ("pass", "pass", "hold"):
        fight.play(action)
    assert (
        refusal(fight.play, "declare", "Milya", actions=1, force=True) == "NotNow(actions) Milya, 2"
    )
    fight.play("declare", "Milya", actions=2, force=True)
    assert refusal(fight.play, "use_held", "Milya", perms=MILYA) == "NotNow() Milya"
    assert fight.up == ("Goblin", 1)


@pytest.mark.parametrize(
    ("action", "fields"),
    [
        ("attack", {"target": "Bill"}),
        ("cast", {"spell": "missile"}),
        ("other_roll", {"traits": ["Dexterity"]}),
        ("flee", {}),
    ],
)
def test_the_gm_goes_on_out_of_turn_and_in_armour_that_pins(action, fields):
    pinned = tom(armour=PLATE)
    fight = Skirmish(goblin(), pinned, bill(wounds=7)).ticks(3, 1)
    result = fight.play(action, "Tom", force=True, **fields)
    assert told(line for line in result.lines if line.tone == "gold")[:2] == [
        "[Tom] Tom (gold) ~ Tom",
        "[Tom] Tom, 0 (gold) ~ Tom",
    ]
    assert fight.up == ("Goblin", 3)


def test_the_gm_grants_a_defence_that_is_not_owed():
    fight = Skirmish(goblin(), milya(), dummy()).ticks(1, 3, 0)
    fight.play("pass")
    fight.attack("Goblin", "Milya", "8 2 2  8 8 2 2 2  2 2")
    assert fight.wounds("Milya") == 2
    fight.defend("Milya", "parry", "2 2 2 2 2", force=True, modifier=1, willpower=True)
    assert summed(fight.roll("Parry").pool) == "Dexterity 2 + Melee 2 + Extra dice 1"
    assert (fight.wounds("Milya"), fight.row("Milya").actions_left) == (0, 0)
    assert told(line for line in fight.log if line.tone == "gold") == [
        "[Milya] Milya (gold)",
        "[Milya] Milya, parry (gold) ~ Milya",
    ]
