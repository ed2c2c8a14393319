from django.conf import settings

from campaigns.live.asgi import App, Message, Receive, Send


class BehindTls:
    """TLS ends at the proxy. Trusting that spares a redirect loop if it names no protocol."""

    def __init__(self, app: App) -> None:
        self.app = app

    async def __call__(self, scope: Message, receive: Receive, send: Send) -> None:
        if settings.SECURE_SSL_REDIRECT:
            plain = (b"x-forwarded-proto", b"http") in scope["headers"]
            scope["scheme"] = "http" if plain else "https"
        await self.app(scope, receive, send)
