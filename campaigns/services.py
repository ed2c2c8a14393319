"""Making a campaign, changing its settings, and ending it."""

from collections.abc import Mapping
from datetime import timedelta
from typing import Any
from uuid import UUID

from django.db import transaction
from django.utils import timezone
from pydantic import Field

from accounts.models import User
from accounts.tokens import require_whole_account
from campaigns import wording
from campaigns.access.viewers import Viewer
from campaigns.deletion import purge
from campaigns.embeds import require_seen
from campaigns.live.hub import hub
from campaigns.log.changes import keep, value_before
from campaigns.log.writing import ARCHIVED, CampaignWrite, campaign_write
from campaigns.models import Campaign, Change, Member, Role, Undoer
from rules.systems.registry import AnySystem, system_named
from rules.values.merging import Origin, merge_texts
from rules.values.model import Json, Model, Name, Path, Prose, merged, parse
from rules.values.refusals import BadInput, NotFound, NotNow
from web.api.shapes import AnyCatalogue, AnyHouseRules, AnyHouseRulesPatch

NOTES_MERGE_WINDOW = timedelta(minutes=5)
ONLY_A_TAB = "Whether pages have its tab. Links and the API reach it either way."


class NewCampaign(Model):
    name: Name
    system: Name = Field(description="A key from `systems/`.")
    house_rules: AnyHouseRulesPatch = Field(
        {}, description="Any of the system's. The rest take their defaults."
    )


class CampaignSettings(Model):
    """All that a GM can change. A patch holds any part of it, and null restores a default."""

    name: Name
    house_rules: AnyHouseRules = Field(
        {}, description="As the system's schema in `systems/` has them."
    )
    catalogue: AnyCatalogue = Field(
        {}, description="Lists of things to put on a sheet, each keyed by id."
    )
    players_type_dice: bool = Field(True, description="Whether players may send `faces`.")
    shows_fights: bool = Field(True, description=ONLY_A_TAB)
    shows_scenes: bool = Field(True, description=ONLY_A_TAB)
    shows_journal: bool = Field(True, description=ONLY_A_TAB)
    gm_notes: Prose = ""
    cover: UUID | None = Field(None, description="A picture's id. Every member sees it.")
    archived: bool = Field(False, description="An archived campaign can be read but not played.")


@transaction.atomic
def create_campaign(user: User, new: NewCampaign) -> Viewer:
    require_whole_account(user, "make another")
    system = _system(new.system)
    house = merged(system.house_rules().stored(), new.house_rules)
    campaign = Campaign.objects.create(
        name=new.name,
        system_key=system.key,
        house_rules=parse(system.house_rules, house, within="house_rules").stored(),
        catalogue=system.new_catalogue(),
    )
    Member.objects.create(campaign=campaign, user=user, role=Role.GM)
    return Viewer(user, campaign, Role.GM)


def _system(key: str) -> AnySystem:
    try:
        return system_named(key)
    except NotFound as unknown:
        raise BadInput(unknown.message, field=unknown.field) from None


def update_campaign(
    user: User, campaign_id: UUID, patch: Json, origins: Mapping[Path, Origin] | None = None
) -> Viewer:
    """Merge a patch into `CampaignSettings`. A text without an origin replaces the stored one."""
    with campaign_write(user, campaign_id, even_archived=True) as write:
        write.viewer.require_gm("change the campaign")
        before = _settings(write.campaign)
        if origins:
            patch = merge_texts(patch, before.stored(), origins)
        after = _revised(write.campaign, before, patch)
        if after != before:
            if before.archived and after.archived:
                raise NotNow(ARCHIVED)
            _record(write, before, after)
        return write.viewer


def _settings(campaign: Campaign) -> CampaignSettings:
    values = {name: getattr(campaign, name) for name in CampaignSettings.model_fields}
    values |= {"house_rules": campaign.house.stored(), "catalogue": campaign.gear.stored()}
    return CampaignSettings(**values)


def _revised(campaign: Campaign, before: CampaignSettings, patch: Json) -> CampaignSettings:
    changes: dict[str, Any] = dict(patch)
    if changes.pop("system", campaign.system_key) != campaign.system_key:
        raise BadInput("A campaign keeps its system. Start a new one instead.", field="system")
    after = parse(CampaignSettings, merged(before.stored(), changes))
    system = campaign.system
    house = parse(system.house_rules, after.house_rules, within="house_rules")
    gear = parse(system.catalogue, after.catalogue, within="catalogue")
    return after.but(house_rules=house.stored(), catalogue=gear.stored())


def _record(write: CampaignWrite, before: CampaignSettings, after: CampaignSettings) -> None:
    campaign = write.campaign
    # With the defaults spelled out, only what differs counts as changed and can block an undo.
    campaign.house_rules, campaign.catalogue = before.house_rules, before.catalogue
    require_seen(write.viewer, after.cover if after.cover != before.cover else None, "cover")
    write.change(campaign, **after.stored() | {"cover": after.cover})
    del campaign.house
    if _continues_notes(write, before.gm_notes):
        return
    write.say(*wording.settings_changed(campaign.system, before.stored(), after.stored()))
    # Nothing can be undone in an archived campaign, and Settings has the way back.
    undoer = Undoer.GM if before.archived == after.archived else Undoer.NOBODY
    write.log("campaign", undoer=undoer)


def _continues_notes(write: CampaignWrite, notes_before: str) -> bool:
    """Notes save at each pause in typing, so one spell of it grows one event."""
    if [change.path for change in write.changes] != [["gm_notes"]]:
        return False
    newest = Change.objects.filter(
        event__campaign=write.campaign,
        event__number=write.campaign.events_logged,
        event__kind="campaign",
        event__actor=write.viewer.user,
        event__at__gt=timezone.now() - NOTES_MERGE_WINDOW,
    )
    if [change.path for change in newest] != [["gm_notes"]]:
        return False
    change = newest[0]
    keep(change, value_before(change, notes_before), [write.campaign.gm_notes])
    change.save()
    return True


def delete_campaign(user: User, campaign_id: UUID) -> None:
    """For good, with all that is in it."""
    with campaign_write(user, campaign_id, even_archived=True) as write:
        write.viewer.require_gm("delete the campaign")
        # Without members it is out of everyone's reach, and the rest can go at leisure.
        write.campaign.members.all().delete()
        hub.announce(campaign_id)
        transaction.on_commit(lambda: purge(campaign_id), robust=True)
