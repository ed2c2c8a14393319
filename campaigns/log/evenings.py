"""Where one evening ends and the next begins.

Nothing is stored: an evening ends when the GM ends it, or with a long silence. Each viewer's
evenings are worked out from the events that they may read, so no secret move starts, prolongs or
joins one.
"""

from collections.abc import Iterator
from datetime import date, datetime, timedelta
from itertools import islice, pairwise
from typing import NamedTuple, Protocol
from uuid import UUID

from django.db.models import Q
from django.utils import timezone
from pydantic import Field

from campaigns.access.audience import readable_events
from campaigns.access.viewers import Viewer
from campaigns.log.kinds import BOOKKEEPING, EVENING, dice_kinds
from rules.values.model import Model
from rules.values.refusals import BadInput
from web.paging import Paging, unknown_cursor

SILENCE = timedelta(hours=6)


class Logged(Protocol):
    @property
    def at(self) -> datetime: ...
    @property
    def kind(self) -> str: ...
    @property
    def undone(self) -> bool: ...


def ends_an_evening(event: Logged) -> bool:
    return event.kind == EVENING and not event.undone


def on_different_evenings(earlier: Logged, later: Logged) -> bool:
    """Of two events that follow one another."""
    return ends_an_evening(earlier) or later.at - earlier.at >= SILENCE


class EveningView(Model):
    id: UUID = Field(description="Its first event.")
    began: datetime
    until: datetime = Field(description="The time of its newest event.")
    ended: bool = Field(description="Whether a GM ended it.")
    dice: bool = Field(
        description="Whether it had a fight, or a roll that wasn't sent with a post."
    )

    @property
    def day(self) -> date:
        return timezone.localdate(self.began)


class _Entry(NamedTuple):
    id: UUID
    number: int
    at: datetime
    kind: str
    undone: bool


def _entries(viewer: Viewer, order: str, among: Q) -> Iterator[_Entry]:
    """Bookkeeping alone makes no evening."""
    events = viewer.campaign.events.filter(readable_events(viewer), among)
    rows = events.exclude(kind__in=BOOKKEEPING).order_by(order).values_list(*_Entry._fields)
    return map(_Entry._make, rows.iterator(200))


def evenings_of(viewer: Viewer, before: int | None = None) -> Iterator[EveningView]:
    """The newest first. It reads no further back than it is asked to."""
    of_dice = dice_kinds(viewer.campaign)
    events = _entries(viewer, "-number", Q() if before is None else Q(number__lt=before))
    last = next(events, None)
    while last:
        first, following, dice = last, None, last.kind in of_dice
        for event in events:
            if on_different_evenings(event, first):
                following = event
                break
            first, dice = event, dice or event.kind in of_dice
        ended = ends_an_evening(last)
        yield EveningView(id=first.id, began=first.at, until=last.at, ended=ended, dice=dice)
        last = following


def page_of_evenings(viewer: Viewer, paging: Paging) -> tuple[list[EveningView], UUID | None]:
    """With the cursor of the next page."""
    try:
        before = first_of(viewer, UUID(paging.cursor), "cursor") if paging.cursor else None
    except (ValueError, BadInput):
        raise unknown_cursor() from None
    evenings = list(islice(evenings_of(viewer, before), paging.limit + 1))
    page = evenings[: paging.limit]
    return page, page[-1].id if len(evenings) > paging.limit else None


def first_of(viewer: Viewer, evening: UUID, field: str) -> int:
    """The number of an evening's first event."""
    first = next(_entries(viewer, "number", Q(id=evening)), None)
    if first is None:
        raise BadInput("That is no evening of this campaign.", field=field)
    return first.number


def events_of(viewer: Viewer, evening: UUID) -> Q:
    first = last = first_of(viewer, evening, "evening")
    for earlier, later in pairwise(_entries(viewer, "number", Q(number__gte=first))):
        if on_different_evenings(earlier, later):
            break
        last = later.number
    return Q(number__range=(first, last))
