"""Text as people type it. Search, names, sorting and duplicates all compare it this way.

It is done here and not by a database, as SQLite and PostgreSQL would each do it differently.
"""

import re
import unicodedata
from collections.abc import Iterable, Mapping
from typing import TypeVar

T = TypeVar("T")

# Latin, Greek and Cyrillic accents, and the optional vowels of Hebrew and Arabic. Other scripts'
# marks make different letters, as the breve does in the Cyrillic short I.
_ACCENTS = re.compile(
    "(?<!\u0438)\u0306|[\u0300-\u0305\u0307-\u036f"
    "\u0591-\u05bd\u05bf\u05c1\u05c2\u05c4\u05c5\u05c7\u0640\u064b-\u065f\u0670]"
)
_INVISIBLE = re.compile(
    "[\x00-\x08\x0e-\x1b\x7f\xad\u061c\u200b-\u200f\u202a-\u202e\u2060-\u2069\ufe00-\ufe0f\ufeff]"
)
# What no Unicode form takes apart, and what phones put in place of ' " and -.
_PLAIN = str.maketrans(
    dict(zip("øłđðħ\u0131", "olddhi", strict=True))
    | {"æ": "ae", "œ": "oe", "þ": "th"}
    | dict.fromkeys("`\u2018\u2019\u201a\u201b\u02bc\u2032", "'")
    | dict.fromkeys("\u201c\u201d\u201e\u201f«»", '"')
    | dict.fromkeys("\u2010\u2012\u2013\u2014\u2212", "-")
)


def folded(text: str) -> str:
    """Without letter case, accents, invisible characters, typographic marks or extra spaces."""
    if text.isascii() and text.isprintable():  # Most names, which a sheet compares by the hundred.
        return " ".join(text.lower().replace("`", "'").split())
    text = _INVISIBLE.sub("", text).replace("\xb4", "'")
    bare = _ACCENTS.sub("", unicodedata.normalize("NFKD", caseless(text)))
    return " ".join(unicodedata.normalize("NFC", bare.casefold().translate(_PLAIN)).split())


def caseless(text: str) -> str:
    """The first step of folding. It keeps "Zoe" and "Zoë" apart, where both already exist."""
    return " ".join(unicodedata.normalize("NFKC", text).casefold().split())


def sort_key(name: str) -> tuple[str, str]:
    return folded(name), name


def spelling(typed: str, names: Iterable[str]) -> str | None:
    """The name that was meant. Of several that fold alike, the one nearest to what was typed."""
    known = list(names)
    if typed in known:
        return typed
    for form in (str.casefold, caseless, folded):
        wanted = form(typed)
        if alike := [name for name in known if form(name) == wanted]:
            return min(alike)
    return None


def named(typed: str, by_name: Mapping[str, T]) -> T | None:
    name = spelling(typed, by_name)
    return None if name is None else by_name[name]
