"""A file's bytes as text, in whichever encoding an editor or a spreadsheet saved them."""

import codecs
import re

import chardet
from django.http import HttpRequest

from rules.values.refusals import BadInput

# Given every code page to choose from, a detector misreads ordinary Western names.
ENCODINGS = (
    *("ascii", "utf-8", "utf-8-sig"),
    *("utf-16", "utf-16-le", "utf-16-be", "utf-32", "utf-32-le", "utf-32-be"),
    *("cp1252", "cp1251"),
)
EXAMINED = 4_000_000
"""Bytes: all of any sheet or table, whose one accent may be in its last row."""
FENCED = re.compile(r"```\w*(\n.*)```\s*+", re.DOTALL)
SAVE_AS = "Save it as UTF-8 and try again."


def uploaded(request: HttpRequest) -> bytes:
    """A form's file, or else what was pasted into it."""
    file = request.FILES.get("file")
    return file.read() if file else request.POST.get("text", "").encode()


def as_utf8(data: bytes) -> bytes:
    """A large file that already is UTF-8 is not decoded."""
    if _encoding(data) in ("ascii", "utf-8", "utf-8-sig"):
        return data.removeprefix(codecs.BOM_UTF8)
    return as_text(data).encode()


def as_text(data: bytes) -> str:
    try:
        text = data.decode(_encoding(data))
    except UnicodeDecodeError as error:
        raise BadInput(f"The file is damaged at byte {error.start}. {SAVE_AS}") from None
    if "\x00" in text:
        raise BadInput(f"This is not a text file. {SAVE_AS}")
    # Joined files keep their marks, and DOS ends a file with Ctrl-Z.
    text = re.sub("\r\n?", "\n", text.replace("\ufeff", "").rstrip("\x1a"))
    # What is copied from a chat may come in a code block. Its lines keep their numbers.
    fenced = FENCED.fullmatch(text)
    return fenced[1] if fenced else text


def _encoding(data: bytes) -> str:
    found = chardet.detect(
        data,
        max_bytes=EXAMINED,
        include_encodings=ENCODINGS,
        no_match_encoding=None,
        compat_names=False,
    )
    if found["encoding"] is None:
        raise BadInput(f"This file can't be read as text. {SAVE_AS}")
    return found["encoding"]
