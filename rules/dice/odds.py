"""Arithmetic on the chances of a count. Everything is computed; nothing is sampled."""

from collections.abc import Iterable, Sequence
from itertools import accumulate
from math import comb
from operator import mul

Distribution = tuple[float, ...]
"""The probabilities of 0, 1, 2 and so on."""

NOTHING: Distribution = (1.0,)
REMAINDER = 1e-12
"""A published list that has no end stops where less than this remains."""
NEGLIGIBLE = 1e-17
"""What working lists drop: far too little to show in a published one."""


def binomial(dice: int, chance: float) -> Distribution:
    """How many of the dice do something that each does with this chance."""
    miss = 1 - chance
    return tuple(comb(dice, k) * chance**k * miss ** (dice - k) for k in range(dice + 1))


def rerolls(dice: int, chance: float) -> Distribution:
    """How many re-rolls a pool earns, if every die, new ones too, earns one with this chance.

    The count is independent of the faces on which the chains end, so the two can be `added`.
    """
    term = (1 - chance) ** dice
    terms = [term]
    while (ratio := chance * (dice + len(terms) - 1) / len(terms)) >= 1 or term > NEGLIGIBLE:
        term *= ratio
        terms.append(term)
    return tuple(terms) if dice else NOTHING


def added(first: Sequence[float], second: Sequence[float]) -> Distribution:
    """The sum of two independent counts."""
    short, long = sorted((first, second), key=len)
    width, backwards = len(short), short[::-1]
    padded = [*[0.0] * (width - 1), *long]
    return tuple(sum(map(mul, backwards, padded[at : at + width])) for at in range(len(padded)))


def reduced(count: Sequence[float], by: Sequence[float]) -> Distribution:
    """One count less an independent other, to a floor of 0."""
    return floored(added(count, by[::-1]), len(by) - 1)


def floored(chances: Sequence[float], zero_at: int) -> Distribution:
    """A list that starts below 0, with all that is below 0 counted as 0."""
    return (sum(chances[: zero_at + 1]), *chances[zero_at + 1 :])


def mixed(cases: Iterable[tuple[float, Sequence[float]]]) -> Distribution:
    """A count that follows one of several distributions, each with its own chance."""
    result: list[float] = []
    for weight, chances in cases:
        result += [0.0] * (len(chances) - len(result))
        for count, chance in enumerate(chances):
            result[count] += weight * chance
    return tuple(result)


def mean(chances: Sequence[float]) -> float:
    return sum(map(mul, chances, range(len(chances))), 0.0)


def at_least(chances: Sequence[float], count: int) -> float:
    return min(1.0, sum(chances[max(0, count) :], 0.0))


def trimmed(chances: Sequence[float], remainder: float = REMAINDER) -> Distribution:
    """Without the longest tail that holds less than `remainder`."""
    dropped = sum(tail < remainder for tail in accumulate(reversed(chances)))
    return tuple(chances[: len(chances) - dropped])
