import hashlib
from uuid import UUID

from django.http import HttpResponse, JsonResponse
from django.urls import path
from drf_spectacular.types import OpenApiTypes
from rest_framework.request import Request

from accounts.models import User
from campaigns.access.viewers import viewer_of
from campaigns.selectors import CampaignView, campaign_view
from transfer.archive import exporting, placeholders
from transfer.archive.importing import importing, publish
from transfer.archive.own_view import ViewFile
from transfer.archive.reading import LARGEST_FILE
from transfer.archive.records import CampaignFile
from web.api.routes import Operation, any_of, created, resource
from web.idempotency import idempotent
from web.paging import Page, Paging, page_of


def export_campaign(
    request: Request, user: User, campaign_id: UUID, query: exporting.ExportQuery
) -> HttpResponse:
    """A GM gets the whole campaign, to import. Anyone else gets what they may see, to read.

    If an import would refuse the file, the header `Tenfold-Warning` says why, and `Link` names
    the file without undo history.
    """
    made = exporting.export(user, campaign_id, query)
    response = made.download.response()
    if made.warning:
        response["Tenfold-Warning"] = made.warning
    if made.warning and query.undo_history:
        response["Link"] = f'<{request.path}?undo_history=false>; rel="alternate"'
    return response


def import_campaign(request: Request, user: User, body: bytes) -> HttpResponse:
    """A new campaign from a GM's export of up to 100 MB: whole, or not at all."""
    key, digest = request.headers.get("Idempotency-Key"), hashlib.sha256(body).hexdigest()
    with importing(user, body) as campaign:

        def published() -> HttpResponse:
            return JsonResponse(campaign_view(publish(user, campaign)).stored(), status=201)

        return idempotent(request, key, digest, published)


def get_campaign_format() -> HttpResponse:
    """The JSON Schema of a GM's export."""
    return JsonResponse(exporting.campaign_schema())


def list_stand_ins(
    request: Request, user: User, campaign_id: UUID, query: Paging
) -> Page[placeholders.Placeholder]:
    """For GMs: the people from an imported file whose place nobody has taken yet."""
    return page_of(request, placeholders.placeholders_of(viewer_of(user, campaign_id)), query)


def hand_over(
    user: User, campaign_id: UUID, stand_in_id: UUID, body: placeholders.HandOver
) -> None:
    """Give a member that person's characters, rolls, posts and whispers. It can't be undone."""
    placeholders.hand_over(user, campaign_id, stand_in_id, body)


CAMPAIGN = "campaigns/<uuid:campaign_id>/"
out = Operation(export_campaign, answer=any_of("CampaignExport", (CampaignFile, ViewFile)))
back = created(import_campaign, body=CampaignFile, answer=CampaignView, largest_body=LARGEST_FILE)
schema = Operation(get_campaign_format, answer=OpenApiTypes.OBJECT)

urlpatterns = [
    path(f"{CAMPAIGN}export/", resource(get=out), name="export"),
    path("campaigns/import/", resource(post=back), name="import"),
    path("formats/campaign/", resource(get=schema, public=True), name="campaign-format"),
    path(f"{CAMPAIGN}stand-ins/", resource(get=list_stand_ins), name="stand-ins"),
    path(
        f"{CAMPAIGN}stand-ins/<uuid:stand_in_id>/hand-over/",
        resource(post=hand_over),
        name="hand-over",
    ),
]
