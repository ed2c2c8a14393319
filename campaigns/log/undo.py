"""Taking an event back, by restoring the values that it changed."""

from collections import defaultdict
from collections.abc import Sequence
from typing import Any
from uuid import UUID

from django.db.models import Q
from pydantic import Field

from accounts.models import User
from campaigns import registry
from campaigns.access.viewers import Viewer, campaign_of, found
from campaigns.log.changes import overlap, put, value_before
from campaigns.log.kinds import EVENING
from campaigns.log.patches import DamagedPatch
from campaigns.log.reading import EventView, may_undo, project_event, project_events, readable
from campaigns.log.writing import CampaignWrite, campaign_write
from campaigns.models import Change, Event, Tracked, Undoer, tracked_model
from rules.values.model import Model
from rules.values.refusals import BadInput, NotAllowed, NotNow
from rules.visibility import LogLine, confined

DAMAGED = "What that would go back to is damaged, so it can't be undone."
MOST_AT_ONCE = 1_000


class Undoing(Model):
    events: tuple[UUID, ...] = Field(
        min_length=1, max_length=MOST_AT_ONCE, description="In the order in which to undo them."
    )


class Undone(Model):
    events: tuple[EventView, ...] = Field(description="The undos, which are events too.")


def undo(user: User, event_id: UUID) -> EventView:
    """Undoing an undo restores what it took back."""
    with campaign_write(user, campaign_of(Event, event_id)) as write:
        viewer = write.viewer
        event = found(readable(viewer).filter(id=event_id).first())
        project_event(viewer, event)  # It refuses one that has no line for this viewer.
        _check(viewer, event)
        changes = list(event.changes.order_by("-id"))
        lines = _retold(event, changes)
        write.say(*(map(confined, lines) if event.redacted else lines))
        write.run_id = event.run_id
        rows = _restore(write, changes)
        Event.objects.filter(id=event.id).update(undone=True)
        if event.undoes_id:
            Event.objects.filter(id=event.undoes_id).update(undone=False)
        for react in registry.after_undo:
            react(write, rows)
        undoer = Undoer.NOBODY if event.undoes else Undoer.GM if viewer.gm else Undoer.ACTOR
        taken_back = write.log("undo", undoer=undoer, title=event.title, undoes=event)
        return project_event(viewer, taken_back)


def undo_together(user: User, campaign_id: UUID, asked: Undoing) -> Undone:
    with campaign_write(user, campaign_id) as write:
        known = readable(write.viewer).filter(id__in=asked.events).count()
        found(asked if known == len(set(asked.events)) else None)
        return Undone(events=tuple(undo(user, event_id) for event_id in asked.events))


def _retold(event: Event, changes: Sequence[Change]) -> list[LogLine]:
    """An undo has the lines of what it takes back, each for the same audience."""
    lines = [LogLine.model_validate(line) for line in event.lines]
    # A card that Luck or a ruling told anew is not itself taken back.
    lines = [line for line in lines if line.card not in event.redraws] or lines
    first = next(iter(lines), None)
    if event.undoes_id or not (first and first.attached):
        return lines
    # Luck and a reveal only show a roll anew, and undoing them leaves the roll standing.
    its = [change for change in changes if change.row == first.attached[1]]
    if its and not any(map(_made_its_row, its)):
        public = first.public and f"{event.title} ({first.public})"
        lines[0] = first.but(text=f"{event.title} ({first.text})", public=public)
    return lines


def _made_its_row(change: Change) -> bool:
    flag = tracked_model(change.model).gone_flag
    return (change.path, change.before) == ([flag], [True])


def _check(viewer: Viewer, event: Event) -> None:
    if event.undoer == Undoer.NOBODY:
        raise NotNow("That changed nothing that could be undone.")
    if not may_undo(viewer, event):
        raise NotAllowed("Only a GM can undo that. Players undo their own sheet edits.")
    if event.undone:
        raise NotNow("That is already undone.")
    if later := blocker(event):
        seen = project_events(viewer, list(readable(viewer).filter(id=later.id)))
        which = f" Undo this first: “{seen[0].lines[0].text[:200]}”" if seen else ""
        raise NotNow(f"A later move changed the same thing.{which}")


def blocker(event: Event, apart_from: Sequence[UUID] = ()) -> Event | None:
    """The newest later event that still stands and changed something that this one changed."""
    paths, last = defaultdict(list), 0
    for change in event.changes.all():
        last = max(last, change.id)
        # A recap is made to be edited. Its edits go with it, and come back with it.
        whole = _made_its_row(change) and event.kind != EVENING
        paths[change.row].append([] if whole else change.path)
    # Restoring goes back through the undos in reverse, so a later undo stands in its way too.
    standing = Q(event__undoes__undoes=None) if event.undoes_id else Q(event__undoes=None)
    # A campaign's changes are stored under its lock, so their ids are in order.
    later = Change.objects.filter(standing, row__in=paths, id__gt=last, event__undone=False)
    for row, path, later_id in later.order_by("-id").values_list("row", "path", "event_id"):
        if later_id not in apart_from and any(overlap(path, mine) for mine in paths[row]):
            return Event.objects.get(id=later_id)
    return None


def _restore(write: CampaignWrite, changes: Sequence[Change]) -> list[Tracked]:
    by_row = defaultdict(list)
    for change in changes:
        by_row[change.model, change.row].append(change)
    rows = []
    for (model, row_id), its_changes in by_row.items():
        row = tracked_model(model)._default_manager.filter(id=row_id).first()
        if row is None:
            raise NotNow("What that changed is gone for good.")
        if not (write.viewer.gm or row.restorable_by(write.viewer.user)):
            raise NotAllowed("Only a GM can undo that now.")
        values: dict[str, Any] = {}
        for change in its_changes:
            name, *path = change.path
            try:
                before = value_before(change, getattr(row, name))
            except DamagedPatch:
                raise NotNow(DAMAGED) from None
            value = put(values.get(name, getattr(row, name)), path, before)
            field: Any = row._meta.get_field(name)
            values[name] = field.to_python(value)
        write.change(row, **values)
        rows.append(row)
    for row in rows:
        try:
            row.verify()
        except BadInput as invalid:
            raise NotNow(f"Undoing that would leave {row} invalid. {invalid}") from None
    return rows
