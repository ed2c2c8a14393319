"""Successes that are compared or added up, and the exact chance that they will be enough."""

from collections.abc import Callable, Sequence
from functools import lru_cache
from itertools import accumulate
from math import prod
from operator import mul
from typing import Literal, NamedTuple

from rules.dice.odds import NEGLIGIBLE, Distribution, added

Together = Literal["total", "best", "worst"]
BOTCHED = -1
"""A roll's score is its successes, or this. It ranks below none, and counts as none."""


class ScoreOdds(NamedTuple):
    successes: Distribution
    botch: float = 0.0
    """The part of `successes[0]` that is a botch."""

    @classmethod
    def certain(cls, score: int) -> "ScoreOdds":
        return cls((*[0.0] * score, 1.0), float(score == BOTCHED))

    @classmethod
    def of(cls, successes: Distribution, botch: float) -> "ScoreOdds":
        """A list that was cut short gets its tail back, or the loss would grow with every roll."""
        *head, last = successes
        return cls((*head, last + max(0.0, 1 - sum(successes))), botch)


def joint_score(scores: Sequence[int], together: Together) -> int:
    if together == "total":
        return sum(max(0, score) for score in scores) or min(scores)
    return max(scores) if together == "best" else min(scores)


def chance_to_win(ours: ScoreOdds, theirs: ScoreOdds, wins: Callable[[int, int], bool]) -> float:
    """`wins` is asked only about ties."""
    below = (0.0, *accumulate(theirs.successes))
    chance = 0.0
    for count, probability in enumerate(ours.successes):
        beaten = min(count + wins(count, count), len(theirs.successes))
        chance += probability * below[beaten]
    return min(1.0, chance)


@lru_cache(maxsize=64)
def joint_odds(rolls: tuple[ScoreOdds, ...], together: Together, goal: int) -> ScoreOdds:
    """Of one try. All that reaches the goal counts as the goal, which bounds the work."""
    counts = [_capped(each.successes, goal) for each in rolls]
    if together == "best":
        return ScoreOdds(_highest(counts), prod(each.botch for each in rolls))
    if together == "worst":
        lowest = _highest([_padded(each, goal)[::-1] for each in counts])[::-1]
        return ScoreOdds(lowest, 1 - prod(1 - each.botch for each in rolls))
    total: Distribution = (1.0,)
    for each in counts:
        if sum(total[:goal]) > NEGLIGIBLE:
            total = _capped(added(total, each), goal)
    none = prod(each.successes[0] for each in rolls)
    return ScoreOdds(total, none - prod(each.successes[0] - each.botch for each in rolls))


def chance_in_time(
    this_try: ScoreOdds,
    each_later: ScoreOdds,
    *,
    gathered: int,
    goal: int,
    later_tries: int | None,
    botch_loses_all: bool,
) -> float:
    afterwards = _chances_with(later_tries, each_later, goal, botch_loses_all)
    return max(0.0, min(1.0, _one_try(this_try, afterwards, gathered, botch_loses_all)))


@lru_cache(maxsize=64)
def _chances_with(tries: int | None, each: ScoreOdds, goal: int, loses: bool) -> Distribution:
    """The chance of reaching the goal, by what has been gathered. It runs on past the goal."""
    reached = (1.0,) * (goal + 1)
    if tries is None:
        # Without an end, whatever can happen does.
        return (float(any(each.successes[1:])),) * goal + reached
    chances = (0.0,) * goal + reached
    for _ in range(tries):
        chances = (*(_one_try(each, chances, had, loses) for had in range(goal)), *reached)
    return chances


def _one_try(odds: ScoreOdds, afterwards: Distribution, had: int, loses: bool) -> float:
    chance: float = sum(map(mul, odds.successes, afterwards[had:]))
    return chance + odds.botch * (afterwards[0] - afterwards[had]) if loses else chance


def _capped(chances: Distribution, most: int) -> Distribution:
    return (*chances[:most], sum(chances[most:])) if len(chances) > most else chances


def _padded(chances: Distribution, most: int) -> Distribution:
    return chances + (0.0,) * (most + 1 - len(chances))


def _highest(counts: Sequence[Distribution]) -> Distribution:
    most = max(map(len, counts)) - 1
    at_most = [
        prod(each) for each in zip(*(accumulate(_padded(c, most)) for c in counts), strict=True)
    ]
    return tuple(now - before for before, now in zip((0.0, *at_most), at_most, strict=False))
