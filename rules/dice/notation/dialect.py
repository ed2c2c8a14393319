"""What a system says about typed rolls."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field

from rules.values.model import Json


@dataclass(frozen=True)
class Counting:
    """A roll that counts dice at or above a face, whichever tool's notation it was typed in."""

    dice: int
    sides: int
    at_least: int
    ones_cancel: bool = False
    again: int | None = None
    """Faces of this or more each bring one more die."""


@dataclass(frozen=True)
class Switch:
    """A word after a pool that sets roll fields, as `wp` does."""

    words: tuple[str, ...]
    fields: Json
    meaning: str = ""
    """What to add to the reading, if the roll's preview doesn't already say it."""


@dataclass(frozen=True)
class Dialect:
    bare_field: str = "modifier"
    """The roll field that takes a number typed without traits."""
    pool_sides: int | None = None
    """If the system rolls pools of these, `5d10` is a pool of five and not a sum."""
    switches: tuple[Switch, ...] = ()
    adopt: Callable[[Counting], Json | None] = lambda counting: None
    """The roll fields that count dice in exactly this way. With none, it is counted as written."""
    examples: tuple[str, ...] = ()
    abbreviations: Mapping[str, str] = field(default_factory=dict)
    """Those that mean one trait though other names may begin alike, in small letters."""
