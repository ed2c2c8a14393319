"""What an edit of a sheet must respect in the campaign's template, and what a renaming carries."""

from collections.abc import Mapping
from functools import reduce
from typing import Any, TypeVar

from rules.sheets.sheet import Sheet
from rules.sheets.template import KINDS, SheetTemplate
from rules.values.folding import folded, spelling
from rules.values.model import Json, merged, nested, parse, suggestion
from rules.values.refusals import BadInput

S = TypeVar("S", bound=Sheet)


def _part(patch: Json, field: str) -> dict[str, Any]:
    given = patch.get(field)
    return dict(given) if isinstance(given, Mapping) else {}


def fitted_patch(sheet: Sheet, patch: Json) -> Json:
    """The patch that keeps one rating where a player's own skill has joined another trait."""
    template, field = sheet.template, sheet.skills_field
    for kind in KINDS:
        for key, value in _part(patch, kind).items():
            if value is not None:
                template.require(kind, key, f"sheet.{kind}.{key}")
    traits, skills = _part(patch, "traits"), _part(patch, field)
    more: list[Json] = []
    for key, trait in template.traits.items():
        own, given = sheet.joined(trait.name), spelling(trait.name, skills)
        # A whole sheet that is sent back has both, and only one of them is meant as a change.
        same = given is not None and skills[given] == sheet.own_skills.get(given)
        if own and key in traits and (given is None or same):
            more.append({field: {own: traits[key]}, "traits": {key: None}})
        elif given:
            more.append({"traits": {key: None}})
    for built_in, own in sheet.joined_by_label().items():
        changed = (
            n for n in (built_in, own) if skills.get(n, -1) not in (-1, sheet.own_skills.get(n))
        )
        if name := next(changed, None):
            more.append({field: dict.fromkeys((built_in, own), skills[name])})
    return reduce(_overlaid, more, patch)


def _overlaid(patch: Json, more: Json) -> Json:
    """Unlike a merge, it keeps the nulls."""
    return patch | {field: _part(patch, field) | values for field, values in more.items()}


def within_template(before: S, after: S) -> S:
    """What was already stored is never refused, or it would hold up every other edit."""
    template, was, now = after.template, before.ratings(), after.ratings()
    for kind in KINDS:
        for key in getattr(after, kind).keys() - getattr(before, kind).keys():
            template.require(kind, key, f"sheet.{kind}.{key}")
    for key, trait in template.traits.items():
        if key in after.traits and now[trait.name] > max(trait.max, was[trait.name]):
            raise BadInput(f"{trait.name} goes up to {trait.max}.", field=f"sheet.traits.{key}")
    for key, level in after.tracks.items():
        if key in template.tracks and level != before.tracks.get(key):
            after = _with_level_checked(before, after, key)
    return after


def check_trait_uses(before: Sheet, after: Sheet) -> None:
    known = dict(before.trait_uses())
    for path, names in after.trait_uses():
        if names and names != known.get(path):
            after.terms([names] if isinstance(names, str) else names, ".".join(["sheet", *path]))


def _with_level_checked(before: S, after: S, key: str) -> S:
    """A lowered maximum trims the points, and the template's own maximum is followed."""
    track, level, most = after.template.tracks[key], after.tracks[key], after.level(key)[1]
    old = before.tracks.get(key)
    if (level.current or 0) > most:
        if old is None or old.current != level.current:
            raise BadInput(
                f"{track.name} holds at most {most}.", field=f"sheet.tracks.{key}.current"
            )
        level = level.but(current=most)
    level = level.but(max=None if level.max == track.max else level.max)
    after = after.but(tracks=after.tracks | {key: level})
    if old is None and level.max is None and after.level(key) == before.level(key):
        return after.but(tracks={k: v for k, v in after.tracks.items() if k != key})
    return after


def renamed(sheet: S, names: Mapping[str, str]) -> S:
    """With new names for own skills, and for traits wherever an attack or a roll names them."""
    new = {folded(old): name for old, name in names.items()}

    def follow(name: str) -> str:
        return new.get(folded(name), name)

    values = sheet.stored()
    for path, used in (*sheet.trait_uses(), *sheet.loose_trait_uses()):
        followed = follow(used) if isinstance(used, str) else [*dict.fromkeys(map(follow, used))]
        values = merged(values, nested(path, followed))
    if sheet.own_skills:
        built_in, skills = type(sheet)().system_ratings(), dict[str, int]()
        for name, rating in sheet.own_skills.items():
            kept = name if name in built_in else follow(name)
            kept = spelling(kept, skills) or kept
            skills[kept] = max(rating, skills.get(kept, 0))
        values[sheet.skills_field] = skills
    return parse(type(sheet), values, within="sheet").under(sheet.template)


def with_skill_renamed(sheet: S, skill: str, name: str) -> tuple[str, S]:
    """The skill as it was spelt, and the sheet afterwards."""
    fixed = [
        *type(sheet)().system_ratings(),
        *(each.name for each in sheet.template.traits.values()),
    ]
    own = [each for each in sheet.own_skills if not spelling(each, fixed)]
    if (old := spelling(skill, own)) is None:
        hint = suggestion(skill, own)
        raise BadInput(f"This sheet has no skill of its own called “{skill}”.{hint}", field="skill")
    if (taken := sheet.trait_named(name)) not in (None, old):
        label = sheet.template.label(taken or "")
        raise BadInput(f"This sheet already has a trait called {label}.", field="name")
    return old, renamed(sheet, {old: name})


def renamings(before: SheetTemplate, after: SheetTemplate) -> dict[str, str]:
    """The names that a change of template replaces."""
    names = {
        trait.name: after.traits[key].name
        for key, trait in before.traits.items()
        if key in after.traits
    }
    names |= {shown: after.label(name) for name, shown in before.labels.items()}
    return {old: new for old, new in names.items() if old != new}
