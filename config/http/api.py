"""API routes from typed functions. The annotations parse the request and make the schema.

A handler names what it wants: `user`, `request`, `body`, `query`, and the route's own parameters.
A `body` of `bytes` is a file, as it came. It returns a model, None for 204, or a finished response.
"""

import hashlib
import inspect
import operator
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from functools import reduce
from typing import Any, get_type_hints

from django.db import transaction
from django.http import HttpResponse
from drf_spectacular.utils import OpenApiParameter, OpenApiResponse, extend_schema
from pydantic import BaseModel, RootModel
from rest_framework.request import Request
from rest_framework.throttling import BaseThrottle
from rest_framework.views import APIView

from config.http.bodies import form_data, read_json
from config.http.idempotency import once
from config.http.problems import Problem, Stale, taking_up_to
from rules.model import parse

Handler = Callable[..., Any]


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
    """Lifts the usual limit. Such long work gets no transaction, so it calls `once` itself."""


def created(handler: Handler, **details: Any) -> Operation:
    return Operation(handler, status=201, **details)


def any_of(name: str, models: Iterable[type[BaseModel]]) -> type[BaseModel]:
    """Documents a body whose shape depends on the campaign's system."""
    first, *others = dict.fromkeys(models)
    union: Any = RootModel.__class_getitem__(reduce(operator.or_, others, first))
    return type(name, (union,), {"__module__": __name__}) if others else first


def resource(
    *,
    public: bool = False,
    throttles: Sequence[type[BaseThrottle]] | None = None,
    **methods: Handler | Operation,
) -> Callable[..., Any]:
    """One route, as in `resource(get=list_campaigns, post=created(create_campaign))`."""
    operations = {
        method: each if isinstance(each, Operation) else Operation(each)
        for method, each in methods.items()
    }
    members: dict[str, Any] = {
        method: _method(method, operation, operations.get("get"), public)
        for method, operation in operations.items()
    }
    if public:
        members |= {"authentication_classes": (), "permission_classes": ()}
    if throttles is not None:
        members["throttle_classes"] = throttles
    view: type[APIView] = type("Resource", (APIView,), members)
    largest = max(operation.largest_body for operation in operations.values())
    return taking_up_to(largest)(view.as_view())


def _caller(operation: Operation) -> Callable[[Request, dict[str, Any]], HttpResponse]:
    hints = get_type_hints(operation.handler)

    def call(request: Request, route: dict[str, Any]) -> HttpResponse:
        given = dict(route)
        if "request" in hints:
            given["request"] = request
        if "user" in hints:
            given["user"] = request.user
        if "query" in hints:
            given["query"] = parse(hints["query"], form_data(request.GET), strict=False)
        if hints.get("body") is bytes:
            given["body"] = request.read()
        elif "body" in hints:
            data = read_json(request.body)
            given["body"] = parse(hints["body"], data) if _is_model(hints["body"]) else data
        elif request.method == "POST":
            parse(_Empty, read_json(request.body))
        return _answer(operation.handler(**given), operation.status)

    return call


class _Empty(BaseModel, extra="forbid"):
    pass


def _is_model(hint: object) -> bool:
    return isinstance(hint, type) and issubclass(hint, BaseModel)


def _answer(result: BaseModel | HttpResponse | None, status: int) -> HttpResponse:
    if result is None:
        return HttpResponse(status=204)
    if isinstance(result, HttpResponse):
        return result
    body = result.model_dump_json().encode()
    # A hash of the viewer's own projection, so a hidden change leaves it as it was.
    etag = f'"{hashlib.blake2b(body, digest_size=16).hexdigest()}"'
    return HttpResponse(body, "application/json", status=status, headers={"ETag": etag})


def _method(method: str, operation: Operation, get: Operation | None, public: bool) -> Handler:
    call = _caller(operation)
    read = _caller(get) if get and method in ("patch", "delete") else None

    def handle(self: APIView, request: Request, **route: Any) -> HttpResponse:
        if method == "post" and not operation.largest_body:
            key = request.headers.get("Idempotency-Key")
            return once(request, key, request.body, lambda: call(request, route))
        expected = request.headers.get("If-Match", "*")
        if read is None or expected == "*":
            return call(request, route)
        with transaction.atomic():
            request.user.about_to_write = True  # type: ignore[union-attr]
            if read(request, route)["ETag"] not in expected:
                raise Stale("It has changed since you read it. Read it again.", field="If-Match")
            return call(request, route)

    return _documentation(method, operation, public, conditional=read is not None)(handle)


def _documentation(
    method: str, operation: Operation, public: bool, *, conditional: bool
) -> Callable[[Handler], Handler]:
    hints = get_type_hints(operation.handler)
    answer = operation.answer or hints["return"]
    query = hints["query"].model_json_schema() if "query" in hints else {}
    parameters = [
        OpenApiParameter(name, schema.get("anyOf", [schema])[0], required=False)
        if name not in query.get("required", ())
        else OpenApiParameter(name, schema, required=True)
        for name, schema in query.get("properties", {}).items()
    ]
    if method == "post" and not public:
        parameters.append(OpenApiParameter("Idempotency-Key", str, OpenApiParameter.HEADER))
    if conditional:
        parameters.append(OpenApiParameter("If-Match", str, OpenApiParameter.HEADER))
    success = (operation.status, operation.media_type)
    return extend_schema(
        operation_id=operation.name or operation.handler.__name__,
        description=operation.description or inspect.getdoc(operation.handler) or "",
        request=operation.body or hints.get("body"),
        parameters=parameters,
        responses={
            **({204: None} if answer is type(None) else {success: answer}),
            ("4XX", "application/problem+json"): OpenApiResponse(Problem, "Refused."),
        },
        exclude=not operation.listed,
    )
