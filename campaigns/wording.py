"""A change of settings, in the words of the log."""

from collections.abc import Iterator

from rules.systems.registry import AnySystem
from rules.values.model import Json
from rules.visibility import LogLine, to_all, to_gms
from web.fields import FormField, form_fields

TABS = {"shows_fights": "Fight", "shows_scenes": "Scenes", "shows_journal": "Journal"}


def settings_changed(system: AnySystem, before: Json, after: Json) -> Iterator[LogLine]:
    changed = {name for name in after if after[name] != before[name]}
    if "name" in changed:
        yield to_all(f"Renamed the campaign from “{before['name']}” to “{after['name']}”.")
    if "house_rules" in changed:
        yield from map(to_all, _house_rules(system, before["house_rules"], after["house_rules"]))
    if "catalogue" in changed:
        yield from map(to_all, _catalogue(before["catalogue"], after["catalogue"]))
    if "players_type_dice" in changed:
        may = "may" if after["players_type_dice"] else "may no longer"
        yield to_all(f"Players {may} type in real dice.")
    for setting, tab in TABS.items():
        if setting in changed:
            yield to_all(f"{'Brought back' if after[setting] else 'Put away'} the {tab} tab.")
    if "gm_notes" in changed:
        yield to_gms("Edited the GM's notes.")
    if "cover" in changed:
        yield to_all(f"{'Changed' if after['cover'] else 'Removed'} the campaign's cover.")
    if "archived" in changed:
        yield to_all("Archived the campaign." if after["archived"] else "Reopened the campaign.")


def _house_rules(system: AnySystem, before: Json, after: Json) -> list[str]:
    old = {each.name: each for each in form_fields(system.house_rules, before, unlisted=True)}
    said = [
        f"House rule “{new.label}”: {in_words(old.get(new.name))} → {in_words(new)}."
        for new in form_fields(system.house_rules, after, unlisted=True)
        if new != old.get(new.name)
    ]
    return said or ["Changed the house rules."]


def in_words(field: FormField | None) -> str:
    if field is None or field.value in (None, "", []):
        return "none"
    if field.kind == "flag":
        return "Yes" if field.value else "No"
    labels = {str(value): label for value, label in field.choices}
    values = field.value if isinstance(field.value, list) else [field.value]
    return ", ".join(labels.get(str(value), str(value)) for value in values)


def _catalogue(before: Json, after: Json) -> Iterator[str]:
    for shelf, entries in after.items():
        old, its_name = before[shelf], f"the campaign's {shelf.replace('_', ' ')}"
        for key in {**old, **entries}:
            name = (entries.get(key) or old[key]).get("name", key)
            if key not in old:
                yield f"Added {name} to {its_name}."
            elif key not in entries:
                yield f"Removed {name} from {its_name}."
            elif entries[key] != old[key]:
                yield f"Changed {name} in {its_name}."
