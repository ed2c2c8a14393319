"""A turn's last card stays open to Luck and the GM until the next turn's first move."""

import pytest

from rules.systems.storyteller.fight.ladder import LADDER
from rules.values.refusals import NotNow
from tests.rules.systems.storyteller.fight.skirmish import MILYA, Skirmish, dummy, milya, tom


def missed():
    """Milya's miss, which a point of Luck would turn, ends the turn. Tom holds an action."""
    fight = Skirmish(milya(), tom(), dummy()).ticks(0, 2, 1)
    fight.play("hold")
    fight.play("pass")
    fight.attack("Milya", "Tom", "1 8 2 2")
    fight.play("declare", "Tom", actions=2)
    fight.play("own_initiative", "Tom", dice="8 8 8 1 2")
    return fight


def test_its_tools_outlast_initiative_and_go_with_the_first_move():
    fight = missed()
    assert (len(fight.view().open_cards), len(LADDER.amendments(fight.table, MILYA))) == (1, 1)
    fight.play("initiative", dice="8 2 2  2 2 2")
    assert (len(fight.view().open_cards), len(LADDER.amendments(fight.table, MILYA))) == (1, 1)
    fight.play("pass")
    assert (fight.view().open_cards, LADDER.amendments(fight.table, MILYA)) == ((), {})
    with pytest.raises(NotNow, match="moved on"):
        fight.luck("Milya", "Attack")


def test_reopening_it_keeps_the_initiative_that_was_handed_in():
    fight = missed()
    fight.luck("Milya", "Attack")
    assert (fight.view().turn, fight.asked) == (1, ("Tom", "defence"))
    fight.defend("Tom", "dodge", "8")
    fight.play("initiative", dice="8 2 2  2 2 2")
    assert (fight.up, fight.row("Tom").actions_left) == (("Tom", 2), 2)


def test_a_defence_that_falls_due_takes_the_old_turns_action_and_the_new_ticks_come_back():
    fight = missed()
    fight.play("initiative", dice="8 2 2  2 2 2")
    ladder = fight.view().rungs
    fight.luck("Milya", "Attack")
    assert (fight.view().turn, fight.asked) == (1, ("Tom", "defence"))
    fight.defend("Tom", "dodge", "8")
    assert (fight.view().turn, fight.up, fight.row("Tom").actions_left) == (2, ("Tom", 2), 2)
    assert [rung.tick for rung in fight.view().rungs] == [rung.tick for rung in ladder]


def test_whoever_an_override_leaves_standing_rolls_the_initiative_that_they_missed():
    fight = Skirmish(milya(), dummy()).ticks(0, 1)
    fight.play("pass")
    fight.attack("Milya", "Dummy", "8 2 2 2  8 8 8 2 2 2  2")
    fight.ticks(1).play("override", roll="attack", successes=0, dice="8 8 2")
    assert (fight.view().turn, fight.wounds("Dummy"), fight.up) == (2, 0, ("Dummy", 2))
