"""A page's earlier versions, worked out backwards from what the log keeps for undo."""

from collections.abc import Iterator
from datetime import datetime
from difflib import SequenceMatcher
from itertools import groupby
from uuid import UUID

from django.db.models import Q
from pydantic import Field

from campaigns.access.viewers import Viewer
from campaigns.log.patches import DamagedPatch, patched, unpacked
from campaigns.log.reading import may_undo
from campaigns.models import Change, Event
from journal.models import Page
from journal.selectors import is_notes
from rules.values.gm_blocks import MOST_PAIRS
from rules.values.model import Model
from rules.values.refusals import NotAllowed
from rules.visibility import edits_page, page_text

MOST_CHANGES = 300
FIELDS = {"gm_notes": "text", "public": "shown_to", "readers": "shown_to"}


class Revision(Model):
    id: UUID = Field(description="Of its event.")
    at: datetime
    by: str | None
    changed: tuple[str, ...] = Field(description="The page's fields. A new one changes `deleted`.")
    text: str = Field(description="As this left it.")
    text_before: str
    title: str
    title_before: str
    deleted: bool
    undone: bool
    undoes: UUID | None
    can_undo: bool


def history_of(viewer: Viewer, page: Page) -> list[Revision]:
    """The newest first. A player gets only their own, as a GM's may hold a slip."""
    if not edits_page(viewer, page):
        raise NotAllowed("Only its author and the GMs see a page's history.")
    return list(_revisions(viewer, page))


def _revisions(viewer: Viewer, page: Page) -> Iterator[Revision]:
    stored = Change.objects.filter(Q(path=["gm_notes"]) if is_notes(page) else Q(), row=page.id)
    rows = stored.select_related("event__actor").defer("event__lines", "event__words")
    now = {"text": page.text, "title": page.title, "deleted": page.deleted}
    for event, changes in groupby(rows.order_by("-id")[:MOST_CHANGES], lambda each: each.event):
        before, changed = dict(now), []
        for change in changes:
            name = FIELDS.get(change.path[0], change.path[0])
            changed.append(name)
            try:
                before[name] = _earlier(change, before.get(name))
            except DamagedPatch:  # Or saved again this instant.
                return
        if viewer.gm or _own(viewer, page, event):
            yield Revision(
                id=event.id,
                at=event.at,
                by=event.actor.name if event.actor else None,
                changed=tuple(sorted(set(changed))),
                text=page_text(viewer, str(now["text"])),
                text_before=page_text(viewer, str(before["text"])),
                title=now["title"],
                title_before=before["title"],
                deleted=now["deleted"],
                undone=event.undone,
                undoes=event.undoes_id,
                can_undo=not event.undone and may_undo(viewer, event),
            )
        now = before


def _own(viewer: Viewer, page: Page, event: Event) -> bool:
    return page.by_player and event.actor_id == viewer.user_id and not event.redacted


def _earlier(change: Change, value: object) -> object:
    return change.before[0] if change.patch is None else patched(value, unpacked(change.patch))


def changed_lines(revision: Revision) -> Iterator[tuple[str, str]]:
    """Each as `del` or `ins`."""
    old, new = (
        [line for line in text.splitlines() if line.strip()]
        for text in (revision.text_before, revision.text)
    )
    if len(old) * len(new) > MOST_PAIRS:
        gone, come = set(old) - set(new), set(new) - set(old)
        yield from (("del", line) for line in old if line in gone)
        yield from (("ins", line) for line in new if line in come)
        return
    for kind, start, stop, first, last in SequenceMatcher(None, old, new).get_opcodes():
        if kind != "equal":
            yield from (("del", line) for line in old[start:stop])
            yield from (("ins", line) for line in new[first:last])
