"""Scores and odds that need no sheet."""

from pydantic import Field

from rules.dice.rolls import Odds
from rules.dice.throwing import Faces, TypedDice
from rules.systems.protocol import Question
from rules.systems.unknown.house import UnknownHouseRules
from rules.systems.unknown.rolls.dice import (
    USUAL_TARGET,
    Again,
    Stakes,
    Successes,
    Target,
    UnknownScore,
    judge,
)
from rules.systems.unknown.rolls.odds import pool_odds
from rules.systems.unknown.rolls.rolling import faces_for
from rules.values import limits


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
