"""The cells of a CSV file or a workbook, and text without what a terminal or an editor added."""

import csv
import io
import re
import unicodedata
import warnings
import zipfile
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from datetime import datetime
from itertools import islice
from typing import Any

import openpyxl

from rules.values.refusals import BadInput
from transfer.cells import unguarded
from transfer.decoding import as_text
from transfer.zips import BOUNDED_METHODS
from web.problems import MB

SEPARATORS = ",;\t|"
MOST_LINES = 10_000
MOST_COLUMNS = 300
MOST_CELLS = 200_000
LARGEST_FILE = 20 * MB
LARGEST_TEXT = 2 * MB
LARGEST_UNPACKED = 10 * MB
SAVE_AS = "Save it as .xlsx or CSV."
TOO_LARGE = f"A table has at most {MOST_LINES:,} rows and {MOST_CELLS:,} cells. Split it up."
COLOUR_CODES = re.compile(r"\x1b(?:\[[0-9;:?]*[ -/]*[@-~]|\(B)")
UNSEEN = re.compile("[\x00-\x08\x0e-\x1f\x7f\u200b\u2060\ufe0f\xad]")
# Excel's way to store a control character. openpyxl leaves it as it is.
ESCAPED = re.compile("_x(00[01][0-9A-F])_")
PICTURES = ("xl/media/", "xl/embeddings/")


@dataclass(frozen=True)
class Row:
    place: str
    cells: list[str]

    def at(self, column: int) -> str:
        return self.cells[column] if column < len(self.cells) else ""


@dataclass(frozen=True)
class Tab:
    title: str
    rows: list[Row]


def tidied(text: str) -> str:
    return unicodedata.normalize("NFC", UNSEEN.sub("", COLOUR_CODES.sub("", text)))


def text_of(data: bytes) -> str:
    if len(data) > LARGEST_TEXT:
        raise BadInput(f"Text, CSV or JSON holds at most {LARGEST_TEXT // MB} MB. Split it up.")
    # With colour codes in it, text would be taken for a binary file.
    return as_text(re.sub(COLOUR_CODES.pattern.encode(), b"", data)).rstrip()


def is_workbook(data: bytes) -> bool:
    if data.startswith(b"\xd0\xcf\x11\xe0"):
        raise BadInput(f"This is an old .xls workbook, or one with a password. {SAVE_AS}")
    return data.startswith(b"PK\x03\x04")


def _text(value: object) -> str:
    if isinstance(value, bool):
        return "yes" if value else "no"
    if isinstance(value, float) and abs(value - round(value)) < 1e-9:
        return str(round(value))
    if isinstance(value, datetime):
        return str(value).removesuffix(" 00:00:00")
    return "" if value is None else unguarded(tidied(str(value))).strip()


def _rows(lines: Iterable[Iterable[object]], within: str = "") -> Iterator[Row]:
    """Empty rows are left out, and the rest keep the numbers that a spreadsheet shows."""
    size = 0
    for number, values in enumerate(lines, 1):
        cells = [_text(value) for value in islice(values, MOST_COLUMNS + 1)]
        while cells and not cells[-1]:
            cells.pop()
        size += len(cells)
        if size > MOST_CELLS or (cells and number > MOST_LINES):
            raise BadInput(TOO_LARGE)
        if any(cell.strip("-:=") for cell in cells):
            yield Row(f"row {number}{within}", cells)


def check_width(rows: list[Row]) -> None:
    for row in rows:
        if len(row.cells) > MOST_COLUMNS:
            raise BadInput(f"A table has at most {MOST_COLUMNS} columns, and {row.place} has more.")


def csv_rows(text: str, separator: str, *, strict: bool) -> Iterator[Row]:
    reader = csv.reader(
        io.StringIO(text), delimiter=separator, skipinitialspace=True, strict=strict
    )
    done = 0

    def counted() -> Iterator[list[str]]:
        nonlocal done
        for cells in reader:
            done += 1
            yield cells

    try:
        yield from _rows(counted())
    except csv.Error:
        raise BadInput(
            f"Row {done + 1} has a quotation mark that isn't closed, or text after a closing one."
        ) from None


def workbook_tabs(data: bytes) -> list[Tab]:
    """The visible ones that hold anything."""
    try:
        bare = _without_pictures(data)
        with warnings.catch_warnings(action="ignore", category=UserWarning):
            return [tab for tab in _tabs(bare) if tab.rows]
    except BadInput:
        raise
    except Exception:  # A damaged workbook fails in openpyxl in any number of ways.
        raise BadInput(f"This is no .xlsx workbook, or it is damaged. {SAVE_AS}") from None


def _without_pictures(data: bytes) -> bytes:
    """So that pictures count against no limit, and nothing that poses as one is ever unpacked."""
    bare = io.BytesIO()
    with zipfile.ZipFile(io.BytesIO(data)) as packed, zipfile.ZipFile(bare, "w") as copy:
        parts = {each.filename: each for each in packed.infolist()}
        read = {name: each for name, each in parts.items() if not name.startswith(PICTURES)}
        if sum(each.file_size + 100 for each in read.values()) > LARGEST_UNPACKED:
            most = LARGEST_UNPACKED // MB
            raise BadInput(f"A workbook unpacks to at most {most} MB, without its pictures.")
        for name, each in read.items():
            if each.compress_type not in BOUNDED_METHODS:
                raise BadInput(f"This workbook is packed in an unusual way. {SAVE_AS}")
            with packed.open(each) as part:
                copy.writestr(name, part.read(each.file_size))
    return bare.getvalue()


def _tabs(data: bytes) -> Iterator[Tab]:
    results, formulas = (
        openpyxl.load_workbook(io.BytesIO(data), read_only=True, data_only=only).worksheets
        for only in (True, False)
    )
    shown = [
        pair for pair in zip(results, formulas, strict=True) if pair[0].sheet_state == "visible"
    ]
    left, wide = 2 * MOST_LINES, MOST_COLUMNS + 1
    for result, formula in shown:
        for sheet in (result, formula):
            sheet.reset_dimensions()  # Some programs write a wrong size.
        pairs = zip(result.iter_rows(), formula.iter_rows(values_only=True), strict=True)
        lines = [list(map(_shown, a[:wide], b)) for a, b in islice(pairs, left)]
        yield Tab(result.title, list(_rows(lines, f" of “{result.title}”" if shown[1:] else "")))
        if (left := left - len(lines)) <= 0:
            raise BadInput(TOO_LARGE)


def _shown(cell: Any, source: object) -> object:
    """A formula gives its saved result, which may be empty text, or without one its own text."""
    value = source if cell.value is None and cell.data_type != "str" else cell.value
    if not isinstance(value, str):
        return value
    return re.sub("\r+\n?", "\n", ESCAPED.sub(lambda code: chr(int(code[1], 16)), value))
