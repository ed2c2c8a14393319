"""Exact odds, and the score and odds requests that need no sheet.

The odds count the ways to each tally and ask `dice` what it means, as a roll does.
"""

from collections.abc import Callable, Iterator
from functools import lru_cache

from pydantic import Field

from rules.dice.odds import NOTHING, Distribution, added, binomial, mean, mixed, rerolls, trimmed
from rules.dice.rolls import Buy, Chance, Odds, Preview, Question
from rules.dice.throwing import Faces, TypedDice, check_pool
from rules.systems.unknown.house import UnknownHouseRules
from rules.systems.unknown.rolls.dice import (
    TONES,
    USUAL_TARGET,
    Again,
    Outcome,
    Stakes,
    Successes,
    Target,
    UnknownScore,
    judge,
    missed_chance,
    outcome_of,
    to_win,
)
from rules.systems.unknown.rolls.pools import Attempt, circumstance
from rules.systems.unknown.rolls.rolling import faces_for, terms_in_words
from rules.values import limits
from rules.values.words import dice_count

Outcomes = dict[str, float]
PoolOdds = Callable[[Attempt], Outcomes]
NO_DICE = "No dice are left. You may still take a Chance roll: one die, and only a 10 succeeds."


def successes(dice: int, stakes: Stakes) -> Distribution:
    check_pool(dice)
    if not stakes.thrown(dice):
        return NOTHING
    rolled = rolled_successes(stakes.thrown(dice), stakes.target, stakes.again)
    return mixed([(0.9, NOTHING), (0.1, (0.0, *rolled))]) if stakes.chance else rolled


@lru_cache(maxsize=1024)
def rolled_successes(dice: int, target: int, again: int | None) -> Distribution:
    if again is None:
        return binomial(dice, (11 - target) / 10)
    # Every re-roll was earned by a success, and each chain ends on a face below `again`.
    ends = binomial(dice, (again - target) / (again - 1))
    return added(ends, rerolls(dice, (11 - again) / 10))


def outcomes(dice: int, stakes: Stakes) -> Outcomes:
    result: Outcomes = dict.fromkeys(TONES, 0.0)
    for outcome, probability in _ways(dice, stakes):
        result[outcome] += probability
    return {outcome: min(1.0, probability) for outcome, probability in result.items()}


def _ways(dice: int, stakes: Stakes) -> Iterator[tuple[Outcome, float]]:
    none, *some = successes(dice, stakes)
    for count, probability in enumerate(some, 1):
        yield outcome_of(count, 0, stakes), probability
    if stakes.chance and stakes.thrown(dice):
        yield from ((missed_chance(face, stakes), 0.1) for face in range(1, 10))
    else:
        for ones, share in enumerate(binomial(stakes.thrown(dice), 1 / (stakes.target - 1))):
            yield outcome_of(0, ones, stakes), none * share


def pool_odds(dice: int, stakes: Stakes) -> Odds:
    counts = successes(dice, stakes)
    return Odds(outcomes=outcomes(dice, stakes), mean=mean(counts), successes=trimmed(counts))


def alone(attempt: Attempt) -> Outcomes:
    return outcomes(attempt.dice, attempt.stakes)


def opposed_by(theirs: Distribution, *, defending: bool, house: UnknownHouseRules) -> PoolOdds:
    """The odds of an attempt against a roll that has yet to be made."""

    def forecast(attempt: Attempt) -> Outcomes:
        result: Outcomes = dict.fromkeys(TONES, 0.0)
        for count, weight in enumerate(trimmed(theirs)):
            enough = to_win(count, defending=defending, house=house)
            for outcome, probability in alone(attempt.staking(enough=enough)).items():
                result[outcome] += weight * probability
        return result

    return forecast


def succeeding(odds: Outcomes) -> float:
    return odds["success"] + odds["overwhelming"]


def preview(attempt: Attempt, opposition: str = "", forecast: PoolOdds = alone) -> Preview:
    stakes, odds = attempt.stakes, forecast(attempt)
    shown = Preview(
        label=attempt.label,
        pool=attempt.pool,
        against=terms_in_words(stakes, opposition),
        chances=tuple(
            Chance(outcome=outcome, tone=TONES[outcome], probability=probability)
            for outcome, probability in odds.items()
            if probability
        ),
    )
    if stakes.needed == 0:
        return shown.but(button="Succeed without a roll")
    buys = tuple(
        Buy(label=label, success=succeeding(forecast(better))) for label, better in _edges(attempt)
    )
    if stakes.chance:
        return shown.but(buys=buys, warning=NO_DICE, button="Take a Chance roll")
    futile = not stakes.again and attempt.dice < stakes.to_succeed
    return shown.but(
        buys=buys,
        warning=f"Without Advantage, {dice_count(attempt.dice)} can't succeed." if futile else "",
        button=f"Roll {dice_count(attempt.dice)}",
    )


def _edges(attempt: Attempt) -> Iterator[tuple[str, Attempt]]:
    """The attempt with each edge that it lacks."""
    if 0 <= attempt.dice < limits.POOL and all(t.rule != "circumstance" for t in attempt.pool):
        yield "Circumstance +1", attempt.adding(circumstance())
    if not attempt.stakes.again:
        yield "Advantage", attempt.staking(again=10)


class _PoolQuestion(Question):
    dice: int = Field(le=limits.POOL, title="Dice", description="0 or fewer is a Chance roll.")
    needed: Successes | None = Field(1, title="Needs", description="With none, it is open-ended.")
    target: Target = Field(USUAL_TARGET, title="Success number")
    again: Again | None = Field(
        None, title="Roll again from", description="10 is Advantage, and 9 extraordinary Advantage."
    )
    house_rules: UnknownHouseRules = UnknownHouseRules()

    def stakes(self) -> Stakes:
        return Stakes(target=self.target, again=self.again, needed=self.needed).on(self.dice)


class UnknownScoreQuestion(_PoolQuestion):
    """Judge dice that have been rolled."""

    faces: Faces = ()

    def answer(self) -> UnknownScore:
        stakes = self.stakes()
        return judge(faces_for(self.dice, stakes, TypedDice(()), self.faces), stakes)


class UnknownOddsQuestion(_PoolQuestion):
    """The exact odds of a pool."""

    def answer(self) -> Odds:
        return pool_odds(self.dice, self.stakes())
