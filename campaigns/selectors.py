"""A campaign as one viewer may see it."""

from datetime import datetime
from uuid import UUID

from pydantic import Field

from campaigns.viewers import Viewer
from campaigns.visibility import secret
from config.http.shapes import AnyCatalogue, AnyHouseRules
from rules.model import Model


class CampaignSummary(Model):
    id: UUID
    name: str
    system: str
    role: str = Field(description="This viewer's.")
    house_rules: AnyHouseRules
    players_type_dice: bool
    archived: bool
    created: datetime


class CampaignView(CampaignSummary):
    catalogue: AnyCatalogue
    gm_notes: str | None = secret("Only GMs get it.")


def campaign_summary(viewer: Viewer) -> CampaignSummary:
    campaign = viewer.campaign
    return CampaignSummary(
        id=campaign.id,
        name=campaign.name,
        system=campaign.system_key,
        role=viewer.role,
        house_rules=campaign.house.stored(),
        players_type_dice=campaign.players_type_dice,
        archived=campaign.archived,
        created=campaign.created,
    )


def campaign_view(viewer: Viewer) -> CampaignView:
    return CampaignView(
        **dict(campaign_summary(viewer)),
        catalogue=viewer.campaign.gear.stored(),
        gm_notes=viewer.campaign.gm_notes if viewer.gm else None,
    )
