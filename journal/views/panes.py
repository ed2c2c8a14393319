"""Each of the journal's pages can be drawn whole, or in the pane beside another page."""

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.utils.cache import add_never_cache_headers

from campaigns.access.viewers import Viewer
from rules.values.model import Json
from web.pages import done


def drawn(request: HttpRequest, viewer: Viewer, template: str, context: Json) -> HttpResponse:
    beside = "_beside" in request.GET
    context = context | {
        "viewer": viewer,
        "tab": "journal",
        "beside": beside,
        "frame": "journal/pane.html" if beside else "journal/base.html",
        # A page may be open in both at once.
        "at": "pane" if beside else "journal",
        "writes": viewer.plays and not viewer.campaign.archived,
    }
    response = render(request, f"journal/{template}.html", context)
    # Going back to a stored editor would start from a text that is no longer the page's.
    add_never_cache_headers(response)
    return response


def onward(request: HttpRequest, url: str) -> HttpResponse:
    """Answer a form that worked. The pane goes there by itself, and its page stays."""
    return HttpResponse(url, "text/plain") if "_beside" in request.POST else done(request, url)
