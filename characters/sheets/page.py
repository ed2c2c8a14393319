"""A system's layout, made ready for one viewer's page."""

import hashlib
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any, Self

from campaigns.access.viewers import Viewer
from campaigns.catalogue import CatalogueList
from characters.selectors import CharacterView, open_fights, used_up
from rules.display.layout import (
    Boxes,
    Button,
    Collection,
    Dots,
    Input,
    NewSkill,
    Note,
    Row,
    Section,
)
from rules.sheets.sheet import Sheet
from rules.sheets.template import SheetTemplate
from rules.systems.registry import AnySystem, system_named
from rules.values.model import Json, Model, Path
from web.fields import FormField, form_fields, split_quick, with_traits


def place_id(*parts: object) -> str:
    """An element id that survives a live update, whatever characters a skill's name holds."""
    return "at-" + hashlib.blake2b(repr(parts).encode(), digest_size=6).hexdigest()


@dataclass(frozen=True)
class SheetRow:
    id: str
    row: Row
    extras: dict[str, Any] = field(default_factory=dict)

    @property
    def template(self) -> str:
        return f"characters/sheets/rows.html#{self.row.kind}"


@dataclass
class SheetPage:
    """Plain values only, as its HTML is cached by them."""

    system_key: str
    house: Model
    catalogue: Json
    template: SheetTemplate
    shows_fights: bool
    gm: bool
    character: CharacterView
    editing: bool
    used_up: list[tuple[str, Json]]

    @classmethod
    def of(cls, viewer: Viewer, character: CharacterView, *, editing: bool) -> Self:
        campaign = viewer.campaign
        settings = (campaign.system_key, campaign.house, campaign.catalogue, campaign.template)
        used = used_up(campaign.system, open_fights(viewer), character.id)
        return cls(*settings, campaign.shows_fights, viewer.gm, character, editing, used)

    @property
    def system(self) -> AnySystem:
        return system_named(self.system_key)

    @property
    def rolls(self) -> bool:
        return self.character.editable and not self.editing

    @property
    def owner(self) -> Json:
        """All that a section needs of the character, so that another's edit leaves it cached."""
        return {"id": self.character.id, "editable": self.character.editable}

    @cached_property
    def sheet(self) -> Json:
        return self.character.sheet or {}

    @cached_property
    def _read(self) -> Sheet:
        """From the projection, so what the viewer may not read is at its default."""
        sheet: Sheet = self.system.read_sheet(self.sheet, self.template)
        return sheet

    def sections(self) -> Iterator[tuple[str, Section, list[SheetRow]]]:
        if self.character.sheet is None:
            return
        for section in self.system.sections(self._read, self.house):
            if section.for_fights and not self.shows_fights:
                continue
            rows = [self._drawn(row) for row in section.rows if self._shows(row)]
            if rows and (self.editing or not section.editing_only):
                yield place_id(section.title), section, rows

    def _shows(self, row: Row) -> bool:
        if isinstance(row, Note):
            return self.editing or not row.editing_only
        if isinstance(row, Button):
            allowed = self.gm or not self.action(row.action).gm_only
            return allowed and self.rolls and (row.action, row.fields) not in self.used_up
        if isinstance(row, NewSkill):
            return self.editing
        if isinstance(row, Input) and not self.editing:
            typed_in_play = row.in_play and (self.character.editable or row.path != ("money",))
            if row.editing_only or not (typed_in_play or self._at(row.path)):
                return False
        if self.editing and row.path[0] in self.system.gms_fields:
            return self.gm
        return row.path[0] in self.sheet

    def action(self, name: str) -> Any:
        return next(each for each in self.system.actions if each.name == name)

    def _drawn(self, row: Row) -> SheetRow:
        if isinstance(row, Note):
            return SheetRow("", row)
        if isinstance(row, Button):
            action = self.action(row.action)
            fields = with_traits(form_fields(action), sorted(self.system.traits(self._read)))
            asks = split_quick(each for each in fields if each.name not in row.fields)
            return SheetRow(place_id(row.label, row.fields), row, {"action": action, **asks})
        extras: dict[str, Any] = {}
        if isinstance(row, Dots):
            room = row.value + 1 if self.editing else row.value
            extras["dots"] = range(1, min(row.most, max(row.shown, room)) + 1)
        elif isinstance(row, Boxes):
            extras["groups"] = list(_box_groups(row))
        elif isinstance(row, Input):
            extras["field"] = self._input(row)
        elif isinstance(row, Collection):
            extras = self._collection(row)
        return SheetRow(place_id(row.kind, row.path), row, extras)

    def _at(self, path: Path) -> Any:
        value: Any = self.sheet
        for part in path:
            value = (value or {}).get(part)
        return value

    @cached_property
    def _fields(self) -> dict[str, FormField]:
        fields = form_fields(self.system.sheet, self.sheet, unlisted=True, template=self.template)
        return {each.name: each for each in fields}

    def _input(self, row: Input) -> FormField:
        drawn = self._fields[".".join(row.path)]
        label = row.label or drawn.label.rpartition(": ")[2]
        hint = "" if row.editing_only else drawn.hint
        return replace(drawn, name="value", label=label, hint=hint)

    @cached_property
    def _gear(self) -> Json:
        return self.system.catalogue.model_validate(self.catalogue).stored()

    def _collection(self, row: Collection) -> dict[str, Any]:
        stored = self._gear.get(row.catalogue, {})
        return {
            "template": self.template if self.character.editable else None,
            "stock": CatalogueList(
                row.catalogue, row.noun, row.model, stored, self.template
            ).entries(),
            "entries": [
                (place_id(entry.path or entry.title), entry, entry.path and self._at(entry.path))
                for entry in row.entries
            ],
        }


def _box_groups(row: Boxes) -> Iterator[tuple[str, list[tuple[int, int]]]]:
    """Each band's label, with the values that its boxes show and store."""

    def boxes(first: int, last: int) -> list[tuple[int, int]]:
        return [(n, row.most - n if row.counts_loss else n) for n in range(first, last + 1)]

    yield "", boxes(row.least, 0)
    start = 1
    for label, count in [(band.label, band.boxes) for band in row.bands] or [("", row.most)]:
        yield label, boxes(start, start + count - 1)
        start += count
