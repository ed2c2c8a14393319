"""API routes from typed functions. The annotations parse the request and make the schema.

A handler names what it wants: `user`, `request`, `body`, `query`, and the route's own parameters.
A `body` of `bytes` is a file, as it came. It returns a model, None for 204, or a finished response.
"""

import hashlib
import operator
from collections.abc import Callable, Iterable, Sequence
from contextvars import ContextVar
from functools import reduce
from typing import Any, cast, get_type_hints

from django.db import transaction
from django.http import FileResponse, HttpResponse
from pydantic import BaseModel, RootModel
from rest_framework.request import Request
from rest_framework.throttling import BaseThrottle
from rest_framework.views import APIView

from rules.values.model import parse
from web.api.operations import Handler as Handler
from web.api.operations import Operation as Operation
from web.api.operations import documentation, is_model
from web.bodies import form_data, parse_form, read_json
from web.idempotency import idempotent
from web.problems import Stale, taking_up_to

checking_etag = ContextVar("checking_etag", default=False)
"""Set while `If-Match` is checked, so that what is read can stay locked until it is written."""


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
    members["harmless"] = {m.upper() for m, each in operations.items() if each.changes_nothing}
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
            given["query"] = parse_form(hints["query"], form_data(request.GET))
        if hints.get("body") is bytes:
            given["body"] = request.read()
        elif "body" in hints:
            data = read_json(request.body)
            given["body"] = parse(hints["body"], data) if is_model(hints["body"]) else data
        elif request.method == "POST" and not operation.largest_body:
            parse(_Empty, read_json(request.body))
        return answer(operation.handler(**given), operation.status)

    return call


class _Empty(BaseModel, extra="forbid"):
    pass


def answer(result: BaseModel | HttpResponse | FileResponse | None, status: int) -> HttpResponse:
    if result is None:
        return HttpResponse(status=204)
    if not isinstance(result, BaseModel):
        return cast(HttpResponse, result)
    body = result.model_dump_json().encode()
    # A hash of the viewer's own projection, so a hidden change leaves it as it was.
    etag = f'"{hashlib.blake2b(body, digest_size=16).hexdigest()}"'
    return HttpResponse(body, "application/json", status=status, headers={"ETag": etag})


def _method(method: str, operation: Operation, get: Operation | None, public: bool) -> Handler:
    call = _caller(operation)
    read = _caller(get) if get and method in ("patch", "delete") else None

    def handle(self: APIView, request: Request, **route: Any) -> HttpResponse:
        key = request.headers.get("Idempotency-Key")
        if operation.prepare:
            operation.prepare(request, route)
        if operation.changes_nothing and not operation.largest_body:
            # It is worked out before its key takes the write lock.
            body = request.body  # First, as the operation may read it as a stream.
            answer = call(request, route)
            return idempotent(request, key, body, lambda: answer)
        if method == "post" and not operation.largest_body:
            return idempotent(request, key, request.body, lambda: call(request, route))
        expected = request.headers.get("If-Match", "*")
        if read is None or expected == "*":
            return call(request, route)
        with transaction.atomic():
            outer = checking_etag.set(True)
            try:
                present = read(request, route)["ETag"]
            finally:
                checking_etag.reset(outer)
            if present not in expected:
                raise Stale("It has changed since you read it. Read it again.", field="If-Match")
            return call(request, route)

    return documentation(method, operation, public, conditional=read is not None)(handle)
