"""Refusals as HTTP: a problem document for programs and htmx, a page for a plain browser."""

import sys
from collections.abc import Callable
from http import HTTPStatus
from threading import Event
from typing import Any, TypeVar

from django.conf import settings
from django.core.exceptions import (
    BadRequest,
    DisallowedHost,
    RequestDataTooBig,
    SuspiciousOperation,
)
from django.db import OperationalError
from django.http import HttpRequest, HttpResponse
from django.http.multipartparser import MultiPartParserError
from django.shortcuts import render
from django.template.loader import render_to_string
from pydantic import Field
from rest_framework.exceptions import APIException

from rules.values.model import Model
from rules.values.refusals import BadInput, NotAllowed, NotFound, NotNow, Refusal

NOTHING_HERE = "There is nothing here, or it is not yours to see."
NO_DATABASE = "The database is not answering. Nothing is half done, so try again in a moment."
DISK_FULL = "The server can't save: its disk is full or failing. Tell its host, then try again."
MB = 1024 * 1024
V = TypeVar("V", bound=Callable[..., Any])


class Stale(Refusal):
    """The thing has changed since the version that `If-Match` names."""


class NoRoom(Refusal):
    """It would fill the server's disk."""


class TooLarge(Refusal):
    """A file is past a limit that its request's length didn't show."""


STATUS = {
    BadInput: 400,
    NotAllowed: 403,
    NotFound: 404,
    NotNow: 409,
    Stale: 412,
    TooLarge: 413,
    NoRoom: 503,
}
disk_failed = Event()
"""Set from a write that the disk has refused, until `/healthz` sees one succeed."""


class Problem(Model):
    """An RFC 9457 problem document."""

    type: str = "about:blank"
    title: str
    status: int
    detail: str
    field: str | None = Field(None, description="The one at fault.", exclude_if=lambda it: not it)


def status_of(refusal: Refusal) -> int:
    return next(status for kind, status in STATUS.items() if isinstance(refusal, kind))


def problem(
    request: HttpRequest, status: int, detail: str, field: str | None = None
) -> HttpResponse:
    detail = detail.encode(errors="replace").decode()
    document = Problem(title=HTTPStatus(status).phrase, status=status, detail=detail, field=field)
    if request.path.startswith("/api/") or "HX-Request" in request.headers:
        body = document.model_dump_json(exclude_none=True)
        return HttpResponse(body, "application/problem+json", status=status)
    # Without htmx the form is gone from the screen, so hand back what was typed in it.
    context = {"problem": document, "typed": _prose(request) if status not in (411, 413) else ""}
    if status >= 500:  # Without the request, as finding its user takes the database.
        return HttpResponse(render_to_string("web/problem.html", context), status=status)
    return render(request, "web/problem.html", context, status=status)


def _prose(request: HttpRequest) -> str:
    """What a form's fields hold, if their names end in `text`."""
    try:
        form = request.POST
    except (BadRequest, MultiPartParserError, SuspiciousOperation, OSError):
        return ""
    fields = (each for name, each in form.lists() if name.endswith("text"))
    return "\n\n".join(text for texts in fields for text in texts if text)


def taking_up_to(size: int) -> Callable[[V], V]:
    """Marks a view whose body may be larger than the usual limit."""

    def mark(view: V) -> V:
        vars(view)["largest_body"] = size
        return view

    return mark


def largest_body(view: object) -> int:
    return getattr(view, "largest_body", 0) or settings.DATA_UPLOAD_MAX_MEMORY_SIZE


def _too_large(request: HttpRequest, most: int) -> HttpResponse:
    return problem(request, 413, f"This request may hold at most {most // MB} MB.")


class ProblemMiddleware:
    def __init__(self, get_response: Callable[[HttpRequest], HttpResponse]) -> None:
        self.get_response = get_response

    def __call__(self, request: HttpRequest) -> HttpResponse:
        # Django would read such a body as empty.
        if "Transfer-Encoding" in request.headers and not request.headers.get("Content-Length"):
            return problem(request, 411, "Send the body with a Content-Length.")
        if "\0" in request.path or "%00" in request.META.get("QUERY_STRING", ""):
            return problem(request, 400, "An address can't hold a NUL.")
        return self.get_response(request)

    def process_view(self, request: HttpRequest, view: object, *_: object) -> HttpResponse | None:
        # Django's own limit leaves out a form's files, which it would spool whatever their size.
        most = largest_body(view)
        length = request.headers.get("Content-Length", "")
        return _too_large(request, most) if length.isdecimal() and int(length) > most else None

    def process_exception(self, request: HttpRequest, error: Exception) -> HttpResponse | None:
        if isinstance(error, Refusal):
            return problem(request, status_of(error), error.message, error.field)
        return None


def api_problem(error: Exception, context: dict[str, Any]) -> HttpResponse | None:
    """DRF's own refusals. Ours pass through to the middleware."""
    if not isinstance(error, APIException):
        return None
    response = problem(context["request"], error.status_code, str(error.detail))
    if challenge := getattr(error, "auth_header", None):
        response["WWW-Authenticate"] = challenge
    if wait := getattr(error, "wait", None):
        response["Retry-After"] = str(wait)
    return response


def bad_request(request: HttpRequest, exception: Exception) -> HttpResponse:
    if isinstance(exception, RequestDataTooBig):
        return _too_large(request, settings.DATA_UPLOAD_MAX_MEMORY_SIZE)
    if isinstance(exception, DisallowedHost):
        return HttpResponse("This server is at another address.", "text/plain", status=400)
    return problem(request, 400, "The request is malformed, or has too many fields.")


def forbidden(request: HttpRequest, exception: Exception) -> HttpResponse:
    return problem(request, 403, "That is not yours to do.")


def csrf_failure(request: HttpRequest, reason: str = "") -> HttpResponse:
    return problem(request, 403, "This form is too old, or came from another site. Try it again.")


def not_found(request: HttpRequest, exception: Exception) -> HttpResponse:
    return problem(request, 404, NOTHING_HERE)


def server_error(request: HttpRequest) -> HttpResponse:
    error = sys.exception()
    if not isinstance(error, OperationalError):
        return problem(request, 500, "The server failed. Nothing is half done, so try again.")
    if full := _is_disk_trouble(error):
        disk_failed.set()
    response = problem(request, 503, DISK_FULL if full else NO_DATABASE)
    response["Retry-After"] = "5"
    return response


def _is_disk_trouble(error: OperationalError) -> bool:
    cause = error.__cause__
    code = getattr(cause, "sqlite_errorname", None) or getattr(cause, "sqlstate", None) or ""
    return code.startswith(("SQLITE_FULL", "SQLITE_IOERR", "53100", "58030"))
