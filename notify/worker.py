"""Sends webhooks, mail and pushes from threads of its own, so that no request waits for them.

Each server process has one worker. They share the work through the database.
"""

import logging
import threading
from collections.abc import Callable
from functools import partial

from django.conf import settings
from django.db import close_old_connections, connection

from notify.mail import outbox, reminders
from notify.push import notices
from notify.push import outbox as pushes
from notify.webhooks import deliveries

POLL_SECONDS = 1.0
THREADS = 8

Job = Callable[[], bool]
"""Sends one thing, and says whether there may be more."""

log = logging.getLogger(__name__)


def jobs() -> dict[object, Job]:
    """What is to be done now, each under a name. One name runs on one thread at a time."""
    due: dict[object, Job] = {}
    if settings.MAIL and reminders.due().exists():
        due["reminders"] = reminders.check_next
    if settings.MAIL and outbox.queue.due().exists():
        due["mail"] = outbox.send_next
    if notices.available() and notices.due().exists():
        due["notices"] = notices.check_next
    due |= {each: partial(deliveries.send_next, each) for each in deliveries.due()}
    if notices.available():
        # By user, so that one person's slow services hold one thread.
        due |= {each: partial(pushes.send_next, each) for each in pushes.users_due()}
    return due


class Worker:
    def __init__(self) -> None:
        self.stopping = threading.Event()
        self.threads: dict[object, threading.Thread] = {}
        self.thread = threading.Thread(target=self._poll, name="notify", daemon=True)

    def start(self) -> None:
        self.thread.start()

    def stop(self) -> None:
        """Start nothing more. Safe in a signal handler."""
        self.stopping.set()

    def _poll(self) -> None:
        while not self.stopping.wait(POLL_SECONDS):
            try:
                self._start_jobs()
            except Exception:
                log.exception("Looking for jobs failed.")
            close_old_connections()
        connection.close()

    def _start_jobs(self) -> None:
        self.threads = {name: each for name, each in self.threads.items() if each.is_alive()}
        for name, job in jobs().items():
            if name not in self.threads and len(self.threads) < THREADS:
                # An exiting process waits for what is on its way, so a restart won't repeat it.
                self.threads[name] = threading.Thread(target=self._run, args=[job], daemon=False)
                self.threads[name].start()

    def _run(self, job: Job) -> None:
        try:
            while not self.stopping.is_set() and job():
                pass
        except Exception:
            log.exception("Sending failed.")
        finally:
            connection.close()
