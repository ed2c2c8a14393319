from uuid import UUID

from django.http import HttpResponse
from django.urls import path
from drf_spectacular.types import OpenApiTypes

from accounts.models import User
from campaigns.access.viewers import viewer_of
from transfer.sheets import bestiary, characters
from transfer.sheets.drafts import ImportPreview
from web.api.routes import Operation, created, resource


def export_character(user: User, character_id: UUID) -> HttpResponse:
    """The character as a file, with as much of it as this viewer may see."""
    return characters.export_character(user, character_id).response()


def preview_characters(
    user: User, campaign_id: UUID, body: bytes, query: characters.Arrival
) -> ImportPreview:
    """What an import would understand, and what it would not. Nothing is saved."""
    return characters.preview_characters(viewer_of(user, campaign_id), body, query)


def import_characters(
    user: User, campaign_id: UUID, body: bytes, query: characters.SavedArrival
) -> characters.ImportedCharacters:
    """The body is a character's file, text such as `Strength 3, Dex: 2`, or a table."""
    return characters.import_characters(user, campaign_id, body, query)


def export_bestiary(user: User, campaign_id: UUID) -> HttpResponse:
    """For GMs: the bestiary as CSV, in the columns that an import reads."""
    return bestiary.bestiary_csv(user, campaign_id).response()


def preview_bestiary(user: User, campaign_id: UUID, body: bytes) -> ImportPreview:
    """For GMs: what an import would understand, and what it would not. Nothing is saved."""
    return bestiary.preview_bestiary(viewer_of(user, campaign_id), body)


def import_bestiary(
    user: User, campaign_id: UUID, body: bytes, query: bestiary.Saving
) -> ImportPreview:
    """For GMs: the body is CSV or xlsx. A row replaces the stat block that has its name."""
    return bestiary.import_bestiary(user, campaign_id, body, query)


CAST, BESTIARY = (f"campaigns/<uuid:campaign_id>/{part}/" for part in ("characters", "bestiary"))
TABLE = {"text/csv": OpenApiTypes.STR, "application/octet-stream": OpenApiTypes.BINARY}
SHEETS = {"application/json": characters.CharacterFile, "text/plain": OpenApiTypes.STR, **TABLE}

urlpatterns = [
    path(
        "characters/<uuid:character_id>/export/",
        resource(get=Operation(export_character, answer=characters.CharacterFile)),
        name="export-character",
    ),
    path(
        f"{CAST}import/preview/",
        resource(post=Operation(preview_characters, body=SHEETS)),
        name="preview-characters",
    ),
    path(
        f"{CAST}import/",
        resource(post=created(import_characters, body=SHEETS)),
        name="import-characters",
    ),
    path(
        f"{BESTIARY}export/",
        resource(get=Operation(export_bestiary, answer=str, media_type="text/csv")),
        name="export-bestiary",
    ),
    path(
        f"{BESTIARY}import/preview/",
        resource(post=Operation(preview_bestiary, body=TABLE)),
        name="preview-bestiary",
    ),
    path(
        f"{BESTIARY}import/",
        resource(post=created(import_bestiary, body=TABLE)),
        name="import-bestiary",
    ),
]
