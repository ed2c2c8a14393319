"""A new campaign from a file: whole, or not at all.

It is filled in short transactions while it has no members, so nobody sees it and nobody waits on
it. Seating its GM publishes it.
"""

import time
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import timedelta
from typing import Any

from django.db import connection, models
from django.utils import timezone

from accounts.deletion import FORMER_PLAYER
from accounts.models import User
from accounts.tokens import require_whole_account
from campaigns.access.viewers import Viewer
from campaigns.models import Campaign, Member, Role
from characters.procedures.loading import load_runs
from transfer.archive.placeholders import placeholder
from transfer.archive.reading import Reading, at
from transfer.archive.records import CampaignRecord, PersonRecord
from transfer.archive.sections import CAMPAIGN, SECTIONS, Section
from transfer.archive.validation import Validator, validate_run
from web.problems import MB

BATCH_ROWS = 250
BATCH_BYTES = MB // 2
ABANDONED_AFTER = timedelta(hours=6)


@contextmanager
def importing(user: User, data: bytes) -> Iterator[Campaign]:
    """The filled campaign. Unless it is published inside, it is taken away again."""
    require_whole_account(user, "import another")
    reading = Reading(data, user)
    _sweep()
    record = reading.one("campaign", CampaignRecord)
    with at("campaign"):
        validator = Validator(record, reading.kinds)
        campaign = validator.row(CAMPAIGN, record)
    assert isinstance(campaign, Campaign)
    campaign.save(force_insert=True)
    try:
        _fill(campaign, reading, validator, user)
        yield campaign
    finally:
        if not campaign.members.exists():
            _discard(campaign)


def publish(user: User, campaign: Campaign) -> Viewer:
    Member.objects.create(campaign=campaign, user=user, role=Role.GM)
    return Viewer(user, campaign, Role.GM)


def _fill(campaign: Campaign, reading: Reading, validator: Validator, user: User) -> None:
    people = (person for _, person, _ in reading.each("people", PersonRecord))
    _store([placeholder(campaign, each.id, each.name) for each in people if each.id != user.id])
    _store([placeholder(campaign, each, FORMER_PLAYER) for each in reading.unlisted])
    for section in SECTIONS:
        for batch in _batches(reading, validator, section):
            _store(batch)
    for number, run_id in enumerate(validator.run_kinds):
        (run,) = load_runs([campaign], [campaign.runs.get(id=run_id)])
        with at(f"plays.{number}"):
            if not run.row.deleted:
                validate_run(run)
    campaign.events_logged = len(validator.events)
    campaign.save(update_fields=("events_logged",))


def _batches(
    reading: Reading, validator: Validator, section: Section
) -> Iterator[list[models.Model]]:
    batch: list[models.Model] = []
    held = 0
    for place, record, size in reading.each(section.name, section.record):
        with at(place):
            batch.append(validator.row(section, record))
        held += size
        if len(batch) >= BATCH_ROWS or held >= BATCH_BYTES:
            yield batch
            batch, held = [], 0
    yield batch


@contextmanager
def _taking_turns() -> Iterator[None]:
    """SQLite's waiting writers only look now and then, so the lock must mostly be free."""
    began = time.monotonic()
    yield
    if connection.vendor == "sqlite":
        time.sleep(min(0.05, time.monotonic() - began))


def _store(rows: list[Any]) -> None:
    if rows:
        with _taking_turns():
            type(rows[0])._base_manager.bulk_create(rows)


def _discard(campaign: Campaign) -> None:
    for section in reversed(SECTIONS):
        rows = section.rows_of(campaign).values_list("pk", flat=True)
        keys = list(rows.order_by(*section.order).reverse())
        for start in range(0, len(keys), BATCH_ROWS):
            with _taking_turns():
                section.model._base_manager.filter(pk__in=keys[start : start + BATCH_ROWS]).delete()
    User.with_placeholders.filter(placeholder_in=campaign.id).delete()
    campaign.delete()


def _sweep() -> None:
    """A server that is stopped in mid-import leaves a campaign that never got its GM."""
    long_ago = timezone.now() - ABANDONED_AFTER
    for campaign in Campaign.objects.filter(members=None, created__lt=long_ago):
        _discard(campaign)
