"""Switching pushes on and off for the browser that asks."""

from typing import Literal

from cryptography.hazmat.primitives.asymmetric import ec
from django.conf import settings
from django.contrib.sessions.backends.base import SessionBase
from django.db import transaction
from django.db.models import Q, QuerySet
from django.utils import timezone
from django.utils.http import urlsafe_base64_decode
from pydantic import Field

from accounts.models import User
from notify.models import PushNotice, PushSubscription
from notify.push import notices
from notify.webhooks import guard
from rules.values.model import Model
from rules.values.refusals import BadInput, NotNow

LONGEST_ENDPOINT = 2000
MOST_BROWSERS = 10
WANTED = "wants_push"
"""In the session, so that it outlasts a subscription that lapses, but not a sign-out."""
OFF = "Pushes need HTTPS. Whoever runs this server can set TENFOLD_URL to an https:// address."


class NewSubscription(Model):
    endpoint: str = Field(max_length=LONGEST_ENDPOINT)
    p256dh: str = Field(max_length=100)
    auth: str = Field(max_length=30)


def subscription_of(session: SessionBase) -> QuerySet[PushSubscription]:
    return PushSubscription.objects.filter(session=session.session_key)


def state_of(session: SessionBase) -> Literal["off", "on", "lapsed"]:
    """It lapses when its service drops it, or a new password gives the session a new key."""
    if not (notices.available() and session.get(WANTED)):
        return "off"
    return "on" if subscription_of(session).exists() else "lapsed"


def subscribe(user: User, session: SessionBase, new: NewSubscription) -> None:
    """What waits already is no news, as they are looking at a page."""
    if not notices.available():
        raise NotNow(OFF)
    endpoint = _read_endpoint(new.endpoint)
    _check_keys(new)
    waiting = notices.inbox_of(user)
    with transaction.atomic():
        User.objects.select_for_update(no_key=True).get(id=user.id)
        # A browser has one address, which is theirs who signed in there last.
        everyones = PushSubscription.objects
        everyones.filter(Q(session=session.session_key) | Q(endpoint=endpoint)).delete()
        newest = everyones.filter(user=user).order_by("-created").values_list("id", flat=True)
        everyones.filter(id__in=list(newest[MOST_BROWSERS - 1 :])).delete()
        made = everyones.create(
            user=user,
            session_id=str(session.session_key),
            endpoint=endpoint,
            p256dh=new.p256dh,
            auth=new.auth,
        )
        PushNotice.objects.bulk_create(PushNotice(subscription=made, key=key) for key in waiting)
    session[WANTED] = True


def _read_endpoint(text: str) -> str:
    try:
        url = guard.read_url(text)
    except BadInput as refusal:
        cause = f"A push service's address is checked as a webhook's is. {refusal.message}"
        raise BadInput(cause, field="endpoint") from None
    if url.scheme != "https" and not settings.PRIVATE_WEBHOOKS:
        raise BadInput("A push service's address starts with https://.", field="endpoint")
    return str(url)


def _check_keys(new: NewSubscription) -> None:
    try:
        point = urlsafe_base64_decode(new.p256dh)
        ec.EllipticCurvePublicKey.from_encoded_point(ec.SECP256R1(), point)
        sound = len(point) == 65 and len(urlsafe_base64_decode(new.auth)) == 16
    except ValueError:
        sound = False
    if not sound:
        raise BadInput("This browser's keys for pushes are not as RFC 8291 has them.")


def unsubscribe(session: SessionBase) -> None:
    subscription_of(session).delete()
    session.pop(WANTED, None)


@transaction.atomic
def send_test(session: SessionBase) -> None:
    """It cuts a back-off short, but not a pause that the service has asked for."""
    stored, now = subscription_of(session), timezone.now()
    if not stored.update(due=now, failure=""):
        raise NotNow("Pushes are off in this browser. Switch them on first.")
    stored.get().notices.get_or_create(key=PushNotice.TEST, defaults={"due": now})
