from functools import partial
from uuid import UUID

from django.urls import path

from accounts.models import User
from campaigns.access.viewers import viewer_of
from characters.rolls import judging, resisting, services
from characters.rolls.selectors import RollView, roll_for
from characters.selectors import character_for
from rules.dice.rolls import Preview
from rules.systems.registry import systems
from rules.values.model import Json, parse
from web.api.routes import Operation, any_of, created, resource


def roll_character(user: User, character_id: UUID, body: Json) -> RollView:
    """Roll from a sheet, with the fields of the campaign's system."""
    return services.read_and_roll(user, character_id, partial(services.read_roll, data=body))


def preview_roll(user: User, character_id: UUID, body: Json) -> Preview:
    """A roll's pool and odds, without making it."""
    viewer, character = character_for(user, character_id)
    return services.preview_roll(viewer, character, services.read_roll(viewer, body))


def roll_again(user: User, character_id: UUID) -> RollView:
    """Your last roll for this character, as secret as it was, with new dice and no points spent."""
    return services.roll_again(user, character_id, services.Repeat())


def roll_bare(user: User, campaign_id: UUID, body: Json) -> RollView:
    """Roll with no character."""
    viewer = viewer_of(user, campaign_id)
    viewer.require_player("roll")
    return services.roll_bare(user, campaign_id, services.read_roll(viewer, body))


def get_roll(user: User, roll_id: UUID) -> RollView:
    return roll_for(user, roll_id)


def reveal_roll(user: User, roll_id: UUID) -> RollView:
    """Release a hidden roll or verdict. For a closed NPC's public roll, show its dice."""
    return services.reveal_roll(user, roll_id)


def judge_roll(user: User, roll_id: UUID, body: Json) -> RollView:
    """The GM's new `difficulty` or `needed` for the same dice. Points spent and a Boost stay."""
    return judging.judge_roll(user, roll_id, parse(judging.judgement_for(user, roll_id), body))


def resist_roll(user: User, roll_id: UUID, body: resisting.Resisting) -> RollView:
    """Resist this roll of Spellcasting or Faith, outside a fight. Answers the resister's roll."""
    return resisting.resist(user, roll_id, body)


def amend_roll(user: User, roll_id: UUID, amendment: str) -> RollView:
    return services.amend_roll(user, roll_id, amendment)


ROLL = any_of("AnyRoll", (services.roll_fields(system) for system in systems().values()))
JUDGEMENT = any_of("AnyJudgement", filter(None, (each.judgement for each in systems().values())))
AMENDMENTS = {each.name: each for system in systems().values() for each in system.amendments}
ROLLS = "characters/<uuid:character_id>/rolls/"

urlpatterns = [
    path(ROLLS, resource(post=created(roll_character, body=ROLL)), name="rolls"),
    path(f"{ROLLS}preview/", resource(post=Operation(preview_roll, body=ROLL)), name="preview"),
    path(f"{ROLLS}again/", resource(post=created(roll_again)), name="again"),
    path(
        "campaigns/<uuid:campaign_id>/rolls/",
        resource(post=created(roll_bare, body=ROLL)),
        name="bare-rolls",
    ),
    path("rolls/<uuid:roll_id>/", resource(get=get_roll), name="roll"),
    path("rolls/<uuid:roll_id>/reveal/", resource(post=reveal_roll), name="reveal"),
    path("rolls/<uuid:roll_id>/resist/", resource(post=created(resist_roll)), name="resist"),
    path(
        "rolls/<uuid:roll_id>/judge/",
        resource(post=Operation(judge_roll, body=JUDGEMENT)),
        name="judge",
    ),
    *(
        path(
            f"rolls/<uuid:roll_id>/{name}/",
            resource(post=Operation(amend_roll, name=f"amend_{name}", description=each.label)),
            {"amendment": name},
            name="amend",
        )
        for name, each in AMENDMENTS.items()
    ),
]
