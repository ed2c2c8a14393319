"""The form that ends an evening."""

from dataclasses import replace
from typing import Any
from uuid import UUID

from django.http import HttpResponse
from django.shortcuts import render
from django.urls import reverse

from accounts.models import SignedIn
from campaigns.access.viewers import Viewer, viewer_of
from characters.procedures.calls import open_calls
from characters.procedures.driver import action_named
from characters.selectors import open_fights, party_of
from characters.sheets.party import PartyOrder, party_orders
from journal.evenings.ending import Ending, end_evening
from journal.evenings.given import given_since
from journal.evenings.recap import RecapQuery, draft_recap, recap_taken_back
from rules.values.model import Json
from rules.values.refusals import BadInput, NotNow
from web.bodies import form_data, parse_form, read_form, with_types
from web.pages import done, submission_with_gm_blocks


class Opening(RecapQuery):
    afresh: bool = False


def form(request: SignedIn, campaign_id: UUID) -> HttpResponse:
    viewer = viewer_of(request.user, campaign_id)
    context: dict[str, Any] = {"viewer": viewer, "tab": "table"}
    try:
        opening = read_form(request, Opening)
        context["draft"] = draft = draft_recap(viewer, opening)
        began = next(each.began for each in draft.evenings if each.id == draft.since)
        context["given"] = given_since(viewer.campaign, began)
        if not opening.afresh and (earlier := recap_taken_back(viewer, draft.since)):
            context["draft"] = draft.but(title=earlier.title, text=earlier.text)
            context["taken_back"] = True
    except NotNow as nothing:
        context["nothing"] = nothing.message
    if party_of(viewer):
        context["orders"] = [_left_undone(each) for each in party_orders(viewer.campaign)]
        context["experience"] = viewer.campaign.system.prices is not None
    context["fights"] = [each.name for each in open_fights(viewer)]
    context["calls"] = open_calls(viewer)
    return render(request, "journal/evenings/end.html", context)


def _left_undone(order: PartyOrder) -> PartyOrder:
    """One that asks for something is done if that is filled in, so it has no box to forget."""
    asks = (
        replace(each, name=f"orders.{order.key}.{each.name}", value=None, required=False)
        for each in order.asks
    )
    return replace(order, asks=tuple(asks))


@submission_with_gm_blocks
def end(request: SignedIn, campaign_id: UUID) -> HttpResponse:
    viewer, fields = viewer_of(request.user, campaign_id), form_data(request.POST)
    viewer.require_gm("end the evening")
    fields["party"] = _steps(viewer, fields.pop("orders", {}))
    if fields.get("experience") == {"points": "0"}:
        del fields["experience"]
    if "text" in request.POST:
        fields.setdefault("text", "")
    end_evening(request.user, campaign_id, parse_form(Ending, fields))
    return done(request, reverse("table", args=[campaign_id]))


def _steps(viewer: Viewer, chosen: object) -> list[Json]:
    orders = {each.key: each for each in party_orders(viewer.campaign)}
    if not isinstance(chosen, dict) or chosen.keys() - orders.keys():
        raise BadInput("One of those is no longer a choice for the party.", field="orders")
    steps = []
    for order in (each for each in orders.values() if each.key in chosen):
        kind, given = action_named(viewer.campaign.system.actions, order.action), chosen[order.key]
        asked = with_types(kind, given) if isinstance(given, dict) else {}
        steps.append({"action": order.action, "fields": order.fields | asked})
    return steps
