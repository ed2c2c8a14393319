"""How a system describes its sheet, so that one page can draw and edit any of them."""

from dataclasses import dataclass, field
from typing import ClassVar

from rules.sheets.modifiers import Condition, Modifier
from rules.sheets.pools import tick_value
from rules.sheets.sheet import Sheet
from rules.values.model import Json, Model, Path, Tone
from rules.values.words import counted


@dataclass(frozen=True)
class Caution:
    """A question to ask before a number is set this low."""

    at_most: int
    question: str


@dataclass(frozen=True)
class Dots:
    """A permanent rating. With `trait`, a tap puts it in the pool."""

    kind: ClassVar = "dots"
    label: str
    path: Path
    value: int
    trait: str = ""
    least: int = 0
    most: int = 10
    shown: int = 5
    hint: str = ""
    tag: str = ""
    removable: bool = False
    caution: Caution | None = None
    along: Path = ()
    """Another place that a tap sets to the same value."""


@dataclass(frozen=True)
class Band:
    label: str
    boxes: int


@dataclass(frozen=True)
class Boxes:
    """A value that changes in play. Box n stores n, or `most - n` if the sheet counts the loss."""

    kind: ClassVar = "boxes"
    label: str
    path: Path
    value: int
    most: int
    least: int = 0
    counts_loss: bool = False
    counter: bool = False
    """`most` is only a cap, so "6 of 20" would make a usual value look low."""
    tone: Tone = "gold"
    bands: tuple[Band, ...] = ()
    tag: str = ""
    tag_tone: Tone = "plain"
    hint: str = ""


@dataclass(frozen=True)
class Input:
    """Any single field, drawn from its type and title in the sheet's model."""

    kind: ClassVar = "input"
    path: Path
    label: str = ""
    in_play: bool = False
    """Editable without pressing Edit."""
    editing_only: bool = False
    caution: Caution | None = None


@dataclass(frozen=True)
class NewSkill:
    """Adds a name of the player's own to a dict of ratings."""

    kind: ClassVar = "new_skill"
    label: str
    path: Path


@dataclass(frozen=True)
class Entry:
    title: str
    detail: str = ""
    path: Path = ()
    """Where it is stored. Without one it can't be edited."""
    fills: Json = field(default_factory=dict)
    """Roll fields that a tap fills in."""
    ticks: tuple[str, str] | None = None
    """A roll field that takes a list, and the value that a tick adds to it."""
    stock: bool = False
    """Every sheet has it, so it isn't printed."""
    text: str = ""
    """Stands below it, in full."""
    count: bool = False
    """It has a `quantity`, which changes in play."""
    casts: str = ""
    """The key of a spell that is cast on somebody, so a tap asks on whom and fills no roll."""


@dataclass(frozen=True)
class Collection:
    """Weapons, spells, items. With `single`, `path` holds one entry or null."""

    kind: ClassVar = "collection"
    noun: str
    path: Path
    model: type[Model]
    entries: tuple[Entry, ...]
    catalogue: str = ""
    """The campaign catalogue's list to pick from."""
    single: bool = False
    closed: bool = False
    """No new entry is offered."""


@dataclass(frozen=True)
class Button:
    """One of the system's sheet actions. Its form asks for what `fields` leaves open."""

    kind: ClassVar = "button"
    action: str
    label: str
    fields: Json = field(default_factory=dict)
    hint: str = ""


@dataclass(frozen=True)
class Note:
    kind: ClassVar = "note"
    text: str
    tone: Tone = "plain"
    rule: str = ""
    editing_only: bool = False


Row = Dots | Boxes | Input | NewSkill | Collection | Button | Note


@dataclass(frozen=True)
class Section:
    title: str
    rows: tuple[Row, ...]
    collapsed: bool = False
    """Closed until it is tapped."""
    editing_only: bool = False
    tally: str = ""
    """Beside the title, while the sheet is edited."""
    for_fights: bool = False
    """Left out where the campaign has put its fights away."""


def conditions_section(sheet: Sheet, *, bears_on: str = "pools", unit: str = "turn") -> Section:
    def detail(condition: Condition) -> str:
        turns = f"{counted(condition.turns, unit)} left" if condition.turns else ""
        return ", ".join(filter(None, (sheet.effect_of(condition, bears_on), turns)))

    entries = tuple(
        Entry(each.name, detail(each), ("conditions", key), ticks=tick_of("conditions", key, each))
        for key, each in sorted(sheet.conditions.items())
    )
    rows = (Collection("condition", ("conditions",), Condition, entries),)
    return Section("Conditions", rows, collapsed=not entries)


def tick_of(field: str, key: str, modifier: Modifier) -> tuple[str, str] | None:
    ticked = modifier.ticked and modifier.bears_on_rolls
    return ("using", tick_value(field, key)) if ticked else None


NOTES = Section("Notes", (Input(("notes",), "Notes", in_play=True),))
