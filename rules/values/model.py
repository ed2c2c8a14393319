"""The base of every value in the games, and how outside data becomes one."""

import difflib
import json
from collections.abc import Iterable, Mapping, Sequence
from typing import Annotated, Any, ClassVar, Literal, Self, TypeVar

from pydantic import BaseModel, BeforeValidator, ConfigDict, StringConstraints, ValidationError

from rules.values import limits
from rules.values.direction import without_controls
from rules.values.explaining import misfit, whereabouts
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
_SET_VALUES, _SET_GIVEN, _SET_EXTRA, _SET_PRIVATE = (
    vars(BaseModel)[slot].__set__
    for slot in (
        "__dict__",
        "__pydantic_fields_set__",
        "__pydantic_extra__",
        "__pydantic_private__",
    )
)


class Model(BaseModel):
    """Frozen, and stored as JSON. Storage may reorder a dict's keys, so order lives in tuples."""

    model_config = ConfigDict(frozen=True, extra="forbid", allow_inf_nan=False)
    # A template that is handed a model's class, to draw its form, would otherwise build one.
    do_not_call_in_templates: ClassVar = True

    def but(self, **changes: Any) -> Self:
        """As `model_copy(update=changes)`, in a third of its time: a fight makes a thousand."""
        copy, given = object.__new__(type(self)), self.__pydantic_fields_set__
        _SET_VALUES(copy, self.__dict__ | changes)
        _SET_GIVEN(copy, given if given.issuperset(changes) else given.union(changes))
        _SET_EXTRA(copy, self.__pydantic_extra__)
        _SET_PRIVATE(copy, (private := self.__pydantic_private__) and dict(private))
        return copy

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
        where = whereabouts(model, data, error["loc"])
        if error["type"] == "extra_forbidden":
            nearest = suggestion(path[-1], where.model.model_fields)
            raise BadInput(f"There is no field “{field}”.{nearest}", field=field) from None
        raise misfit(error, where, field) from None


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


def nested(path: Sequence[str], value: object) -> Json:
    """The merge patch that puts `value` at `path`."""
    return {path[0]: nested(path[1:], value) if path[1:] else value}
