import hashlib
from uuid import UUID

from django.http import FileResponse, HttpResponse, JsonResponse
from django.urls import path
from drf_spectacular.types import OpenApiTypes
from rest_framework.request import Request

from accounts.models import User
from campaigns.access.viewers import viewer_of
from transfer.journal.exporting import journal_download
from transfer.journal.folder import LARGEST_ZIP
from transfer.journal.importing import FolderImport, import_folder
from web.api.routes import Operation, created, resource
from web.idempotency import idempotent

ZIP = "application/zip"


def export_pages(user: User, campaign_id: UUID) -> FileResponse:
    """The pages that this viewer may read, with their pictures, as a zip that Obsidian opens."""
    return journal_download(viewer_of(user, campaign_id)).response()


def import_pages(request: Request, user: User, campaign_id: UUID, body: bytes) -> HttpResponse:
    """For GMs: a page for each Markdown file in a zip, unless its folder has that title already."""
    answer = JsonResponse(import_folder(user, campaign_id, body).stored(), status=201)
    key = request.headers.get("Idempotency-Key")
    return idempotent(request, key, hashlib.sha256(body).hexdigest(), lambda: answer)


PAGES = "campaigns/<uuid:campaign_id>/pages/"
out = Operation(export_pages, answer=OpenApiTypes.BINARY, media_type=ZIP)
back = created(
    import_pages,
    body={"application/octet-stream": OpenApiTypes.BINARY},
    answer=FolderImport,
    largest_body=LARGEST_ZIP,
)

urlpatterns = [
    path(f"{PAGES}export/", resource(get=out), name="export-pages"),
    path(f"{PAGES}import/", resource(post=back), name="import-pages"),
]
