"""A table with a sheet to each row: finding its header, and what each column is."""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from itertools import islice

from rules.values import limits
from rules.values.refusals import BadInput
from transfer.decoding import as_text
from transfer.sheets.drafts import NOTHING, Given, Unread
from transfer.sheets.grids import SEPARATORS, Row, csv_rows, is_workbook, workbook_rows
from transfer.sheets.pasted import NAME, givens_in
from transfer.sheets.ratings import RATING
from transfer.sheets.vocabulary import Slot, Vocabulary, label_key

NAMES = (
    "name",
    "names",
    "character name",
    "foe",
    "monster",
    "creature",
    "enemy",
    "npc",
    "character",
)
NOTES = ("notes", "note", "description", "comment", "comments")
SUMS = ("total", "totals", "sum", "average", "grand total")
HEADER_WITHIN = 30

Known = Callable[[str], bool]


@dataclass(frozen=True)
class Record:
    place: str
    name: str
    cells: dict[str, str]
    """By their column's title, without the empty ones."""


@dataclass
class Spreadsheet:
    records: list[Record] = field(default_factory=list)
    unread: list[Unread] = field(default_factory=list)
    remarks: list[str] = field(default_factory=list)

    def size(self) -> int:
        """How many values it holds, as a cell may list several."""
        cells = (cell for record in self.records for cell in record.cells.values())
        return sum(1 + sum(map(cell.count, ",;\n")) for cell in cells)


def _name_column(row: Row) -> int | None:
    titles = [label_key(cell[: limits.NAME]) for cell in row.cells]
    endings = (place for place, title in enumerate(titles) if title.removesuffix(" name") in NAMES)
    return next((titles.index(name) for name in NAMES if name in titles), next(endings, None))


def _header(rows: list[Row], known: Known) -> tuple[int, int]:
    """How much the likeliest row looks like a header, and its place. Titles may stand above it."""
    scores = [
        (sum(1 + 10 * known(cell) for cell in row.cells if 0 < len(cell) <= limits.NAME), -place)
        for place, row in enumerate(rows[:HEADER_WITHIN])
        if _name_column(row) is not None and sum(map(bool, row.cells)) > 1
    ]
    score, place = max(scores, default=(0, 0))
    return score, -place


def _csv(text: str, known: Known, least: int) -> list[Row]:
    def score(separator: str) -> int:
        try:
            rows = list(islice(csv_rows(text, separator, strict=False), HEADER_WITHIN))
        except BadInput:
            return 0
        return _header(rows, known)[0]

    best = max(SEPARATORS, key=score)
    return list(csv_rows(text, best, strict=True)) if score(best) >= least else []


def read_table(data: bytes, known: Known, *, least: int = 1) -> Spreadsheet | None:
    """None if no row is a header that scores `least`: 1 for a title, and 10 more if it is known."""
    sheets = workbook_rows(data) if is_workbook(data) else [_csv(as_text(data), known, least)]
    table, headed = Spreadsheet(), False
    for rows in filter(None, sheets):
        score, place = _header(rows, known)
        if score:
            headed = True
            _read_rows(table, rows[place], rows[place + 1 :])
        else:
            table.remarks.append(f"No header with “Name” stands at or after {rows[0].place}.")
    return table if headed else None


def _read_rows(table: Spreadsheet, header: Row, rows: list[Row]) -> None:
    titles, named = header.cells, _name_column(header)
    assert named is not None
    keys = [label_key(title) for title in titles]
    if twice := next((key for at, key in enumerate(keys) if key and key in keys[:at]), None):
        raise BadInput(f"The header in {header.place} has “{twice[:80]}” twice. Keep one.")
    for row in rows:
        name = " ".join("".join(row.cells[named : named + 1]).split())
        if label_key(name) == keys[named]:
            continue  # The header again, from a second page.
        cells = {
            title: cell
            for at, (title, cell) in enumerate(zip(titles, row.cells, strict=False))
            if title and at != named and cell.casefold() not in NOTHING
        }
        if fault := _fault(row, titles, name, named):
            text = ", ".join(filter(None, row.cells))[:500]
            table.unread.append(Unread(place=row.place, text=text, reason=fault))
        else:
            table.records.append(Record(row.place, name, cells))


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


def is_column(vocabulary: Vocabulary, title: str) -> bool:
    slot = vocabulary.rated(title)
    return (isinstance(slot, Slot) and not slot.new) or vocabulary.is_heading(title)


def givens_of(vocabulary: Vocabulary, place: str, cells: dict[str, str]) -> Iterator[Given]:
    for title, cell in cells.items():
        slot = vocabulary.rated("notes" if label_key(title) in NOTES else title[: limits.NAME])
        if isinstance(slot, Slot) and slot.kind == "gear":
            names = filter(None, map(str.strip, cell.replace(";", ",").split(",", limits.ENTRIES)))
            yield from (Given(place, f"{title}: {name}", slot, name) for name in names)
        elif isinstance(slot, str) and vocabulary.is_heading(title):
            givens = givens_in(vocabulary, cell.replace("\n", ","), place)
            yield from (given for given in givens if given.slot is not NAME)
        elif isinstance(slot, Slot) and slot.new and not re.search(RATING, cell):
            # A column that the sheet doesn't know, with words in it, is no skill.
            yield Given(place, f"{title}: {cell}", vocabulary.rated("notes"), f"{title}: {cell}")
        else:
            yield Given(place, f"{title}: {cell}", slot, cell)
