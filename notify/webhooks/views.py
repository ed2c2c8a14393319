"""The webhooks' panel under Settings."""

from uuid import UUID

from django.http import HttpResponse
from django.urls import path

from accounts.models import SignedIn
from campaigns.access.viewers import Viewer
from notify.models import WebhookFormat, WebhookScope
from notify.webhooks import services
from notify.webhooks.selectors import webhooks_of
from rules.values.model import Json
from web.bodies import read_form
from web.pages import done, submission


def panel(viewer: Viewer) -> Json:
    return {
        "webhooks": webhooks_of(viewer) if viewer.gm else (),
        "webhook_formats": WebhookFormat.choices,
        "webhook_scopes": WebhookScope.choices,
    }


@submission
def add(request: SignedIn, campaign_id: UUID) -> HttpResponse:
    services.add_webhook(request.user, campaign_id, read_form(request, services.NewWebhook))
    return done(request)


@submission
def send_test(request: SignedIn, webhook_id: UUID) -> HttpResponse:
    services.send_test(request.user, webhook_id)
    return done(request)


@submission
def remove(request: SignedIn, webhook_id: UUID) -> HttpResponse:
    services.remove_webhook(request.user, webhook_id)
    return done(request)


urlpatterns = [
    path("campaigns/<uuid:campaign_id>/webhooks/", add, name="add_webhook"),
    path("webhooks/<uuid:webhook_id>/test/", send_test, name="test_webhook"),
    path("webhooks/<uuid:webhook_id>/remove/", remove, name="remove_webhook"),
]
