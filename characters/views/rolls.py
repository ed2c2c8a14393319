from functools import partial
from uuid import UUID

from django.http import HttpResponse
from django.shortcuts import render

from accounts.models import SignedIn
from campaigns.access.viewers import Viewer
from characters.rolls import judging, resisting, services
from characters.selectors import controlled_for
from characters.sheets import actions
from rules.sheets.actions import before_the_dice
from rules.values.model import Json
from rules.values.refusals import BadInput, NotNow
from web.bodies import form_data, parse_form, read_form, with_types
from web.pages import done, submission


def _read_roll(viewer: Viewer, fields: Json) -> services.RequestedRoll:
    system = viewer.campaign.system
    fields = with_types(services.roll_fields(system), fields)
    return services.read_roll(viewer, {**fields, **system.left_to_the_gm})


def preview(request: SignedIn, character_id: UUID) -> HttpResponse:
    viewer, character = controlled_for(request.user, character_id)
    context: dict[str, object] = {"viewer": viewer}
    try:
        asked = _read_roll(viewer, before_the_dice(form_data(request.GET)))
        # An untouched tray stays idle, even in a system that can roll with no trait.
        if asked.request != _read_roll(viewer, {}).request:
            context["preview"] = services.preview_roll(viewer, character, asked)
    except BadInput as refusal:
        context["refusal"] = refusal.message
    return render(request, "characters/rolls/tray.html#preview", context)


def action_odds(request: SignedIn, character_id: UUID, action: str) -> HttpResponse:
    context: dict[str, object] = {}
    fields = before_the_dice(form_data(request.GET))
    try:
        kind = actions.action_for(request.user, character_id, action)
        context["preview"] = actions.preview_action(
            request.user, character_id, parse_form(kind, fields)
        )
    except (BadInput, NotNow) as refusal:
        # A field that has yet to be filled in is no mistake.
        if isinstance(refusal, NotNow) or refusal.field in fields:
            context["refusal"] = refusal.message
    return render(request, "characters/sheets/action_odds.html#odds", context)


@submission
def roll(request: SignedIn, character_id: UUID) -> HttpResponse:
    read = partial(_read_roll, fields=form_data(request.POST))
    services.read_and_roll(request.user, character_id, read)
    return done(request)


@submission
def again(request: SignedIn, character_id: UUID) -> HttpResponse:
    sent = form_data(request.POST)
    chosen = {name: sent[name] for name in services.Repeat.model_fields if name in sent}
    services.roll_again(request.user, character_id, parse_form(services.Repeat, chosen))
    return done(request)


@submission
def amend(request: SignedIn, roll_id: UUID, amendment: str) -> HttpResponse:
    services.amend_roll(request.user, roll_id, amendment)
    return done(request)


@submission
def reveal(request: SignedIn, roll_id: UUID) -> HttpResponse:
    services.reveal_roll(request.user, roll_id)
    return done(request)


@submission
def judge(request: SignedIn, roll_id: UUID) -> HttpResponse:
    kind = judging.judgement_for(request.user, roll_id)
    judging.judge_roll(request.user, roll_id, read_form(request, kind))
    return done(request)


@submission
def resist(request: SignedIn, roll_id: UUID) -> HttpResponse:
    resisting.resist(request.user, roll_id, read_form(request, resisting.Resisting))
    return done(request)
