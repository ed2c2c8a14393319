"""Removing a campaign that has lost its members, in writes so short that nobody waits on them."""

import time
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache
from graphlib import TopologicalSorter
from typing import Any
from uuid import UUID

from django.db import connection, models
from django.db.models.functions import Cast, Coalesce, Length

from accounts.models import User
from campaigns.models import Campaign
from web.problems import MB

BATCH_ROWS = 250
BATCH_BYTES = MB // 2

Table = type[models.Model]


@contextmanager
def taking_turns() -> Iterator[None]:
    """SQLite's waiting writers only look now and then, so the lock must mostly be free."""
    began = time.monotonic()
    yield
    if connection.vendor == "sqlite":
        time.sleep(min(0.1, 2 * (time.monotonic() - began)))


def purge(campaign_id: UUID) -> None:
    """The campaign's own row goes last, so that work which is cut short can be found again."""
    for table, lookup in _tables():
        _delete(table._base_manager.filter(**{lookup: campaign_id}))
    _delete(User.with_placeholders.filter(placeholder_in=campaign_id))
    Campaign.objects.filter(id=campaign_id).delete()


def _delete(rows: models.QuerySet[Any]) -> None:
    for keys in _batches(rows):
        with taking_turns():
            rows.model._base_manager.filter(pk__in=keys).only("pk").delete()


def _batches(rows: models.QuerySet[Any]) -> Iterator[list[object]]:
    fields = rows.model._meta.fields
    long = (f for f in fields if isinstance(f, models.TextField | models.JSONField))
    lengths: list[Any] = [Coalesce(Length(Cast(f.name, models.TextField())), 0) for f in long]
    lengths += (Length(f.name) for f in fields if isinstance(f, models.BinaryField))
    batch, held = [], 0
    for key, *sizes in rows.order_by().values_list("pk", *lengths):
        batch.append(key)
        held += sum(sizes)
        if len(batch) >= BATCH_ROWS or held >= BATCH_BYTES:
            yield batch
            batch, held = [], 0
    if batch:
        yield batch


@cache
def _tables() -> list[tuple[Table, str]]:
    """All that belongs to a campaign, with its lookup. Each comes before those that it names."""
    lookups: dict[Table, str] = {Campaign: "id"}
    named_by: dict[Table, set[Table]] = {}
    tables: list[Table] = [Campaign]
    for table in tables:
        named_by[table] = set()
        for relation in table._meta.get_fields(include_hidden=True):
            if not isinstance(relation, models.ForeignObjectRel) or relation.related_model is table:
                continue
            child = relation.related_model
            named_by[table].add(child)
            if child not in lookups and not relation.field.null:
                lookups[child] = f"{relation.field.name}__{lookups[table]}"
                tables.append(child)
    order = TopologicalSorter(named_by).static_order()
    return [(table, lookups[table]) for table in order if table in tables[1:]]
