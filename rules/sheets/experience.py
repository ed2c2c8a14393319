"""Buying dots with experience, for the systems that have it."""

from abc import abstractmethod
from typing import Any

from rules.values.model import Model, Path


class Advance(Model):
    """The next dot in a trait, and its price."""

    trait: str
    path: Path
    to: int
    cost: int
    why: str


class Prices(Model):
    """A system's price list. Its fields are what the GM edits."""

    @abstractmethod
    def advances(self, sheet: Any) -> tuple[Advance, ...]:
        """Every trait that can still rise."""

    @abstractmethod
    def new_skill(self, name: str) -> Advance: ...
