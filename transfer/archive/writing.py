"""A campaign's file, as its GM gets it."""

import io
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from typing import Any
from uuid import UUID

import msgspec
from django.db import connection, transaction
from django.db.models import Q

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
    text = io.BytesIO()  # It gives up its bytes without the copy that would stop every thread.
    text.write(msgspec.json.encode(head)[:-1])
    for name, items in lists.items():
        text.write(f',\n"{name}":['.encode())
        for place, item in enumerate(items):
            text.write(b",\n" if place else b"\n")
            text.write(msgspec.json.encode(item))
        text.write(b"]")
    text.write(b"}\n")
    return text.getvalue()


def campaign_file(campaign: Campaign, people: list[Json], *, undo_history: bool) -> bytes:
    head = {"format": FORMAT, "version": VERSION, "campaign": next(_records(CAMPAIGN, campaign))}
    lists: dict[str, Iterable[object]] = {"people": people}
    lists |= {section.name: _records(section, campaign) for section in SECTIONS}
    if undo_history:
        lists |= {EVENTS.name: _events(campaign), CHANGES.name: _changes(campaign)}
    else:
        lists |= {EVENTS.name: map(_not_undoable, _records(EVENTS, campaign)), CHANGES.name: ()}
    return document(head, lists)


def _records(section: Section, campaign: Campaign, **only: object) -> Iterator[Json]:
    rows = section.rows_of(campaign).filter(**only).order_by(*section.order)
    for values in rows.values_list(*section.columns.values()).iterator(chunk_size=200):
        yield dict(zip(section.columns, values, strict=True))


def people_of(campaign: Campaign) -> list[Json]:
    """Whoever has deleted their account is no member any more, but the log still names them."""
    roles = {each.user_id: None if each.removed else each.role for each in campaign.members.all()}
    wanted = Q(id__in={*roles, *_named(campaign)}) | Q(placeholder_in=campaign.id)
    people = [
        {"id": user_id, "name": name, "role": roles.get(user_id)}
        for user_id, name in User.with_placeholders.filter(wanted).values_list("id", "name")
    ]
    return sorted(people, key=lambda person: (person["name"], str(person["id"])))


def _named(campaign: Campaign) -> Iterator[UUID]:
    for section in SECTIONS:
        for name in (name for name, kind in section.references.items() if kind is User):
            rows = section.rows_of(campaign).exclude(**{name: None})
            yield from rows.values_list(name, flat=True).distinct()
    audiences = EVENTS.rows_of(campaign).values_list("audience_index", flat=True).distinct()
    readers = {entry.partition(">")[0] for each in audiences.iterator() for entry in each.split()}
    yield from map(UUID, readers - {"all", "gm"})
    owners = CHANGES.rows_of(campaign).filter(path=["owner_id"]).values_list("before", "after")
    yield from (UUID(owner) for before, after in owners for owner in before + after if owner)


def _events(campaign: Campaign) -> Iterator[Json]:
    """What changed something that is left out, such as a member's role, can't be undone there."""
    beyond = CHANGES.rows_of(campaign).exclude(model__in=BY_LABEL)
    fixed = set(beyond.values_list("event", flat=True))
    for event in _records(EVENTS, campaign):
        yield _not_undoable(event) if event["id"] in fixed else event


def _not_undoable(event: Json) -> Json:
    return event | {"undoer": Undoer.NOBODY.value}


def _changes(campaign: Campaign) -> Iterator[Json]:
    for change in _records(CHANGES, campaign, model__in=BY_LABEL):
        if change["patch"] is None:
            del change["patch"]
        yield change
