"""Stat blocks: the campaign's own, and its system's starters. Only GMs know of any."""

from uuid import UUID

from pydantic import Field

from accounts.models import User
from campaigns.access.viewers import Viewer
from campaigns.log.writing import CampaignWrite, campaign_write
from campaigns.models import Campaign
from characters.models import Character, Place
from rules.values.folding import folded, sort_key, spelling
from rules.values.model import Json, Model, Name, parse, suggestion
from rules.values.refusals import BadInput
from rules.visibility import to_gms
from web.api.shapes import AnySheet, AnyStatBlock


class NewStatBlock(Model):
    name: Name
    stat_block: AnyStatBlock = Field(
        default_factory=dict, description="The system's short form of a foe."
    )
    copy_of: Name | None = Field(None, description="Instead, an entry to copy, by name or id.")


class BestiaryEntry(Model):
    id: str = Field(description="A starter's is its name. The others are characters, to edit.")
    name: str
    starter: bool
    summary: str
    sheet: AnySheet
    portrait: UUID | None = Field(None, description="A picture's id. Its foes get it too.")


def bestiary_of(viewer: Viewer) -> list[BestiaryEntry]:
    """The campaign's own come first, and stand in for a starter of the same name."""
    viewer.require_gm("read the bestiary")
    rows = viewer.campaign.characters.filter(place=Place.BESTIARY, deleted=False)
    in_order = sorted(rows.order_by("created"), key=lambda row: sort_key(row.name))
    own = [_entry(viewer, str(row.id), row.name, row.sheet, row.portrait) for row in in_order]
    taken = {folded(each.name) for each in own}
    return own + [
        _entry(viewer, name, name, block.to_sheet().stored())
        for name, block in viewer.campaign.system.starters.items()
        if folded(name) not in taken
    ]


def _entry(
    viewer: Viewer, key: str, name: str, sheet: Json, portrait: UUID | None = None
) -> BestiaryEntry:
    summary = viewer.campaign.system.summarise(viewer.campaign.read_sheet(sheet))
    return BestiaryEntry(
        id=key, name=name, starter=key == name, summary=summary, sheet=sheet, portrait=portrait
    )


def entry_named(bestiary: list[BestiaryEntry], wanted: str, field: str) -> BestiaryEntry:
    """By id, or by name however it is typed."""
    name = spelling(wanted, (each.name for each in bestiary))
    for entry in bestiary:
        if wanted.casefold() == entry.id or name == entry.name:
            return entry
    hint = suggestion(wanted, (each.name for each in bestiary))
    raise BadInput(f"The bestiary has no “{wanted}”.{hint}", field=field)


def keep(
    write: CampaignWrite, name: str, sheet: Json, portrait: UUID | None = None
) -> BestiaryEntry:
    row = Character(
        campaign=write.campaign,
        name=name,
        sheet=sheet,
        npc=True,
        hidden=True,
        place=Place.BESTIARY,
        portrait=portrait,
    )
    write.add(row)
    write.say(to_gms(f"{name} is added to the bestiary."))
    return _entry(write.viewer, str(row.id), name, sheet, portrait)


def sheet_from(campaign: Campaign, stat_block: Json) -> Json:
    block = parse(campaign.system.stat_block, stat_block, within="stat_block")
    sheet: Json = campaign.system.sheet_of(block, campaign.template).stored()
    return sheet


def unkept(viewer: Viewer, name: str, stat_block: Json) -> BestiaryEntry:
    """A kind of foe that is only being tried."""
    return _entry(viewer, "", name, sheet_from(viewer.campaign, stat_block))


def add_stat_block(user: User, campaign_id: UUID, new: NewStatBlock) -> BestiaryEntry:
    with campaign_write(user, campaign_id) as write:
        write.viewer.require_gm("add to the bestiary")
        if new.copy_of:
            original = entry_named(bestiary_of(write.viewer), new.copy_of, "copy_of")
            entry = keep(write, new.name, original.sheet, original.portrait)
        else:
            entry = keep(write, new.name, sheet_from(write.campaign, new.stat_block))
        write.log("bestiary", title=f"Adding {new.name}")
        return entry
