"""The party as the Table shows it: who plays whom, whom it has met, and what it can do as one."""

from dataclasses import dataclass, replace
from functools import cache
from uuid import UUID

from pydantic import Field

from campaigns.access.viewers import Viewer
from campaigns.live.presence import is_here
from campaigns.members import MemberView, at_the_table
from campaigns.models import Campaign
from characters.selectors import CharacterView, cast_of, party_of
from rules.sheets.actions import SheetAction
from rules.values.model import Json, Model
from web.fields import FormField, form_fields


@dataclass(frozen=True)
class PartyOrder:
    """One of the system's ways to act on the whole party."""

    key: str
    action: str
    label: str
    fields: Json
    asks: tuple[FormField, ...]
    """What the GM still has to say."""


def party_orders(campaign: Campaign) -> list[PartyOrder]:
    return [
        PartyOrder(_key(action, fields), action.name, label, fields, _asked(action))
        for action in campaign.system.actions
        for label, fields in action.party_orders(campaign.template)
    ]


def _key(action: type[SheetAction], fields: Json) -> str:
    """Not its place, which may be another's by the time that a form is sent."""
    return "-".join((action.name, *map(str, fields.values())))


@cache
def _asked(action: type[SheetAction]) -> tuple[FormField, ...]:
    fields = form_fields(action) if action.party_asks else ()
    return tuple(replace(each, required=True) for each in fields if each.name in action.party_asks)


class PersonAtTable(MemberView):
    here: bool = Field(description="They had one of its pages open in the last minute or so.")
    plays: tuple[UUID, ...] = Field(description="Their characters in the party.")


class TableView(Model):
    people: tuple[PersonAtTable, ...]
    met: tuple[CharacterView, ...] = Field(description="The NPCs in sight, the newest first.")


def people_of(viewer: Viewer) -> list[PersonAtTable]:
    party = party_of(viewer)
    return [
        PersonAtTable(
            id=member.user_id,
            name=member.user.name,
            role=member.role,
            here=is_here(member),
            plays=tuple(each.id for each in party if each.player_id == member.user_id),
        )
        for member in at_the_table(viewer)
    ]


def met_among(cast: list[CharacterView]) -> list[CharacterView]:
    return [each for each in reversed(cast) if not each.in_party and not each.hidden]


def table_view(viewer: Viewer) -> TableView:
    return TableView(people=tuple(people_of(viewer)), met=tuple(met_among(cast_of(viewer))))
