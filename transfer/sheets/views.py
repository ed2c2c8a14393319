from collections.abc import Callable
from uuid import UUID

from django.http import HttpResponse
from django.shortcuts import render
from django.urls import path, reverse
from django.views.decorators.http import require_GET, require_POST

from accounts.models import SignedIn
from campaigns.access.viewers import viewer_of
from characters.selectors import possible_owners
from rules.values.model import M
from rules.values.refusals import BadInput
from transfer.decoding import uploaded
from transfer.sheets import bestiary, characters
from transfer.sheets.drafts import ImportPreview
from web.bodies import form_data, parse_form
from web.pages import done, submission


def _options(request: SignedIn, model: type[M]) -> M:
    given = {k: v for k, v in form_data(request.POST).items() if k in model.model_fields}
    return parse_form(model, given)


def _preview(request: SignedIn, noun: str, read: Callable[[bytes], ImportPreview]) -> HttpResponse:
    """It follows the typing, so a refusal is drawn in its place and not raised as an alarm."""
    context: dict[str, object] = {"noun": noun}
    try:
        data = uploaded(request)
        context["preview"] = read(data) if data.strip() or request.FILES else None
    except BadInput as refusal:
        context["refusal"] = refusal.message
    return render(request, "transfer/preview.html", context)


@require_GET
def export_character(request: SignedIn, character_id: UUID) -> HttpResponse:
    return characters.export_character(request.user, character_id).response()


@require_GET
def characters_page(request: SignedIn, campaign_id: UUID) -> HttpResponse:
    viewer = viewer_of(request.user, campaign_id)
    viewer.require_player("make a character")
    context = {"viewer": viewer, "tab": "cast", "owners": possible_owners(viewer)}
    return render(request, "transfer/characters.html", context)


@require_POST
def preview_characters(request: SignedIn, campaign_id: UUID) -> HttpResponse:
    viewer, arrival = viewer_of(request.user, campaign_id), _options(request, characters.Arrival)
    viewer.require_player("make a character")
    return _preview(
        request, "character", lambda data: characters.preview_characters(viewer, data, arrival)
    )


@submission
def import_characters(request: SignedIn, campaign_id: UUID) -> HttpResponse:
    arrival = _options(request, characters.SavedArrival)
    made = characters.import_characters(request.user, campaign_id, uploaded(request), arrival)
    if made.characters[1:]:
        return done(request, reverse("cast", args=[campaign_id]))
    return done(request, reverse("sheet", args=[made.characters[0].id]))


@require_GET
def export_bestiary(request: SignedIn, campaign_id: UUID) -> HttpResponse:
    return bestiary.bestiary_csv(request.user, campaign_id).response()


@require_GET
def bestiary_page(request: SignedIn, campaign_id: UUID) -> HttpResponse:
    viewer = viewer_of(request.user, campaign_id)
    viewer.require_gm("add to the bestiary")
    context = {"viewer": viewer, "tab": "bestiary", "titles": bestiary.Columns(viewer).titles()}
    return render(request, "transfer/bestiary.html", context)


@require_POST
def preview_bestiary(request: SignedIn, campaign_id: UUID) -> HttpResponse:
    viewer = viewer_of(request.user, campaign_id)
    viewer.require_gm("add to the bestiary")
    return _preview(request, "stat block", lambda data: bestiary.preview_bestiary(viewer, data))


@submission
def import_bestiary(request: SignedIn, campaign_id: UUID) -> HttpResponse:
    saving = _options(request, bestiary.Saving)
    bestiary.import_bestiary(request.user, campaign_id, uploaded(request), saving)
    return done(request, reverse("bestiary", args=[campaign_id]))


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
