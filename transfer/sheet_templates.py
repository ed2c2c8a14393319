"""A campaign's template as a file, for pages and the API."""

from typing import Final, Literal
from uuid import UUID

from django.http import HttpResponse
from django.urls import path
from pydantic import Field

from accounts.models import SignedIn, User
from campaigns.access.viewers import viewer_of
from characters.sheets.template import CHANGING, LoadedTemplate, load_template
from characters.views.template import after_loading
from rules.sheets.template import SheetTemplate, TemplateParts
from rules.values.model import Model, Name, parse
from rules.values.refusals import BadInput
from transfer.decoding import as_text, uploaded
from transfer.downloads import Download
from web.api.routes import Operation, resource
from web.bodies import read_json
from web.pages import submission

FORMAT: Final = "tenfold-template"


class TemplateFile(Model):
    format: Literal["tenfold-template"]
    version: Literal[1]
    system: Name = Field(description="Where it comes from. It loads into any.")
    template: SheetTemplate


def export_template(user: User, campaign_id: UUID) -> HttpResponse:
    """The template as a file that another campaign can load."""
    campaign = viewer_of(user, campaign_id).campaign
    template = campaign.template.but(removed=TemplateParts())
    file = TemplateFile(format=FORMAT, version=1, system=campaign.system_key, template=template)
    text = file.model_dump_json(indent=2)
    return Download(f"{campaign.name} sheet", "json", text.encode()).response()


def import_template(user: User, campaign_id: UUID, body: bytes) -> LoadedTemplate:
    """For GMs: add a saved template to the campaign's. Parts of one name are joined."""
    viewer_of(user, campaign_id).require_gm(CHANGING)
    if not body.strip():
        raise BadInput("Choose a template's file.", field="file")
    values = read_json(as_text(body))
    if values.get("format") != FORMAT:
        reason = f"This is not a sheet template: its “format” should be “{FORMAT}”."
        raise BadInput(reason, field="format")
    return load_template(user, campaign_id, parse(TemplateFile, values).template)


def download(request: SignedIn, campaign_id: UUID) -> HttpResponse:
    return export_template(request.user, campaign_id)


@submission
def upload(request: SignedIn, campaign_id: UUID) -> HttpResponse:
    loaded = import_template(request.user, campaign_id, uploaded(request))
    return after_loading(request, campaign_id, loaded)


EXPORT, IMPORT = (f"campaigns/<uuid:campaign_id>/template/{way}/" for way in ("export", "import"))

pages = [
    path(EXPORT, download, name="export-template"),
    path(IMPORT, upload, name="import-template"),
]
api = [
    path(
        EXPORT,
        resource(get=Operation(export_template, answer=TemplateFile)),
        name="export-template",
    ),
    path(
        IMPORT,
        resource(post=Operation(import_template, body={"application/json": TemplateFile})),
        name="import-template",
    ),
]
