"""The base of every value in the games, and how outside data becomes one."""

import difflib
import json
from collections.abc import Iterable, Mapping
from typing import Annotated, Any, ClassVar, Literal, Self, TypeVar, get_args

from pydantic import BaseModel, BeforeValidator, ConfigDict, StringConstraints, ValidationError
from pydantic_core import ErrorDetails

from rules.values import limits
from rules.values.direction import without_controls
from rules.values.folding import folded
from rules.values.refusals import BadInput

Json = dict[str, Any]
Path = tuple[str, ...]
"""A place in a JSON value."""
Tone = Literal["plain", "good", "bad", "magic", "gold"]
_UNTURNED = BeforeValidator(lambda given: without_controls(given) if type(given) is str else given)
Name = Annotated[
    str, StringConstraints(strip_whitespace=True, min_length=1, max_length=limits.NAME), _UNTURNED
]
Label = Annotated[str, StringConstraints(strip_whitespace=True, max_length=limits.NAME), _UNTURNED]
Prose = Annotated[str, StringConstraints(max_length=limits.TEXT)]
Key = Annotated[str, StringConstraints(pattern=r"^[A-Za-z0-9_:-]{1,80}$")]


class Model(BaseModel):
    """Frozen, and stored as JSON. Storage may reorder a dict's keys, so order lives in tuples."""

    model_config = ConfigDict(frozen=True, extra="forbid", allow_inf_nan=False)
    # A template that is handed a model's class, to draw its form, would otherwise build one.
    do_not_call_in_templates: ClassVar = True

    def but(self, **changes: Any) -> Self:
        return self.model_copy(update=changes)

    def stored(self) -> Json:
        return self.model_dump(mode="json")


M = TypeVar("M", bound=BaseModel)


def parse(model: type[M], data: object, *, within: str = "") -> M:
    """Read JSON data as it is: "3" is no number. `web.bodies` gives a form's text its types."""
    try:
        return model.model_validate_json(json.dumps(data), strict=True)
    except ValidationError as failure:
        error = failure.errors()[0]
        path = [str(part) for part in error["loc"] if part != "[key]"]
        field = ".".join([within, *path] if within else path)
        raise BadInput(_explain(model, error, field), field=field or None) from None


def _explain(model: type[BaseModel], error: ErrorDetails, field: str) -> str:
    if error["type"] == "extra_forbidden":
        *parents, name = error["loc"]
        return f"There is no field “{field}”.{suggestion(str(name), _fields_at(model, parents))}"
    if error["type"] == "missing":
        return f"“{field}” is required."
    if error["type"] == "too_short" and error["ctx"]["min_length"] == 1 and field:
        return f"Give at least one of “{field}”."
    reason = error["msg"].removeprefix("Value error, ").removesuffix(".")
    reason = reason.replace("Input should", "it should").replace("String should", "it should")
    reason = reason.replace("Tuple should", "it should").replace("Dictionary should", "it should")
    return f"Check “{field}”: {reason}." if field else f"{reason[:1].upper()}{reason[1:]}."


def _fields_at(model: type[BaseModel], path: Iterable[int | str]) -> Iterable[str]:
    for part in path:
        if field := model.model_fields.get(str(part)):
            model = model_within(field.annotation) or model
    return model.model_fields


def model_within(annotation: object) -> type[BaseModel] | None:
    """The model that a field holds, be it optional or in a collection."""
    if isinstance(annotation, type) and issubclass(annotation, BaseModel):
        return annotation
    return next(filter(None, map(model_within, get_args(annotation))), None)


def suggestion(name: str, known: Iterable[str]) -> str:
    by_form = {folded(each): each for each in known}
    wanted = folded(name[: limits.NAME])
    nearest = [each for each in by_form if each.startswith(wanted)] or difflib.get_close_matches(
        wanted, by_form, n=1, cutoff=0.5
    )
    return f" Did you mean “{by_form[nearest[0]]}”?" if nearest else ""


def merged(target: object, patch: object) -> Any:
    """A JSON merge patch (RFC 7396)."""
    if not isinstance(patch, Mapping):
        return patch
    result = dict(target) if isinstance(target, Mapping) else {}
    for key, value in patch.items():
        if value is None:
            result.pop(key, None)
        else:
            result[key] = merged(result.get(key), value)
    return result
