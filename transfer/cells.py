"""CSV in which no cell can become a formula, and the way back from it."""

import codecs
import csv
import io
import re
from collections.abc import Iterable, Sequence

SIGN = "[=+\\-@＝＋－＠]"
# A spreadsheet set to another separator starts a cell after any of these, quoted or not.
CELL_START = "(?:^|(?<=[;\t\r\n]))"
PADDING = "(?>(?:['\"]|[^\\S\t\r\n])*)"
UNSAFE = re.compile(f"{CELL_START}(?={PADDING}{SIGN})")
GUARD = re.compile(f"{CELL_START}'(?={PADDING}{SIGN})")


def guarded(text: str) -> str:
    """An apostrophe makes a spreadsheet take what follows as text."""
    safe = UNSAFE.sub("'", text)
    return f"'{safe}" if safe.startswith(("\t", "\r", "\n")) else safe


def unguarded(text: str) -> str:
    return GUARD.sub("", re.sub("^'(?=[\t\r\n])", "", text))


def as_csv(rows: Iterable[Sequence[object]]) -> bytes:
    """With a byte order mark, without which Excel takes UTF-8 for its own code page."""
    text = io.StringIO()
    csv.writer(text).writerows([_cell(value) for value in row] for row in rows)
    return codecs.BOM_UTF8 + text.getvalue().encode()


def _cell(value: object) -> object:
    if isinstance(value, bool):
        return "yes" if value else "no"
    return guarded(value) if isinstance(value, str) else value
