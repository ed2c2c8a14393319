from io import BytesIO
from typing import Any
from uuid import UUID

from django.http import HttpResponse, HttpResponseBase
from django.shortcuts import render
from django.urls import path, reverse
from django.views.decorators.http import require_GET, require_POST

from accounts.models import SignedIn
from campaigns.access.viewers import Viewer
from campaigns.members import members_of
from campaigns.models import Role
from rules.values.refusals import BadInput
from transfer.archive import exporting, placeholders
from transfer.archive.importing import digest_of, importing, publish
from transfer.archive.zipped import LARGEST_ARCHIVE
from transfer.decoding import uploaded
from transfer.downloads import LargeZip
from web.bodies import read_form
from web.idempotency import idempotent
from web.pages import done, form_key, submission
from web.problems import taking_up_to


@require_GET
def export(request: SignedIn, campaign_id: UUID) -> HttpResponseBase:
    query = read_form(request, exporting.ExportQuery)
    return _download(
        request, campaign_id, query, exporting.export(request.user, campaign_id, query)
    )


@require_GET
def archive(request: SignedIn, campaign_id: UUID) -> HttpResponseBase:
    query = read_form(request, exporting.ExportQuery)
    made = exporting.archive(request.user, campaign_id, query)
    return _download(request, campaign_id, query, made)


def _download(
    request: SignedIn, campaign_id: UUID, query: exporting.ExportQuery, made: exporting.Export
) -> HttpResponseBase:
    if made.warning and "anyway" not in request.GET:
        if isinstance(made.download, LargeZip):
            made.download.file.close()
        context = {"warning": made.warning, "campaign_id": campaign_id, **query.stored()}
        return render(request, "transfer/too_large.html", context)
    return made.download.response()


# Not a `submission`, whose one transaction would last for the whole import.
@taking_up_to(LARGEST_ARCHIVE)
@require_POST
def import_campaign(request: SignedIn) -> HttpResponse:
    file = request.FILES.get("file") or BytesIO(uploaded(request))
    if not file.read(1):
        raise BadInput("Choose the file that was exported.", field="file")
    with importing(request.user, file) as campaign:

        def published() -> HttpResponse:
            publish(request.user, campaign)
            return done(request, reverse("settings", args=[campaign.id]))

        return idempotent(request, form_key(request), digest_of(file), published)


@submission
def hand_over(request: SignedIn, campaign_id: UUID, stand_in_id: UUID) -> HttpResponse:
    handing = read_form(request, placeholders.HandOver)
    placeholders.hand_over(request.user, campaign_id, stand_in_id, handing)
    return done(request)


def placeholders_panel(viewer: Viewer) -> dict[str, Any]:
    waiting = placeholders.placeholders_of(viewer) if viewer.gm else []
    members = members_of(viewer) if waiting else []
    return {"placeholders": waiting, "takers": [m for m in members if m.role != Role.SPECTATOR]}


CAMPAIGN = "campaigns/<uuid:campaign_id>/"

urlpatterns = [
    path(f"{CAMPAIGN}export/", export, name="export"),
    path(f"{CAMPAIGN}archive/", archive, name="archive"),
    path("campaigns/import/", import_campaign, name="import"),
    path(f"{CAMPAIGN}stand-ins/<uuid:stand_in_id>/hand-over/", hand_over, name="hand-over"),
]
