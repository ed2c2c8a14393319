"""The schemas of PATCH bodies. They have no defaults, which a generated client would send."""

from config.openapi.models import COMPONENTS, NULL, PATCH_OF, name_in
from rules.values.model import Json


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
