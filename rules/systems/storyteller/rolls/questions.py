"""Scores and odds that need no sheet."""

from pydantic import Field

from rules.dice.rolls import Odds
from rules.dice.throwing import Faces, TypedDice, throw
from rules.systems.protocol import Question
from rules.systems.storyteller.gear import Difficulty
from rules.systems.storyteller.house import StorytellerHouseRules
from rules.systems.storyteller.rolls.dice import Stakes, StorytellerScore, judge
from rules.systems.storyteller.rolls.odds import pool_odds
from rules.values import limits


class _PoolQuestion(Question):
    dice: int = Field(le=limits.POOL, title="Dice")
    difficulty: Difficulty = Field(6, title="Difficulty")
    willpower: bool = Field(False, title="Willpower")
    luck: int = Field(
        0,
        ge=0,
        le=limits.DICE_WITH_REROLLS,
        title="Luck",
        description="Points spent on 1s; for odds, at most this many.",
    )
    reroll_tens: bool = Field(False, title="Roll tens again", description="For damage and soak.")
    house_rules: StorytellerHouseRules = StorytellerHouseRules()

    def stakes(self) -> Stakes:
        return Stakes(
            difficulty=self.difficulty,
            willpower=self.willpower,
            luck=self.luck,
            reroll_tens=self.reroll_tens,
            house_rules=self.house_rules,
        )


class StorytellerScoreQuestion(_PoolQuestion):
    """Judge dice that have been rolled."""

    faces: Faces = ()

    def answer(self) -> StorytellerScore:
        again = 10 if self.reroll_tens else None
        return judge(throw(self.dice, TypedDice(()), self.faces, again=again), self.stakes())


class StorytellerOddsQuestion(_PoolQuestion):
    """The exact odds of a pool."""

    def answer(self) -> Odds:
        return pool_odds(self.dice, self.stakes())
