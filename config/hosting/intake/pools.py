"""Long work has threads of its own, so that it queues behind its own kind and never before play."""

import asyncio
import re
from collections.abc import Iterator
from contextlib import closing
from functools import partial
from typing import Any
from weakref import WeakValueDictionary

from a2wsgi import WSGIMiddleware
from django.conf import settings
from django.http.cookie import parse_cookie

from campaigns.live.asgi import Message, Receive, Send
from config.hosting.intake.buffering import BODY, announced_length
from web.problems import MB

PLAY_THREADS = 4
LONG_WORK_THREADS = 2
THREADS_FOR_ONE_CALLER = 2
LONG_WORK = {
    "static files": r"GET /static/.*",
    "pictures": r"GET (/api/v1)?/pictures/.*",
    "picture uploads": r"POST (/api/v1)?/campaigns/[^/]+/pictures/(add/)?",
    "exports": r"GET (/api/v1)?/(campaigns|scenes)/.*/(export|archive)/",
    "campaign imports": r"POST (/api/v1)?/campaigns/([^/]+/pages/)?import/",
    "deletions": r"DELETE /api/v1/campaigns/[^/]+/"
    r"|POST (/api/v1/me|/account|/(accounts|campaigns)/[^/]+)/delete/",
    "forecasts": r"POST /api/v1/(campaigns|encounters)/[^/]+/forecast/",
    "forecasts on pages": r"POST /(campaigns|encounters)/[^/]+/forecast/",
    "sheet imports and searches": r"\w+ (/api/v1)?/campaigns/.*/(import(/preview|/save)?|search)/",
}
"""Each pool, and the methods and paths that it takes."""
LONG_BODY = 16 * 1024
"""Any other request with a body of this size goes to the pool for long texts."""


def pool_for(method: str, path: str, length: int = 0) -> str:
    line = f"{'GET' if method == 'HEAD' else method} {path}"
    usual = "play" if length < LONG_BODY else "long texts"
    return next((name for name, routes in LONG_WORK.items() if re.fullmatch(routes, line)), usual)


class ThreadPools:
    def __init__(self, wsgi: Any) -> None:
        sizes = dict.fromkeys([*LONG_WORK, "long texts"], LONG_WORK_THREADS)
        sizes["play"] = PLAY_THREADS
        app: Any = partial(_answer, wsgi)
        # With no limit to its queue, a thread never waits to hand over its answer. An archive is
        # too large for memory, so it waits for the spool.
        self.pools: dict[str, Any] = {
            name: WSGIMiddleware(app, size, send_queue_size=4 if name == "exports" else 0)
            for name, size in sizes.items()
        }
        self.shares: WeakValueDictionary[object, asyncio.Semaphore] = WeakValueDictionary()

    async def __call__(self, scope: Message, receive: Receive, send: Send) -> None:
        pool = pool_for(scope["method"], scope["path"], announced_length(scope))
        share = asyncio.Semaphore(THREADS_FOR_ONE_CALLER)
        async with self.shares.setdefault((pool, _caller(scope)), share):
            await self.pools[pool](scope, receive, send)


def _caller(scope: Message) -> object:
    """Their token or their session, and without either their address."""
    headers = dict(scope["headers"])
    cookies = parse_cookie(headers.get(b"cookie", b"").decode("latin-1"))
    address, _ = scope.get("client") or (None, None)
    return headers.get(b"authorization") or cookies.get(settings.SESSION_COOKIE_NAME) or address


def _answer(wsgi: Any, environ: Any, start_response: Any) -> Iterator[bytes]:
    """Django reads a file by 4 kB, and each piece would cost a turn of the event loop."""
    environ["wsgi.input"] = environ["asgi.scope"][BODY]
    pieces, size = [], 0
    with closing(wsgi(environ, start_response)) as response:
        for piece in response:
            pieces.append(piece)
            if (size := size + len(piece)) >= MB:
                yield b"".join(pieces)
                pieces, size = [], 0
    yield b"".join(pieces)
