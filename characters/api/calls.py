from uuid import UUID

from django.urls import path
from pydantic import Field
from rest_framework.request import Request

from accounts.models import User
from campaigns.access.viewers import viewer_of
from characters.api.routes import action_routes
from characters.procedures import asking, calls
from characters.procedures.calls import CallDetail
from characters.procedures.driver import move_named, run_for
from rules.dice.rolls import Preview
from rules.systems.plain_call import call_of
from rules.systems.registry import systems
from rules.values.model import Json, Model, parse
from web.api.routes import Operation, any_of, created, resource
from web.api.shapes import with_fields
from web.paging import Page, Paging, page_of


class CallStep(Model):
    step: UUID | None = Field(None, description="The call's `step` that this move answers.")


def list_calls(request: Request, user: User, campaign_id: UUID, query: Paging) -> Page[CallDetail]:
    """The Challenges and asked-for rolls that are still open, the oldest first."""
    return page_of(request, calls.open_calls(viewer_of(user, campaign_id)), query)


def start_call(user: User, campaign_id: UUID, body: Json) -> CallDetail:
    """Ask for a roll or start a Challenge, with the fields of the campaign's system."""
    asked = asking.read_call(viewer_of(user, campaign_id), body)
    return asking.start_call(user, campaign_id, asked)


def preview_new_call(user: User, campaign_id: UUID, body: Json) -> asking.CallReading:
    """Who would roll what, and the exact chance of a contest or a task, without asking for it."""
    viewer = viewer_of(user, campaign_id)
    return asking.preview_call(viewer, asking.read_call(viewer, body))


def ask_again(user: User, call_id: UUID) -> CallDetail:
    """A new call on the terms of one that is over, for those of its characters who are left."""
    return asking.ask_again(user, call_id)


def get_call(user: User, call_id: UUID) -> CallDetail:
    """Whose answer is due, and what this viewer can do now."""
    return calls.project_call(*run_for(user, calls.CALL, call_id))


def answer_call(user: User, call_id: UUID, action: str, body: Json) -> CallDetail:
    move, step = move_named(user, calls.CALL, call_id, action), body.pop("step", None)
    return calls.answer_call(user, call_id, parse(move, body), step)


def preview_answer(user: User, call_id: UUID, body: Json) -> Preview:
    """The dice and odds of a `roll` or a `boost`, without making it."""
    viewer, run = run_for(user, calls.CALL, call_id)
    move = parse(call_of(viewer.campaign.system).rolling_move, body)
    return calls.preview_answer(viewer, run, move)


CALLS = [call_of(system) for system in systems().values()]
OPENING = any_of("AnyCall", (with_fields(call.opening, asking.Whom) for call in CALLS))
ANSWER = any_of("AnyRollingMove", (call.rolling_move for call in CALLS))
MOVES = [move for call in CALLS for move in call.moves]
ONE = "calls/<uuid:call_id>/"

urlpatterns = [
    path(
        "campaigns/<uuid:campaign_id>/calls/",
        resource(get=list_calls, post=created(start_call, body=OPENING)),
        name="calls",
    ),
    path(
        "campaigns/<uuid:campaign_id>/calls/preview/",
        resource(post=Operation(preview_new_call, body=OPENING)),
        name="call-reading",
    ),
    path(ONE, resource(get=get_call), name="call"),
    path(f"{ONE}again/", resource(post=created(ask_again)), name="ask-again"),
    path(
        f"{ONE}preview/", resource(post=Operation(preview_answer, body=ANSWER)), name="preview-call"
    ),
    *action_routes(f"{ONE}actions/", "call_move", answer_call, MOVES, CallStep),
]
