"""Why outside data doesn't fit a model, in the words on the form that it came from."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any, get_args

from pydantic import BaseModel
from pydantic_core import ErrorDetails

from rules.values.direction import without_controls
from rules.values.refusals import Misfit
from rules.values.words import as_words

ID = re.compile(r"[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}")
SHOWN = 40
EXPECTED = {
    "int_type": "be a whole number",
    "int_parsing": "be a whole number",
    "int_from_float": "be a whole number",
    "float_type": "be a number",
    "bool_type": "be true or false",
    "uuid_type": "be one of those on offer",
    "uuid_parsing": "be one of those on offer",
    "greater_than_equal": "be greater than or equal to {ge}",
    "less_than_equal": "be less than or equal to {le}",
    "literal_error": "be {expected}",
    "enum": "be {expected}",
}
"""By pydantic's kind of error. These repeat what was given, which is never free text."""
FORMS = {
    "string_type": "be text",
    "string_too_long": "be at most {max_length} characters long",
    "string_pattern_mismatch": "be a short key of plain letters, digits and dashes",
    "too_long": "have at most {max_length} entries",
    "tuple_type": "be a list",
    "list_type": "be a list",
}


@dataclass
class Whereabouts:
    """Where in the data an error is."""

    model: type[BaseModel]
    """The innermost one."""
    titles: list[str] = field(default_factory=list)
    character: str | None = None

    def __str__(self) -> str:
        """As in 'Damage (Sabre)'."""
        *outer, title = self.titles or [""]
        return f"{title} ({outer[-1]})" if outer else title


def model_within(annotation: object) -> type[BaseModel] | None:
    """The model that a field holds, be it optional or in a collection."""
    if isinstance(annotation, type) and issubclass(annotation, BaseModel):
        return annotation
    return next(filter(None, map(model_within, get_args(annotation))), None)


def whereabouts(model: type[BaseModel], data: Any, path: tuple[int | str, ...]) -> Whereabouts:
    found, at_fields = Whereabouts(model, character=_character_in(data)), True
    for part in path:
        declared = found.model.model_fields.get(str(part)) if at_fields else None
        inner = _at(data, part)
        if declared:
            found.titles.append(declared.title or as_words(part))
            found.model = model_within(declared.annotation) or found.model
            at_fields = _is_model(declared.annotation)
        elif part == "[key]":
            found.titles[-1:] = ["The name"]
        elif not at_fields:
            _enter(found, part, inner)
            at_fields = True
        found.character = _character_in(inner) or found.character
        data = inner
    return found


def _enter(found: Whereabouts, key: int | str, entry: Any) -> None:
    """An entry of a collection goes by its name. A rating's name is its key."""
    name = entry.get("name") or entry.get("label") if isinstance(entry, Mapping) else key
    if isinstance(name, str) and ID.fullmatch(name):
        found.character = name
    elif isinstance(name, str):
        found.titles.append(_shortened(name))


def _is_model(annotation: Any) -> bool:
    """Whether it is one model, or maybe none, and not a collection of them."""
    model = model_within(annotation)
    return model is not None and annotation in (model, model | None)


def _at(data: Any, part: int | str) -> Any:
    if isinstance(data, list | tuple) and isinstance(part, int):
        return data[part] if part < len(data) else None
    return data.get(part) if isinstance(data, Mapping) else None


def _character_in(data: Any) -> str | None:
    given = _at(data, "character")
    return given if isinstance(given, str) and ID.fullmatch(given) else None


def _shortened(text: str) -> str:
    return without_controls(text if len(text) <= SHOWN else f"{text[:SHOWN]}…")


def misfit(error: ErrorDetails, where: Whereabouts, path: str) -> Misfit:
    """`path` is for programs, and stays out of the message."""
    kind, given, subject = error["type"], error["input"], str(where)
    context = error.get("ctx", {})
    said = error["msg"].removeprefix("Value error, ").removesuffix(".")
    empty = context.get("min_length") == 1
    if subject and kind == "too_short" and empty:
        reason = message = f"Pick at least one for {subject}"
    elif subject and (kind == "missing" or empty or given is None):
        reason = message = f"{subject} can't be left blank"
    elif subject and (wanted := (EXPECTED | FORMS).get(kind)):
        should = "should " + re.sub("'(.*?)'", r"“\1”", wanted.format(**context))
        reason = f"it {should}"
        message = f"{subject} {should}{_instead(kind, given) if kind in EXPECTED else ''}"
    else:
        reason = re.sub("^(Input|String|Tuple|List|Dictionary) should", "it should", said)
        message = f"In {subject}, {reason}" if subject else reason
    return Misfit(_sentence(message), _sentence(reason), path or None, where.character)


def _instead(kind: str, given: object) -> str:
    if isinstance(given, str):
        return f", not {'the text ' * kind.endswith('_type')}“{_shortened(given)}”"
    return f", not {_shortened(str(given).lower())}" if isinstance(given, int | float) else ""


def _sentence(text: str) -> str:
    return f"{text[:1].upper()}{text[1:]}{'' if text.endswith('?') else '.'}"
