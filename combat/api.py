from uuid import UUID

from django.urls import path
from pydantic import Field
from rest_framework.request import Request

from accounts.models import User
from campaigns.access.viewers import viewer_of
from characters.api.routes import action_routes
from characters.procedures.driver import run_for
from combat import bestiary, prepared, services
from combat.forecast import api as forecasts
from combat.lineups import Lineup, NewEncounter
from combat.selectors import EncounterSummary, EncounterView, encounters_of, project_encounter
from rules.dice.rolls import Preview
from rules.sheets.actions import before_the_dice
from rules.systems.registry import systems
from rules.values.model import Json, Model, parse
from web.api.routes import created, resource
from web.paging import Page, Paging, page_of

PROCEDURES = [system.encounter for system in systems().values() if system.encounter]


class EncounterStep(Model):
    step: UUID | None = Field(None, description="The encounter's `step` that this move answers.")


def list_encounters(
    request: Request, user: User, campaign_id: UUID, query: Paging
) -> Page[EncounterSummary]:
    """Those under way first."""
    return page_of(request, encounters_of(viewer_of(user, campaign_id)), query)


def start_encounter(user: User, campaign_id: UUID, body: NewEncounter) -> EncounterView:
    return services.start_encounter(user, campaign_id, body)


def get_encounter(user: User, encounter_id: UUID) -> EncounterView:
    """Whose move it is, and what this viewer can do now."""
    return project_encounter(*run_for(user, services.ENCOUNTER, encounter_id))


def add_combatants(user: User, encounter_id: UUID, body: Lineup) -> EncounterView:
    return services.add_combatants(user, encounter_id, body)


def reveal_combatants(user: User, encounter_id: UUID, body: services.Revealing) -> EncounterView:
    return services.reveal(user, encounter_id, body)


def keep_combatants(user: User, encounter_id: UUID, body: services.Keeping) -> EncounterView:
    """Make NPCs of foes that were made for this fight, whether they are still in it or not."""
    return services.keep(user, encounter_id, body)


def make_move(user: User, encounter_id: UUID, action: str, body: Json) -> EncounterView:
    step = body.pop("step", None)
    move = services.read_move(user, encounter_id, action, lambda kind: parse(kind, body))
    return services.make_move(user, encounter_id, move, step)


def preview_move(user: User, encounter_id: UUID, action: str, body: Json) -> Preview:
    asked = before_the_dice(body)
    move = services.read_move(user, encounter_id, action, lambda kind: parse(kind, asked))
    return services.preview_move(user, encounter_id, move)


def list_bestiary(
    request: Request, user: User, campaign_id: UUID, query: Paging
) -> Page[bestiary.BestiaryEntry]:
    """For the GM. The campaign's own entries are edited and deleted as characters."""
    return page_of(request, bestiary.bestiary_of(viewer_of(user, campaign_id)), query)


def add_stat_block(
    user: User, campaign_id: UUID, body: bestiary.NewStatBlock
) -> bestiary.BestiaryEntry:
    return bestiary.add_stat_block(user, campaign_id, body)


def list_prepared(
    request: Request, user: User, campaign_id: UUID, query: Paging
) -> Page[prepared.PreparedView]:
    """For the GM: encounters planned ahead."""
    return page_of(request, prepared.prepared_in(viewer_of(user, campaign_id)), query)


def prepare(user: User, campaign_id: UUID, body: NewEncounter) -> prepared.PreparedView:
    return prepared.prepare(user, campaign_id, body)


def start_prepared(user: User, prepared_id: UUID) -> EncounterView:
    """It stays prepared, for another time."""
    return prepared.start_prepared(user, prepared_id)


def delete_prepared(user: User, prepared_id: UUID) -> None:
    prepared.delete_prepared(user, prepared_id)


CAMPAIGN = "campaigns/<uuid:campaign_id>/"
ONE = "encounters/<uuid:encounter_id>/"
PREPARED = "prepared/<uuid:prepared_id>/"
MOVES = [move for procedure in PROCEDURES for move in procedure.moves]

urlpatterns = [
    path(
        f"{CAMPAIGN}encounters/",
        resource(get=list_encounters, post=created(start_encounter)),
        name="encounters",
    ),
    path(ONE, resource(get=get_encounter), name="encounter"),
    path(f"{ONE}combatants/", resource(post=add_combatants), name="combatants"),
    path(f"{ONE}reveal/", resource(post=reveal_combatants), name="reveal-combatants"),
    path(f"{ONE}keep/", resource(post=keep_combatants), name="keep-combatants"),
    *action_routes(f"{ONE}actions/", "encounter_move", make_move, MOVES, EncounterStep),
    *action_routes(f"{ONE}odds/", "encounter_odds", preview_move, [m for m in MOVES if m.has_odds]),
    path(
        f"{CAMPAIGN}bestiary/",
        resource(get=list_bestiary, post=created(add_stat_block)),
        name="bestiary",
    ),
    path(
        f"{CAMPAIGN}prepared/", resource(get=list_prepared, post=created(prepare)), name="prepared"
    ),
    path(PREPARED, resource(delete=delete_prepared), name="delete-prepared"),
    path(f"{PREPARED}start/", resource(post=created(start_prepared)), name="start-prepared"),
    *forecasts.urlpatterns,
]
