"""A GM sees the campaign as one of its members does. `viewer_of` does the rest."""

from collections.abc import Callable
from uuid import UUID

from django.http import HttpRequest, HttpResponse

from accounts.models import SignedIn
from accounts.scope import Scope, set_scope
from campaigns.access.viewers import viewer_of
from campaigns.members import member_of
from campaigns.models import Role
from rules.values.refusals import BadInput

SESSION_KEY = "viewing_as"


def start(request: SignedIn, campaign_id: UUID, user_id: UUID) -> None:
    set_scope(Scope())
    viewer = viewer_of(request.user, campaign_id)
    viewer.require_gm("view as someone else")
    member = member_of(viewer, user_id)
    if member.role == Role.GM:
        raise BadInput(f"{member} is a GM, and sees what you see.")
    request.session[SESSION_KEY] = str(member.id)


def stop(request: SignedIn) -> None:
    request.session.pop(SESSION_KEY, None)


class ViewingAsMiddleware:
    """An API call's token replaces the scope that this sets."""

    def __init__(self, get_response: Callable[[HttpRequest], HttpResponse]) -> None:
        self.get_response = get_response

    def __call__(self, request: HttpRequest) -> HttpResponse:
        if (member_id := request.session.get(SESSION_KEY)) and request.user.is_authenticated:
            set_scope(Scope(request.user.id, viewing_as=UUID(member_id)))
        return self.get_response(request)
