"""The pages that are read: a campaign's scenes, one scene, and search."""

from collections.abc import Sequence
from uuid import UUID

from django.http import HttpResponse
from django.shortcuts import render

from accounts.models import SignedIn
from campaigns.access.viewers import Viewer, viewer_of
from characters.selectors import project_character
from rules.values.model import Json, Model
from scenes.drafting import drafts_of
from scenes.posts.loose_ends import loose_ends
from scenes.posts.plans import terms_today
from scenes.posts.projection import PlanView, PostView
from scenes.posts.reading import open_thread
from scenes.posts.verdicts import verdicts_due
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
        "drafts": drafts_of(viewer) if viewer.gm else (),
    }
    return render(request, "scenes/scenes.html", context)


def scene(request: SignedIn, scene_id: UUID, talk: bool = False) -> HttpResponse:
    viewer, row = scene_for(request.user, scene_id)
    at, refreshing = read_form(request, SceneQuery).at, "HX-Request" in request.headers
    # First, so that what this page shows isn't counted as unread on it.
    stretch = open_thread(viewer, row, talk=talk, at=at, refreshing=refreshing)
    shown = project_scene(viewer, row)
    composer = Composer(viewer, shown)
    judges = viewer.gm and not (talk or shown.closed or viewer.campaign.archived)
    context = {
        "viewer": viewer,
        "tab": "scenes",
        "scene": shown,
        "talk": talk,
        "stretch": stretch,
        "composer": composer,
        "npcs": _npcs(composer, stretch.posts),
        "verdicts": verdicts_due(viewer, row)
        if judges and not stretch.shows_the_round_judged
        else (),
        "loose_ends": loose_ends(viewer, row, stretch) if judges else (),
        "own_plans": () if viewer.gm else _own_plans(viewer, stretch.posts, shown.round - 1),
        "calls_on_page": [each.call.id for post in stretch.posts for each in post.calls],
    }
    return render(request, "scenes/scene.html", context)


def _own_plans(
    viewer: Viewer, posts: Sequence[PostView], answered_in: int
) -> list[tuple[PostView, PlanView, str]]:
    """Those that can be done now, each with its terms."""
    last = (post for post in posts if post.round == answered_in)
    due = [(post, plan) for post in last for plan in post.plans if plan.doable]
    terms = terms_today(viewer, [plan for _, plan in due])
    return [(*each, told) for each, told in zip(due, terms, strict=True)]


def _npcs(composer: Composer, posts: Sequence[PostView]) -> list[Json]:
    """Those who have spoken on this page, and are in sight."""
    spoken = {post.character for post in posts if not post.undone}
    present = (each for each in composer.cast if each.npc and each.id in spoken)
    views = (project_character(composer.viewer, each, ()) for each in present)
    return [
        {
            "character": each.id,
            "name": each.name,
            "portrait": each.portrait,
            "condition": each.status.condition,
            "tone": each.status.tone,
            "gauges": getattr(each.status, "gauges", ()),
        }
        for each in views
    ]


def search(request: SignedIn, campaign_id: UUID) -> HttpResponse:
    viewer = viewer_of(request.user, campaign_id)
    asked = request.GET.get("q", "").strip()
    sought = read_form(request, searching.SearchQuery).q if asked else ""
    context = {
        "viewer": viewer,
        "tab": "table",
        "sought": sought,
        "hits": searching.search(viewer, sought),
        "most": searching.MOST_HITS,
    }
    return render(request, "scenes/search.html", context)
