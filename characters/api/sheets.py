from uuid import UUID

from django.urls import path
from rest_framework.request import Request

from accounts.models import User
from campaigns.access.viewers import viewer_of
from campaigns.log.reading import EventView
from characters.api.routes import action_routes
from characters.selectors import CharacterView, cast_of, character_for, project_character
from characters.sheets import actions, services
from rules.dice.rolls import Preview
from rules.systems.registry import systems
from rules.values.model import Json, parse
from web.api.routes import created, resource
from web.paging import Page, Paging, page_of


def list_characters(
    request: Request, user: User, campaign_id: UUID, query: Paging
) -> Page[CharacterView]:
    """The cast. Foes stamped from a stat block are not on it."""
    return page_of(request, cast_of(viewer_of(user, campaign_id)), query)


def create_character(user: User, campaign_id: UUID, body: services.NewCharacter) -> CharacterView:
    return services.create_character(user, campaign_id, body)


def get_character(user: User, character_id: UUID) -> CharacterView:
    return project_character(*character_for(user, character_id))


def edit_character(user: User, character_id: UUID, body: services.CharacterPatch) -> CharacterView:
    """A merge patch: only the fields given change, and null restores a default."""
    return services.edit_character(user, character_id, body)


def delete_character(user: User, character_id: UUID) -> None:
    """It can be undone or restored."""
    services.delete_character(user, character_id)


def restore_character(user: User, character_id: UUID) -> CharacterView:
    return services.restore_character(user, character_id)


def duplicate_character(user: User, character_id: UUID) -> CharacterView:
    return services.duplicate_character(user, character_id)


def rename_skill(user: User, character_id: UUID, body: services.SkillRenaming) -> CharacterView:
    """Its attacks, saved rolls, specialities and modifiers follow it."""
    return services.rename_skill(user, character_id, body)


def act(user: User, character_id: UUID, action: str, body: Json) -> actions.Acted:
    kind = actions.action_for(user, character_id, action)
    return actions.act(user, character_id, parse(kind, body))


def preview_action(user: User, character_id: UUID, action: str, body: Json) -> Preview:
    kind = actions.action_for(user, character_id, action)
    return actions.preview_action(user, character_id, parse(kind, body))


def act_on_party(
    user: User, campaign_id: UUID, action: str, body: Json, query: actions.Company
) -> EventView:
    kind = actions.party_action_for(user, campaign_id, action)
    return actions.act_on_party(user, campaign_id, parse(kind, body), query.allies_in)


ACTIONS = [action for system in systems().values() for action in system.actions]
ONE = "characters/<uuid:character_id>/"

urlpatterns = [
    path(
        "campaigns/<uuid:campaign_id>/characters/",
        resource(get=list_characters, post=created(create_character)),
        name="characters",
    ),
    path(
        ONE,
        resource(get=get_character, patch=edit_character, delete=delete_character),
        name="character",
    ),
    path(f"{ONE}skills/rename/", resource(post=rename_skill), name="rename-skill"),
    path(f"{ONE}restore/", resource(post=restore_character), name="restore"),
    path(f"{ONE}duplicate/", resource(post=created(duplicate_character)), name="duplicate"),
    *action_routes(f"{ONE}actions/", "act", act, ACTIONS),
    *action_routes(
        f"{ONE}odds/", "action_odds", preview_action, [a for a in ACTIONS if a.has_odds]
    ),
    *action_routes(
        "campaigns/<uuid:campaign_id>/party/actions/",
        "party",
        act_on_party,
        [action for action in ACTIONS if action.party],
    ),
]
