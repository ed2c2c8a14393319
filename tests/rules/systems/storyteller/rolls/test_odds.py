from collections import Counter
from itertools import product

import pytest
from icepool import Again, Die, Vector

from rules.systems.storyteller.rolls.dice import Stakes, judge
from rules.systems.storyteller.rolls.odds import pool_odds
from rules.systems.storyteller.system import SYSTEM
from rules.values.model import parse
from rules.values.refusals import BadInput

HOUSES = [
    SYSTEM.house_rules(botch=botch, willpower=willpower)
    for botch, willpower in product(("no_hits", "more_ones"), ("guaranteed", "cancellable"))
]


def every_roll(dice, reroll_tens):
    """Each set of faces with its chance, die by die, until chains of tens cease to matter."""
    finished, rolling = Counter(), {((), dice): 1.0}
    for _ in range(dice + 15):
        later = Counter()
        for (shown, owed), chance in rolling.items():
            if not owed:
                finished[shown] += chance
                continue
            for face in range(1, 11):
                again = reroll_tens and face == 10
                later[tuple(sorted((*shown, face))), owed - 1 + again] += chance / 10
        rolling = later
    return finished


def assert_agree(computed, successes):
    listed = dict(enumerate(computed.successes))
    for count in listed.keys() | successes.keys():
        assert listed.get(count, 0) == pytest.approx(float(successes.get(count, 0)), abs=1e-10)
    mean = sum(count * chance for count, chance in successes.items())
    assert computed.mean == pytest.approx(float(mean), abs=1e-9)


@pytest.mark.parametrize("house", HOUSES, ids=lambda house: f"{house.botch}-{house.willpower}")
@pytest.mark.parametrize(
    ("dice", "reroll_tens"), [(0, False), (1, False), (3, False), (0, True), (1, True), (2, True)]
)
def test_odds_are_what_judging_every_roll_gives(dice, reroll_tens, house):
    rolls = every_roll(dice, reroll_tens)
    for difficulty, willpower, luck in product((2, 6, 10), {False, dice > 0}, (0, 1, 2)):
        stakes = Stakes(
            difficulty=difficulty, willpower=willpower, reroll_tens=reroll_tens, house_rules=house
        )
        spending = [stakes.but(luck=points) for points in range(luck + 1)]
        outcomes, successes = Counter(success=0, failure=0, botch=0), Counter()
        for shown, chance in rolls.items():
            score = judge(shown, spending[min(luck, shown.count(1))])
            outcomes[score.outcome] += chance
            successes[score.successes] += chance
        computed = pool_odds(dice, spending[luck])
        assert computed.outcomes == pytest.approx(dict(outcomes), abs=1e-10)
        assert_agree(computed, successes)


def net_die(difficulty, one=-1):
    faces = [one, *[0] * (difficulty - 2), *[1] * (10 - difficulty), Again + 1]
    return Die(faces, again_depth=13)


def chances(die):
    return {count: ways / die.denominator() for count, ways in die.items()}


@pytest.mark.parametrize(("dice", "difficulty"), [(10, 2), (10, 10), (30, 8), (100, 6)])
def test_large_pools_agree_with_icepool(dice, difficulty):
    expected = (dice @ net_die(difficulty)).map(lambda net: max(0, net))
    assert_agree(
        pool_odds(dice, Stakes(difficulty=difficulty, reroll_tens=True)), chances(expected)
    )


def test_luck_with_tens_rolled_again_agrees_with_icepool():
    hit, one, blank = Vector((1, 0)), Vector((0, 1)), Vector((0, 0))
    die = Die([one, *[blank] * 6, *[hit] * 2, Again + hit], again_depth=13, again_end=hit)
    expected = (8 @ die).map(lambda hits, ones: max(0, hits - max(0, ones - 3)), star=True)
    assert_agree(pool_odds(8, Stakes(difficulty=8, luck=3, reroll_tens=True)), chances(expected))


def test_luck_enough_for_a_hundred_dice_is_as_if_ones_were_blank():
    computed = pool_odds(100, Stakes(difficulty=9, luck=100, reroll_tens=True))
    assert_agree(computed, chances(100 @ net_die(9, one=0)))


@pytest.mark.parametrize("dice", [1, 10, 100])
def test_an_endless_list_stops_where_next_to_nothing_remains(dice):
    computed = pool_odds(dice, Stakes(reroll_tens=True, luck=2))
    remains = 1 - sum(computed.successes)
    assert remains < 1.01e-12 < remains + computed.successes[-1] + 2e-14
    assert sum(computed.outcomes.values()) == pytest.approx(1, abs=1e-12)


@pytest.mark.parametrize("question", [{"dice": 101}, {"dice": 0, "willpower": True}])
def test_an_impossible_pool_has_no_odds(question):
    with pytest.raises(BadInput):
        parse(SYSTEM.odds_question, question).answer()
