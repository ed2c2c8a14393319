"""The cells of a CSV file or a workbook, as text."""

import csv
import io
import unicodedata
import warnings
import zipfile
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import islice

import openpyxl

from rules.values.refusals import BadInput
from transfer.cells import unguarded
from web.problems import MB

SEPARATORS = ",;\t|"
MOST_LINES = 10_000
MOST_COLUMNS = 300
MOST_CELLS = 200_000
LARGEST_UNPACKED = 10 * MB
SAVE_AS = "Save it as .xlsx or CSV."
TOO_LARGE = f"A table has at most {MOST_LINES:,} rows and {MOST_CELLS:,} cells. Split it up."


@dataclass(frozen=True)
class Row:
    place: str
    cells: list[str]


def is_workbook(data: bytes) -> bool:
    if data.startswith(b"\xd0\xcf\x11\xe0"):
        raise BadInput(f"This is an old .xls workbook, or one with a password. {SAVE_AS}")
    return data.startswith(b"PK\x03\x04")


def _text(value: object) -> str:
    if isinstance(value, bool):
        return "yes" if value else "no"
    if isinstance(value, float) and abs(value - round(value)) < 1e-9:
        return str(round(value))
    text = "" if value is None else unguarded(str(value)).replace("\x00", "")
    return unicodedata.normalize("NFC", text).strip().strip("\u200b")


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
        if len(cells) > MOST_COLUMNS:
            raise BadInput(f"Row {number} has more than {MOST_COLUMNS} columns.")
        if any(cell.strip("-:=") for cell in cells):
            yield Row(f"row {number}{within}", cells)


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


def workbook_rows(data: bytes) -> list[list[Row]]:
    """Each visible sheet's. A formula gives its saved result, or else its own text."""
    try:
        with zipfile.ZipFile(io.BytesIO(data)) as packed:
            if sum(each.file_size for each in packed.infolist()) > LARGEST_UNPACKED:
                raise BadInput(f"A workbook unpacks to at most {LARGEST_UNPACKED // MB} MB.")
        with warnings.catch_warnings(action="ignore", category=UserWarning):
            return list(_sheets(data))
    except BadInput:
        raise
    except Exception:  # A damaged workbook fails in openpyxl in any number of ways.
        raise BadInput(f"This is no .xlsx workbook, or it is damaged. {SAVE_AS}") from None


def _sheets(data: bytes) -> Iterator[list[Row]]:
    results, formulas = (
        openpyxl.load_workbook(io.BytesIO(data), read_only=True, data_only=only).worksheets
        for only in (True, False)
    )
    shown = [
        pair for pair in zip(results, formulas, strict=True) if pair[0].sheet_state == "visible"
    ]
    left, wide = 2 * MOST_LINES, MOST_COLUMNS + 1
    for pair in shown:
        for sheet in pair:
            sheet.reset_dimensions()  # Some programs write a wrong size.
        values, sources = (islice(sheet.iter_rows(values_only=True), left) for sheet in pair)
        lines = [
            [source if value is None else value for value, source in zip(a[:wide], b, strict=False)]
            for a, b in zip(values, sources, strict=True)
        ]
        yield list(_rows(lines, f" of “{pair[0].title}”" if shown[1:] else ""))
        if (left := left - len(lines)) <= 0:
            raise BadInput(TOO_LARGE)
