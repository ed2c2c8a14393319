"""The same rating and Boost against another Difficulty."""

from typing import Any, ClassVar

from pydantic import Field

from rules.dice.rolls import RollResult
from rules.procedures.judging import PENDING, Judgement
from rules.sheets.actions import Action
from rules.systems.challenges.rolls.boosting import BoostDiceRolled, as_roll
from rules.systems.challenges.rolls.scoring import Difficulty, Level, Stakes, judge
from rules.values.refusals import NotNow


class ChallengesJudgement(Judgement):
    usual: ClassVar = tuple(range(1, 11))

    difficulty: Level = Field(title="Difficulty")

    @classmethod
    def obstacle(cls, roll: RollResult) -> str:
        if roll.question and BoostDiceRolled.model_validate(roll.question["rolled"]).choosing:
            return "A Boost die has yet to be chosen."
        return super().obstacle(roll)

    def of(self, roll: RollResult) -> RollResult:
        before = Stakes.model_validate(roll.question["stakes"])
        rolled = BoostDiceRolled.model_validate(roll.question["rolled"])
        stakes = before.but(difficulty=Difficulty(least=self.difficulty))
        # A result that was given out without its Difficulty goes on without one.
        if before.difficulty.least is None and roll.outcome != PENDING:
            again = as_roll(roll.label, before, rolled, judge(stakes, rolled.chosen).outcome)
        else:
            again = as_roll(roll.label, stakes, rolled)
        return again.but(spent=roll.spent)

    def fight_move(self, game: Any, roll_key: str) -> Action | None:
        under_way = (*game.state.bouts.values(), *game.state.untold)
        if any(each.attempt.roll_key == roll_key for each in under_way):
            raise NotNow("That Challenge is still under way. Give its result on the board first.")
        return None
