"""Drives any procedure: a tick ladder, a board, a call for a roll."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from functools import partial
from typing import Any, TypeVar, cast
from uuid import UUID, uuid4

from accounts.models import User
from campaigns.access.viewers import Viewer, campaign_of, found, viewer_of
from campaigns.log.writing import CampaignWrite, campaign_write
from campaigns.models import Tracked
from characters.models import Character, ProcedureRun, Roll, RunKind
from characters.procedures.foe_numbers import note_numbers_seen
from characters.procedures.loading import (
    LoadedRun,
    loaded_run,
    open_runs,
    permissions_of,
    players_views,
    procedure_of,
    share_when_committed,
)
from characters.recording import check_real_dice, record_lines, roll_id, save_sheet
from rules.procedures.protocol import MoveResult
from rules.sheets.actions import Action
from rules.values.model import Model, suggestion
from rules.values.refusals import NotFound, NotNow
from rules.visibility import to_gms
from web.problems import NOTHING_HERE

A = TypeVar("A", bound=Action)
STALE = "The table has moved on since you saw it, so nothing was done. Look again."


def action_named(actions: Sequence[type[A]], name: str) -> type[A]:
    known = {action.name: action for action in actions}
    if name not in known:
        raise NotFound(f"There is no action “{name}” here.{suggestion(name, known)}")
    return known[name]


def require_allowed(viewer: Viewer, action: Action | type[Action]) -> None:
    if action.gm_only:
        viewer.require_gm(f"use “{action.title}”")


def move_named(user: User, kind: RunKind, run_id: UUID, name: str) -> type[Action]:
    """The model that a request for this move is read as."""
    viewer = viewer_of(user, campaign_of(ProcedureRun, run_id))
    move = action_named(procedure_of(viewer.campaign.system, kind).moves, name)
    if move.gm_only and not viewer.gm:
        run_in(viewer, kind, run_id)
        require_allowed(viewer, move)
    return move


def run_in(viewer: Viewer, kind: RunKind, run_id: UUID) -> LoadedRun:
    run = found(loaded_run(viewer.campaign, run_id))
    if run.row.kind != kind or not run.procedure.shown(run.game(), run.perms(viewer)):
        raise NotFound(NOTHING_HERE)
    return run


def run_for(user: User, kind: RunKind, run_id: UUID) -> tuple[Viewer, LoadedRun]:
    viewer = viewer_of(user, campaign_of(ProcedureRun, run_id))
    return viewer, run_in(viewer, kind, run_id)


@contextmanager
def writing_run(
    user: User, kind: RunKind, run_id: UUID
) -> Iterator[tuple[CampaignWrite, LoadedRun]]:
    with campaign_write(user, campaign_of(ProcedureRun, run_id)) as write:
        run = run_in(write.viewer, kind, run_id)
        write.viewer.require_player("make a move")
        write.run_id = run_id
        yield write, run


def start(
    write: CampaignWrite, kind: RunKind, name: str, opening: Model, characters: Sequence[Character]
) -> LoadedRun:
    """The caller has checked who may start it with whom, and logs the move."""
    campaign = write.campaign
    procedure = procedure_of(campaign.system, kind)
    check_real_dice(write, opening)
    members = {str(row.id): row.in_play(campaign) for row in characters}
    perms = permissions_of(write.viewer, characters)
    result = procedure.start(opening, members, campaign.house, perms, write.dice, write.id.hex)
    state = result.state
    row = ProcedureRun(
        campaign=campaign, kind=kind, name=name, state=state.stored(), over=procedure.over(state)
    )
    write.add(row)
    write.run_id = row.id
    run = LoadedRun(campaign, row, procedure, state, list(characters))
    _record(write, run, result)
    return run


def make_move(
    user: User, kind: RunKind, run_id: UUID, action: Action, step: object = None
) -> tuple[CampaignWrite, LoadedRun]:
    """`step` names the one that the move answers, if the caller cares."""
    with writing_run(user, kind, run_id) as (write, run):
        check_move(write.viewer, run, action, step)
        take_move(write, run, action)
        share_when_committed(run)
        return write, run


def check_move(viewer: Viewer, run: LoadedRun, action: Action, step: object) -> None:
    require_allowed(viewer, action)
    if step is not None and step != str(run.step(viewer)):
        raise NotNow(STALE, field="step")


def take_move(write: CampaignWrite, run: LoadedRun, action: Action) -> None:
    """Make one of a procedure's moves, and log it."""
    check_real_dice(write, action)
    write.run_id = run.row.id
    game, perms = run.game(write.id.hex), run.perms(write.viewer)
    result = run.procedure.play(game, perms, action, write.dice)
    apply(write, run, result, keeps_step=action.keeps_step, whole_move=True)
    if not write.lines:
        # An event without a line would be in nobody's log, and so could not be undone.
        write.say(to_gms(action.title))
    write.log(run.row.kind, title=result.title or action.title)


def apply(
    write: CampaignWrite,
    run: LoadedRun,
    result: MoveResult[Any, Any],
    *,
    keeps_step: bool = False,
    whole_move: bool = False,
) -> None:
    """Store what a move did."""
    note_numbers_seen(write, run)
    run.state, row = result.state, run.row
    changed = write.assign(row, state=run.state.stored(), over=run.procedure.over(run.state))
    _record(write, run, result, whole_move=whole_move)
    row.save(update_fields=(*changed, *(() if keeps_step else _next_step(write, row))))


def _record(
    write: CampaignWrite, run: LoadedRun, result: MoveResult[Any, Any], *, whole_move: bool = False
) -> None:
    # Before the sheets: whoever played a character that is now lost still reads how.
    record_lines(write, result.lines, run.characters, run.row, whole_move=whole_move)
    for character in run.characters:
        if str(character.id) in result.sheets:
            save_sheet(write, character, result.sheets[str(character.id)])
    write.redraws += result.redrawn
    for roll in Roll.objects.filter(
        id__in=[roll_id(write.campaign.id, k) for k in result.revealed]
    ):
        write.change(roll, released=True)


def _next_step(write: CampaignWrite, row: ProcedureRun) -> tuple[str, ...]:
    """The players' changes only if they can tell. No undo brings a step back."""
    seen = partial(players_views, write.campaign, [row])
    row.gm_step = uuid4()
    told = not write.redacted and not all(line.gm_only for line in write.lines)
    if told or seen(write.before) != seen(lambda x: x):
        row.table_step = uuid4()
    return "gm_step", "table_step"


def sync_cast(write: CampaignWrite, run: LoadedRun, newcomers: Sequence[Character] = ()) -> bool:
    """Let a run catch up with its cast, and say whether that changed it."""
    run.characters += newcomers
    result = run.procedure.sync_cast(run.game(write.id.hex), write.dice)
    if result.state == run.state and not result.sheets:
        return False
    write.run_id = write.run_id or run.row.id
    apply(write, run, result)
    return True


def sync_runs_of(write: CampaignWrite, *characters: Character) -> bool:
    """After these characters changed from outside, every run that they are in follows."""
    changed = {change.row for change in write.changes} & {each.id for each in characters}
    runs = open_runs(write.campaign) if changed else []
    involved = (run for run in runs if changed & {row.id for row in run.characters})
    followed = [sync_cast(write, run) for run in involved]
    return any(followed)


def after_undo(write: CampaignWrite, rows: Sequence[Tracked]) -> None:
    # Going back may put someone in a run who has been deleted, or take their creation back.
    for run in open_runs(write.campaign):
        if any(row.deleted for row in run.characters):
            said = len(write.lines)
            sync_cast(write, run)
            del write.lines[said:]
    for row in rows:
        if isinstance(row, ProcedureRun):
            newest = cast(ProcedureRun, write.touched.get(row.id, row))
            newest.save(update_fields=_next_step(write, newest))
