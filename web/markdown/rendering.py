"""Posts, pages and talk as HTML. Typed HTML, and a link that could run a script, stay text."""

import re
import sys
from collections.abc import Callable, Container, Iterator, Mapping
from hashlib import blake2b
from threading import Condition
from typing import TypeVar

import nh3
from cachetools import LRUCache, cached
from django.utils.html import escape
from django.utils.safestring import SafeString, mark_safe
from django.utils.text import Truncator
from markdown_it import MarkdownIt
from markdown_it.parser_inline import ParserInline
from markdown_it.rules_block import StateBlock
from markdown_it.rules_core import StateCore
from markdown_it.rules_inline import StateInline
from markdown_it.token import Token

from web.markdown import links, mentions, spoilers
from web.markdown.escaping import plain
from web.markdown.pictures import picture_rule

T = TypeVar("T")

MOST_CELLS = 10_000
DEEPEST = 16
"""Quotes within quotes. A list counts twice."""
FREE_STEPS = 6_000
FREE_STEPS_FOR_WORDS = 300
"""Fewer, as a page has many excerpts, and loses little if one keeps its marks."""
MARK_STEPS = {"\n": 2, "<": 8, ">": 1, "*": 1, "_": 1, "~": 1, "`": 1, "||": 2}
CHARACTERS_A_STEP = 2
LINK_ADDRESS = re.compile(r"\]\((?=\s*(<[^<>\n]*|[^\s()]*(?=\))|\S*))")
CACHE_BYTES = 16 * 1024 * 1024
ENTRY_BYTES = 400
"""What a key, and the cache's note of it, take."""
SCHEMES = {"http", "https", "mailto"}
TAGS = {
    *("p", "br", "hr", "h2", "h3", "h4", "span", "blockquote", "ul", "ol", "li", "pre", "code"),
    *("em", "strong", "s", "a", "img", "table", "thead", "tbody", "tr", "th", "td"),
}


class TooIntricate(Exception):
    pass


class Allowance:
    """The steps that the parser may take over a text, which so costs no more than its length.

    Unchecked, it reads each line again for every quote around it, and each word for every `[`.
    """

    def __init__(self, text: str, free: int) -> None:
        self.steps = free + len(text) // CHARACTERS_A_STEP
        self.blocks = 0

    def spend(self, steps: int) -> None:
        self.steps -= steps
        if self.steps < 0:
            raise TooIntricate


def _block_step(state: StateBlock, start: int, end: int, silent: bool) -> bool:
    if state.level > DEEPEST:  # A little deeper, and the parser would drop the words.
        raise TooIntricate
    allowance = state.env["allowance"]
    allowance.spend(1 + len(state.tokens) - allowance.blocks)
    allowance.blocks = len(state.tokens)
    return False


def _inline_step(state: StateInline, silent: bool) -> bool:
    state.env["allowance"].spend(1)
    return False


class CountingInline(ParserInline):
    def skipToken(self, state: StateInline) -> None:
        state.env["allowance"].spend(1)
        super().skipToken(state)


class PostMarkdown(MarkdownIt):
    def validateLink(self, url: str) -> bool:
        scheme = re.match(r"([^/?#:]*):", url)
        return scheme is None or scheme[1].lower() in SCHEMES


def _demote_headings(state: StateCore) -> None:
    """Headings sit below the page's own. A post's have one level, and a journal page's three."""
    for token in state.tokens:
        if token.type.startswith("heading_"):
            token.tag = min(max(token.tag, "h2"), "h4") if state.env["outline"] else "h3"


def _parser(*extras: str) -> MarkdownIt:
    parser = PostMarkdown()
    parser.inline = CountingInline()
    parser.configure("commonmark", {"html": False, "breaks": True})
    parser.inline.ruler.before("text", "step", _inline_step)
    parser.inline.ruler.before("link", "picture", picture_rule)
    parser.inline.ruler.before("link", "page_link", links.link_rule)
    parser.inline.ruler.before("link", "mention", mentions.mention_rule)
    # Before the pieces of text are joined, while an escaped bar is still told from a plain one.
    parser.core.ruler.before("text_join", "spoilers", spoilers.spoiler_rule)
    parser.core.ruler.push("quoted_mentions", mentions.quoted_mentions_rule)
    for drawn in ("picture", "page_link", "mention", "spoiler"):
        parser.add_render_rule(drawn, lambda _, tokens, at, *__: tokens[at].meta["html"])
    ends = ["paragraph", "blockquote", "list"]
    parser.block.ruler.before("table", "step", _block_step, {"alt": ends})
    # Another host's image would tell it who reads the post. An indent is more often prose than
    # code, and "[Tom]: Run!" is speech, which as a link's definition would vanish.
    parser.enable(["strikethrough", *extras]).disable(["image", "code", "reference"])
    parser.core.ruler.push("headings", _demote_headings)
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
    attributes={
        "a": {"href", "title"},
        "ol": {"start"},
        "img": {"src", "alt", "loading"},
        "span": links.ATTRIBUTES | mentions.ATTRIBUTES | spoilers.ATTRIBUTES,
    },
    url_schemes=SCHEMES,
    link_rel="nofollow noopener noreferrer",
)


def _tokens(
    text: str, free_steps: int = FREE_STEPS, *, outline: bool = False
) -> list[Token] | None:
    """None for a text whose markup is beyond its allowance."""
    allowance = Allowance(text, free_steps)
    try:
        # What the parser spends on these, it spends between the steps that are counted.
        allowance.spend(sum(steps * text.count(mark) for mark, steps in MARK_STEPS.items()))
        for address in LINK_ADDRESS.finditer(text):
            allowance.spend(4 + len(address[1].encode()) // 3)
        return _parser_for(text).parse(text, {"allowance": allowance, "outline": outline})
    except TooIntricate:
        return None


def _cached(work: Callable[[str], T]) -> Callable[[str], T]:
    """By a digest, so that the size of what is kept is the size of the results."""
    results: LRUCache[bytes, T] = LRUCache(CACHE_BYTES, lambda it: sys.getsizeof(it) + ENTRY_BYTES)
    # With a condition, those who ask for one text at once wait for the first.
    return cached(results, lambda text: blake2b(text.encode()).digest(), condition=Condition())(
        work
    )


def as_html(
    text: str,
    leading_to: Mapping[str, links.Link] | None = None,
    *,
    outline: bool = False,
    mentioned: Container[str] = (),
) -> SafeString:
    """`leading_to` has the links that its reader can follow, and `mentioned` the keys of the names
    that mean someone. `outline` keeps headings' levels."""
    html = (_page_html if outline else _post_html)(text)
    return mark_safe(mentions.marked(links.linked(html, leading_to or {}), mentioned))


def mentions_drawn(text: str, known: Container[str] = ()) -> set[str]:
    """The keys of a post's mentions, without those in code or in quotes."""
    return mentions.keys_in(_post_html(text), known) if "@" in text else set()


def links_drawn(text: str) -> list[str]:
    """The keys of a page's links, without those in code."""
    return links.keys_in(_page_html(text)) if "[[" in text else []


@_cached
def _post_html(text: str) -> str:
    """Cached, as an open page draws its posts again at every change in the campaign."""
    return _html(text, _tokens(text))


@_cached
def _page_html(text: str) -> str:
    return _html(text, _tokens(text, outline=True))


def _html(text: str, tokens: list[Token] | None) -> str:
    if tokens is None:
        lines = re.sub(r"(\r?\n){2,}", "\n\n", escape(text)).replace("\n", "<br>\n")
        return f"<p>{spoilers.hidden_in(lines)}</p>\n"
    return CLEANER.clean(WITH_TABLES.renderer.render(tokens, WITH_TABLES.options, {}))


def without_unseen_names(text: str, seen: Mapping[str, links.Link]) -> str:
    """Of a link with words, they read no heading, nor any name unless it leads them somewhere."""
    if "[[" not in text or "|" not in text:
        return text
    drawn = set(links_drawn(text))

    def told(link: re.Match[str]) -> str:
        words, key = (link["words"] or "").strip(), links.link_key(link["name"])
        if not words or key not in drawn:
            return link[0]
        if key not in seen:
            return plain(words)
        to_a_heading = "#" in key and seen.get(links.page_of(key)) == seen[key]
        return links.relinked(link, links.page_of(link["name"])) if to_a_heading else link[0]

    return links.LINK.sub(told, text)


@_cached
def as_words(text: str) -> str:
    """On one line, without the marks or the spoilers."""
    text = spoilers.without_spoilers(text)
    tokens = _tokens(text, FREE_STEPS_FOR_WORDS)
    return " ".join((text if tokens is None else "".join(_words(tokens))).split())


def _words(tokens: list[Token]) -> Iterator[str]:
    for block in tokens:
        for token in block.children or [block]:
            yield " " if token.block or token.type.endswith("break") else ""
            yield token.content
        yield " "


def excerpt(text: str, length: int = 200) -> str:
    return Truncator(as_words(spoilers.without_spoilers(text)[: 5 * length])).chars(length)
