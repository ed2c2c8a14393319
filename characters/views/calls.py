"""Calls on the table page, over a player's other pages, and on a page of their own."""

from dataclasses import dataclass
from typing import Any, Self
from uuid import UUID

from django.http import HttpResponse
from django.shortcuts import render

from accounts.models import SignedIn
from campaigns.access.viewers import Viewer, viewer_of
from campaigns.log.cards import cards_of
from campaigns.log.reading import LogQuery, read_log
from campaigns.models import Campaign
from characters.models import Character
from characters.procedures import calls
from characters.procedures.driver import move_named, run_for
from characters.selectors import controlled_by
from rules.sheets.actions import before_the_dice
from rules.systems.plain_call import call_of
from rules.values.refusals import BadInput, NotNow
from web.bodies import form_data, parse_form
from web.pages import done, submission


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
    return {
        "calls": calls.calls_among(viewer, calls.runs_on_show(viewer)),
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


@submission
def start(request: SignedIn, campaign_id: UUID) -> HttpResponse:
    call, fields = calls.call_for(viewer_of(request.user, campaign_id)), form_data(request.POST)
    whom = parse_form(calls.Whom, {"characters": fields.pop("characters", ())})
    calls.start_call(request.user, campaign_id, whom, parse_form(call.opening, fields))
    return done(request)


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
