"""Stored runs of procedures, loaded for the rules to read."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Any
from uuid import UUID

from campaigns.access.viewers import Viewer
from campaigns.models import Campaign
from characters.models import Character, ProcedureRun, RunKind
from rules.procedures.protocol import GameState, Permissions, Procedure, View
from rules.systems.plain_call import call_of
from rules.systems.registry import AnySystem
from rules.values.refusals import NotNow

AnyProcedure = Procedure[Any, Any, Any]


def procedure_of(system: AnySystem, kind: str) -> AnyProcedure:
    procedure = system.encounter if kind == RunKind.ENCOUNTER else call_of(system)
    if procedure is None:
        raise NotNow(f"{system.name} has no {kind}s.")
    return procedure


def permissions_of(viewer: Viewer, characters: Iterable[Character]) -> Permissions:
    mine = (each for each in characters if viewer.plays and each.player_id == viewer.user.id)
    return Permissions(gm=viewer.gm, plays=frozenset(str(each.id) for each in mine))


@dataclass
class LoadedRun:
    """A run with its cast loaded. `characters` has the deleted too, so lines can name them."""

    campaign: Campaign
    row: ProcedureRun
    procedure: AnyProcedure
    state: Any
    characters: list[Character]

    def game(self, token: str = "", *, with_deleted: bool = False) -> GameState[Any, Any, Any]:
        rows = (row for row in self.characters if with_deleted or not row.deleted)
        cast = {str(row.id): row.in_play(self.campaign.system) for row in rows}
        return GameState(self.state, cast, self.campaign.house, token)

    def perms(self, viewer: Viewer) -> Permissions:
        return permissions_of(viewer, self.characters)

    def view(self, viewer: Viewer) -> View:
        return self.procedure.view(self.game(), self.perms(viewer))

    def step(self, viewer: Viewer) -> UUID:
        return self.row.gm_step if viewer.gm else self.row.table_step


def load_runs(campaigns: Iterable[Campaign], runs: Sequence[ProcedureRun]) -> list[LoadedRun]:
    """One query, however many plays there are."""
    by_id = {campaign.id: campaign for campaign in campaigns}
    run = []
    for stored in runs:
        campaign = by_id[stored.campaign_id]
        procedure = procedure_of(campaign.system, stored.kind)
        run.append(
            LoadedRun(campaign, stored, procedure, procedure.state.model_validate(stored.state), [])
        )
    members = [[UUID(one) for one in each.procedure.members(each.state)] for each in run]
    rows = Character.objects.in_bulk({one for ids in members for one in ids})
    for each, ids in zip(run, members, strict=True):
        each.characters = [rows[one] for one in ids if one in rows]
    return run


def open_runs(*campaigns: Campaign, kind: RunKind | None = None) -> list[LoadedRun]:
    """Those not yet over, the oldest first."""
    runs = ProcedureRun.objects.filter(campaign__in=campaigns, over=False, deleted=False)
    return load_runs(
        campaigns, list((runs.filter(kind=kind) if kind else runs).order_by("created"))
    )


def interceptor(runs: Iterable[LoadedRun], character: Character, action: str) -> LoadedRun | None:
    """The run that makes this sheet action for this character, if any."""
    intercepting = (run for run in runs if action in run.procedure.intercepts)
    return next((run for run in intercepting if character in run.characters), None)
