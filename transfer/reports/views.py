from uuid import UUID

from django.http import HttpResponse
from django.urls import path
from django.views.decorators.http import require_GET

from accounts.models import SignedIn
from transfer.reports import markdown, rolls
from web.bodies import read_form


@require_GET
def export_log(request: SignedIn, campaign_id: UUID) -> HttpResponse:
    part = read_form(request, markdown.LogPart)
    return markdown.log_markdown(request.user, campaign_id, part).response()


@require_GET
def export_scene(request: SignedIn, scene_id: UUID) -> HttpResponse:
    return markdown.scene_markdown(request.user, scene_id).response()


@require_GET
def export_rolls(request: SignedIn, campaign_id: UUID) -> HttpResponse:
    return rolls.rolls_csv(request.user, campaign_id).response()


CAMPAIGN = "campaigns/<uuid:campaign_id>/"

urlpatterns = [
    path(f"{CAMPAIGN}events/export/", export_log, name="export-log"),
    path(f"{CAMPAIGN}rolls/export/", export_rolls, name="export-rolls"),
    path("scenes/<uuid:scene_id>/export/", export_scene, name="export-scene"),
]
