"""A table with a sheet to each row or column, and what each of its cells is."""

import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, field, replace
from itertools import islice

from rules.values import limits
from rules.values.refusals import BadInput
from transfer.sheets.givens import NOTHING, Given
from transfer.sheets.previews import Unread
from transfer.sheets.readers.grids import (
    MOST_CELLS,
    SEPARATORS,
    TOO_LARGE,
    Row,
    Tab,
    check_width,
    csv_rows,
    is_workbook,
    text_of,
    workbook_tabs,
)
from transfer.sheets.readers.layouts import HEADER_WITHIN, NAMES, Layouts, Table
from transfer.sheets.readers.pieces import givens_in
from transfer.sheets.readers.ratings import RATING
from transfer.sheets.vocabulary import NAME, NOTES, Slot, Vocabulary, label_key

NOTE_TITLES = ("note", "comment", "comments")
SUMS = ("total", "totals", "sum", "average", "grand total")


@dataclass(frozen=True)
class Cell:
    title: str
    text: str
    group: str = ""


@dataclass(frozen=True)
class Record:
    place: str
    name: str
    cells: list[Cell]
    """Without the empty ones."""


@dataclass
class Spreadsheet:
    records: list[Record] = field(default_factory=list)
    unread: list[Unread] = field(default_factory=list)
    others: list[Tab] = field(default_factory=list)
    """The tabs that hold no table."""
    headed: bool = False

    def size(self) -> int:
        """How many values it holds, as a cell may list several."""
        cells = (cell.text for record in self.records for cell in record.cells)
        return sum(1 + sum(map(cell.count, ",;\n")) for cell in cells)


def read_table(data: bytes, layouts: Layouts) -> Spreadsheet:
    found = Spreadsheet()
    for tab in workbook_tabs(data) if is_workbook(data) else _csv(text_of(data), layouts):
        check_width(tab.rows)
        if table := layouts.table(tab.rows):
            found.headed = True
            _read_rows(found, table)
        else:
            found.others.append(tab)
    return found


def _csv(text: str, layouts: Layouts) -> list[Tab]:
    """Nothing, unless some separator makes a table of it."""
    if text.count("\n") > MOST_CELLS // 2:
        raise BadInput(TOO_LARGE)

    def top(separator: str) -> list[Row]:
        with suppress(BadInput):
            return list(islice(csv_rows(text, separator, strict=False), 2 * HEADER_WITHIN))
        return []

    tops = {separator: top(separator) for separator in SEPARATORS}
    best = max(
        tops, key=lambda separator: (layouts.likeliest(tops[separator])[0], _size(tops[separator]))
    )
    if layouts.table(tops[best]):
        return [Tab("", list(csv_rows(text, best, strict=True)))]
    spaced = _spaced(text, layouts)
    return [Tab("", list(csv_rows(spaced, "\t", strict=True)))] if spaced else []


def _size(rows: list[Row]) -> int:
    return sum(len(row.cells) for row in rows)


def _spaced(text: str, layouts: Layouts) -> str:
    """A table that is lined up with spaces, with tabs in their place. Only a name holds any."""
    first, *titles = text.lstrip().partition("\n")[0][:2000].split() or [""]
    if first.casefold() not in NAMES or not titles[1:] or not all(map(layouts.known, titles)):
        return ""
    return "\n".join("\t".join(line.rsplit(None, len(titles))) for line in text.split("\n"))


def _read_rows(found: Spreadsheet, table: Table) -> None:
    titles, named = table.header.cells, table.named
    keys = [label_key(title[: limits.NAME]) for title in titles]
    seen: set[str] = set()
    for key in filter(None, keys):
        if key in seen:
            raise BadInput(f"The header in {table.header.place} has “{key[:80]}” twice. Keep one.")
        seen.add(key)
    for row in table.rows:
        name = " ".join(row.at(named).split())
        if label_key(name) == keys[named] or row.cells == titles:
            continue  # The header again, from a second page.
        if fault := _fault(row, titles, name, named):
            text = ", ".join(filter(None, row.cells))[:500]
            found.unread.append(Unread(place=row.place, text=text, reason=fault))
            continue
        cells = [
            Cell(" ".join(title[: limits.NAME].split()), cell, table.groups[at])
            for at, (title, cell) in enumerate(zip(titles, row.cells, strict=False))
            if title and at != named and cell.casefold() not in NOTHING
        ]
        found.records.append(Record(row.place, name, cells))


def _fault(row: Row, titles: list[str], name: str, named: int) -> str:
    # A column before the name with no title only numbers the rows.
    if any(row.cells[at] and not any(titles[at : at + 1]) for at in range(named, len(row.cells))):
        return "A cell has no title above it. Give it one, or quote a cell that holds a separator."
    if not name:
        return "It has no name."
    if len(name) > limits.NAME:
        return f"A name has at most {limits.NAME} characters."
    if label_key(name) in SUMS:
        return "It looks like a sum of the rows above."
    if sum(map(bool, row.cells)) == 1:
        return "It has nothing but a name, so it may be a heading. Fill in one more cell."
    return ""


def givens_of(vocabulary: Vocabulary, place: str, cells: list[Cell]) -> Iterator[Given]:
    for cell in cells:
        title, key = cell.title, label_key(cell.title)
        slot = vocabulary.rated(
            "Player" if key in ("name", "names") and not vocabulary.foes else title
        )
        given = Given(place, f"{title}: {cell.text}", slot, cell.text, title, cell.group)
        if key in NOTE_TITLES:
            yield replace(given, slot=NOTES)
        elif isinstance(slot, Slot) and slot.kind == "gear":
            names = cell.text.replace(";", ",").replace("\n", ",").split(",", limits.ENTRIES)
            for name in filter(None, map(str.strip, names)):
                yield replace(given, text=f"{title}: {name}", value=name)
        elif isinstance(slot, str) and vocabulary.is_heading(title):
            for each in givens_in(vocabulary, cell.text.replace("\n", ","), place):
                if each.slot is not NAME:
                    yield replace(each, group=title, sure=vocabulary.heads_skills(title))
        elif isinstance(slot, Slot) and slot.new and not re.search(RATING, cell.text):
            # A column that the sheet doesn't know, with words in it, is no skill.
            yield replace(given, slot=replace(NOTES, new=True))
        else:
            yield given
