import pytest

from rules.systems.storyteller.fight.moves import OverrideCard
from rules.values.refusals import BadInput, NotAllowed, NotNow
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

TWO_WOUNDS = "8 2 2 2  8 8 2 2 2 2"


def struck(*others, soak="2", **changes):
    fight = Skirmish(milya(), dummy(**changes), *others).ticks(3, 0, *[0] * len(others))
    fight.attack("Milya", "Dummy", f"{TWO_WOUNDS} {soak}")
    return fight


def test_a_corrected_target_takes_the_same_blow_and_soaks_for_itself():
    fight = struck(dummy("Other"))
    fight.play("correct", target="Other", dice="8")
    assert (fight.wounds("Dummy"), fight.wounds("Other")) == (0, 1)
    assert fight.rolled == ["Attack", "Damage", "Soak"]


def test_correcting_the_target_gives_a_dodge_its_action_back():
    fight = Skirmish(milya(), goblin(), tom()).ticks(3, 1, 0)
    fight.attack("Milya", "Goblin", "8 2 2 2  8 2 2 2")
    fight.play("correct", target="Tom")
    assert (fight.row("Goblin").actions_left, fight.asked) == (1, ("Tom", "defence"))


def test_a_corrected_kind_of_damage_drops_the_armours_dice():
    fight = struck(armour={"soak": 2}, soak="2 8 8")
    fight.play("correct", kind="fire")
    assert (fight.roll("Soak").faces, fight.wounds("Dummy")) == ((2,), 2)


def test_the_gm_overrides_a_result_and_the_wounds():
    fight = struck(wound_levels=7)
    fight.play("override", roll="damage", successes=5)
    assert fight.wounds("Dummy") == 5
    fight.play("override", wounds=1)
    assert fight.wounds("Dummy") == 1
    fight.play("override", roll="attack", successes=0)
    assert (fight.wounds("Dummy"), fight.rolled) == (0, ["Attack"])
    assert "Milya, 0" in fight.said


def test_an_overridden_pool_keeps_its_dice_and_rolls_the_rest():
    fight = struck()
    fight.make(OverrideCard(roll="soak", dice=3), dice="8 8")
    assert (fight.roll("Soak").faces, fight.wounds("Dummy")) == ((2, 8, 8), 0)


def test_an_override_must_name_a_roll_on_an_open_card():
    fight = struck()
    with pytest.raises(BadInput, match="attack, damage, soak"):
        fight.play("override", roll="defence", successes=1)
    fight.play("pass")
    with pytest.raises(NotNow, match="moved on"):
        fight.play("override", wounds=1)


def test_the_gm_changes_an_automatic_defence_afterwards():
    fight = Skirmish(milya(), goblin()).ticks(3, 1)
    fight.attack("Milya", "Goblin", "8 2 2 2  8 2 2 2")
    fight.defend("Goblin", "take", "8 2 2 2 2 2  2", force=True)
    assert (fight.wounds("Goblin"), fight.up) == (1, ("Goblin", 1))


def test_a_forced_attack_with_no_action_left_is_free_and_logged():
    fight = struck()
    with pytest.raises(NotNow, match="no action left") as refusal:
        fight.attack("Milya", "Dummy")
    assert refusal.value.field == "force"
    fight.attack("Milya", "Dummy", "2 2 2 2", force=True)
    assert "[Milya] Milya (gold) ~ Milya" in told(fight.log)
    assert fight.up == ("Dummy", 0)


def test_the_gm_lets_someone_step_in_who_has_no_action_left():
    fight = struck()
    fight.play("use_held", "Milya", force=True)
    assert fight.view().move.name == "Milya"
    fight.attack("Milya", "Dummy", "2 2 2 2")
    assert fight.up == ("Dummy", 0)


def test_a_tick_set_above_the_current_one_acts_now_and_nobody_acts_again():
    fight = Skirmish(milya(), tom(), goblin()).ticks(3, 2, 0)
    fight.play("pass")
    fight.play("set_tick", "Goblin", tick=5)
    assert fight.up == ("Goblin", 5)
    fight.play("pass")
    assert fight.up == ("Tom", 2)


def test_the_gm_reorders_a_tie():
    fight = Skirmish(milya(), goblin()).ticks(2, 2)
    fight.play("go_first", "Goblin")
    assert [row.name for row in fight.view().rows] == ["Goblin", "Milya"]
    assert fight.up == ("Goblin", 2)


def test_wounds_set_by_the_gm_must_fit_and_skip_the_fallen():
    fight = Skirmish(goblin(), milya()).ticks(2, 1)
    with pytest.raises(BadInput, match="only 3 Wound Levels"):
        fight.play("set_wounds", "Goblin", wounds=4)
    fight.play("set_wounds", "Goblin", wounds=3)
    assert fight.up == ("Milya", 1)


def test_only_the_gm_ends_a_fight_and_the_wounds_stay():
    fight = struck()
    with pytest.raises(NotAllowed):
        fight.play("end", perms=player("Milya"))
    fight.play("end")
    assert (fight.view().over, fight.view().offers, fight.wounds("Dummy")) == (True, (), 2)
    with pytest.raises(NotNow, match="over"):
        fight.play("pass")


def test_the_gm_rules_another_difficulty_for_the_same_dice():
    fight = Skirmish(milya(), dummy()).ticks(2, 1)
    fight.attack("Milya", "Dummy", "5 4 3 2")
    fight.make(OverrideCard(roll="attack", difficulty=5), dice="8 2 2 2 2 2  2")
    attack = fight.roll("Attack")
    assert (attack.faces, attack.against) == ((5, 4, 3, 2), "difficulty 5")
    assert fight.wounds("Dummy") == 1


def test_a_ruling_of_no_successes_is_a_failure_and_of_one_a_success():
    fight = Skirmish(milya(), goblin()).ticks(3, 0)
    fight.play("other_roll", traits=["Wits"], dice="8 2")
    for successes, outcome in ((0, "failure"), (1, "success")):
        fight.play("override", roll="other", successes=successes)
        assert fight.roll("Wits").outcome == outcome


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


def test_a_spell_given_up_to_defend_comes_back_when_the_attack_is_corrected():
    fight = Skirmish(bill(), goblin(), dummy()).ticks(3, 2, 1)
    fight.play("cast", spell="cure")
    fight.attack("Goblin", "Bill", "8 2 2")
    fight.defend("Bill", "dodge", "8", give_up_spell=True)
    fight.play("correct", target="Dummy", dice="2 2 2 2 2")
    assert [spell.name for rung in fight.view().rungs for spell in rung.spells] == ["Cure Disease"]


def test_a_forced_action_beyond_those_declared_takes_no_penalty_and_owes_none():
    fight = Skirmish(milya(), dummy())
    fight.play("declare", "Milya", actions=2)
    fight.ticks(3, 1).play("pass")
    fight.play("pass")
    fight.attack("Milya", "Dummy", "2 2 2 2", force=True)
    assert fight.row("Milya").actions_left == 0


def test_a_tick_set_for_a_caster_does_not_outrun_the_spell():
    fight = Skirmish(bill(), goblin())
    fight.play("declare", "Bill", actions=2)
    fight.ticks(3, 2).play("cast", spell="cure")
    fight.play("set_tick", "Bill", tick=4)
    assert fight.up == ("Goblin", 2)


def test_a_blow_taken_back_after_the_sheet_was_healed_leaves_no_wounds_below_0():
    fight = Skirmish(milya(), dummy()).ticks(3, 1)
    fight.attack("Milya", "Dummy", "8 2 2 2  8 8 2 2 2 2  2")
    fight.edit("Dummy", wounds=0)
    fight.play("override", roll="attack", successes=0)
    assert fight.wounds("Dummy") == 0


@pytest.mark.parametrize("successes", [0, 3])
def test_wounds_that_the_gm_set_stand_when_a_roll_is_overridden(successes):
    fight = struck(wound_levels=7)
    fight.play("set_wounds", "Dummy", wounds=5)
    fight.play("override", roll="damage", successes=successes)
    assert (fight.wounds("Dummy"), fight.said[-1]) == (5, "Dummy, wound")


def test_of_two_rulings_on_the_wounds_the_later_holds():
    fight = struck(wound_levels=7, wounds=1)
    fight.play("set_wounds", "Dummy", wounds=6)
    fight.play("override", wounds=3)
    assert fight.wounds("Dummy") == 4


def test_a_corrected_blow_leaves_the_old_targets_wounds_as_they_were_set():
    fight = struck(dummy("Other"), wound_levels=7)
    fight.play("set_wounds", "Dummy", wounds=3)
    fight.play("correct", target="Other", dice="2")
    assert (fight.wounds("Dummy"), fight.wounds("Other")) == (3, 2)


def test_a_miss_that_is_ruled_a_hit_adds_to_wounds_that_were_set_in_between():
    fight = Skirmish(milya(), dummy()).ticks(3, 0)
    fight.attack("Milya", "Dummy", "2 2 2 2")
    fight.play("set_wounds", "Dummy", wounds=1)
    fight.make(OverrideCard(roll="attack", successes=1), dice="8 2 2 2 2 2  2")
    assert fight.wounds("Dummy") == 2


@pytest.mark.parametrize("who", ["Milya", "Tom"])
def test_no_tick_is_set_for_whoever_has_acted_or_is_down(who):
    fight = Skirmish(milya(), goblin(), tom(wounds=7)).ticks(3, 1)
    fight.play("pass")
    assert "set_tick" not in fight.row(who).controls.actions
    with pytest.raises(NotNow, match=who):
        fight.play("set_tick", who, tick=2)


def test_the_log_gives_the_tick_on_which_a_moved_caster_will_really_act():
    fight = Skirmish(bill(), goblin())
    fight.play("declare", "Bill", actions=2)
    fight.ticks(3, 2).play("cast", spell="cure")
    fight.play("set_tick", "Bill", tick=4)
    assert fight.said[-1] == "Bill, 0"


def test_ending_a_fight_says_that_a_waiting_attack_goes_no_further():
    fight = Skirmish(goblin(), tom()).ticks(3, 0)
    fight.attack("Goblin", "Tom", "8 2 2")
    assert fight.asked == ("Tom", "defence")
    assert fight.play("end").lines[0].text.startswith("Goblin's attack is left unfinished")
    assert fight.wounds("Tom") == 0
