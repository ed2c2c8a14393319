"""The sheet page, and the small forms that each save one part of it."""

import secrets
from functools import reduce
from uuid import UUID

from django.http import HttpResponse
from django.shortcuts import render
from django.urls import reverse

from accounts.models import SignedIn
from campaigns.access.viewers import Viewer, campaign_of, system_for
from campaigns.log.cards import Card, cards_of
from campaigns.log.kinds import BOOKKEEPING
from campaigns.log.reading import LogQuery, read_log
from characters.models import Character, Place
from characters.rolls.services import last_roll
from characters.selectors import (
    character_for,
    controlled_for,
    possible_owners,
    project_character,
)
from characters.sheets import actions, claims, experience, services
from characters.sheets.page import SheetPage
from characters.views.calls import Askable
from rules.sheets.rated import rated
from rules.values.model import Json, Model, Name, Path, merged, nested, parse
from rules.values.refusals import BadInput
from rules.visibility import Source, is_played_by
from web.bodies import form_data, parse_form, read_form, read_json, text_origins, with_types
from web.pages import done, submission
from web.paging import Paging


class SheetPath(Model):
    path: tuple[Name, ...]


class NewSkill(Model):
    name: Name


def sheet(request: SignedIn, character_id: UUID) -> HttpResponse:
    viewer, row = character_for(request.user, character_id)
    character = project_character(viewer, row)
    editing = character.editable and "edit" in request.GET
    page = SheetPage.of(viewer, character, editing=editing)
    with_log = not editing and request.COOKIES.get("sheet_log") == "1"
    context = {
        "viewer": viewer,
        "tab": "cast",
        "character": character,
        "editing": editing,
        "page": page,
        "offerable": claims.offerable(viewer, row),
        "shows_experience": experience.shows_experience(viewer, row),
        "with_log": with_log,
        "revealable": viewer.gm and row.hidden and row.place == Place.CAST,
        "cards": _table_log(viewer) if with_log else _recent(viewer, row),
        "owners": possible_owners(viewer, row.owner_id) if editing else (),
    }
    if page.rolls:
        campaign = viewer.campaign
        context["askable"] = Askable.of(campaign, row)
        if last := last_roll(viewer, row):
            visibility = Source.of_roll(last).visibility
            context["last"] = {"id": last.id, "label": str(last), "visibility": str(visibility)}
        context["roll_form"] = {
            "request": campaign.system.roll_request,
            "template": campaign.template,
        }
        context["due"] = [
            (each, {"action": page.action(each.action)})
            for each in getattr(character.status, "due", ())
        ]
    return render(request, "characters/sheets/sheet.html", context)


def _recent(viewer: Viewer, character: Character) -> list[Card]:
    query, own = LogQuery(character=character.id, limit=8), is_played_by(viewer, character)
    events, _ = read_log(viewer, query, recent_only=True, whispers=own and not viewer.gm)
    return cards_of([event for event in events if event.kind != "sheet"])[:4]


def _table_log(viewer: Viewer) -> list[Card]:
    events, _ = read_log(viewer, LogQuery(limit=20))
    return cards_of([event for event in events if event.kind not in BOOKKEEPING])


def history(request: SignedIn, character_id: UUID) -> HttpResponse:
    viewer, row = character_for(request.user, character_id)
    cursor = read_form(request, Paging).cursor
    events, older = read_log(viewer, LogQuery(character=character_id, changed=True, cursor=cursor))
    context = {
        "viewer": viewer,
        "tab": "cast",
        "character": project_character(viewer, row),
        "cards": cards_of(events, gathered=False),
        "older": older,
    }
    return render(request, "characters/sheets/history.html", context)


def _places(request: SignedIn) -> list[Path]:
    paths = request.POST.getlist("_path") or ["[]"]
    places = [parse(SheetPath, read_json(f'{{"path": {path}}}')).path for path in paths]
    if not all(0 < len(place) < 8 for place in places):
        raise BadInput("That is no place on a sheet.")
    return places


def _patch(
    request: SignedIn, character_id: UUID, value: object, *deeper: str
) -> services.CharacterPatch:
    changes: list[Json] = [nested((*place, *deeper), value) for place in _places(request)]
    system = system_for(request.user, campaign_of(Character, character_id))
    return services.CharacterPatch(sheet=with_types(system.sheet, reduce(merged, changes)))


def _save(request: SignedIn, character_id: UUID, value: object, *deeper: str) -> HttpResponse:
    patch = _patch(request, character_id, value, *deeper)
    # An entry's fields lie below its place, and a lone value at it.
    origins = {
        ("sheet", *place, *deeper, *(field if isinstance(value, dict) else ())): origin
        for field, origin in text_origins(request.POST).items()
        for place in _places(request)
    }
    services.edit_character(request.user, character_id, patch, origins)
    return done(request)


@submission
def set_value(request: SignedIn, character_id: UUID) -> HttpResponse:
    """Without a value, it removes what is there."""
    value = form_data(request.POST).get("value")
    if value == "0":
        viewer, character = controlled_for(request.user, character_id)
        # A skill that isn't on the sheet is shown at 0 already.
        shown = character.read_sheet(viewer.campaign).shown()
        if merged(shown, _patch(request, character_id, None).sheet) == shown:
            return done(request)
    return _save(request, character_id, value)


@submission
def add_skill(request: SignedIn, character_id: UUID) -> HttpResponse:
    skills = {name: rating or 1 for name, rating in rated(read_form(request, NewSkill).name)}
    if not skills:
        raise BadInput("Type its name, like Fencing or Fencing 3.", field="name")
    services.add_skills(request.user, character_id, skills, _patch(request, character_id, skills))
    return done(request)


@submission
def rename_skill(request: SignedIn, character_id: UUID) -> HttpResponse:
    services.rename_skill(request.user, character_id, read_form(request, services.SkillRenaming))
    return done(request)


@submission
def save_entry(request: SignedIn, character_id: UUID) -> HttpResponse:
    key = [secrets.token_hex(4)] if "_new" in request.POST else []
    return _save(request, character_id, form_data(request.POST, keep_blanks=True), *key)


@submission
def edit(request: SignedIn, character_id: UUID) -> HttpResponse:
    patch = parse_form(services.CharacterPatch, form_data(request.POST, keep_blanks=True))
    services.edit_character(request.user, character_id, patch, text_origins(request.POST))
    return done(request)


@submission
def act(request: SignedIn, character_id: UUID, action: str) -> HttpResponse:
    kind = actions.action_for(request.user, character_id, action)
    actions.act(request.user, character_id, read_form(request, kind))
    return done(request)


@submission
def duplicate(request: SignedIn, character_id: UUID) -> HttpResponse:
    copy = services.duplicate_character(request.user, character_id)
    return done(request, reverse("sheet", args=[copy.id], query={"edit": 1}))


@submission
def delete(request: SignedIn, character_id: UUID) -> HttpResponse:
    viewer, _ = character_for(request.user, character_id)
    services.delete_character(request.user, character_id)
    return done(request, reverse("table", args=[viewer.campaign.id]))
