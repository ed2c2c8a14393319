"""The log as one viewer may read it."""

from collections import defaultdict
from collections.abc import Callable, Hashable, Iterator, Sequence
from dataclasses import dataclass, replace
from datetime import datetime
from functools import partial
from types import GenericAlias
from typing import Annotated
from uuid import UUID

from django.db.models import Exists, OuterRef, Q, QuerySet
from pydantic import Field, SerializeAsAny, create_model
from pydantic.json_schema import SkipJsonSchema

from campaigns import registry
from campaigns.access.audience import READ_BY_A_PLAYER, events_about, may_read, readable_events
from campaigns.access.viewers import Viewer, found
from campaigns.log.evenings import events_of
from campaigns.log.kinds import Showing, apart_from_page_edits, events_showing
from campaigns.log.links import Links
from campaigns.models import Campaign, Change, Event, Undoer
from campaigns.registry import Attached
from campaigns.snapshots import may_share, shared
from rules.values.direction import without_controls
from rules.values.model import Json, Key, Model, Tone
from rules.visibility import CHARACTER_EDITS, LogLine, once_undone, while_hidden
from web.api.shapes import Shapes
from web.markdown.links import Link
from web.markdown.rendering import as_html
from web.paging import Paging, unknown_cursor

RECENT_EVENTS = 2000
TALK = ("chat", "whisper")
EVENT_FIELDS = (
    *(field.name for field in Event._meta.fields if field.name != "words"),
    *("actor__name", "undoes__undoes", "undoes__redacted", "undoes__kind"),
    *("undoes__undoes__undoes", "undoes__undoes__redacted", "undoes__undoes__kind"),
)


@dataclass(frozen=True)
class Said:
    """A line of talk."""

    words: str
    links: dict[str, Link]
    speaker: str
    portrait: UUID | None

    @property
    def html(self) -> str:
        return as_html(self.words, self.links)


@dataclass(frozen=True)
class ShownLine:
    text: str
    tone: Tone
    card: str
    kind: str = ""
    attached: Attached | None = None
    gm_only: bool = False
    said: Said | None = None
    superseded: bool = False
    """It was undone and its roll stands, so the roll no longer says what it did."""

    @property
    def template(self) -> str:
        return registry.attachments[self.kind].template

    def in_words(self) -> str:
        if self.attached is None or self.superseded:
            return self.text
        return f"{self.text}: {self.attached.text}"


def _data_shape() -> list[type[Model]]:
    fields: Json = {
        kind: (GenericAlias(list, each.shape), ...) for kind, each in registry.attachments.items()
    }
    return [create_model("EventData", __base__=Model, **fields)]


class EventView(Model):
    id: UUID
    kind: str
    at: datetime
    actor: str | None = Field(description="The name of whoever made the move.")
    speaker: str | None = Field(None, description="Of talk under another name than the actor's.")
    text: str
    undone: bool
    undoes: UUID | None
    redacted: bool = Field(description="Only GMs still see it.")
    can_undo: bool
    pinned: bool = False
    data: Annotated[dict[str, list[SerializeAsAny[Attached]]], Shapes(_data_shape)] = Field(
        description="What it shows, by kind. `rolls` holds its rolls."
    )
    lines: SkipJsonSchema[tuple[ShownLine, ...]] = Field(exclude=True)
    redraws: SkipJsonSchema[list[str]] = Field(exclude=True)
    number: SkipJsonSchema[int] = Field(0, exclude=True)
    title: SkipJsonSchema[str] = Field("", exclude=True)
    """What its Undo button calls it, for those who have one."""
    pins: SkipJsonSchema[tuple[str, ...]] = Field((), exclude=True)
    """Which of its cards are pinned."""
    redaction: SkipJsonSchema[UUID | None] = Field(None, exclude=True)
    """The event whose undoing shows it to the players again."""


class LogQuery(Paging):
    kind: Key | None = None
    character: UUID | None = None
    encounter: UUID | None = None
    changed: bool = Field(False, description="With `character`: only events that changed it.")
    show: Showing | None = Field(None, description="Only one sort of event, or the pinned ones.")
    evening: UUID | None = Field(None, description="An id from `evenings/`.")


def read_log(
    viewer: Viewer,
    query: LogQuery,
    *,
    recent_only: bool = False,
    page_edits: bool = True,
    whispers: bool = False,
) -> tuple[list[EventView], UUID | None]:
    """A page of events, the newest first, and the cursor of the next page.

    `whispers` adds the viewer's own to the events about a character."""
    wanted = Q if page_edits else apart_from_page_edits
    if query == LogQuery(limit=query.limit):
        return newest_events(viewer, ("all", page_edits), wanted, query.limit)
    events = readable(viewer).filter(wanted())
    if recent_only:
        # Or a character of whom little is said would cost a walk through the whole log.
        events = events.filter(number__gt=max(0, viewer.campaign.events_logged - RECENT_EVENTS))
    if query.cursor:
        events = events.filter(number__lt=_number(viewer, query.cursor))
    if query.kind:
        events = events.filter(kind=query.kind)
    if query.show:
        events = events.filter(events_showing(viewer.campaign, query.show))
    if query.evening:
        events = events.filter(events_of(viewer, query.evening))
    if query.character:
        also = Q(kind="whisper") if whispers else Q()
        events = events.filter(events_about(viewer, query.character) | also)
    if query.encounter:
        events = events.filter(run_id=query.encounter)
    if query.character and query.changed:
        events = events.filter(number__in=_changing(query.character, events, query.limit + 1))
    if query.show == "pinned":
        return _pinned(viewer, events, query.limit)
    rows = list(events[: query.limit + 1])
    cursor = rows[query.limit - 1].id if len(rows) > query.limit else None
    return project_events(viewer, rows[: query.limit]), cursor


def _pinned(
    viewer: Viewer, events: QuerySet[Event], limit: int
) -> tuple[list[EventView], UUID | None]:
    """A pin may be on a secret card of an open event. Not even a cursor may tell of that."""
    views: list[EventView] = []
    rest = events
    while len(views) <= limit and (rows := list(rest[: limit + 1])):
        views += (view for view in project_events(viewer, rows) if view.pinned)
        if len(rows) <= limit:
            break
        rest = events.filter(number__lt=rows[-1].number)
    return views[:limit], views[limit - 1].id if len(views) > limit else None


def _changing(row: UUID, events: QuerySet[Event], most: int) -> set[int]:
    """The numbers of the newest events that changed a row. Changes' ids are in the log's order."""
    changes = Change.objects.filter(Exists(events.filter(id=OuterRef("event"))), row=row)
    newest_first = changes.order_by("-id").values_list("id", "event__number")
    numbers: set[int] = set()
    rest = newest_first
    while batch := list(rest[: 4 * most]):  # One event may make many changes.
        numbers.update(number for _, number in batch)
        if len(numbers) >= most or len(batch) < 4 * most:
            break
        rest = newest_first.filter(id__lt=batch[-1][0])
    return numbers


def newest_events(
    viewer: Viewer, key: Hashable, wanted: Callable[[], Q], limit: int
) -> tuple[list[EventView], UUID | None]:
    """A first page and its cursor. Viewers who read all of its events share their loading."""
    campaign = viewer.campaign

    def load(readers: Q) -> tuple[list[Event], Callable[[Viewer], list[EventView]]]:
        rows = list(_events(campaign).filter(wanted(), readers)[: limit + 1])
        return rows, projector(campaign, rows[:limit])

    # The widest first. With no secret among the newest events, one loading serves the whole table.
    tiers = (("GMs", Q()), ("players", READ_BY_A_PLAYER)) if may_share() else ()
    for audience, readers in tiers:
        rows, project = shared(campaign, (audience, key, limit), partial(load, readers))
        if all(may_read(viewer, row) for row in rows):
            break
    else:
        rows, project = load(readable_events(viewer))
    return project(viewer), rows[limit - 1].id if len(rows) > limit else None


_EVENTS = Event.objects.select_related("actor", "undoes__undoes").only(*EVENT_FIELDS)


def _events(campaign: Campaign) -> QuerySet[Event]:
    return _EVENTS.filter(campaign=campaign.id).order_by("-number")


def readable(viewer: Viewer) -> QuerySet[Event]:
    return _events(viewer.campaign).filter(readable_events(viewer))


def _number(viewer: Viewer, cursor: str) -> int:
    try:
        return readable(viewer).get(id=UUID(cursor)).number
    except (ValueError, Event.DoesNotExist):
        raise unknown_cursor() from None


def may_undo(viewer: Viewer, event: Event) -> bool:
    if viewer.gm:
        return event.undoer != Undoer.NOBODY
    return viewer.plays and event.undoer == Undoer.ACTOR and event.actor_id == viewer.user.id


def project_events(viewer: Viewer, events: Sequence[Event]) -> list[EventView]:
    """An event with no line left for this viewer is left out."""
    return projector(viewer.campaign, events)(viewer)


def project_event(viewer: Viewer, event: Event) -> EventView:
    return found(next(iter(project_events(viewer, [event])), None))


def lines_now(events: Sequence[Event]) -> list[list[LogLine]]:
    """Each event's lines, with the audience that is left to them now that some are hidden."""
    lines = [[LogLine.model_validate(line) for line in event.lines] for event in events]
    for event, each in zip(events, lines, strict=True):
        if event.undone or event.undoes_id:
            each[:] = map(once_undone, each)
    about = [
        each
        for event, each in zip(events, lines, strict=True)
        if event.kind in CHARACTER_EDITS
        or (event.undoes and original_of(event).kind in CHARACTER_EDITS)
    ]
    named = {who for each in about for line in each if not line.gm_only for who in line.about}
    hidden = {each.id: each for find in registry.hidden_among for each in find(named)}
    for each in about if hidden else ():
        each[:] = (while_hidden(line, hidden) for line in each)
    return lines


def original_of(event: Event) -> Event:
    """What an undo took back, or what a restore brought back."""
    return original_of(event.undoes) if event.undoes else event


def redactions_of(events: Sequence[UUID]) -> dict[UUID, UUID]:
    """By event, the one that stands. A later move on a redacted card has none of its own."""
    made = Change.objects.filter(row__in=events, event__kind="redaction", event__undone=False)
    return dict(made.values_list("row", "event")) if events else {}


def projector(campaign: Campaign, events: Sequence[Event]) -> Callable[[Viewer], list[EventView]]:
    """Loads what the events show once, for any number of viewers."""
    lines = lines_now(events)
    wanted = defaultdict(set)
    for kind, row in (line.attached for each in lines for line in each if line.attached):
        wanted[kind].add(row)
    loaded = {kind: registry.attachments[kind].load(campaign, ids) for kind, ids in wanted.items()}

    redactions = redactions_of([event.id for event in events if event.redacted])

    def project(viewer: Viewer) -> list[EventView]:
        attached = {(kind, it.id): it for kind, seen in loaded.items() for it in seen(viewer)}
        links = Links(viewer)
        views = (
            _project(
                viewer,
                event,
                _shown_lines(viewer, each, attached, links if event.kind in TALK else None),
                redactions.get(event.id),
            )
            for event, each in zip(events, lines, strict=True)
            if may_read(viewer, event)
        )
        return [view for view in views if view.lines]

    return project


def _shown_lines(
    viewer: Viewer,
    lines: list[LogLine],
    attached: dict[tuple[str, UUID], Attached],
    talk: Links | None,
) -> tuple[ShownLine, ...]:
    shown = []
    for line in lines:
        text = line.text_for(viewer)
        if text is not None and line.attached is None:
            text = talk.as_read(text) if talk else text
            said = _said(line, text, talk) if talk else None
            shown.append(ShownLine(text, line.tone, line.card, gm_only=line.gm_only, said=said))
        elif text is not None and line.attached in attached:
            shown.append(
                ShownLine(text, line.tone, line.card, line.attached[0], attached[line.attached])
            )
    return tuple(shown)


def _said(line: LogLine, text: str, links: Links) -> Said:
    words = text.removeprefix(f"{line.speaker}: ") if line.speaker else text
    portrait = links.portrait_of(line.about[0]) if line.about else None
    return Said(words, links.of(words), line.speaker, portrait)


def _headlines(lines: tuple[ShownLine, ...]) -> Iterator[ShownLine]:
    """A card of dice goes by its first line. Any other line tells of something of its own."""
    of_dice = {line.card for line in lines if line.card and line.attached}
    named = set()
    for line in lines:
        if line.card not in named:
            yield line
        named |= {line.card} & of_dice


def _project(
    viewer: Viewer, event: Event, lines: tuple[ShownLine, ...], redaction: UUID | None
) -> EventView:
    if event.kind not in TALK:
        # A line may be older than the rule that keeps these out of names.
        lines = tuple(
            line if line.text.isascii() else replace(line, text=without_controls(line.text))
            for line in lines
        )
    if event.undone:
        lines = tuple(
            replace(line, superseded=bool(line.attached and line.attached.has_moved_on))
            for line in lines
        )
    if event.undoes:
        # An undo carries the lines of what it takes back, each for the same audience.
        verb = "Restored" if event.undoes.undoes_id else "Undone"
        redacted = event.undoes.redacted or original_of(event).redacted
        hushed = redacted and not viewer.gm
        lines = tuple(
            ShownLine(f"{verb}: {line.text}", "plain", "", gm_only=line.gm_only or redacted)
            for line in (() if hushed else _headlines(lines))
        )
    pins = tuple(pin for pin in event.pins or () if any(line.card == pin for line in lines))
    return EventView.model_construct(
        id=event.id,
        kind=event.kind,
        at=event.at,
        actor=event.actor.name if event.actor else None,
        speaker=next((x.said.speaker for x in lines if x.said), None) or None,
        text="\n".join(line.in_words() for line in lines),
        undone=event.undone,
        undoes=event.undoes_id,
        redacted=event.redacted,
        can_undo=not event.undone and may_undo(viewer, event),
        data={
            kind: [line.attached for line in lines if line.attached and line.kind == kind]
            for kind in registry.attachments
        },
        pinned=bool(pins),
        pins=pins,
        redaction=redaction,
        lines=lines,
        redraws=event.redraws,
        number=event.number,
        title=event.title if may_undo(viewer, event) else "",
    )
