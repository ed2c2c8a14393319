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
    shows_fights: bool
    shows_scenes: bool
    shows_journal: bool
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
    campaign = viewer.campaign
    return CampaignView(
        **dict(campaign_summary(viewer)),
        catalogue=campaign.gear.stored(),
        shows_fights=campaign.shows_fights,
        shows_scenes=campaign.shows_scenes,
        shows_journal=campaign.shows_journal,
        gm_notes=campaign.gm_notes if viewer.gm else None,
    )
