import hashlib
from collections.abc import Callable
from uuid import UUID

from django.http import HttpResponse
from django.shortcuts import render
from django.urls import path, reverse
from django.views.decorators.http import require_GET, require_POST

from accounts.models import SignedIn
from campaigns.access.viewers import Viewer, viewer_of
from rules.values.model import M
from rules.values.refusals import BadInput
from transfer.decoding import uploaded
from transfer.sheets import bestiary, characters
from transfer.sheets.page import choices_in, preview_context
from transfer.sheets.previews import ImportPreview, Reading, Saving
from transfer.sheets.readers.grids import LARGEST_FILE
from web.bodies import form_data, parse_form
from web.idempotency import idempotent
from web.pages import done, form_key
from web.problems import taking_up_to


def _options(request: SignedIn, model: type[M]) -> M:
    form = form_data(request.POST)
    given = {name: value for name, value in form.items() if name in model.model_fields}
    return parse_form(model, given | {"choices": choices_in(form)})


def _preview(
    request: SignedIn, viewer: Viewer, read: Callable[[bytes], ImportPreview], *, foes: bool
) -> HttpResponse:
    """It follows the typing, so a refusal is drawn in its place and not raised as an alarm."""
    context: dict[str, object] = {"noun": "stat block" if foes else "character"}
    try:
        if (data := uploaded(request)).strip() or request.FILES:
            context |= preview_context(viewer, read(data), foes=foes)
    except BadInput as refusal:
        context["refusal"] = refusal.message
        # What was chosen outlasts a slip in the text.
        sent = request.POST.items()
        context["kept"] = [each for each in sent if each[0].startswith(("characters.", "doubts."))]
    return render(request, "transfer/preview.html", context)


def _save_idempotently(
    request: SignedIn, data: bytes, options: Saving, save: Callable[[], str]
) -> HttpResponse:
    """Not a `submission`, whose transaction would be open while the file is read."""
    sent = hashlib.sha256(data).hexdigest(), options.stored()
    return idempotent(request, form_key(request), sent, lambda: done(request, save()))


@require_GET
def export_character(request: SignedIn, character_id: UUID) -> HttpResponse:
    return characters.export_character(request.user, character_id).response()


@require_GET
def characters_page(request: SignedIn, campaign_id: UUID) -> HttpResponse:
    viewer = viewer_of(request.user, campaign_id)
    viewer.require_player("make a character")
    context = {"viewer": viewer, "tab": "cast"}
    return render(request, "transfer/characters.html", context)


@taking_up_to(LARGEST_FILE)
@require_POST
def preview_characters(request: SignedIn, campaign_id: UUID) -> HttpResponse:
    viewer, arrival = viewer_of(request.user, campaign_id), _options(request, characters.Arrival)
    viewer.require_player("make a character")

    def read(data: bytes) -> ImportPreview:
        return characters.plan_import(viewer, data, arrival, lenient=True).preview

    return _preview(request, viewer, read, foes=False)


@taking_up_to(LARGEST_FILE)
@require_POST
def import_characters(request: SignedIn, campaign_id: UUID) -> HttpResponse:
    arrival, data = _options(request, characters.SavedArrival), uploaded(request)
    plan = characters.plan_import(viewer_of(request.user, campaign_id), data, arrival)

    def save() -> str:
        made = characters.save_import(request.user, campaign_id, plan, partial=arrival.partial)
        first, *others = made.characters
        return reverse("cast", args=[campaign_id]) if others else reverse("sheet", args=[first.id])

    return _save_idempotently(request, data, arrival, save)


@require_GET
def export_bestiary(request: SignedIn, campaign_id: UUID) -> HttpResponse:
    return bestiary.bestiary_csv(request.user, campaign_id).response()


@require_GET
def bestiary_page(request: SignedIn, campaign_id: UUID) -> HttpResponse:
    viewer = viewer_of(request.user, campaign_id)
    viewer.require_gm("add to the bestiary")
    context = {"viewer": viewer, "tab": "bestiary", "titles": bestiary.Columns(viewer).titles()}
    return render(request, "transfer/bestiary.html", context)


@taking_up_to(LARGEST_FILE)
@require_POST
def preview_bestiary(request: SignedIn, campaign_id: UUID) -> HttpResponse:
    viewer, reading = viewer_of(request.user, campaign_id), _options(request, Reading)
    viewer.require_gm("add to the bestiary")

    def read(data: bytes) -> ImportPreview:
        return bestiary.preview_bestiary(viewer, data, reading, lenient=True)

    return _preview(request, viewer, read, foes=True)


@taking_up_to(LARGEST_FILE)
@require_POST
def import_bestiary(request: SignedIn, campaign_id: UUID) -> HttpResponse:
    saving, data = _options(request, Saving), uploaded(request)
    preview = bestiary.preview_bestiary(viewer_of(request.user, campaign_id), data, saving)

    def save() -> str:
        bestiary.save_bestiary(request.user, campaign_id, preview, partial=saving.partial)
        return reverse("bestiary", args=[campaign_id])

    return _save_idempotently(request, data, saving, save)


CAST, BESTIARY = (f"campaigns/<uuid:campaign_id>/{part}/" for part in ("characters", "bestiary"))

urlpatterns = [
    path("characters/<uuid:character_id>/export/", export_character, name="export-character"),
    path(f"{CAST}import/", characters_page, name="characters-in"),
    path(f"{CAST}import/preview/", preview_characters, name="preview-characters"),
    path(f"{CAST}import/save/", import_characters, name="import-characters"),
    path(f"{BESTIARY}export/", export_bestiary, name="export-bestiary"),
    path(f"{BESTIARY}import/", bestiary_page, name="bestiary-in"),
    path(f"{BESTIARY}import/preview/", preview_bestiary, name="preview-bestiary"),
    path(f"{BESTIARY}import/save/", import_bestiary, name="import-bestiary"),
]
