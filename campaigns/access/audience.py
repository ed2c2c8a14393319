"""The one decision on who may see what. Pages, the API and the stream all go through it."""

from collections.abc import Iterable, Sequence
from enum import IntEnum
from typing import Any, Protocol
from uuid import UUID

from django.db.models import Q
from pydantic import ConfigDict, Field

from accounts.models import folded
from campaigns.access.viewers import Viewer
from campaigns.models import Event
from rules.values.model import Json, Model, Tone


class Sight(IntEnum):
    """How much of a character a viewer sees."""

    NOTHING = 0
    SUMMARY = 1
    """Name and condition in words; of its rolls, successes and outcome."""
    SHEET = 2
    """The shared parts of the sheet, and its dice."""
    OWN = 3
    GM = 4


class Subject(Protocol):
    @property
    def npc(self) -> bool: ...
    @property
    def hidden(self) -> bool: ...
    @property
    def open(self) -> bool: ...
    @property
    def player_id(self) -> UUID | None: ...


def table_sight(subject: Subject) -> Sight:
    """What everyone at the table sees."""
    if subject.hidden:
        return Sight.NOTHING
    return Sight.SUMMARY if subject.npc and not subject.open else Sight.SHEET


def sight(viewer: Viewer, subject: Subject) -> Sight:
    if viewer.gm:
        return Sight.GM
    if viewer.plays and subject.player_id == viewer.user.id:
        return Sight.OWN
    return table_sight(subject)


def secret(description: str = "") -> Any:
    """A projection's field that is left out, not masked, for a viewer who may not see it."""
    return Field(None, description=description or None, exclude_if=lambda value: value is None)


class LogLine(Model):
    """A line of an event. GMs and `readers` read `text`; the rest read `public`, if any."""

    # It is stored, and so exported, without its defaults.
    model_config = ConfigDict(json_schema_extra={"required": ["text"]})

    text: str
    public: str | None = None
    readers: tuple[UUID, ...] = ()
    about: tuple[UUID, ...] = ()
    """Characters, for filtering the log."""
    tone: Tone = "plain"
    card: str = ""
    attached: tuple[str, UUID] | None = None
    """A kind from the registry and an id. It is projected afresh whenever the line is read."""

    @property
    def gm_only(self) -> bool:
        return self.public is None and not self.readers

    def text_for(self, viewer: Viewer) -> str | None:
        return self.text if viewer.gm or viewer.user.id in self.readers else self.public


def to_all(text: str, tone: Tone = "plain") -> LogLine:
    return LogLine(text=text, public=text, tone=tone)


def to_gms(text: str, *readers: UUID | None) -> LogLine:
    return LogLine(text=text, readers=tuple(filter(None, readers)))


def derived_from(lines: Sequence[LogLine]) -> Json:
    """The columns of an event by which the database finds it."""
    texts = dict.fromkeys(text for line in lines for text in (line.text, line.public) if text)
    return {
        "public": any(line.public is not None for line in lines),
        "audience_index": _audience_index(lines),
        "words": folded(" ".join(texts)),
    }


def _audience_index(lines: Iterable[LogLine]) -> str:
    """Who reads an event and whom it is about, as words that the database can search."""
    entries = set()
    for line in lines:
        audience = [reader.hex for reader in line.readers]
        if line.public is not None:
            audience.append("all")
        entries |= {f"{reader}>" for reader in audience}
        entries |= {f"{reader}>{who.hex}" for who in line.about for reader in audience or ["gm"]}
    return " ".join(sorted(entries))


def readable_events(viewer: Viewer) -> Q:
    if viewer.gm:
        return Q()
    return Q(redacted=False) & (
        Q(public=True) | Q(audience_index__contains=f"{viewer.user.id.hex}>")
    )


def may_read(viewer: Viewer, event: Event) -> bool:
    """`readable_events`, for an event in hand."""
    addressed = event.public or f"{viewer.user.id.hex}>" in event.audience_index
    return viewer.gm or (addressed and not event.redacted)


def events_about(viewer: Viewer, character: UUID) -> Q:
    if viewer.gm:
        return Q(audience_index__contains=f">{character.hex}")
    mine = f"{viewer.user.id.hex}>{character.hex}"
    return Q(audience_index__contains=f"all>{character.hex}") | Q(audience_index__contains=mine)
