"""A campaign's file, as its GM gets it."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from typing import Any

import msgspec
from django.db import connection, transaction

from accounts.models import User
from campaigns.models import Campaign, Undoer
from rules.values.model import Json
from transfer.archive.records import FORMAT, VERSION
from transfer.archive.sections import BY_LABEL, CAMPAIGN, CHANGES, EVENTS, SECTIONS, Section


@contextmanager
def snapshot() -> Iterator[None]:
    """Reads inside it see the database at one moment, and keep no writer waiting."""
    if connection.in_atomic_block:
        yield
    elif connection.vendor == "sqlite":
        sqlite: Any = connection
        sqlite.ensure_connection()
        usual, sqlite.transaction_mode = sqlite.transaction_mode, "DEFERRED"
        try:
            with transaction.atomic():
                yield
        finally:
            sqlite.transaction_mode = usual
    else:
        with transaction.atomic(), connection.cursor() as cursor:
            cursor.execute("SET TRANSACTION ISOLATION LEVEL REPEATABLE READ READ ONLY")
            yield


def document(head: Json, lists: dict[str, Iterable[object]]) -> bytes:
    """JSON with an item to a line, so that two files compare well. It holds one item at a time."""
    text = bytearray(msgspec.json.encode(head)[:-1])
    for name, items in lists.items():
        text += f',\n"{name}":['.encode()
        for place, item in enumerate(items):
            text += b",\n" if place else b"\n"
            text += msgspec.json.encode(item)
        text += b"]"
    text += b"}\n"
    return bytes(text)


def campaign_file(campaign: Campaign) -> bytes:
    head = {"format": FORMAT, "version": VERSION, "campaign": next(_records(CAMPAIGN, campaign))}
    lists: dict[str, Iterable[object]] = {"people": _people(campaign)}
    lists |= {section.name: _records(section, campaign) for section in SECTIONS}
    lists |= {EVENTS.name: _events(campaign), CHANGES.name: _changes(campaign)}
    return document(head, lists)


def _records(section: Section, campaign: Campaign, **only: object) -> Iterator[Json]:
    rows = section.rows_of(campaign).filter(**only).order_by(*section.order)
    for values in rows.values_list(*section.columns.values()).iterator(chunk_size=200):
        yield dict(zip(section.columns, values, strict=True))


def _people(campaign: Campaign) -> list[Json]:
    people = [
        {
            "id": membership.user_id,
            "name": membership.user.name,
            "role": None if membership.removed else membership.role,
        }
        for membership in campaign.members.select_related("user")
    ]
    placeholders = User.with_placeholders.filter(placeholder_in=campaign.id)
    people += [{"id": each.id, "name": each.name, "role": None} for each in placeholders]
    return sorted(people, key=lambda person: (person["name"], str(person["id"])))


def _events(campaign: Campaign) -> Iterator[Json]:
    """What changed something that is left out, such as a member's role, can't be undone there."""
    beyond = CHANGES.rows_of(campaign).exclude(model__in=BY_LABEL)
    settled = set(beyond.values_list("event", flat=True))
    for event in _records(EVENTS, campaign):
        yield event | {"undoer": Undoer.NOBODY.value} if event["id"] in settled else event


def _changes(campaign: Campaign) -> Iterator[Json]:
    return _records(CHANGES, campaign, model__in=BY_LABEL)
