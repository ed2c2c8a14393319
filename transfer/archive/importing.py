"""A new campaign from a file: whole, or not at all.

It is filled in short transactions while it has no members, so nobody sees it and nobody waits on
it. Seating its GM publishes it.
"""

import hashlib
from collections.abc import Iterator
from contextlib import contextmanager
from io import SEEK_END
from typing import IO, Any

from django.db import models, transaction

from accounts.deletion import FORMER_PLAYER
from accounts.models import User
from accounts.tokens import require_whole_account
from campaigns.access.viewers import Viewer
from campaigns.deletion import BATCH_BYTES, BATCH_ROWS, purge, taking_turns
from campaigns.models import Campaign, Member, Role
from characters.procedures.loading import load_runs
from transfer.archive.leftovers import sweep, unswept
from transfer.archive.placeholders import placeholder
from transfer.archive.reading import LARGEST_FILE, Reading, at
from transfer.archive.records import CampaignRecord, PersonRecord
from transfer.archive.sections import CAMPAIGN, EMBEDS, PICTURES, SECTIONS, Section
from transfer.archive.validation import Validator, validate_run
from transfer.archive.zipped import ZIP_MARK, Archive
from web.disk import database_has_room
from web.problems import MB, NoRoom, TooLarge

TOO_MUCH_JSON = (
    f"An import may hold at most {LARGEST_FILE // MB} MB of JSON. Only an archive, sent as "
    "application/zip, may be larger."
)
STORED_PER_BYTE = 2
"""A campaign takes more room in the database than in its file."""


@contextmanager
def importing(user: User, file: IO[bytes]) -> Iterator[Campaign]:
    """The filled campaign. Unless it is published inside, it is taken away again."""
    require_whole_account(user, "import another")
    data, archive = _opened(file)
    reading = Reading(data, user)
    sweep()
    pictures = archive.bytes_of(list(reading.old_ids.values())) if archive else 0
    _require_room(STORED_PER_BYTE * len(data) + pictures)
    record = reading.one("campaign", CampaignRecord)
    with at("campaign"):
        validator = Validator(record, reading.kinds)
        campaign = validator.row(CAMPAIGN, record)
    assert isinstance(campaign, Campaign)
    with unswept():
        campaign.save(force_insert=True)
        try:
            _fill(campaign, reading, validator, user, archive)
            yield campaign
        finally:
            if not campaign.members.exists():
                purge(campaign.id)


def _opened(file: IO[bytes]) -> tuple[bytes, Archive | None]:
    """The JSON, and the archive if it came in one."""
    size = file.seek(0, SEEK_END)
    file.seek(0)
    head = file.read(len(ZIP_MARK))
    check_size(head, size)
    if head == ZIP_MARK:
        archive = Archive(file)
        return archive.export(), archive
    file.seek(0)
    return file.read(), None


def check_size(head: bytes, size: int) -> None:
    if head != ZIP_MARK and size > LARGEST_FILE:
        raise TooLarge(TOO_MUCH_JSON)


def digest_of(file: IO[bytes]) -> str:
    """Which file an idempotency key came with."""
    file.seek(0)
    digest = hashlib.sha256()
    while piece := file.read(MB):
        digest.update(piece)
    return digest.hexdigest()


def publish(user: User, campaign: Campaign) -> Viewer:
    Member.objects.create(campaign=campaign, user=user, role=Role.GM)
    return Viewer(user, campaign, Role.GM)


def _fill(
    campaign: Campaign, reading: Reading, validator: Validator, user: User, archive: Archive | None
) -> None:
    people = (person for _, person, _ in reading.each("people", PersonRecord))
    _store([placeholder(campaign, each.id, each.name) for each in people if each.id != user.id])
    _store([placeholder(campaign, each, FORMER_PLAYER) for each in reading.unlisted])
    for section in SECTIONS:
        for batch in _batches(reading, validator, section):
            if section is PICTURES and archive:
                _store_pictures(batch, reading, archive)
            elif archive or section not in (PICTURES, EMBEDS):
                _store(batch)
    _forget_absent_pictures(campaign)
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


def _store(rows: list[Any]) -> None:
    if rows:
        _require_room(2 * BATCH_BYTES)
        with taking_turns():
            type(rows[0])._base_manager.bulk_create(rows)


def _store_pictures(pictures: list[Any], reading: Reading, archive: Archive) -> None:
    for picture in pictures:
        files = archive.files_for(picture, reading.old_ids[picture.id])
        _require_room(2 * picture.bytes)
        with taking_turns(), transaction.atomic():
            picture.save(force_insert=True)
            for file in files:
                file.save()


def _forget_absent_pictures(campaign: Campaign) -> None:
    """A plain export names pictures that it doesn't hold. No undo brings those back either."""
    present = campaign.pictures.values("id")
    Campaign.objects.filter(id=campaign.id).exclude(cover__in=present).update(cover=None)
    campaign.refresh_from_db(fields=("cover",))
    portrayed = campaign.characters.exclude(portrait=None)
    portrayed.exclude(portrait__in=present).update(portrait=None)


def _require_room(size: int) -> None:
    """Once SQLite has filled the disk, it can't even take the import away again."""
    if not database_has_room(size):
        raise NoRoom("The server's disk has no room for this campaign. Tell its host.")
