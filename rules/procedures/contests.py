"""What a system that counts successes says, so that its calls can be contests and long tasks."""

from abc import ABC, abstractmethod
from collections.abc import Mapping
from types import MappingProxyType
from typing import Any, ClassVar

from rules.dice.rolls import RollResult
from rules.dice.tallies import BOTCHED, ScoreOdds
from rules.values.model import Json


class ContestRules(ABC):
    botch: ClassVar[str]
    """The outcome that can lose what a long task has gathered."""
    botch_name: ClassVar[str]
    shared_fields: ClassVar[tuple[str, ...]]
    """The roll fields that the resister takes from the actor."""
    without_need: ClassVar[Mapping[str, bool]] = MappingProxyType({})
    """The roll fields that make the successes an amount."""
    counts_in_the_open: ClassVar[bool] = False
    """Whether a roll's successes show while its difficulty is hidden."""

    def score(self, roll: RollResult) -> int:
        return BOTCHED if roll.outcome == self.botch else roll.successes or 0

    @abstractmethod
    def odds(self, sheet: Any, request: Any, house: Any) -> ScoreOdds: ...

    @abstractmethod
    def wins_a_tie(self, successes: int, asked: Json, house: Any) -> bool:
        """Whether the actor does. It may differ for none, and not otherwise."""

    @abstractmethod
    def botch_loses_all(self, house: Any) -> bool: ...
