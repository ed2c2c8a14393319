"""Keeps an event stream open without holding a thread or a database connection.

A stream's view is an ordinary one: it authorises, answers what is new, and leaves a `Listener`.
From then on this borrows a thread whenever the campaign has an event, and on each heartbeat.
"""

import asyncio
import re
from collections.abc import Awaitable, Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import nullcontext, suppress
from typing import Any
from uuid import UUID

from django.db import OperationalError, close_old_connections

from campaigns.live.hub import RETRY_SECONDS, hub
from campaigns.live.listeners import Listener
from campaigns.live.presence import Presence
from campaigns.live.updates import LISTENER, Update, updates_for

Message = dict[str, Any]
Receive = Callable[[], Awaitable[Message]]
Send = Callable[[Message], Awaitable[None]]
App = Callable[[Message, Receive, Send], Awaitable[None]]

STREAM = re.compile(
    r"(?:/api/v1)?/campaigns/([0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12})/(?:stream|live)/"
)
HEARTBEAT_SECONDS = 15
# A page's script can't see comments, and a program expects nothing but the log's events.
PAGE_BEAT, PROGRAM_BEAT = "event: beat\ndata:\n\n", ": still here\n\n"
MOST_TOGETHER = 200


class UpdateBatcher:
    """Listeners who ask in the same turn of the event loop are answered in one go."""

    def __init__(self) -> None:
        self.threads = ThreadPoolExecutor(2, "streams")
        self.asking: list[Listener] = []
        self.answers: asyncio.Task[dict[Listener, Update]]

    async def news(self, listener: Listener) -> Update | None:
        if not 0 < len(self.asking) < MOST_TOGETHER:
            self.asking = []
            self.answers = asyncio.create_task(self._answer(self.asking))
        self.asking.append(listener)
        return (await asyncio.shield(self.answers)).get(listener)

    async def _answer(self, listeners: list[Listener]) -> dict[Listener, Update]:
        if self.asking is listeners:
            self.asking = []
        try:
            return await asyncio.get_running_loop().run_in_executor(self.threads, _fetch, listeners)
        except OperationalError:
            # They ask again, as a program that has had no event yet has no id to resume from.
            await asyncio.sleep(RETRY_SECONDS)
            return dict.fromkeys(listeners, Update(more=True))


def _fetch(listeners: list[Listener]) -> dict[Listener, Update]:
    try:
        return updates_for(listeners)
    finally:
        close_old_connections()


class EventStreamMiddleware:
    def __init__(self, app: App) -> None:
        self.app = app
        self.batcher = UpdateBatcher()
        self.presence = Presence()

    async def __call__(self, scope: Message, receive: Receive, send: Send) -> None:
        stream = scope.get("method") == "GET" and STREAM.fullmatch(scope["path"])
        if not stream:
            await self.app(scope, receive, send)
            return
        with hub.listening(UUID(stream[1])) as wakeup:
            gone = asyncio.create_task(_disconnection(receive))
            gone.add_done_callback(lambda _: wakeup.set())
            try:
                if listener := await self._open(scope, send):
                    attending = self.presence.attending(listener.campaign, listener.user.id)
                    with nullcontext() if listener.token else attending:
                        await self._relay(listener, send, wakeup, gone)
                await send({"type": "http.response.body"})
            except asyncio.CancelledError:
                # The server stops without waiting for a listener that doesn't read.
                if not hub.closing:
                    raise
            finally:
                gone.cancel()

    async def _open(self, scope: Message, send: Send) -> Listener | None:
        """Pass on the view's answer, uncompressed and without its end."""

        async def no_body() -> Message:
            return {"type": "http.request"}

        async def unfinished(message: Message) -> None:
            if message["type"] == "http.response.start":
                await send({**message, "headers": _without(b"content-length", message)})
            else:
                await send({**message, "more_body": True})

        scope = {**scope, "headers": _without(b"accept-encoding", scope)}
        await self.app(scope, no_body, unfinished)
        return scope.get(LISTENER)

    async def _relay(
        self, listener: Listener, send: Send, wakeup: asyncio.Event, gone: asyncio.Task[None]
    ) -> None:
        loop = asyncio.get_running_loop()
        beat = _next_beat(listener, loop.time())
        # The view may have left some of a long backlog.
        news: Update | None = Update(": open\n\n", more=bool(listener.token))
        told = None
        while news:
            text = news.text
            here = None if listener.token else self.presence.here.get(listener.campaign)
            if here and here != told:
                text += f"event: here\ndata: {' '.join(sorted(map(str, here)))}\n\n"
                told = here
            if loop.time() >= beat:
                beat = _next_beat(listener, loop.time())
                text += PROGRAM_BEAT if listener.token else PAGE_BEAT
            if text:
                await send({"type": "http.response.body", "body": text.encode(), "more_body": True})
            if not news.more and not hub.closing:
                with suppress(TimeoutError):
                    async with asyncio.timeout_at(beat):
                        await wakeup.wait()
            if gone.done() or hub.closing:
                return
            wakeup.clear()
            news = await self.batcher.news(listener)


def _next_beat(listener: Listener, now: float) -> float:
    """Fixed, so it tells nothing of unseen events. Campaigns share a second, and so a round."""
    offset = listener.campaign.int % HEARTBEAT_SECONDS
    return (now - offset) // HEARTBEAT_SECONDS * HEARTBEAT_SECONDS + HEARTBEAT_SECONDS + offset


def _without(header: bytes, message: Message) -> list[tuple[bytes, bytes]]:
    return [pair for pair in message["headers"] if pair[0] != header]


async def _disconnection(receive: Receive) -> None:
    while (await receive())["type"] != "http.disconnect":
        pass
