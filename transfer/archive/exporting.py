"""The export that a viewer gets, and the schema of a GM's."""

from dataclasses import dataclass
from functools import cache
from io import BytesIO
from math import ceil
from os import fstat
from uuid import UUID

from pydantic import BaseModel, ConfigDict, Field
from pydantic.json_schema import GenerateJsonSchema, models_json_schema

from accounts.models import User
from campaigns.access.viewers import viewer_of
from campaigns.pictures.selectors import visible_pictures
from rules.dice.rolls import RollResult
from rules.systems.registry import systems
from rules.values.model import Json, Model
from transfer.archive.own_view import view_file
from transfer.archive.reading import LARGEST_FILE, LARGEST_RECORD
from transfer.archive.records import MOST_PEOPLE, CampaignFile
from transfer.archive.writing import campaign_file, people_of, snapshot
from transfer.archive.zipped import LARGEST_ARCHIVE, write_archive
from transfer.downloads import Download, LargeZip
from web.problems import MB


class ExportQuery(Model):
    model_config = ConfigDict(extra="ignore")

    undo_history: bool = Field(
        True, description="For GMs: false makes a smaller file, in which nothing can be undone."
    )


@dataclass(frozen=True)
class Export:
    download: Download | LargeZip
    warning: str = ""
    """Why an import would refuse it."""


def export(user: User, campaign_id: UUID, query: ExportQuery) -> Export:
    with snapshot():
        viewer = viewer_of(user, campaign_id)
        name = viewer.campaign.name
        if not viewer.gm:
            return Export(Download(f"{name} {viewer.user.name}", "json", view_file(viewer)))
        people = people_of(viewer.campaign)
        file = campaign_file(viewer.campaign, people, undo_history=query.undo_history)
    return Export(Download(name, "json", file), _beyond_an_import(file, len(people)))


def archive(user: User, campaign_id: UUID, query: ExportQuery) -> Export:
    """The export, with the pictures that this viewer may see."""
    with snapshot():
        made = export(user, campaign_id, query)
        pictures = visible_pictures(viewer := viewer_of(user, campaign_id))
        assert isinstance(made.download, Download)
        file = write_archive(made.download.content, pictures)
    warning, size = made.warning, fstat(file.fileno()).st_size
    if viewer.gm and size > LARGEST_ARCHIVE:
        most = LARGEST_ARCHIVE // MB
        warning = f"The archive is {ceil(size / MB):,} MB, and an import takes at most {most:,} MB."
    return Export(LargeZip(made.download.title, file), warning)


def _beyond_an_import(file: bytes, people: int) -> str:
    if len(file) > LARGEST_FILE:
        size = ceil(len(file) / MB)
        return f"The file is {size} MB, and an import takes at most {LARGEST_FILE // MB} MB."
    if max(map(len, BytesIO(file))) > LARGEST_RECORD:
        return f"One of its records is over {LARGEST_RECORD // MB} MB, which no import takes."
    if people > MOST_PEOPLE:
        return f"It names {people:,} people, and an import takes at most {MOST_PEOPLE:,}."
    return ""


@cache
def campaign_schema() -> Json:
    """`CampaignFile`, with the parts that depend on the system spelled out for each."""
    models: list[type[BaseModel]] = [CampaignFile, RollResult]
    for system in systems().values():
        models += (system.sheet, system.house_rules, system.catalogue)
    refs, schema = models_json_schema([(model, "validation") for model in models])

    def having(**fields: Json | type[BaseModel]) -> Json:
        return {
            "properties": {
                name: shape if isinstance(shape, dict) else refs[shape, "validation"]
                for name, shape in fields.items()
            }
        }

    by_system = [
        {
            "if": having(campaign=having(system={"const": key})),
            "then": having(
                campaign=having(house_rules=system.house_rules, catalogue=system.catalogue),
                characters={"items": having(sheet=system.sheet)},
            ),
        }
        for key, system in systems().items()
    ]
    rolls = having(rolls={"items": having(result=RollResult)})
    return {
        "$schema": GenerateJsonSchema.schema_dialect,
        "title": "A Tenfold campaign",
        "allOf": [refs[CampaignFile, "validation"], rolls, *by_system],
        **schema,
    }
