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
from transfer.archive.importing import TOO_MUCH_JSON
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
                if await _is_too_long_for_json(scope, body, receive):
                    await _refuse(send, 413, TOO_MUCH_JSON)
                    return
                if await _worth_reading(scope) and not await _arrived(body, receive, send):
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
    return length <= _largest_body(scope) and await asyncio.to_thread(_signed_in, scope)


def _largest_body(scope: Message) -> int:
    try:
        return largest_body(resolve(scope["path"]).func)
    except Resolver404:
        return 0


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


async def _is_too_long_for_json(scope: Message, body: Spool, receive: Receive) -> bool:
    """Only an archive may be. One that isn't labelled so is known by its first bytes."""
    length, kind = announced_length(scope), dict(scope["headers"]).get(b"content-type", b"").lower()
    labelled = b"zip" in kind or b"multipart" in kind
    if labelled or length <= LARGEST_FILE or length > _largest_body(scope):
        return False
    start = b""
    with suppress(TimeoutError):
        async with asyncio.timeout(PEEK_SECONDS):
            start = (await receive()).get("body", b"")
    await body.write(start)
    return not (start and ZIP_MARK.startswith(start[: len(ZIP_MARK)]))


async def _arrived(body: Spool, receive: Receive, send: Send) -> bool:
    """If it doesn't, the client has gone or is told why."""
    try:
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
