"""One of Obsidian's notes, as a page's fields. What it hides from readers becomes a GM block."""

import posixpath
import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Any

import yaml

from rules.values.gm_blocks import CLOSING, OPENING, without_blocks
from rules.values.refusals import BadInput
from transfer.decoding import as_utf8
from transfer.journal.folder import without_ending

LONGEST_PROPERTIES = 10_000
PROPERTIES = re.compile(r"\s*+---[ \t]*\n((?:.*\n)*?)(?:---|\.\.\.)[ \t]*(?:\n|\Z)")
FOR_OBSIDIAN = {"cssclass", "cssclasses"}
CODE = (
    r"(?P<code>^[ \t]*+(?P<fence>```|~~~)(?![^\n]*`)(?s:.*?)(?:^[ \t]*+(?P=fence)|\Z)|`[^`\n]*+`)"
)
COMMENT = re.compile(
    rf"{CODE}|%%(?P<hidden>(?s:.*?))(?:%%|\Z)|<!--(?P<html>(?s:.*?))(?:-->|\Z)|\n", re.MULTILINE
)
CALLOUT = re.compile(
    rf"{CODE}|^(?P<lead>(?>(?:[ \t*+\d.)-]*+>)+))[ \t]*+"
    r"\[! *+(?P<kind>[\w-]++)[^\]\n]*+\][+-]?(?P<title>.*)",
    re.MULTILINE,
)
NEXT_LINE = re.compile(r"\n(?P<marks>(?>(?:[ \t]*+>)*)) ?(?P<words>.*)")
ENDS_A_PARAGRAPH = re.compile(r"\s*+(?:$|(?:#+|[-*+]|1[.)])\s|```|~~~|\[!)")
SECRET_CALLOUTS = {"gm", "dm", "secret", "secrets", "spoiler", "gm-only", "dm-only"}
REFERENCE = re.compile(
    rf"{CODE}|(?P<embed>!?)(?:\[\[(?P<name>[^\[\]|\n]{{1,500}}?)(?:(?P<bar>\\?\|)"
    r"(?P<words>[^\[\]\n]{0,500}+))?\]\]|\[(?P<label>[^\[\]\n]{0,500}+)\]\((?:<(?P<spaced>[^<>\n]"
    r'{1,500}+)>|(?P<address>(?>(?:[^\s()]|\([^\s()]*+\)){1,500})))(?: "[^"\n]{0,500}+")?\))',
    re.MULTILINE,
)
TAG = re.compile(rf"{CODE}|\[\[[^\[\]\n]*+\]\]|(?<!\S)#(?P<tag>[\w/-]++)", re.MULTILINE)


@dataclass(frozen=True)
class Note:
    path: str
    title: str
    tags: tuple[str, ...]
    aliases: tuple[str, ...]
    text: str

    @property
    def folder(self) -> str:
        return posixpath.dirname(self.path)


def read_note(path: str, data: bytes) -> Note:
    text = _decoded(data)
    head = PROPERTIES.match(text)
    properties = _properties(head[1]) if head else None
    if head and properties is not None:
        text = text[head.end() :]
    elif head and re.match(r"[\w -]+:", head[1]):  # Properties with a slip in them.
        text = f"{_block(head[1])}\n\n{text[head.end() :].lstrip()}"
    rest = properties or {}
    title = rest.pop("title") if isinstance(rest.get("title"), str) else ""
    tags = _listed(rest, ("tags", "tag"), r"[,\s]+")
    aliases = _listed(rest, ("aliases", "alias"), ",")
    # In this order, or a comment's block would cut a callout short.
    text = "".join(_with_comments_as_blocks("".join(_without_callouts(text)))).strip("\n").rstrip()
    inline = (each["tag"] for each in TAG.finditer(without_blocks(text)))
    tags += [each for each in inline if each and not each.isdecimal()]
    unread = [f"{key}: {_in_words(value)}" for key, value in rest.items() if value]
    # Its writer may be used to their being folded away.
    text = f"{_block(chr(10).join(unread))}\n\n{text}".rstrip() if unread else text
    name = posixpath.basename(without_ending(path))
    return Note(path, title.strip() or name, tuple(tags), tuple(aliases), text)


def _decoded(data: bytes) -> str:
    try:
        text = as_utf8(data).decode() if data else ""
    except UnicodeDecodeError:
        raise BadInput("It is damaged. Save it as UTF-8 and try again.") from None
    if "\x00" in text:
        raise BadInput("It is not a text file.")
    return re.sub("\r\n?", "\n", text.replace("\ufeff", "").rstrip("\x1a"))


class _PlainLoader(yaml.BaseLoader):
    """Every value is text, so `no` stays a word. With aliases, a few lines could fill memory."""

    def compose_node(self, parent: Any, index: Any) -> Any:
        if self.check_event(yaml.AliasEvent):
            raise yaml.YAMLError
        return super().compose_node(parent, index)


def _properties(source: str) -> dict[str, Any] | None:
    """None if they are none, as when a note starts with a rule."""
    if len(source) > LONGEST_PROPERTIES:
        return None
    try:
        read = yaml.load(source, _PlainLoader)
    except (yaml.YAMLError, RecursionError):
        return None
    if not isinstance(read, dict):
        return None if source.strip() else {}
    known = ("title", "tags", "tag", "aliases", "alias")
    return {
        key.lower() if key.lower() in known else key: value
        for key, value in read.items()
        if key.lower() not in FOR_OBSIDIAN
    }


def _listed(properties: dict[str, Any], keys: tuple[str, ...], between: str) -> list[str]:
    found: list[str] = []
    for key in keys:
        value = properties.get(key, "")
        items = re.split(between, value) if isinstance(value, str) else value
        if isinstance(items, list) and all(isinstance(each, str) for each in items):
            found += filter(None, map(str.strip, items))
            properties.pop(key, None)
    return found


def _in_words(value: Any) -> str:
    if isinstance(value, dict):
        return "; ".join(f"{key}: {_in_words(each)}" for key, each in value.items())
    return ", ".join(map(_in_words, value)) if isinstance(value, list) else str(value)


def _block(text: str) -> str:
    """Nothing inside may end it."""
    inside = re.sub(r"(?m)^([> \t]*):::", r"\1\\:::", text.strip())
    return f"{OPENING}\n{inside}\n{CLOSING}"


def _with_comments_as_blocks(text: str) -> Iterator[str]:
    """A comment comes after its line, or after its table, so that those stay whole."""
    done, line, waiting = 0, "", list[str]()
    text += "\n"
    for found in COMMENT.finditer(text):
        line += text[done : found.start()] + (found["code"] or "")
        done = found.end()
        if (comment := found["hidden"] or found["html"] or "").strip():
            waiting.append(_block(comment))
        if found[0] == "\n" and line.startswith("|") and text.startswith("|", done):
            line += "\n"
        elif found[0] == "\n" or done == len(text):
            kept = [line] if line.strip() or not waiting else []
            yield "\n".join([*kept, *waiting]) + "\n"
            line, waiting = "", []


def _without_callouts(text: str) -> Iterator[str]:
    """At any depth of quotes and lists, each becomes a quote or a GM block."""
    done = 0
    while found := CALLOUT.search(text, done):
        yield text[done : found.start()] + (found["code"] or "")
        done = found.end()
        if found["code"]:
            continue
        kind, title = found["kind"].lower(), found["title"].strip()
        if kind in SECRET_CALLOUTS:
            inside, done = _rest_of_quote(text, done, found["lead"].count(">"))
            yield _block("\n".join([f"**{title}**" if title else "", *inside]))
        else:
            yield f"{found['lead']} **{title or kind.capitalize()}**"
    yield text[done:]


def _rest_of_quote(text: str, start: int, depth: int) -> tuple[list[str], int]:
    """Its lines, and where it ends. In Markdown a paragraph runs on without its marks."""
    lines: list[str] = []
    while line := NEXT_LINE.match(text, start):
        deeper = line["marks"].count(">") - depth
        runs_on = not lines or lines[-1].strip("> \t")
        if deeper < 0 and (not runs_on or ENDS_A_PARAGRAPH.match(line["words"])):
            break
        lines.append("> " * deeper + line["words"])
        start = line.end()
    return lines, start


@dataclass(frozen=True)
class Reference:
    """A link or an embedded file, in either of the ways that Obsidian writes one."""

    target: str
    words: str
    embedded: bool
    wiki: bool
    """In double brackets."""
    bar: str
    """In a table it has a backslash."""


def with_references(text: str, rewrite: Callable[[Reference], str | None]) -> str:
    """Those in code stay as they are, and so does any for which `rewrite` gives None."""

    def rewritten(found: re.Match[str]) -> str:
        if found["code"]:
            return found[0]
        target = found["name"] or found["spaced"] or found["address"]
        words = found["words"] or found["label"] or ""
        kind = bool(found["embed"]), bool(found["name"])
        in_table = text.startswith("|", text.rfind("\n", 0, found.start()) + 1)
        bar = found["bar"] or ("\\|" if in_table else "|")
        return rewrite(Reference(target, words, *kind, bar)) or found[0]

    return REFERENCE.sub(rewritten, text)
