"""The same dice at another difficulty."""

from typing import Any, ClassVar

from pydantic import Field

from rules.dice.rolls import RollResult, shifted
from rules.procedures.judging import Judgement
from rules.sheets.actions import Action
from rules.systems.storyteller.fight.moves import OverrideCard
from rules.systems.storyteller.fight.state import Fight
from rules.systems.storyteller.gear import Difficulty
from rules.systems.storyteller.rolls.dice import Stakes
from rules.systems.storyteller.rolls.rolling import with_stakes
from rules.values.refusals import NotNow


class StorytellerJudgement(Judgement):
    """The roller's merits and conditions shift it, as they shifted the first."""

    usual: ClassVar = tuple(range(2, 11))
    takes_others: ClassVar = False

    difficulty: Difficulty = Field(title="Difficulty")

    @classmethod
    def offered_in_a_run(cls, roll: RollResult) -> bool:
        return roll.label != "Initiative"

    def of(self, roll: RollResult) -> RollResult:
        stakes = Stakes.model_validate(roll.question)
        return with_stakes(roll, stakes.but(difficulty=shifted(self.difficulty, roll.pool)))

    def fight_move(self, game: Any, roll_key: str) -> Action | None:
        fight: Fight = game.state
        if any(each.key == roll_key for each in fight.initiatives.values()):
            raise NotNow("Initiative is not judged anew. Set that combatant's tick instead.")
        for exchange in (*fight.exchanges, *fight.shelved):
            for step, thrown in exchange.thrown.items():
                if thrown.key == roll_key:
                    difficulty = shifted(self.difficulty, thrown.roll.pool)
                    return OverrideCard(card=exchange.card, roll=step, difficulty=difficulty)
        return None
