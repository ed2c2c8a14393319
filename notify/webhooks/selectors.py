"""Webhooks and their last results, for GMs."""

from datetime import datetime
from uuid import UUID

import httpx
from django.db.models import Count, Prefetch, Q
from pydantic import Field

from campaigns.access.audience import secret
from campaigns.access.viewers import Viewer, found
from notify.models import Delivery, DeliveryState, Webhook, WebhookFormat, WebhookScope
from rules.values.model import Model

SHOWN = 5


class DeliveryView(Model):
    id: UUID = Field(description="The `webhook-id` header of a signed delivery.")
    event: UUID | None = Field(description="Null for a test.")
    state: DeliveryState
    tries: int
    result: str = Field(description="What came of the last try.")
    at: datetime = Field(description="When that was.")


class WebhookView(Model):
    id: UUID
    host: str = Field(description="The rest of its URL may be a password, and is never shown.")
    format: WebhookFormat
    sends: WebhookScope
    signing_secret: str | None = secret("For `json`. A read-only token doesn't get it.")
    stopped: str | None = Field(description="Why, if it has. A test starts it again.")
    waiting: int = Field(description="How many deliveries are yet to be made.")
    next_try: datetime | None
    results: tuple[DeliveryView, ...] = Field(description="The last few, the newest first.")


def webhooks_of(viewer: Viewer, *, secrets: bool = True) -> list[WebhookView]:
    viewer.require_gm("see the webhooks")
    tried = Delivery.objects.filter(tries__gt=0).order_by("-at")[:SHOWN]
    webhooks = viewer.campaign.webhooks.order_by("created").annotate(
        waiting=Count("deliveries", filter=Q(deliveries__state=DeliveryState.WAITING))
    )
    return [
        _view(each, each.waiting, each.tried, secrets)
        for each in webhooks.prefetch_related(Prefetch("deliveries", tried, to_attr="tried"))
    ]


def webhook_in(viewer: Viewer, webhook_id: UUID, *, secrets: bool = True) -> WebhookView:
    seen = webhooks_of(viewer, secrets=secrets) if viewer.gm else ()
    return found(next((each for each in seen if each.id == webhook_id), None))


def _view(webhook: Webhook, waiting: int, tried: list[Delivery], secrets: bool) -> WebhookView:
    signs = webhook.format == WebhookFormat.JSON
    return WebhookView(
        id=webhook.id,
        host=httpx.URL(webhook.url).host,
        format=WebhookFormat(webhook.format),
        sends=WebhookScope(webhook.sends),
        signing_secret=webhook.secret if signs and secrets else None,
        stopped=webhook.stopped or None,
        waiting=waiting,
        next_try=max(webhook.due, webhook.held_until) if waiting else None,
        results=tuple(
            DeliveryView(
                id=each.id,
                event=each.event_id,
                state=DeliveryState(each.state),
                tries=each.tries,
                result=each.result,
                at=each.at,
            )
            for each in tried
        ),
    )
