"""Merging a long text that two people edit at once. Where they collide, both are kept."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from difflib import SequenceMatcher
from typing import NamedTuple

from rules.values.model import Json, Path

LINES, WORDS = re.compile(r"[^\n]+\n*|\n+"), re.compile(r"\w+|\W")
MOST_PAIRS = 4_000_000
"""Comparing is quadratic and holds the campaign's lock, so a vast rewrite counts as one edit."""


@dataclass(frozen=True)
class Origin:
    """What an edit of a text started from."""

    text: str
    unanswered: tuple[str, ...] = ()
    """Saves since then, oldest first, which may or may not have been stored."""


class _Edit(NamedTuple):
    start: int
    end: int
    text: str


def merge_texts(patch: Json, stored: Json, origins: Mapping[Path, Origin]) -> Json:
    """The patch, with each text that has an origin merged into the one that is stored."""
    for (key, *deeper), origin in origins.items():
        if key not in patch:
            continue
        given, held = patch[key], stored.get(key)
        if deeper and isinstance(given, dict) and isinstance(held, dict):
            patch = patch | {key: merge_texts(given, held, {tuple(deeper): origin})}
        elif not deeper and isinstance(given, str | None) and isinstance(held, str):
            patch = patch | {key: merge_text(origin, given or "", held)}
    return patch


def merge_text(origin: Origin, typed: str, stored: str) -> str:
    # A browser has only one kind of line break.
    theirs = re.sub(r"\r\n?", "\n", stored)
    landed = (each for each in reversed(origin.unanswered) if _holds(theirs, origin.text, each))
    base = next(landed, origin.text)
    if typed == base:
        return stored
    return "".join(_settled(*passage) for passage in _passages(base, typed, theirs))


def _holds(stored: str, base: str, sent: str) -> bool:
    """Whether every edit from `base` to `sent` is in the stored text."""
    return all(
        mine == old or (theirs != old and mine in theirs)
        for old, mine, theirs in _passages(base, sent, stored)
    )


def _settled(old: str, mine: str, theirs: str) -> str:
    if theirs == old or not theirs:
        return theirs if mine == old else mine
    if mine == old or not mine or "\n" + mine.strip("\n") + "\n" in f"\n{theirs}\n":
        return theirs
    # What carries on a line goes before what starts a new one, so sentences stay whole.
    carries_on = theirs.startswith("\n") and not mine.startswith("\n")
    first, second = (mine, theirs) if carries_on else (theirs, mine)
    apart = first.endswith("\n") or second.startswith("\n")
    return first + second if apart else f"{first}\n{second}"


def _passages(base: str, mine: str, theirs: str) -> Iterator[tuple[str, str, str]]:
    """The three texts side by side, cut wherever no edit spans the cut."""
    edits = sorted(
        (edit, side) for side, text in enumerate((mine, theirs)) for edit in _edits(base, text)
    )
    done = index = 0
    while index < len(edits):
        start, end, _ = edits[index][0]
        sides: tuple[list[_Edit], list[_Edit]] = ([], [])
        while index < len(edits):
            edit, side = edits[index]
            if edit.start >= end and (edit.start, edit.end) != (start, end):
                break
            sides[side].append(edit)
            end = max(end, edit.end)
            index += 1
        yield (base[done:start],) * 3
        left, right = (_applied(base, start, end, each) for each in sides)
        yield base[start:end], left, right
        done = end
    yield (base[done:],) * 3


def _applied(base: str, start: int, end: int, edits: Sequence[_Edit]) -> str:
    parts = []
    for edit in edits:
        parts += [base[start : edit.start], edit.text]
        start = edit.end
    return "".join(parts) + base[start:end]


def _edits(base: str, text: str) -> list[_Edit]:
    edits: list[_Edit] = []
    for edit in _differences(base, text, WORDS):
        # A rewritten phrase is one edit, though its spaces match the old ones.
        if edits and base[edits[-1].end : edit.start] == " " and edit.end > edit.start:
            last = edits.pop()
            edits.append(_Edit(last.start, edit.end, f"{last.text} {edit.text}"))
        else:
            edits.append(edit)
    return edits


def _differences(
    base: str, text: str, unit: re.Pattern[str], offset: int = 0, *, split: bool = True
) -> Iterator[_Edit]:
    old, new = unit.findall(base), unit.findall(text)
    head = shared_start(old, new)
    offset += len("".join(old[:head]))
    old, new = old[head:], new[head:]
    tail = shared_start(old[::-1], new[::-1])
    old, new = old[: len(old) - tail], new[: len(new) - tail]
    if len(old) * len(new) <= MOST_PAIRS:
        for kind, start, stop, first, last in SequenceMatcher(str.isspace, old, new).get_opcodes():
            end = offset + len("".join(old[start:stop]))
            if kind != "equal":
                yield _Edit(offset, end, "".join(new[first:last]))
            offset = end
        return
    base, text = "".join(old), "".join(new)
    if not split:
        yield _Edit(offset, offset + len(base), text)
        return
    # Too many words, so only those of the lines that differ are compared.
    for start, end, lines in _differences(base, text, LINES, split=False):
        yield from _differences(base[start:end], lines, WORDS, offset + start, split=False)


def shared_start(old: Sequence[str], new: Sequence[str]) -> int:
    """How many items both start with."""
    differing = (at for at, (a, b) in enumerate(zip(old, new, strict=False)) if a != b)
    return next(differing, min(len(old), len(new)))
