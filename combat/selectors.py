"""Encounters as one viewer may see them."""

from uuid import UUID

from pydantic import Field, SerializeAsAny

from campaigns.models import Event
from campaigns.undo import blocker
from campaigns.viewers import Viewer
from campaigns.visibility import secret
from characters.models import Play, PlayKind
from characters.tables import Laid
from rules.model import Model
from rules.procedures import View, Wait


class EncounterSummary(Model):
    id: UUID
    campaign: UUID
    name: str
    over: bool


class NextUndo(Model):
    event: UUID
    title: str


class EncounterView(EncounterSummary):
    kind: str = Field(description="Which shape `view` has: a ladder or a board.")
    step: UUID = Field(description="Send it with a move, which is refused if play has moved on.")
    waiting: tuple[Wait, ...] = Field(description="Whose move it is.")
    actions: tuple[str, ...] = Field(description="Those that this viewer has now.")
    view: SerializeAsAny[View]
    hidden: tuple[UUID, ...] | None = secret("For the GM: who is still to be revealed.")
    undo: NextUndo | None = secret("For the GM: the event to undo to go back one move.")
    event: UUID | None = secret("In the answer to a move: the event that it made.")


def encounters_of(viewer: Viewer) -> list[EncounterSummary]:
    """Those under way, then the rest, each with the newest first."""
    plays = viewer.campaign.plays.filter(kind=PlayKind.ENCOUNTER, deleted=False).defer("state")
    return [
        EncounterSummary(id=play.id, campaign=play.campaign_id, name=play.name, over=play.over)
        for play in plays.order_by("over", "-created")
    ]


def project_encounter(viewer: Viewer, laid: Laid, event: UUID | None = None) -> EncounterView:
    play, view = laid.play, laid.view(viewer)
    hidden = tuple(row.id for row in laid.characters if row.hidden and not row.deleted)
    return EncounterView(
        id=play.id,
        campaign=play.campaign_id,
        name=play.name,
        over=play.over,
        kind=laid.procedure.kind,
        step=laid.step(viewer),
        waiting=view.waiting,
        actions=tuple(dict.fromkeys(offer.action for offer in view.all_offers())),
        view=view,
        hidden=hidden if viewer.gm else None,
        undo=next_undo(play) if viewer.gm else None,
        event=event,
    )


def next_undo(play: Play) -> NextUndo | None:
    """The newest move since the start, or first whatever has since changed the same things."""
    standing = Event.objects.filter(play_id=play.id, undone=False, undoes=None).defer("lines")
    newest = list(standing.order_by("-number")[:2])
    if len(newest) < 2:
        return None
    event = newest[0]
    while later := blocker(event):
        event = later
    return NextUndo(event=event.id, title=event.title)
