from uuid import UUID

from django.urls import path

from accounts.models import User
from campaigns.log.reading import EventView
from characters.api.routes import action_routes
from characters.procedures import effects
from characters.procedures.effects import Victims
from rules.dice.rolls import Preview
from rules.procedures.protocol import View
from rules.systems.registry import systems
from rules.values.model import Json, parse
from web.api.routes import Operation, any_of, created, resource
from web.api.shapes import with_fields


def cast_spell(user: User, character_id: UUID, body: Json) -> EventView:
    """Outside a fight. Casting, resistance, damage, soak, healing and conditions are one event."""
    return effects.cast(user, character_id, parse(effects.casting_for(user, character_id), body))


def preview_cast(user: User, character_id: UUID, body: Json) -> Preview:
    """The dice and odds of a casting roll, without making it."""
    asked = parse(effects.casting_for(user, character_id), body)
    return effects.preview_cast(user, character_id, asked)


def deal_harm(user: User, campaign_id: UUID, body: Json) -> EventView:
    """For GMs: a fall or a trap, which rolls damage and soak."""
    hazard = effects.hazard_for(user, campaign_id)
    victims = parse(Victims, {"characters": body.pop("characters", ())})
    return effects.harm(user, campaign_id, victims.characters, parse(hazard, body))


def get_effect(user: User, event_id: UUID) -> View:
    """For GMs: the rulings open on the spell or harm that this event belongs to."""
    viewer, run = effects.effect_of(user, event_id)
    return run.view(viewer)


def rule_on_effect(user: User, event_id: UUID, action: str, body: Json) -> EventView:
    return effects.rule(user, event_id, parse(effects.ruling_named(user, event_id, action), body))


EFFECTS = [system.effects for system in systems().values() if system.effects]
CAST = any_of("AnyCast", (each.casting for each in EFFECTS))
HARM = any_of("AnyHazard", (with_fields(each.hazard, Victims) for each in EFFECTS))
RULINGS = [move for each in EFFECTS for move in each.moves]
CASTING, ONE = "characters/<uuid:character_id>/cast/", "events/<uuid:event_id>/effect/"

urlpatterns = [
    path(CASTING, resource(post=created(cast_spell, body=CAST)), name="cast-spell"),
    path(
        f"{CASTING}preview/", resource(post=Operation(preview_cast, body=CAST)), name="preview-cast"
    ),
    path(
        "campaigns/<uuid:campaign_id>/harm/",
        resource(post=created(deal_harm, body=HARM)),
        name="harm",
    ),
    path(ONE, resource(get=get_effect), name="effect"),
    *action_routes(f"{ONE}actions/", "effect_move", rule_on_effect, RULINGS),
]
