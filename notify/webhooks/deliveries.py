"""Following each log into the table of deliveries, and sending those in order."""

from uuid import UUID

from django.db import transaction
from django.db.models import Exists, F, OuterRef, QuerySet
from django.utils import timezone

from campaigns import registry
from campaigns.access.viewers import spectator_of
from campaigns.log.reading import EventView, project_events, readable
from campaigns.models import Event
from notify.models import Delivery, DeliveryState, Webhook, WebhookFormat, WebhookScope
from notify.queue import Attempt, Queue
from notify.webhooks import discord, signed, transport
from notify.webhooks.transport import Result

FORMATS = {
    WebhookFormat.DISCORD.value: (discord.request_for, discord.is_final),
    WebhookFormat.JSON.value: (signed.request_for, signed.is_final),
}
BACK_OFF = (5, 30, 5 * 60, 30 * 60, 2 * 3600, 6 * 3600, 16 * 3600)
UNWANTED = (400, 413, 415, 422)
"""The receiver objects to this message. Trying again would only hold up the rest."""
EDITS = ("sheet", "template", "character", "campaign", "member", "webhook", "post_edit", "pin")
"""What a webhook for play leaves out. It is less than the log folds away, as released."""
BATCH = 200
KEPT = 50
TEST = "This is a test of the webhook."


def due() -> list[UUID]:
    """The webhooks that have something to queue or to send, the longest unattended first."""
    behind = Webhook.objects.filter(cursor__lt=F("campaign__events_logged"), stopped="")
    return list((behind | queue.due()).order_by("due").values_list("id", flat=True))


def send_next(webhook_id: UUID) -> bool:
    """Queue what is new and send one message. True if more may be waiting."""
    webhook = Webhook.objects.filter(id=webhook_id, stopped="").select_related("campaign").first()
    if webhook and webhook.cursor < webhook.campaign.events_logged:
        _queue_new_events(webhook)
    return queue.attempt(webhook_id)


def _with_deliveries() -> QuerySet[Webhook]:
    waiting = Delivery.objects.filter(webhook=OuterRef("id"), state=DeliveryState.WAITING)
    return Webhook.objects.filter(Exists(waiting), stopped="")


def _queue_new_events(webhook: Webhook) -> None:
    end = min(webhook.campaign.events_logged, webhook.cursor + BATCH)
    viewer = spectator_of(webhook.campaign)
    events = list(readable(viewer).filter(number__gt=webhook.cursor, number__lte=end))
    seen = {view.id: view for view in project_events(viewer, events)}
    wanted = [each for each in events if each.id in seen and _wants(webhook, each, seen[each.id])]
    with transaction.atomic():
        # Of several workers, the one that moves the cursor queues the events.
        if Webhook.objects.filter(id=webhook.id, cursor=webhook.cursor).update(cursor=end):
            Delivery.objects.bulk_create(Delivery(webhook=webhook, event=each) for each in wanted)


def _wants(webhook: Webhook, event: Event, view: EventView) -> bool:
    if webhook.sends == WebhookScope.ROLLS:
        undone = event.undoes.lines if event.undoes else ()
        rolls_undone = any(line.get("attached", [""])[0] == "rolls" for line in undone)
        return bool(view.data["rolls"]) or rolls_undone
    kind = (event.undoes or event).kind
    return webhook.sends == WebhookScope.EVERYTHING or kind not in EDITS


def _send(webhook: Webhook) -> Attempt:
    if not webhook.campaign.current_members().filter(user=webhook.maker_id).exists():
        _stop(webhook, "The GM who added it has left the campaign.")
        return Attempt()
    waiting = webhook.deliveries.filter(state=DeliveryState.WAITING)
    in_order = waiting.order_by(F("event__number").asc(nulls_first=True), "at")
    batch = list(in_order.select_related("event__actor", "event__undoes")[: discord.EMBEDS])
    if any(each.alone for each in batch):
        del batch[1:]
    events = _as_seen_now(webhook, batch)
    if withdrawn := [each.id for each in batch if each.id not in events]:
        waiting.filter(id__in=withdrawn).delete()
    if not events:
        return Attempt()
    request_for, is_final = FORMATS[webhook.format]
    request = request_for(webhook, events)
    result = transport.post(request)
    return _record(webhook, list(events)[: request.count], result, final=is_final(result))


def _as_seen_now(webhook: Webhook, batch: list[Delivery]) -> dict[UUID, EventView]:
    """By delivery. What the GM has redacted since it was queued is left out."""
    events = [each.event for each in batch if each.event]
    seen = {view.id: view for view in project_events(spectator_of(webhook.campaign), events)}
    return {
        each.id: seen[each.event_id] if each.event_id else _test_event(each)
        for each in batch
        if each.event_id is None or each.event_id in seen
    }


def _test_event(delivery: Delivery) -> EventView:
    return EventView(
        id=delivery.id,
        kind="test",
        at=delivery.at,
        actor=None,
        text=TEST,
        undone=False,
        undoes=None,
        redacted=False,
        can_undo=False,
        data={kind: [] for kind in registry.attachments},
        lines=(),
        redraws=[],
    )


@transaction.atomic
def _record(webhook: Webhook, sent: list[UUID], result: Result, *, final: bool) -> Attempt:
    rows = webhook.deliveries.filter(id__in=sent)
    unwanted = result.status in UNWANTED
    if unwanted and not final and len(sent) > 1:
        rows.update(alone=True)
        return Attempt(pause=result.pause)
    if 200 <= result.status < 300:
        state = DeliveryState.DELIVERED
    else:
        state = DeliveryState.FAILED if final or unwanted else DeliveryState.WAITING
    rows.update(state=state, tries=F("tries") + 1, result=result.text, at=timezone.now())
    if final:
        _stop(webhook, f"The receiver takes no more: {result.text.removesuffix('.')}.")
    past = webhook.deliveries.exclude(state=DeliveryState.WAITING).order_by("-at")
    webhook.deliveries.filter(id__in=list(past.values_list("id", flat=True)[KEPT:])).delete()
    return Attempt(retry=state == DeliveryState.WAITING, pause=result.pause)


def _give_up(webhook: Webhook) -> None:
    tried = webhook.deliveries.filter(state=DeliveryState.WAITING, tries__gt=0)
    tried.update(state=DeliveryState.FAILED)
    _stop(webhook, f"{len(BACK_OFF) + 1} tries in a row failed.")


@transaction.atomic
def _stop(webhook: Webhook, reason: str) -> None:
    Webhook.objects.filter(id=webhook.id).update(stopped=reason)
    webhook.deliveries.filter(state=DeliveryState.WAITING).delete()


queue = Queue(waiting=_with_deliveries, send=_send, give_up=_give_up, back_off=BACK_OFF)
