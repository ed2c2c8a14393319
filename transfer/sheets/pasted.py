"""Characters as people keep them in notes: `Strength 3, Dex: 2, Melee ●●●○○`."""

import re
import unicodedata
from collections.abc import Iterator
from dataclasses import dataclass, field, replace

from rules.values import limits
from rules.values.refusals import BadInput
from transfer.sheets.drafts import Given
from transfer.sheets.ratings import RATING
from transfer.sheets.vocabulary import Slot, Vocabulary

MOST_PIECES = 5_000
LONGEST_PIECE = 300
MOST_WORDS = 4
NAME = Slot("Name", ("name",), "words")
NO_RATING = "It has no rating."
NAME_LABELS = ("name", "character", "character name")
SMALL_WORDS = frozenset(
    (
        *("a", "an", "at", "by", "for", "from", "has", "in", "is", "of", "on", "than", "the", "to"),
        *("was", "with", "aged"),
    )
)

BULLET = re.compile(r"^(?:[#>]+ ?|[-–—•*·+] +|\d{1,2}[.)] +)+")
EMPHASIS = re.compile(r"(\*\*?|__)(\w[^*_]{0,200}?)\1(?!\*)")
SEPARATOR = re.compile(r"[,;|\t，；、](?![^()]{0,80}\))")
LABELLED = re.compile(r"([^:=：＝\t|]{1,60}?) *(?:[:=：＝\t|]| [-–—] )[ \t|]*(.*)")
NAME_CELL = re.compile(r'"?(name)"? *[,;] *"?([^,;"]+)"?[,;]*', re.IGNORECASE)
RATED = re.compile(
    rf"[ /·•&]*+(?:and )?(?P<name>.+?)(?>(?:[ :=：＝.…_–—]|(?<! )-|-(?= ))*)"
    rf"(?P<rating>{RATING})(?P<aside> ?\([^()\d]+\))?\.?(?= |/|$)"
)
RATING_FIRST = re.compile(rf"(?P<rating>{RATING}) +(?P<name>\D+)")


@dataclass
class Pasted:
    """One character's part of the text."""

    place: str
    name: str = ""
    givens: list[Given] = field(default_factory=list)


def givens_in(vocabulary: Vocabulary, line: str, place: str) -> Iterator[Given]:
    """The values on a line, or in a table's cell."""
    pieces = [piece.strip(' "“”') for piece in SEPARATOR.split(line)]
    if len(pieces) > MOST_PIECES:
        raise BadInput(f"That is too much for one sheet, in {place}.")
    gear: Slot | None = None
    for piece in _rejoined(pieces):
        labelled = LABELLED.fullmatch(piece)
        slot = _labelled(vocabulary, labelled[1]) if labelled else None
        if labelled and slot and slot.kind in ("words", "flag", "gear"):
            gear = slot if slot.kind == "gear" else None
            yield Given(place, piece, slot, labelled[2])
            continue
        if labelled and not slot and vocabulary.is_heading(labelled[1]):
            piece, gear = labelled[2], None
        if rated := _rated(vocabulary, piece, place):
            yield from rated
        elif gear:
            yield Given(place, piece, gear, piece)
        elif any(map(str.isalnum, piece)) and not vocabulary.is_heading(piece):
            yield Given(place, piece, NO_RATING)


def _labelled(vocabulary: Vocabulary, label: str) -> Slot | None:
    return NAME if label.strip().casefold() in NAME_LABELS else vocabulary.exactly(label)


def _rejoined(pieces: list[str]) -> list[str]:
    """Two columns of a spreadsheet give a name and its rating as separate pieces."""
    joined: list[str] = []
    for piece in filter(None, pieces):
        if joined and len(piece) < LONGEST_PIECE and re.fullmatch(RATING, piece):
            joined[-1] += f"{',' if joined[-1][-1].isdigit() else ' '}{piece}"
        else:
            joined.append(piece)
    return joined


def _rated(vocabulary: Vocabulary, piece: str, place: str) -> list[Given]:
    """All of a piece is names with ratings, or none of it is: a sentence may hold a number."""
    if len(piece) > LONGEST_PIECE:
        return []
    found, end = [], 0
    while match := RATED.match(piece, end):
        found.append(match)
        end = match.end()
    if piece[end:].strip():
        found = list(filter(None, [RATING_FIRST.fullmatch(piece)]))
    names = [match["name"].split() for match in found]
    if any(not 0 < len(words) <= MOST_WORDS or words[-1] in SMALL_WORDS for words in names):
        return []
    return [given for match in found for given in _trait(vocabulary, match, place)]


def _trait(vocabulary: Vocabulary, match: re.Match[str], place: str) -> Iterator[Given]:
    name, text, aside = " ".join(match["name"].split()), match[0].strip(), match.groupdict()
    stem, bracket, _ = name.partition(" (")
    specialty = bool(bracket and vocabulary.exactly(stem))
    slot = vocabulary.rated(stem if specialty else name)
    if re.search(r"\d[.,]?$", name):
        slot = "That is not a whole number."
    yield Given(place, text, slot, match["rating"])
    if isinstance(slot, Slot) and (specialty or aside.get("aside")):
        yield Given(place, text, "The rating is read. The sheet has no place for the brackets.")


def _lines(vocabulary: Vocabulary, text: str) -> Iterator[tuple[list[Given], bool]]:
    """Each line's values, and whether a blank line or the start of the text stands before it."""
    apart, notes = True, None
    for number, raw in enumerate(text.split("\n"), 1):
        place, tidy = f"line {number}", re.sub(r"[^\S\t]+", " ", raw).strip()
        line = EMPHASIS.sub(r"\2", BULLET.sub("", tidy)).strip("| \t")
        if not any(map(str.isalnum, line)):
            apart, notes = True, None
            continue
        labelled = LABELLED.fullmatch(line) or NAME_CELL.fullmatch(line)
        slot = _labelled(vocabulary, labelled[1] if labelled else line)
        rest = labelled[2] if labelled else ""
        if slot and slot.path == ("notes",):
            notes = slot
            yield [Given(place, line, slot, rest)] if rest else [], apart
        elif slot is NAME and rest and not re.search(r"[,;|\t].*(?:[:=\d●•])", rest):
            notes = None
            yield [Given(place, line, NAME, rest)], apart
        elif notes:
            yield [Given(place, tidy, notes, tidy)], apart
        else:
            yield _whole_if_prose(line, list(givens_in(vocabulary, line, place))), apart
        apart = False


def _whole_if_prose(line: str, givens: list[Given]) -> list[Given]:
    if givens and all(given.slot == NO_RATING for given in givens):
        return [replace(givens[0], text=line)]
    return givens


def _name_in(vocabulary: Vocabulary, line: list[Given]) -> tuple[str, list[Given]]:
    """The name that a character's first line begins with, if any, and the rest of the line."""
    first = line[0]
    parts = re.fullmatch(r"(.+?)(?:: | [-–—] )(.+)", first.text[:LONGEST_PIECE])
    if parts and not (isinstance(first.slot, Slot) and not first.slot.new):
        rated = _rated(vocabulary, parts[2], first.place)
        return (parts[1], rated + line[1:]) if rated else ("", line)
    if first.slot == NO_RATING and len(first.text) <= limits.NAME:
        return first.text.removesuffix(":"), line[1:]
    return "", line


def _traits(givens: list[Given]) -> set[str]:
    slots = (given.slot for given in givens if isinstance(given.slot, Slot))
    return {slot.label.casefold() for slot in slots if slot.kind == "rating"}


def _parts(vocabulary: Vocabulary, text: str) -> list[list[list[Given]]]:
    """The lines of each character.

    The next starts at a second `Name:`, or at a name after a blank line once a trait is repeated.
    """
    parts: list[list[list[Given]]] = [[]]
    traits: set[str] = set()
    named, maybe_next, pieces = False, 0, 0
    for givens, apart in _lines(vocabulary, text):
        if (pieces := pieces + max(1, len(givens))) > MOST_PIECES:
            raise BadInput(f"That holds more than {MOST_PIECES:,} lines and values. Split it up.")
        if not givens:
            continue
        lines, naming = parts[-1], any(given.slot is NAME for given in givens)
        if apart and _name_in(vocabulary, givens)[0]:
            maybe_next = len(lines)
        if naming and named:
            parts.append([])
            traits, maybe_next = set(), 0
        elif maybe_next and traits & _traits(givens):
            parts[-1:] = [lines[:maybe_next], lines[maybe_next:]]
            traits = {trait for line in parts[-1] for trait in _traits(line)}
            named, maybe_next = False, 0
        parts[-1].append(givens)
        traits |= _traits(givens)
        named |= naming
    return [lines for lines in parts if lines]


def read_pasted(vocabulary: Vocabulary, text: str) -> list[Pasted]:
    clean = re.sub("[\u200b\u2060\ufe0f\xad]", "", unicodedata.normalize("NFC", text))
    characters = []
    for first, *rest in _parts(vocabulary, clean):
        later = [given for line in rest for given in line]
        names = [given.value for given in first + later if given.slot is NAME]
        name, opening = (names[0], first) if names else _name_in(vocabulary, first)
        givens = [given for given in opening + later if given.slot is not NAME]
        characters.append(Pasted(first[0].place, name, givens))
    return characters
