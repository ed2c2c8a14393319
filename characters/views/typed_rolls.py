"""The box in which a roll is typed."""

from typing import Any
from uuid import UUID

from django.http import HttpResponse
from django.shortcuts import render

from accounts.models import SignedIn
from campaigns.viewers import Viewer, viewer_of
from characters import typed_rolls
from characters.models import Visibility
from characters.selectors import controlled_by
from characters.typed_rolls import TypedRoll
from config.http.bodies import form_data, read_form
from config.http.pages import done, submission
from rules.model import parse
from rules.notation.syntax import Misread
from rules.refusals import BadInput


def typed_roll_panel(viewer: Viewer) -> dict[str, Any]:
    rollers = [{"id": each.id, "name": each.name} for each in controlled_by(viewer)]
    return {"rollers": rollers, "visibilities": Visibility.choices}


def reading(request: SignedIn, campaign_id: UUID) -> HttpResponse:
    viewer = viewer_of(request.user, campaign_id)
    form = form_data(request.GET)
    text = str(form.get("text", ""))
    context: dict[str, Any] = {"viewer": viewer}
    try:
        if text.strip():
            typed = parse(TypedRoll, {"text": text, "character": form.get("character")})
            context["understood"] = typed_rolls.understand_roll(viewer, typed)
    except BadInput as refusal:
        context["refusal"] = refusal.message
        if isinstance(refusal, Misread):
            context["place"] = refusal.within(text)
    return render(request, "characters/typed_roll.html#reading", context)


@submission
def roll(request: SignedIn, campaign_id: UUID) -> HttpResponse:
    typed_rolls.roll_typed(request.user, campaign_id, read_form(request, TypedRoll))
    return done(request)
