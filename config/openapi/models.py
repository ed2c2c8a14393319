"""JSON Schemas for all of the API's models at once: as sent, as answered, and as patches.

A patch has no defaults, which a generated client would send.
"""

import re
from collections.abc import Iterable, Iterator
from typing import Any

from pydantic import BaseModel
from pydantic.json_schema import GenerateJsonSchema, JsonSchemaMode, models_json_schema
from pydantic_core import core_schema

from rules.values.model import Json
from web.api.shapes import Shapes

COMPONENTS = "#/components/schemas/"
NULL = {"type": "null"}
PATCH_OF = "x-patch-of"
# Generated clients name their classes after these, so they outlast a rename in Python.
RELEASED_NAMES = {
    "LadderTick": "LadderRung",
    "PagePlaceholder": "PageStandIn",
    "Placeholder": "StandIn",
    "StatusSummary": "Glimpse",
    "TypedReading": "CharactersTypedRollsUnderstood",
    "UnderstoodValue": "ExchangeSheetsDraftsUnderstood",
}

Wanted = tuple[type[BaseModel], JsonSchemaMode]


class Describer(GenerateJsonSchema):
    def shapes_schema(self, shapes: Shapes) -> Json:
        models = dict.fromkeys(shapes.models())
        options = [self.generate_inner(model.__pydantic_core_schema__) for model in models]
        schema = self.get_flattened_anyof(options)
        return {PATCH_OF: schema} if shapes.patch else schema

    def field_title_should_be_set(self, schema: Any) -> bool:
        return False

    def field_is_required(self, field: Any, total: bool) -> bool:
        """An answer has every field, default or not, unless it may be left out as a secret."""
        if self.mode == "serialization":
            return not field.get("serialization_exclude_if")
        return super().field_is_required(field, total)

    def model_field_schema(self, schema: core_schema.ModelField) -> Json:
        described = super().model_field_schema(schema)
        left_out = schema.get("serialization_exclude_if")
        if self.mode == "serialization" and left_out and left_out(None):
            options = [each for each in described.pop("anyOf", ()) if each != NULL]
            described |= self.get_flattened_anyof(options) if options else {}
        return described

    def default_schema(self, schema: core_schema.WithDefaultSchema) -> Json:
        """Generated clients send whatever default they are told of, and take only plain ones."""
        described = super().default_schema(schema)
        if self.mode == "serialization" or not isinstance(described.get("default"), int | str):
            described.pop("default", None)
        return described

    def dict_schema(self, schema: core_schema.DictSchema) -> Json:
        """`patternProperties` alone would let any other key hold anything."""
        described = super().dict_schema(schema)
        for pattern, values in described.pop("patternProperties", {}).items():
            described |= {"propertyNames": {"pattern": pattern}, "additionalProperties": values}
        return described

    def normalize_name(self, name: str) -> str:
        joined = "".join(part[:1].upper() + part[1:] for part in re.split(r"[\W_]+", name))
        return RELEASED_NAMES.get(joined, joined)


def describe(wanted: Iterable[Wanted]) -> tuple[dict[Any, Json], Json]:
    """A reference to each model, and the components that they refer to."""
    references, document = models_json_schema(
        list(wanted), ref_template=COMPONENTS + "{model}", schema_generator=Describer
    )
    return references, document["$defs"]


def name_in(reference: Json) -> str:
    return str(reference["$ref"]).removeprefix(COMPONENTS)


def objects_in(value: object) -> Iterator[Json]:
    """Every object in a document, at any depth."""
    if isinstance(value, dict):
        yield value
    if isinstance(value, dict | list):
        for each in list(value.values() if isinstance(value, dict) else value):
            yield from objects_in(each)


def changes_to(reference: Json, components: Json) -> Json:
    for field in components[name_in(reference)]["properties"].values():
        field.pop("default", None)
    return reference


def patch_of(schema: Json, components: Json) -> Json:
    """A merge patch (RFC 7396): any part of an object, where null restores a default."""
    patch = {key: value for key, value in schema.items() if key not in ("default", "required")}
    if PATCH_OF in patch:
        return patch_of(patch.pop(PATCH_OF) | patch, components)
    if "$ref" in patch and "enum" not in components[name_in(patch)]:
        whole = components[name_in(patch)]
        name = f"{name_in(patch).removesuffix('-Input')}Patch"
        if name not in components:
            components[name] = {}
            components[name] = patch_of(whole, components)
        patch["$ref"] = COMPONENTS + name
    if "anyOf" in patch:
        patch["anyOf"] = [patch_of(each, components) for each in patch["anyOf"]]
    if "properties" in patch:
        required = schema.get("required", ())
        patch["properties"] = {
            name: patch_of(each, components) if name in required else _or_null(each, components)
            for name, each in patch["properties"].items()
        }
    if isinstance(patch.get("additionalProperties"), dict):
        patch["additionalProperties"] = _or_null(patch["additionalProperties"], components)
    return patch


def _or_null(schema: Json, components: Json) -> Json:
    patch = patch_of(schema, components)
    words: Json = {key: patch.pop(key) for key in ("title", "description") if key in patch}
    options = [each for each in patch.get("anyOf", [patch]) if each != NULL]
    return {"anyOf": [*options, NULL], **words}
