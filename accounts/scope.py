"""What narrows a user for the length of one request, kept as Django keeps the time zone."""

from collections.abc import Callable
from contextvars import ContextVar
from dataclasses import dataclass
from uuid import UUID

from django.http import HttpRequest, HttpResponse

from accounts.models import User


@dataclass(frozen=True)
class Scope:
    user_id: UUID | None = None
    only_campaign: UUID | None = None
    """The request's token is limited to this campaign."""
    viewing_as: UUID | None = None
    """A GM looks through a member's eyes: that membership's id."""


_scope: ContextVar[Scope | None] = ContextVar("scope", default=None)


def scope_of(user: User) -> Scope:
    """Anyone else whom the request acts for, such as an account being deleted, has no limits."""
    scope = _scope.get()
    return scope if scope and scope.user_id == user.id else Scope()


def set_scope(scope: Scope) -> None:
    _scope.set(scope)


class ScopeMiddleware:
    """A thread serves many requests, so no scope may outlast its own."""

    def __init__(self, get_response: Callable[[HttpRequest], HttpResponse]) -> None:
        self.get_response = get_response

    def __call__(self, request: HttpRequest) -> HttpResponse:
        outer = _scope.set(None)
        try:
            return self.get_response(request)
        finally:
            _scope.reset(outer)
