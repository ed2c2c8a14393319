from collections.abc import Iterator
from contextlib import contextmanager
from shutil import copyfileobj
from tempfile import SpooledTemporaryFile
from typing import IO
from uuid import UUID

from django.http import HttpResponse, HttpResponseBase, JsonResponse
from django.urls import path
from drf_spectacular.types import OpenApiTypes
from rest_framework.request import Request

from accounts.models import User
from campaigns.access.viewers import viewer_of
from campaigns.selectors import CampaignView, campaign_view
from transfer.archive import exporting, placeholders
from transfer.archive.importing import check_size, digest_of, importing, publish
from transfer.archive.own_view import ViewFile
from transfer.archive.records import CampaignFile
from transfer.archive.zipped import LARGEST_ARCHIVE, ZIP_MARK
from web.api.routes import Operation, any_of, created, resource
from web.idempotency import idempotent
from web.paging import Page, Paging, page_of
from web.problems import MB


def export_campaign(
    request: Request, user: User, campaign_id: UUID, query: exporting.ExportQuery
) -> HttpResponseBase:
    """A GM gets the whole campaign, to import. Anyone else gets what they may see, to read.

    If an import would refuse the file, the header `Tenfold-Warning` says why, and `Link` names
    the file without undo history.
    """
    return _download(request, exporting.export(user, campaign_id, query), query)


def archive_campaign(
    request: Request, user: User, campaign_id: UUID, query: exporting.ExportQuery
) -> HttpResponseBase:
    """A zip of the export, as `campaign.json`, and of the pictures that this viewer may see."""
    return _download(request, exporting.archive(user, campaign_id, query), query)


def _download(
    request: Request, made: exporting.Export, query: exporting.ExportQuery
) -> HttpResponseBase:
    response = made.download.response()
    if made.warning:
        response["Tenfold-Warning"] = made.warning
    if made.warning and query.undo_history:
        response["Link"] = f'<{request.path}?undo_history=false>; rel="alternate"'
    return response


def import_campaign(request: Request, user: User) -> HttpResponse:
    """A new campaign from a GM's export of up to 100 MB: whole, or not at all.

    It also takes an archive of up to 1 GB, as `application/zip`.
    """
    with _body(request) as file, importing(user, file) as campaign:

        def published() -> HttpResponse:
            return JsonResponse(campaign_view(publish(user, campaign)).stored(), status=201)

        key = request.headers.get("Idempotency-Key")
        return idempotent(request, key, key and digest_of(file), published)


@contextmanager
def _body(request: Request) -> Iterator[IO[bytes]]:
    """As a file. Our own server has spooled it already."""
    head, length = request.read(len(ZIP_MARK)), request.headers.get("Content-Length", "")
    check_size(head, int(length) if length.isdecimal() else 0)
    if isinstance(spooled := request.META.get("wsgi.input"), SpooledTemporaryFile):
        yield spooled
        return
    with SpooledTemporaryFile(MB) as file:
        file.write(head)
        copyfileobj(request, file)
        yield file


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
zipped = Operation(archive_campaign, answer=OpenApiTypes.BINARY, media_type="application/zip")
back = created(
    import_campaign, body=CampaignFile, answer=CampaignView, largest_body=LARGEST_ARCHIVE
)
schema = Operation(get_campaign_format, answer=OpenApiTypes.OBJECT)

urlpatterns = [
    path(f"{CAMPAIGN}export/", resource(get=out), name="export"),
    path(f"{CAMPAIGN}archive/", resource(get=zipped), name="archive"),
    path("campaigns/import/", resource(post=back), name="import"),
    path("formats/campaign/", resource(get=schema, public=True), name="campaign-format"),
    path(f"{CAMPAIGN}stand-ins/", resource(get=list_stand_ins), name="stand-ins"),
    path(
        f"{CAMPAIGN}stand-ins/<uuid:stand_in_id>/hand-over/",
        resource(post=hand_over),
        name="hand-over",
    ),
]
