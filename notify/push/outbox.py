"""Sending pushes through the queue. All that is new to one browser goes in one message."""

import logging
from collections.abc import Collection
from uuid import UUID

from django.db.models import Exists, OuterRef, QuerySet
from django.urls import reverse
from django.utils import timezone

from notify.models import PushNotice, PushSubscription
from notify.push import encryption, notices
from notify.queue import Attempt, Queue
from notify.webhooks import transport
from rules.values.model import Model

BACK_OFF = (5, 30, 5 * 60, 30 * 60, 2 * 3600)
GONE = (404, 410)
REFUSED = (400, 401, 403, 413)
"""The service objects to this message, or to its signature. It would again."""
# In characters. However they are encoded, a message stays under the 4 kB that all services take.
LONGEST_TITLE, LONGEST_TEXT = 100, 300

log = logging.getLogger(__name__)


class Message(Model):
    """What `service-worker.js` shows."""

    title: str
    body: str
    url: str
    waiting: int


def users_due() -> set[UUID]:
    return set(queue.due().values_list("user", flat=True))


def send_next(user_id: UUID) -> bool:
    """True if more may be waiting."""
    subscription = queue.due().filter(user=user_id).order_by("due").first()
    return subscription is not None and queue.attempt(subscription.id)


def _ready() -> QuerySet[PushNotice]:
    return PushNotice.objects.filter(due__lte=timezone.now())


def _with_news() -> QuerySet[PushSubscription]:
    return PushSubscription.objects.filter(Exists(_ready().filter(subscription=OuterRef("id"))))


def _cut(text: str, longest: int) -> str:
    return text if len(text) <= longest else f"{text[: longest - 1]}…"


def _compose(subscription: PushSubscription, keys: Collection[str]) -> Message | None:
    """From the inbox as it is now, so what was answered, undone or hidden meanwhile is left out."""
    inbox = notices.inbox_of(subscription.user)
    if news := [each for key, each in inbox.items() if key in keys]:
        more = f"\nAnd {len(inbox) - 1} more waiting on you." if len(inbox) > 1 else ""
        return Message(
            title=_cut(news[0].campaign_name, LONGEST_TITLE),
            body=_cut(news[0].text, LONGEST_TEXT) + more,
            url=reverse("home") if news[1:] else news[0].url,
            waiting=len(inbox),
        )
    if PushNotice.TEST in keys:
        body = "This is how you will hear that a game waits on you."
        return Message(title="Tenfold", body=body, url=reverse("home"), waiting=len(inbox))
    return None


def _send(subscription: PushSubscription) -> Attempt:
    stored = PushSubscription.objects.filter(id=subscription.id)
    if not notices.still_signed_in(subscription):
        stored.delete()
        return Attempt()
    ready = dict(_ready().filter(subscription=subscription).values_list("key", "id"))
    sent = PushNotice.objects.filter(id__in=ready.values())
    message = _compose(subscription, ready)
    if message is None:
        sent.delete()
        return Attempt()
    body = message.model_dump_json().encode()
    result = transport.post(encryption.request_for(subscription, body))
    if result.status in GONE:
        stored.delete()
        return Attempt()
    arrived = 200 <= result.status < 300
    stored.update(failure="" if arrived else result.text)
    if not arrived:
        log.warning("A push was not sent: %s", result.text)
    retry = not arrived and result.status not in REFUSED
    if not retry:
        _finish(sent)
    return Attempt(retry=retry, pause=result.pause)


def _finish(sent: QuerySet[PushNotice]) -> None:
    sent.filter(key=PushNotice.TEST).delete()
    sent.update(due=None)


def _give_up(subscription: PushSubscription) -> None:
    """The subscription stays, as it may be this server that is cut off."""
    _finish(_ready().filter(subscription=subscription))


queue = Queue(waiting=_with_news, send=_send, give_up=_give_up, back_off=BACK_OFF)
