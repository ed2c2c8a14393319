"""Willpower in a fight: on a roll at hand, or armed for one to come."""

import pytest

from rules.values.refusals import BadInput
from tests.rules.systems.storyteller.fight.skirmish import (
    Skirmish,
    bill,
    dummy,
    goblin,
    milya,
)


def test_willpower_goes_on_a_lone_die_and_on_any_roll_but_its_own():
    fight = Skirmish(milya(willpower={"permanent": 2}), goblin())
    fight.play("declare", "Milya", actions=2)
    fight.ticks(3, 0)
    with pytest.raises(BadInput, match="on a Willpower roll"):
        fight.play("other_roll", traits=["Willpower"], willpower=True)
    fight.play("other_roll", traits=["Wits"], modifier=1, willpower=True, dice="2")
    assert (fight.roll("Wits").successes, fight.sheet("Milya").willpower.temporary) == (1, 1)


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


def begun_with_willpower():
    fight = Skirmish(bill(faith=8), goblin(), dummy())
    fight.play("declare", "Bill", actions=2)
    fight.ticks(3, 2, 1).play("cast", spell="cure", willpower=True)
    assert fight.row("Bill").controls.armed == ("spell",)
    return fight


@pytest.mark.parametrize("how", ["give_up_spell", "fizzle"])
def test_the_willpower_for_a_spell_that_is_lost_does_not_pass_to_the_next(how):
    fight = begun_with_willpower()
    fight.play(how, "Bill")
    assert fight.row("Bill").controls.armed == ()
    fight.play("cast", "Bill", spell="cure")
    fight.play("pass")
    fight.play("pass", dice="2 2 2 2 2")
    assert (fight.roll("Faith").successes, fight.sheet("Bill").willpower.temporary) == (0, 1)


@pytest.mark.parametrize(("armed", "successes"), [(True, 1), (False, 0)])
def test_a_spells_willpower_is_spent_as_it_comes_off_unless_it_was_taken_back(armed, successes):
    fight = begun_with_willpower()
    if not armed:
        fight.play("arm", "Bill", roll="spell", armed=False)
    fight.play("pass")
    fight.play("pass", dice="2 2 2 2 2 2")
    assert fight.roll("Faith").successes == successes
    assert fight.sheet("Bill").willpower.temporary == 1 - successes


def test_a_stop_for_real_dice_gives_no_odds_for_willpower_that_it_cannot_take():
    fight = Skirmish(milya(), dummy()).ticks(3, 0)
    assert "With Willpower" in [buy.label for buy in fight.view().move.weapons[0].preview.buys]
    fight.attack("Milya", "Dummy", faces="8 2 2 2")
    assert "With Willpower" not in [b.label for b in fight.view().prompt.answers[0].preview.buys]
