"""The values on one line, or in one cell: `Strength 3, Dex: 2, Melee ●●●○○`."""

import re
from collections.abc import Iterator
from dataclasses import replace

from rules.values.refusals import BadInput
from transfer.sheets.givens import Given
from transfer.sheets.readers.ratings import EMPTY, FULL, RATING, is_rating
from transfer.sheets.vocabulary import NAME, NO_PLACE, Slot, Vocabulary

MOST_PIECES = 5_000
LONGEST_PIECE = 300
MOST_WORDS = 4
NO_RATING = "It has no rating."
BRACKETS = "The rating is read, but not what is in the brackets."
NOT_OWN = "These may not be the character's own ratings."
NAME_LABELS = ("name", "character", "character name", "pc")
SMALL_WORDS = frozenset(
    (
        *("a", "an", "at", "by", "for", "from", "has", "in", "is", "of", "on", "than", "the", "to"),
        *("was", "with", "aged"),
    )
)

FULL_WIDTH = str.maketrans("\uff1a\uff1d\uff0c\uff1b\u3001", ":=,;,")
SEPARATOR = re.compile(r"[,;|\t](?![^()]{0,80}\))")
LABELLED = re.compile(r"([^:=\t|]{1,60}?) *(?:[:=\t|]| [-–—] )[ \t|]*(.*)")
# `Arcana:Curses` has no space after its colon, and is one name.
INTRODUCED = re.compile(r"([^:\d]{1,60}?) *: +(.+)")
NEXT_LABEL = re.compile(r"(?:^| )([^\W\d]+):(?: |$)")
RATED = re.compile(
    rf"[ /·•&]*+(?:and )?(?P<name>.+?)(?>(?:[ :=.…_–—]|(?<! )-|-(?= ))*)"
    rf"(?P<rating>{RATING})(?: ?\((?P<aside>[^()]+)\))?\.?(?:(?= |/|$)|(?<=[{FULL}{EMPTY})]))"
)
WITH_ASIDE = re.compile(rf"({RATING}) *(?:\(([^()]+)\)|[-–—] +([^()\d]+))")
RATING_FIRST = re.compile(rf"(?P<rating>{RATING}) +(?P<name>\D+)")


def givens_in(vocabulary: Vocabulary, line: str, place: str) -> list[Given]:
    pieces = [piece.strip(' "“”') for piece in SEPARATOR.split(line.translate(FULL_WIDTH))]
    if len(pieces) > MOST_PIECES:
        raise BadInput(f"That is too much for one sheet, in {place}.")
    givens: list[Given] = []
    group, wording = "", False
    for piece in (
        part for each in _rejoined(vocabulary, pieces) for part in _parts(vocabulary, each)
    ):
        labelled = LABELLED.fullmatch(piece)
        slot = slot_labelled(vocabulary, labelled[1]) if labelled else None
        if labelled and slot and not slot.numeric:
            givens.append(Given(place, piece, slot, labelled[2], labelled[1]))
            wording = True
            continue
        if labelled and not slot and vocabulary.is_heading(labelled[1]):
            piece, group, wording = labelled[2], labelled[1], False
        rated = rated_in(vocabulary, piece, place)
        if rated and _borrowed(vocabulary, piece, rated):
            return [Given(place, line, NOT_OWN, line)]
        if rated and not (wording and _goes_on_with(givens[-1], rated)):
            givens += (replace(each, group=group) for each in rated)
            wording = False
        elif labelled and piece == labelled[0] and not rated:
            if labelled[2]:
                givens.append(Given(place, piece, slot or NO_PLACE, labelled[2], labelled[1]))
            wording = bool(labelled[2]) and not slot
        elif wording:
            givens[-1:] = _continued(givens[-1], piece, line)
        elif any(map(str.isalnum, piece)) and not vocabulary.is_heading(piece):
            givens.append(Given(place, piece, NO_RATING, piece, group=group))
    if givens and all(given.slot == NO_RATING for given in givens):
        return [replace(givens[0], text=line, value=line)]
    return givens


def slot_labelled(vocabulary: Vocabulary, label: str) -> Slot | None:
    return NAME if label.strip().casefold() in NAME_LABELS else vocabulary.exactly(label)


def _rejoined(vocabulary: Vocabulary, pieces: list[str]) -> list[str]:
    """Two columns of a spreadsheet give a name and its value as separate pieces."""
    joined: list[str] = []
    for piece in filter(None, pieces):
        last = joined[-1] if joined else ""
        slot = slot_labelled(vocabulary, last[:LONGEST_PIECE])
        if last and is_rating(piece) and not (slot and not slot.numeric):
            joined[-1] += f"{',' if last[-1].isdigit() else ' '}{piece}"
        elif (
            aside := len(piece) <= LONGEST_PIECE and WITH_ASIDE.fullmatch(piece)
        ) and _awaits_rating(vocabulary, last):
            joined[-1] += f" {aside[1]} ({aside[2] or aside[3]})"
        elif ":" not in piece and (last.endswith(":") or (slot and not slot.numeric)):
            joined[-1] = f"{last.removesuffix(':')}: {piece}"
        else:
            joined.append(piece)
    return joined


def _awaits_rating(vocabulary: Vocabulary, piece: str) -> bool:
    slot = vocabulary.rated(piece[:LONGEST_PIECE])
    return isinstance(slot, Slot) and slot.numeric and not slot.new and not RATED.match(piece)


def _parts(vocabulary: Vocabulary, piece: str) -> Iterator[str]:
    """Words run on into the next label in `Name: Ann Clan: Brujah`, or into the first trait."""
    while (labelled := INTRODUCED.fullmatch(piece[:LONGEST_PIECE])) and not piece[LONGEST_PIECE:]:
        slot, start = slot_labelled(vocabulary, labelled[1]), labelled.start(2)
        if (slot and (slot.numeric or slot.long)) or vocabulary.is_heading(labelled[1]):
            break
        label = NEXT_LABEL.search(labelled[2])
        words = re.finditer(r"(?<= )\S", labelled[2][: label.start(1) + 1 if label else None])
        starts = (word.start() for word in words if slot or label)
        known = (at for at in starts if _begins_known(vocabulary, labelled[2][at:]))
        if (end := next(known, label.start(1) if label else None)) is None:
            break
        yield piece[: start + end].strip()
        piece = piece[start + end :]
    yield piece


def _begins_known(vocabulary: Vocabulary, text: str) -> bool:
    label, rated = LABELLED.fullmatch(text), RATED.match(text)
    return bool(
        (label and slot_labelled(vocabulary, label[1]))
        or (rated and vocabulary.knows(rated["name"]))
    )


def _borrowed(vocabulary: Vocabulary, piece: str, rated: list[Given]) -> bool:
    """As in `Punch: Strength (3) + Brawl (2)`, `Claws: Str +1` or `Crinos: Strength 7`."""
    introduced = INTRODUCED.fullmatch(piece)
    if introduced and (rest := RATED.match(introduced[2])) and vocabulary.knows(rest["name"]):
        return True
    return any("+" in given.label.rstrip("+") for given in rated)


def _goes_on_with(last: Given, rated: list[Given]) -> bool:
    """In `Merits: Ambidextrous 1, Iron Will 3`, the second is a merit too.

    And in `Money: 5 gold, 3 silver`, nobody has a skill in silver.
    """
    listing = isinstance(last.slot, Slot) and (
        last.slot.kind == "gear" or rated[0].text[0].isdigit()
    )
    return listing and not any(isinstance(each.slot, Slot) and not each.slot.new for each in rated)


def _continued(last: Given, piece: str, line: str) -> list[Given]:
    if isinstance(last.slot, Slot) and last.slot.kind == "gear":
        return [last, replace(last, text=piece, value=piece)]
    one_number = last.value[-1:].isdigit() and piece[:1].isdigit()
    more = f",{piece}" if one_number and f"{last.value},{piece}" in line else f", {piece}"
    return [replace(last, text=last.text + more, value=last.value + more)]


def rated_in(vocabulary: Vocabulary, piece: str, place: str) -> list[Given]:
    """All of a piece is names with ratings, or none of it is: a sentence may hold a number."""
    if len(piece) > LONGEST_PIECE:
        return []
    found, end = [], 0
    while match := RATED.match(piece, end):
        found.append(match)
        end = match.end()
    if piece[end:].strip():
        found = list(filter(None, [RATING_FIRST.fullmatch(piece)]))
    names = [match["name"].partition(" (")[0].split() for match in found]
    if any(not 0 < len(words) <= MOST_WORDS or words[-1] in SMALL_WORDS for words in names):
        return []
    return [given for match in found for given in _trait(vocabulary, match, place)]


def _trait(vocabulary: Vocabulary, match: re.Match[str], place: str) -> Iterator[Given]:
    name, text = " ".join(match["name"].split()), match[0].strip()
    aside = match.groupdict().get("aside")
    stem, _, inside = name.partition(" (")
    if inside.endswith(")") and not vocabulary.exactly(name) and vocabulary.knows(stem):
        name, aside = stem, ", ".join(filter(None, (inside[:-1], aside)))
    slot = vocabulary.rated(name)
    if re.search(r"\d[.,]?$", name) and not vocabulary.exactly(name):
        slot = "That is not a whole number."
    yield Given(place, text, slot, match["rating"], name)
    if isinstance(slot, Slot) and aside:
        yield Given(place, text, BRACKETS, aside, f"{name} ({aside})", entry={"trait": name})
