"""Calls: the GM asks for a roll or starts a Challenge, and the players answer."""

from collections.abc import Sequence
from typing import Any, cast
from uuid import UUID

from django.db.models import Exists, OuterRef, Q
from pydantic import Field

from accounts.models import User
from campaigns.access.audience import may_read, readable_events, secret
from campaigns.access.viewers import Viewer, found
from campaigns.log.writing import campaign_write
from campaigns.models import Event
from campaigns.snapshots import shared
from characters.models import Character, ProcedureRun, Roll, RunKind
from characters.procedures import driver
from characters.procedures.loading import LoadedRun, loaded_run, open_runs
from characters.selectors import party_of, require_control
from rules.dice.rolls import Preview
from rules.procedures.calls import Call, CallView
from rules.procedures.protocol import Wait
from rules.sheets.actions import Action
from rules.systems.plain_call import call_of
from rules.values import limits
from rules.values.model import Model
from rules.values.words import listed
from rules.visibility import sight

CALL = RunKind.CALL


class Whom(Model):
    characters: tuple[UUID, ...] = Field(
        (),
        max_length=limits.COMBATANTS,
        description="With none, the GM asks the whole party, and a player asks for their own.",
    )


class CallDetail(Model):
    id: UUID
    campaign: UUID
    over: bool
    step: UUID = Field(description="Send it with a move, which is refused if the terms changed.")
    waiting: tuple[Wait, ...] = Field(description="Whose answer is due.")
    actions: tuple[str, ...] = Field(description="Those that this viewer has now.")
    view: CallView
    event: UUID | None = secret("In the answer to a move: the event that it made.")

    @property
    def due(self) -> str:
        """What it waits for from this viewer's own characters."""
        mine = {row.character for row in self.view.rows if row.mine}
        return listed([wait.text for wait in self.waiting if wait.character in mine])


def _without_redacted(viewer: Viewer, run: LoadedRun, view: CallView) -> CallView:
    """A call keeps its own copy of each result, which a redaction of the roll doesn't touch."""
    if viewer.gm or not any(row.done for row in view.rows):
        return view
    redacted = Roll.objects.filter(run=run.row, undone=False, event__redacted=True)
    rollers = set(map(str, redacted.values_list("character", flat=True)))
    rows = (row.unsaid() if row.done and row.character in rollers else row for row in view.rows)
    return view.but(rows=tuple(rows))


def project_call(viewer: Viewer, run: LoadedRun, event: UUID | None = None) -> CallDetail:
    view = _without_redacted(viewer, run, cast(CallView, run.view(viewer)))
    return CallDetail(
        id=run.row.id,
        campaign=run.row.campaign_id,
        over=view.over,
        step=run.step(viewer),
        waiting=view.waiting,
        actions=view.actions(),
        view=view,
        event=event,
    )


def open_calls(viewer: Viewer) -> list[CallDetail]:
    """The oldest first. One that waits only on hidden characters is over for the players."""
    calls = (project_call(viewer, run) for run in open_runs(viewer.campaign, kind=CALL))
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
    calls = [project_call(viewer, run) for run in shown if run.row.kind == CALL]
    ended = [call for call in calls if call.over and call.view.rows]
    # One that waits only on hidden characters must leave the screen as if it had ended.
    newest = _newest_call(viewer) if ended else None
    return [call for call in calls if not call.over] + [call for call in ended if call.id == newest]


def call_for(viewer: Viewer) -> Call[Any, Any, Any]:
    """The kind of call that this viewer may start."""
    call = call_of(viewer.campaign.system)
    viewer.require_player(f"ask for {call.noun}")
    if not call.request_fields:
        viewer.require_gm(f"ask for {call.noun}")
    return call


def start_call(user: User, campaign_id: UUID, whom: Whom, opening: Model) -> CallDetail:
    with campaign_write(user, campaign_id) as write:
        viewer, call = write.viewer, call_for(write.viewer)
        run = driver.start(write, CALL, call.title, opening, _asked(viewer, whom.characters))
        event = write.log(CALL.value, title=call.title)
        return project_call(viewer, run, event.id)


def _asked(viewer: Viewer, ids: Sequence[UUID]) -> list[Character]:
    if not ids:
        return [row for row in party_of(viewer) if viewer.gm or row.player_id == viewer.user.id]
    rows = viewer.campaign.characters.filter(deleted=False).in_bulk(ids)
    seen = {key: row for key, row in rows.items() if sight(viewer, row)}
    asked = [found(seen.get(key)) for key in dict.fromkeys(ids)]
    for character in asked:
        require_control(viewer, character)
    return asked


def answer_call(user: User, call_id: UUID, action: Action, step: object = None) -> CallDetail:
    write, run = driver.make_move(user, CALL, call_id, action, step)
    return project_call(write.viewer, run, write.id)


def preview_answer(viewer: Viewer, run: LoadedRun, move: Action) -> Preview:
    return run.procedure.preview(run.game(), run.perms(viewer), move)
