from collections import Counter
from itertools import product

import pytest
from icepool import Die

from rules.systems.challenges.system import SYSTEM
from rules.values.model import parse
from rules.values.refusals import BadInput
from tests.rules.systems.challenges.cast import HOUSE, RIBS, surgeon

TABLES = [
    {},
    {"two": {"bonus": 5, "breakthrough": True}, "six": {"flourish": True}},
    {face: {} for face in ("two", "three", "four", "five", "six")},
]
WORST_FIRST = ["blunder", "failure", "success"]


def odds(**fields):
    return parse(SYSTEM.odds_question, fields).answer().outcomes


@pytest.mark.parametrize("table", TABLES)
@pytest.mark.parametrize(
    "approach",
    [{"skill": 4}, {"skill": 9}, {"skill": 9, "breakthrough": True}, {"skill": 7, "specialist": 2}],
)
def test_odds_are_what_judging_every_throw_gives(table, approach):
    for difficulty, dice in product(range(15), range(4)):
        fields = {**approach, "difficulty": difficulty, "house_rules": {"boost_table": table}}
        judged = {
            face: parse(SYSTEM.score_question, {**fields, "boost_face": face}).answer().outcome
            for face in (None, *range(1, 7))
        }
        counts = Counter(
            max((judged[face] for face in throw or [None]), key=WORST_FIRST.index)
            for throw in product(range(1, 7), repeat=dice)
        )
        expected = {outcome: counts[outcome] / 6**dice for outcome in WORST_FIRST}
        assert odds(**fields, boost_dice=dice) == pytest.approx(expected, abs=1e-12)


@pytest.mark.parametrize("dice", [1, 4, 30, 100])
def test_the_best_of_many_dice_agrees_with_icepool(dice):
    best = Die([-1, 1, 1, 2, 2, 3]).highest(dice)
    blunder, success = best.probability(-1), best.probability(">=", 2)
    expected = {"blunder": blunder, "failure": 1 - blunder - success, "success": success}
    assert odds(skill=5, difficulty=7, boost_dice=dice) == pytest.approx(expected, abs=1e-9)


def test_a_hundred_dice_are_exact_and_more_are_refused():
    chances = odds(skill=4, difficulty=7, boost_dice=100)
    assert chances["success"] == pytest.approx(1 - (5 / 6) ** 100, abs=1e-14)
    assert chances["blunder"] == pytest.approx(6.0**-100, rel=1e-9, abs=0)
    with pytest.raises(BadInput, match="100"):
        odds(difficulty=7, boost_dice=101)


def preview(sheet, **fields):
    return SYSTEM.preview(sheet, SYSTEM.roll_request(traits=("Biology",), **fields), HOUSE)


def test_a_preview_shows_the_cost_the_blunder_risk_and_what_another_die_buys():
    shown = preview(surgeon(strains=RIBS), difficulty=8, boost_dice=2)
    assert shown.warning == "4 Willpower · Blunder risk 3%"
    assert shown.success == pytest.approx(3 / 4)
    assert [(buy.label, buy.success) for buy in shown.buys] == [
        ("Another Boost die for 2 Willpower", pytest.approx(7 / 8))
    ]


def test_a_preview_offers_no_die_that_cannot_be_paid_for():
    assert preview(surgeon(willpower=2), difficulty=8, boost_dice=2).buys == ()


def test_a_blank_difficulty_has_a_price_but_no_odds():
    shown = preview(surgeon(), boost_dice=1)
    assert (shown.chances, shown.buys) == ((), ())
    assert shown.warning == "1 Willpower · Blunder risk 17%"
