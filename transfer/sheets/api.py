import hashlib
from collections.abc import Callable
from functools import partial
from uuid import UUID

from django.http import HttpResponse
from django.urls import path
from drf_spectacular.types import OpenApiTypes
from rest_framework.request import Request

from accounts.models import User
from campaigns.access.viewers import viewer_of
from rules.values.model import Model
from transfer.sheets import bestiary, characters
from transfer.sheets.previews import ImportPreview, Reading, Saving
from transfer.sheets.readers.character_file import CharacterFile
from transfer.sheets.readers.grids import LARGEST_FILE
from web.api.routes import Operation, answer, resource
from web.idempotency import idempotent


def _save_idempotently(request: Request, body: bytes, save: Callable[[], Model]) -> HttpResponse:
    """The file has been read by now, so that only saving it takes the write lock."""
    sent = hashlib.sha256(body).hexdigest(), request.GET.urlencode()
    key = request.headers.get("Idempotency-Key")
    return idempotent(request, key, sent, lambda: answer(save(), 201))


def export_character(user: User, character_id: UUID) -> HttpResponse:
    """The character as a file, with as much of it as this viewer may see."""
    return characters.export_character(user, character_id).response()


def preview_characters(
    user: User, campaign_id: UUID, body: bytes, query: characters.Arrival
) -> ImportPreview:
    """What an import would understand, and what it would not. Nothing is saved."""
    return characters.plan_import(viewer_of(user, campaign_id), body, query).preview


def import_characters(
    request: Request, user: User, campaign_id: UUID, body: bytes, query: characters.SavedArrival
) -> HttpResponse:
    """The body is a character's file, a Foundry actor, text such as `Dex: 2`, or a table."""
    plan = characters.plan_import(viewer_of(user, campaign_id), body, query)
    return _save_idempotently(
        request,
        body,
        partial(characters.save_import, user, campaign_id, plan, partial=query.partial),
    )


def export_bestiary(user: User, campaign_id: UUID) -> HttpResponse:
    """For GMs: the bestiary as CSV, in the columns that an import reads."""
    return bestiary.bestiary_csv(user, campaign_id).response()


def preview_bestiary(user: User, campaign_id: UUID, body: bytes, query: Reading) -> ImportPreview:
    """For GMs: what an import would understand, and what it would not. Nothing is saved."""
    return bestiary.preview_bestiary(viewer_of(user, campaign_id), body, query)


def import_bestiary(
    request: Request, user: User, campaign_id: UUID, body: bytes, query: Saving
) -> HttpResponse:
    """For GMs: the body is CSV or xlsx. A row replaces the stat block that has its name."""
    preview = bestiary.preview_bestiary(viewer_of(user, campaign_id), body, query)
    return _save_idempotently(
        request,
        body,
        partial(bestiary.save_bestiary, user, campaign_id, preview, partial=query.partial),
    )


CAST, BESTIARY = (f"campaigns/<uuid:campaign_id>/{part}/" for part in ("characters", "bestiary"))
TABLE = {"text/csv": OpenApiTypes.STR, "application/octet-stream": OpenApiTypes.BINARY}
SHEETS = {"application/json": CharacterFile, "text/plain": OpenApiTypes.STR, **TABLE}
taking_a_file = partial(Operation, largest_body=LARGEST_FILE)
saving = partial(taking_a_file, status=201, tagged=True)

urlpatterns = [
    path(
        "characters/<uuid:character_id>/export/",
        resource(get=Operation(export_character, answer=CharacterFile)),
        name="export-character",
    ),
    path(
        f"{CAST}import/preview/",
        resource(post=taking_a_file(preview_characters, body=SHEETS)),
        name="preview-characters",
    ),
    path(
        f"{CAST}import/",
        resource(
            post=saving(
                import_characters,
                body=SHEETS,
                answer=characters.ImportedCharacters,
            )
        ),
        name="import-characters",
    ),
    path(
        f"{BESTIARY}export/",
        resource(get=Operation(export_bestiary, answer=str, media_type="text/csv")),
        name="export-bestiary",
    ),
    path(
        f"{BESTIARY}import/preview/",
        resource(post=taking_a_file(preview_bestiary, body=TABLE)),
        name="preview-bestiary",
    ),
    path(
        f"{BESTIARY}import/",
        resource(post=saving(import_bestiary, body=TABLE, answer=ImportPreview)),
        name="import-bestiary",
    ),
]
