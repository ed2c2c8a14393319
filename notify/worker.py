"""Sends webhooks and mail from threads of its own, so that no request waits for either.

Each worker process has a courier. They share the work through the database.
"""

import logging
import threading
from collections.abc import Callable
from functools import partial

from django.conf import settings
from django.db import close_old_connections, connection

from notify.mail import outbox, reminders
from notify.webhooks import deliveries

SECONDS_BETWEEN_ROUNDS = 1.0
SENDERS = 8

Errand = Callable[[], bool]
"""Sends one thing, and says whether there may be more."""

log = logging.getLogger(__name__)


def errands() -> dict[object, Errand]:
    """What is to be done now, each under a name. One name runs on one thread at a time."""
    due: dict[object, Errand] = {}
    if settings.MAIL and reminders.due().exists():
        due["reminders"] = reminders.look_at_next
    if settings.MAIL and outbox.due().exists():
        due["letters"] = outbox.send_next
    return due | {each: partial(deliveries.attend_to, each) for each in deliveries.due()}


class Courier:
    def __init__(self) -> None:
        self.stopping = threading.Event()
        self.senders: dict[object, threading.Thread] = {}
        self.thread = threading.Thread(target=self._make_rounds, name="courier", daemon=True)

    def start(self) -> None:
        self.thread.start()

    def stop(self) -> None:
        """Start nothing more. Safe in a signal handler."""
        self.stopping.set()

    def _make_rounds(self) -> None:
        while not self.stopping.wait(SECONDS_BETWEEN_ROUNDS):
            try:
                self._round()
            except Exception:
                log.exception("The courier's round failed.")
            close_old_connections()
        connection.close()

    def _round(self) -> None:
        self.senders = {name: each for name, each in self.senders.items() if each.is_alive()}
        for name, errand in errands().items():
            if name not in self.senders and len(self.senders) < SENDERS:
                # An exiting process waits for what is on its way, so a restart won't repeat it.
                self.senders[name] = threading.Thread(target=self._run, args=[errand], daemon=False)
                self.senders[name].start()

    def _run(self, errand: Errand) -> None:
        try:
            while not self.stopping.is_set() and errand():
                pass
        except Exception:
            log.exception("Sending failed.")
        finally:
            connection.close()
