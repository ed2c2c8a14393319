"""Trigram indexes on the `words` columns: FTS5 on SQLite, and `pg_trgm` on PostgreSQL.

They stand outside the migrations, as they differ by database, a host may be unable to have them,
and SQLite drops a table's triggers when a migration rebuilds it. `install` makes what is missing.
Without them, search finds the same by reading every row.
"""

import logging
import sys
from collections.abc import Callable, Sequence
from functools import reduce
from operator import and_, or_
from typing import Any, TypeVar
from uuid import UUID

from django.db import DatabaseError, connection, connections, transaction
from django.db.models import Exists, Model, OuterRef, Q, QuerySet

from campaigns.models import Event
from scenes.models import Plan, Post, Scene

M = TypeVar("M", bound=Model)

TRIGRAM = 3
MOST_CANDIDATES = 900
"""With more, the words are so common that reading from the newest row back soon finds enough."""

# On SQLite one index serves all, so each text is tagged with its table and its campaign.
TAGS: dict[type[Model], str] = {Event: "~e", Post: "~p", Scene: "~s", Plan: "~l~"}
CAMPAIGN_DIGITS = 4
TRIGGERS = [
    f"search_{model._meta.db_table}_{change}"
    for model in TAGS
    for change in ("insert", "update", "delete")
]

log = logging.getLogger(__name__)


def holding(words: Sequence[str], join: Callable[[Q, Q], Q] = and_) -> Q:
    return reduce(join, (Q(words__contains=word) for word in words))


def indexable(words: Sequence[str]) -> Sequence[str]:
    """The words to ask the index for: those that fill a trigram, or else the longest."""
    return [word for word in words if len(word) >= TRIGRAM] or [max(words, key=len)]


def candidates(
    model: type[Model], campaign: UUID, words: Sequence[str], *, any_word: bool = False
) -> list[UUID] | None:
    """The ids of all rows that hold the words, and maybe others. None if it is better to scan."""
    found, words = None, indexable(words)
    if connection.vendor == "sqlite":
        found = _ask_sqlite(model, campaign, words, any_word)
    elif len(words[0]) >= TRIGRAM:  # pg_trgm has nothing to go by in a shorter one.
        scope = Q(post__campaign=campaign) if model is Plan else Q(campaign=campaign)
        rows = model._default_manager.filter(scope, holding(words, or_ if any_word else and_))
        found = list(rows.values_list("pk", flat=True)[: MOST_CANDIDATES + 1])
    return None if found is None or len(found) > MOST_CANDIDATES else found


def among(rows: QuerySet[M], ids: Sequence[UUID] | None) -> QuerySet[M]:
    """Turned inside out, or SQLite would walk the campaign's rows rather than look the ids up."""
    if ids is None:
        return rows
    return rows.model._default_manager.filter(Exists(rows.filter(pk=OuterRef("pk"))), pk__in=ids)


def install(using: str = "default", **_: Any) -> None:
    database = connections[using]
    with database.cursor() as cursor:
        if not _has_words(database, cursor):
            return
        try:
            with transaction.atomic(using):
                (_install_sqlite if database.vendor == "sqlite" else _install_postgresql)(cursor)
        except DatabaseError as error:
            log.warning("Search goes without its index, and is slower: %s", error)


def _has_words(database: Any, cursor: Any) -> bool:
    """Not so in a database that is migrated only part of the way."""
    table, introspection = Post._meta.db_table, database.introspection
    return table in introspection.table_names(cursor) and any(
        column.name == "words" for column in introspection.get_table_description(cursor, table)
    )


def _install_postgresql(cursor: Any) -> None:
    names = {f"search_{model._meta.db_table}": model._meta.db_table for model in TAGS}
    for name, table in names.items():
        # Asked first, as even `IF NOT EXISTS` would wait for every write to the table.
        cursor.execute("SELECT to_regclass(%s)", [name])
        if cursor.fetchone()[0]:
            continue
        cursor.execute("CREATE EXTENSION IF NOT EXISTS pg_trgm")
        cursor.execute(
            "SELECT extnamespace::regnamespace::text FROM pg_extension WHERE extname = 'pg_trgm'"
        )
        (schema,) = cursor.fetchone()
        # Every search reads the whole list of pending entries, so it is kept short.
        cursor.execute(
            f"CREATE INDEX {name} ON {table} USING gin (words {schema}.gin_trgm_ops) "
            "WITH (gin_pending_list_limit = 128)"
        )


def _is_kept_up(cursor: Any) -> bool:
    cursor.execute("SELECT name FROM sqlite_master WHERE type = 'trigger'")
    return {name for (name,) in cursor.fetchall()}.issuperset(TRIGGERS)


def _install_sqlite(cursor: Any) -> None:
    if _is_kept_up(cursor):
        return
    for trigger in TRIGGERS:
        cursor.execute(f"DROP TRIGGER IF EXISTS {trigger}")
    for table in ("search_instances", "search_trigrams", "search_rows"):
        cursor.execute(f"DROP TABLE IF EXISTS {table}")
    # FTS5 goes by number. A table's own rowids won't do, as a backup may renumber them.
    cursor.execute("CREATE TABLE search_rows (number INTEGER PRIMARY KEY, id TEXT NOT NULL UNIQUE)")
    cursor.execute(
        "CREATE VIRTUAL TABLE search_trigrams USING fts5(words, content='', detail=none, "
        "columnsize=0, tokenize='trigram case_sensitive 1')"
    )
    cursor.execute(
        "CREATE VIRTUAL TABLE search_instances USING fts5vocab(search_trigrams, instance)"
    )
    for model in TAGS:
        for statement in _sqlite_statements(model):
            cursor.execute(statement)


def _sqlite_statements(model: type[Model]) -> list[str]:
    """Index the rows that are there, and follow every later change, whatever makes it."""
    table = model._meta.db_table

    def entry(row: str) -> str:
        campaign = "''" if model is Plan else f"substr({row}.campaign_id, 1, {CAMPAIGN_DIGITS})"
        # With the last two spaces, every letter begins a trigram.
        text = f"'{TAGS[model]}' || {campaign} || ' ' || {row}.words || '  '"
        return f"(SELECT number FROM search_rows WHERE id = {row}.id), {text}"

    add = f"INSERT INTO search_trigrams (rowid, words) VALUES ({entry('new')});"
    remove = (
        "INSERT INTO search_trigrams (search_trigrams, rowid, words) "
        f"VALUES ('delete', {entry('old')});"
    )
    trigger = f"CREATE TRIGGER search_{table}"
    return [
        f"INSERT INTO search_rows (id) SELECT id FROM {table}",
        f"INSERT INTO search_trigrams (rowid, words) SELECT {entry(table)} FROM {table} ORDER BY 1",
        f"{trigger}_insert AFTER INSERT ON {table} "
        f"BEGIN INSERT INTO search_rows (id) VALUES (new.id); {add} END",
        f"{trigger}_update AFTER UPDATE OF words ON {table} WHEN new.words != old.words "
        f"BEGIN {remove} {add} END",
        f"{trigger}_delete AFTER DELETE ON {table} "
        f"BEGIN {remove} DELETE FROM search_rows WHERE id = old.id; END",
    ]


def _ask_sqlite(
    model: type[Model], campaign: UUID, words: Sequence[str], any_word: bool
) -> list[UUID] | None:
    if len(words[0]) < TRIGRAM:
        # Every trigram that begins with it, in whichever table and campaign.
        source = (
            "search_instances CROSS JOIN search_rows ON number = doc WHERE term BETWEEN %s AND %s"
        )
        values = [words[0], words[0] + 2 * chr(sys.maxunicode)]
    else:
        tag = TAGS[model] + ("" if model is Plan else campaign.hex[:CAMPAIGN_DIGITS])
        sought = (" OR " if any_word else " AND ").join(map(_all_trigrams, words))
        source = (
            "search_trigrams CROSS JOIN search_rows ON number = search_trigrams.rowid "
            "WHERE search_trigrams MATCH %s"
        )
        values = [f"({sought}) AND {_all_trigrams(tag)}"]
    with connection.cursor() as cursor:
        if not _is_kept_up(cursor):
            return None
        cursor.execute(f"SELECT id FROM {source} LIMIT {MOST_CANDIDATES + 1}", values)
        return [UUID(each) for (each,) in cursor.fetchall()]


def _all_trigrams(word: str) -> str:
    trigrams = (word[at : at + TRIGRAM].replace('"', '""') for at in range(len(word) - TRIGRAM + 1))
    return "(" + " AND ".join(f'"{each}"' for each in dict.fromkeys(trigrams)) + ")"
