"""The same dice against another need."""

from typing import ClassVar

from pydantic import Field

from rules.dice.rolls import RollResult
from rules.procedures.judging import PENDING, Judgement
from rules.systems.unknown.rolls.dice import Scoring, Successes
from rules.systems.unknown.rolls.rolling import OPPOSED, scored
from rules.values.model import Json


class UnknownJudgement(Judgement):
    usual: ClassVar = (1, 2, 3, 4, 5, 7)

    needed: Successes | None = Field(title="Needs", description="Null makes it open-ended.")

    @classmethod
    def obstacle(cls, roll: RollResult) -> str:
        if roll.against.startswith(OPPOSED):
            return "An opposed roll has no need: the other side's successes decide it."
        if not roll.faces:
            return "No dice were rolled for that. Ask for a roll instead."
        return super().obstacle(roll)

    @classmethod
    def offered_in_a_run(cls, roll: RollResult) -> bool:
        """Not on damage, a contest or a task, where the successes are the amount."""
        return roll.outcome == PENDING or roll.question["needed"] is not None

    def of(self, roll: RollResult) -> RollResult:
        scoring = Scoring.model_validate(roll.question).but(needed=self.needed, pending=False)
        again = scored(roll.label, roll.pool, roll.faces, scoring)
        return again.but(rerolled=roll.rerolled, typed=roll.typed, spent=roll.spent)

    def request_fields(self) -> Json:
        return self.stored() | {"open_ended": False}
