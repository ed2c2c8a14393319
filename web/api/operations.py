"""What an API operation is, and what drf-spectacular is told of it.

Models are only named here. `config.openapi` describes them all together, so that none clash.
"""

import inspect
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any, Literal, TypeGuard, get_type_hints

from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import OpenApiParameter, OpenApiResponse, extend_schema
from pydantic import BaseModel

from rules.values.model import Json
from web.problems import Problem

Handler = Callable[..., Any]
Use = Literal["request", "changes", "patch", "answer"]
"""A `patch` merges at any depth. With `changes`, fields that are left out stay as they are."""

MODEL = "x-model"
# Generated clients name their modules after the tags.
RELEASED_TAGS = {"reference": "rules"}
HEADERS = {
    "Idempotency-Key": "Any text. A repeat with the same key and body gets the first answer.",
    "If-Match": "The `ETag` that was read. The answer is 412 if it has changed since.",
    "Last-Event-ID": "Resume after this event. `start` is the beginning of the log.",
}


@dataclass(frozen=True)
class Operation:
    """A handler, with what its annotations can't say. `body` and `answer` only document."""

    handler: Handler
    status: int = 200
    name: str = ""
    description: str = ""
    body: Any = None
    answer: Any = None
    listed: bool = True
    media_type: str = "application/json"
    """Of its answer."""
    largest_body: int = 0
    """Lifts the usual limit. Such work gets no transaction, so it calls `idempotent` itself."""
    tagged: bool = False
    """Its finished response has an `ETag`, as a model's would."""
    headers: tuple[str, ...] = ()
    """Those that the handler reads itself."""
    prepare: Callable[[Any, Json], None] | None = None
    """Slow work to do before a transaction opens. It gets the request and the route's values."""

    @property
    def changes_nothing(self) -> bool:
        """Of a POST. Its handler's name says so, as in `preview_roll`."""
        return self.handler.__name__.startswith("preview_")


def is_model(hint: object) -> TypeGuard[type[BaseModel]]:
    return isinstance(hint, type) and issubclass(hint, BaseModel)


def documentation(
    method: str, operation: Operation, public: bool, *, conditional: bool
) -> Callable[[Handler], Handler]:
    hints = get_type_hints(operation.handler)
    name = operation.name or operation.handler.__name__
    headers = [
        *operation.headers,
        *["Idempotency-Key"] * (method == "post" and not public),
        *["If-Match"] * conditional,
    ]
    parameters = [
        *(_query(hints["query"]) if "query" in hints else ()),
        *(OpenApiParameter(each, str, "header", description=HEADERS[each]) for each in headers),
    ]
    if is_model(hints["return"]) or operation.tagged:
        parameters.append(OpenApiParameter("ETag", str, "header", response=[operation.status]))
    answer = operation.answer or hints["return"]
    success = {(operation.status, operation.media_type): _named(answer, "answer")}
    if answer is OpenApiTypes.BINARY:  # Client generators know a file only by this type.
        success[operation.status, "application/octet-stream"] = answer
    refusal = OpenApiResponse(_named(Problem, "answer"), "Refused.")
    return extend_schema(
        operation_id=name,
        summary=name.replace("_", " ").capitalize(),
        description=operation.description or inspect.getdoc(operation.handler) or "",
        tags=[_tag(operation.handler)],
        request=_request(method, operation.body or hints.get("body"), hints.get("body")),
        parameters=parameters,
        responses={
            **({204: None} if answer is type(None) else success),
            ("4XX", "application/problem+json"): refusal,
        },
        exclude=not operation.listed,
    )


def _tag(handler: Handler) -> str:
    """`campaigns.api.members` is “members”, and `combat.api` is “combat”."""
    name = [part for part in handler.__module__.split(".") if part != "api"][-1]
    return RELEASED_TAGS.get(name, name)


def _named(hint: object, use: Use) -> Any:
    return {MODEL: (hint, use)} if is_model(hint) else hint


def _request(method: str, body: object, parsed_as: object) -> Json | None:
    if body is None:
        return None
    use: Use = "request" if method != "patch" else "changes" if is_model(parsed_as) else "patch"
    by_type = body if isinstance(body, Mapping) else {"application/json": body}
    return {media_type: _named(each, use) for media_type, each in by_type.items()}


def _query(model: type[BaseModel]) -> list[OpenApiParameter]:
    schema = model.model_json_schema()
    parameters = []
    for name, field in schema.get("properties", {}).items():
        # A query can't say null, so only the other option is left.
        given = {**field, **field.get("anyOf", [{}])[0]}
        given = schema.get("$defs", {}).get(given.get("$ref", "").rpartition("/")[2], {}) | given
        words = ("$ref", "anyOf", "title", "description")
        kept = {
            key: value for key, value in given.items() if key not in words and value is not None
        }
        required, description = name in schema.get("required", ()), field.get("description", "")
        parameters.append(OpenApiParameter(name, kept, required=required, description=description))
    return parameters
