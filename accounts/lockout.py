"""Slowing whoever guesses at passwords or invite codes. django-axes keeps the count."""

from typing import Any

from axes.handlers.proxy import AxesProxyHandler
from django.conf import settings
from django.http import HttpRequest, HttpResponse

from rules.values.folding import caseless
from web.problems import problem

WAIT = int(settings.AXES_COOLOFF_TIME.total_seconds())


def target(request: HttpRequest, credentials: dict[str, Any]) -> str:
    """What is guessed at. A name counts as one in any letter case, and never as a code."""
    if "guessing" in credentials:
        return str(credentials["guessing"])
    return caseless(credentials.get("username") or credentials.get("name") or "")


def locked_out(request: HttpRequest, *_: object) -> HttpResponse:
    response = problem(request, 429, f"Too many wrong tries. Wait {WAIT // 60} minutes.")
    response["Retry-After"] = str(WAIT)
    return response


def may_try_code(request: HttpRequest, *, right: bool) -> bool:
    """Count a try at an invite code. After too many wrong ones, a right one is refused too."""
    if not settings.AXES_ENABLED:
        return True
    credentials = {"guessing": f"INVITE {request.user.pk or ''}"}
    if not AxesProxyHandler.is_allowed(request, credentials):
        return False
    if not right:
        AxesProxyHandler.user_login_failed(None, credentials, request)
    return True
