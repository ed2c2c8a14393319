"""Calls on the table page, over a player's other pages, and on a page of their own."""

from dataclasses import dataclass
from typing import Any, Self
from uuid import UUID

from django.http import HttpResponse, QueryDict
from django.shortcuts import render
from django.urls import reverse

from accounts.models import SignedIn
from campaigns.access.viewers import Viewer, viewer_of
from campaigns.log.cards import cards_of
from campaigns.log.reading import LogQuery, read_log
from campaigns.models import Campaign
from characters.models import Character
from characters.procedures import asking, calls, long_tasks
from characters.procedures.driver import move_named, run_for
from characters.selectors import controlled_by
from rules.dice.notation.syntax import Misread
from rules.sheets.actions import before_the_dice
from rules.systems.plain_call import call_of
from rules.values.refusals import BadInput, NotFound, NotNow
from web.api.shapes import with_fields
from web.bodies import form_data, parse_form, with_types
from web.pages import done, submission

KINDS = {"contest": ("against",), "task": ("goal", "tries", "together")}
UNFINISHED = {
    "contest": "Choose who resists.",
    "task": "Give the goal: how many successes it takes.",
}


@dataclass(frozen=True)
class Askable:
    id: UUID
    name: str
    traits: tuple[str, ...]

    @classmethod
    def of(cls, campaign: Campaign, character: Character) -> Self:
        traits = campaign.system.traits(character.read_sheet(campaign))
        return cls(character.id, character.name, tuple(traits))


def asking_panel(viewer: Viewer) -> dict[str, Any]:
    call = call_of(viewer.campaign.system)
    may_ask = viewer.gm or (viewer.plays and bool(call.request_fields))
    return {"may_ask": may_ask and not viewer.campaign.archived}


def calls_panel(viewer: Viewer) -> dict[str, Any]:
    may_ask = asking_panel(viewer)["may_ask"]
    askable = controlled_by(viewer) if may_ask else []
    runs = calls.runs_on_show(viewer)
    folded = long_tasks.folded_among(viewer, runs)
    return {
        "calls": calls.calls_among(viewer, long_tasks.apart_from(folded, runs)),
        "long_tasks": long_tasks.in_brief(viewer, folded),
        "askable": [Askable.of(viewer.campaign, each) for each in askable],
    }


def call(request: SignedIn, call_id: UUID) -> HttpResponse:
    viewer, run = run_for(request.user, calls.CALL, call_id)
    events, _ = read_log(viewer, LogQuery(encounter=call_id, limit=200))
    context = {
        "viewer": viewer,
        "tab": "table",
        "call": calls.project_call(viewer, run),
        "cards": cards_of([event for event in events if not event.undoes]),
    }
    return render(request, "characters/procedures/page.html", context)


def read_call_form(viewer: Viewer, form: QueryDict) -> asking.AskedCall:
    """The form holds the fields of every kind of call. Only the chosen kind's are meant."""
    call, system, kind = asking.call_for(viewer), viewer.campaign.system, form.get("_kind")
    fields = with_types(with_fields(call.opening, asking.Whom), form_data(form))
    for name in (name for each, names in KINDS.items() if each != kind for name in names):
        fields.pop(name, None)
    if isinstance(against := fields.get("against"), dict):
        # Beside typed text, which may name the resister, a blank pick is none.
        fields["against"] = {name: value for name, value in against.items() if value}
    if kind == "task" and form.get("_endless"):
        fields["tries"] = None
    untouched = {"together": "total", "tries": 1}
    given = {
        name: value
        for name, value in fields.items()
        if value is not False and value != {} and untouched.get(name, ...) != value
    }
    if system.contests:
        given["roll_for_npcs"] = "_real_npc_dice" not in form
    asked = asking.read_call(viewer, {**given, **system.left_to_the_gm})
    if kind in KINDS and not getattr(asked.opening, KINDS[kind][0], None):
        raise BadInput(UNFINISHED[kind], field=KINDS[kind][0])
    return asked


@submission
def start(request: SignedIn, campaign_id: UUID) -> HttpResponse:
    asked = read_call_form(viewer_of(request.user, campaign_id), request.POST)
    asking.start_call(request.user, campaign_id, asked)
    return done(request)


def reading(request: SignedIn, campaign_id: UUID) -> HttpResponse:
    viewer = viewer_of(request.user, campaign_id)
    context: dict[str, object] = {}
    try:
        shown = asking.preview_call(viewer, read_call_form(viewer, request.GET))
        # Until there is a pool to show, the examples are of more use.
        if any(each.preview and each.preview.pool for each in shown.pools):
            context["reading"] = shown
    except (BadInput, NotFound) as refusal:
        context["refusal"] = refusal.message
        if isinstance(refusal, Misread):
            context["place"] = refusal.within(request.GET.get("text", ""))
    return render(request, "characters/procedures/ask.html#reading", context)


@submission
def again(request: SignedIn, call_id: UUID) -> HttpResponse:
    asked = asking.ask_again(request.user, call_id)
    # The page of the call that is over wouldn't show the new one.
    on_its_page = str(call_id) in request.headers.get("HX-Current-URL", "")
    return done(request, reverse("call", args=[asked.id]) if on_its_page else None)


@submission
def move(request: SignedIn, call_id: UUID, action: str) -> HttpResponse:
    kind, fields = move_named(request.user, calls.CALL, call_id, action), form_data(request.POST)
    step = fields.pop("step", None)
    calls.answer_call(request.user, call_id, parse_form(kind, fields), step)
    return done(request)


def preview(request: SignedIn, call_id: UUID) -> HttpResponse:
    viewer, run = run_for(request.user, calls.CALL, call_id)
    context: dict[str, object] = {}
    try:
        fields = before_the_dice(form_data(request.GET))
        answer = parse_form(call_of(viewer.campaign.system).rolling_move, fields)
        context["preview"] = calls.preview_answer(viewer, run, answer)
    except (BadInput, NotNow) as refusal:
        context["refusal"] = refusal.message
    return render(request, "characters/procedures/offer.html#preview", context)
