"""Request bodies as JSON data, from a program or from a form."""

import json
import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from functools import cache
from typing import Any, NoReturn

from django.http import HttpRequest, QueryDict
from pydantic import BaseModel, TypeAdapter, ValidationError

from rules.values.merging import Origin
from rules.values.model import Json, M, Path, merged, parse
from rules.values.refusals import BadInput

DEPTH = 32
MOST_UNANSWERED = 3
UNSTORABLE = re.compile("[\x00\ud800-\udfff]")
TOO_DEEP = f"JSON may be nested at most {DEPTH} levels deep."
FRAMEWORK_FIELDS = ("csrfmiddlewaretoken", "_key")
SCALARS: dict[str, TypeAdapter[Any]] = {"integer": TypeAdapter(int), "boolean": TypeAdapter(bool)}


def read_json(text: bytes | str) -> Json:
    try:
        data = json.loads(text or "{}", parse_constant=_no_constant, parse_float=json_number)
    except RecursionError:
        raise BadInput(TOO_DEEP) from None
    except ValueError as error:
        raise BadInput(f"The body is not JSON: {error}.") from None
    if not isinstance(data, dict):
        raise BadInput("The body must be a JSON object.")
    _check(data, ())
    return data


def json_number(text: str) -> float:
    """To JSON Schema 3.0 is an integer, and many languages write whole numbers that way."""
    number = float(text)
    return int(number) if number.is_integer() and abs(number) < 2**53 else number


def _no_constant(name: str) -> NoReturn:
    raise ValueError(f"{name} is not a number")


def _check(value: object, path: tuple[str, ...]) -> None:
    if isinstance(value, str) and UNSTORABLE.search(value):
        field = ".".join(path) or None
        raise BadInput("Text can't hold a NUL or half of a surrogate pair.", field=field)
    if isinstance(value, dict | list):
        if len(path) >= DEPTH:
            raise BadInput(TOO_DEEP)
        for key, item in value.items() if isinstance(value, dict) else enumerate(value):
            _check(key, path)
            _check(item, (*path, str(key)))


def form_data(form: QueryDict, *, keep_blanks: bool = False) -> Json:
    """Read a form by its field names.

    `a.b` nests, `a[]` collects a list, and `a[,]` splits text at commas. `_preset` holds JSON that
    the other fields add to. Any other name with a leading `_` is the view's own. A blank is left
    out, or is null with `keep_blanks`, which in a merge patch restores the default.
    """
    data: Json = {}
    for name, values in form.lists():
        if name in FRAMEWORK_FIELDS or name.startswith("_"):
            continue
        value: object = values[-1].replace("\r\n", "\n") or None
        if name.endswith("[]"):
            value = [each for each in values if each]
        elif name.endswith("[,]"):
            value = [each.strip() for each in values[-1].split(",") if each.strip()]
        if value is None and not keep_blanks:
            continue
        *parents, last = name.split("[")[0].split(".", DEPTH)
        place = data
        for parent in parents:
            if not isinstance(place.get(parent), dict):
                place[parent] = {}
            place = place[parent]
        place[last] = value
    _check(data, ())
    for preset in form.getlist("_preset"):
        data = merged(read_json(preset), data)
    return data


def text_origins(form: QueryDict) -> dict[Path, Origin]:
    """By field, what the edit of a long text started from: `_from.a` and `_unanswered.a`."""
    origins: dict[Path, Origin] = {}
    for name in form:
        if (start := form.getlist(f"_from.{name}")[-1:]) and not name.startswith("_"):
            texts = start + form.getlist(f"_unanswered.{name}")[-MOST_UNANSWERED:]
            first, *later = (each.replace("\r\n", "\n") for each in texts)
            origins[tuple(name.split(".", DEPTH))] = Origin(first, tuple(later))
    return origins


def read_form(request: HttpRequest, model: type[M]) -> M:
    form = request.POST if request.method == "POST" else request.GET
    return parse_form(model, form_data(form))


def parse_form(model: type[M], data: Json) -> M:
    return parse(model, with_types(model, data))


@cache
def schema_of(model: type[BaseModel]) -> Json:
    return model.model_json_schema()


def with_types(model: type[BaseModel], data: Json) -> Json:
    """A form sends only text. This is the JSON that a program would have sent for it.

    `data` may be any part of the model. Text that won't convert stays, for `parse` to refuse.
    """
    schema = schema_of(model)
    typed: Json = _typed(data, [schema], schema.get("$defs", {}))
    return typed


def _typed(value: object, schemas: Iterable[object], definitions: Json) -> Any:
    options = list(_options(schemas, definitions))
    if isinstance(value, dict):
        return {
            key: _typed(item, [_schema_at(each, key) for each in options], definitions)
            for key, item in value.items()
        }
    if isinstance(value, list):
        return [
            _typed(item, [each.get("items") for each in options], definitions) for item in value
        ]
    kinds = {each.get("type") for each in options}
    for kind, adapter in SCALARS.items():
        if isinstance(value, str) and kind in kinds and "string" not in kinds:
            with suppress(ValidationError):
                return adapter.validate_python(value)
    return value


def _options(schemas: Iterable[object], definitions: Json) -> Iterator[Json]:
    for schema in (each for each in schemas if isinstance(each, dict)):
        if "$ref" in schema:
            yield from _options([definitions[schema["$ref"].rpartition("/")[2]]], definitions)
        yield from _options(schema.get("anyOf", ()), definitions)
        yield schema


def _schema_at(schema: Json, key: str) -> object:
    by_pattern = next(iter(schema.get("patternProperties", {}).values()), None)
    return schema.get("properties", {}).get(key) or by_pattern or schema.get("additionalProperties")
