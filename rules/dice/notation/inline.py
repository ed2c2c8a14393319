"""Rolls written inside a text, as in `I swing for [[2d6+1]]`."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from rules.dice.notation.habits import COMMANDS
from rules.values.refusals import BadInput

MOST_INLINE = 10
_COMMAND = re.compile(rf"^/({'|'.join(COMMANDS)})\s+", re.IGNORECASE | re.ASCII)
_START = rf"\s*+(?:/(?:{'|'.join(COMMANDS)})\s|[({{]*+\d*+d[\d%])"
# Code comes first, so that what is quoted in it is passed over. Any other brackets are a link.
_FOUND = re.compile(
    r"```.*?(?:```|$)|`[^`\n]*+`|\\.|"
    rf"\[\[(?={_START})(?P<roll>(?>(?:[^\[\]\n]|\[[^\[\]\n]*+\])+))\]\]",
    re.IGNORECASE | re.DOTALL | re.ASCII,
)


@dataclass(frozen=True)
class InlineRoll:
    start: int
    end: int
    typed: str

    @property
    def visibility(self) -> str:
        command = _COMMAND.match(self.typed)
        return COMMANDS[command[1].lower()] if command else "public"

    @property
    def bare(self) -> str:
        """Without its command."""
        return _COMMAND.sub("", self.typed).replace("`", "")


def inline_rolls(text: str) -> list[InlineRoll]:
    matches = _FOUND.finditer(text) if "[[" in text else ()
    rolls = [InlineRoll(*each.span(), each["roll"].strip()) for each in matches if each["roll"]]
    if len(rolls) > MOST_INLINE:
        reason = f"A text holds at most {MOST_INLINE} rolls, and this has {len(rolls)}."
        raise BadInput(reason, field="text")
    return rolls


def with_results(text: str, rolls: Sequence[InlineRoll], results: Sequence[str]) -> str:
    for roll, result in reversed(list(zip(rolls, results, strict=True))):
        text = text[: roll.start] + result + text[roll.end :]
    return text
