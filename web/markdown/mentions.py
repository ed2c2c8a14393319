"""`@Name` in Markdown. Whom a name means depends on the campaign, and on who reads it."""

import re
from collections.abc import Container
from html import unescape

from django.utils.html import format_html
from markdown_it.rules_core import StateCore
from markdown_it.rules_inline import StateInline

from rules.values.folding import folded

_WORD = r"[^\s!-/:-@\[-`{-~\u2010-\u2027\u3001\u3002\uff01\uff0c\uff1f«»]{1,200}+"
_NAME = rf"{_WORD}(?:[-_]{_WORD}){{0,9}}"
_MORE = rf"((?: {_NAME}){{0,3}})"
MENTION = re.compile(rf"(?<![^\W_]|[@/\\])@({_NAME})")
ATTRIBUTES = {"data-mention"}
_TYPED = re.compile(MENTION.pattern + _MORE)
_DRAWN = re.compile(r'<span data-mention="([^"]*)">([^<]*)</span>' + _MORE)


def mention_key(name: str) -> str:
    """Without spaces or marks, so that `@OldTom` and `@old_tom` both mean Old Tom."""
    return "".join(each for each in folded(name) if each.isalnum())


def spaced_key(name: str) -> str:
    """For a name typed with its spaces. They stay, so that `@Ann a word` doesn't mean Anna."""
    return " ".join(mention_key(word) for word in name.split())


def _longest(key: str, after: str, known: Container[str]) -> tuple[str, str]:
    """The key that a mention means, and as much of what follows as belongs to the name."""
    while after:
        if (longer := f"{key} {spaced_key(after)}") in known:
            return longer, after
        after = after.rpartition(" ")[0]
    return key, ""


def handle_of(name: str) -> str:
    """A name as it can be typed after the @."""
    return "".join(re.findall(_WORD, name))


def keys_typed(text: str, known: Container[str] = ()) -> set[str]:
    """Quickly, and so with those in code and in quotes."""
    found = _TYPED.findall(text) if "@" in text else ()
    return {_longest(mention_key(name), after, known)[0] for name, after in found}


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


def keys_in(html: str, known: Container[str] = ()) -> set[str]:
    return {_longest(unescape(each[1]), each[3], known)[0] for each in _DRAWN.finditer(html)}


def marked(html: str, known: Container[str]) -> str:
    """A name that means nobody is plain text."""

    def drawn(mark: re.Match[str]) -> str:
        key, more = _longest(unescape(mark[1]), mark[3], known)
        name = f'<b class="mention">{mark[2]}{more}</b>' if key in known else mark[2]
        return name + mark[3].removeprefix(more)

    return _DRAWN.sub(drawn, html) if "data-mention" in html else html
