"""The cast list, and the party at a glance."""

from typing import Any
from uuid import UUID

from django.http import HttpResponse
from django.shortcuts import render
from django.urls import reverse

from accounts.models import SignedIn
from campaigns.access.viewers import Viewer, viewer_of
from campaigns.members import MemberView
from campaigns.models import Role
from characters.selectors import CharacterView, cast_of, possible_owners
from characters.sheets import actions, services
from characters.sheets.party import met_among, party_orders, people_of
from rules.sheets.sheet import Status
from web.bodies import form_data, parse_form, read_form
from web.pages import done, submission


def party_panel(viewer: Viewer) -> dict[str, Any]:
    cast, people = cast_of(viewer), people_of(viewer)
    party = sorted((each for each in cast if each.in_party), key=lambda each: not each.mine)
    # Without `here`, which reaches a page by its stream.
    members = {each.id: MemberView(id=each.id, name=each.name, role=each.role) for each in people}
    players = {who: members[person.id] for person in people for who in person.plays}
    others = (members[each.id] for each in people if each.role == Role.GM or not each.plays)
    return {
        "party": [(each, players.get(each.id)) for each in party],
        "playing": any(each.mine and not _is_dead(each) for each in party),
        "party_orders": party_orders(viewer.campaign) if viewer.gm else (),
        "on_offer": [each for each in cast if each.offered],
        "onlookers": sorted(others, key=lambda each: each.role),
        "met": [
            {name: getattr(npc, name) for name in ("id", "name", "portrait", "status")}
            for npc in met_among(cast)
        ],
    }


def _is_dead(character: CharacterView) -> bool:
    return isinstance(character.status, Status) and character.status.dead


def cast(request: SignedIn, campaign_id: UUID) -> HttpResponse:
    viewer = viewer_of(request.user, campaign_id)
    characters = cast_of(viewer)
    gone = viewer.campaign.characters.filter(deleted=True).order_by("-created")
    context = {
        "viewer": viewer,
        "party": sorted((c for c in characters if c.in_party), key=lambda each: not each.mine),
        "npcs": [each for each in characters if not each.in_party],
        "on_offer": [each for each in characters if each.offered],
        "owners": possible_owners(viewer),
        "gone": gone.values("id", "name")[:50] if viewer.gm else (),
    }
    return render(request, "characters/cast.html", context)


@submission
def create(request: SignedIn, campaign_id: UUID) -> HttpResponse:
    new = read_form(request, services.NewCharacter)
    character = services.create_character(request.user, campaign_id, new)
    return done(request, reverse("sheet", args=[character.id], query={"edit": 1}))


@submission
def restore(request: SignedIn, character_id: UUID) -> HttpResponse:
    services.restore_character(request.user, character_id)
    return done(request)


@submission
def act_on_party(request: SignedIn, campaign_id: UUID, action: str) -> HttpResponse:
    kind = actions.party_action_for(request.user, campaign_id, action)
    fight = parse_form(actions.Company, form_data(request.GET)).allies_in
    actions.act_on_party(request.user, campaign_id, read_form(request, kind), fight)
    # A fight's page would show neither what came of it nor its Undo.
    return done(request, reverse("table", args=[campaign_id]) if fight else None)
