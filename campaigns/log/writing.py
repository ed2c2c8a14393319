"""The unit of every write in a campaign: one lock, one transaction, one event."""

from collections.abc import Iterator
from contextlib import contextmanager
from copy import copy
from typing import Any, TypeVar
from uuid import UUID, uuid4

from django.db import transaction

from accounts.models import User
from campaigns import registry
from campaigns.access.audience import derived_from
from campaigns.access.viewers import Viewer, viewer_of
from campaigns.log.changes import changes_to
from campaigns.models import Campaign, Change, Event, Tracked, Undoer
from rules.dice.throwing import Dice, ServerDice
from rules.values.refusals import NotNow
from rules.visibility import LogLine

T = TypeVar("T", bound=Tracked)
ARCHIVED = "This campaign is archived. A GM can bring it back under Settings."


class CampaignWrite:
    """Collects what one request changes and says, and logs it as one event."""

    dice: Dice = ServerDice()

    def __init__(self, viewer: Viewer) -> None:
        self.viewer = viewer
        self.campaign = viewer.campaign
        self.id = uuid4()
        self.lines: list[LogLine] = []
        self.changes: list[Change] = []
        self.touched: dict[UUID, Tracked] = {}
        self._before: dict[UUID, Any] = {}
        self.redraws: list[str] = []
        self.run_id: UUID | None = None
        self.redacted = False
        """It is a move on a redacted card, and comes back into sight with that."""

    def say(self, *lines: LogLine) -> None:
        self.lines += lines

    def change(self, row: Tracked, **values: Any) -> None:
        """Set fields and remember what they held. Name a foreign key by its `_id`."""
        row.save(update_fields=self.assign(row, **values))

    def assign(self, row: Tracked, **values: Any) -> list[str]:
        """`change`, for a caller that has more to save with the fields that this gives."""
        changed = [name for name, value in values.items() if getattr(row, name) != value]
        if changed:
            self._touch(row)
        for name in changed:
            self.changes += changes_to(row, name, values[name])
            setattr(row, name, values[name])
        return changed

    def add(self, *rows: Tracked) -> None:
        """Create rows of one model. An undo sets their `gone_flag`."""
        type(rows[0])._default_manager.bulk_create(rows)
        for row in rows:
            setattr(self._touch(row), row.gone_flag, True)
        label = rows[0].stored_label()
        self.changes += (
            Change(model=label, row=row.id, path=[row.gone_flag], before=[True], after=[False])
            for row in rows
        )

    def _touch(self, row: Tracked) -> Any:
        self.touched[row.id] = row
        return self._before.setdefault(row.id, copy(row))

    def before(self, row: T) -> T:
        """The row as this write found it."""
        earlier: T = self._before.get(row.id, row)
        return earlier

    @property
    def public(self) -> bool:
        return not self.redacted and any(line.public is not None for line in self.lines)

    def _shows_without_a_word(self) -> bool:
        """Players may see something change through an event that they can't read."""
        rows = list(self.touched.values())
        return not self.public and any(
            seen(self.campaign, rows, self.before) != seen(self.campaign, rows, lambda row: row)
            for seen in registry.seen_by_players
        )

    def log(
        self, kind: str, *, undoer: Undoer = Undoer.GM, title: str = "", undoes: Event | None = None
    ) -> Event:
        """`title` names the move on the GM's Undo button."""
        campaign = self.campaign
        campaign.events_logged += 1
        Campaign.objects.filter(id=campaign.id).update(events_logged=campaign.events_logged)
        event = Event.objects.create(
            id=self.id,
            campaign=campaign,
            number=campaign.events_logged,
            kind=kind,
            actor=self.viewer.user,
            lines=[line.model_dump(mode="json", exclude_defaults=True) for line in self.lines],
            title=title[:200],
            redraws=self.redraws,
            run_id=self.run_id,
            refreshes_players=self._shows_without_a_word(),
            undoer=undoer,
            undoes=undoes,
            redacted=self.redacted,
            **derived_from(self.lines),
        )
        for change in self.changes:
            change.event = event
        Change.objects.bulk_create(self.changes)
        for react in registry.after_event:
            react(event)
        return event


@contextmanager
def campaign_write(
    user: User, campaign: UUID, *, even_archived: bool = False
) -> Iterator[CampaignWrite]:
    """Lock the campaign and authorise the user. A refusal inside takes everything back."""
    with transaction.atomic():
        viewer = viewer_of(user, campaign, lock=True)
        viewer.require_own_eyes()
        if viewer.campaign.archived and not even_archived:
            raise NotNow(ARCHIVED)
        yield CampaignWrite(viewer)
