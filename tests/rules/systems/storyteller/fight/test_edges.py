"""One die, one success, one point, and none."""

import pytest

from rules.systems.storyteller.fight.moves import OverrideCard
from rules.systems.storyteller.gear import WEAPONS
from rules.systems.storyteller.rolls.attack_odds import Blow, attack_odds
from rules.values.refusals import BadInput, NotNow
from tests.rules.systems.storyteller.cast import PLATE
from tests.rules.systems.storyteller.fight.skirmish import (
    MOVES,
    Skirmish,
    bill,
    dummy,
    goblin,
    milya,
    tom,
)

BOLT = {"name": "Bolt", "level": 1, "effect": "damage", "dice": 2}
HEAL = {"name": "Heal", "level": 1, "trait": "Faith", "effect": "healing", "dice": 2}


def test_one_success_past_resistance_lands_and_fixed_dice_ignore_the_count():
    fight = Skirmish(tom(spells={"bolt": {**BOLT, "resistible": True}}), goblin()).ticks(2, 0)
    fight.play("cast", spell="Bolt", target="Goblin", dice="8 8 2  7  8 2  2")
    assert fight.wounds("Goblin") == 1
    fight = Skirmish(tom(spells={"bolt": BOLT}), goblin()).ticks(2, 0)
    fight.play("cast", spell="Bolt", target="Goblin", dice="8 8 8  2 2")
    assert (fight.roll("Damage").dice, fight.said[-1]) == (2, "Goblin is unharmed")


def test_the_gm_says_what_a_spell_without_dice_does_unless_it_is_resisted():
    web = {"name": "Web", "resistible": True}
    for resistance, last in (("2", "The GM says what it does"), ("7", "Goblin resists")):
        fight = Skirmish(tom(spells={"web": web}), goblin()).ticks(2, 0)
        fight.play("cast", spell="Web", target="Goblin", dice=f"8 2 2  {resistance}")
        assert fight.said[-1] == last


def test_a_spell_on_a_hidden_foe_names_it_on_every_line_that_could_tell_of_it():
    fight = Skirmish(tom(), goblin(hidden=True)).ticks(2, 0)
    lines = fight.play("cast", spell="missile", target="Goblin", dice="8 2 2").lines
    assert all("Goblin" in line.naming for line in lines if "Goblin" in line.text)
    assert (lines[-1].naming, fight.said[-2]) == (
        ("Goblin",),
        "Tom's spell comes off on something unseen",
    )


def test_one_success_heals_one_wound_and_the_gm_may_rule_more():
    fight = Skirmish(bill(spells={"heal": HEAL}), milya(wounds=4)).ticks(2, 0)
    fight.play("cast", spell="Heal", target="Milya", dice="8 2 2  8 2")
    assert fight.wounds("Milya") == 3
    fight.play("override", wounds=3)
    assert fight.wounds("Milya") == 1


def test_willpower_goes_on_a_lone_die_and_on_any_roll_but_its_own():
    fight = Skirmish(milya(willpower={"permanent": 2}), goblin())
    fight.play("declare", "Milya", actions=2)
    fight.ticks(3, 0)
    with pytest.raises(BadInput, match="on a Willpower roll"):
        fight.play("other_roll", traits=["Willpower"], willpower=True)
    fight.play("other_roll", traits=["Wits"], modifier=1, willpower=True, dice="2")
    assert (fight.roll("Wits").successes, fight.sheet("Milya").willpower.temporary) == (1, 1)


def test_a_bare_die_and_a_willpower_roll_are_other_rolls():
    fight = Skirmish(milya(), tom()).ticks(3, 2)
    fight.play("other_roll", modifier=1, dice="8")
    fight.play("other_roll", traits=["Willpower"], dice="8")
    assert fight.rolled == ["Roll", "Willpower"]


def test_armed_willpower_that_has_run_out_is_not_spent():
    fight = Skirmish(milya(willpower={"permanent": 1}), dummy()).ticks(3, 0)
    fight.play("arm", "Milya", roll="damage")
    fight.attack("Milya", "Dummy", "2 2 2 2  2 2 2 2 2 2", willpower=True)
    assert (fight.roll("Damage").successes, fight.sheet("Milya").willpower.temporary) == (0, 0)


def test_disarmed_willpower_is_not_spent():
    fight = Skirmish(milya(), dummy()).ticks(3, 0)
    for armed in (True, False):
        fight.play("arm", "Milya", roll="damage", armed=armed)
    fight.attack("Milya", "Dummy", "8 2 2 2  2 2 2 2 2 2")
    assert fight.sheet("Milya").willpower.temporary == 1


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


def test_a_targets_odds_count_its_wounds_and_its_one_die_of_defence():
    foe = goblin(wounds=2, attributes={"dexterity": 1}, abilities={"Dodge": 0, "Melee": 0})
    (target,) = Skirmish(milya(), foe).ticks(3, 0).view().move.weapons[0].foes
    odds = attack_odds(Blow(attack=4, defence=1, damage=6, soak=1, wounds_left=1))
    assert (target.drop, target.hit_if_defended) == (odds.undefended.drop, odds.defended.hit)
    assert target.hit_if_defended < target.hit


def test_the_answers_to_a_botch_do_what_their_buttons_say():
    for place, outcome, luck in ((0, "failure", 1), (1, "botch", 2)):
        fight = Skirmish(milya(), dummy()).ticks(3, 0)
        fight.attack("Milya", "Dummy", "1 2 2 2")
        answer = fight.view().prompt.answers[place]
        fight.play(answer.action, **answer.fields)
        assert fight.roll("Attack").outcome == outcome
        assert fight.sheet("Milya").luck.temporary == luck
        assert answer.main == (place == 0)


def test_a_caster_is_offered_a_defence_that_gives_up_the_spell():
    fight = Skirmish(bill(), goblin()).ticks(2, 1)
    fight.play("cast", spell="cure")
    fight.attack("Goblin", "Bill", "8 2 2")
    answer = next(each for each in fight.view().prompt.answers if "Give up" in each.label)
    fight.play(answer.action, dice="8", **answer.fields)
    assert fight.said[-2:] == ["Bill gives up Cure Disease", "Bill dodges"]


def test_a_ruling_of_no_successes_is_a_failure_and_of_one_a_success():
    fight = Skirmish(milya(), goblin()).ticks(3, 0)
    fight.play("other_roll", traits=["Wits"], dice="8 2")
    for successes, outcome in ((0, "failure"), (1, "success")):
        fight.play("override", roll="other", successes=successes)
        assert fight.roll("Wits").outcome == outcome


def test_luck_stays_spent_on_its_one_when_the_gm_rules_another_pool():
    fight = Skirmish(milya(), goblin()).ticks(3, 0)
    fight.play("other_roll", traits=["Wits"], dice="8 1")
    fight.luck("Milya", "Wits")
    fight.make(MOVES["override"](roll="other", dice=3), dice="3")
    assert (fight.roll("Wits").successes, fight.sheet("Milya").luck.temporary) == (1, 1)


def test_removing_someone_between_turns_keeps_the_initiative_that_others_handed_in():
    fight = Skirmish(milya(), tom(), goblin())
    fight.play("own_initiative", "Milya", dice="8 8 8")
    fight.play("leave", "Tom")
    fight.play("initiative", dice="8 2 2")
    assert fight.up == ("Milya", 3)


def test_a_weapon_that_adds_no_strength_rolls_only_its_own_dice():
    fight = Skirmish(milya(weapons={"sabre": {"adds_strength": False}}), dummy()).ticks(3, 0)
    fight.attack("Milya", "Dummy", "8 2 2 2  2 2 2 2")
    assert fight.roll("Damage").dice == 4


def test_a_defence_spends_a_held_action_first_and_a_correction_gives_it_back():
    fight = Skirmish(milya(), goblin(), dummy())
    fight.ticks(3, 2, 0).play("hold")
    fight.attack("Goblin", "Milya", "8 2 2")
    fight.defend("Milya", "parry", "8 2 2 2")
    assert "use_held" not in fight.row("Milya").controls.actions
    fight.play("correct", target="Dummy", dice="2 2 2 2 2")
    assert "use_held" in fight.row("Milya").controls.actions


def test_a_new_target_inherits_no_ruling_on_the_old_one():
    fight = Skirmish(milya(), dummy(), dummy("Other")).ticks(3, 0, 0)
    fight.attack("Milya", "Dummy", "8 2 2 2  8 8 2 2 2 2  2")
    fight.make(OverrideCard(roll="soak", dice=0, difficulty=9, successes=2, wounds=3))
    fight.play("correct", target="Other", dice="6")
    assert (fight.wounds("Dummy"), fight.wounds("Other")) == (0, 1)


def test_a_corrected_kind_of_damage_is_soaked_by_armour_that_wards_against_it():
    warded = dummy(armour={"soak": 1, "wards": ["fire"]})
    fight = Skirmish(milya(), warded).ticks(3, 0)
    fight.attack("Milya", "Dummy", "8 2 2 2  8 8 2 2 2 2  2 8")
    fight.play("correct", kind="fire")
    assert (fight.wounds("Dummy"), fight.view().open_cards[0].kind) == (1, "fire")


def test_felling_a_waiting_defender_by_hand_lets_the_attack_go_on():
    fight = Skirmish(goblin(), milya(), tom()).ticks(3, 2, 1)
    fight.attack("Goblin", "Milya", "8 2 2")
    fight.play("set_wounds", "Milya", wounds=7, dice="2 2 2 2 2")
    assert fight.up == ("Tom", 1)


def test_a_tick_set_by_the_gm_frees_a_held_action_and_gives_one_to_whoever_stood_up():
    fight = Skirmish(milya(), goblin(), tom(wounds=7)).ticks(3, 1)
    fight.play("hold")
    fight.play("set_tick", "Milya", tick=2)
    assert fight.up == ("Milya", 2)
    fight.play("set_wounds", "Tom", wounds=0)
    fight.play("set_tick", "Tom", tick=3)
    assert fight.up == ("Tom", 3)


def test_a_new_turn_keeps_armed_willpower_and_the_opponent_but_not_the_gms_order():
    fight = Skirmish(milya(), goblin(), dummy()).ticks(1, 1, 1)
    fight.play("go_first", "Goblin")
    fight.play("pass")
    fight.attack("Milya", "Dummy", "2 2 2 2")
    fight.play("arm", "Milya", roll="soak")
    fight.play("pass")
    move = fight.ticks(1, 1, 1).view().move
    assert (move.name, move.armed, move.likely_target) == ("Milya", ("soak",), "Dummy")


def test_a_spell_given_up_to_defend_comes_back_when_the_attack_is_corrected():
    fight = Skirmish(bill(), goblin(), dummy()).ticks(3, 2, 1)
    fight.play("cast", spell="cure")
    fight.attack("Goblin", "Bill", "8 2 2")
    fight.defend("Bill", "dodge", "8", give_up_spell=True)
    fight.play("correct", target="Dummy", dice="2 2 2 2 2")
    assert [spell.name for rung in fight.view().rungs for spell in rung.spells] == ["Cure Disease"]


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


def test_a_forced_action_beyond_those_declared_takes_no_penalty_and_owes_none():
    fight = Skirmish(milya(), dummy())
    fight.play("declare", "Milya", actions=2)
    fight.ticks(3, 1).play("pass")
    fight.play("pass")
    fight.attack("Milya", "Dummy", "2 2 2 2", force=True)
    assert fight.row("Milya").actions_left == 0


def test_giving_up_a_spell_brings_the_next_action_forward():
    fight = Skirmish(bill(), goblin())
    fight.play("declare", "Bill", actions=2)
    fight.ticks(3, 2).play("cast", spell="cure")
    fight.play("give_up_spell", "Bill")
    assert fight.up == ("Bill", 2)


def test_a_tick_set_for_a_caster_does_not_outrun_the_spell():
    fight = Skirmish(bill(), goblin())
    fight.play("declare", "Bill", actions=2)
    fight.ticks(3, 2).play("cast", spell="cure")
    fight.play("set_tick", "Bill", tick=4)
    assert fight.up == ("Goblin", 2)


def test_a_defence_by_giving_up_a_spell_takes_that_spells_penalty():
    fight = Skirmish(bill(attributes={"dexterity": 5}), goblin())
    fight.play("declare", "Bill", actions=2)
    fight.ticks(3, 2).play("cast", spell="cure")
    fight.attack("Goblin", "Bill", "8 2 2")
    fight.defend("Bill", "dodge", "8 2 2", give_up_spell=True)
    assert fight.roll("Dodge").pool[-1].label == "First of two actions"


def test_a_botched_defence_follows_the_defenders_standing_order():
    fight = Skirmish(goblin(), milya()).ticks(3, 1)
    fight.attack("Goblin", "Milya", "8 2 2")
    fight.defend("Milya", "dodge", "1 2")
    assert fight.asked == ("Milya", "luck")


def test_damage_dice_typed_ahead_that_no_longer_fit_are_asked_for_again():
    fight = Skirmish(milya(), dummy(), carry_over="on").ticks(3, 1)
    fight.attack("Milya", "Dummy", "8 8 2 2", damage_faces="2 2 2 2 2 2")
    assert fight.view().prompt.text == "Damage: roll 7 dice, and one more for each 10."


def test_a_blow_taken_back_after_the_sheet_was_healed_leaves_no_wounds_below_0():
    fight = Skirmish(milya(), dummy()).ticks(3, 1)
    fight.attack("Milya", "Dummy", "8 2 2 2  8 8 2 2 2 2  2")
    fight.edit("Dummy", wounds=0)
    fight.play("override", roll="attack", successes=0)
    assert fight.wounds("Dummy") == 0


def test_whoever_left_in_an_earlier_turn_acts_on_coming_back():
    fight = Skirmish(milya(), goblin(), tom()).ticks(2, 1, 0)
    fight.play("leave", "Tom")
    fight.play("pass")
    fight.play("pass")
    fight.ticks(2, 1).join(tom(), dice="8 2 2 2 2")
    assert fight.row("Tom").actions_left == 1
