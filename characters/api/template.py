from uuid import UUID

from django.urls import path

from accounts.models import User
from campaigns.access.viewers import viewer_of
from characters.sheets import template as service
from rules.sheets.template import SheetTemplate
from rules.values.model import Json
from web.api.routes import Operation, resource


def get_template(user: User, campaign_id: UUID) -> SheetTemplate:
    """What the campaign adds to every sheet, renames or hides."""
    return viewer_of(user, campaign_id).campaign.template


def change_template(user: User, campaign_id: UUID, body: Json) -> SheetTemplate:
    """A merge patch, for GMs. Taking a part out erases nothing on any sheet."""
    return service.change_template(user, campaign_id, body)


def load_supplied_template(
    user: User, campaign_id: UUID, body: service.Supplied
) -> service.LoadedTemplate:
    """For GMs: add one of the templates that come with Tenfold to the campaign's."""
    return service.load_supplied(user, campaign_id, body)


TEMPLATE = "campaigns/<uuid:campaign_id>/template/"

urlpatterns = [
    path(
        TEMPLATE,
        resource(get=get_template, patch=Operation(change_template, body=SheetTemplate)),
        name="template",
    ),
    path(f"{TEMPLATE}supplied/", resource(post=load_supplied_template), name="supplied-template"),
]
