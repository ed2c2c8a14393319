from uuid import UUID

from django.urls import path
from rest_framework.request import Request

from accounts.models import Token, User
from campaigns.access.viewers import campaign_of, viewer_of
from notify.models import Webhook
from notify.webhooks import services
from notify.webhooks.selectors import WebhookView, webhook_in, webhooks_of
from web.api.routes import Operation, created, resource
from web.paging import Page, Paging, page_of


def _may_write(request: Request) -> bool:
    return isinstance(request.auth, Token) and not request.auth.read_only


def list_webhooks(
    request: Request, user: User, campaign_id: UUID, query: Paging
) -> Page[WebhookView]:
    """For GMs: the campaign's webhooks, with their last results."""
    viewer = viewer_of(user, campaign_id)
    return page_of(request, webhooks_of(viewer, secrets=_may_write(request)), query)


def add_webhook(user: User, campaign_id: UUID, body: services.NewWebhook) -> WebhookView:
    """Send what a spectator sees to a URL, from now on."""
    return services.add_webhook(user, campaign_id, body)


def get_webhook(request: Request, user: User, webhook_id: UUID) -> WebhookView:
    """A webhook, with its last results."""
    viewer = viewer_of(user, campaign_of(Webhook, webhook_id))
    return webhook_in(viewer, webhook_id, secrets=_may_write(request))


def remove_webhook(user: User, webhook_id: UUID) -> None:
    """Remove it, with whatever it has yet to deliver."""
    services.remove_webhook(user, webhook_id)


def test_webhook(user: User, webhook_id: UUID) -> WebhookView:
    """Queue a test message, and start a stopped webhook again. Read it again for the result."""
    return services.send_test(user, webhook_id)


webhooks = resource(get=list_webhooks, post=created(add_webhook))
ONE = "webhooks/<uuid:webhook_id>/"

urlpatterns = [
    path("campaigns/<uuid:campaign_id>/webhooks/", webhooks, name="webhooks"),
    path(ONE, resource(get=get_webhook, delete=remove_webhook), name="webhook"),
    path(f"{ONE}test/", resource(post=Operation(test_webhook, status=202)), name="test_webhook"),
]
