"""How to get from one large JSON value to another that is much like it.

    []                          take the key away
    [value]                     put this value there
    {key: patch}                patch these keys of an object, or these places of a list
    [length, [start, end, part], ...]
                                in a text or list of this length, put each part for its stretch

A long patch is kept deflated, as base64 text. One from a file may be anything at all.
"""

import base64
import string
import zlib
from collections.abc import Iterator
from typing import Any

import msgspec

Splice = tuple[int, int, Any]

LONG_TEXT = 200
LONG_PATCH = 300
LARGEST_PATCH = 16 * 1024 * 1024
# An import renames ids, so no splice may begin or end inside one.
ID_LETTERS = frozenset(string.hexdigits + "-")
ID_LENGTH = 36
SPLITS = 6


class DamagedPatch(ValueError):
    """It is no patch, or not one for this value."""


def is_long_text(value: object) -> bool:
    return isinstance(value, str) and len(value) > LONG_TEXT


def patch_between(have: Any, want: Any) -> Any:
    if isinstance(have, dict) and isinstance(want, dict):
        return {key: [] for key in have if key not in want} | {
            key: patch_between(have[key], value) if key in have else [value]
            for key, value in want.items()
            if key not in have or have[key] != value
        }
    if isinstance(have, list) and isinstance(want, list) and have and want:
        if len(have) != len(want):
            return [len(have), *map(list, _splices(have, want))]
        return {
            str(place): patch_between(ours, theirs)
            for place, (ours, theirs) in enumerate(zip(have, want, strict=True))
            if ours != theirs
        }
    if isinstance(have, str) and is_long_text(want) and have != want:
        return [len(have), *map(list, _splices(have, want))]
    return [want]


def _splices(have: Any, want: Any, offset: int = 0, splits: int = SPLITS) -> Iterator[Splice]:
    """Trims what both ends share, then splits at a stretch that both have: linear, if not least."""
    if have == want:
        return
    head = _shared(have, want)
    tail = _shared(have[head:][::-1], want[head:][::-1])
    have, want = have[head : len(have) - tail], want[head : len(want) - tail]
    offset += head
    if splits and (meeting := _meeting(have, want)):
        ours, theirs = meeting
        yield from _splices(have[:ours], want[:theirs], offset, splits - 1)
        yield from _splices(have[ours:], want[theirs:], offset + ours, splits - 1)
    else:
        yield offset, offset + len(have), want


def _shared(one: Any, other: Any) -> int:
    """How long a start they have in common."""
    low, high = 0, min(len(one), len(other))
    while low < high:
        middle = (low + high + 1) // 2
        low, high = (middle, high) if one[low:middle] == other[low:middle] else (low, middle - 1)
    return _outside_an_id(one, low) if isinstance(one, str) else low


def _outside_an_id(text: str, place: int) -> int:
    """The nearest place at or before this one that cuts no id in two."""
    for earlier in range(place, max(-1, place - ID_LENGTH - 1), -1):
        if earlier == 0 or text[earlier - 1] not in ID_LETTERS:
            return earlier
    return place


def _meeting(have: Any, want: Any) -> tuple[int, int] | None:
    """A place in each at which they agree."""
    for eighths in (4, 2, 6, 1, 3, 5, 7):
        theirs = len(want) * eighths // 8
        if isinstance(want, list):
            if want and want[theirs] in have:
                return have.index(want[theirs]), theirs
        elif is_long_text(want):
            theirs = _outside_an_id(want, theirs)
            start = max(0, theirs - 1)
            if (ours := have.find(want[start : theirs + ID_LENGTH])) >= 0:
                return ours + theirs - start, theirs
    return None


def patched(value: Any, patch: Any) -> Any:
    """A new value, which shares with the old one what the patch leaves alone."""
    match patch, value:
        case [whole], _:
            return whole
        case dict(), dict():
            kept = {key: each for key, each in value.items() if patch.get(key) != []}
            changed = {key: part for key, part in patch.items() if part != []}
            return kept | {key: patched(value.get(key), part) for key, part in changed.items()}
        case dict(), list():
            items = list(value)
            for key, part in patch.items():
                if not (key.isdecimal() and len(key) < 10 and int(key) < len(items)):
                    raise DamagedPatch
                items[int(key)] = patched(items[int(key)], part)
            return items
        case [length, *splices], str() | list() if length == len(value):
            return _spliced(value, splices)
    raise DamagedPatch


def _spliced(value: Any, splices: list[Any]) -> Any:
    parts: list[Any] = []
    done = 0
    for splice in splices:
        match splice:
            case [int(start), int(end), part] if type(part) is type(
                value
            ) and done <= start <= end <= len(value):
                parts += (value[done:start], part)
                done = end
            case _:
                raise DamagedPatch
    parts.append(value[done:])
    return "".join(parts) if isinstance(value, str) else [item for part in parts for item in part]


def packed(patch: Any) -> Any:
    text = msgspec.json.encode(patch)
    if len(text) <= LONG_PATCH:
        return patch
    return base64.b64encode(zlib.compress(text)).decode()


def inflated(text: str) -> bytes:
    """The JSON of a patch that was packed."""
    inflater = zlib.decompressobj()
    try:
        data = inflater.decompress(base64.b64decode(text, validate=True), LARGEST_PATCH)
    except (ValueError, zlib.error):
        raise DamagedPatch from None
    if not inflater.eof:
        raise DamagedPatch
    return data


def unpacked(stored: Any) -> Any:
    return msgspec.json.decode(inflated(stored)) if isinstance(stored, str) else stored
