from uuid import UUID

from django.http import FileResponse, HttpResponse
from django.shortcuts import render
from django.urls import path
from django.views.decorators.http import require_GET, require_http_methods

from accounts.models import SignedIn
from campaigns.access.viewers import viewer_of
from rules.values.refusals import BadInput
from transfer.journal.exporting import journal_download
from transfer.journal.folder import LARGEST_ZIP, is_note, zip_of
from transfer.journal.importing import import_folder
from web.problems import taking_up_to


@require_GET
def export_pages(request: SignedIn, campaign_id: UUID) -> FileResponse:
    return journal_download(viewer_of(request.user, campaign_id)).response()


# Not a `submission`, whose one transaction would last for the whole import. A repeat adds nothing.
@taking_up_to(LARGEST_ZIP)
@require_http_methods(["GET", "POST"])
def import_pages(request: SignedIn, campaign_id: UUID) -> HttpResponse:
    viewer, report = viewer_of(request.user, campaign_id), None
    viewer.require_gm("bring in a folder")
    if request.method == "POST":
        if (file := request.FILES.get("file")) is None:
            raise BadInput("Choose a folder or a file.", field="file")
        name, data = file.name or "", file.read()
        zipped = zip_of(name, data) if is_note(name) else data
        report = import_folder(request.user, campaign_id, zipped)
    part = "#report" if report and "HX-Request" in request.headers else ""
    context = {"viewer": viewer, "tab": "journal", "report": report}
    return render(request, f"transfer/folder.html{part}", context)


PAGES = "campaigns/<uuid:campaign_id>/pages/"

urlpatterns = [
    path(f"{PAGES}export/", export_pages, name="export-pages"),
    path(f"{PAGES}import/", import_pages, name="import-pages"),
]
