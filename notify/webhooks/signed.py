"""An event as plain JSON, signed by the Standard Webhooks convention."""

import hmac
import json
import secrets
import time
from base64 import b64decode, b64encode
from collections.abc import Mapping
from http import HTTPStatus
from uuid import UUID

import httpx

from campaigns.log.reading import EventView
from notify.models import Webhook
from notify.webhooks.transport import Result, WebhookRequest
from rules.values.model import Json

PREFIX = "whsec_"
MOST_BYTES = 256 * 1024
SHORTENED_TEXT = 10_000


def new_secret() -> str:
    return PREFIX + b64encode(secrets.token_bytes(32)).decode()


def request_for(webhook: Webhook, events: Mapping[UUID, EventView]) -> WebhookRequest:
    """The first event. Its delivery's id is the `webhook-id`, the same on every try."""
    delivery_id, event = next(iter(events.items()))
    body = _body(webhook, event, truncated=False)
    if len(body) > MOST_BYTES:
        body = _body(webhook, event.but(text=event.text[:SHORTENED_TEXT], data={}), truncated=True)
    now = int(time.time())
    key = b64decode(webhook.secret.removeprefix(PREFIX))
    signature = hmac.digest(key, f"{delivery_id}.{now}.".encode() + body, "sha256")
    headers = {
        "User-Agent": "Tenfold",
        "webhook-id": str(delivery_id),
        "webhook-timestamp": str(now),
        "webhook-signature": f"v1,{b64encode(signature).decode()}",
    }
    return WebhookRequest(httpx.URL(webhook.url), headers, body)


def is_final(result: Result) -> bool:
    """Whether the webhook stops. A 404 may be no more than a receiver being deployed."""
    return result.status == HTTPStatus.GONE


def _body(webhook: Webhook, event: EventView, *, truncated: bool) -> bytes:
    campaign, shown = webhook.campaign, event.stored()
    message: Json = {
        "type": f"event.{event.kind}",
        "timestamp": shown["at"],
        "data": {
            "campaign": {"id": str(campaign.id), "name": campaign.name},
            "event": shown,
            "truncated": truncated,
        },
    }
    return json.dumps(message, ensure_ascii=False, separators=(",", ":")).encode()
