"""What every command needs of the install: a database that is up to date, and its address."""

import errno
import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import TextIO

import psycopg
from django.conf import settings
from django.core.files import locks
from django.core.management import CommandError, call_command
from django.db import OperationalError, connection, connections

from config.hosting import backups, drafts
from config.hosting.migration_state import MigrationState
from scenes.search import index as search_index
from transfer.archive import leftovers

DEFAULT_ADDRESS = "http://127.0.0.1:8000"
# PostgreSQL's advisory locks go by number.
SCHEMA_LOCK = int.from_bytes(b"tenfold")


def migrate() -> None:
    with holding_schema():
        schema = MigrationState(connection)
        schema.refuse_newer("This database")
        if pending := schema.pending():
            if schema.applied and connection.vendor == "sqlite":
                # Named for the step, so that an upgrade that keeps failing doesn't fill the disk.
                copy = backups.keep_copy(f"before-{pending[0]}")
                print(f"Upgrading the database. As it was, it is in {copy}", file=sys.stderr)
            call_command("migrate", verbosity=0, interactive=False)
        else:  # Migrating does it too. A restored backup may have come without it.
            search_index.install()


@contextmanager
def holding_schema() -> Iterator[None]:
    """Commands that start at once, on one machine or several, take turns."""
    if connection.vendor == "sqlite":
        with _lock_file("migrating.lock") as lock:
            locks.lock(lock, locks.LOCK_EX)
            yield
        return
    # Outside the pool, which would time out without saying why.
    try:
        session = psycopg.connect(**connection.get_connection_params(), autocommit=True)
    except psycopg.Error as error:
        raise CommandError(f"Can't open the database: {error}") from None
    with session:
        session.execute("SELECT pg_advisory_lock(%s)", [SCHEMA_LOCK])
        yield


@contextmanager
def serving() -> Iterator[None]:
    with _server_lock(locks.LOCK_SH, "A restore is under way. Wait for it to end."):
        yield


@contextmanager
def not_serving() -> Iterator[None]:
    with _server_lock(locks.LOCK_EX, "The server is running. Stop it first."):
        yield


@contextmanager
def _server_lock(kind: int, when_held: str) -> Iterator[None]:
    with _lock_file("serving.lock") as lock:
        if not locks.lock(lock, kind | locks.LOCK_NB):
            raise CommandError(when_held)
        yield


def _lock_file(name: str) -> TextIO:
    """The first thing that a command writes, and so where it learns that it can't."""
    folder: Path = settings.DATA_DIR
    try:
        # An old lock file can be open to writing in a folder that is not.
        if not os.access(folder, os.W_OK, effective_ids=os.access in os.supports_effective_ids):
            raise OSError(errno.EROFS, "it is read-only")
        return (folder / name).open("a+")
    except OSError as error:
        raise CommandError(
            f"Can't write in the data folder {folder}: {error.strerror}. "
            "Mend that, or name another in TENFOLD_DATA_DIR."
        ) from None


def sweep() -> None:
    """Remove what was left half done when a process was killed, or the disk filled."""
    for folder in (settings.DATA_DIR, settings.DATA_DIR / "copies"):
        drafts.sweep(folder)
    try:
        leftovers.sweep()
    except OperationalError as error:
        # People can still read and export.
        print(f"Can't remove a half-made or half-deleted campaign: {error}", file=sys.stderr)


def disconnect() -> None:
    connections.close_all()
    if close_pool := getattr(connection, "close_pool", None):
        close_pool()


def remember_address(address: str) -> None:
    with suppress(OSError):  # A full disk must not keep the server from starting.
        (settings.DATA_DIR / "address").write_text(address)


def link_to(path: str) -> str:
    """A link at the public address, or else where the server last listened."""
    last = settings.DATA_DIR / "address"
    address = settings.PUBLIC_URL or (last.exists() and last.read_text()) or DEFAULT_ADDRESS
    return f"{address}{path}"
