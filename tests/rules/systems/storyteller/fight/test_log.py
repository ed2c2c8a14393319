"""What each move writes in the log, whom it concerns, and what is left of it for a closed NPC."""

import pytest

from rules.systems.storyteller.fight.moves import OverrideCard
from tests.rules.systems.storyteller.facts import told
from tests.rules.systems.storyteller.fight.skirmish import (
    Skirmish,
    bill,
    dummy,
    goblin,
    milya,
    player,
    tom,
)

HEX = {"name": "Hex", "level": 0, "difficulty": 7, "effect": "damage", "dice": 1}
MEND = {"name": "Mend", "level": 0, "effect": "healing", "dice": 2}


def witch(spell=HEX, **changes):
    return dummy("Witch", spellcasting=2, spells={"spell": spell}, **changes)


def test_a_fight_opens_and_closes_with_a_line_and_announces_only_latecomers():
    fight = Skirmish(milya(), goblin())
    fight.join(tom())
    fight.play("leave", "Goblin")
    fight.play("flee", "Tom")
    fight.play("end")
    assert told(fight.log) == [
        "[]",
        "[Tom] Tom",
        "[Goblin] Goblin",
        "[Tom] Tom",
        "[]",
    ]


def test_initiative_is_one_card_but_for_rolls_that_were_handed_in():
    fight = Skirmish(milya(), goblin(), tom())
    lines = fight.play("declare", "Goblin", actions=2).lines
    lines += fight.play("arm", "Tom", roll="soak").lines
    lines += fight.play("arm", "Tom", roll="soak", armed=False).lines
    lines += fight.play("own_initiative", "Milya", faces="1 2 2").lines
    lines += fight.luck("Milya", "Initiative").lines
    assert told(lines) == [
        "[Goblin] Goblin, 2 ~ nothing",
        "[Tom] Tom, soak, willpower ~ nothing",
        "[Tom] Tom, soak, willpower ~ nothing",
        "[Milya] Initiative: Wits 2 + Alertness 1, 4, typed → botch",
        "[Milya] Milya, luck, 0 ~ nothing",
        "[Milya] Initiative: Wits 2 + Alertness 1, 4, luck, 1, typed → failure",
    ]
    card = fight.play("initiative", dice="4 4 2  1 2 2 2 2").lines
    assert told(card) == [
        "[] initiative, 1",
        "[Goblin] Initiative: Wits 2 + Alertness 1, 4 → 2",
        "[Tom] Initiative: Wits 3 + Alertness 2, 4 → botch",
    ]
    assert [bool(line.card) for line in lines + card] == [False] * 6 + [True] * 3
    assert lines[3].roll_key == lines[5].roll_key != ""


@pytest.mark.parametrize(
    ("action", "fields", "lines"),
    [
        ("pass", {}, ["[Milya] Milya"]),
        ("pass", {"label": "bars the door"}, ["[Milya] Milya"]),
        ("hold", {}, ["[Milya] Milya"]),
        ("flee", {}, ["[Milya] Milya"]),
        (
            "other_roll",
            {"traits": ["Wits"], "difficulty": 8, "faces": "7 1"},
            [
                "[Milya] Milya, 3",
                "[Milya] Wits: Wits 2, 8, typed → botch",
                "[Milya] botch (bad)",
            ],
        ),
        (
            "attack",
            {"target": "Goblin", "difficulty": 9, "faces": "8 8 8 8"},
            [
                "[Milya + Goblin] Goblin, Milya, Sabre, 3",
                "[Milya] Attack: Dexterity 2 + Melee 2, 9, typed → failure",
                "[Milya] miss",
            ],
        ),
        (
            "attack",
            {"target": "Goblin", "dice": "8 2 2 2  8 2 2 2"},
            [
                "[Milya + Goblin] Goblin, Milya, Sabre, 3",
                "[Milya] Attack: Dexterity 2 + Melee 2, 6 → 1",
                "[Goblin] Dodge: Dexterity 2 + Dodge 2, 6 → 1",
                "[Goblin] Goblin, dodge (good)",
            ],
        ),
        (
            "attack",
            {"target": "Goblin", "dice": "8 2 2 2  1 2 2 2  2 2 2 2 2 2"},
            [
                "[Milya + Goblin] Goblin, Milya, Sabre, 3",
                "[Milya] Attack: Dexterity 2 + Melee 2, 6 → 1",
                "[Goblin] Dodge: Dexterity 2 + Dodge 2, 6 → botch",
                "[Goblin] botch (bad)",
                "[Milya] Damage: Strength 2 + Sabre 4, 6 → failure",
                "[Goblin] Goblin",
            ],
        ),
        (
            "attack",
            {"target": "Goblin", "dice": "8 2 2 2  2 2 2 2  8 8 2 2 2 2  2"},
            [
                "[Milya + Goblin] Goblin, Milya, Sabre, 3",
                "[Milya] Attack: Dexterity 2 + Melee 2, 6 → 1",
                "[Goblin] Dodge: Dexterity 2 + Dodge 2, 6 → failure",
                "[Milya] Damage: Strength 2 + Sabre 4, 6 → 2",
                "[Goblin] Soak: Stamina 1, 6 → failure",
                "[Goblin] Goblin, wound, 2 (bad) ~ Goblin, wound",
            ],
        ),
    ],
)
def test_an_action_is_logged_for_whoever_is_up(action, fields, lines):
    assert told(Skirmish(milya(), goblin()).ticks(3, 1).play(action, **fields).lines) == lines


def test_a_held_action_steps_in_and_fells_a_foe_whose_armour_is_no_help():
    torch = {"name": "Torch", "damage": 5, "kind": "fire"}
    fight = Skirmish(milya(weapons={"torch": torch}), dummy(armour={"soak": 2})).ticks(3, 1)
    fight.play("hold")
    lines = fight.play("use_held", "Milya").lines
    lines += fight.attack("Milya", "Dummy", "8 2 2 2  8 8 8 2 2 2 2  2").lines
    assert told(lines) == [
        "[Milya] Milya",
        "[Milya + Dummy] Dummy, Milya, Torch",
        "[Milya] Attack: Dexterity 2 + Melee 2, 6 → 1",
        "[Milya] Damage: Strength 2 + Torch 5, 6 → 3",
        "[Dummy] Soak: Stamina 1, 6 → failure",
        "[Dummy] fire ~ nothing",
        "[Dummy] Dummy, down, wound, 3 (bad) ~ Dummy, down",
    ]


def test_luck_and_an_untaken_defence_are_not_told_of_a_closed_npc():
    lucky = goblin(luck={"permanent": 1}, orders={"luck": "ask", "defence": "ask"})
    fight = Skirmish(lucky, milya()).ticks(3, 1)
    fight.attack("Goblin", "Milya", "1 2 2")
    assert told(fight.play("luck").lines) == [
        "[Goblin] Goblin, luck, 1 ~ nothing",
        "[Goblin + Milya] Goblin, Milya, Spear, 3",
        "[Goblin] Attack: Dexterity 2 + Melee 1, 6, luck, 1 → failure",
        "[Goblin] miss",
    ]
    fight = Skirmish(lucky, milya()).ticks(1, 1)
    fight.attack("Milya", "Goblin", "8 2 2 2")
    assert told(fight.defend("Goblin", "take", "2 2 2 2 2 2").lines) == [
        "[Goblin] Goblin ~ nothing",
        "[Milya] Damage: Strength 2 + Sabre 4, 6 → failure",
        "[Goblin] Goblin",
    ]
    fight.attack("Goblin", "Milya", "1 2 2")
    assert told(fight.play("luck", spend=False).lines) == [
        "[Goblin] Goblin, botch ~ nothing",
        "[Goblin] botch (bad)",
    ]


def test_each_side_of_an_unseen_attack_gets_a_heading_of_its_own():
    fight = Skirmish(milya(orders={"defence": "never"}), dummy(hidden=True)).ticks(3, 1)
    assert told(fight.attack("Milya", "Dummy", "8 2 2 2  2 2 2 2 2 2").lines) == [
        "[Milya + Dummy] Dummy, Milya, Sabre, 3",
        "[Milya] Milya, unseen",
        "[Milya] Attack: Dexterity 2 + Melee 2, 6 → 1",
        "[Milya] Damage: Strength 2 + Sabre 4, 6 → failure",
        "[Dummy] Dummy",
    ]
    assert told(fight.attack("Dummy", "Milya", "8 2 2  2 2 2 2 2").lines) == [
        "[Dummy + Milya] Dummy, Milya, Spear, 1",
        "[Dummy] Attack: Dexterity 2 + Melee 1, 6 → 1",
        "[Milya] Milya, unseen",
        "[Dummy] Damage: Strength 2 + Spear 3, 6 → failure",
        "[Milya] Milya",
    ]


@pytest.mark.parametrize(
    ("caster", "dice", "lines"),
    [
        (
            witch(),
            "6 6 6",
            [
                "[Witch] Hex, Witch, 3 (magic) ~ Witch",
                "[Witch + Milya] Hex, Milya, Witch, 3 (magic) ~ Milya, Witch",
                "[Witch] Spellcasting: Spellcasting 2 + Extra dice 1, 7 → failure",
                "[Witch]",
            ],
        ),
        (
            witch(HEX | {"resistible": True}),
            "8 2 2  8",
            [
                "[Witch] Hex, Witch, 3 (magic) ~ Witch",
                "[Witch + Milya] Hex, Milya, Witch, 3 (magic) ~ Milya, Witch",
                "[Witch] Spellcasting: Spellcasting 2 + Extra dice 1, 7 → 1",
                "[Milya] Resistance: Willpower 1, 7 → 1",
                "[Milya] Milya, resist (good)",
            ],
        ),
        (
            witch(HEX | {"resistible": True}, hidden=True),
            "8 8 8  8  2",
            [
                "[Witch] Hex, Witch, 3 (magic) ~ Witch",
                "[Witch + Milya] Hex, Milya, Witch, 3 (magic) ~ Milya, Witch",
                "[Witch] Spellcasting: Spellcasting 2 + Extra dice 1, 7 → 3",
                "[Milya] Milya, unseen",
                "[Milya] Resistance: Willpower 1, 7 → 1",
                "[Witch + Milya] 2",
                "[Witch] Damage: Hex 1, 6 → failure",
                "[Milya] Milya",
            ],
        ),
        (
            witch(MEND),
            "8 2 2  2 2",
            [
                "[Witch] Mend, Witch, 3 (magic) ~ Witch",
                "[Witch + Milya] Mend, Milya, Witch, 3 (magic) ~ Milya, Witch",
                "[Witch] Spellcasting: Spellcasting 2 + Extra dice 1, 6 → 1",
                "[Witch] Healing: Mend 2, 6 → failure",
                "[Milya] Milya",
            ],
        ),
        (
            witch(MEND),
            "8 2 2  8 8",
            [
                "[Witch] Mend, Witch, 3 (magic) ~ Witch",
                "[Witch + Milya] Mend, Milya, Witch, 3 (magic) ~ Milya, Witch",
                "[Witch] Spellcasting: Spellcasting 2 + Extra dice 1, 6 → 1",
                "[Witch] Healing: Mend 2, 6 → 2",
                "[Milya] Milya, heal, wound, 2 (good) ~ Milya, heal",
            ],
        ),
    ],
)
def test_a_spell_is_named_only_to_those_who_read_its_casters_sheet(caster, dice, lines):
    fight = Skirmish(caster, milya(wounds=2)).ticks(3, 1)
    cast = fight.play("cast", spell="spell", target="Milya", modifier=1, dice=dice)
    assert told(cast.lines) == lines


def test_a_botchers_spell_without_a_target_comes_off_in_the_last_phase():
    fight = Skirmish(bill()).ticks(-1)
    assert told(fight.play("cast", spell="cure", dice="8 2 2").lines) == [
        "[Bill] Bill, Cure Disease, last phase (magic) ~ Bill",
        "[Bill] Bill, Cure Disease, last phase (magic) ~ Bill",
        "[Bill] Faith: Faith 3, 6 → 1",
        "[Bill]",
    ]


@pytest.mark.parametrize(
    ("action", "fields", "lines"),
    [
        ("give_up_spell", {}, ["[Witch] Hex, Witch (magic) ~ Witch"]),
        (
            "fizzle",
            {},
            [
                "[Witch] Witch (gold)",
                "[Witch] Hex, Witch (magic) ~ Witch",
            ],
        ),
        (
            "set_wounds",
            {"wounds": 3},
            [
                "[Witch] Witch, wound, 3 (gold) ~ Witch, wound",
                "[Witch] Hex, Witch, down (magic) ~ Witch, down",
            ],
        ),
    ],
)
def test_a_lost_spell_says_how_it_was_lost(action, fields, lines):
    fight = Skirmish(witch(HEX | {"level": 3}), milya()).ticks(3, 1)
    fight.play("cast", spell="Hex", target="Milya")
    assert told(fight.play(action, "Witch", **fields).lines) == lines


def test_a_spell_lost_to_a_blow_is_on_the_blows_card():
    fight = Skirmish(witch(HEX | {"level": 3}), milya()).ticks(3, 1)
    fight.play("cast", spell="Hex", target="Milya")
    assert told(fight.attack("Milya", "Witch", "8 2 2 2  8 8 8 2 2 2  2").lines[-1:]) == [
        "[Witch] Hex, Witch (magic) ~ Witch"
    ]


def test_every_ruling_is_logged_in_gold_without_a_closed_npcs_figures():
    fight = Skirmish(milya(), dummy(wound_levels=7), dummy("Other")).ticks(3, 0, 0)
    fight.attack("Milya", "Dummy", "8 2 2 2  8 8 2 2 2 2  2")
    fight.make(OverrideCard(roll="soak", dice=2, difficulty=4), dice="5")
    fight.play("override", roll="soak", successes=0)
    assert fight.roll("Soak").verdict == "0 successes, by the GM's ruling"
    fight.play("override", wounds=4)
    fight.play("correct", target="Other", kind="fire", dice="2")
    fight.play("set_tick", "Dummy", tick=-1)
    fight.play("go_first", "Other")
    fight.play("pass", "Dummy", force=True)
    assert told(line for line in fight.log if line.tone == "gold") == [
        "[Dummy] Dummy, soak, 2 (gold) ~ Dummy, soak",
        "[Dummy] Dummy, soak, 4 (gold) ~ Dummy, soak",
        "[Dummy] Dummy, soak, 0 (gold) ~ Dummy, soak",
        "[Dummy] Dummy, wound, 4 (gold) ~ Dummy, wound",
        "[Milya + Other] Milya, Other, fire (gold)",
        "[Dummy] Dummy, last phase (gold) ~ Dummy, last phase",
        "[Other] Other (gold)",
        "[Dummy] Dummy (gold) ~ Dummy",
    ]


def test_a_condition_ends_in_the_log():
    fight = Skirmish(goblin(conditions={"dazed": {"name": "Dazed", "turns": 1}})).ticks(1)
    assert told(fight.play("pass").lines[1:]) == ["[Goblin] Dazed, Goblin ~ nothing"]


def test_only_the_gm_is_told_that_a_waiting_attack_lost_its_attacker():
    fight = Skirmish(goblin(), milya(), tom()).ticks(3, 2, 1)
    heading = fight.attack("Goblin", "Milya", "8 2 2").lines[0]
    assert fight.delete("Tom").lines == ()
    assert fight.view(player("Milya")).prompt.kind == "defence"
    (line,) = fight.delete("Goblin").lines
    assert (line.gm_only, line.card) == (True, heading.card)
