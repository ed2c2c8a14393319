"""The box in which a roll is typed."""

from typing import Any
from uuid import UUID

from django.http import HttpResponse
from django.shortcuts import render

from accounts.models import SignedIn
from campaigns.access.viewers import Viewer, viewer_of
from characters.rolls.typed import TypedRoll, roll_typed, understand_roll
from characters.selectors import controlled_by
from rules.dice.notation.syntax import Misread
from rules.values.model import parse
from rules.values.refusals import BadInput
from web.bodies import form_data, read_form
from web.pages import done, submission


def typed_roll_panel(viewer: Viewer) -> dict[str, Any]:
    rollers = [{"id": each.id, "name": each.name} for each in controlled_by(viewer)]
    return {"rollers": rollers}


def reading(request: SignedIn, campaign_id: UUID) -> HttpResponse:
    viewer = viewer_of(request.user, campaign_id)
    form = form_data(request.GET)
    text = str(form.get("text", ""))
    context: dict[str, Any] = {"viewer": viewer}
    try:
        if text.strip():
            typed = parse(TypedRoll, {"text": text, "character": form.get("character")})
            context["understood"] = understand_roll(viewer, typed.but(await_verdict=True))
    except BadInput as refusal:
        context["refusal"] = refusal.message
        if isinstance(refusal, Misread):
            context["place"] = refusal.within(text)
    return render(request, "characters/rolls/typed_roll.html#reading", context)


@submission
def roll(request: SignedIn, campaign_id: UUID) -> HttpResponse:
    roll_typed(request.user, campaign_id, read_form(request, TypedRoll).but(await_verdict=True))
    return done(request)
