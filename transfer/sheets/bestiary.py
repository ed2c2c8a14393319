"""The bestiary as a table, out and in."""

from collections import Counter
from uuid import UUID

from accounts.models import User
from campaigns.access.viewers import Viewer, viewer_of
from campaigns.log.writing import campaign_write
from characters.models import Character, Place
from combat.bestiary import BestiaryEntry, bestiary_of
from rules.sheets.template import KINDS, by_name
from rules.values.folding import folded, named, spelling
from rules.values.model import Json, parse
from rules.values.refusals import BadInput
from rules.values.words import counted, listed
from rules.visibility import to_gms
from transfer.cells import as_csv
from transfer.downloads import Download
from transfer.sheets.drafts import reason_of
from transfer.sheets.givens import Found, FoundCharacter
from transfer.sheets.previews import Draft, ImportPreview, Reading, UnderstoodValue, Unread
from transfer.sheets.readers.layouts import NAMES, Layouts
from transfer.sheets.readers.ratings import read_flag, read_rating
from transfer.sheets.readers.tables import Record, givens_of, read_table
from transfer.sheets.settling import Settling, grow_template
from transfer.sheets.vocabulary import Slot, Vocabulary, label_key
from web.fields import FormField, form_fields

MOST_ROWS = 500
MOST_VALUES = 20_000
MOST_OF_THE_TEMPLATE = 250
"""Columns. Further traits are listed in the cell under “Traits”."""
LEFT_OUT = "The row is left out."
NO_HEADER = "No row near the top is a header. It needs a “Name” column, and at least one more."
# Among foes, a column with one of the other titles says what kind each is.
FOES_NAMES = ("name", *NAMES)


class Columns:
    """A stat block's fields are columns. Any other column is a trait on the sheet that it makes."""

    def __init__(self, viewer: Viewer) -> None:
        self.system = system = viewer.campaign.system
        self.vocabulary = Vocabulary(viewer.campaign, foes=True)
        self.template = viewer.campaign.template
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
                # Earlier exports have the longer title.
                self._by_title["damage"] = self._by_title["damage dice beyond strength"] = each
        self.parts = [
            (kind, key, self._title(part.name, kind, key))
            for kind in reversed(KINDS)
            for key, part in by_name(getattr(self.template, kind))
        ][:MOST_OF_THE_TEMPLATE]
        self.parts.sort(key=lambda part: KINDS.index(part[0]))

    def _title(self, name: str, kind: str, key: str) -> str:
        slot, taken = self.vocabulary.exactly(name), (*self._by_title, *NAMES, "traits", "notes")
        clear = slot and slot.path == (kind, key) and label_key(name) not in taken
        return name if clear else f"{name} ({kind[:-1]})"

    def field(self, title: str) -> FormField | None:
        slot = self._by_title.get(label_key(title)) or self.vocabulary.rated(title)
        if isinstance(slot, Slot):
            own = slot.path[0] in KINDS
            return None if own else self._by_title.get(label_key(slot.trait or slot.label))
        return None if isinstance(slot, str) else slot

    def knows(self, title: str) -> bool:
        return bool(self.field(title)) or self.vocabulary.is_title(title)

    def titles(self) -> list[str]:
        fields = (self.template.label(each.label) for each in self.fields)
        return ["Name", *fields, *(title for _, _, title in self.parts), "Traits", "Notes"]

    def row(self, name: str, stored: Json) -> list[object]:
        sheet = self.system.read_sheet(stored, self.template)
        values, shown = self.system.stat_block.values_of(sheet), sheet.shown(KINDS)
        shown["tracks"] = {
            key: "{current} of {max}".format(**level)
            for key, level in shown["tracks"].items()
            if key in sheet.tracks
        }
        parts = [shown[kind].get(key) or "" for kind, key, _ in self.parts]
        made = parse(self.system.stat_block, values).to_sheet().stored()
        made["traits"] = {
            key: shown[kind].get(key, 0) for kind, key, _ in self.parts if kind == "traits"
        }
        covered, ratings = self.vocabulary.ratings(made), self.vocabulary.ratings(stored).items()
        rest = ", ".join(f"{trait} {dots}" for trait, dots in ratings if covered.get(trait) != dots)
        return [name, *(values[each.name] for each in self.fields), *parts, rest, sheet.notes]

    def read(self, record: Record) -> FoundCharacter | Unread:
        """A row whose stat block can't be read makes no foe, rather than one of default numbers."""
        values: Json = {}
        texts, others, understood = {}, [], []
        text = record.name
        try:
            for cell in record.cells:
                text = f"{record.name}, {cell.title}: {cell.text}"
                if (field := self.field(cell.title)) is None:
                    self._check_other(cell.title)
                    others.append(cell)
                elif field.name in values:
                    raise ValueError(f"Two columns stand for {field.label}.")
                else:
                    values[field.name], texts[field.name] = _value(field, cell.text), text
                    shown = {True: "yes", False: "no"} if field.kind == "flag" else {}
                    value = str(shown.get(values[field.name], values[field.name]))
                    label = self.template.label(field.label)
                    understood.append(UnderstoodValue(label=label, value=value))
            base = parse(self.system.stat_block, values).to_sheet().stored()
        except ValueError as error:
            reason = str(error)
        except BadInput as refusal:
            text, reason = texts.get(refusal.field or "", record.name), reason_of(refusal)
        else:
            givens = list(givens_of(self.vocabulary, record.place, others))
            return FoundCharacter(record.place, record.name, givens, base, understood)
        return Unread(place=record.place, text=text[:500], reason=f"{reason} {LEFT_OUT}")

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


def preview_bestiary(
    viewer: Viewer, data: bytes, reading: Reading, *, lenient: bool = False
) -> ImportPreview:
    present, columns = _by_name(viewer), Columns(viewer)
    table = read_table(data, Layouts(columns.knows, reading.layout, FOES_NAMES, tables_only=True))
    if not table.headed:
        raise BadInput(NO_HEADER)
    if len(table.records) + len(table.unread) > MOST_ROWS:
        raise BadInput(f"A table brings at most {MOST_ROWS} stat blocks at once. Split it up.")
    if table.size() > MOST_VALUES:
        raise BadInput(f"A table brings at most {MOST_VALUES:,} values at once. Split it up.")
    remarks = [
        f"The tab “{tab.title}” has no header with “Name”, and is left out." for tab in table.others
    ]
    found = Found(unread=table.unread, remarks=remarks)
    places: dict[str, str] = {}
    for record in table.records:
        key = spelling(record.name, present) or folded(record.name)
        if places.setdefault(key, record.place) != record.place:
            reason = f"That name is in {places[key]} too. {LEFT_OUT}"
            found.unread.append(Unread(place=record.place, text=record.name, reason=reason))
        elif isinstance(read := columns.read(record), Unread):
            found.unread.append(read)
        else:
            found.characters.append(read)

    def as_it_arrives(draft: Draft) -> Draft:
        if (there := named(draft.name, present)) is None:
            return draft
        same = columns.row("", there.sheet) == columns.row("", draft.sheet)
        grows = any(draft.sheet[kind].keys() - getattr(columns.template, kind) for kind in KINDS)
        return draft.but(effect="unchanged" if same and not grows else "replaces")

    settling = Settling(viewer, columns.vocabulary, reading.chosen(), lenient=lenient)
    return settling.preview(found, as_it_arrives)


def save_bestiary(
    user: User, campaign_id: UUID, preview: ImportPreview, *, partial: bool
) -> ImportPreview:
    """One event, so that one undo takes the whole table back."""
    preview.require_saveable(partial=partial)
    with campaign_write(user, campaign_id) as write:
        write.viewer.require_gm("add to the bestiary")
        if preview.news:
            grow_template(write, preview.template)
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
