"""What someone typed into the search box, and where a text holds it."""

import re
import unicodedata
from bisect import bisect_left
from collections.abc import Iterator
from itertools import groupby

from rules.values.folding import folded

BEFORE, LENGTH = 60, 240
# What stands round a word in a sentence, and is no part of it.
PUNCTUATION = ".,;:!?'()[]{}*_¿¡、。「」『』،؟"
SEPARATOR = re.compile(r"[\s,;、،]+")
# Commas and Markdown's emphasis don't break a phrase.
GAP = rf'[\s"{re.escape(PUNCTUATION)}]++'


class SearchTerms:
    """All must be there: words or parts of words, and phrases in quotation marks."""

    def __init__(self, typed: str) -> None:
        groups: list[list[str]] = []
        for place, part in enumerate(folded(typed).split('"')):
            words = list(filter(None, (each.strip(PUNCTUATION) for each in SEPARATOR.split(part))))
            groups += [words] if place % 2 and words else [[each] for each in words]
        # Someone who types nothing but marks is looking for those.
        groups = groups or [[each] for each in folded(typed).split()]
        self.words = tuple(dict.fromkeys(word for group in groups for word in group))
        self._patterns = [re.compile(GAP.join(map(re.escape, each))) for each in groups]

    def within(self, *texts: str) -> bool:
        whole = folded(" ".join(texts))
        return all(pattern.search(whole) for pattern in self._patterns)

    def snippet(self, text: str) -> str:
        whole = folded(text)
        matches = (pattern.search(whole) for pattern in self._patterns)
        first = min((match.start() for match in matches if match), default=0)
        if abs(len(whole) - len(text)) > BEFORE // 2:
            first = bisect_left(range(len(text)), first, key=lambda end: len(folded(text[:end])))
        start = max(0, min(first - BEFORE, len(text) - LENGTH))
        if start:
            start = text.find(" ", start, first) + 1 or start
        end = start + LENGTH
        return f"{'…' if start else ''}{text[start:end]}{'…' if text[end:] else ''}"

    def marked(self, snippet: str) -> Iterator[tuple[str, bool]]:
        """In pieces, each with whether it matches."""
        letters = unicodedata.normalize("NFC", snippet)
        folds = {each: " " if each.isspace() else folded(each) for each in set(letters)}
        whole = "".join(folds[each] for each in letters)
        origins = [place for place, each in enumerate(letters) for _ in folds[each]]
        origins.append(len(letters))
        matching = {
            place
            for pattern in self._patterns
            for match in pattern.finditer(whole)
            for place in range(
                origins[match.start()], max(origins[match.end()], origins[match.end() - 1] + 1)
            )
        }
        for matches, run in groupby(enumerate(letters), lambda each: each[0] in matching):
            yield "".join(letter for _, letter in run), matches
