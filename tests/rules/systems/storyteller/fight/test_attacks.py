import pytest

from rules.systems.storyteller.gear import ARMOUR, WEAPONS
from rules.values.refusals import BadInput, NotAllowed, NotNow
from tests.rules.systems.storyteller.facts import facts
from tests.rules.systems.storyteller.fight.skirmish import (
    Skirmish,
    dummy,
    goblin,
    milya,
    player,
    tom,
)

PLATE = ARMOUR["plate"].stored()
NO_DAMAGE = "2 2 2 2 2 2"


def test_milyas_sabre_deals_three_wounds_on_one_card():
    fight = Skirmish(milya(), dummy()).ticks(3, 0)
    result = fight.attack("Milya", "Dummy", "3 7 5 8  10 4 1 7 8 6 4  4")
    assert [line.roll.successes for line in result.lines if line.roll] == [2, 3, 0]
    assert len({line.card for line in result.lines}) == 1
    assert fight.wounds("Dummy") == 3


def test_an_npc_dodges_by_itself_and_a_tie_avoids_the_blow():
    fight = Skirmish(milya(), goblin()).ticks(3, 1)
    fight.attack("Milya", "Goblin", "6 7 2 3  8 9 4 4")
    assert (fight.said[-1], fight.view().turn) == ("Goblin, dodge", 2)


def test_a_lesser_defence_does_nothing_and_extra_successes_add_no_damage():
    fight = Skirmish(milya(), goblin()).ticks(3, 1)
    fight.attack("Milya", "Goblin", "6 7 8 9  8 2 2 2  6 6 2 2 2 2  2")
    assert (fight.roll("Damage").dice, fight.wounds("Goblin")) == (6, 2)


def test_carry_over_adds_the_margin_beyond_the_first_success():
    fight = Skirmish(milya(), goblin(), carry_over="on").ticks(3, 1)
    fight.attack("Milya", "Goblin", f"6 7 8 9  8 2 2 2  {NO_DAMAGE} 2 2")
    assert fight.roll("Damage").dice == 8


def test_a_player_is_asked_to_defend_and_it_costs_their_next_action():
    fight = Skirmish(milya(), goblin())
    fight.play("declare", "Milya", actions=2)
    fight.ticks(0, 2).attack("Goblin", "Milya", "8 2 2")
    answers = fight.view(player("Milya")).prompt.answers
    # Her dodge, Dexterity 2 less 2 for two actions, has no die.
    assert [(each.label, each.hint) for each in answers] == [
        ("Parry", "2 dice, 65% to avoid it (100% with Willpower). Uses an action"),
        ("Take it", ""),
    ]
    with pytest.raises(NotNow, match="no action with a die left to dodge"):
        fight.defend("Milya", "dodge")
    fight.defend("Milya", "parry", "8 2", perms=player("Milya"))
    assert fight.view().move.weapons[0].preview.dice == 1


def test_nobody_is_asked_who_has_no_action_left():
    fight = Skirmish(milya(), goblin()).ticks(2, 1)
    fight.play("pass")
    fight.attack("Goblin", "Milya", "8 2 2  8 8 2 2 2  8 2")
    assert fight.wounds("Milya") == 1


@pytest.mark.parametrize(
    ("order", "dice", "rolled"),
    [("always", "8 2 2 2", ["Attack", "Parry"]), ("never", "2 2 2 2 2", ["Attack", "Damage"])],
)
def test_a_standing_order_answers_for_an_absent_player(order, dice, rolled):
    fight = Skirmish(milya(orders={"defence": order}), goblin()).ticks(0, 2)
    fight.attack("Goblin", "Milya", f"8 2 2 {dice}")
    assert fight.rolled == rolled


def test_an_order_given_during_the_wait_answers_it():
    fight = Skirmish(milya(), goblin()).ticks(0, 2)
    fight.attack("Goblin", "Milya", "8 2 2")
    fight.edit("Milya", orders={"defence": "always"}, dice="8 2 2 2")
    assert fight.said[-1] == "Milya, parry"


def test_a_missile_is_dodged_but_not_parried():
    archer = goblin(weapons={"spear": None, "bow": WEAPONS["shortbow"].stored()})
    fight = Skirmish(milya(), archer).ticks(0, 2)
    fight.attack("Goblin", "Milya", "8 2")
    assert [each.label for each in fight.view().prompt.answers] == ["Dodge", "Take it"]
    with pytest.raises(NotNow, match="not parried"):
        fight.defend("Milya", "parry")


def test_brawling_is_dexterity_and_brawl_then_strength_alone():
    fight = Skirmish(milya(), dummy()).ticks(3, 0)
    fight.attack("Milya", "Dummy", "8 2  8 8  2", weapon="BRAWL")
    assert fight.wounds("Dummy") == 2


def test_three_actions_lose_three_four_and_five_dice_but_none_on_damage():
    fight = Skirmish(milya(abilities={"Melee": 3}), dummy())
    fight.play("declare", "Milya", actions=3)
    fight.ticks(3, 0).attack("Milya", "Dummy", f"8 2  {NO_DAMAGE}")
    fight.attack("Milya", "Dummy", "2")
    assert fight.up == ("Milya", 3)
    with pytest.raises(BadInput, match="no dice"):
        fight.attack("Milya", "Dummy", willpower=True)
    fight.attack("Milya", "Dummy")
    assert (fight.roll("Attack").outcome, fight.up) == ("failure", ("Dummy", 0))


def test_one_action_per_tick_stops_at_tick_0():
    fight = Skirmish(milya(), extra_actions="one_per_tick")
    fight.play("declare", actions=3)
    fight.ticks(1)
    ticks = []
    while fight.up:
        ticks.append(fight.up[1])
        fight.play("pass")
    assert ticks == [1, 0, 0]


def test_whoever_stood_at_the_start_of_a_tick_still_acts_on_it():
    fight = Skirmish(milya(), dummy("Tied"), dummy("Later", wounds=2))
    fight.play("declare", "Milya", actions=2)
    fight.ticks(2, 2, 1).attack("Milya", "Tied", "8 2  8 8 8 2 2 2  2")
    fight.attack("Milya", "Later", "8  8 2 2 2 2 2  2")
    assert fight.up == ("Tied", 2)
    fight.play("pass")
    assert fight.view().turn == 2


def test_a_held_action_defends_or_cuts_in_and_lapses_with_the_turn():
    fight = Skirmish(milya(), tom(), dummy()).ticks(3, 2, 1)
    fight.play("hold", "Milya")
    fight.play("hold", "Tom")
    fight.play("use_held", perms=player("Milya"))
    assert fight.up == ("Milya", 1)
    fight.attack("Milya", "Dummy", "2 2 2 2")
    fight.attack("Dummy", "Milya", "2 2 2")
    with pytest.raises(NotNow, match="no held action"):
        fight.play("use_held", "Tom")


@pytest.mark.parametrize(
    ("kind", "wards", "dice"), [("physical", [], 5), ("fire", [], 1), ("fire", ["fire"], 5)]
)
def test_armour_soaks_only_the_physical_unless_enchanted(kind, wards, dice):
    foe = dummy(armour={**PLATE, "wards": wards})
    fight = Skirmish(milya(weapons={"sabre": {"kind": kind}}), foe).ticks(3, 0)
    fight.attack("Milya", "Dummy", f"8 2 2 2  8 2 2 2 2 2  {'2 ' * dice}")
    assert fight.roll("Soak").dice == dice


def test_dexterity_below_0_cannot_attack_or_defend_but_still_soaks():
    fight = Skirmish(milya(armour=PLATE), goblin()).ticks(2, 1)
    with pytest.raises(NotNow, match="below 0"):
        fight.attack("Milya", "Goblin")
    fight.play("hold")
    fight.attack("Goblin", "Milya", "8 2 2  8 2 2 2 2  8 2 2 2 2 2")
    assert (fight.rolled, fight.wounds("Milya")) == (["Attack", "Damage", "Soak"], 0)


def test_dexterity_of_exactly_0_fights_on_ability_dice():
    fight = Skirmish(milya(armour=ARMOUR["chain"].stored()), goblin()).ticks(2, 1)
    fight.attack("Milya", "Goblin", "2 2")
    assert fight.roll("Attack").dice == 2


def test_classic_wounds_cost_attack_dice_but_not_damage():
    fight = Skirmish(milya(wounds=4), dummy(), wound_penalties="classic").ticks(1, 0)
    fight.attack("Milya", "Dummy", f"8 2  {NO_DAMAGE}")
    assert (fight.roll("Attack").dice, fight.roll("Damage").dice) == (2, 6)


def test_botched_damage_and_soak_count_as_0_and_stop_nothing():
    fight = Skirmish(milya(), dummy())
    fight.play("declare", "Milya", actions=2)
    fight.ticks(3, 0).attack("Milya", "Dummy", "8 2  1 2 2 2 2 2")
    assert (fight.roll("Damage").outcome, fight.wounds("Dummy")) == ("botch", 0)
    fight.attack("Milya", "Dummy", "8  8 2 2 2 2 2  1")
    assert (fight.roll("Soak").outcome, fight.wounds("Dummy")) == ("botch", 1)


def test_willpower_goes_on_the_attack_and_on_armed_damage_and_soak():
    fight = Skirmish(milya(willpower={"permanent": 3}), dummy()).ticks(3, 0)
    fight.play("arm", "Milya", roll="damage")
    fight.play("arm", "Dummy", roll="soak")
    fight.attack("Milya", "Dummy", "1 2 2 2  8 2 2 2 2 2  2", willpower=True)
    assert [fight.roll(each).successes for each in ("Attack", "Damage", "Soak")] == [1, 2, 1]
    assert [fight.sheet(who).willpower.temporary for who in ("Milya", "Dummy")] == [1, 0]
    assert fight.row("Milya").controls.armed == ()


def test_real_dice_are_asked_for_until_roll_for_me():
    fight = Skirmish(milya(), dummy()).ticks(3, 0)
    fight.attack("Milya", "Dummy", faces="8 2 2 2")
    assert facts(fight.view().prompt.text) == "6, 10"
    with pytest.raises(BadInput, match="needs 7 faces"):
        fight.play("roll", faces="10 2 2 2 2 2")
    fight.play("roll", dice="8 2 2 2 2 2  2")
    assert (fight.wounds("Dummy"), fight.state.fighters[0].real_dice) == (1, False)


def test_an_attack_carries_its_damage_and_soak_dice_past_a_defence():
    fight = Skirmish(milya(), goblin()).ticks(0, 2)
    with pytest.raises(BadInput, match="needs 2 faces") as refusal:
        fight.attack("Goblin", "Milya", faces="8 2 2", soak_faces="2")
    assert refusal.value.field == "soak_faces"
    fight.attack("Goblin", "Milya", faces="8 2 2", damage_faces="8 8 2 2 2", soak_faces="8 2")
    fight.defend("Milya", "take")
    assert fight.wounds("Milya") == 1


@pytest.mark.parametrize("fields", [{"soak_faces": "2"}, {"difficulty": 2}, {"force": True}])
def test_a_player_cannot_use_the_gms_fields(fields):
    with pytest.raises(NotAllowed):
        Skirmish(milya(), goblin()).ticks(3, 0).attack(
            "Milya", "Goblin", perms=player("Milya"), **fields
        )


def test_bad_attacks_name_their_cause():
    fight = Skirmish(milya(), tom(), goblin(), dummy(wounds=3)).ticks(3, 2, 0)
    with pytest.raises(NotNow, match=r"It is not Tom's move. Milya's move"):
        fight.attack("Tom", "Goblin", perms=player("Tom"))
    with pytest.raises(NotAllowed, match="not yours"):
        fight.attack("Milya", "Goblin", perms=player("Tom"))
    with pytest.raises(BadInput, match="Did you mean “Sabre”"):
        fight.attack("Milya", "Goblin", weapon="saber")
    with pytest.raises(NotNow, match="already down"):
        fight.attack("Milya", "Dummy")
    with pytest.raises(BadInput, match="at most 100 dice"):
        fight.attack("Milya", "Goblin", modifier=100)


def test_another_roll_takes_the_actions_penalty():
    fight = Skirmish(milya(abilities={"Athletics": 3}))
    fight.play("declare", actions=2)
    fight.ticks(1).play("other_roll", traits=["dexterity", "athletics"], dice="8 8 2")
    assert fight.roll("Dexterity + Athletics").successes == 2
    with pytest.raises(BadInput, match="on a Willpower roll"):
        fight.play("other_roll", traits=["Willpower"], willpower=True)


def test_a_botch_is_handed_to_the_gm():
    fight = Skirmish(milya(luck={"permanent": 0}), goblin()).ticks(2, 1)
    fight.attack("Milya", "Goblin", "1 2 3 4")
    assert fight.said[-1] == "botch"


def test_the_card_says_why_there_was_no_defence_and_no_armour():
    leather = {"name": "Leather", "soak": 1}
    fight = Skirmish(milya(armour=leather), goblin(weapons={"spear": {"kind": "fire"}}))
    fight.ticks(2, 1).play("pass")
    fight.attack("Goblin", "Milya", "8 2 2  8 2 2 2 2  2 2")
    assert fight.said[-3:] == ["Milya", "fire", "Milya, wound, 1"]
    assert "no action" in [line.text for line in fight.log if not line.roll][-3]


def test_a_bare_die_and_a_willpower_roll_are_other_rolls():
    fight = Skirmish(milya(), tom()).ticks(3, 2)
    fight.play("other_roll", modifier=1, dice="8")
    fight.play("other_roll", traits=["Willpower"], dice="8")
    assert fight.rolled == ["Roll", "Willpower"]


def test_armour_that_pins_stops_a_dexterity_roll_and_no_other():
    fight = Skirmish(milya(armour=PLATE), goblin()).ticks(3, 0)
    assert "other urgent action" in fight.view().move.warning
    with pytest.raises(NotNow, match="Dexterity below 0"):
        fight.play("other_roll", traits=["Dexterity", "Melee"])
    fight.play("other_roll", traits=["Wits"], dice="8 2")
    assert fight.rolled == ["Wits"]


def test_the_weapon_that_does_most_damage_is_the_usual_one():
    fight = Skirmish(milya(weapons={"a": WEAPONS["knife"].stored()}), goblin()).ticks(3, 0)
    assert [each.name for each in fight.view().move.weapons] == ["Sabre", "Knife", "Brawl"]


def test_a_weapon_that_adds_no_strength_rolls_only_its_own_dice():
    fight = Skirmish(milya(weapons={"sabre": {"adds_strength": False}}), dummy()).ticks(3, 0)
    fight.attack("Milya", "Dummy", "8 2 2 2  2 2 2 2")
    assert fight.roll("Damage").dice == 4


def test_an_action_that_is_due_leaves_a_held_one_and_stepping_in_spends_it():
    fight = Skirmish(milya(), goblin(), dummy(), extra_actions="one_per_tick")
    fight.play("declare", "Milya", actions=2)
    fight.ticks(3, 1, 0).play("hold")
    fight.play("pass")
    assert (fight.up, fight.row("Milya").tags[0].label) == (("Goblin", 1), "holding")
    fight.play("use_held", "Milya")
    fight.play("hold")
    assert (fight.up, fight.row("Milya").actions_left) == (("Goblin", 1), 1)
    fight.play("use_held", "Milya")
    fight.play("pass")
    assert (fight.up, fight.row("Milya").tags[0].label) == (("Goblin", 1), "acted")


def test_damage_dice_typed_ahead_that_no_longer_fit_are_asked_for_again():
    fight = Skirmish(milya(), dummy(), carry_over="on").ticks(3, 1)
    fight.attack("Milya", "Dummy", "8 8 2 2", damage_faces="2 2 2 2 2 2")
    assert facts(fight.view().prompt.text) == "7, 10"


def test_the_order_to_always_defend_goes_on_with_the_servers_dice_after_a_typed_roll():
    fight = Skirmish(milya(orders={"defence": "always"}), goblin(), tom())
    fight.play("own_initiative", "Milya", faces="2 2 2")
    fight.play("initiative", dice="8 8 8  8 2 2 2 2")
    fight.attack("Goblin", "Milya", "8 2 2  2 2 2 2  8 2 2 2 2  2 2")
    assert (fight.rolled, fight.up) == (["Attack", "Parry", "Damage", "Soak"], ("Tom", 1))
