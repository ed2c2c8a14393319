"""Long work has threads of its own, so that it queues behind its own kind and never before play."""

import re
from typing import Any

from a2wsgi import WSGIMiddleware

from campaigns.live.asgi import Message, Receive, Send
from config.hosting.intake.buffering import BODY, announced_length

PLAY_THREADS = 4
LONG_WORK_THREADS = 2
LONG_WORK = {
    "exports": r"GET (/api/v1)?/(campaigns|scenes)/.*/export/",
    "campaign imports": r"POST (/api/v1)?/campaigns/import/",
    "deletions": r"DELETE /api/v1/campaigns/[^/]+/"
    r"|POST (/api/v1/me|/account|/(accounts|campaigns)/[^/]+)/delete/",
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
        def with_body(environ: Any, start_response: Any) -> Any:
            return wsgi(environ | {"wsgi.input": environ["asgi.scope"][BODY]}, start_response)

        sizes = {"play": PLAY_THREADS} | dict.fromkeys(
            [*LONG_WORK, "long texts"], LONG_WORK_THREADS
        )
        # With no limit to its queue, a thread never waits to hand over its answer.
        self.pools: dict[str, Any] = {
            name: WSGIMiddleware(with_body, size, send_queue_size=0) for name, size in sizes.items()
        }

    async def __call__(self, scope: Message, receive: Receive, send: Send) -> None:
        pool = pool_for(scope["method"], scope["path"], announced_length(scope))
        await self.pools[pool](scope, receive, send)
