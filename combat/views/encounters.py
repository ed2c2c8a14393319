"""The page of one encounter, whatever its kind, and the moves made from it."""

from typing import Any
from urllib.parse import urlsplit
from uuid import UUID

from django.http import HttpResponse
from django.shortcuts import render
from django.urls import reverse

from accounts.models import SignedIn
from campaigns.access.viewers import Viewer, campaign_of, system_for, viewer_of
from campaigns.log.folds import with_folds
from campaigns.log.paging import page_of_cards
from characters.models import Place, ProcedureRun
from characters.pictures import portraits_of
from characters.procedures import driver
from characters.procedures.loading import LoadedRun, open_runs
from characters.sheets.party import party_orders
from combat import services
from combat.aftermath import encounter_of, just_ended
from combat.lineups import Lineup
from combat.selectors import fight_log, project_encounter
from combat.services import ENCOUNTER
from combat.views.lineup_form import lineup_choices, read_lineup
from combat.views.planning import fights
from rules.sheets.actions import Action, before_the_dice
from rules.values.refusals import BadInput, NotNow
from web.bodies import form_data, parse_form, read_form
from web.pages import done, submission

EVENTS_SHOWN = 12


def running_panel(viewer: Viewer) -> dict[str, Any]:
    return {
        "running": [
            {
                "id": run.row.id,
                "name": run.row.name,
                "headline": run.view(viewer).headline,
                "ambush": bool(run.state.ambush),
            }
            for run in open_runs(viewer.campaign, kind=ENCOUNTER, concealed=viewer.gm)
        ]
    }


def current(request: SignedIn, campaign_id: UUID) -> HttpResponse:
    """The Fight tab. Whoever waits on it is taken into a fight as soon as one starts.

    A player stays with its summary for the rest of the evening. The GM gets the next one's form.
    """
    viewer = viewer_of(request.user, campaign_id)
    running = open_runs(viewer.campaign, kind=ENCOUNTER)
    run = running[-1] if running else None if viewer.gm else just_ended(viewer)
    return _page(request, viewer, run) if run else fights(request, campaign_id)


def encounter(request: SignedIn, encounter_id: UUID) -> HttpResponse:
    return _page(request, *driver.run_for(request.user, ENCOUNTER, encounter_id))


def _page(request: SignedIn, viewer: Viewer, run: LoadedRun) -> HttpResponse:
    shown = project_encounter(viewer, run)
    cards, older = page_of_cards(viewer, *fight_log(viewer, run.row, EVENTS_SHOWN))
    unfolded = request.GET.get("unfold", "")
    inspected = viewer.gm and any(str(row.id) == unfolded for row in run.characters)
    outline = {name: value for name, value in shown if name != "view"}
    if viewer.gm and shown.summary:
        outline["party_orders"] = party_orders(viewer.campaign)
    adding = encounter_of(run).adding
    context = {
        "viewer": viewer,
        "tab": "fight",
        "encounter": shown,
        "outline": outline,
        "view": shown.view,
        "portraits": portraits_of(viewer, run.characters),
        "moves": {move.name: move for move in run.procedure.moves},
        "cards": with_folds(cards),
        "adding": adding and next((o for o in shown.view.offers if o.action == adding.name), None),
        "older": older,
        "linked": [
            x.name for x in run.characters if viewer.gm and x.hidden and x.place == Place.CAST
        ],
        "unfolded": unfolded,
        "stat_block": encounter_of(run).stat_block(run.game(), unfolded) if inspected else (),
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
        asked = services.read_move(
            request.user,
            encounter_id,
            action,
            lambda kind: parse_form(kind, before_the_dice(form_data(request.GET))),
        )
        context["preview"] = services.preview_move(request.user, encounter_id, asked)
    except (BadInput, NotNow) as refusal:
        context["refusal"] = refusal.message
    return render(request, "combat/offer.html#odds", context)


@submission
def move(request: SignedIn, encounter_id: UUID, action: str) -> HttpResponse:
    def read(kind: type[Action]) -> Action:
        fields = {key: value for key, value in form_data(request.POST).items() if key != "step"}
        # A ruling does more than set its number, so one that was left as it opened is not made.
        opened = {
            name: request.POST[was] for name in fields if (was := f"_was_{name}") in request.POST
        }
        left = {name for name, value in opened.items() if fields[name] == value}
        if opened and left == opened.keys():
            raise NotNow("That changes nothing. Type another number first.")
        return parse_form(kind, {name: fields[name] for name in fields if name not in left})

    asked = services.read_move(request.user, encounter_id, action, read)
    _, run = services.play(request.user, encounter_id, asked, request.POST.get("step") or None)
    if run.row.deleted:
        return done(request, reverse("fights", args=[run.campaign.id]))
    # The GM's Fight tab would turn into the list of fights, and pass over the summary.
    summary = reverse("encounter", args=[encounter_id])
    elsewhere = urlsplit(request.headers.get("HX-Current-URL", summary)).path != summary
    return done(request, summary if run.row.over and elsewhere else None)


@submission
def add(request: SignedIn, encounter_id: UUID) -> HttpResponse:
    with services.unless_concealed(request.user, encounter_id):
        system = system_for(request.user, campaign_of(ProcedureRun, encounter_id))
        lineup = read_lineup(request.POST, Lineup, system)
    services.add_combatants(request.user, encounter_id, lineup)
    return done(request)


@submission
def reveal(request: SignedIn, encounter_id: UUID) -> HttpResponse:
    services.reveal(request.user, encounter_id, read_form(request, services.Revealing))
    return done(request)


@submission
def keep(request: SignedIn, encounter_id: UUID) -> HttpResponse:
    services.keep(request.user, encounter_id, read_form(request, services.Keeping))
    return done(request)
