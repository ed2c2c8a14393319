"""Each refusal names its cause and its field, and the GM can go on despite the rules' own."""

import pytest

from tests.rules.systems.storyteller.cast import PLATE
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
from tests.rules.wording import refusal, summed


def party():
    return Skirmish(milya(), tom(), bill(wounds=7), goblin())


@pytest.mark.parametrize(
    ("perms", "action", "fields", "said"),
    [
        (MILYA, "pass", {}, "NotNow(): Initiative hasn't been rolled for this turn yet."),
        (MILYA, "use_held", {}, "NotNow(): Milya has no held action to use now."),
        (MILYA, "initiative", {}, "NotAllowed(): Only the GM can do that."),
        (SPECTATOR, "flee", {}, "NotAllowed(): You play nobody in this fight."),
        (GM, "declare", {"actions": 2}, "BadInput(character): Say which character this is for."),
        (
            GM,
            "go_first",
            {"character": "Tom"},
            "NotNow(): Initiative hasn't been rolled for this turn yet.",
        ),
        (GM, "own_initiative", {"character": "Bill"}, "NotNow(): Bill is down."),
        (GM, "flee", {"character": "Bill"}, "NotNow(force): Bill is down."),
        (
            GM,
            "initiative",
            {"faces": {"Bill": "2"}},
            "BadInput(faces.Bill): Bill has no initiative to roll.",
        ),
        (
            GM,
            "initiative",
            {"faces": {"Nobody": "2"}},
            "NotFound(faces): There is no such combatant in this fight.",
        ),
        (
            MILYA,
            "own_initiative",
            {"faces": "2"},
            "BadInput(faces): Milya's initiative: This roll needs 3 faces; you gave 1.",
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
            "BadInput(target): Milya needs somebody else to attack.",
        ),
        (
            MILYA,
            "attack",
            {"target": "Nobody"},
            "NotFound(target): There is no such combatant in this fight.",
        ),
        (MILYA, "attack", {"target": "Bill"}, "NotNow(): Bill is already down."),
        (
            MILYA,
            "attack",
            {"target": "Tom", "weapon": "Sabr"},
            "BadInput(weapon): This sheet has no weapon “Sabr”. Did you mean “Sabre”?",
        ),
        (
            MILYA,
            "attack",
            {"target": "Tom", "difficulty": 2},
            "NotAllowed(difficulty): Only the GM changes a weapon's difficulty.",
        ),
        (
            MILYA,
            "attack",
            {"target": "Tom", "soak_faces": "2"},
            "NotAllowed(soak_faces): Tom's soak is not yours to roll.",
        ),
        (
            MILYA,
            "attack",
            {"target": "Tom", "damage_faces": "10 2 2 2 2 2"},
            "BadInput(damage_faces): This roll needs 7 faces, 1 of them rolled again; you gave 6.",
        ),
        (MILYA, "cast", {"spell": "Hex"}, "BadInput(spell): This sheet has no spell “Hex”."),
        (MILYA, "give_up_spell", {}, "NotNow(): Milya is not casting a spell."),
        (
            MILYA,
            "own_initiative",
            {},
            "NotNow(): Initiative has been rolled for this turn. Milya's move.",
        ),
        (
            MILYA,
            "defend",
            {"defence": "dodge"},
            "NotNow(): Milya has no attack to answer. Milya's move.",
        ),
        (MILYA, "luck", {}, "NotNow(): Milya has no botch waiting on Luck. Milya's move."),
        (MILYA, "roll", {}, "NotNow(): Milya has no roll to make. Milya's move."),
        (TOM, "hold", {}, "NotNow(): It is not Tom's move. Milya's move."),
        (TOM, "use_held", {}, "NotNow(): Tom has no held action to use now."),
        (
            TOM,
            "cast",
            {"spell": "missile", "target": "Nobody"},
            "NotFound(target): There is no such combatant in this fight.",
        ),
        *(
            (
                TOM,
                action,
                {"character": "Milya", **fields},
                "NotAllowed(character): Milya is not yours to play.",
            )
            for action, fields in {
                "hold": {},
                "flee": {},
                "cast": {"spell": "missile"},
                "other_roll": {"traits": ["Wits"]},
                "luck": {},
            }.items()
        ),
        (GM, "pass", {"character": "Bill"}, "NotNow(force): Bill is down. Milya's move."),
        (
            GM,
            "defend",
            {"defence": "dodge", "force": True},
            "NotNow(): No attack has just connected, so there is nothing to defend against.",
        ),
        (
            GM,
            "declare",
            {"character": "Bill", "actions": 1, "force": True},
            "NotNow(): Bill has no tick this turn. Set one first.",
        ),
        (
            GM,
            "set_wounds",
            {"character": "Goblin", "wounds": 4},
            "BadInput(wounds): Goblin has only 3 Wound Levels.",
        ),
    ],
)
def test_on_milyas_move(perms, action, fields, said):
    assert refusal(party().ticks(3, 2, 1).play, action, perms=perms, **fields) == said


@pytest.mark.parametrize(
    ("action", "fields", "said"),
    [
        ("pass", {"character": "Tom"}, "NotNow(): It is not Tom's move. Milya may defend."),
        (
            "use_held",
            {"character": "Tom"},
            "NotNow(): Another action is still being played out. Milya may defend.",
        ),
        (
            "defend",
            {"character": "Tom", "defence": "dodge"},
            "NotNow(): Tom has no attack to answer. Milya may defend.",
        ),
        (
            "defend",
            {"defence": "parry", "give_up_spell": True},
            "NotNow(force): Milya has no spell to give up.",
        ),
        (
            "override",
            {},
            "BadInput(successes): Give the dice, difficulty, successes or wounds to rule.",
        ),
        ("override", {"successes": 1}, "BadInput(roll): Say which roll: attack, defence."),
        (
            "override",
            {"wounds": 1},
            "NotNow(wounds): That card deals no damage. Set the wounds instead.",
        ),
        (
            "override",
            {"card": "an older one", "roll": "attack", "successes": 1},
            "NotNow(card): The fight has moved on from that card. Undo to get back to it.",
        ),
        (
            "correct",
            {"card": "an older one", "target": "Tom"},
            "NotNow(card): The fight has moved on from that card. Undo to get back to it.",
        ),
        (
            "correct",
            {"target": "Milya"},
            "BadInput(target): Give another target, or another kind of damage.",
        ),
        (
            "correct",
            {"target": "Goblin"},
            "BadInput(target): Goblin needs somebody else to attack.",
        ),
        (
            "correct",
            {"target": "Nobody"},
            "NotFound(target): There is no such combatant in this fight.",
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
    assert (
        refusal(fight.play, "cast", "Bill", spell="cure")
        == "NotNow(): Bill is already casting a spell."
    )


def test_a_forced_declaration_keeps_the_actions_taken_and_drops_those_held():
    fight = Skirmish(milya(), goblin())
    fight.play("declare", "Milya", actions=4)
    fight.ticks(3, 1)
    for action in ("pass", "pass", "hold"):
        fight.play(action)
    assert (
        refusal(fight.play, "declare", "Milya", actions=1, force=True)
        == "NotNow(actions): Milya has already taken 2 actions."
    )
    fight.play("declare", "Milya", actions=2, force=True)
    assert (
        refusal(fight.play, "use_held", "Milya", perms=MILYA)
        == "NotNow(): Milya has no held action to use now."
    )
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
    set_aside = [(line.about, line.text) for line in result.lines if line.tone == "gold"]
    assert set_aside[:2] == [
        ("Tom", "The GM goes on despite a rule: It is not Tom's move."),
        (
            "Tom",
            (
                "The GM goes on despite a rule: Tom's armour takes Dexterity below 0, which rules "
                "out haste."
            ),
        ),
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
    assert [text for text in fight.said if "despite" in text] == [
        "The GM goes on despite a rule: The attack had been answered.",
        "The GM goes on despite a rule: Milya has no action with a die left to parry.",
    ]
