"""Whether there is room to write. SQLite needs some even to delete, so a reserve is kept."""

import shutil
import sys
from pathlib import Path

from django.db import connection

from web.problems import MB

RESERVE = 12 * MB
"""For the write-ahead log, and for moving it into the database."""


def has_room(folder: Path | str, size: int) -> bool:
    return shutil.disk_usage(folder).free >= size + RESERVE


def database_has_room(size: int = 0) -> bool:
    """PostgreSQL's disk can't be seen from here, so it is taken to have room."""
    if connection.vendor != "sqlite":
        return True
    file = Path(connection.settings_dict["NAME"])
    if sys.platform != "win32":
        import resource

        largest_file, _ = resource.getrlimit(resource.RLIMIT_FSIZE)
        if 0 <= largest_file < file.stat().st_size + size + RESERVE:
            return False
    return has_room(file.parent, size)
