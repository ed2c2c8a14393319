"""Adding, testing and removing webhooks. None of these sends anything: the worker does."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Annotated
from uuid import UUID

from django.utils import timezone
from pydantic import Field, StringConstraints

from accounts.models import User
from campaigns.access.viewers import campaign_of, found
from campaigns.log.writing import CampaignWrite, campaign_write
from campaigns.models import Undoer
from notify.models import DeliveryState, Webhook, WebhookFormat, WebhookScope
from notify.webhooks import discord, guard, signed
from notify.webhooks.selectors import WebhookView, webhook_in
from rules.values.model import Model
from rules.values.refusals import NotNow
from rules.visibility import to_all

MOST = 5
RECEIVERS = {WebhookFormat.DISCORD.value: "Discord", WebhookFormat.JSON.value: "another program"}


class NewWebhook(Model):
    url: Annotated[str, StringConstraints(strip_whitespace=True, min_length=1, max_length=2000)] = (
        Field(examples=["https://bot.example/tenfold"])
    )
    format: WebhookFormat | None = Field(
        None, description="Null is `discord` for one of Discord's URLs, and `json` for any other."
    )
    sends: WebhookScope = Field(
        WebhookScope.PLAY, description="`play` leaves out edits to sheets, settings and members."
    )


def add_webhook(user: User, campaign_id: UUID, new: NewWebhook) -> WebhookView:
    with campaign_write(user, campaign_id) as write:
        write.viewer.require_gm("add a webhook")
        url = guard.read_url(new.url)
        if write.campaign.webhooks.count() >= MOST:
            raise NotNow(f"A campaign has at most {MOST} webhooks. Remove one first.")
        usual = WebhookFormat.DISCORD if discord.is_discords(url) else WebhookFormat.JSON
        webhook = write.campaign.webhooks.create(
            maker=user,
            url=str(url),
            format=new.format or usual,
            sends=new.sends,
            secret=signed.new_secret(),
            cursor=write.campaign.events_logged,
        )
        # The players should know that their words leave the table.
        receiver = RECEIVERS[webhook.format]
        write.say(to_all(f"Added a webhook: what a spectator sees now goes to {receiver} too."))
        write.log("webhook", undoer=Undoer.NOBODY)
        return webhook_in(write.viewer, webhook.id)


@contextmanager
def _changing(user: User, webhook_id: UUID) -> Iterator[tuple[CampaignWrite, Webhook]]:
    with campaign_write(user, campaign_of(Webhook, webhook_id), even_archived=True) as write:
        webhook = write.campaign.webhooks.filter(id=webhook_id).first()
        yield write, found(webhook if write.viewer.gm else None)


def send_test(user: User, webhook_id: UUID) -> WebhookView:
    """A stopped webhook starts again, from now."""
    with _changing(user, webhook_id) as (write, webhook):
        changes: dict[str, object] = {"due": timezone.now(), "tries": 0}
        if webhook.stopped:
            changes |= {"stopped": "", "cursor": write.campaign.events_logged, "maker": user}
        Webhook.objects.filter(id=webhook.id).update(**changes)
        # Pressing again tries the same test again, with its back-off begun anew.
        if not webhook.deliveries.filter(event=None, state=DeliveryState.WAITING).update(tries=0):
            webhook.deliveries.create()
        return webhook_in(write.viewer, webhook.id)


def remove_webhook(user: User, webhook_id: UUID) -> None:
    with _changing(user, webhook_id) as (write, webhook):
        webhook.delete()
        write.say(to_all(f"Removed a webhook to {RECEIVERS[webhook.format]}."))
        write.log("webhook", undoer=Undoer.NOBODY)
