"""When words after a pool's difficulty can only be its label, as in `per 7 read the runes`."""

import difflib
from collections.abc import Collection, Sequence

from rules.dice.notation.dialect import Dialect
from rules.dice.notation.habits import NOTATION
from rules.values.folding import folded

SHORTEST = 3
ALIKE, ALIKE_WITH_ITS_INITIAL = 0.8, 0.75
SMALL_WORDS = frozenset(
    (
        *("a", "an", "the", "and", "or", "then", "to", "of", "in", "on", "at", "by", "for", "up"),
        *("off", "out", "into", "it", "is", "if", "i", "me", "my", "we", "us", "he", "his", "her"),
    )
)
# Whoever types one of these may well expect it to change the roll, or who sees it.
ROLL_WORDS = (
    *("willpower", "luck", "again", "botch", "speciality", "specialty", "bonus", "penalty"),
    *("dice", "extra", "advantage", "boost", "hidden", "secret", "blind", "private"),
)


def is_label(words: Sequence[str], traits: Collection[str], dialect: Dialect) -> bool:
    """Several words, of which none is, begins or resembles a trait or an option.

    A lone word is likelier to be one of those gone wrong.
    """
    options = (word for switch in dialect.switches for word in switch.words)
    names = " ".join((*traits, *options, *dialect.abbreviations, *ROLL_WORDS))
    known = set(folded(names).replace(":", " ").split())
    typed = (folded(word).strip(".,;:!?()[]") for word in words)
    telling = [word for word in typed if word not in SMALL_WORDS]
    return len(words) > 1 and bool(telling) and not any(_may_mean(each, known) for each in telling)


def _may_mean(word: str, known: Collection[str]) -> bool:
    with_its_initial = [each for each in known if each[:1] == word[:1]]
    return bool(
        len(word) < SHORTEST
        or any(map(str.isdigit, word))
        or NOTATION.match(word)
        or any(each.startswith(word) for each in known)
        or difflib.get_close_matches(word, known, n=1, cutoff=ALIKE)
        or difflib.get_close_matches(word, with_its_initial, n=1, cutoff=ALIKE_WITH_ITS_INITIAL)
    )
