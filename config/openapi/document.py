"""Finishing drf-spectacular's document, and serving it."""

import json
from collections.abc import Iterator
from functools import cache
from typing import Any

from django.http import HttpResponse
from drf_spectacular.generators import SchemaGenerator
from pydantic.json_schema import JsonSchemaMode

from config.openapi.examples import examples_of
from config.openapi.introduction import GROUPS, INTRODUCTION
from config.openapi.models import (
    COMPONENTS,
    PATCH_OF,
    changes_to,
    describe,
    name_in,
    objects_in,
    patch_of,
)
from rules.systems.registry import systems
from rules.values.model import Json
from web.api.operations import MODEL, Use

WAIT = {"description": "With a 429: seconds to wait.", "schema": {"type": "integer"}}


def get_schema() -> HttpResponse:
    return HttpResponse(_document(), "application/json")


@cache
def _document() -> str:
    generator: Any = SchemaGenerator
    return json.dumps(generator().get_schema(public=True))


def finish(result: Json, **_: object) -> Json:
    """drf-spectacular's postprocessing hook."""
    paths = _copy(result["paths"])
    components = _describe_models(paths)
    for operation in operations_in(paths):
        _finish_operation(operation, components)
    used = _reached(paths, components)
    result["info"]["description"] = INTRODUCTION
    result["tags"] = [{"name": name, "description": line} for name, line in GROUPS.items()]
    result["paths"] = paths
    result["components"]["schemas"] = {
        name: {**components[name], "title": name.replace("-", "")} for name in sorted(used)
    }
    return result


def operations_in(paths: Json) -> Iterator[Json]:
    return (operation for methods in paths.values() for operation in methods.values())


def _copy(value: Any) -> Any:
    """The routes keep their own descriptions, for the next time that this runs."""
    if isinstance(value, dict):
        return {key: _copy(each) for key, each in value.items()}
    return [_copy(each) for each in value] if isinstance(value, list) else value


def _mode(use: Use) -> JsonSchemaMode:
    return "serialization" if use == "answer" else "validation"


def _describe_models(paths: Json) -> Json:
    places = [(place, place.pop(MODEL)) for place in objects_in(paths) if MODEL in place]
    references, components = describe({(model, _mode(use)): 0 for _, (model, use) in places})
    for place, (model, use) in places:
        reference = references[model, _mode(use)]
        if use == "changes":
            reference = changes_to(reference, components)
        place |= patch_of(reference, components) if use == "patch" else reference
    for place in [each for each in objects_in(components) if PATCH_OF in each]:
        place |= patch_of(place.pop(PATCH_OF), components)
    return components


def _finish_operation(operation: Json, components: Json) -> None:
    operation["responses"]["4XX"]["headers"] = {"Retry-After": WAIT}
    for status, response in operation["responses"].items():
        response["description"] = response["description"] or (
            "Made." if status == "201" else "Done."
        )
    for parameter in operation.get("parameters", ()):
        if parameter["name"] == "system":
            parameter["schema"] = {"type": "string", "enum": list(systems())}
    body = operation.get("requestBody", {})
    if content := body.get("content", {}).get("application/json"):
        options = _options(content["schema"], components)
        body["required"] = all(components[name].get("required") for name in options)
        content["examples"] = examples_of(options, components)


def _options(schema: Json, components: Json) -> list[str]:
    """The models that a body may be: one, or one for each system."""
    if "$ref" not in schema:
        return []
    return [name_in(each) for each in components[name_in(schema)].get("anyOf", [schema])]


def _reached(paths: Json, components: Json) -> set[str]:
    reached: set[str] = set()
    to_read = [paths]
    while to_read:
        references = (each.get("$ref") for each in objects_in(to_read.pop()))
        new = {each.removeprefix(COMPONENTS) for each in references if each} - reached
        reached |= new
        to_read += (components[name] for name in new)
    return reached
