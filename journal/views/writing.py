"""The editor, and the forms that share, show and delete a page."""

from uuid import UUID

from django.contrib import messages
from django.http import HttpResponse, QueryDict
from django.shortcuts import render
from django.urls import reverse
from django.views.decorators.http import require_POST

from accounts.models import SignedIn
from campaigns.access.viewers import Viewer, found, viewer_of
from journal import pictures, services
from journal.history import history_of
from journal.links import Directory
from journal.selectors import (
    PageQuery,
    campaign_of_page,
    is_notes,
    list_pages,
    page_for,
    project_page,
)
from journal.views.panes import drawn, onward
from journal.views.reading import other_players, parts_of
from rules.values.folding import sort_key
from rules.values.model import Json, Label, Model, Prose, parse
from rules.values.refusals import BadInput
from rules.visibility import players_of_page
from web.bodies import form_data, parse_form, read_form
from web.pages import done, submission, submission_with_gm_blocks

MERGED = (
    "Someone else saved this page meanwhile. Its text now has your changes and theirs: "
    "where you both changed the same words, one version follows the other."
)


class Start(Model):
    title: Label = ""
    folder: Label = ""


class GoingBack(Model):
    before: UUID | None = None


class Unsaved(Model):
    text: Prose = ""


def _folders(viewer: Viewer) -> list[str]:
    return sorted({page.folder for page in list_pages(viewer, PageQuery())} - {""}, key=sort_key)


def new_page(request: SignedIn, campaign_id: UUID) -> HttpResponse:
    viewer = viewer_of(request.user, campaign_id)
    viewer.require_player("write in the journal")
    start = read_form(request, Start)
    context = {"start": start, "folders": _folders(viewer), "players": other_players(viewer)}
    return drawn(request, viewer, "editor", context)


def editor(request: SignedIn, page_id: UUID) -> HttpResponse:
    viewer = viewer_of(request.user, campaign_of_page(page_id))
    row = services.editable_page(viewer, page_id)
    page, before = project_page(viewer, row), read_form(request, GoingBack).before
    earlier = (each for each in history_of(viewer, row) if each.id == before) if before else None
    context = {
        "page": page,
        "start": page,
        "notes": is_notes(row),
        "revision": earlier and found(next(earlier, None)),
        "folders": _folders(viewer),
    }
    return drawn(request, viewer, "editor", context)


def _fields(form: QueryDict) -> Json:
    """A field that is as the form opened is left out, so that it can't undo another's change."""
    fields = form_data(form, keep_blanks=True)
    if isinstance(text := fields.get("text"), str):
        fields["text"] = text.rstrip()
    for name, typed in (("title", "title"), ("folder", "folder"), ("tags", "tags[,]")):
        if form.get(f"_opened.{name}", object()) == form.get(typed):
            del fields[name]
    if "edited_from" in fields:
        fields["edited_from"] = fields["edited_from"] or ""
        if (fields.get("text") or "") == str(fields["edited_from"]).rstrip():
            fields.pop("text", None)
    if "title" in fields and not fields["title"]:
        raise BadInput("Give the page a title.", field="title")
    if "_readers" in form:
        fields["shown_to"] = _readers(form)
    return fields


def _readers(form: QueryDict) -> object:
    ticked = [each for each in form.getlist("_readers") if each]
    return "all" if "all" in ticked else ticked or None


@submission_with_gm_blocks
def create(request: SignedIn, campaign_id: UUID) -> HttpResponse:
    fields = {name: value for name, value in _fields(request.POST).items() if value is not None}
    page = services.create_page(request.user, campaign_id, parse(services.NewPage, fields))
    return onward(request, page.url)


@submission_with_gm_blocks
def save(request: SignedIn, page_id: UUID) -> HttpResponse:
    patch = parse(services.PagePatch, _fields(request.POST))
    opened = request.POST.get("_opened.tags")
    tags = None if opened is None else opened.split(", ")
    _, before = page_for(request.user, page_id)
    page = services.edit_page(request.user, page_id, patch, tags)
    for name in ("title", "folder"):
        theirs = getattr(before, name)
        if theirs not in (request.POST.get(f"_opened.{name}", theirs), getattr(page, name)):
            messages.info(request, f"Meanwhile someone made its {name} “{theirs}”. Yours stands.")
    if patch.text and patch.edited_from is not None and patch.text.split() != page.text.split():
        messages.info(request, MERGED)
    return onward(request, page.url)


@submission
def share(request: SignedIn, page_id: UUID) -> HttpResponse:
    viewer = viewer_of(request.user, campaign_of_page(page_id))
    page = services.editable_page(viewer, page_id)
    patch = parse(services.PagePatch, {"shown_to": _readers(request.POST)})
    # The form has no box for its author, nor for a reader who has left.
    owner = page.author_id if page.by_player else None
    boxes = {each.id for each in other_players(viewer)} - {owner}
    ticked = "all" if page.public else boxes & (players_of_page(page) or set())
    if ticked != ("all" if patch.shown_to == "all" else set(patch.shown_to or ())):
        services.edit_page(request.user, page_id, patch)
    return done(request)


def _showing(form: QueryDict) -> Json:
    fields = form_data(form)
    to = fields.get("to", "all")
    return fields | {"to": to if to == "all" or isinstance(to, list) else [to]}


@submission
def show(request: SignedIn, page_id: UUID) -> HttpResponse:
    services.show_page(request.user, page_id, parse(services.Showing, _showing(request.POST)))
    return done(request)


@submission
def show_picture(request: SignedIn, picture_id: UUID) -> HttpResponse:
    showing = parse(pictures.PictureShowing, _showing(request.POST))
    return onward(request, pictures.show_picture(request.user, picture_id, showing).url)


@submission
def delete(request: SignedIn, page_id: UUID) -> HttpResponse:
    viewer, page = page_for(request.user, page_id)
    services.delete_page(request.user, page_id)
    messages.success(request, f"Deleted “{page}”. “Deleted pages”, below, brings it back.")
    return onward(request, reverse("journal", args=[viewer.campaign.id]))


@submission
def restore(request: SignedIn, page_id: UUID) -> HttpResponse:
    return onward(request, services.restore_page(request.user, page_id).url)


@require_POST
def preview(request: SignedIn, campaign_id: UUID) -> HttpResponse:
    viewer = viewer_of(request.user, campaign_id)
    text = parse_form(Unsaved, {"text": form_data(request.POST).get("text", "")}).text
    links = Directory(viewer).of_page(text, in_prep=False, writable=False)
    return render(request, "journal/parts.html#preview", {"parts": parts_of(text, links)})
