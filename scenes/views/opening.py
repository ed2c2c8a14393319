"""Opening a scene, at once or from a draft."""

from typing import TypeVar
from uuid import UUID

from django.http import HttpResponse
from django.shortcuts import render
from django.urls import reverse

from accounts.models import SignedIn
from campaigns.talk.commands import refuse_commands
from scenes import directing, drafting
from scenes.views.forms import Composer, asides_asked
from web.bodies import form_data, parse_form
from web.pages import done, submission

S = TypeVar("S", directing.NewScene, drafting.SceneDraftPatch)


def _written(request: SignedIn, model: type[S]) -> S:
    written = parse_form(model, form_data(request.POST) | {"asides": asides_asked(request.POST)})
    refuse_commands(written.text or "")
    return written


@submission
def open_scene(request: SignedIn, campaign_id: UUID) -> HttpResponse:
    new = _written(request, directing.NewScene)
    if "_later" in request.POST:
        drafting.create_draft(request.user, campaign_id, new)
        return done(request, reverse("scenes", args=[campaign_id]))
    opened = directing.open_scene(request.user, campaign_id, new)
    return done(request, reverse("scene", args=[opened.id]))


def draft(request: SignedIn, draft_id: UUID) -> HttpResponse:
    viewer, drafted = drafting.draft_for(request.user, draft_id)
    context = {"viewer": viewer, "tab": "scenes", "draft": drafted, "composer": Composer(viewer)}
    return render(request, "scenes/draft.html", context)


@submission
def save_draft(request: SignedIn, draft_id: UUID) -> HttpResponse:
    patch = _written(request, drafting.SceneDraftPatch)
    if "_open" in request.POST:
        opened = drafting.open_draft(request.user, draft_id, patch)
        return done(request, reverse("scene", args=[opened.id]))
    saved = drafting.change_draft(request.user, draft_id, patch)
    return done(request, reverse("scenes", args=[saved.campaign]))


@submission
def delete_draft(request: SignedIn, draft_id: UUID) -> HttpResponse:
    _, drafted = drafting.draft_for(request.user, draft_id)
    drafting.delete_draft(request.user, draft_id)
    return done(request, reverse("scenes", args=[drafted.campaign]))
