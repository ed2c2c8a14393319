"""How Markdown names a picture, `![words](picture:ID)`, and where a page finds it."""

import re
from uuid import UUID

from django.utils.html import format_html
from markdown_it.common.utils import unescapeAll
from markdown_it.rules_inline import StateInline

EMBED = re.compile(
    r"!\[(?P<words>(?>(?:[^\[\]\\\n]|\\.){0,1000}))\]\(picture:"
    r"(?P<id>[0-9a-fA-F]{8}(?:-[0-9a-fA-F]{4}){3}-[0-9a-fA-F]{12})"
    r'(?: "[^"\n]{0,1000}+")?\)'
)


def pictures_in(text: str) -> set[UUID]:
    return {UUID(each["id"]) for each in EMBED.finditer(text)} if "](picture:" in text else set()


def picture_address(picture_id: object, size: str = "full") -> str:
    """For a browser that is signed in. A program has `/api/v1/pictures/`."""
    return f"/pictures/{picture_id}/" + ("" if size == "full" else f"?size={size}")


def _in_words(embed: re.Match[str]) -> str:
    words = unescapeAll(embed["words"]).strip()
    return "[picture]" if words.lower() in ("", "picture") else f"[picture: {words}]"


def without_pictures(text: str) -> str:
    """For where none can be shown."""
    return EMBED.sub(_in_words, text) if "](picture:" in text else text


def picture_rule(state: StateInline, silent: bool) -> bool:
    """For markdown-it. A picture links to its full size, unless it is inside a link already."""
    embed = state.src[state.pos] == "!" and EMBED.match(state.src, state.pos, state.posMax)
    if not embed:
        return False
    if not silent:
        picture_id, words = embed["id"].lower(), unescapeAll(embed["words"]).strip() or "picture"
        source = picture_address(picture_id, "page")
        html = format_html('<img src="{}" alt="{}" loading="lazy">', source, words)
        if not state.linkLevel:
            html = format_html('<a href="{}">{}</a>', picture_address(picture_id), html)
        token = state.push("picture", "", 0)
        token.content, token.meta = _in_words(embed), {"html": html}
    state.pos = embed.end()
    return True
