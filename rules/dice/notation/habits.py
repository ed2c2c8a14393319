"""What people type round a roll, out of habit from other tools: a command, brackets, a label."""

import re
from contextlib import suppress
from dataclasses import dataclass, replace

from lark import Token, Tree

from rules.dice.notation.syntax import STARTS_WITH_DICE, Misread, parse_text

COMMANDS = {
    **dict.fromkeys(("r", "roll", "publicroll", "pr"), "public"),
    **dict.fromkeys(("gmroll", "gmr", "gr"), "gm"),
    **dict.fromkeys(("blindroll", "broll", "br"), "blind"),
}
"""Each with who sees its roll."""
# After dice, these change the roll in some tool, so they can't be passed over as a label.
NOTATION = re.compile(
    r"[^\W\d]$|(?:[kd][hl]?|r[or]?|i[er]|xo?|e|c[sf]|s[ad]|adv|advantage|dis|disadvantage|keep"
    r"|drop|reroll|explode|exploding|plus|minus|diff|difficulty|dc|needs?)\b|(?:at|vs)$",
    re.IGNORECASE,
)
_COMMAND = re.compile(r"\s*([/!\\]([^\W\d]+))(?=\s|\[\[|$)")
_INLINE = re.compile(r"([^\[#]*)\[\[(.*)\]\](.*)", re.DOTALL)
_MARKED_LABEL = re.compile(r"#|(?<=\s)!\s*(?=[^\W\d])")
_QUOTED = re.compile(r'["“][^"“”]+["”]')
_ANNOTATION = re.compile(r"(?<=[0-9%!])\s*\[([^\W\d][^\[\]]*)\]")
_WORDS = re.compile(r"(?<=\s)[^\W\d][^\d#+<>=]*$")


@dataclass(frozen=True)
class Typed:
    text: str
    """All but the roll itself is blanked, so that places stay as they were typed."""
    visibility: str = "public"
    label: str = ""
    loose: Token | None = None
    """The label, if nothing marked it as one."""

    def without(self, start: int, end: int, label: str = "") -> "Typed":
        text = self.text[:start] + " " * (end - start) + self.text[end:]
        return replace(self, text=text, label=" ".join(f"{self.label} {label}".split()))


def read_typed(text: str) -> tuple[Typed, Tree[Token]]:
    typed = _after_command(Typed(text))
    if inline := _INLINE.fullmatch(typed.text):
        typed = _after_command(_inside(typed, inline))
    # Among dice a lone `!` may be notation, so they are first tried as they stand.
    if STARTS_WITH_DICE.match(typed.text):
        with suppress(Misread):
            return typed, parse_text(typed.text)
    typed = _unlabelled(typed)
    return typed, parse_text(typed.text)


def _after_command(typed: Typed) -> Typed:
    command = _COMMAND.match(typed.text)
    if command is None:
        return typed
    if (visibility := COMMANDS.get(command[2].lower())) is None:
        reason = "there is no such command. A roll takes /roll, /gmroll or /blindroll."
        raise Misread(reason, *command.span(1), command[1])
    if typed.visibility not in ("public", visibility):
        raise Misread("the roll already has a command.", *command.span(1), command[1])
    return replace(typed.without(0, command.end()), visibility=visibility)


def _inside(typed: Typed, inline: re.Match[str]) -> Typed:
    """Words round `[[2d6]]` are its label."""
    if (second := inline[2].find("[[")) >= 0:
        start = inline.start(2) + second
        raise Misread("type one roll at a time.", start, start + 2, "[[")
    for side in (1, 3):
        if number := re.search(r"[0-9]+", inline[side].partition("#")[0]):
            start, end = (inline.start(side) + place for place in number.span())
            raise Misread("put this inside the brackets, or after a #.", start, end, number[0])
    before = typed.without(0, inline.start(2), inline[1].rstrip(": "))
    return before.without(inline.end(2), len(typed.text), inline[3].strip(" #!{}"))


def _unlabelled(typed: Typed) -> Typed:
    if mark := _MARKED_LABEL.search(_QUOTED.sub(lambda name: "_" * len(name[0]), typed.text)):
        typed = typed.without(mark.start(), len(typed.text), typed.text[mark.end() :])
    if not STARTS_WITH_DICE.match(typed.text):
        return typed
    labelled = bool(typed.label)
    if not labelled and (words := _WORDS.search(typed.text)) and "[" not in words[0]:
        if NOTATION.match(words[0].strip()):
            reason = "this may change the roll. If it is a label, put # before it."
            raise Misread(reason, *words.span(), words[0])
        loose = Token("LABEL", words[0], start_pos=words.start(), end_pos=words.end())
        typed, labelled = replace(typed.without(*words.span(), words[0]), loose=loose), True
    for note in _ANNOTATION.finditer(typed.text):
        typed = typed.without(*note.span(), "" if labelled else note[1])
    return typed
