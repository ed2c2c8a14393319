"""The GM's new difficulty or need for dice that have been rolled."""

from abc import abstractmethod
from typing import Any, ClassVar

from rules.dice.rolls import RollResult
from rules.sheets.actions import Action
from rules.values.model import Json, Model

PENDING = "pending"
"""The outcome of a roll that waits for a verdict."""
NOTHING_TO_BEAT = "That roll had no difficulty or need, so there is nothing to judge anew."


class Judgement(Model):
    """A system's has one field, which is named and read as in its roll request."""

    usual: ClassVar[tuple[int, ...]]
    """The numbers that a page offers at a tap."""
    takes_others: ClassVar[bool] = True

    @classmethod
    def obstacle(cls, roll: RollResult) -> str:
        """Why this roll can't be judged anew, if so."""
        return "" if roll.question else NOTHING_TO_BEAT

    @classmethod
    def offered_in_a_run(cls, roll: RollResult) -> bool:
        """Whether a page offers it on this roll of a call or a fight."""
        return True

    @abstractmethod
    def of(self, roll: RollResult) -> RollResult:
        """With the same faces, and the same points spent."""

    def request_fields(self) -> Json:
        """What a request for the same roll would now say."""
        return self.stored()

    def fight_move(self, game: Any, roll_key: str) -> Action | None:
        """The move that judges a roll which a fight still holds, and plays out what follows."""
        return None
