"""What every command needs of the install: a database that is up to date, and its address."""

from django.conf import settings
from django.core.files import locks
from django.core.management import CommandError, call_command
from django.db import Error, connection
from django.db.migrations.executor import MigrationExecutor

DEFAULT_ADDRESS = "http://127.0.0.1:8000"


def migrate() -> None:
    # Two commands may start at once on a new data folder.
    with (settings.DATA_DIR / "migrating.lock").open("w") as lock:
        locks.lock(lock, locks.LOCK_EX)
        try:
            executor = MigrationExecutor(connection)
        except Error as error:
            raise CommandError(f"Can't open the database: {error}") from None
        if executor.migration_plan(executor.loader.graph.leaf_nodes()):
            call_command("migrate", verbosity=0, interactive=False)


def remember_address(address: str) -> None:
    (settings.DATA_DIR / "address").write_text(address)


def link_to(path: str) -> str:
    """A link at the public address, or else where the server last listened."""
    last = settings.DATA_DIR / "address"
    address = settings.PUBLIC_URL or (last.read_text() if last.exists() else DEFAULT_ADDRESS)
    return f"{address}{path}"
