"""Resisting a spell outside a fight, against the caster's own roll."""

from abc import ABC, abstractmethod
from typing import Any

from rules.dice.rolls import RollResult
from rules.dice.throwing import Dice
from rules.sheets.actions import Line
from rules.sheets.sheet import CastMember


class Resistance(ABC):
    @abstractmethod
    def is_casting(self, roll: RollResult) -> bool: ...

    @abstractmethod
    def roll(
        self,
        who: CastMember[Any],
        casting: RollResult,
        house: Any,
        dice: Dice,
        faces: tuple[int, ...] | None,
    ) -> Line: ...

    @abstractmethod
    def against(self, resistance: RollResult, casting: RollResult) -> RollResult:
        """The same dice, once the casting has changed."""
