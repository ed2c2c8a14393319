"""Keeps an event stream open without holding a thread or a database connection.

The stream views are ordinary ones: they answer what is new since `Last-Event-ID`, and end. This
asks them again whenever the campaign has a new event, and joins the answers into one response. So
every delivery is authorised afresh, by the same code as any request.
"""

import asyncio
import re
from collections.abc import Awaitable, Callable
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Any
from uuid import UUID

from campaigns.hub import hub

Message = dict[str, Any]
Receive = Callable[[], Awaitable[Message]]
Send = Callable[[Message], Awaitable[None]]
App = Callable[[Message, Receive, Send], Awaitable[None]]

STREAM = re.compile(
    r"(?:/api/v1)?/campaigns/([0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12})/(?:stream|live)/"
)
HEARTBEAT_SECONDS = 15
# A page's script can't see comments, and a program expects nothing but the log's events.
HEARTBEATS = {False: b"event: beat\ndata:\n\n", True: b": still here\n\n"}


@dataclass
class Batch:
    status: int = 500
    headers: list[tuple[bytes, bytes]] = field(default_factory=list)
    body: bytes = b""

    def header(self, name: bytes) -> bytes:
        return dict(self.headers).get(name, b"")


class KeepStreamsOpen:
    def __init__(self, app: App) -> None:
        self.app = app

    async def __call__(self, scope: Message, receive: Receive, send: Send) -> None:
        stream = scope.get("method") == "GET" and STREAM.fullmatch(scope["path"])
        if not stream:
            await self.app(scope, receive, send)
            return
        with hub.listening(UUID(stream[1])) as bell:
            gone = asyncio.create_task(_disconnection(receive))
            gone.add_done_callback(lambda _: bell.set())
            try:
                await self._relay(scope, send, bell, gone)
            except asyncio.CancelledError:
                # The server stops without waiting for a listener that doesn't read.
                if not hub.closing:
                    raise
            finally:
                gone.cancel()

    async def _relay(
        self, scope: Message, send: Send, bell: asyncio.Event, gone: asyncio.Task[None]
    ) -> None:
        batch = await self._fetch(scope, dict(scope["headers"]).get(b"last-event-id", b""))
        headers = [pair for pair in batch.headers if pair[0] != b"content-length"]
        await send({"type": "http.response.start", "status": batch.status, "headers": headers})
        if batch.status != 200:
            await send({"type": "http.response.body", "body": batch.body})
            return
        await send({"type": "http.response.body", "body": b": open\n\n", "more_body": True})
        loop = asyncio.get_running_loop()
        # On a fixed beat, so that its timing tells nothing of events that this viewer can't see.
        beat = loop.time() + HEARTBEAT_SECONDS
        while batch.status == 200:
            if loop.time() >= beat:
                beat = loop.time() + HEARTBEAT_SECONDS
                batch.body += HEARTBEATS[scope["path"].startswith("/api/")]
            if batch.body:
                await send({"type": "http.response.body", "body": batch.body, "more_body": True})
            if not batch.header(b"stream-more") and not hub.closing:
                with suppress(TimeoutError):
                    await asyncio.wait_for(bell.wait(), beat - loop.time())
            if gone.done() or hub.closing:
                break
            bell.clear()
            batch = await self._fetch(scope, batch.header(b"stream-cursor"))
        await send({"type": "http.response.body"})

    async def _fetch(self, scope: Message, cursor: bytes) -> Batch:
        batch = Batch()

        async def no_body() -> Message:
            return {"type": "http.request"}

        async def collect(message: Message) -> None:
            batch.status = message.get("status", batch.status)
            batch.headers += message.get("headers", [])
            batch.body += message.get("body", b"")

        dropped = (b"last-event-id", b"accept-encoding")
        headers = [pair for pair in scope["headers"] if pair[0] not in dropped]
        await self.app(
            {**scope, "headers": [*headers, (b"last-event-id", cursor)]}, no_body, collect
        )
        return batch


async def _disconnection(receive: Receive) -> None:
    while (await receive())["type"] != "http.disconnect":
        pass
