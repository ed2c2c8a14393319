"""Lets the database find the events that `rules.visibility` has addressed to a viewer."""

from collections.abc import Callable, Iterable, Sequence
from typing import Any
from uuid import UUID

from django.db.models import Q
from pydantic import Field

from campaigns.access.viewers import Viewer
from campaigns.models import Campaign, Event, Tracked
from rules.values.folding import folded
from rules.values.model import Json
from rules.visibility import LogLine


def secret(description: str = "") -> Any:
    """A projection's field that is left out, not masked, for a viewer who may not see it."""
    return Field(None, description=description or None, exclude_if=lambda value: value is None)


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


# The index is sorted, and any reader's entry comes before the GMs' own.
READ_BY_A_PLAYER = Q(redacted=False) & ~Q(audience_index="") & ~Q(audience_index__startswith="gm>")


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


def events_seen(_: Campaign, rows: Sequence[Tracked], as_of: Callable[[Any], Any]) -> list[UUID]:
    """Those that some player reads."""
    events = (as_of(row) for row in rows if isinstance(row, Event))
    return [
        event.id
        for event in events
        if not event.redacted and not all(LogLine.model_validate(x).gm_only for x in event.lines)
    ]
