"""Posts as HTML. Markup that a post types, and a link that could run a script, stay text."""

import re
from collections.abc import Iterator
from functools import lru_cache

import nh3
from django.utils.safestring import SafeString, mark_safe
from django.utils.text import Truncator
from markdown_it import MarkdownIt
from markdown_it.rules_core import StateCore

MOST_CELLS = 10_000
SCHEMES = {"http", "https", "mailto"}
TAGS = {
    *("p", "br", "hr", "h3", "blockquote", "ul", "ol", "li", "pre", "code"),
    *("em", "strong", "s", "a", "table", "thead", "tbody", "tr", "th", "td"),
}


class PostMarkdown(MarkdownIt):
    def validateLink(self, url: str) -> bool:
        scheme = re.match(r"([^/?#:]*):", url)
        return scheme is None or scheme[1].lower() in SCHEMES


def _under_the_round(state: StateCore) -> None:
    """A post's headings sit below the page's own, whatever their level."""
    for token in state.tokens:
        if token.type.startswith("heading_"):
            token.tag = "h3"


def _parser(*extras: str) -> MarkdownIt:
    parser = PostMarkdown("commonmark", {"html": False, "breaks": True})
    # An image would tell its host who reads the post. An indent is more often prose than code,
    # and "[Tom]: Run!" is speech, which as a link's definition would vanish.
    parser.enable(["strikethrough", *extras]).disable(["image", "code", "reference"])
    parser.core.ruler.push("headings", _under_the_round)
    return parser


WITH_TABLES, WITHOUT_TABLES = _parser("table"), _parser()


def _parser_for(text: str) -> MarkdownIt:
    """Short rows are padded to their heading's width, so a small text could make a vast table."""
    lines = text.splitlines()
    widest = max((line.count("|") for line in lines), default=0)
    return WITH_TABLES if widest * len(lines) <= MOST_CELLS else WITHOUT_TABLES


# The parser escapes all HTML already. This is the second lock on the same door.
CLEANER = nh3.Cleaner(
    tags=TAGS,
    attributes={"a": {"href", "title"}, "ol": {"start"}},
    url_schemes=SCHEMES,
    link_rel="nofollow noopener noreferrer",
)


@lru_cache(maxsize=512)
def as_html(text: str) -> SafeString:
    """Cached, as an open page draws its posts again at every change in the campaign."""
    return mark_safe(CLEANER.clean(_parser_for(text).render(text)))


@lru_cache(maxsize=512)
def as_words(text: str) -> str:
    """On one line, without the marks."""
    return " ".join("".join(_words(text)).split())


def _words(text: str) -> Iterator[str]:
    for block in _parser_for(text).parse(text):
        for token in block.children or [block]:
            yield " " if token.block or token.type.endswith("break") else ""
            yield token.content
        yield " "


def excerpt(text: str, length: int = 200) -> str:
    return Truncator(as_words(text[: 5 * length])).chars(length)
