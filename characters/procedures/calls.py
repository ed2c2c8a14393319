"""Calls: the GM asks for a roll or starts a Challenge, and the players answer."""

from collections import defaultdict
from collections.abc import Collection, Sequence
from typing import Any, cast
from uuid import UUID

from django.db.models import Exists, OuterRef, Q
from pydantic import Field

from accounts.models import User
from campaigns.access.audience import may_read, readable_events, secret
from campaigns.access.viewers import Viewer
from campaigns.models import Event
from campaigns.snapshots import shared
from characters.models import ProcedureRun, Roll, RunKind
from characters.procedures import driver
from characters.procedures.loading import LoadedRun, loaded_run, open_runs
from rules.dice.rolls import Preview
from rules.procedures.calls import Call, CallView, Tally
from rules.procedures.protocol import Wait
from rules.sheets.actions import Action
from rules.values.model import Model
from rules.values.words import listed

CALL = RunKind.CALL
REDACTED = "Redacted: players read no result"


class CallDetail(Model):
    id: UUID
    campaign: UUID
    over: bool
    step: UUID = Field(description="Send it with a move, which is refused if the terms changed.")
    waiting: tuple[Wait, ...] = Field(description="Whose answer is due.")
    actions: tuple[str, ...] = Field(description="Those that this viewer has now.")
    view: CallView
    tally: Tally | None = secret("Of a contest, a long task or a group roll.")
    can_ask_again: bool = Field(False, description="At `calls/{id}/again/`.")
    event: UUID | None = secret("In the answer to a move: the event that it made.")

    @property
    def due(self) -> str:
        """What it waits for from this viewer's own characters."""
        mine = {row.character for row in self.view.rows if row.mine}
        return listed([wait.text for wait in self.waiting if wait.character in mine])


def call_in(run: LoadedRun) -> Call[Any, Any, Any]:
    return cast(Call[Any, Any, Any], run.procedure)


def redacted_rollers(viewer: Viewer, runs: Sequence[LoadedRun]) -> defaultdict[UUID, set[str]]:
    """By run. A call keeps its own copy of each result, which a redaction doesn't touch."""
    rollers = defaultdict(set)
    if runs and not viewer.gm:
        rolls = Roll.objects.filter(run__in=[run.row.id for run in runs], undone=False)
        for run, character in rolls.filter(event__redacted=True).values_list("run", "character"):
            rollers[run].add(str(character))
    return rollers


def redacted_openings(runs: Sequence[LoadedRun]) -> dict[UUID, bool]:
    """Each run that has a redacted event, and whether its first one is."""
    if not runs:
        return {}
    earlier = Event.objects.filter(run_id=OuterRef("run_id"), number__lt=OuterRef("number"))
    events = Event.objects.filter(run_id__in=[run.row.id for run in runs], redacted=True)
    return dict(events.order_by("-number").values_list("run_id", ~Exists(earlier)))


def _own_part_only(run: LoadedRun, view: CallView) -> CallView:
    """Each player keeps only their own part, and knows what is asked while they must answer."""
    rows = tuple(row for row in view.rows if row.mine)
    due = {row.character for row in rows if not row.done}
    waiting = tuple(wait for wait in view.waiting if wait.character in due)
    view = view.but(rows=rows, waiting=waiting, over=not due, progress=None, tally=None)
    return view if due else view.but(headline=call_in(run).title, facts=())


def _without_results_of(rollers: Collection[str], view: CallView) -> CallView:
    if not rollers:
        return view
    rows = (
        row.unsaid() if row.character in rollers and (row.done or view.tally) else row
        for row in view.rows
    )
    return view.but(rows=tuple(rows), progress=None, tally=view.tally and Tally())


def project_calls(viewer: Viewer, runs: Sequence[LoadedRun]) -> list[CallDetail]:
    openings = redacted_openings(runs)
    rollers = redacted_rollers(viewer, [run for run in runs if run.row.id in openings])
    return [
        _project(viewer, run, rollers[run.row.id], redacted=openings.get(run.row.id, False))
        for run in runs
    ]


def project_call(viewer: Viewer, run: LoadedRun, event: UUID | None = None) -> CallDetail:
    return project_calls(viewer, [run])[0].but(event=event)


def _project(
    viewer: Viewer, run: LoadedRun, rollers: Collection[str], *, redacted: bool
) -> CallDetail:
    view = _without_results_of(rollers, cast(CallView, run.view(viewer)))
    if redacted:
        view = view.but(facts=(*view.facts, REDACTED)) if viewer.gm else _own_part_only(run, view)
    asks = viewer.gm and view.over and not (redacted or viewer.campaign.archived)
    return CallDetail(
        id=run.row.id,
        campaign=run.row.campaign_id,
        over=view.over,
        step=run.step(viewer),
        waiting=view.waiting,
        actions=view.actions(),
        view=view,
        tally=view.tally,
        can_ask_again=asks and call_in(run).reopening(run.state) is not None,
    )


def open_calls(viewer: Viewer) -> list[CallDetail]:
    """The oldest first. One that waits only on hidden characters is over for the players."""
    calls = project_calls(viewer, open_runs(viewer.campaign, kind=CALL))
    return [call for call in calls if not call.over]


def runs_on_show(viewer: Viewer, *, with_fights: bool = False) -> list[LoadedRun]:
    """Those under way, and any call that was ended by the newest thing in this viewer's log."""
    runs = open_runs(viewer.campaign, kind=None if with_fights else CALL)
    newest = _newest_call(viewer)
    ended = loaded_run(viewer.campaign, newest) if newest else None
    if ended and ended.row.over:
        return sorted([*runs, ended], key=lambda run: run.row.created)
    return runs


def _newest_call(viewer: Viewer) -> UUID | None:
    """The call that the newest event in this viewer's log belongs to, if any."""
    campaign = viewer.campaign

    def newest_among(wanted: Q) -> Event | None:
        events = campaign.events.filter(wanted).order_by("-number")
        calls = ProcedureRun.objects.filter(id=OuterRef("run_id"), kind=CALL)
        return events.annotate(in_call=Exists(calls)).defer("lines", "words").first()

    event = shared(campaign, "newest event", lambda: newest_among(Q()))
    if event and not may_read(viewer, event):
        event = newest_among(readable_events(viewer))
    return event.run_id if event and event.in_call else None  # type: ignore[attr-defined]


def calls_among(viewer: Viewer, shown: Sequence[LoadedRun]) -> list[CallDetail]:
    """The open ones first."""
    calls = project_calls(viewer, [run for run in shown if run.row.kind == CALL])
    ended = [call for call in calls if call.over and call.view.rows]
    # One that waits only on hidden characters must leave the screen as if it had ended.
    newest = _newest_call(viewer) if ended else None
    return [call for call in calls if not call.over] + [call for call in ended if call.id == newest]


def answer_call(user: User, call_id: UUID, action: Action, step: object = None) -> CallDetail:
    write, run = driver.make_move(user, CALL, call_id, action, step)
    return project_call(write.viewer, run, write.id)


def preview_answer(viewer: Viewer, run: LoadedRun, move: Action) -> Preview:
    return run.procedure.preview(run.game(), run.perms(viewer), move)
