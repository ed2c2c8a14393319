"""A sheet's changes in words, for the log."""

from collections.abc import Iterator

from campaigns.log.changes import Slot, differences
from characters.models import Character
from rules.sheets.actions import Line
from rules.sheets.sheet import Sheet
from rules.sheets.template import KINDS
from rules.values.model import Json, Path
from rules.visibility import LogLine, addressed

SHORT = 40


def edit_lines(
    character: Character, before: Sheet, after: Sheet, shared: frozenset[str], card: str
) -> Iterator[LogLine]:
    who, was, now = str(character.id), _as_read(before), _as_read(after)
    changes = differences([was], [now])
    told = {_in_words(path, old, new, now): path[0] in shared for path, old, new in changes}
    for words, public in told.items():
        line = Line(
            f"{character.name}: {words}", about=who, vague="", private=not public, card=card
        )
        yield addressed(line, {who: character})


def _as_read(sheet: Sheet) -> Json:
    """With the template's names in place of ids and of built-in names."""
    values, template = sheet.shown(), sheet.template
    names = template.names()
    for kind in KINDS:
        values[kind] = {names[kind][key]: value for key, value in values[kind].items()}
    levels = values["tracks"].items()
    values["tracks"] = {name: level["current"] for name, level in levels}
    values["tracks"] |= {f"most {name}": level["max"] for name, level in levels}
    labels = {name.casefold(): shown for name, shown in template.labels.items()}
    for field in ("attributes", sheet.skills_field):
        rated = values.get(field, {}).items()
        values[field] = {labels.get(name.casefold(), name): rating for name, rating in rated}
    return values


def _in_words(path: Path, old: Slot, new: Slot, sheet: Json) -> str:
    was, now = (slot[0] if slot else None for slot in (old, new))
    if isinstance(now, dict):
        return f"added {_entry_name(now, path)}"
    if isinstance(was, dict):
        return f"removed {_entry_name(was, path)}"
    place = _place(path, sheet)
    if path == ("notes",) or max(len(str(was)), len(str(now))) > SHORT:
        return f"edited the {place.lower()}"
    return f"{place} {_value(was, now)} → {_value(now, was)}"


def _entry_name(entry: Json, path: Path) -> str:
    return str(entry.get("name") or entry.get("label") or path[0].replace("_", " "))


def _place(path: Path, sheet: Json) -> str:
    """Strength; Willpower temporary; Sabre damage."""
    words = [part.replace("_", " ") for part in path]
    parent = sheet
    for part in path[:-1]:
        parent = parent[part]
    if len(path) > 2:
        words = [_entry_name(parent, path), words[-1]]
    elif len(path) == 2 and path[0].endswith("s"):  # A collection, whose keys speak for themselves.
        words = words[1:]
    text = " ".join(words)
    return text[:1].upper() + text[1:]


def _value(value: object, other: object) -> str:
    if isinstance(value, bool):
        return "yes" if value else "no"
    if isinstance(value, list):
        return ", ".join(map(str, value)) or "none"
    if value is None or value == "":
        return "0" if isinstance(other, int) else "none"
    return str(value)
