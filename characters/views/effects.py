"""Casting from a sheet, the GM's falls and traps, and overruling either."""

from dataclasses import replace
from typing import Any
from uuid import UUID

from django.http import HttpResponse
from django.shortcuts import render
from django.urls import path

from accounts.models import SignedIn
from campaigns.access.viewers import Viewer
from campaigns.log.cards import cards_of
from campaigns.log.reading import LogQuery, read_log
from characters.procedures import effects
from characters.procedures.driver import action_named
from characters.selectors import controlled_for, visible_characters
from rules.sheets.actions import before_the_dice
from rules.values.refusals import BadInput, NotNow
from web.bodies import form_data, parse_form, read_form
from web.fields import form_fields, offer_fields, split_quick
from web.pages import done, submission


def casting(request: SignedIn, character_id: UUID) -> HttpResponse:
    viewer, caster = controlled_for(request.user, character_id)
    campaign, rules = viewer.campaign, effects.effects_for(viewer)
    spells = rules.spells(caster.read_sheet(campaign), campaign.house)
    wanted = request.GET.get("spell") or next((each.key for each in spells), "")
    fight = effects.fight_of(viewer, caster)
    events, _ = read_log(viewer, LogQuery(character=character_id, limit=8), recent_only=True)
    fields = form_fields(rules.casting, template=campaign.template)
    context = {
        "viewer": viewer,
        "tab": "cast",
        "caster": {"id": caster.id, "name": caster.name},
        "fight": fight and {"id": fight.row.id, "name": fight.row.name},
        "spell": next((each for each in spells if each.key == wanted), None),
        "targets": [
            {
                "id": row.id,
                "name": row.name,
                "hidden": row.hidden,
                "condition": campaign.system.status(
                    row.read_sheet(campaign), campaign.house
                ).condition,
            }
            for row in visible_characters(viewer)
        ],
        "cards": cards_of([event for event in events if event.kind != "sheet"])[:4],
        # The spell's own cost is paid anyway, so spending more is seldom wanted.
        "form": split_quick(
            [replace(f, quick=f.quick and "." not in f.name) for f in fields],
            real_dice=viewer.types_dice,
        ),
    }
    return render(request, "characters/effects/casting.html", context)


@submission
def cast(request: SignedIn, character_id: UUID) -> HttpResponse:
    asked = read_form(request, effects.casting_for(request.user, character_id))
    effects.cast(request.user, character_id, asked)
    return done(request)


def preview(request: SignedIn, character_id: UUID) -> HttpResponse:
    kind = effects.casting_for(request.user, character_id)
    context: dict[str, object] = {}
    try:
        asked = parse_form(kind, before_the_dice(form_data(request.GET)))
        context["preview"] = effects.preview_cast(request.user, character_id, asked)
    except (BadInput, NotNow) as refusal:
        context["refusal"] = refusal.message
    return render(request, "characters/procedures/offer.html#preview", context)


def harm_panel(viewer: Viewer) -> dict[str, Any]:
    rules = viewer.campaign.system.effects
    if not (rules and viewer.gm) or viewer.campaign.archived:
        return {}
    victims = [{"id": row.id, "name": row.name} for row in visible_characters(viewer)]
    return {"victims": victims, "hazard_form": split_quick(form_fields(rules.hazard))}


@submission
def harm(request: SignedIn, campaign_id: UUID) -> HttpResponse:
    hazard, fields = effects.hazard_for(request.user, campaign_id), form_data(request.POST)
    victims = parse_form(effects.Victims, {"characters": fields.pop("characters", ())})
    effects.harm(request.user, campaign_id, victims.characters, parse_form(hazard, fields))
    return done(request)


def effect(request: SignedIn, event_id: UUID) -> HttpResponse:
    viewer, run = effects.effect_of(request.user, event_id)
    view = run.view(viewer)
    events, _ = read_log(viewer, LogQuery(encounter=run.row.id, limit=200))
    context = {
        "viewer": viewer,
        "tab": "table",
        "event_id": event_id,
        "headline": view.headline,
        "offers": [
            (offer, offer_fields(action_named(run.procedure.moves, offer.action), offer))
            for offer in view.offers
        ],
        "cards": cards_of([event for event in events if not event.undoes]),
    }
    return render(request, "characters/effects/rulings.html", context)


@submission
def rule(request: SignedIn, event_id: UUID, action: str) -> HttpResponse:
    ruling = read_form(request, effects.ruling_named(request.user, event_id, action))
    effects.rule(request.user, event_id, ruling)
    return done(request)


CASTING, ONE = "characters/<uuid:character_id>/spells/", "events/<uuid:event_id>/effect/"
urlpatterns = [
    path(CASTING, casting, name="casting"),
    path(f"{CASTING}cast/", cast, name="cast-spell"),
    path(f"{CASTING}preview/", preview, name="preview-cast"),
    path("campaigns/<uuid:campaign_id>/harm/", harm, name="harm"),
    path(ONE, effect, name="effect"),
    path(f"{ONE}<slug:action>/", rule, name="effect-move"),
]
