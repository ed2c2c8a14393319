from uuid import UUID

from django.http import HttpResponse
from django.urls import path

from accounts.models import User
from transfer.reports import markdown, rolls
from web.api.routes import Operation, resource


def export_log(user: User, campaign_id: UUID, query: markdown.LogPart) -> HttpResponse:
    """The log as this viewer may see it, or one encounter's part of it, as Markdown."""
    return markdown.log_markdown(user, campaign_id, query).response()


def export_scene(user: User, scene_id: UUID) -> HttpResponse:
    """The scene as this viewer may see it, as Markdown."""
    return markdown.scene_markdown(user, scene_id).response()


def export_rolls(user: User, campaign_id: UUID) -> HttpResponse:
    """The rolls that this viewer may see, as CSV."""
    return rolls.rolls_csv(user, campaign_id).response()


CAMPAIGN = "campaigns/<uuid:campaign_id>/"
log = Operation(export_log, answer=str, media_type="text/markdown")
scene = Operation(export_scene, answer=str, media_type="text/markdown")
table = Operation(export_rolls, answer=str, media_type="text/csv")

urlpatterns = [
    path(f"{CAMPAIGN}events/export/", resource(get=log), name="export-log"),
    path(f"{CAMPAIGN}rolls/export/", resource(get=table), name="export-rolls"),
    path("scenes/<uuid:scene_id>/export/", resource(get=scene), name="export-scene"),
]
