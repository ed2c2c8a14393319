"""The page of one encounter, whatever its kind, and the moves made from it."""

from typing import Any
from uuid import UUID

from django.http import HttpResponse
from django.shortcuts import render

from accounts.models import SignedIn
from campaigns.access.viewers import Viewer, campaign_of, system_for, viewer_of
from campaigns.log.cards import cards_of
from campaigns.log.folds import with_folds
from characters.models import ProcedureRun
from characters.pictures import portraits_of
from characters.procedures import driver
from characters.procedures.loading import LoadedRun, open_runs
from combat import services
from combat.lineups import Lineup
from combat.selectors import fight_log, project_encounter
from combat.services import ENCOUNTER
from combat.views.lineup_form import lineup_choices, read_lineup
from combat.views.planning import fights
from rules.sheets.actions import before_the_dice
from rules.values.refusals import BadInput, NotNow
from web.bodies import form_data, parse_form, read_form
from web.pages import done, submission

EVENTS_SHOWN = 12


def running_panel(viewer: Viewer) -> dict[str, Any]:
    return {
        "running": [
            {"id": run.row.id, "name": run.row.name, "headline": run.view(viewer).headline}
            for run in open_runs(viewer.campaign, kind=ENCOUNTER)
        ]
    }


def current(request: SignedIn, campaign_id: UUID) -> HttpResponse:
    """The Fight tab. Whoever waits on it is taken into a fight as soon as one starts."""
    viewer = viewer_of(request.user, campaign_id)
    running = open_runs(viewer.campaign, kind=ENCOUNTER)
    return _page(request, viewer, running[-1]) if running else fights(request, campaign_id)


def encounter(request: SignedIn, encounter_id: UUID) -> HttpResponse:
    return _page(request, *driver.run_for(request.user, ENCOUNTER, encounter_id))


def _page(request: SignedIn, viewer: Viewer, run: LoadedRun) -> HttpResponse:
    shown = project_encounter(viewer, run)
    events, older = fight_log(viewer, run.row, EVENTS_SHOWN)
    context = {
        "viewer": viewer,
        "tab": "fight",
        "encounter": shown,
        "outline": {name: value for name, value in shown if name != "view"},
        "view": shown.view,
        "portraits": portraits_of(viewer, run.characters),
        "moves": {move.name: move for move in run.procedure.moves},
        # What was undone stays, struck through, so the undo needs no card of its own here.
        "cards": with_folds(cards_of([event for event in events if not event.undoes])),
        "older": older,
        "unfolded": request.GET.get("unfold", ""),
    }
    return render(request, "combat/encounter.html", context)


def newcomers(request: SignedIn, encounter_id: UUID) -> HttpResponse:
    """The Add form's fields, fetched as it opens so that no refresh of the page draws them."""
    viewer, run = driver.run_for(request.user, ENCOUNTER, encounter_id)
    viewer.require_gm("add combatants")
    return render(request, "combat/lineup.html", lineup_choices(viewer, run.characters))


def odds(request: SignedIn, encounter_id: UUID, action: str) -> HttpResponse:
    context: dict[str, object] = {"ledger": "_ledger" in request.GET}
    try:
        kind = driver.move_named(request.user, ENCOUNTER, encounter_id, action)
        asked = parse_form(kind, before_the_dice(form_data(request.GET)))
        context["preview"] = services.preview_move(request.user, encounter_id, asked)
    except (BadInput, NotNow) as refusal:
        context["refusal"] = refusal.message
    return render(request, "combat/offer.html#odds", context)


@submission
def move(request: SignedIn, encounter_id: UUID, action: str) -> HttpResponse:
    fields = form_data(request.POST)
    kind, step = (
        driver.move_named(request.user, ENCOUNTER, encounter_id, action),
        fields.pop("step", None),
    )
    # A ruling does more than set its number, so one that was left as it opened is not made.
    if any(request.POST.get(f"_was_{name}", ()) == value for name, value in fields.items()):
        raise NotNow("That changes nothing. Type another number first.")
    driver.make_move(request.user, ENCOUNTER, encounter_id, parse_form(kind, fields), step)
    return done(request)


@submission
def add(request: SignedIn, encounter_id: UUID) -> HttpResponse:
    system = system_for(request.user, campaign_of(ProcedureRun, encounter_id))
    lineup = read_lineup(request.POST, Lineup, system)
    services.add_combatants(request.user, encounter_id, lineup)
    return done(request)


@submission
def reveal(request: SignedIn, encounter_id: UUID) -> HttpResponse:
    services.reveal(request.user, encounter_id, read_form(request, services.Revealing))
    return done(request)
