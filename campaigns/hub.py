"""Wakes this process's open streams when their campaign has a new event."""

import asyncio
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from uuid import UUID

from django.db import Error, connection

from campaigns.models import Campaign

POLL_SECONDS = 0.25


class Hub:
    def __init__(self) -> None:
        self.listeners: dict[UUID, set[asyncio.Event]] = {}
        self.loop: asyncio.AbstractEventLoop | None = None
        self.poller: asyncio.Task[None] | None = None
        self.closing = False

    @contextmanager
    def listening(self, campaign: UUID) -> Iterator[asyncio.Event]:
        self.loop = asyncio.get_running_loop()
        bell = asyncio.Event()
        self.listeners.setdefault(campaign, set()).add(bell)
        if self.poller is None or self.poller.done():
            self.poller = asyncio.create_task(self._poll())
        try:
            yield bell
        finally:
            self.listeners[campaign].discard(bell)
            if not self.listeners[campaign]:
                del self.listeners[campaign]

    def wake(self, campaign: UUID) -> None:
        """Safe from any thread."""
        if self.loop and campaign in self.listeners:
            self.loop.call_soon_threadsafe(self._ring, campaign)

    def close(self) -> None:
        """End every stream, which would otherwise keep the server from stopping."""
        self.closing = True
        for campaign in list(self.listeners):
            self.wake(campaign)

    def _ring(self, campaign: UUID) -> None:
        for bell in self.listeners.get(campaign, ()):
            bell.set()

    async def _poll(self) -> None:
        """Notice what other processes have logged."""
        seen: dict[UUID, int] = {}
        while self.listeners:
            await asyncio.sleep(POLL_SECONDS)
            with suppress(Error):
                counts = await asyncio.to_thread(_event_counts, list(self.listeners))
                for campaign in self.listeners:
                    if counts.get(campaign) != seen.get(campaign):
                        self._ring(campaign)
                seen = counts


def _event_counts(campaigns: list[UUID]) -> dict[UUID, int]:
    try:
        return dict(Campaign.objects.filter(id__in=campaigns).values_list("id", "events_logged"))
    finally:
        connection.close_if_unusable_or_obsolete()


hub = Hub()
