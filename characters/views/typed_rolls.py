"""The one box for talk and rolls, and its reading of a roll as that is typed."""

from typing import Any
from uuid import UUID

from django.http import HttpResponse
from django.shortcuts import render

from accounts.models import SignedIn
from campaigns.access.viewers import Viewer, viewer_of
from campaigns.members import at_the_table
from campaigns.models import Role
from characters.rolls.typed import TypedRoll, understand_roll
from characters.selectors import controlled_by
from rules.dice.notation.syntax import Misread
from rules.values.model import parse
from rules.values.refusals import BadInput


def box_panel(viewer: Viewer) -> dict[str, Any]:
    if not viewer.plays or viewer.campaign.archived:
        return {"rollers": None}
    rollers = [
        {"id": each.id, "name": each.name, "npc": each.npc, "hidden": each.hidden}
        | {"dead": each.is_dead(viewer.campaign)}
        for each in controlled_by(viewer)
    ]
    rollers.sort(key=lambda each: bool(each["dead"]))  # A player's box opens with the first.
    others = [
        {"id": each.user_id, "name": each.user.name, "gm": each.role == Role.GM}
        for each in at_the_table(viewer)
        if each.user_id != viewer.user.id
    ]
    return {"rollers": rollers, "others": others}


def reading(request: SignedIn, campaign_id: UUID) -> HttpResponse:
    viewer = viewer_of(request.user, campaign_id)
    text, roller = request.GET.get("text", ""), request.GET.get("roll.character") or None
    context: dict[str, Any] = {"viewer": viewer}
    try:
        if text.strip():
            typed = parse(TypedRoll, {"text": text, "character": roller})
            context["understood"] = understand_roll(viewer, typed.but(await_verdict=True))
    except BadInput as refusal:
        context["refusal"] = refusal.message
        if isinstance(refusal, Misread):
            context["place"] = refusal.within(text)
    return render(request, "characters/rolls/box.html#reading", context)
