"""The export that a viewer gets, and the schema of a GM's."""

from functools import cache
from uuid import UUID

from pydantic import BaseModel
from pydantic.json_schema import GenerateJsonSchema, models_json_schema

from accounts.models import User
from campaigns.access.viewers import viewer_of
from rules.dice.rolls import RollResult
from rules.systems.registry import systems
from rules.values.model import Json
from transfer.archive.own_view import view_file
from transfer.archive.records import CampaignFile
from transfer.archive.writing import campaign_file, snapshot
from transfer.downloads import Download


def export(user: User, campaign_id: UUID) -> Download:
    with snapshot():
        viewer = viewer_of(user, campaign_id)
        name = viewer.campaign.name
        if viewer.gm:
            return Download(name, "json", campaign_file(viewer.campaign))
        return Download(f"{name} {viewer.user.name}", "json", view_file(viewer))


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
