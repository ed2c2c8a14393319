"""Characters as people keep them in notes: their names, their headings, and where each ends."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace

from rules.values import limits
from rules.values.refusals import BadInput
from transfer.sheets.givens import FoundCharacter, Given
from transfer.sheets.readers.grids import tidied
from transfer.sheets.readers.pieces import (
    LABELLED,
    LONGEST_PIECE,
    MOST_PIECES,
    MOST_WORDS,
    NO_RATING,
    SEPARATOR,
    givens_in,
    slot_labelled,
)
from transfer.sheets.readers.ratings import is_rating
from transfer.sheets.vocabulary import NAME, Slot, Vocabulary, label_key

A_WHOLE_SHEET = 18
"""Traits."""
HEADING = Slot("Heading", ("heading",), "words")
# A part of one sheet that gives some ratings again.
SECTIONS = frozenset(
    (
        *("freebie", "freebies", "bonus", "experience", "xp", "spent", "creation", "points"),
        *("form", "advancement", "changes", "temporary", "starting", "combat", "totals"),
    )
)

BULLET = re.compile(r"^(?:[#>]+ ?|[-–—•*·+] +|\d{1,2}[.)] +)+")
EMPHASIS = re.compile(r"(?<![*\w])(\*\*?|__)(\w[^*_]{0,200}?)\1(?!\*)")
FRAME = re.compile(r"^[=~_-]{2,} *([^=~]+?) *[=~_-]{2,}$|^\[([^\[\]]+)\]$")
GAP_BEFORE_LABEL = re.compile(r"(?<=[^\s:])  +(?=[\w'\u2019-]{1,30}(?: [\w'\u2019-]{1,30}){0,2}:)")
BUDGET = re.compile(r" *[(\[](?:\W|\d|primary|secondary|tertiary|dots|points|pts)*[)\]]:?$", re.I)


@dataclass(frozen=True)
class Line:
    place: str
    text: str
    apart: bool
    """A blank line stands before it, or the start of the text."""
    marked: bool
    """As a heading, in Markdown."""
    raw: str


Read = tuple[Line, list[Given]]


def read_pasted(vocabulary: Vocabulary, lines: Iterable[tuple[str, str]]) -> list[FoundCharacter]:
    """Each line comes after its place."""
    characters = []
    for first, *rest in _characters(vocabulary, _read(vocabulary, _lines(vocabulary, lines))):
        read = [first, *rest]
        if naming := next(
            (each for _, givens in read for each in givens if each.slot is NAME), None
        ):
            name = naming.value
        else:
            name, opening = _name_in(vocabulary, *first)
            read[0] = first[0], opening
        givens = [
            replace(each, slot="The character already has a name.") if each.slot is NAME else each
            for each in _grouped(vocabulary, _listed(vocabulary, read))
            if not (naming and each.slot is NAME and each.value == name)
        ]
        characters.append(FoundCharacter(first[0].place, name, givens))
    return characters


def numbered(text: str) -> Iterator[tuple[str, str]]:
    return ((f"line {number}", line) for number, line in enumerate(text.split("\n"), 1))


def _lines(vocabulary: Vocabulary, written: Iterable[tuple[str, str]]) -> list[Line]:
    lines: list[Line] = []
    apart, count = True, 0
    for place, each in written:
        spaced = re.sub(r"[^\S\t]", " ", tidied(each)).strip()
        text = EMPHASIS.sub(r"\2", BULLET.sub("", spaced)).strip("| \t")
        text = re.sub("  +", " ", GAP_BEFORE_LABEL.sub("\t", text))
        if len(text) <= LONGEST_PIECE:
            text = FRAME.sub(r"\1\2", text)
        if (count := count + bool(text)) > MOST_PIECES:
            raise BadInput(f"That holds more than {MOST_PIECES:,} lines and values. Split it up.")
        if lines and (paired := _paired(vocabulary, lines[-1].text, text)):
            lines[-1] = replace(lines[-1], text=paired, raw=paired)
        elif any(map(str.isalnum, text)) or (len(text) < 20 and "●" in text):
            lines.append(
                Line(place, text, apart, spaced.startswith("#"), re.sub("  +", " ", spaced))
            )
        apart = not any(map(str.isalnum, text))
    return lines


def _paired(vocabulary: Vocabulary, above: str, below: str) -> str:
    """A line of traits with their ratings on the next, as one line."""
    if max(len(above), len(below)) > LONGEST_PIECE or below.startswith("***"):
        return ""
    for split in (SEPARATOR.split, str.split):
        names, ratings = ([each.strip() for each in split(line)] for line in (above, below))
        if not ratings or len(names) != len(ratings) or not all(map(is_rating, ratings)):
            continue
        if all(map(vocabulary.knows, names)):
            return ", ".join(map("{} {}".format, names, ratings))
    return ""


def _read(vocabulary: Vocabulary, lines: list[Line]) -> Iterator[Read]:
    prose: Slot | None = None
    for line in lines:
        place, text = line.place, line.text
        # Only the label's own colon is made narrow, so that notes stay as they were typed.
        labelled = LABELLED.fullmatch(text.replace("\uff1a", ":", 1))
        slot = slot_labelled(vocabulary, labelled[1] if labelled else text[:LONGEST_PIECE])
        if line.apart or line.marked or slot is NAME:
            prose = None
        if slot and slot.long:
            prose = slot
            yield line, [Given(place, text, slot, labelled[2])] if labelled and labelled[2] else []
        elif prose and (prose.path == ("notes",) or not _has_a_place(vocabulary, line)):
            yield line, [Given(place, line.raw, prose, line.raw)]
        elif vocabulary.is_heading(title := BUDGET.sub("", text[:LONGEST_PIECE])):
            yield line, [Given(place, text, HEADING, title.removesuffix(":"))]
        elif line.marked and not _has_a_place(vocabulary, line):
            yield line, [Given(place, text, NO_RATING, text, group=text)]
        else:
            prose = None
            yield line, givens_in(vocabulary, text, place)


def _has_a_place(vocabulary: Vocabulary, line: Line) -> bool:
    givens = givens_in(vocabulary, line.text, line.place)
    return any(isinstance(given.slot, Slot) and not given.slot.new for given in givens)


def _listed(vocabulary: Vocabulary, read: list[Read]) -> Iterator[Given]:
    """Under a line such as `Merits`, each is a merit, up to a gap or something that is known."""
    listing: Slot | None = None
    entries = 0
    for line, givens in read:
        title = vocabulary.exactly(line.text)
        known = any(isinstance(each.slot, Slot) and not each.slot.new for each in givens)
        names = [name.strip() for name in SEPARATOR.split(line.text)]
        if title and title.kind == "gear":
            listing, entries = title, 0
        elif (
            listing
            and not (known or line.marked or (line.apart and entries) or line.text.endswith(":"))
            and all(len(name.split()) <= MOST_WORDS + 2 for name in names)
        ):
            entries += 1
            yield from (Given(line.place, name, listing, name, listing.label) for name in names)
        else:
            listing = None
            yield from givens


def _grouped(vocabulary: Vocabulary, givens: Iterable[Given]) -> Iterator[Given]:
    """Each with its heading, which holds until the next one or until a skill that the sheet has."""
    group = ""
    for given in givens:
        slot = given.slot
        listed = isinstance(slot, Slot) and not slot.new and vocabulary.is_skill(slot)
        titled = given.group == given.text or given.text.endswith(":") or given.text.count(" ") < 2
        if slot is HEADING or (slot == NO_RATING and titled):
            group = given.value.removesuffix(":")
        elif listed and not vocabulary.heads_skills(group):
            group = ""
        if slot is not HEADING:
            yield replace(given, group=given.group or group)


def _name_in(vocabulary: Vocabulary, line: Line, givens: list[Given]) -> tuple[str, list[Given]]:
    """The name that a character's first line begins with, if any, and the rest of the line."""
    first = givens[0]
    if isinstance(first.slot, Slot) and not first.slot.new:
        return "", givens
    if parts := re.fullmatch(r"([^,;\d]{1,200}?)(?:: | [-–—] )(.+)", line.text[:2000]):
        rest = givens_in(vocabulary, parts[2], line.place)
        if rest and isinstance(rest[0].slot, Slot) and not vocabulary.is_heading(parts[1]):
            return parts[1], rest
    if any(map(vocabulary.is_heading, SEPARATOR.split(line.text[:LONGEST_PIECE]))):
        return "", givens
    titled = first.slot == NO_RATING or (
        first.label and ":" not in first.text and not is_rating(first.value)
    )
    if titled and len(first.text) <= limits.NAME:
        return first.text.removesuffix(":"), givens[1:]
    return "", givens


def _traits(read: Iterable[Read]) -> set[str]:
    slots = (given.slot for _, givens in read for given in givens if isinstance(given.slot, Slot))
    return {slot.label.casefold() for slot in slots if slot.kind == "rating"}


def _characters(vocabulary: Vocabulary, read: Iterable[Read]) -> Iterator[list[Read]]:
    """The next starts at a second `Name:`. One `Name:` alone is one character."""
    parts: list[list[Read]] = [[]]
    named, pieces = False, 0
    for line, givens in read:
        if (pieces := pieces + len(givens)) > MOST_PIECES:
            raise BadInput(f"That holds more than {MOST_PIECES:,} lines and values. Split it up.")
        naming = any(given.slot is NAME for given in givens)
        if naming and named:
            parts.append([])
        if givens:
            parts[-1].append((line, givens))
        named |= naming
    for part in filter(None, parts):
        yield from [part] if named and not parts[1:] else _by_bare_names(vocabulary, part)


def _by_bare_names(vocabulary: Vocabulary, lines: list[Read]) -> Iterator[list[Read]]:
    """A name after a blank line starts a character, if many traits are then given again."""
    starts = [
        at
        for at, (line, givens) in enumerate(lines)
        if at
        and line.apart
        and (name := _name_in(vocabulary, line, givens)[0])
        and not SECTIONS.intersection(label_key(name).split())
        and not vocabulary.knows(name)
    ]
    begun, traits = 0, _traits(lines[: starts[0]] if starts else [])
    for start, end in zip(starts, [*starts[1:], len(lines)], strict=False):
        block = _traits(lines[start:end])
        again = len(block & traits)
        if again and 2 * again >= len(block) and 3 * again >= min(len(traits), A_WHOLE_SHEET):
            yield lines[begun:start]
            begun, traits = start, set()
        traits |= block
    yield lines[begun:]
