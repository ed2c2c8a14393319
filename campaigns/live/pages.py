"""Answering an open page with the panels that it lacks.

The page names the versions that it has in a `Panels` header: on a GET of its own address to catch
up, and on every form that it posts, whose answer then holds what the move changed.
"""

from collections.abc import Callable
from contextvars import ContextVar
from copy import copy
from dataclasses import dataclass
from typing import Self
from urllib.parse import urlsplit
from uuid import UUID

from django.db import DatabaseError
from django.http import Http404, HttpRequest, HttpResponse, QueryDict
from django.urls import resolve
from django.utils.cache import add_never_cache_headers

from campaigns.access.viewers import Viewer
from campaigns.models import Event
from rules.systems.registry import AnySystem, system_named
from rules.values.refusals import Refusal

KNOWN = "Panels"
OWN_EVENTS = "Own-Events"
"""What a move logged, so that its page can pass over the stream's news of it."""
_logged: ContextVar[list[UUID] | None] = ContextVar("logged", default=None)


@dataclass(frozen=True)
class PanelCampaign:
    id: UUID
    system_key: str
    archived: bool

    @property
    def system(self) -> AnySystem:
        return system_named(self.system_key)


@dataclass(frozen=True)
class PanelViewer:
    """All that a panel knows of its viewer. It names nobody, so players can share one."""

    gm: bool
    plays: bool
    types_dice: bool
    campaign: PanelCampaign

    @classmethod
    def of(cls, viewer: Viewer | Self) -> Self:
        if not isinstance(viewer, Viewer):
            return viewer
        row = viewer.campaign
        campaign = PanelCampaign(row.id, row.system_key, row.archived)
        return cls(viewer.gm, viewer.plays, viewer.types_dice, campaign)


def known_versions(request: HttpRequest) -> frozenset[str] | None:
    """None on a first load."""
    header = request.headers.get(KNOWN)
    return None if header is None else frozenset(header.split())


def note_event(event: Event) -> None:
    if (logged := _logged.get()) is not None:
        logged.append(event.id)


class PanelsMiddleware:
    """It draws once the move has been committed, so nothing is drawn under the campaign's lock."""

    def __init__(self, get_response: Callable[[HttpRequest], HttpResponse]) -> None:
        self.get_response = get_response

    def __call__(self, request: HttpRequest) -> HttpResponse:
        if KNOWN not in request.headers:
            return self.get_response(request)
        logged: list[UUID] = []
        outer = _logged.set(logged)
        try:
            response = self.get_response(request)
        finally:
            _logged.reset(outer)
        stays = response.status_code == 204 and "HX-Redirect" not in response
        if request.method == "POST" and stays and (update := _update_after(request)):
            response = update
            response[OWN_EVENTS] = " ".join(map(str, logged))
        # It has its page's address, so the Back button must never find it.
        add_never_cache_headers(response)
        return response


def _update_after(request: HttpRequest) -> HttpResponse | None:
    """None if the page can't be drawn now. It then asks for itself, and learns why."""
    page = copy(request)
    try:
        address = urlsplit(request.headers.get("HX-Current-URL", ""))
        match = resolve(address.path)
        if match.namespace == "api":
            return None
        page.method, page.path, page.path_info = "GET", address.path, address.path
        page.META = {**request.META, "QUERY_STRING": address.query}
        page.GET, page.POST, page.resolver_match = QueryDict(address.query), QueryDict(), match
        response: HttpResponse = match.func(page, *match.args, **match.kwargs)
    except (ValueError, Http404, Refusal, DatabaseError):
        return None
    return response if getattr(page, "drew_panels", False) else None
