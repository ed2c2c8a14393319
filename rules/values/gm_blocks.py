"""The secrets in a shared text: the lines from `:::gm` to `:::`.

Whatever could be meant as an opening is one, even in a quote or in code, and only a sure end
ends it. So a slip hides too much, which its GM can see, and never too little.
"""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from difflib import SequenceMatcher

from rules.values.folding import folded
from rules.values.merging import Origin, merge_text, shared_start

OPENING, CLOSING = ":::gm", ":::"
MOST_PAIRS = 250_000
"""Comparing is quadratic, so a vast rewrite counts as one edit."""
_BREAK = re.compile(r"\r\n|[\r\n\x0b\x0c\x85\u2028\u2029]")
_COLONS = re.compile("[:\uff1a]")
_OPENS = re.compile(r"(?>(?:[>*+#-]|\d+[.)]| )*):{3,}+ ?[{\[.]*gm(?![^\W_])")
_NESTS = re.compile(r"[> ]*+:{3,}+ ?\S")
_CLOSES = re.compile(r"[> ]*+:{3,}")
_FENCE = re.compile(r"[>\s]*+(`{3,}+(?!.*`)|~{3,}+)(.*)")


@dataclass(frozen=True)
class Passage:
    lines: tuple[str, ...]
    secret: bool = False
    closed: bool = True

    @property
    def text(self) -> str:
        return "\n".join(self.lines)

    @property
    def inside(self) -> str:
        """A block without its marks. Words on its first line are a part of it."""
        heading = re.sub(r"(?i)^.*?gm[\]}]?", "", self.lines[0], count=1).strip()
        rest = self.lines[1:-1] if self.closed else self.lines[1:]
        return "\n".join((heading, *rest) if heading else rest)


def _marks(line: str) -> str:
    return folded(line) if _COLONS.search(line) else ""


def passages(text: str) -> Iterator[Passage]:
    """All of the text in order, cut into GM blocks and what stands between them."""
    lines, start, place = _BREAK.split(text), 0, 0
    while place < len(lines):
        if not _OPENS.match(_marks(lines[place])):
            place += 1
            continue
        if start < place:
            yield Passage(tuple(lines[start:place]))
        end = _end_of_block(lines, place)
        yield Passage(tuple(lines[place:end]), secret=True, closed=end is not None)
        start = place = end or len(lines)
    if start < len(lines):
        yield Passage(tuple(lines[start:]))


def _end_of_block(lines: Sequence[str], start: int) -> int | None:
    depth, fence = 1, ""
    quoted = lines[start].partition(":")[0].count(">")
    for place in range(start + 1, len(lines)):
        code, marks = _FENCE.match(lines[place]), _marks(lines[place])
        if fence:
            fence = "" if code and code[1].startswith(fence) and not code[2].strip() else fence
        elif code:
            fence = code[1]
        elif _OPENS.match(marks) or _NESTS.match(marks):
            depth += 1
        elif _CLOSES.fullmatch(marks) and marks.count(">") <= quoted:
            depth -= 1
            if not depth:
                return place + 1
    return None


def has_blocks(text: str) -> bool:
    return any(each.secret for each in passages(text))


@dataclass(frozen=True)
class _Cut:
    """Blocks with nothing but empty lines between them, and where they were taken out."""

    place: int
    lines: tuple[str, ...]
    closed: bool
    spaced: bool = False
    """An empty line went with it, as two in a row would tell that something is missing."""


def _blank(lines: Sequence[str]) -> bool:
    return not "".join(lines).strip()


def _cut_out(text: str) -> tuple[list[str], list[_Cut]]:
    parts, shown, cuts = list(passages(text)), list[str](), list[_Cut]()
    held: list[str] = []
    for number, part in enumerate(parts):
        last = number == len(parts) - 1
        if part.secret or (held and not last and _blank(part.lines)):
            held += part.lines
            if not last:
                continue
        rest = [] if part.secret else list(part.lines)
        if held:
            spaced = _blank(rest[:1]) and (_blank(shown[-1:]) if shown else bool(rest))
            if spaced:
                (shown or rest).pop(-1 if shown else 0)
            cuts.append(_Cut(len(shown), tuple(held), part.closed, spaced))
            held = []
        shown += rest
    return shown, cuts


def without_blocks(text: str) -> str:
    return "\n".join(_cut_out(text)[0])


def with_blocks_of(stored: str, edited: str) -> str:
    """`edited` was made from `stored` without its blocks. Each goes back to where it stood."""
    old, cuts = _cut_out(stored)
    new = _BREAK.split(edited) if edited else []
    if not cuts or new == old:
        return stored if cuts else edited
    moved = _places(old, new)
    lines: list[str] = []
    done = 0
    for cut in cuts:
        place = max(done, moved[cut.place]) if cut.closed else len(new)
        lines += new[done:place]
        done, gap_follows = place, _blank(new[place : place + 1])
        if lines:
            lines += [""] * (gap_follows and (cut.spaced or _blank(lines[-1:]))) + [*cut.lines]
        else:
            lines += [*cut.lines] + [""] * (bool(new) and (cut.spaced or gap_follows))
    return "\n".join(lines + new[done:])


def _places(old: Sequence[str], new: Sequence[str]) -> list[int]:
    """For each gap between the old lines, the one in the new lines that follows the same words."""
    # Empty lines are all alike, and would match where the words don't.
    written = [at for at, line in enumerate(new) if line.strip()]
    after = iter(_gaps([line for line in old if line.strip()], [new[at] for at in written])[1:])
    places = [0]
    for line in old:
        if line.strip():
            places.append(written[count - 1] + 1 if (count := next(after)) else 0)
        else:
            last = places[-1]
            places.append(last + (last < len(new) and not new[last].strip()))
    return places


def _gaps(old: Sequence[str], new: Sequence[str]) -> list[int]:
    if len(old) * len(new) > MOST_PAIRS:
        same, grown = shared_start(old, new), len(new) - len(old)
        return [at if at <= same else max(same, at + grown) for at in range(len(old) + 1)]
    places = [0]
    for _, start, stop, first, last in SequenceMatcher(None, old, new).get_opcodes():
        places += (min(first + step, last) for step in range(1, stop - start))
        places += [last] * (stop > start)
    return places


def merge_keeping_secrets(origin: Origin, typed: str, stored: str) -> str:
    """Two GMs' edits. One may take away the marks around what the other has just written."""
    merged = merge_text(origin, typed, stored)
    if not (has_blocks(typed) or has_blocks(stored)):
        return merged
    start = Origin(without_blocks(origin.text), tuple(map(without_blocks, origin.unanswered)))
    shown = merge_text(start, without_blocks(typed), without_blocks(stored))
    if without_blocks(merged).split() == shown.split():
        return merged
    known = {each.text for text in (origin.text, typed) for each in passages(text)}
    theirs = [each.text for each in passages(stored) if each.secret and each.text not in known]
    return "\n\n".join(filter(None, [with_blocks_of(typed, shown), *theirs]))
