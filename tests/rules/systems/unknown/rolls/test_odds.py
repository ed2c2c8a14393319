from collections import Counter
from itertools import product
from math import prod

import icepool
import pytest

from rules.dice.odds import at_least
from rules.systems.unknown.house import UnknownHouseRules
from rules.systems.unknown.rolls import odds
from rules.systems.unknown.rolls.dice import TONES, Scoring, judge
from rules.systems.unknown.rolls.odds import UnknownOddsQuestion
from rules.values.model import parse
from tests.rules.systems.unknown.cast import preview, roll, sheet

FACES = range(1, 11)


def ask(dice, **question):
    return parse(UnknownOddsQuestion, {"dice": dice, **question}).answer()


def every_roll(dice, scoring):
    """Faces with their chance. Chains are followed until what is left is far below 1e-9."""
    growing = Counter({((), scoring.thrown(dice)): 1.0})
    while growing:
        grown = Counter()
        for (faces, due), chance in growing.items():
            if not due:
                yield faces, chance
            elif chance > 1e-14:
                for face in FACES:
                    more = bool(scoring.again and face >= scoring.again)
                    # Only a Chance roll's first die has a place that matters.
                    rolled = (*faces[:1], *sorted((*faces[1:], face)))
                    grown[rolled, due - 1 + more] += chance / 10
        growing = grown


@pytest.mark.parametrize("needed", [None, 0, 1, 2, 3])
@pytest.mark.parametrize(
    ("dice", "target", "again"),
    [
        *product([0, 1, 3], [7, 8, 9, 10], [None]),
        *[(-1, 7, 9), (1, 8, 9), (1, 10, 9), (1, 7, 10), (2, 8, 10)],
    ],
)
def test_odds_agree_with_judging_every_roll(dice, target, again, needed):
    scoring = Scoring(target=target, again=again, needed=needed).on(dice)
    outcomes, counts = Counter(), Counter()
    for faces, chance in every_roll(dice, scoring):
        score = judge(faces, scoring)
        outcomes[score.outcome] += chance
        counts[score.successes] += chance
    answer = ask(dice, target=target, again=again, needed=needed)
    assert answer.outcomes == pytest.approx({name: outcomes[name] for name in TONES}, abs=1e-9)
    expected = [counts[count] for count in range(len(answer.successes))]
    assert answer.successes == pytest.approx(expected, abs=1e-9)


def icepool_successes(dice, target=8, again=None):
    die = icepool.Die([int(face >= target) for face in FACES])
    for _ in range(22 if again else 0):
        die = icepool.Die([1 + die if face >= again else int(face >= target) for face in FACES])
    return dice @ die


@pytest.mark.parametrize(
    ("dice", "target", "again"),
    [(5, 8, None), (100, 7, None), (10, 8, 10), (12, 9, 9), (6, 10, 10)],
)
def test_odds_agree_with_icepool(dice, target, again):
    theirs = icepool_successes(dice, target, again)
    answer = ask(dice, target=target, again=again, needed=3)
    expected = [float(theirs.probability(count)) for count in range(len(answer.successes))]
    assert answer.successes == pytest.approx(expected, abs=1e-9)
    assert answer.mean == pytest.approx(float(theirs.mean()), abs=1e-9)
    overwhelming = float(theirs.probability(">=", 6))
    assert answer.outcomes["overwhelming"] == pytest.approx(overwhelming, abs=1e-9)


def test_fumble_odds_agree_with_icepool():
    tally = 8 @ icepool.Die([100 if face >= 8 else int(face == 1) for face in FACES])
    outcomes = ask(8, needed=2).outcomes
    fumble, awful = (sum(map(tally.probability, ones)) for ones in (range(1, 3), range(3, 9)))
    assert (outcomes["fumble"], outcomes["awful"]) == pytest.approx((fumble, awful), abs=1e-9)


def test_the_largest_pool_sums_to_one_and_its_list_stops_where_almost_nothing_remains():
    answer = ask(100, again=9, target=7, needed=40)
    assert sum(answer.outcomes.values()) == pytest.approx(1, abs=1e-12)
    whole = odds.successes(100, Scoring(target=7, again=9))
    assert (
        at_least(whole, len(answer.successes)) < 1e-12 < at_least(whole, len(answer.successes) - 1)
    )


@pytest.mark.parametrize("defending", [False, True])
@pytest.mark.parametrize("ties", ["defender", "attacker"])
def test_opposed_odds_agree_with_making_every_roll(ties, defending):
    house, counted = UnknownHouseRules(opposed_ties=ties), Counter()
    weights = {1: 0.1, 5: 0.6, 8: 0.3}
    terms = {"dice": 2, "opposing_dice": 2, "defending": defending}
    for faces in product(weights, repeat=4):
        rolled = roll(sheet(), house=house, faces=faces[:2], opposing_faces=faces[2:], **terms)
        counted[rolled.outcome] += prod(map(weights.get, faces))
    shown = {each.outcome: each.probability for each in preview(sheet(), house, **terms).chances}
    assert shown == pytest.approx(dict(counted), abs=1e-9)


def test_the_books_shot_of_five_dice_against_six_agrees_with_icepool():
    shooter = sheet(dexterity=3, skills={"Shoot": 2})
    shown = preview(shooter, traits=["Dexterity", "Shoot"], opposing_dice=6, advantage=True)
    hits = icepool_successes(5, again=10) > icepool_successes(6)
    assert shown.success == pytest.approx(float(hits.probability(True)), abs=1e-9)


def test_a_preview_says_what_a_circumstance_and_advantage_would_buy():
    shown = preview(sheet(), dice=4, needed=2)
    assert {buy.label: buy.success for buy in shown.buys} == {
        "Circumstance +1": preview(sheet(), dice=4, needed=2, circumstance=True).success,
        "Advantage": preview(sheet(), dice=4, needed=2, advantage=True).success,
    }
    assert preview(sheet(), dice=4, circumstance=True, advantage=True).buys == ()


def test_four_dice_succeed_76_times_in_a_hundred():
    shown = preview(sheet(), dice=4)
    assert (shown.success, shown.button) == (pytest.approx(1 - 0.7**4), "Roll 4 dice")
