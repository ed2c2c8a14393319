"""Before a fight: the list of fights, the start form, prepared encounters and the bestiary."""

from collections.abc import Sequence
from uuid import UUID

from django.http import HttpResponse
from django.shortcuts import render
from django.urls import reverse

from accounts.models import SignedIn
from campaigns.access.viewers import Viewer, system_for, viewer_of
from characters.procedures.driver import run_in
from characters.selectors import party_of
from combat import bestiary, prepared, services
from combat.aftermath import CombatantFate, everyone_in, fates
from combat.lineups import NewEncounter
from combat.selectors import encounters_of
from combat.views.lineup_form import as_picked, lineup_choices, read_lineup
from rules.values.model import Model
from rules.values.refusals import NotFound
from web.bodies import parse_form, read_form, with_types
from web.pages import done, submission


class Replaced(Model):
    prepared: UUID | None


def fights(request: SignedIn, campaign_id: UUID) -> HttpResponse:
    viewer = viewer_of(request.user, campaign_id)
    context = {"viewer": viewer, "tab": "fight", "encounters": encounters_of(viewer)}
    if viewer.gm:
        ready = prepared.prepared_in(viewer)
        changing = next((x for x in ready if str(x.id) == request.GET.get("prepared")), None)
        returning = _returning(viewer, request.GET.get("back", ""))
        context |= lineup_choices(viewer, returning=returning)
        context |= as_picked(changing.lineup, context) if changing else {}
        context |= {"prepared": ready, "changing": changing}
    return render(request, "combat/fights.html", context)


def _returning(viewer: Viewer, fight: str) -> Sequence[CombatantFate]:
    """Those of the fight that a link names. One that is gone since brings nobody."""
    try:
        run = run_in(viewer, services.ENCOUNTER, UUID(fight))
    except (ValueError, NotFound):
        return ()
    return fates(viewer, run, everyone_in(run))


@submission
def start(request: SignedIn, campaign_id: UUID) -> HttpResponse:
    new = read_lineup(request.POST, NewEncounter, system_for(request.user, campaign_id))
    if "_later" in request.POST:
        # Prepared before anyone has joined, it is for whoever will have.
        if not party_of(viewer_of(request.user, campaign_id)):
            new = new.but(party=True)
        old = parse_form(Replaced, {"prepared": request.POST.get("_prepared") or None}).prepared
        prepared.prepare(request.user, campaign_id, new, old)
        return done(request, reverse("fights", args=[campaign_id]) if old else None)
    encounter = services.start_encounter(request.user, campaign_id, new)
    return done(request, reverse("encounter", args=[encounter.id]))


@submission
def start_prepared(request: SignedIn, prepared_id: UUID) -> HttpResponse:
    encounter = prepared.start_prepared(request.user, prepared_id)
    return done(request, reverse("encounter", args=[encounter.id]))


@submission
def delete_prepared(request: SignedIn, prepared_id: UUID) -> HttpResponse:
    prepared.delete_prepared(request.user, prepared_id)
    return done(request)


def bestiary_page(request: SignedIn, campaign_id: UUID) -> HttpResponse:
    viewer = viewer_of(request.user, campaign_id)
    context = {
        "viewer": viewer,
        "bestiary": bestiary.bestiary_of(viewer),
        "stat_block": viewer.campaign.system.stat_block,
    }
    return render(request, "combat/bestiary.html", context)


@submission
def add_stat_block(request: SignedIn, campaign_id: UUID) -> HttpResponse:
    new = read_form(request, bestiary.NewStatBlock)
    block = with_types(system_for(request.user, campaign_id).stat_block, new.stat_block)
    bestiary.add_stat_block(request.user, campaign_id, new.but(stat_block=block))
    return done(request)
