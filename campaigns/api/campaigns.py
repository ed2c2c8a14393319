from uuid import UUID

from django.urls import path
from rest_framework.request import Request

from accounts.models import User
from campaigns import services
from campaigns.access.viewers import viewer_of, viewers_of
from campaigns.selectors import CampaignSummary, CampaignView, campaign_summary, campaign_view
from rules.display.charts import Effect, effects
from rules.values.model import Json, Model
from web.api.routes import Operation, created, resource
from web.api.shapes import AnyHouseRules
from web.paging import Page, Paging, page_of


class HouseRulesView(Model):
    values: AnyHouseRules
    effects: tuple[Effect, ...]


def list_campaigns(request: Request, user: User, query: Paging) -> Page[CampaignSummary]:
    """This user's campaigns, the newest first."""
    return page_of(request, [campaign_summary(viewer) for viewer in viewers_of(user)], query)


def create_campaign(user: User, body: services.NewCampaign) -> CampaignView:
    """Its maker is its GM."""
    return campaign_view(services.create_campaign(user, body))


def get_campaign(user: User, campaign_id: UUID) -> CampaignView:
    return campaign_view(viewer_of(user, campaign_id))


def update_campaign(user: User, campaign_id: UUID, body: Json) -> CampaignView:
    """A merge patch (RFC 7396), for GMs. It is logged, and can be undone."""
    return campaign_view(services.update_campaign(user, campaign_id, body))


def delete_campaign(user: User, campaign_id: UUID) -> None:
    """Delete it and all that is in it. This can't be undone; archiving can."""
    services.delete_campaign(user, campaign_id)


def get_house_rules(user: User, campaign_id: UUID) -> HouseRulesView:
    """The house rules, and what each does to the odds. A PATCH of the campaign changes them."""
    campaign = viewer_of(user, campaign_id).campaign
    house = campaign.house
    return HouseRulesView(values=house.stored(), effects=effects(campaign.system.guide, house))


campaigns = resource(get=list_campaigns, post=created(create_campaign))
campaign = resource(
    get=get_campaign,
    patch=Operation(update_campaign, body=services.CampaignSettings),
    delete=delete_campaign,
)

urlpatterns = [
    path("campaigns/", campaigns, name="campaigns"),
    path("campaigns/<uuid:campaign_id>/", campaign, name="campaign"),
    path(
        "campaigns/<uuid:campaign_id>/house-rules/",
        resource(get=get_house_rules),
        name="house-rules",
    ),
]
