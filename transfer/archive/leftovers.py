"""A campaign without members is being imported, or is left from an import or a deletion."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress

from django.conf import settings
from django.core.files import locks
from django.db import OperationalError, connection

from campaigns.deletion import purge
from campaigns.models import Campaign

# PostgreSQL's advisory locks go by number.
IMPORT_LOCK = int.from_bytes(b"imports")


def sweep() -> None:
    """While any process is importing, it is left for the next time."""
    with _import_lock(shared=False) as alone:
        memberless = Campaign.objects.filter(members=None).values_list("id", flat=True)
        leftovers = list(memberless) if alone else []
    for campaign_id in leftovers:
        purge(campaign_id)


@contextmanager
def unswept() -> Iterator[None]:
    with _import_lock(shared=True):
        yield


@contextmanager
def _import_lock(*, shared: bool) -> Iterator[bool]:
    """It ends with the process that holds it. Only those who share it wait for it."""
    if connection.vendor == "sqlite":
        with (settings.DATA_DIR / "importing.lock").open("a+") as file:
            yield locks.lock(file, locks.LOCK_SH if shared else locks.LOCK_EX | locks.LOCK_NB)
        return
    take = "pg_advisory_lock_shared" if shared else "pg_try_advisory_lock"
    with connection.cursor() as cursor:
        cursor.execute(f"SELECT {take}(%s)", [IMPORT_LOCK])
        held = shared or cursor.fetchone()[0]
        try:
            yield held
        finally:
            with suppress(OperationalError):  # A connection that is lost has let go.
                cursor.execute("SELECT pg_advisory_unlock_all()")
