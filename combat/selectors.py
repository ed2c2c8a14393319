"""Encounters as one viewer may see them."""

from typing import Annotated
from uuid import UUID

from django.db.models import Q, Subquery
from django.db.models.functions import Coalesce
from pydantic import Field, SerializeAsAny

from campaigns.access.audience import READ_BY_A_PLAYER, secret
from campaigns.access.viewers import Viewer
from campaigns.log.kinds import apart_from_page_edits
from campaigns.log.reading import EventView, newest_events
from campaigns.models import Event
from characters.models import ProcedureRun, RunKind
from characters.procedures.loading import LoadedRun
from combat.aftermath import CombatantFate, FightSummary, fates, leavers, summary_of
from combat.undo import NextUndo, next_redo, next_undo
from rules.procedures.protocol import View, Wait
from rules.values.model import Model
from web.api.shapes import per_system

PLANNING = ("bestiary", "prepared", "template")
VIEWS = per_system(lambda system: system.encounter.view_type if system.encounter else None)


class EncounterSummary(Model):
    id: UUID
    campaign: UUID
    name: str
    over: bool
    ambush: bool | None = secret("For the GM: whether it is an ambush that is yet to be sprung.")


class EncounterView(EncounterSummary):
    kind: str = Field(description="Which shape `view` has: a ladder or a board.")
    step: UUID = Field(description="Send it with a move, which is refused if play has moved on.")
    waiting: tuple[Wait, ...] = Field(description="Whose move it is.")
    actions: tuple[str, ...] = Field(description="Those that this viewer has now.")
    view: Annotated[SerializeAsAny[View], VIEWS]
    hidden: tuple[UUID, ...] | None = secret("For the GM: who is still to be revealed.")
    absent: tuple[CombatantFate, ...] | None = secret(
        "For the GM, until it is over: who has left. `combatants/` brings them back."
    )
    summary: FightSummary | None = secret("Once it is over.")
    undo: NextUndo | None = secret("For the GM: the event to undo to go back one move.")
    redo: NextUndo | None = secret("For the GM: the undo to undo, if no move has followed it.")
    event: UUID | None = secret("In the answer to a move: the event that it made.")


def encounters_of(viewer: Viewer) -> list[EncounterSummary]:
    """Those under way, then the rest, each with the newest first."""
    runs = viewer.campaign.runs.filter(kind=RunKind.ENCOUNTER, deleted=False)
    rows = runs.order_by("over", "-created").values_list("id", "name", "over", "state__ambush")
    return [
        EncounterSummary(
            id=key,
            campaign=viewer.campaign.id,
            name=name,
            over=over,
            ambush=ambush is not None if viewer.gm else None,
        )
        for key, name, over, ambush in rows
        if viewer.gm or ambush is None
    ]


def project_encounter(viewer: Viewer, run: LoadedRun, event: UUID | None = None) -> EncounterView:
    row, view = run.row, run.view(viewer)
    hidden = tuple(each.id for each in run.characters if each.hidden and not each.deleted)
    return EncounterView(
        id=row.id,
        campaign=row.campaign_id,
        name=row.name,
        over=row.over,
        ambush=run.state.ambush is not None if viewer.gm else None,
        kind=run.procedure.kind,
        step=run.step(viewer),
        waiting=view.waiting,
        actions=view.actions(),
        view=view,
        hidden=hidden if viewer.gm else None,
        absent=fates(viewer, run, leavers(run)) if viewer.gm and not row.over else None,
        summary=summary_of(viewer, run) if row.over else None,
        undo=next_undo(viewer.campaign, row) if viewer.gm else None,
        redo=next_redo(viewer.campaign, row) if viewer.gm else None,
        event=event,
    )


def fight_log(viewer: Viewer, row: ProcedureRun, limit: int) -> tuple[list[EventView], UUID | None]:
    """Its newest events, with all else that the table did meanwhile, and a cursor for the older."""

    def wanted() -> Q:
        own = Event.objects.filter(run_id=row.id).order_by("number").values("number")
        # Or what is shown of the table would tell players when a secret move was made.
        known = own.filter(public=True)
        meanwhile = (
            Q(number__gte=Coalesce(Subquery(known[:1]), Subquery(own[:1]))) | ~READ_BY_A_PLAYER
        )
        if row.over:
            moves = known.filter(kind=RunKind.ENCOUNTER, undone=False)
            meanwhile &= Q(number__lte=Subquery(moves.reverse()[:1]))
        fights = viewer.campaign.runs.filter(kind=RunKind.ENCOUNTER).values("id")
        table = ~Q(run_id__in=fights) & ~Q(kind__in=PLANNING) & apart_from_page_edits()
        # What was undone stays, struck through, so the undo needs no card of its own here.
        since = Q(number__gte=Subquery(own[:1]), undoes=None)
        return since & (Q(run_id=row.id) | (table & meanwhile))

    return newest_events(viewer, row.id, wanted, limit)
