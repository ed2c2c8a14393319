"""A roll form that opens on a roll that is there: a plan's answer, or one to be replaced."""

from contextlib import suppress

from django.http import QueryDict

from campaigns.access.viewers import Viewer
from characters.models import Character, Roll
from characters.rolls.typed import TypedRoll, understand_roll
from rules.sheets.actions import before_the_dice
from rules.values.model import Json, parse
from rules.values.refusals import BadInput
from scenes.views.forms import roll_asked
from web.bodies import read_json


def terms_of_request(viewer: Viewer, request: Json | None) -> Json:
    """Its fields as an untouched form sends them: its difficulty, and whatever is no default."""
    system = viewer.campaign.system
    defaults = system.roll_request().stored() | {system.difficulty_field: None}
    given = before_the_dice(request or {}).items()
    return {name: value for name, value in given if value not in (None, defaults.get(name))}


def terms_of_roll(viewer: Viewer, roll: Roll) -> Json:
    if roll.request is not None:
        hidden = {"hidden_difficulty": True} if roll.hidden_difficulty else {}
        return terms_of_request(viewer, roll.request) | hidden
    # A roll such as `2d6+1` is stored under its notation, unless it was given a name.
    with suppress(BadInput):
        if _typed_fields(viewer, roll.character, str(roll)) is None:
            return {"typed": str(roll)}
    return {}


def _typed_fields(viewer: Viewer, character: Character | None, text: str) -> Json | None:
    typed = {"text": text, "character": str(character.id) if character else None}
    return understand_roll(viewer, parse(TypedRoll, typed)).request


def _opened_with(form: QueryDict) -> Json:
    return read_json(form.get("_opened", ""))


def is_untouched(viewer: Viewer, form: QueryDict) -> bool:
    always_sent = dict(viewer.campaign.system.left_to_the_gm)
    return roll_asked(viewer, form) | always_sent == _opened_with(form) | always_sent


def roll_changed(viewer: Viewer, character: Character | None, form: QueryDict) -> Json:
    """A roll that is typed overrules what the form opened with, rather than clashing with it."""
    asked, opened = roll_asked(viewer, form), _opened_with(form)
    untouched = {name for name in opened.keys() - {"typed"} if asked.get(name) == opened[name]}
    if not (untouched and asked.get("typed")):
        return asked
    try:
        typed = _typed_fields(viewer, character, asked["typed"])
    except BadInput:
        return asked  # Whoever reads the whole roll says what is wrong with it.
    overruled = untouched if typed is None else untouched & {"traits", "dice", "skill", *typed}
    return {name: value for name, value in asked.items() if name not in overruled}
