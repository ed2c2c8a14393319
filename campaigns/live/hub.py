"""Wakes this process's open streams when their campaign has a new event, wherever it was logged."""

import asyncio
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from uuid import UUID

import psycopg
from django.db import Error, connection, transaction

from campaigns.models import Campaign

CHANNEL = "tenfold_events"
RETRY_SECONDS = 0.5


class Hub:
    # On SQLite. A lone worker has only the odd command to notice, so it can look seldom.
    poll_seconds = 0.25

    def __init__(self) -> None:
        self.listeners: dict[UUID, set[asyncio.Event]] = {}
        # The newest event that each campaign's listeners were woken for, so that none wakes twice.
        self.woken_for: dict[UUID, int] = {}
        self.loop: asyncio.AbstractEventLoop | None = None
        self.watcher: threading.Thread | None = None
        self.closing = False

    @contextmanager
    def listening(self, campaign: UUID) -> Iterator[asyncio.Event]:
        self.loop = asyncio.get_running_loop()
        wakeup = asyncio.Event()
        self.listeners.setdefault(campaign, set()).add(wakeup)
        if self.watcher is None or not self.watcher.is_alive():
            self.watcher = threading.Thread(target=self._watch, name="hub", daemon=True)
            self.watcher.start()
        try:
            yield wakeup
        finally:
            self.listeners[campaign].discard(wakeup)
            if not self.listeners[campaign]:
                del self.listeners[campaign]
                self.woken_for.pop(campaign, None)

    def announce(self, campaign: UUID, number: int = 0) -> None:
        """Call it in the event's transaction. Nobody hears of it before the commit.

        Without an event's number, streams only check whether they may go on.
        """
        if connection.vendor == "postgresql":
            with connection.cursor() as cursor:
                cursor.execute("SELECT pg_notify(%s, %s)", [CHANNEL, f"{campaign} {number}"])
        transaction.on_commit(lambda: self.wake(campaign, number))

    def wake(self, campaign: UUID, number: int = 0) -> None:
        """Safe from any thread."""
        if self.loop and campaign in self.listeners:
            with suppress(RuntimeError):  # The loop has ended meanwhile.
                self.loop.call_soon_threadsafe(self._wake_listeners, campaign, number)

    def close(self) -> None:
        """End every stream, which would otherwise keep the server from stopping."""
        self.closing = True
        self._wake_all()

    def _wake_all(self) -> None:
        for campaign in list(self.listeners):
            self.wake(campaign)

    def _wake_listeners(self, campaign: UUID, number: int) -> None:
        if campaign not in self.listeners or 0 < number <= self.woken_for.get(campaign, 0):
            return
        if number:
            self.woken_for[campaign] = number
        for wakeup in self.listeners[campaign]:
            wakeup.set()

    def _watch(self) -> None:
        """Notice what other processes log, through any outage of the database."""
        watch = self._listen if connection.vendor == "postgresql" else self._poll
        while not self.closing:
            try:
                with connection.wrap_database_errors:
                    watch()
            except Error:
                time.sleep(RETRY_SECONDS)
            finally:
                connection.close()

    def _listen(self) -> None:
        params = connection.get_connection_params()
        with psycopg.connect(**params, autocommit=True) as session:
            session.execute(f"LISTEN {CHANNEL}")
            self._wake_all()  # For whatever was logged while nothing listened.
            while not self.closing:
                for notice in session.notifies(timeout=RETRY_SECONDS):
                    campaign, number = notice.payload.split()
                    self.wake(UUID(campaign), int(number))

    def _poll(self) -> None:
        seen = None
        while not self.closing:
            time.sleep(self.poll_seconds)
            if not (campaigns := list(self.listeners)):
                continue
            with connection.cursor() as cursor:
                cursor.execute("PRAGMA data_version")
                # A campaign that is new here may have logged something just before the last look.
                version = cursor.fetchone(), campaigns
            if version != seen:
                seen = version
                counts = Campaign.objects.filter(id__in=campaigns).values_list(
                    "id", "events_logged"
                )
                for campaign, number in counts:
                    if number > self.woken_for.get(campaign, 0):
                        self.wake(campaign, number)


hub = Hub()
