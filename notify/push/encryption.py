"""A push as its service takes it: encrypted (RFC 8291) and signed (RFC 8292)."""

import time
from urllib.parse import urlsplit

import http_ece
import httpx
from cryptography.hazmat.primitives.asymmetric import ec
from cryptography.hazmat.primitives.serialization import Encoding, PublicFormat
from django.conf import settings
from django.utils.http import urlsafe_base64_decode, urlsafe_base64_encode
from py_vapid import Vapid

from notify.models import PushKey, PushSubscription
from notify.webhooks.transport import WebhookRequest

KEPT_SECONDS = 12 * 60 * 60
"""How long a service keeps a push for a device that is off, and how long its signature lasts."""


def _new_key() -> str:
    pem: bytes = Vapid(ec.generate_private_key(ec.SECP256R1())).private_pem()
    return pem.decode()


def _signer() -> Vapid:
    """Of workers that make a key at once, all end up with the one that was stored first."""
    stored = PushKey.objects.first()
    if stored is None:
        stored, _ = PushKey.objects.get_or_create(id=1, defaults={"private_pem": _new_key()})
    signer = Vapid.from_pem(stored.private_pem.encode())
    signer.conf["no-strict"] = True  # Or it refuses a contact whose host has no dot.
    return signer


def public_key() -> str:
    """What a browser subscribes with."""
    point = _signer().public_key.public_bytes(Encoding.X962, PublicFormat.UncompressedPoint)
    return urlsafe_base64_encode(point)


def request_for(subscription: PushSubscription, message: bytes) -> WebhookRequest:
    url = httpx.URL(subscription.endpoint)
    claims = {
        "aud": f"{url.scheme}://{url.netloc.decode()}",
        "sub": f"https://{urlsplit(settings.PUBLIC_URL).hostname}",
        "exp": int(time.time()) + KEPT_SECONDS,
    }
    headers = {
        **_signer().sign(claims),
        "Content-Type": "application/octet-stream",
        "Content-Encoding": "aes128gcm",
        "TTL": str(KEPT_SECONDS),
        "Urgency": "high",
        # A device that was off gets only the newest.
        "Topic": "tenfold0",
    }
    body = http_ece.encrypt(
        message,
        private_key=ec.generate_private_key(ec.SECP256R1()),
        dh=urlsafe_base64_decode(subscription.p256dh),
        auth_secret=urlsafe_base64_decode(subscription.auth),
    )
    return WebhookRequest(url, headers, body)
