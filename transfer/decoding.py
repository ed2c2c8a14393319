"""A file's bytes as text, in whichever encoding an editor or a spreadsheet saved them."""

import codecs
import re

from django.http import HttpRequest

from rules.values.refusals import BadInput

# UTF-32's mark begins with UTF-16's, so it is tried first.
MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
    (codecs.BOM_UTF8, "utf-8-sig"),
)
FENCED = re.compile(r"```\w*(\n.*)```\s*+", re.DOTALL)
SAVE_AS = "Save the file as UTF-8 and try again."
# What another code page looks like when read as Windows-1252: a word all of accents, or a symbol
# or an accented capital inside a word.
NOT_WESTERN = re.compile("[\xc0-\xff]{4}|[a-z][ŠŒŽŸ‚ƒ„†‡ˆ‰‹˜›¡-¬¯-³¹-¿][a-z]|[a-z][ŠŒŽŸ]")


def uploaded(request: HttpRequest) -> bytes:
    """A form's file, or else what was pasted into it."""
    file = request.FILES.get("file")
    return file.read() if file else request.POST.get("text", "").encode()


def as_utf8(data: bytes) -> bytes:
    """A large file that already is UTF-8 is not decoded."""
    if _encoding(data) in ("utf-8", "utf-8-sig"):
        return data.removeprefix(codecs.BOM_UTF8)
    return as_text(data).encode()


def as_text(data: bytes) -> str:
    encoding = _encoding(data)
    try:
        text = data.decode(encoding)
    except UnicodeDecodeError as error:
        if encoding != "utf-8":
            raise BadInput(f"The file is damaged at byte {error.start}. {SAVE_AS}") from None
        text = _western(data)
    if "\x00" in text:
        raise BadInput("This is not a text file.")
    # Joined files keep their marks, and DOS ends a file with Ctrl-Z.
    text = re.sub("\r\n?", "\n", text.replace("\ufeff", "").rstrip("\x1a"))
    # What is copied from a chat may come in a code block. Its lines keep their numbers.
    fenced = FENCED.fullmatch(text)
    return fenced[1] if fenced else text


def _encoding(data: bytes) -> str:
    for mark, encoding in MARKS:
        if data.startswith(mark):
            return encoding
    even, odd = data[0:200:2].count(0), data[1:200:2].count(0)
    if max(even, odd) * 4 > len(data[:200]):
        return "utf-16-le" if odd > even else "utf-16-be"
    return "utf-8"


def _western(data: bytes) -> str:
    text = data.decode("cp1252", errors="replace")
    if doubt := re.search("\ufffd|[ÂÃ][\xa0-\xbf]", text) or NOT_WESTERN.search(text):
        line = text.count("\n", 0, doubt.start()) + 1
        raise BadInput(f"Line {line} is neither UTF-8 nor Windows-1252 text. {SAVE_AS}")
    return text
