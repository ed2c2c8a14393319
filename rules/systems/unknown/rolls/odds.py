"""Exact odds, and the score and odds requests that need no sheet.

The odds count the ways to each tally and ask `dice` what it means, as a roll does.
"""

from collections.abc import Callable, Iterator
from functools import lru_cache

from pydantic import Field

from rules.dice.odds import (
    NOTHING,
    Distribution,
    added,
    at_least,
    binomial,
    mean,
    mixed,
    rerolls,
    trimmed,
)
from rules.dice.rolls import Buy, Chance, Fortune, Odds, Preview, Question, RollResult
from rules.dice.throwing import Faces, TypedDice, check_pool
from rules.systems.unknown.house import UnknownHouseRules
from rules.systems.unknown.rolls.dice import (
    TONES,
    USUAL_TARGET,
    Again,
    Outcome,
    Scoring,
    Successes,
    Target,
    UnknownScore,
    judge,
    missed_chance,
    outcome_of,
    to_win,
)
from rules.systems.unknown.rolls.pools import PreparedRoll, circumstance
from rules.systems.unknown.rolls.rolling import faces_for, terms_in_words
from rules.values import limits
from rules.values.words import dice_count

Outcomes = dict[str, float]
PoolOdds = Callable[[PreparedRoll], Outcomes]
NO_DICE = "No dice are left. You may still take a Chance roll: one die, and only a 10 succeeds."


def successes(dice: int, scoring: Scoring) -> Distribution:
    check_pool(dice)
    if not scoring.thrown(dice):
        return NOTHING
    rolled = rolled_successes(scoring.thrown(dice), scoring.target, scoring.again)
    return mixed([(0.9, NOTHING), (0.1, (0.0, *rolled))]) if scoring.chance else rolled


@lru_cache(maxsize=1024)
def rolled_successes(dice: int, target: int, again: int | None) -> Distribution:
    if again is None:
        return binomial(dice, (11 - target) / 10)
    # Every re-roll was earned by a success, and each chain ends on a face below `again`.
    ends = binomial(dice, (again - target) / (again - 1))
    return added(ends, rerolls(dice, (11 - again) / 10))


def outcomes(dice: int, scoring: Scoring) -> Outcomes:
    result: Outcomes = dict.fromkeys(TONES, 0.0)
    for outcome, probability in _ways(dice, scoring):
        result[outcome] += probability
    return {outcome: min(1.0, probability) for outcome, probability in result.items()}


def _ways(dice: int, scoring: Scoring) -> Iterator[tuple[Outcome, float]]:
    none, *some = successes(dice, scoring)
    for count, probability in enumerate(some, 1):
        yield outcome_of(count, 0, scoring), probability
    if scoring.chance and scoring.thrown(dice):
        yield from ((missed_chance(face, scoring), 0.1) for face in range(1, 10))
    else:
        for ones, share in enumerate(binomial(scoring.thrown(dice), 1 / (scoring.target - 1))):
            yield outcome_of(0, ones, scoring), none * share


def pool_odds(dice: int, scoring: Scoring) -> Odds:
    counts = successes(dice, scoring)
    return Odds(outcomes=outcomes(dice, scoring), mean=mean(counts), successes=trimmed(counts))


def alone(prepared: PreparedRoll) -> Outcomes:
    return outcomes(prepared.dice, prepared.scoring)


def opposed_by(theirs: Distribution, *, defending: bool, house: UnknownHouseRules) -> PoolOdds:
    """The odds of an attempt against a roll that has yet to be made."""

    def forecast(prepared: PreparedRoll) -> Outcomes:
        result: Outcomes = dict.fromkeys(TONES, 0.0)
        for count, weight in enumerate(trimmed(theirs)):
            enough = to_win(count, defending=defending, house=house)
            for outcome, probability in alone(prepared.scored_with(enough=enough)).items():
                result[outcome] += weight * probability
        return result

    return forecast


@lru_cache(maxsize=4096)
def chance_to_hit(attack: Distribution, defence: Distribution, house: UnknownHouseRules) -> float:
    return sum(
        chance * at_least(attack, to_win(count, defending=False, house=house))
        for count, chance in enumerate(defence)
    )


def succeeding(odds: Outcomes) -> float:
    return odds["success"] + odds["overwhelming"]


def preview(prepared: PreparedRoll, opposition: str = "", forecast: PoolOdds = alone) -> Preview:
    scoring, odds = prepared.scoring, forecast(prepared)
    shown = Preview(
        label=prepared.label,
        pool=prepared.pool,
        against=terms_in_words(scoring, opposition),
        chances=tuple(
            Chance(outcome=outcome, tone=TONES[outcome], probability=probability)
            for outcome, probability in odds.items()
            if probability
        ),
    )
    if scoring.needed == 0:
        return shown.but(button="Succeed without a roll")
    buys = tuple(
        Buy(label=label, success=succeeding(forecast(better))) for label, better in _edges(prepared)
    )
    if scoring.chance:
        return shown.but(buys=buys, warning=NO_DICE, button="Take a Chance roll")
    futile = not scoring.again and prepared.dice < scoring.to_succeed
    return shown.but(
        buys=buys,
        warning=f"Without Advantage, {dice_count(prepared.dice)} can't succeed." if futile else "",
        button=f"Roll {dice_count(prepared.dice)}",
    )


def _edges(prepared: PreparedRoll) -> Iterator[tuple[str, PreparedRoll]]:
    """The attempt with each edge that it lacks."""
    if 0 <= prepared.dice < limits.POOL and all(t.rule != "circumstance" for t in prepared.pool):
        yield "Circumstance +1", prepared.adding(circumstance())
    if not prepared.scoring.again:
        yield "Advantage", prepared.scored_with(again=10)


class _PoolQuestion(Question):
    dice: int = Field(le=limits.POOL, title="Dice", description="0 or fewer is a Chance roll.")
    needed: Successes | None = Field(1, title="Needs", description="With none, it is open-ended.")
    target: Target = Field(USUAL_TARGET, title="Success number")
    again: Again | None = Field(
        None, title="Roll again from", description="10 is Advantage, and 9 extraordinary Advantage."
    )
    house_rules: UnknownHouseRules = UnknownHouseRules()

    def scoring(self) -> Scoring:
        return Scoring(target=self.target, again=self.again, needed=self.needed).on(self.dice)


class UnknownScoreQuestion(_PoolQuestion):
    """Judge dice that have been rolled."""

    faces: Faces = ()

    def answer(self) -> UnknownScore:
        scoring = self.scoring()
        return judge(faces_for(self.dice, scoring, TypedDice(()), self.faces), scoring)


class UnknownOddsQuestion(_PoolQuestion):
    """The exact odds of a pool."""

    def answer(self) -> Odds:
        return pool_odds(self.dice, self.scoring())


def fortune(roll: RollResult) -> Fortune | None:
    """An attack or its damage has no need, so its own dice don't say whether it succeeded."""
    scoring = Scoring.model_validate(roll.question)
    if scoring.needed is None or scoring.pending:
        return None
    chance = succeeding(outcomes(roll.dice, scoring))
    return Fortune(chance=chance, succeeded=roll.outcome in ("success", "overwhelming"))
