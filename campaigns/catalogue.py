"""A campaign's catalogue as shelves of entries, whatever its system puts there."""

from dataclasses import dataclass

from pydantic import BaseModel

from campaigns.models import Campaign
from campaigns.wording import in_words
from rules.values.explaining import model_within
from rules.values.folding import sort_key
from rules.values.model import Json
from web.fields import form_fields


@dataclass(frozen=True)
class Entry:
    key: str
    name: str
    summary: str
    values: Json


@dataclass(frozen=True)
class CatalogueList:
    key: str
    title: str
    model: type[BaseModel]
    stored: Json

    def entries(self) -> list[Entry]:
        entries = (
            Entry(key, values.get("name", key), self._summary(values), values)
            for key, values in self.stored.items()
        )
        return sorted(entries, key=lambda entry: (sort_key(entry.name), entry.key))

    def _summary(self, values: Json) -> str:
        """Its numbers, and whatever else is out of the ordinary."""
        usual = {field.name: field.value for field in form_fields(self.model)}
        return " · ".join(
            f"{field.label}: {in_words(field)}"
            for field in form_fields(self.model, values)
            if field.name != "name"
            and (field.value != usual.get(field.name) or (field.kind == "number" and field.value))
        )


def catalogue_lists(campaign: Campaign) -> list[CatalogueList]:
    stored = campaign.gear.stored()
    return [
        CatalogueList(key, field.title or key.replace("_", " ").capitalize(), model, stored[key])
        for key, field in campaign.system.catalogue.model_fields.items()
        if (model := model_within(field.annotation))
    ]
