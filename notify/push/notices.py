"""Finding what newly waits on a subscriber. The worker does it, so no move waits for it."""

from collections.abc import Collection
from contextlib import suppress
from datetime import datetime, timedelta
from hashlib import blake2s
from uuid import UUID

from django.conf import settings
from django.contrib.auth import get_user
from django.contrib.sessions.backends.db import SessionStore
from django.db import IntegrityError, transaction
from django.db.models import F, Q, QuerySet, Sum
from django.http import HttpRequest
from django.utils import timezone

from accounts.models import User
from campaigns.access.viewers import viewers_of
from campaigns.inbox import waiting_on
from campaigns.live.presence import is_here
from campaigns.registry import Waiting
from notify.models import PushNotice, PushSubscription

SOONEST_CHECK = timedelta(seconds=2)
LATEST_CHECK = timedelta(minutes=2)
"""For what comes with time alone, and no event."""
TIME_TO_SEE = timedelta(seconds=10)
"""How long a page that seems to be open has to show an entry, before it is pushed."""
BATCH = 20


def available() -> bool:
    return str(settings.PUBLIC_URL).startswith("https://")


def inbox_of(user: User) -> dict[str, Waiting]:
    """By keys that hold none of the text, as they are stored."""
    waits = waiting_on(viewers_of(user))
    return {blake2s(each.key.encode(), digest_size=16).hexdigest(): each for each in waits}


def due() -> QuerySet[PushSubscription, tuple[UUID, datetime, int]]:
    """Each one's id, its last check, and how many events its user's campaigns have now."""
    now = timezone.now()
    events = Sum("user__memberships__campaign__events_logged", default=0)
    rested = PushSubscription.objects.filter(checked__lte=now - SOONEST_CHECK)
    behind = ~Q(events=F("events_checked")) | Q(checked__lte=now - LATEST_CHECK)
    return rested.annotate(events=events).filter(behind).values_list("id", "checked", "events")


def check_next() -> bool:
    """True if more may be due."""
    found = list(due().order_by("checked")[:BATCH])
    for key, checked, events in found:
        # Of several workers, the one that notes the check makes it.
        row = PushSubscription.objects.filter(id=key)
        if row.filter(checked=checked).update(checked=timezone.now(), events_checked=events):
            for subscription in row.select_related("user"):
                _check(subscription)
    return len(found) == BATCH


def still_signed_in(subscription: PushSubscription) -> bool:
    """As Django would judge the browser's next request: a new password or old age ends it."""
    request = HttpRequest()
    request.session = SessionStore(subscription.session_id)
    return get_user(request).pk == subscription.user_id


def _check(subscription: PushSubscription) -> None:
    if not still_signed_in(subscription):
        subscription.delete()
        return
    now, inbox = timezone.now(), inbox_of(subscription.user)
    known = set(subscription.notices.values_list("key", flat=True))
    if known == inbox.keys():
        return
    here = {each.campaign_id for each in subscription.user.memberships.all() if is_here(each)}
    new = [
        PushNotice(
            subscription=subscription,
            key=key,
            due=now + TIME_TO_SEE if each.campaign in here else now,
        )
        for key, each in inbox.items()
        if key not in known
    ]
    with suppress(IntegrityError), transaction.atomic():  # It may have ended meanwhile.
        _forget_all_but(inbox, [subscription.id], now)
        PushNotice.objects.bulk_create(new, ignore_conflicts=True)


def note_seen(user: User, keys: Collection[str], as_of: datetime) -> None:
    """A page in sight has shown this inbox, so none of it is pushed to any of their devices."""
    subscriptions = list(PushSubscription.objects.filter(user=user).values_list("id", flat=True))
    notices = PushNotice.objects.filter(subscription__in=subscriptions)
    settled = {(each, key, None) for each in subscriptions for key in keys}
    if set(notices.values_list("subscription", "key", "due")) == settled:
        return
    with suppress(IntegrityError), transaction.atomic():
        _forget_all_but(keys, subscriptions, as_of)
        PushNotice.objects.bulk_create(
            [PushNotice(subscription_id=each, key=key) for each in subscriptions for key in keys],
            update_conflicts=True,
            update_fields=["due"],
            unique_fields=["subscription", "key"],
        )


def _forget_all_but(keys: Collection[str], subscriptions: list[UUID], as_of: datetime) -> None:
    """So that the same is news when it comes again. A newer reading of the inbox stands."""
    older = PushNotice.objects.filter(subscription__in=subscriptions, created__lt=as_of)
    older.exclude(key__in=[*keys, PushNotice.TEST]).delete()
