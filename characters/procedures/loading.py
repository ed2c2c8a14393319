"""Stored plays, laid out for the rules to read."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Any
from uuid import UUID

from campaigns.access.viewers import Viewer
from campaigns.models import Campaign
from characters.models import Character, Play, PlayKind
from rules.procedures.protocol import Procedure, Seat, Table, View
from rules.systems.plain_call import call_of
from rules.systems.registry import AnySystem
from rules.values.refusals import NotNow

AnyProcedure = Procedure[Any, Any, Any]


def procedure_of(system: AnySystem, kind: str) -> AnyProcedure:
    procedure = system.encounter if kind == PlayKind.ENCOUNTER else call_of(system)
    if procedure is None:
        raise NotNow(f"{system.name} has no {kind}s.")
    return procedure


def seat_of(viewer: Viewer, characters: Iterable[Character]) -> Seat:
    mine = (each for each in characters if viewer.plays and each.player_id == viewer.user.id)
    return Seat(gm=viewer.gm, plays=frozenset(str(each.id) for each in mine))


@dataclass
class Laid:
    """A play with its cast loaded. `characters` has the deleted too, so lines can name them."""

    campaign: Campaign
    play: Play
    procedure: AnyProcedure
    state: Any
    characters: list[Character]

    def table(self, token: str = "", *, with_deleted: bool = False) -> Table[Any, Any, Any]:
        rows = (row for row in self.characters if with_deleted or not row.deleted)
        cast = {str(row.id): row.in_play(self.campaign.system) for row in rows}
        return Table(self.state, cast, self.campaign.house, token)

    def seat(self, viewer: Viewer) -> Seat:
        return seat_of(viewer, self.characters)

    def view(self, viewer: Viewer) -> View:
        return self.procedure.view(self.table(), self.seat(viewer))

    def step(self, viewer: Viewer) -> UUID:
        return self.play.gm_step if viewer.gm else self.play.table_step


def lay(campaigns: Iterable[Campaign], plays: Sequence[Play]) -> list[Laid]:
    """One query, however many plays there are."""
    by_id = {campaign.id: campaign for campaign in campaigns}
    laid = []
    for play in plays:
        campaign = by_id[play.campaign_id]
        procedure = procedure_of(campaign.system, play.kind)
        laid.append(Laid(campaign, play, procedure, procedure.state.model_validate(play.state), []))
    members = [[UUID(one) for one in each.procedure.members(each.state)] for each in laid]
    rows = Character.objects.in_bulk({one for ids in members for one in ids})
    for each, ids in zip(laid, members, strict=True):
        each.characters = [rows[one] for one in ids if one in rows]
    return laid


def live_plays(*campaigns: Campaign, kind: PlayKind | None = None) -> list[Laid]:
    """Those not yet over, the oldest first."""
    plays = Play.objects.filter(campaign__in=campaigns, over=False, deleted=False)
    return lay(campaigns, list((plays.filter(kind=kind) if kind else plays).order_by("created")))


def claimant(plays: Iterable[Laid], character: Character, action: str) -> Laid | None:
    """The play that makes this sheet action for this character, if any."""
    claiming = (laid for laid in plays if action in laid.procedure.claims)
    return next((laid for laid in claiming if character in laid.characters), None)
