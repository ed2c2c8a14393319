"""A campaign as one viewer may see it."""

from datetime import datetime
from uuid import UUID

from pydantic import Field

from campaigns.access.audience import secret
from campaigns.access.viewers import Viewer
from rules.values.model import Model
from web.api.shapes import AnyCatalogue, AnyHouseRules


class CampaignSummary(Model):
    id: UUID
    name: str
    system: str
    role: str = Field(description="This viewer's.")
    house_rules: AnyHouseRules
    players_type_dice: bool
    archived: bool
    created: datetime
    cover: UUID | None = Field(None, description="A picture's id.")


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
        cover=campaign.cover,
    )


def campaign_view(viewer: Viewer) -> CampaignView:
    return CampaignView(
        **dict(campaign_summary(viewer)),
        catalogue=viewer.campaign.gear.stored(),
        gm_notes=viewer.campaign.gm_notes if viewer.gm else None,
    )
