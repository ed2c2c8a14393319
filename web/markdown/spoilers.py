"""`||Spoilers||` in Markdown: hidden until a reader asks, and left out of every excerpt."""

import re
from collections.abc import Iterator, Sequence

from markdown_it.rules_core import StateCore
from markdown_it.token import Token

MARK = "||"
SPOILER = re.compile(r"\|\|(.+?)\|\|", re.DOTALL)
# Focus shows it, so it needs no script, and works by touch and by keys.
OPEN, CLOSE = '<span class="spoiler" tabindex="0"><span>', "</span></span>"
ATTRIBUTES = {"class", "tabindex"}


def without_spoilers(text: str) -> str:
    """With an odd mark about, as in code, all from the first to the last is left out."""
    first, last = text.find(MARK), text.rfind(MARK)
    if text.count(MARK) % 2 and last > first + 1:
        return f"{text[:first]}(spoiler){text[last + 2 :]}"
    return SPOILER.sub("(spoiler)", text)


def hidden_in(escaped: str) -> str:
    """For a text that is shown as it was typed."""
    return SPOILER.sub(rf"{OPEN}\1{CLOSE}", escaped)


def spoiler_rule(state: StateCore) -> None:
    """For markdown-it. Marks pair up in order, across paragraphs too, and an odd one stays text."""
    if MARK not in state.src:
        return
    marks = sum(
        token.content.count(MARK)
        for block in state.tokens
        for token in block.children or ()
        if token.type == "text"
    )
    pairing = _Pairing(marks - marks % 2)
    for block in state.tokens:
        if block.children:
            block.children = list(pairing.wrapped(block.children))


def _tag(html: str) -> Token:
    return Token("spoiler", "", 0, meta={"html": html})


class _Pairing:
    def __init__(self, marks: int) -> None:
        self.marks_left = marks

    @property
    def hiding(self) -> bool:
        return self.marks_left % 2 == 1

    def _pieces(self, tokens: Sequence[Token]) -> Iterator[Token]:
        """Without the marks, each of which is counted off as it is passed."""
        for token in tokens:
            if token.type != "text" or not self.marks_left:
                yield token
                continue
            for place, words in enumerate(token.content.split(MARK, self.marks_left)):
                self.marks_left -= bool(place)
                if words:
                    yield Token("text", "", 0, content=words)

    def wrapped(self, tokens: Sequence[Token]) -> Iterator[Token]:
        """Emphasis that begins inside a spoiler is hidden to its end, so that the tags nest."""
        depth: int | None = None
        for token in self._pieces(tokens):
            if depth == 0 and (token.nesting < 0 or not self.hiding):
                depth = None
                yield _tag(CLOSE)
            if depth is None and self.hiding and token.nesting >= 0:
                depth = 0
                yield _tag(OPEN)
            if depth is not None:
                depth += token.nesting
            yield token
        if depth is not None:
            yield _tag(CLOSE)
