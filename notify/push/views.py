"""The account's Notifications page, and what every open page asks of the inbox."""

from django.http import HttpResponse, JsonResponse
from django.shortcuts import render
from django.urls import path
from django.utils import timezone
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_safe

from accounts.models import SignedIn
from notify.models import PushNotice
from notify.push import encryption, notices, services
from web.bodies import read_form
from web.pages import done, submission

IN_SIGHT = "In-Sight"
"""Sent by a page that is being looked at. Another site's link or picture can't send a header."""


@require_safe
@never_cache
def waiting(request: SignedIn) -> HttpResponse:
    now, keys = timezone.now(), list(notices.inbox_of(request.user))
    if IN_SIGHT in request.headers and notices.available():
        notices.note_seen(request.user, keys, now)
    push = services.state_of(request.session)
    renew = {"renew_with": encryption.public_key()} if push == "lapsed" else {}
    return JsonResponse({"waiting": keys, **renew})


@require_safe
def notifications(request: SignedIn) -> HttpResponse:
    subscription = services.subscription_of(request.session).first()
    context = {
        "key": notices.available() and encryption.public_key(),
        "subscription": subscription,
        "testing": subscription and subscription.notices.filter(key=PushNotice.TEST).exists(),
    }
    return render(request, "notify/notifications.html", context)


@submission
def subscribe(request: SignedIn) -> HttpResponse:
    services.subscribe(request.user, request.session, read_form(request, services.NewSubscription))
    return done(request)


@submission
def unsubscribe(request: SignedIn) -> HttpResponse:
    services.unsubscribe(request.session)
    return done(request)


@submission
def send_test(request: SignedIn) -> HttpResponse:
    services.send_test(request.session)
    return done(request)


urlpatterns = [
    path("waiting/", waiting, name="waiting"),
    path("account/notifications/", notifications, name="notifications"),
    path("account/push/on/", subscribe, name="start_push"),
    path("account/push/off/", unsubscribe, name="stop_push"),
    path("account/push/test/", send_test, name="test_push"),
]
