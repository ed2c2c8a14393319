"""The one queue with retries. It lives in the database, so it outlasts a restart.

A kind of notice says which of its rows wait, how one is sent, and what giving up means.
"""

import logging
from collections.abc import Callable
from dataclasses import dataclass
from datetime import timedelta
from typing import Generic, TypeVar

from django.db import transaction
from django.db.models import QuerySet
from django.utils import timezone

from notify.models import Queued

LEASE = timedelta(minutes=2)
"""How long a worker that died while sending keeps the others away."""

Row = TypeVar("Row", bound=Queued)

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Attempt:
    retry: bool = False
    """It failed, and may succeed later."""
    pause: float = 0
    """Seconds for which the receiver wants nothing more."""


@dataclass(frozen=True)
class Queue(Generic[Row]):
    waiting: Callable[[], QuerySet[Row]]
    send: Callable[[Row], Attempt]
    """Unless it asks for a retry, it takes what it sent out of `waiting`."""
    give_up: Callable[[Row], None]
    back_off: tuple[int, ...]
    """Seconds before each further try."""

    def due(self) -> QuerySet[Row]:
        now = timezone.now()
        return self.waiting().filter(due__lte=now, held_until__lte=now)

    def attempt(self, key: object) -> bool:
        """Send from this row if it is due, and say whether it was."""
        row = self.due().filter(pk=key).first()
        if row is None:
            return False
        stored = type(row)._default_manager.filter(pk=key)
        # Of several workers, the one that takes the lease sends. It holds no lock meanwhile.
        if not stored.filter(held_until=row.held_until).update(held_until=timezone.now() + LEASE):
            return False
        try:
            attempt = self.send(row)
        except Exception:
            # Counted as a try, or a message that can't be built would be tried for ever.
            log.exception("Sending failed.")
            attempt = Attempt(retry=True)
        now = timezone.now()
        again = attempt.retry and row.tries < len(self.back_off)
        with transaction.atomic():
            stored.update(
                tries=row.tries + 1 if again else 0,
                due=now + timedelta(seconds=self.back_off[row.tries] if again else 0),
                held_until=now + timedelta(seconds=attempt.pause),
            )
            if attempt.retry and not again:
                self.give_up(row)
        return True
