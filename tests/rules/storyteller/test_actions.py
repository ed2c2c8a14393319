import pytest

from rules.sheets import Character
from rules.storyteller.actions import DivineIntervention, Refill, ResistSpell, TakeWounds
from rules.storyteller.system import SYSTEM
from tests.rules.dice import scripted
from tests.rules.storyteller.cast import BOOK, CLASSIC, sheet

TOM = sheet(willpower={"permanent": 5, "temporary": 2}, luck={"permanent": 3})


def do(action, shown="", who=TOM, house=BOOK):
    done = action.apply(Character("tom", "Tom", who), house, scripted(shown))
    return done.sheet, done.lines[0]


@pytest.mark.parametrize(
    ("face", "outcome", "luck"),
    [(1, "answered", 3), (3, "answered", 3), (4, "unanswered", 2), (0, "hostile", 2)],
)
def test_a_god_answers_at_or_under_permanent_luck_and_silence_costs_a_point(face, outcome, luck):
    tom, line = do(DivineIntervention(faces=(face,)))
    assert (line.roll.outcome, tom.luck.permanent, tom.luck.temporary) == (outcome, luck, luck)


def test_luck_cannot_remove_the_one_of_a_d100():
    tom, line = do(DivineIntervention(), "1")
    assert SYSTEM.may_amend(tom, line.roll) == ()


def test_someone_without_luck_has_none_to_lose():
    tom, line = do(DivineIntervention(), "1", sheet(luck={"permanent": 0}))
    assert (line.roll.outcome, line.roll.spent, tom.luck.permanent) == ("unanswered", (), 0)


def test_resisting_rolls_all_of_permanent_willpower_at_seven_for_free():
    wounded = TOM.but(wounds=6)
    tom, line = do(ResistSpell(successes=3), "7 6 6 2 10", wounded, CLASSIC)
    assert (line.roll.verdict, tom) == ("2 successes: the spell keeps 1 success", wounded)


def test_luck_on_a_resistance_changes_what_is_left_of_the_spell():
    tom, line = do(ResistSpell(successes=2), "7 8 1 2 3")
    assert SYSTEM.amend("luck", tom, line.roll)[1].verdict == "2 successes: the spell is resisted"


@pytest.mark.parametrize(("points", "now"), [(None, 5), (1, 3), (9, 5)])
def test_a_refill_stops_at_the_permanent_rating(points, now):
    tom, line = do(Refill(pool="willpower", points=points))
    assert tom.willpower.temporary == now
    assert line.text == f"Tom regains {now - 2} Willpower, and has {now} of 5."


@pytest.mark.parametrize(("levels", "wounds", "now"), [(2, 2, "hurt"), (9, 7, "down")])
def test_wounds_stop_at_the_last_wound_level(levels, wounds, now):
    tom, line = do(TakeWounds(levels=levels))
    assert tom.wounds == wounds
    assert line.text == f"Tom takes {levels} Wound Levels: {now}."
    assert line.vague == f"Tom is {now}."


def test_a_prayers_card_shows_its_die_and_what_silence_cost():
    _, heard = do(DivineIntervention(), "2")
    _, unheard = do(DivineIntervention(faces=(50,)))
    shown = [(each.roll.sides, each.roll.marks, each.roll.typed) for each in (heard, unheard)]
    assert shown == [(100, ("hit",), False), (100, ("plain",), True)]
    assert (heard.roll.spent, unheard.roll.spent) == ((), ("1 permanent Luck",))
