"""A request gets a thread once all of its body is here, and gives it back before it is answered."""

import asyncio
import errno
import io
import tempfile
from contextlib import suppress
from http import HTTPStatus
from typing import IO, Any

from a2wsgi.wsgi import build_environ
from django.conf import settings
from django.contrib.auth import SESSION_KEY
from django.contrib.sessions.backends.db import SessionStore
from django.core.handlers.wsgi import WSGIRequest
from django.db import OperationalError, connection
from django.urls import Resolver404, resolve
from rest_framework.exceptions import AuthenticationFailed

from accounts.tokens import BearerAuthentication
from campaigns.live.asgi import App, Message, Receive, Send
from config.hosting.intake.connections import IDLE_SECONDS
from transfer.archive.reading import LARGEST_FILE
from transfer.archive.zipped import ZIP_MARK
from web.disk import has_room
from web.problems import DISK_FULL, MB, Problem, largest_body

BODY = "tenfold.body"
CHUNK = 64 * 1024
PEEK_SECONDS = 0.5


class Spool:
    """Bytes on their way in or out: in memory up to 1 MB, and then in a temporary file."""

    def __init__(self) -> None:
        self.file = tempfile.SpooledTemporaryFile()  # noqa: SIM115
        self.size = 0

    async def write(self, data: bytes) -> None:
        self.size += len(data)
        if self.size <= MB:
            self.file.write(data)
        else:
            await asyncio.to_thread(self._write_large, data)

    def _write_large(self, data: bytes) -> None:
        # On a full disk it stays in memory, so that a campaign can still be exported.
        if has_room(tempfile.gettempdir(), len(data)):
            self.file.rollover()
        self.file.write(data)

    def rewound(self) -> IO[bytes]:
        self.file.seek(0)
        return self.file

    def __enter__(self) -> "Spool":
        return self

    def __exit__(self, *_: object) -> None:
        self.file.close()


class Buffering:
    """Its `app` finds the body as a file, in the scope."""

    def __init__(self, app: App) -> None:
        self.app = app

    async def __call__(self, scope: Message, receive: Receive, send: Send) -> None:
        start: Message = {}

        async def keep(message: Message) -> None:
            start.update(message if "status" in message else {})
            await answer.write(message.get("body", b""))

        with Spool() as answer:
            with Spool() as body:
                if await _worth_reading(scope) and not await _arrived(scope, body, receive, send):
                    return
                scope[BODY] = body.rewound()
                await self.app(scope, receive, keep)
            await send(start)
            file = answer.rewound()
            while len(chunk := file.read(CHUNK)) == CHUNK:
                await send({"type": "http.response.body", "body": chunk, "more_body": True})
                # `send` returns at once for a fast client, or for one that has gone.
                await asyncio.sleep(0)
            await send({"type": "http.response.body", "body": chunk})


def announced_length(scope: Message) -> int:
    return int(dict(scope["headers"]).get(b"content-length", 0))


async def _worth_reading(scope: Message) -> bool:
    """A body that isn't is left unread, and Django refuses the request by its headers."""
    length = announced_length(scope)
    if length <= settings.DATA_UPLOAD_MAX_MEMORY_SIZE:
        return length > 0
    try:
        view = resolve(scope["path"]).func
    except Resolver404:
        return False
    return length <= largest_body(view) and await asyncio.to_thread(_signed_in, scope)


def _signed_in(scope: Any) -> bool:
    """So that no stranger can fill the disk."""
    no_body: Any = io.BytesIO()
    request: Any = WSGIRequest(build_environ(scope, no_body))  # type: ignore[arg-type]
    try:
        if request.path.startswith("/api/"):
            return BearerAuthentication().authenticate(request) is not None
        return SESSION_KEY in SessionStore(request.COOKIES.get(settings.SESSION_COOKIE_NAME))
    except (AuthenticationFailed, OperationalError):
        return False
    finally:
        connection.close()


async def _is_mislabelled_archive(body: Spool, receive: Receive) -> bool:
    """Of a body that only an archive could be, and that isn't said to be one."""
    with suppress(TimeoutError):
        async with asyncio.timeout(PEEK_SECONDS):
            start = (await receive()).get("body", b"")
        await body.write(start)
        return bool(start) and ZIP_MARK.startswith(start[: len(ZIP_MARK)])
    return False


async def _arrived(scope: Message, body: Spool, receive: Receive, send: Send) -> bool:
    """If it doesn't, the client has gone or is told why."""
    kind = dict(scope["headers"]).get(b"content-type", b"").lower()
    doubtful = announced_length(scope) > LARGEST_FILE and not (b"zip" in kind or b"multi" in kind)
    try:
        if doubtful and not await _is_mislabelled_archive(body, receive):
            return True  # The import refuses it by its length.
        while True:
            async with asyncio.timeout(IDLE_SECONDS):
                message = await receive()
            await body.write(message.get("body", b""))
            if body.size > MB and not has_room(tempfile.gettempdir(), 0):
                raise OSError(errno.ENOSPC, DISK_FULL)
            if not message.get("more_body"):
                return bool(message["type"] == "http.request")
    except TimeoutError:
        await _refuse(send, 408, f"Nothing came for {IDLE_SECONDS} seconds.")
    except OSError:
        await _refuse(send, 503, DISK_FULL)
    return False


async def _refuse(send: Send, status: int, detail: str) -> None:
    problem = Problem(title=HTTPStatus(status).phrase, status=status, detail=detail)
    headers = [(b"content-type", b"application/problem+json"), (b"connection", b"close")]
    await send({"type": "http.response.start", "status": status, "headers": headers})
    await send({"type": "http.response.body", "body": problem.model_dump_json().encode()})
