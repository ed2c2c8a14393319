"""`[[Title]]` and `[[Title|other words]]` in Markdown. Where one leads depends on who reads it."""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from html import unescape

from django.utils.html import format_html
from markdown_it.rules_inline import StateInline

from rules.values.folding import folded

# What starts as dice or as a command is no title, and `[[1]](https://…)` is an ordinary link.
LINK = re.compile(
    r"\[\[(?!\s*+(?:/[^\W\d]|[({]*+\d*+[dD](?:[\d%]|[fF]\b)))"
    r"(?P<name>[^\[\]|\n]{1,500}+)(?:\|(?P<words>[^\[\]\n]{0,500}+))?\]\](?!\((?:https?:|/))"
)
ATTRIBUTES = {"data-link", "data-worded"}
_DRAWN = re.compile(r'<span data-link="([^"]*)"( data-worded="")?>([^<]*)</span>')


@dataclass(frozen=True)
class Link:
    url: str
    title: str = ""
    """Shown in place of a former name."""
    unwritten: bool = False


def link_name(title: str) -> str:
    """A title as it can stand between the brackets."""
    return " ".join(re.sub(r"[\[\]|]", " ", title).split())


def link_key(name: str) -> str:
    # In a table, the bar before a link's words has a backslash.
    return folded(link_name(name.removesuffix("\\")))


def page_of(name: str) -> str:
    """Without the heading that may follow it."""
    return name.partition("#")[0].strip()


def relinked(link: re.Match[str], name: str) -> str:
    """The same words, leading to this name."""
    words, bar = (link["words"] or "").strip(), "\\|" if link["name"].endswith("\\") else "|"
    return f"[[{name}{bar * bool(words)}{words}]]"


def names_in(text: str) -> list[str]:
    """Quickly, and so with those in code."""
    return [each["name"] for each in LINK.finditer(text)] if "[[" in text else []


def link_rule(state: StateInline, silent: bool) -> bool:
    """For markdown-it. It leaves a mark for `linked`, so that one rendering serves every reader."""
    link = state.src[state.pos] == "[" and LINK.match(state.src, state.pos, state.posMax)
    if not link or not link["name"].strip():
        return False
    if not silent:
        words = (link["words"] or "").strip()
        token = state.push("page_link", "", 0)
        token.content = words or link["name"].strip()
        mark = f'<span data-link="{{}}"{" data-worded" * bool(words)}>{{}}</span>'
        token.meta = {"html": format_html(mark, link_key(link["name"]), token.content)}
    state.pos = link.end()
    return True


def keys_in(html: str) -> list[str]:
    return [unescape(each[1]) for each in _DRAWN.finditer(html)]


def linked(html: str, links: Mapping[str, Link]) -> str:
    """A link to what the reader may not see is plain text, like one to nothing."""

    def drawn(mark: re.Match[str]) -> str:
        link = links.get(unescape(mark[1]))
        if link is None:
            return mark[3]
        words = link.title if link.title and not mark[2] else unescape(mark[3])
        kind = "unwritten" if link.unwritten else "linked"
        return format_html('<a class="{}" href="{}">{}</a>', kind, link.url, words)

    return _DRAWN.sub(drawn, html) if "data-link" in html else html
