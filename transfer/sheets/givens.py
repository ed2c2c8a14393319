"""What a reader finds in a file, before anything is made of it."""

from dataclasses import dataclass, field

from rules.values.model import Json
from transfer.sheets.previews import UnderstoodValue, Unread
from transfer.sheets.vocabulary import Slot

NOTHING = ("", "-", "–", "—", "none", "n/a")


@dataclass(frozen=True, eq=False)
class Given:
    """One value, with where it was written. A `slot` that is text says why it has none."""

    place: str
    text: str
    slot: Slot | str
    value: str = ""
    label: str = ""
    """The name that it was written under, if any."""
    group: str = ""
    """The heading above it."""
    sure: bool = False
    """The file itself says that it is a skill."""
    entry: Json | None = None
    """A weapon or the like, if the file describes it."""
    most: int = 0
    """Its maximum, if the file says."""
    prose: str = ""
    """What the file says of it, which goes with it into the notes."""


@dataclass
class FoundCharacter:
    place: str
    name: str = ""
    givens: list[Given] = field(default_factory=list)
    base: Json = field(default_factory=dict)
    """The sheet that the values are written on."""
    understood: list[UnderstoodValue] = field(default_factory=list)
    """What the preview says of `base`."""


@dataclass
class Found:
    characters: list[FoundCharacter] = field(default_factory=list)
    unread: list[Unread] = field(default_factory=list)
    """What belongs to none of them."""
    remarks: list[str] = field(default_factory=list)
