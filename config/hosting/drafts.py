"""A file in the making, beside where it is to go. It holds every secret, so none may stay."""

import shutil
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from django.core.files import locks

PREFIX, DRAFT, LOCK = ".tenfold-", "draft.sqlite3", "lock"


@contextmanager
def draft_in(folder: Path) -> Iterator[Path]:
    """An empty file that only its owner can read."""
    sweep(folder)
    with (
        tempfile.TemporaryDirectory(prefix=PREFIX, dir=folder) as own,
        Path(own, LOCK).open("w") as lock,
    ):
        locks.lock(lock, locks.LOCK_EX)
        draft = Path(own, DRAFT)
        draft.touch(0o600)
        yield draft


def sweep(folder: Path) -> None:
    """Remove the drafts of commands that were killed, whose locks have gone with them."""
    for draft in folder.glob(f"{PREFIX}*/{DRAFT}"):
        with suppress(OSError):  # It is another user's, or has just gone.
            with draft.with_name(LOCK).open("a") as lock:
                abandoned = locks.lock(lock, locks.LOCK_EX | locks.LOCK_NB)
            if abandoned:
                shutil.rmtree(draft.parent)
