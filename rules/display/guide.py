"""What a system offers the pages that explain its odds."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from rules.dice.odds import Distribution
from rules.values.model import Json, Tone


@dataclass(frozen=True)
class Axis:
    """A field of the odds question, and the values that a table runs through."""

    field: str
    values: Sequence[int]


@dataclass(frozen=True)
class Sample:
    """A case that shows what a house rule does: its chance under any set of house rules."""

    text: str
    chance: Callable[[Any], float]


@dataclass(frozen=True)
class Spread:
    """What a histogram shows: the chances of a count, and how much of it is enough."""

    title: str
    chances: Distribution
    enough: int


@dataclass(frozen=True)
class OddsGuide:
    opening: Json
    """The question that the odds page starts with."""
    rows: Axis
    columns: Axis
    tones: Mapping[Any, Tone]
    """Of each outcome. The good ones together are the chance of success."""
    spread: Callable[[Any], Spread]
    """Of an odds question."""
    samples: Mapping[str, Sample] = field(default_factory=dict)
    """By house rule. One that changes no odds has none."""
    asked_rules: tuple[str, ...] = ()
    """The house rules that bear on an odds question."""
