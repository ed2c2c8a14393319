"""`@Name` in Markdown. Whom a name means depends on the campaign, and on who reads it."""

import re
from collections.abc import Container
from html import unescape

from django.utils.html import format_html
from markdown_it.rules_core import StateCore
from markdown_it.rules_inline import StateInline

from rules.values.folding import folded

_WORD = r"[^\s!-/:-@\[-`{-~\u2010-\u2027\u3001\u3002\uff01\uff0c\uff1f«»]{1,200}+"
MENTION = re.compile(rf"(?<![^\W_]|[@/\\])@({_WORD}(?:[-_]{_WORD}){{0,9}})")
ATTRIBUTES = {"data-mention"}
_DRAWN = re.compile(r'<span data-mention="([^"]*)">([^<]*)</span>')


def mention_key(name: str) -> str:
    """Without spaces or marks, so that `@OldTom` and `@old_tom` both mean Old Tom."""
    return "".join(each for each in folded(name) if each.isalnum())


def handle_of(name: str) -> str:
    """A name as it can be typed after the @."""
    return "".join(re.findall(_WORD, name))


def keys_typed(text: str) -> set[str]:
    """Quickly, and so with those in code and in quotes."""
    return {mention_key(name) for name in MENTION.findall(text)} if "@" in text else set()


def mention_rule(state: StateInline, silent: bool) -> bool:
    """For markdown-it. It leaves a mark for `marked`, so that one rendering serves every reader."""
    mention = state.src[state.pos] == "@" and MENTION.match(state.src, state.pos, state.posMax)
    if not mention:
        return False
    if not silent:
        token = state.push("mention", "", 0)
        token.content = mention[0]
        mark = '<span data-mention="{}">{}</span>'
        token.meta = {"html": format_html(mark, mention_key(mention[1]), mention[0])}
    state.pos = mention.end()
    return True


def quoted_mentions_rule(state: StateCore) -> None:
    """To quote a post calls nobody a second time."""
    depth = 0
    for block in state.tokens if "@" in state.src else ():
        if block.tag == "blockquote":
            depth += block.nesting
        for token in block.children or () if depth else ():
            if token.type == "mention":
                token.type = "text"


def keys_in(html: str) -> set[str]:
    return {unescape(each[1]) for each in _DRAWN.finditer(html)}


def marked(html: str, known: Container[str]) -> str:
    """A name that means nobody is plain text."""

    def drawn(mark: re.Match[str]) -> str:
        return f'<b class="mention">{mark[2]}</b>' if unescape(mark[1]) in known else mark[2]

    return _DRAWN.sub(drawn, html) if "data-mention" in html else html
