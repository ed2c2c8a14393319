"""What each move writes in the log, whom it concerns, and what is left of it for a closed NPC."""

import pytest

from rules.systems.storyteller.fight.moves import OverrideCard
from tests.rules.systems.storyteller.fight.skirmish import (
    Skirmish,
    bill,
    dummy,
    goblin,
    milya,
    player,
    tom,
)
from tests.rules.wording import told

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
        "The fight begins.",
        "[Tom] Tom joins the fight.",
        "[Goblin] Goblin leaves the fight.",
        "[Tom] Tom flees.",
        "The fight is over.",
    ]


def test_initiative_is_one_card_but_for_rolls_that_were_handed_in():
    fight = Skirmish(milya(), goblin(), tom())
    lines = fight.play("declare", "Goblin", actions=2).lines
    lines += fight.play("arm", "Tom", roll="soak").lines
    lines += fight.play("arm", "Tom", roll="soak", armed=False).lines
    lines += fight.play("own_initiative", "Milya", faces="1 2 2").lines
    lines += fight.luck("Milya", "Initiative").lines
    assert told(lines) == [
        "[Goblin] Goblin declares 2 actions. ~ nothing",
        "[Tom] Tom arms Willpower for the next soak roll. ~ nothing",
        "[Tom] Tom no longer arms Willpower for the next soak roll. ~ nothing",
        "[Milya] Milya's initiative: Wits 2 + Alertness 1, difficulty 4, typed → Botch",
        "[Milya] Milya spends Luck, and acts on tick 0. ~ nothing",
        "[Milya] Milya: Wits 2 + Alertness 1, difficulty 4, 1 Luck, typed → Tick 0",
    ]
    card = fight.play("initiative", dice="4 4 2  1 2 2 2 2").lines
    assert told(card) == [
        "Turn 1: initiative",
        "[Goblin] Goblin: Wits 2 + Alertness 1, difficulty 4 → Tick 2",
        "[Tom] Tom: Wits 3 + Alertness 2, difficulty 4 → Botch",
    ]
    assert [bool(line.card) for line in lines + card] == [False] * 6 + [True] * 3
    assert lines[3].roll_key == lines[5].roll_key != ""


@pytest.mark.parametrize(
    ("action", "fields", "lines"),
    [
        ("pass", {}, ["[Milya] Milya passes."]),
        ("pass", {"label": "bars the door"}, ["[Milya] Milya: bars the door"]),
        ("hold", {}, ["[Milya] Milya holds."]),
        ("flee", {}, ["[Milya] Milya flees."]),
        (
            "other_roll",
            {"traits": ["Wits"], "difficulty": 8, "faces": "7 1"},
            [
                "[Milya] Milya acts · tick 3",
                "[Milya] Wits: Wits 2, difficulty 8, typed → Botch",
                "[Milya] A botch: the GM says what goes wrong (bad)",
            ],
        ),
        (
            "attack",
            {"target": "Goblin", "difficulty": 9, "faces": "8 8 8 8"},
            [
                "[Milya + Goblin] Milya attacks Goblin · Sabre · tick 3",
                "[Milya] Attack: Dexterity 2 + Melee 2, difficulty 9, typed → Failure",
                "[Milya] A miss",
            ],
        ),
        (
            "attack",
            {"target": "Goblin", "dice": "8 2 2 2  8 2 2 2"},
            [
                "[Milya + Goblin] Milya attacks Goblin · Sabre · tick 3",
                "[Milya] Attack: Dexterity 2 + Melee 2, difficulty 6 → 1 success",
                "[Goblin] Dodge: Dexterity 2 + Dodge 2, difficulty 6 → 1 success",
                "[Goblin] Goblin dodges (good)",
            ],
        ),
        (
            "attack",
            {"target": "Goblin", "dice": "8 2 2 2  1 2 2 2  2 2 2 2 2 2"},
            [
                "[Milya + Goblin] Milya attacks Goblin · Sabre · tick 3",
                "[Milya] Attack: Dexterity 2 + Melee 2, difficulty 6 → 1 success",
                "[Goblin] Dodge: Dexterity 2 + Dodge 2, difficulty 6 → Botch",
                "[Goblin] A botch: the GM says what goes wrong (bad)",
                "[Milya] Damage: Strength 2 + Sabre 4, difficulty 6, tens again → Failure",
                "[Goblin] Goblin is unharmed",
            ],
        ),
        (
            "attack",
            {"target": "Goblin", "dice": "8 2 2 2  2 2 2 2  8 8 2 2 2 2  2"},
            [
                "[Milya + Goblin] Milya attacks Goblin · Sabre · tick 3",
                "[Milya] Attack: Dexterity 2 + Melee 2, difficulty 6 → 1 success",
                "[Goblin] Dodge: Dexterity 2 + Dodge 2, difficulty 6 → Failure",
                "[Milya] Damage: Strength 2 + Sabre 4, difficulty 6, tens again → 2 successes",
                "[Goblin] Soak: Stamina 1, difficulty 6, tens again → Failure",
                "[Goblin] Goblin takes 2 Wound Levels (bad) ~ Goblin is wounded",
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
        "[Milya] Milya steps in.",
        "[Milya + Dummy] Milya attacks Dummy · Torch · stepping in",
        "[Milya] Attack: Dexterity 2 + Melee 2, difficulty 6 → 1 success",
        "[Milya] Damage: Strength 2 + Torch 5, difficulty 6, tens again → 3 successes",
        "[Dummy] Soak: Stamina 1, difficulty 6, tens again → Failure",
        "[Dummy] Armour is no help against fire damage ~ nothing",
        "[Dummy] Dummy takes 3 Wound Levels: down (bad) ~ Dummy goes down",
    ]


def test_luck_and_an_untaken_defence_are_not_told_of_a_closed_npc():
    lucky = goblin(luck={"permanent": 1}, orders={"luck": "ask", "defence": "ask"})
    fight = Skirmish(lucky, milya()).ticks(3, 1)
    fight.attack("Goblin", "Milya", "1 2 2")
    assert told(fight.play("luck").lines) == [
        "[Goblin] Goblin spends 1 Luck. ~ nothing",
        "[Goblin + Milya] Goblin attacks Milya · Spear · tick 3",
        "[Goblin] Attack: Dexterity 2 + Melee 1, difficulty 6, 1 Luck → Failure",
        "[Goblin] A miss",
    ]
    fight = Skirmish(lucky, milya()).ticks(1, 1)
    fight.attack("Milya", "Goblin", "8 2 2 2")
    assert told(fight.defend("Goblin", "take", "2 2 2 2 2 2").lines) == [
        "[Goblin] Goblin doesn't defend ~ nothing",
        "[Milya] Damage: Strength 2 + Sabre 4, difficulty 6, tens again → Failure",
        "[Goblin] Goblin is unharmed",
    ]
    fight.attack("Goblin", "Milya", "1 2 2")
    assert told(fight.play("luck", spend=False).lines) == [
        "[Goblin] Goblin lets the botch stand. ~ nothing",
        "[Goblin] A botch: the GM says what goes wrong (bad)",
    ]


def test_each_side_of_an_unseen_attack_gets_a_heading_of_its_own():
    fight = Skirmish(milya(orders={"defence": "never"}), dummy(hidden=True)).ticks(3, 1)
    assert told(fight.attack("Milya", "Dummy", "8 2 2 2  2 2 2 2 2 2").lines) == [
        "[Milya + Dummy] Milya attacks Dummy · Sabre · tick 3",
        "[Milya] Milya attacks something unseen",
        "[Milya] Attack: Dexterity 2 + Melee 2, difficulty 6 → 1 success",
        "[Milya] Damage: Strength 2 + Sabre 4, difficulty 6, tens again → Failure",
        "[Dummy] Dummy is unharmed",
    ]
    assert told(fight.attack("Dummy", "Milya", "8 2 2  2 2 2 2 2").lines) == [
        "[Dummy + Milya] Dummy attacks Milya · Spear · tick 1",
        "[Dummy] Attack: Dexterity 2 + Melee 1, difficulty 6 → 1 success",
        "[Milya] An unseen attack comes at Milya",
        "[Dummy] Damage: Strength 2 + Spear 3, difficulty 6, tens again → Failure",
        "[Milya] Milya is unharmed",
    ]


@pytest.mark.parametrize(
    ("caster", "dice", "lines"),
    [
        (
            witch(),
            "6 6 6",
            [
                "[Witch] Witch begins Hex. It comes off on tick 3. (magic) ~ Witch begins a spell.",
                (
                    "[Witch + Milya] Witch's Hex comes off on Milya · tick 3 (magic) ~ Witch's "
                    "spell comes off on Milya"
                ),
                "[Witch] Spellcasting: Spellcasting 2 + Extra dice 1, difficulty 7 → Failure",
                "[Witch] The spell fails",
            ],
        ),
        (
            witch(HEX | {"resistible": True}),
            "8 2 2  8",
            [
                "[Witch] Witch begins Hex. It comes off on tick 3. (magic) ~ Witch begins a spell.",
                (
                    "[Witch + Milya] Witch's Hex comes off on Milya · tick 3 (magic) ~ Witch's "
                    "spell comes off on Milya"
                ),
                "[Witch] Spellcasting: Spellcasting 2 + Extra dice 1, difficulty 7 → 1 success",
                "[Milya] Resistance: Willpower 1, difficulty 7 → 1 success",
                "[Milya] Milya resists (good)",
            ],
        ),
        (
            witch(HEX | {"resistible": True}, hidden=True),
            "8 8 8  8  2",
            [
                "[Witch] Witch begins Hex. It comes off on tick 3. (magic) ~ Witch begins a spell.",
                (
                    "[Witch + Milya] Witch's Hex comes off on Milya · tick 3 (magic) ~ Witch's "
                    "spell comes off on Milya"
                ),
                "[Witch] Spellcasting: Spellcasting 2 + Extra dice 1, difficulty 7 → 3 successes",
                "[Milya] An unseen spell comes at Milya",
                "[Milya] Resistance: Willpower 1, difficulty 7 → 1 success",
                "[Witch + Milya] 2 successes get through",
                "[Witch] Damage: Hex 1, difficulty 6, tens again → Failure",
                "[Milya] Milya is unharmed",
            ],
        ),
        (
            witch(MEND),
            "8 2 2  2 2",
            [
                (
                    "[Witch] Witch begins Mend. It comes off on tick 3. (magic) ~ Witch "
                    "begins a spell."
                ),
                (
                    "[Witch + Milya] Witch's Mend comes off on Milya · tick 3 (magic) ~ Witch's "
                    "spell comes off on Milya"
                ),
                "[Witch] Spellcasting: Spellcasting 2 + Extra dice 1, difficulty 6 → 1 success",
                "[Witch] Healing: Mend 2, difficulty 6 → Failure",
                "[Milya] Milya is no better",
            ],
        ),
        (
            witch(MEND),
            "8 2 2  8 8",
            [
                (
                    "[Witch] Witch begins Mend. It comes off on tick 3. (magic) ~ Witch "
                    "begins a spell."
                ),
                (
                    "[Witch + Milya] Witch's Mend comes off on Milya · tick 3 (magic) ~ Witch's "
                    "spell comes off on Milya"
                ),
                "[Witch] Spellcasting: Spellcasting 2 + Extra dice 1, difficulty 6 → 1 success",
                "[Witch] Healing: Mend 2, difficulty 6 → 2 successes",
                "[Milya] Milya heals 2 Wound Levels (good) ~ Milya looks better",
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
        (
            "[Bill] Bill begins Cure Disease. It comes off in the last phase. (magic) ~ Bill "
            "begins a spell."
        ),
        "[Bill] Bill's Cure Disease comes off · the last phase (magic) ~ Bill's spell comes off",
        "[Bill] Faith: Faith 3, difficulty 6 → 1 success",
        "[Bill] The GM says what it does",
    ]


@pytest.mark.parametrize(
    ("action", "fields", "lines"),
    [
        ("give_up_spell", {}, ["[Witch] Witch gives up Hex. (magic) ~ Witch gives up a spell."]),
        (
            "fizzle",
            {},
            [
                "[Witch] The GM rules that Witch's spell fails. (gold)",
                "[Witch] Witch loses Hex. (magic) ~ Witch loses a spell.",
            ],
        ),
        (
            "set_wounds",
            {"wounds": 3},
            [
                "[Witch] The GM sets Witch's wounds to 3. (gold) ~ The GM sets Witch's wounds.",
                "[Witch] Witch is down and loses Hex. (magic) ~ Witch is down and loses a spell.",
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
        "[Witch] Witch loses Hex (magic) ~ Witch loses a spell"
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
        "[Dummy] The GM rules Dummy's soak: 2 dice. (gold) ~ The GM rules Dummy's soak.",
        "[Dummy] The GM rules Dummy's soak: difficulty 4. (gold) ~ The GM rules Dummy's soak.",
        "[Dummy] The GM rules Dummy's soak: 0 successes. (gold) ~ The GM rules Dummy's soak.",
        (
            "[Dummy] The GM rules Dummy's wounds: 4 Wound Levels. (gold) ~ The GM rules "
            "Dummy's wounds."
        ),
        "[Milya + Other] The GM corrects Milya's attack: fire damage, at Other. (gold)",
        "[Dummy] The GM has Dummy act in the last phase. (gold)",
        "[Other] The GM puts Other first on their tick. (gold)",
        (
            "[Dummy] The GM goes on despite a rule: It is not Dummy's move. (gold) ~ The GM sets a"
            " rule aside for Dummy."
        ),
    ]


def test_a_condition_ends_in_the_log():
    fight = Skirmish(goblin(conditions={"dazed": {"name": "Dazed", "turns": 1}})).ticks(1)
    assert told(fight.play("pass").lines[1:]) == ["[Goblin] Dazed ends for Goblin. ~ nothing"]


def test_only_the_gm_is_told_that_a_waiting_attack_lost_its_attacker():
    fight = Skirmish(goblin(), milya(), tom()).ticks(3, 2, 1)
    heading = fight.attack("Goblin", "Milya", "8 2 2").lines[0]
    assert fight.delete("Tom").lines == ()
    assert fight.view(player("Milya")).prompt.kind == "defence"
    (line,) = fight.delete("Goblin").lines
    assert (line.text, line.gm_only, line.card) == ("It comes to nothing", True, heading.card)
