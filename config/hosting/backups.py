"""A backup is one SQLite file, whichever database it is of, so either kind can restore it."""

import os
import shutil
import sqlite3
import zlib
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from pathlib import Path
from typing import Any, BinaryIO

from django.conf import settings
from django.core.management import CommandError
from django.db import connection, connections, transaction
from django.db.backends.sqlite3.base import DatabaseWrapper
from django.utils import timezone

from config.hosting.drafts import draft_in
from config.hosting.migration_state import MigrationState

SQLITE = "django.db.backends.sqlite3"
# It stands in the file's header, and tells a backup from a live database or any other file.
MARK = b"TENF"
MARK_AT = 68
# SQLite's `user_version` holds a CRC-32 of the rest, as its own check sees only the structure.
CHECKSUM = slice(60, 64)
NO_CHECKSUM = bytes(4)


def back_up(file: Path) -> None:
    """The database as of one moment, while others write to it. `file` is whole or untouched."""
    with draft_in(file.parent) as draft:
        if connection.vendor == "sqlite":
            with connection.cursor() as cursor:
                cursor.execute("VACUUM INTO %s", [str(draft)])
        else:
            _copy_from_postgresql(draft)
        _mark(draft, MARK)
        with draft.open("rb+") as written:
            _, checksum = _checksums(written)
            written.seek(CHECKSUM.start)
            written.write(checksum)
        _publish(draft, file)


def is_backup(file: Path) -> bool:
    with file.open("rb") as opened:
        return opened.read(MARK_AT + len(MARK))[MARK_AT:] == MARK


def keep_copy(name: str) -> Path:
    file = _kept(name)
    back_up(file)
    return file


def restore(file: Path) -> Path | None:
    """Put the backup in the database's place. Gives where what was there is kept."""
    on_sqlite = connection.vendor == "sqlite"
    live = Path(connection.settings_dict["NAME"])
    name = f"before-restore-{timezone.now():%Y%m%d-%H%M%S-%f}"
    with draft_in(live.parent if on_sqlite else settings.DATA_DIR) as draft:
        shutil.copyfile(file, draft)
        _check_whole(draft, file)
        with _opened(draft) as backup:
            schema = MigrationState(backup)
            if not schema.is_ours:
                raise CommandError(f"{file} is not a backup of Tenfold.")
            schema.refuse_newer("That backup", "choose an older one")
            if not on_sqlite:
                return _replace_postgresql(schema, name)
        return _replace_sqlite(live, draft, name)


def _checksums(file: BinaryIO) -> tuple[bytes, bytes]:
    """The one that the file holds, and the one that it should."""
    head = file.read(CHECKSUM.stop)
    checksum = zlib.crc32(head[: CHECKSUM.start])
    while chunk := file.read(1 << 20):
        checksum = zlib.crc32(chunk, checksum)
    return head[CHECKSUM], (checksum or 1).to_bytes(4)


def _check_whole(draft: Path, file: Path) -> None:
    with draft.open("rb") as opened:
        held, right = _checksums(opened)
    if is_backup(draft) and held not in (right, NO_CHECKSUM):
        raise CommandError(f"{file} is damaged: its checksum doesn't match. Use another copy.")
    try:
        with closing(sqlite3.connect(draft)) as backup:
            (verdict,) = backup.execute("PRAGMA integrity_check(1)").fetchone()
    except sqlite3.DatabaseError as error:
        verdict = str(error)
    if verdict != "ok":
        raise CommandError(f"{file} is damaged, or is not a backup: {verdict}.")


def _copy_from_postgresql(draft: Path) -> None:
    with _opened(draft) as copy, transaction.atomic():
        with connection.cursor() as cursor:
            cursor.execute("SET TRANSACTION ISOLATION LEVEL REPEATABLE READ READ ONLY")
        schema = MigrationState(connection)
        schema.refuse_newer("This database", "use pg_dump")
        schema.lay_out(copy)
        with transaction.atomic(copy.alias):
            schema.copy_rows(copy)


def _replace_postgresql(backup: MigrationState, name: str) -> Path | None:
    present = MigrationState(connection)
    if present.applied and not present.is_ours:
        raise CommandError("This database is another program's. Restore into an empty one.")
    present.refuse_newer("This database", "restore into an empty database")
    kept = keep_copy(name) if present.applied else None
    with transaction.atomic():
        present.drop()
        backup.lay_out(connection)
        with connection.cursor() as cursor:
            # A migration that adds a foreign key has it checked at once from then on.
            cursor.execute("SET CONSTRAINTS ALL DEFERRED")
        backup.copy_rows(connection)
    return kept


def _replace_sqlite(live: Path, draft: Path, name: str) -> Path | None:
    """The old file is moved and not copied, as it may be too damaged to read."""
    connection.close()
    _mark(draft, bytes(len(MARK)))
    kept = _kept(name) if live.exists() else None
    if kept:
        with suppress(sqlite3.DatabaseError), closing(sqlite3.connect(live)) as old:
            old.execute("PRAGMA journal_mode=DELETE")
            # If a backup was once copied into this place, its checksum is long out of date.
            old.execute("PRAGMA user_version=0")
    # A log that is left beside the new file would be replayed into it.
    for suffix in ("-wal", "-shm", "-journal", ""):
        if Path(f"{live}{suffix}").exists():
            shutil.move(f"{live}{suffix}", f"{_kept(name)}{suffix}")
    _publish(draft, live)
    return kept


def _kept(name: str) -> Path:
    folder = settings.DATA_DIR / "copies"
    folder.mkdir(exist_ok=True)
    return folder / f"{name}.sqlite3"


def _mark(file: Path, mark: bytes) -> None:
    with closing(sqlite3.connect(file)) as database:
        database.execute(f"PRAGMA application_id={int.from_bytes(mark)}")
        database.execute("PRAGMA user_version=0")


def _publish(draft: Path, file: Path) -> None:
    with draft.open("rb+") as written:
        os.fsync(written.fileno())
    draft.replace(file)


@contextmanager
def _opened(file: Path) -> Iterator[Any]:
    alias = str(file)  # Its own, as a restore backs up what it replaces while its file is open.
    options = {"init_command": "PRAGMA synchronous=OFF"}
    given: Any = {"default": {"ENGINE": SQLITE, "NAME": file, "OPTIONS": options}}
    database = DatabaseWrapper(connections.configure_settings(given)["default"], alias)
    connections[alias] = database
    try:
        yield database
    finally:
        database.close()
        del connections[alias]
