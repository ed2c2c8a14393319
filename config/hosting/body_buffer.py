"""What happens to a request before it gets one of the few threads."""

from django.conf import settings

from campaigns.live.asgi import App, Message, Receive, Send
from web.problems import MB


class BodyBuffer:
    """Waits for the whole body, so that a few stalled uploads can't hold up everyone else."""

    def __init__(self, app: App) -> None:
        self.app = app

    async def __call__(self, scope: Message, receive: Receive, send: Send) -> None:
        headers = dict(scope["headers"])
        # TLS ends at the proxy. Trusting that spares a redirect loop if it names no protocol.
        if settings.SECURE_SSL_REDIRECT:
            scope["scheme"] = "http" if headers.get(b"x-forwarded-proto") == b"http" else "https"
        length = int(headers.get(b"content-length", 0))
        # A larger one is refused unread, unless it is an import.
        if not 0 < length <= MB:
            await self.app(scope, receive, send)
            return
        body = bytearray()
        while len(body) < length:
            message = await receive()
            if message["type"] == "http.disconnect":
                return
            body += message.get("body", b"")
            if not message.get("more_body"):
                break

        async def whole() -> Message:
            return {"type": "http.request", "body": bytes(body)}

        await self.app(scope, whole, send)
