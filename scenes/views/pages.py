"""The pages that are read: a campaign's scenes, one scene, and search."""

from uuid import UUID

from django.http import HttpResponse
from django.shortcuts import render

from accounts.models import SignedIn
from campaigns.access.viewers import viewer_of
from characters.selectors import party_of
from rules.values.model import Model
from scenes.posts.reading import open_thread
from scenes.progress import project_scene, scenes_of
from scenes.search import results as searching
from scenes.selectors import scene_for
from scenes.views.forms import Composer
from web.bodies import read_form


class SceneQuery(Model):
    at: UUID | None = None


def scenes(request: SignedIn, campaign_id: UUID) -> HttpResponse:
    viewer = viewer_of(request.user, campaign_id)
    context = {
        "viewer": viewer,
        "scenes": scenes_of([viewer]),
        "composer": Composer(viewer),
        "party": party_of(viewer),
    }
    return render(request, "scenes/scenes.html", context)


def scene(request: SignedIn, scene_id: UUID, talk: bool = False) -> HttpResponse:
    viewer, row = scene_for(request.user, scene_id)
    at, refreshing = read_form(request, SceneQuery).at, "HX-Request" in request.headers
    # First, so that what this page shows isn't counted as unread on it.
    stretch = open_thread(viewer, row, talk=talk, at=at, refreshing=refreshing)
    context = {
        "viewer": viewer,
        "tab": "scenes",
        "scene": project_scene(viewer, row),
        "talk": talk,
        "stretch": stretch,
        "composer": Composer(viewer),
    }
    return render(request, "scenes/scene.html", context)


def search(request: SignedIn, campaign_id: UUID) -> HttpResponse:
    viewer = viewer_of(request.user, campaign_id)
    asked = request.GET.get("q", "").strip()
    sought = read_form(request, searching.SearchQuery).q if asked else ""
    context = {
        "viewer": viewer,
        "tab": "scenes",
        "sought": sought,
        "hits": searching.search(viewer, sought),
        "most": searching.MOST_HITS,
    }
    return render(request, "scenes/search.html", context)
