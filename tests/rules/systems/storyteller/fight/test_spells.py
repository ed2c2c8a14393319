import pytest

from rules.values.refusals import BadInput, NotNow
from tests.rules.systems.storyteller.fight.skirmish import (
    Skirmish,
    bill,
    dummy,
    goblin,
    milya,
    tom,
)

BOLT = {"name": "Bolt", "level": 1, "effect": "damage", "dice": 4, "kind": "lightning"}
SPARK = {"name": "Bolt", "level": 1, "effect": "damage", "dice": 2}
HEAL = {"name": "Heal", "level": 1, "trait": "Faith", "effect": "healing", "dice": 2}
KILLING_BLOW = "8 2 2  8 2 2 2 2  2"


def test_a_spell_comes_off_a_tick_per_level_later_and_first_on_its_tick():
    fight = Skirmish(milya(), tom()).ticks(1, 2)
    fight.play("cast", spell="magic missile", dice="6 2 9")
    assert (fight.said[-2], fight.up) == ("Magic Missile, Tom, 1", ("Milya", 1))


def test_an_unfinished_spell_comes_off_on_0_before_any_botcher():
    fight = Skirmish(bill(), goblin()).ticks(2, -1)
    fight.play("cast", spell="cure", dice="7 3 4")
    assert (fight.said[-2], fight.up) == ("Bill, Cure Disease, 0", ("Goblin", -1))


def test_a_botchers_spell_comes_off_ahead_of_the_other_botchers():
    fight = Skirmish(milya(), tom(spells={"bolt": BOLT}), goblin()).ticks(-1, -1, -1)
    assert fight.up == ("Tom", -1)
    fight.play("cast", spell="Bolt", target="Goblin", dice="8 2 2  8 8 8 2  2")
    fight.play("pass", "Milya")
    assert fight.view().turn == 2


def test_a_spell_takes_its_actions_penalty_and_later_actions_wait_for_it():
    fight = Skirmish(tom(spells={"missile": {"level": 2}}), goblin())
    fight.play("declare", "Tom", actions=2)
    fight.ticks(3, 2).play("cast", spell="missile")
    assert fight.up == ("Goblin", 2)
    fight.play("pass", dice="8")
    assert (fight.roll("Spellcasting").dice, fight.up) == (1, ("Tom", 1))


def test_each_success_of_resistance_cancels_one_and_costs_no_willpower():
    spell = {**BOLT, "resistible": True, "dice": 2, "per_success": True}
    foe = goblin(willpower={"permanent": 5, "temporary": 2}, armour={"soak": 4})
    fight = Skirmish(tom(spells={"bolt": spell}), foe).ticks(2, 0)
    fight.play("cast", spell="Bolt", target="Goblin", dice="8 8 8  7 6 6 2 2  8 8 2 2  2")
    assert [fight.roll(each).dice for each in ("Resistance", "Damage", "Soak")] == [5, 4, 1]
    assert (fight.wounds("Goblin"), fight.sheet("Goblin").willpower.temporary) == (2, 2)


def test_a_spell_that_is_fully_resisted_does_nothing():
    fight = Skirmish(tom(spells={"bolt": {**BOLT, "resistible": True}}), goblin()).ticks(2, 0)
    fight.play("cast", spell="Bolt", target="Goblin", dice="8 2 2  7")
    assert fight.said[-1] == "Goblin, resist"


def test_healing_rolls_no_tens_again_and_gives_back_a_missed_action_to_hold():
    heal = {"name": "Heal", "level": 2, "trait": "Faith", "effect": "healing", "dice": 2}
    fight = Skirmish(milya(), bill(spells={"heal": heal}), goblin()).ticks(2, 3, 0)
    fight.edit("Milya", wounds=7)
    fight.play("cast", spell="Heal", target="Milya", dice="8 2 2  10 8")
    assert (fight.wounds("Milya"), fight.up) == (5, ("Goblin", 0))
    assert "use_held" in fight.row("Milya").controls.actions


def test_a_spell_with_an_effect_needs_a_target():
    with pytest.raises(BadInput, match="needs a target"):
        Skirmish(tom(spells={"bolt": BOLT})).ticks(1).play("cast", spell="Bolt")


def casting(**changes):
    fight = Skirmish(bill(**changes), goblin()).ticks(2, 1)
    fight.play("cast", spell="cure")
    return fight


def test_a_caster_who_is_hit_goes_on():
    fight = casting()
    fight.attack("Goblin", "Bill", "8 2 2")
    fight.defend("Bill", "take", "8 2 2 2 2  2  7 3 4")
    assert (fight.wounds("Bill"), fight.rolled[-1]) == (1, "Faith")


def test_a_caster_may_give_up_the_spell_to_defend():
    fight = casting()
    fight.attack("Goblin", "Bill", "8 2 2")
    with pytest.raises(NotNow, match="give up the spell"):
        fight.defend("Bill", "dodge")
    fight.defend("Bill", "dodge", "8", give_up_spell=True)
    assert fight.said[-2:] == ["Bill, Cure Disease", "Bill, dodge"]
    assert (fight.view().turn, fight.rolled) == (2, ["Attack", "Dodge"])


def test_a_standing_order_never_gives_up_a_spell_and_falling_earlier_loses_it():
    fight = casting(orders={"defence": "always"}, wounds=6)
    fight.attack("Goblin", "Bill", KILLING_BLOW)
    assert (fight.said[-1], fight.view().turn) == ("Bill, Cure Disease", 2)


def test_a_caster_who_falls_on_the_spells_own_tick_still_finishes_it():
    witch = dummy(wounds=2, spellcasting=1, spells={"bolt": BOLT})
    fight = Skirmish(tom(spells={"bolt": BOLT}), witch).ticks(2, 2)
    fight.play("cast", "Tom", spell="Bolt", target="Dummy")
    fight.play("cast", "Dummy", spell="Bolt", target="Tom", dice="8 2 2 8 2 2 2 2  8 8 2 2 2 2")
    assert (fight.sheet("Dummy").down, fight.wounds("Tom")) == (True, 1)


@pytest.mark.parametrize("action", ["fizzle", "give_up_spell"])
def test_a_dropped_spell_is_never_rolled(action):
    fight = casting()
    fight.play(action, "Bill")
    fight.play("pass", "Goblin")
    assert (fight.rolled, fight.view().turn) == ([], 2)


def test_willpower_on_a_spell_is_spent_when_it_comes_off():
    fight = Skirmish(bill(), goblin()).ticks(2, 1)
    fight.play("cast", spell="cure", willpower=True)
    assert fight.sheet("Bill").willpower.temporary == 1
    fight.play("pass", dice="2 2 2")
    assert (fight.roll("Faith").successes, fight.sheet("Bill").willpower.temporary) == (1, 0)


def test_one_success_past_resistance_lands_and_fixed_dice_ignore_the_count():
    fight = Skirmish(tom(spells={"bolt": {**SPARK, "resistible": True}}), goblin()).ticks(2, 0)
    fight.play("cast", spell="Bolt", target="Goblin", dice="8 8 2  7  8 2  2")
    assert fight.wounds("Goblin") == 1
    fight = Skirmish(tom(spells={"bolt": SPARK}), goblin()).ticks(2, 0)
    fight.play("cast", spell="Bolt", target="Goblin", dice="8 8 8  2 2")
    assert (fight.roll("Damage").dice, fight.said[-1]) == (2, "Goblin")


def test_the_gm_says_what_a_spell_without_dice_does_unless_it_is_resisted():
    web = {"name": "Web", "resistible": True}
    for resistance, last in (("2", ""), ("7", "Goblin, resist")):
        fight = Skirmish(tom(spells={"web": web}), goblin()).ticks(2, 0)
        fight.play("cast", spell="Web", target="Goblin", dice=f"8 2 2  {resistance}")
        assert fight.said[-1] == last


def test_one_success_heals_one_wound_and_the_gm_may_rule_more():
    fight = Skirmish(bill(spells={"heal": HEAL}), milya(wounds=4)).ticks(2, 0)
    fight.play("cast", spell="Heal", target="Milya", dice="8 2 2  8 2")
    assert fight.wounds("Milya") == 3
    fight.play("override", wounds=3)
    assert fight.wounds("Milya") == 1


def test_a_caster_is_offered_a_defence_that_gives_up_the_spell():
    fight = Skirmish(bill(), goblin()).ticks(2, 1)
    fight.play("cast", spell="cure")
    fight.attack("Goblin", "Bill", "8 2 2")
    answer = next(each for each in fight.view().prompt.answers if "Give up" in each.label)
    fight.play(answer.action, dice="8", **answer.fields)
    assert fight.said[-2:] == ["Bill, Cure Disease", "Bill, dodge"]


def test_giving_up_a_spell_brings_the_next_action_forward():
    fight = Skirmish(bill(), goblin())
    fight.play("declare", "Bill", actions=2)
    fight.ticks(3, 2).play("cast", spell="cure")
    fight.play("give_up_spell", "Bill")
    assert fight.up == ("Bill", 2)


def test_a_defence_by_giving_up_a_spell_takes_that_spells_penalty():
    fight = Skirmish(bill(attributes={"dexterity": 5}), goblin())
    fight.play("declare", "Bill", actions=2)
    fight.ticks(3, 2).play("cast", spell="cure")
    fight.attack("Goblin", "Bill", "8 2 2")
    fight.defend("Bill", "dodge", "8 2 2", give_up_spell=True)
    assert fight.roll("Dodge").pool[-1].label == "First of two actions"


@pytest.mark.parametrize("damage", ["8 8  2", "2 2"])
def test_a_spell_on_a_foe_that_is_down_tells_of_no_wounds(damage):
    fight = Skirmish(tom(spells={"bolt": SPARK}), dummy(wounds=3)).ticks(2)
    fight.play("cast", spell="Bolt", target="Dummy", dice=f"8 2 2  {damage}")
    assert (fight.said[-1], fight.log[-1].vague) == ("Dummy, down", None)


def test_the_odds_of_real_dice_to_resist_are_those_of_matching_the_spell():
    fight = Skirmish(tom(spells={"bolt": {**BOLT, "resistible": True}}), milya())
    fight.edit("Milya", willpower={"permanent": 3})
    fight.play("own_initiative", "Milya", faces="2 2 2")
    fight.play("initiative", dice="8 8 2 2 2")
    fight.play("cast", spell="Bolt", target="Milya", dice="8 8 8")
    prompt = fight.view().prompt
    assert prompt.text.endswith(f"3 successes to stop it: {0.4**3:.0%}.")
    assert prompt.answers[0].preview.chances == ()
