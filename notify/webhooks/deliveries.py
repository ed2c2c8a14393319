"""Following each log into the table of deliveries, and sending those in order."""

from datetime import timedelta
from uuid import UUID

from django.db import transaction
from django.db.models import Exists, F, OuterRef, Q
from django.utils import timezone

from accounts.models import User
from campaigns import registry
from campaigns.access.viewers import Viewer
from campaigns.log.reading import EventView, project_events, readable
from campaigns.models import Event, Role
from notify.models import Delivery, DeliveryState, Webhook, WebhookFormat, WebhookScope
from notify.webhooks import calls, discord, signed
from notify.webhooks.calls import Result

FORMATS = {WebhookFormat.DISCORD.value: discord.pack, WebhookFormat.JSON.value: signed.pack}
BACK_OFF = (5, 30, 5 * 60, 30 * 60, 2 * 3600, 6 * 3600, 16 * 3600)
"""Seconds before each further try."""
LEASE = timedelta(minutes=1)
"""How long a worker that died while sending keeps the others away."""
GONE = (404, 410)
UNWANTED = (400, 413, 415, 422)
"""The receiver objects to this message. Trying again would only hold up the rest."""
BOOKKEEPING = ("sheet", "character", "campaign", "member", "webhook", "post_edit")
BATCH = 200
KEPT = 50
TEST = "This is a test of the webhook."


def due() -> list[UUID]:
    """The webhooks that have something to queue or to send, the longest unattended first."""
    waiting = Delivery.objects.filter(webhook=OuterRef("id"), state=DeliveryState.WAITING)
    behind = Q(cursor__lt=F("campaign__events_logged"))
    webhooks = Webhook.objects.filter(behind | (_ready() & Exists(waiting)), stopped="")
    return list(webhooks.order_by("due").values_list("id", flat=True))


def _ready() -> Q:
    now = timezone.now()
    return Q(stopped="", due__lte=now, held_until__lte=now)


def attend_to(webhook_id: UUID) -> bool:
    """Queue what is new and send one message. True if more may be waiting."""
    row = Webhook.objects.filter(id=webhook_id, stopped="")
    webhook = row.select_related("campaign").first()
    if webhook is None:
        return False
    if webhook.cursor < webhook.campaign.events_logged:
        _follow(webhook)
    if not webhook.deliveries.filter(state=DeliveryState.WAITING).exists():
        return False
    # Of several workers, the one that takes the lease sends. It holds no lock meanwhile.
    leased = row.filter(_ready()).update(held_until=timezone.now() + LEASE)
    return bool(leased) and _send_next(webhook)


def _spectator(webhook: Webhook) -> Viewer:
    """A stranger, whom no whisper or private roll can be meant for."""
    return Viewer(User(), webhook.campaign, Role.SPECTATOR)


def _follow(webhook: Webhook) -> None:
    end = min(webhook.campaign.events_logged, webhook.cursor + BATCH)
    viewer = _spectator(webhook)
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
    return webhook.sends == WebhookScope.EVERYTHING or kind not in BOOKKEEPING


def _send_next(webhook: Webhook) -> bool:
    waiting = webhook.deliveries.filter(state=DeliveryState.WAITING)
    in_order = waiting.order_by(F("event__number").asc(nulls_first=True), "at")
    batch = list(in_order.select_related("event__actor", "event__undoes")[: discord.EMBEDS])
    events = _as_seen_now(webhook, batch)
    if withdrawn := [each.id for each in batch if each.id not in events]:
        waiting.filter(id__in=withdrawn).delete()
    if not webhook.campaign.current_members().filter(user=webhook.maker_id).exists():
        _settle(webhook, stopped="The GM who added it has left the campaign.")
        return False
    if not events:
        _settle(webhook)
        return bool(batch)
    parcel = FORMATS[webhook.format](webhook, events)
    sent = [each for each in batch if each.id in events][: parcel.count]
    _record(webhook, sent, calls.post(parcel))
    return len(batch) > len(sent) or len(batch) == discord.EMBEDS


def _as_seen_now(webhook: Webhook, batch: list[Delivery]) -> dict[UUID, EventView]:
    """By delivery. What the GM has redacted since it was queued is left out."""
    events = [each.event for each in batch if each.event]
    seen = {view.id: view for view in project_events(_spectator(webhook), events)}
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
def _record(webhook: Webhook, sent: list[Delivery], result: Result) -> None:
    tries = max(each.tries for each in sent) + 1
    state, stopped, back_off = DeliveryState.FAILED, "", 0
    if 200 <= result.status < 300:
        state = DeliveryState.DELIVERED
    elif result.status in GONE:
        stopped = f"The receiver says that it is gone: {result.text}."
    elif tries > len(BACK_OFF):
        stopped = f"{tries} tries in a row failed."
    elif result.status not in UNWANTED:
        state, back_off = DeliveryState.WAITING, BACK_OFF[tries - 1]
    rows = webhook.deliveries.filter(id__in=[each.id for each in sent])
    rows.update(state=state, tries=F("tries") + 1, result=result.text, at=timezone.now())
    _settle(webhook, stopped=stopped, back_off=back_off, pause=result.pause)
    past = webhook.deliveries.exclude(state=DeliveryState.WAITING).order_by("-at")
    webhook.deliveries.filter(id__in=list(past.values_list("id", flat=True)[KEPT:])).delete()


def _settle(webhook: Webhook, *, stopped: str = "", back_off: float = 0, pause: float = 0) -> None:
    """Give the lease back."""
    now = timezone.now()
    Webhook.objects.filter(id=webhook.id).update(
        stopped=stopped,
        due=now + timedelta(seconds=back_off),
        held_until=now + timedelta(seconds=pause),
    )
    if stopped:
        webhook.deliveries.filter(state=DeliveryState.WAITING).delete()
