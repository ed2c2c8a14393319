"""The bestiary as a table, out and in."""

from collections import Counter
from uuid import UUID

from pydantic import Field

from accounts.models import User
from campaigns.access.viewers import Viewer, viewer_of
from campaigns.log.writing import campaign_write
from characters.models import Character, Place
from combat.bestiary import BestiaryEntry, bestiary_of
from rules.values.folding import folded, named, spelling
from rules.values.model import Json, Model, parse
from rules.values.refusals import BadInput
from rules.values.words import counted, listed
from rules.visibility import to_gms
from transfer.cells import as_csv
from transfer.downloads import Download
from transfer.sheets.drafts import (
    Draft,
    Drafting,
    ImportPreview,
    UnderstoodValue,
    Unread,
    reason_of,
)
from transfer.sheets.ratings import read_flag, read_rating
from transfer.sheets.tables import Record, givens_of, is_column, read_table
from transfer.sheets.vocabulary import Slot, Vocabulary, label_key
from web.fields import FormField, form_fields

MOST_ROWS = 500
MOST_VALUES = 20_000
LEFT_OUT = "The row is left out."
NO_HEADER = "No row near the top is a header. It needs a “Name” column, and at least one more."


class Saving(Model):
    partial: bool = Field(False, description="Save what was understood, even if some was not.")


class Columns:
    """A stat block's fields are columns. Any other column is a trait on the sheet that it makes."""

    def __init__(self, viewer: Viewer) -> None:
        self.system = system = viewer.campaign.system
        self.vocabulary = Vocabulary(viewer.campaign)
        names = system.stat_block.values_of(system.sheet())
        self.fields = [each for each in form_fields(system.stat_block) if each.name in names]
        words = Counter(word for each in self.fields for word in label_key(each.name).split())
        self._by_title = {
            title: each
            for each in self.fields
            for title in (label_key(each.name), label_key(each.label))
        }
        for each in self.fields:
            if "damage" in each.name and words["damage"] == 1:
                self._by_title["damage"] = each

    def field(self, title: str) -> FormField | None:
        slot = self._by_title.get(label_key(title)) or self.vocabulary.rated(title)
        if isinstance(slot, Slot):
            return self._by_title.get(label_key(slot.label))
        return None if isinstance(slot, str) else slot

    def knows(self, title: str) -> bool:
        return bool(self.field(title)) or is_column(self.vocabulary, title)

    def titles(self) -> list[str]:
        return ["Name", *(each.label for each in self.fields), "Traits", "Notes"]

    def row(self, name: str, sheet: Json) -> list[object]:
        values = self.system.stat_block.values_of(self.system.sheet.model_validate(sheet))
        made = self.vocabulary.ratings(parse(self.system.stat_block, values).to_sheet().stored())
        ratings = self.vocabulary.ratings(sheet).items()
        rest = ", ".join(f"{trait} {dots}" for trait, dots in ratings if made.get(trait) != dots)
        return [name, *(values[each.name] for each in self.fields), rest, sheet["notes"]]

    def draft(self, record: Record) -> tuple[Draft | None, list[Unread]]:
        """A row whose stat block can't be read makes no foe, rather than one of default numbers."""
        values: Json = {}
        texts, others, understood = {}, {}, []
        text = record.name
        try:
            for title, cell in record.cells.items():
                text = f"{record.name}, {title}: {cell}"
                if (field := self.field(title)) is None:
                    self._check_other(title)
                    others[title] = cell
                elif field.name in values:
                    raise ValueError(f"Two columns stand for {field.label}.")
                else:
                    values[field.name], texts[field.name] = _value(field, cell), text
                    shown = {True: "yes", False: "no"} if field.kind == "flag" else {}
                    value = str(shown.get(values[field.name], values[field.name]))
                    understood.append(UnderstoodValue(label=field.label, value=value))
            block = parse(self.system.stat_block, values)
        except ValueError as error:
            reason = str(error)
        except BadInput as refusal:
            text, reason = texts.get(refusal.field or "", record.name), reason_of(refusal)
        else:
            drafting = Drafting(self.vocabulary, block.to_sheet().stored(), understood)
            givens = list(givens_of(self.vocabulary, record.place, others))
            return drafting.draft(record.name, givens), drafting.unread
        return None, [Unread(place=record.place, text=text[:500], reason=f"{reason} {LEFT_OUT}")]

    def _check_other(self, title: str) -> None:
        slot = self.vocabulary.exactly(title)
        if slot and slot.kind == "spent":
            raise BadInput(
                f"A stat block starts fresh, so “{title}” is unclear. Rename the column."
            )


def _value(field: FormField, cell: str) -> object:
    if field.kind == "number":
        number, *most = read_rating(cell)
        if most:
            raise ValueError("Give one number.")
        return number
    if field.kind == "flag":
        return read_flag(cell)
    if field.kind == "choice":
        choices = {label_key(str(value)): value for value, _ in field.choices}
        word = label_key(cell).removesuffix(f" {label_key(field.label)}")
        if word not in choices:
            raise ValueError(f"It should be one of {listed([name for _, name in field.choices])}.")
        return choices[word]
    return " ".join(cell.split())


def bestiary_csv(user: User, campaign_id: UUID) -> Download:
    viewer = viewer_of(user, campaign_id)
    entries, columns = bestiary_of(viewer), Columns(viewer)
    rows = [columns.row(entry.name, entry.sheet) for entry in entries]
    return Download(f"{viewer.campaign.name} bestiary", "csv", as_csv([columns.titles(), *rows]))


def _by_name(viewer: Viewer) -> dict[str, BestiaryEntry]:
    return {entry.name: entry for entry in reversed(bestiary_of(viewer))}


def preview_bestiary(viewer: Viewer, data: bytes) -> ImportPreview:
    present, columns = _by_name(viewer), Columns(viewer)
    table = read_table(data, columns.knows)
    if table is None:
        raise BadInput(NO_HEADER)
    if len(table.records) + len(table.unread) > MOST_ROWS:
        raise BadInput(f"A table brings at most {MOST_ROWS} stat blocks at once. Split it up.")
    if table.size() > MOST_VALUES:
        raise BadInput(f"A table brings at most {MOST_VALUES:,} values at once. Split it up.")
    drafts, unread = [], table.unread
    places: dict[str, str] = {}
    for record in table.records:
        key = spelling(record.name, present) or folded(record.name)
        if places.setdefault(key, record.place) != record.place:
            reason = f"That name is in {places[key]} too. {LEFT_OUT}"
            unread.append(Unread(place=record.place, text=record.name, reason=reason))
            continue
        draft, faults = columns.draft(record)
        unread += faults
        if draft and key in present:
            same = columns.row("", present[key].sheet) == columns.row("", draft.sheet)
            draft = draft.but(effect="unchanged" if same else "replaces")
        drafts += [draft] if draft else []
    return ImportPreview(drafts=drafts, unread=unread, remarks=table.remarks)


def import_bestiary(user: User, campaign_id: UUID, data: bytes, saving: Saving) -> ImportPreview:
    """One event, so that one undo takes the whole table back."""
    preview = preview_bestiary(viewer_of(user, campaign_id), data)
    preview.require_saveable(partial=saving.partial)
    with campaign_write(user, campaign_id) as write:
        write.viewer.require_gm("add to the bestiary")
        kept = write.campaign.characters.filter(place=Place.BESTIARY, deleted=False)
        own = {row.name: row for row in kept.order_by("-created")}
        flags = {"npc": True, "hidden": True, "place": Place.BESTIARY}
        added = []
        for draft in preview.news:
            if row := named(draft.name, own):
                write.change(row, sheet=draft.sheet)
            else:
                added.append(
                    Character(campaign=write.campaign, name=draft.name, sheet=draft.sheet, **flags)
                )
        if added:
            write.add(*added)
        if preview.news:
            write.say(to_gms(f"Imported {counted(len(preview.news), 'stat block')}."))
            write.log("bestiary", title="Importing stat blocks")
    return preview
