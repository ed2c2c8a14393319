"""What the settings need of the data folder: the secret key, and the database's own settings."""

import os
import secrets
import tempfile
from contextlib import suppress
from pathlib import Path
from typing import Any
from urllib.parse import unquote

import environ
from django.core.exceptions import ImproperlyConfigured


def secret_key(folder: Path) -> str:
    """Read the install's key, making the folder and the key on the first run."""
    path = folder / "secret-key"
    if not path.exists():
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        handle, draft = tempfile.mkstemp(dir=folder)
        with os.fdopen(handle, "w") as file:
            file.write(secrets.token_urlsafe(50))
        # Linking fails if another process got there first, so both end up with one key.
        with suppress(FileExistsError):
            os.link(draft, path)
        Path(draft).unlink()
    return path.read_text().strip()


def database_at(url: str, folder: Path) -> dict[str, Any]:
    scheme = url.partition("://")[0]
    if not url:
        return _sqlite(folder / "tenfold.sqlite3")
    if scheme in ("postgres", "postgresql", "sqlite"):
        try:
            given = environ.Env.db_url_config(url)
        except ValueError:  # Its message may quote part of the password.
            given = {}
        if given.get("NAME", "") not in ("", ":memory:"):
            return _sqlite(Path(given["NAME"])) if scheme == "sqlite" else _postgresql(given)
    raise ImproperlyConfigured("DATABASE_URL is like postgres://user:password@host:5432/tenfold.")


def _sqlite(path: Path) -> dict[str, Any]:
    options = {
        # A deferred transaction that turns to writing fails at once instead of waiting its turn.
        "transaction_mode": "IMMEDIATE",
        "timeout": 30,
        "init_command": "PRAGMA journal_mode=WAL; PRAGMA synchronous=FULL;",
    }
    return {
        "ENGINE": "config.hosting.sqlite",
        "NAME": path,
        "CONN_MAX_AGE": None,
        "OPTIONS": options,
    }


def _postgresql(given: dict[str, Any]) -> dict[str, Any]:
    options = {
        "connect_timeout": 5,
        "keepalives_idle": 30,
        **given.get("OPTIONS", {}),
        # There are more connections than threads, so only an outage makes a request wait. The pool
        # soon stops retrying, with its growing pauses, and the next request starts it afresh.
        "pool": {"min_size": 1, "max_size": 24, "timeout": 5, "reconnect_timeout": 2},
    }
    # libpq takes a socket's folder as a host of `%2Fvar%2Frun%2Fpostgresql`.
    given = {**given, "HOST": unquote(given["HOST"])}
    return {**given, "ENGINE": "config.hosting.postgresql", "CONN_MAX_AGE": 0, "OPTIONS": options}
