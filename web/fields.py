"""Form fields drawn from a pydantic model, named so that `bodies.form_data` reads them back."""

from collections.abc import Collection, Iterable, Iterator, Mapping
from dataclasses import dataclass, replace
from typing import Any

from pydantic import BaseModel

from rules.procedures.protocol import Offer
from rules.sheets.template import SheetTemplate
from rules.values import limits
from rules.values.model import Json
from rules.values.words import as_words
from web.bodies import schema_of


@dataclass(frozen=True)
class FormField:
    name: str
    label: str
    kind: str
    value: Any = None
    hint: str = ""
    required: bool = False
    quick: bool = False
    trait: bool = False
    counts_faces: bool = False
    instead_of: str = ""
    """The field whose pick this one overrides."""
    choices: tuple[tuple[Any, str], ...] = ()
    least: int | None = None
    most: int | None = None


Names = Mapping[str, Mapping[str, str]]
"""For a dict that is marked `x-each`: by that mark, the names of its entries by key."""


def form_fields(
    model: type[BaseModel],
    values: Mapping[str, Any] | None = None,
    *,
    unlisted: bool = False,
    template: SheetTemplate | None = None,
) -> list[FormField]:
    """Nested models are flattened into dotted names. A template adds, renames and hides fields."""
    fields = _all_fields(model, values, unlisted, template.names() if template else {})
    fields.sort(key=lambda each: each.name.startswith(("spend.", "traits.")))
    if template is None or not (template.labels or template.hidden):
        return fields
    shown = _without_hidden(fields, template.hidden, values or {})
    return [
        replace(
            each,
            label=template.label(each.label),
            choices=tuple((value, template.label(label)) for value, label in each.choices),
        )
        for each in shown
    ]


def _without_hidden(
    fields: list[FormField], hidden: Collection[str], stored: Mapping[str, Any]
) -> Iterator[FormField]:
    """A pick keeps what is stored. If it has nothing to offer, its stand-in takes its label."""
    emptied = {
        each.name: each.label
        for each in fields
        if each.choices and all(label in hidden for _, label in each.choices)
    }
    for each in fields:
        if each.instead_of in emptied:
            yield replace(each, label=emptied[each.instead_of], hint="Any trait on the sheet.")
        elif each.label not in hidden and each.name not in emptied:
            kept = stored.get(each.name)
            choices = (pair for pair in each.choices if pair[1] not in hidden or pair[0] == kept)
            yield replace(each, choices=tuple(choices)) if each.kind == "choice" else each


def _all_fields(
    model: type[BaseModel], values: Mapping[str, Any] | None, unlisted: bool, names: Names
) -> list[FormField]:
    schema = schema_of(model)
    return list(_Drawing(schema.get("$defs", {}), unlisted, names).fields(schema, values or {}))


def offer_fields(move: type[BaseModel], offer: Offer) -> list[FormField]:
    """What an offer asks for, in its order."""
    pools = {option.value: option.label for option in offer.options.get("spend", ())}
    fields = _all_fields(move, offer.fields, True, {"pools": pools}) if offer.asks else []
    return [
        _with_options(_as_it_stands(field, offer), offer)
        for name in offer.asks
        for field in fields
        if field.name.partition(".")[0] == name and offer.options.get(name) != ()
    ]


def _as_it_stands(field: FormField, offer: Offer) -> FormField:
    """A present value is never folded away. A number can't be blanked, which would keep it."""
    if offer.fields.get(field.name) is None:
        return field
    return replace(field, quick=True, required=field.required or field.kind == "number")


def _with_options(field: FormField, offer: Offer) -> FormField:
    if field.name not in offer.options:
        return field
    choices = tuple((option.value, option.label) for option in offer.options[field.name])
    kind = "choices" if field.kind in ("list", "choices") else "choice"
    if kind == "choice" and field.value is None and not field.required:
        choices = (("", "Default"), *choices)
    elif field.name in offer.no_default:
        choices = (("", "Pick one"), *choices)
    return replace(field, kind=kind, choices=choices)


def with_traits(fields: Iterable[FormField], traits: Iterable[str]) -> list[FormField]:
    """A field that takes a trait becomes a pick among these."""
    choices = (("", "—"), *((name, name) for name in traits))
    return [
        replace(each, kind="choice", choices=choices) if each.trait else each for each in fields
    ]


def split_quick(
    fields: Iterable[FormField], *, keep: int = 0, real_dice: bool = True
) -> dict[str, list[FormField]]:
    """The fields that show at once, and those under More. Up to `keep` of them all show."""
    every = [each for each in fields if real_dice or each.kind != "faces"]
    quick = [each for each in every if each.quick or each.required]
    first = quick if quick and len(every) > keep else every
    return {"fields": first, "more": [each for each in every if each not in first]}


def _resolved(schema: Json, definitions: Json) -> tuple[Json, bool]:
    """A property without its null option, and whether it had one."""
    options = schema.get("anyOf", [schema])
    real = [option for option in options if option.get("type") != "null"]
    inner = definitions[real[0]["$ref"].rpartition("/")[2]] if "$ref" in real[0] else real[0]
    if "$ref" in real[0]:
        inner = {key: value for key, value in inner.items() if key not in ("title", "description")}
    if all("enum" in option or "const" in option for option in real):
        values = [each for option in real for each in option.get("enum", [option.get("const")])]
        inner = {**inner, "enum": values}
    return {**inner, **schema}, len(real) < len(options)


@dataclass(frozen=True)
class _Drawing:
    definitions: Json
    unlisted: bool
    names: Names

    def fields(
        self, model: Json, values: Mapping[str, Any], path: str = "", group: str = ""
    ) -> Iterator[FormField]:
        for key, raw in model.get("properties", {}).items():
            schema, nullable = _resolved(raw, self.definitions)
            if schema.get("x-unlisted") and not self.unlisted:
                continue
            label = group + schema.get("title", as_words(key))
            value = values.get(key, schema.get("default"))
            if schema.get("type") == "object":
                heading = {"traits": "", "pools": f"{label} "}.get(
                    schema.get("x-each", ""), f"{label}: "
                )
                inner = self._entries(schema, value or {})
                yield from self.fields(inner, value or {}, f"{path}{key}.", heading)
                continue
            choices = schema.get("enum") or schema.get("items", {}).get("enum") or ()
            blank = (("", schema.get("x-blank", "Default")),) if nullable and choices else ()
            yield FormField(
                name=path + key,
                label=label,
                kind=_kind(key, schema, bool(choices)),
                value=value,
                hint=schema.get("description", ""),
                required=key in model.get("required", ()) and not nullable and not path,
                quick=bool(schema.get("x-quick")),
                choices=(*blank, *((choice, as_words(choice)) for choice in choices)),
                trait=bool(schema.get("x-trait")),
                counts_faces=bool(schema.get("x-counts-faces")),
                instead_of=schema.get("x-instead-of", ""),
                least=schema.get("minimum"),
                most=schema.get("maximum"),
            )

    def _entries(self, schema: Json, value: Mapping[str, Any]) -> Json:
        """A dict is drawn as the entries that it has, or those that it may have."""
        if "properties" in schema:
            return schema
        if each := schema.get("x-each"):
            (entry,) = schema["patternProperties"].values()
            entry = entry | {"x-quick": schema.get("x-quick")}
            if each == "pools":
                entry["description"] = "Adds no dice"
            names = self.names.get(each, {}).items()
            return {"properties": {key: entry | {"title": name} for key, name in names}}
        entry = schema.get("additionalProperties")
        return {"properties": dict.fromkeys(value, entry) if isinstance(entry, dict) else {}}


def _kind(key: str, schema: Json, has_choices: bool) -> str:
    if key.endswith("faces") and schema.get("type") != "integer":
        return "faces"
    if schema.get("type") == "array":
        return "choices" if has_choices else "list"
    if has_choices:
        return "choice"
    if schema.get("maxLength", 0) > limits.NAME:
        return "prose"
    return {"boolean": "flag", "integer": "number"}.get(schema.get("type", ""), "text")
