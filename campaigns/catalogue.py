"""A campaign's catalogue as shelves of entries, whatever its system puts there."""

from collections import defaultdict
from dataclasses import dataclass
from typing import Protocol, runtime_checkable
from uuid import UUID

from pydantic import BaseModel, Field

from accounts.models import User
from campaigns.access.viewers import Viewer
from campaigns.log.writing import campaign_write
from campaigns.models import Campaign
from campaigns.services import update_campaign
from campaigns.wording import in_words
from rules.sheets.template import SheetTemplate
from rules.values.explaining import model_within
from rules.values.folding import folded, sort_key
from rules.values.model import Json, Model
from web.fields import form_fields


@runtime_checkable
class Summarised(Protocol):
    """An entry with too many fields to list says itself what matters."""

    @property
    def summary(self) -> str: ...


@dataclass(frozen=True)
class Entry:
    key: str
    name: str
    summary: str
    values: Json

    @property
    def text(self) -> str:
        return str(self.values.get("description", ""))

    @property
    def source(self) -> str:
        return str(self.values.get("source", ""))


@dataclass(frozen=True)
class CatalogueList:
    key: str
    title: str
    model: type[BaseModel]
    stored: Json
    template: SheetTemplate

    def entries(self) -> list[Entry]:
        entries = (
            Entry(key, values.get("name", key), self._summary(values), values)
            for key, values in self.stored.items()
        )
        return sorted(entries, key=lambda entry: (sort_key(entry.name), entry.key))

    def _summary(self, values: Json) -> str:
        """Its numbers, and whatever else is out of the ordinary."""
        if isinstance(entry := self.model.model_validate(values), Summarised):
            return entry.summary
        usual = {field.name: field.value for field in form_fields(self.model)}
        return " · ".join(
            f"{field.label}: {in_words(field)}"
            for field in form_fields(self.model, values, template=self.template)
            if field.name != "name"
            and (field.value != usual.get(field.name) or (field.kind == "number" and field.value))
        )


def catalogue_lists(campaign: Campaign) -> list[CatalogueList]:
    stored = campaign.gear.stored()
    return [
        CatalogueList(
            key,
            field.title or key.replace("_", " ").capitalize(),
            model,
            stored[key],
            campaign.template,
        )
        for key, field in campaign.system.catalogue.model_fields.items()
        if (model := model_within(field.annotation))
    ]


class SuppliedEntries(Model):
    catalogue: Json = Field(description="The entries, by list and id, as in a catalogue.")


def supplied_entries(campaign: Campaign) -> SuppliedEntries:
    """What a new campaign has beyond the books, and this one lacks.

    It replaces only an entry that is still the book's own, and never adds a name twice.
    """
    system, present = campaign.system, campaign.gear.stored()
    books, lacking = system.catalogue().stored(), defaultdict[str, Json](dict)
    for shelf, entries in system.new_catalogue().items():
        names = {folded(each["name"]) for each in present[shelf].values()}
        for key, entry in entries.items():
            own, book = present[shelf].get(key), books[shelf].get(key)
            if entry != book and (own == book if own else folded(entry["name"]) not in names):
                lacking[shelf][key] = entry
    return SuppliedEntries(catalogue=lacking)


def add_supplied(user: User, campaign_id: UUID) -> Viewer:
    with campaign_write(user, campaign_id) as write:
        write.viewer.require_gm("change the catalogue")
        patch = supplied_entries(write.campaign).stored()
        return update_campaign(user, campaign_id, patch)
