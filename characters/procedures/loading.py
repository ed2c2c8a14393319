"""Stored runs of procedures, loaded for the rules to read."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from typing import Any
from uuid import UUID

from django.db import transaction

from campaigns.access.viewers import Viewer
from campaigns.models import Campaign, Tracked
from campaigns.registry import AsOf
from campaigns.snapshots import may_share, shared
from characters.models import Character, ProcedureRun, RunKind
from rules.procedures.protocol import GameState, Procedure, View
from rules.systems.plain_call import call_of
from rules.systems.registry import AnySystem
from rules.values.refusals import NotNow
from rules.visibility import Permissions, is_played_by

AnyProcedure = Procedure[Any, Any, Any]


def procedure_of(system: AnySystem, kind: str) -> AnyProcedure:
    own = {RunKind.ENCOUNTER.value: system.encounter, RunKind.EFFECT.value: system.effects}
    procedure = own[kind] if kind in own else call_of(system)
    if procedure is None:
        raise NotNow(f"{system.name} has no {kind}s.")
    return procedure


def permissions_of(viewer: Viewer, characters: Iterable[Character]) -> Permissions:
    mine = (each for each in characters if is_played_by(viewer, each))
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
        cast = {str(row.id): row.in_play(self.campaign) for row in rows}
        for key in cast.keys() & self.procedure.kept_hidden(self.state):
            cast[key] = replace(cast[key], hidden=True)
        return GameState(self.state, cast, self.campaign.house, token)

    def perms(self, viewer: Viewer) -> Permissions:
        return permissions_of(viewer, self.characters)

    def view(self, viewer: Viewer) -> View:
        return self.procedure.view(self.game(), self.perms(viewer))

    def step(self, viewer: Viewer) -> UUID:
        return self.row.gm_step if viewer.gm else self.row.table_step


def load_runs(campaigns: Iterable[Campaign], rows: Sequence[ProcedureRun]) -> list[LoadedRun]:
    """One query, however many runs there are."""
    by_id = {campaign.id: campaign for campaign in campaigns}
    runs = []
    for row in rows:
        campaign = by_id[row.campaign_id]
        procedure = procedure_of(campaign.system, row.kind)
        state = procedure.state.model_validate(row.state)
        runs.append(LoadedRun(campaign, row, procedure, state, []))
    members = [[UUID(one) for one in run.procedure.members(run.state)] for run in runs]
    characters = Character.objects.in_bulk({one for ids in members for one in ids})
    for run, ids in zip(runs, members, strict=True):
        run.characters = [characters[one] for one in ids if one in characters]
    return runs


def loaded_run(campaign: Campaign, run_id: UUID) -> LoadedRun | None:
    def load() -> LoadedRun | None:
        rows = ProcedureRun.objects.filter(id=run_id)
        standing = [row for row in rows if row.campaign_id == campaign.id and not row.deleted]
        return next(iter(load_runs([campaign], standing)), None)

    return shared(campaign, run_id, load)


def share_when_committed(run: LoadedRun) -> None:
    """The move has the run in hand as it is stored, so the pages that follow needn't load it."""
    members = set(run.procedure.members(run.state))
    present = replace(run, characters=[row for row in run.characters if str(row.id) in members])
    transaction.on_commit(lambda: shared(run.campaign, run.row.id, lambda: present))


def open_runs(
    *campaigns: Campaign, kind: RunKind | None = None, concealed: bool = False
) -> list[LoadedRun]:
    """Those not yet over, the oldest first. An unsprung ambush is among them only if asked for."""

    def load(kind: RunKind | None = None) -> list[LoadedRun]:
        runs = ProcedureRun.objects.filter(campaign__in=campaigns, over=False, deleted=False)
        rows = (runs.filter(kind=kind) if kind else runs).order_by("created")
        return load_runs(campaigns, list(rows))

    alone = len(campaigns) != 1 or not may_share()
    runs = load(kind) if alone else shared(campaigns[0], "open runs", load)
    return [
        run
        for run in runs
        if kind in (None, run.row.kind) and (concealed or not run.procedure.concealed(run.state))
    ]


def interceptor(runs: Iterable[LoadedRun], character: Character, action: str) -> LoadedRun | None:
    """The run that makes this sheet action for this character, if any."""
    intercepting = (run for run in runs if action in run.procedure.intercepts)
    return next((run for run in intercepting if character in run.characters), None)


def players_views(campaign: Campaign, rows: Sequence[ProcedureRun], as_of: AsOf) -> list[View]:
    """Each run as a spectator sees it, and as its players do."""
    views = []
    for run in load_runs([campaign], [row for row in map(as_of, rows) if not row.deleted]):
        run.characters = [as_of(each) for each in run.characters]
        game, played = run.game(), frozenset(str(x.id) for x in run.characters if x.player_id)
        views += [
            run.procedure.view(game, perms)
            for perms in (Permissions(), Permissions(plays=played))
            if run.procedure.shown(game, perms)
        ]
    return views


def runs_seen(campaign: Campaign, rows: Sequence[Tracked], as_of: AsOf) -> list[View]:
    """A run can change for the players through a character alone, such as a hidden one."""
    runs = {row.id: row for row in rows if isinstance(row, ProcedureRun)}
    if any(isinstance(row, Character) for row in rows):
        runs = {row.id: row for row in campaign.runs.filter(over=False, deleted=False)} | runs
    return players_views(campaign, [runs[key] for key in sorted(runs)], as_of)
