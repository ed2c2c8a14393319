"""Where faces come from: the operating system, or real dice typed in."""

import re
import secrets
from collections.abc import Sequence
from typing import Annotated, Protocol

from pydantic import BeforeValidator, Field

from rules.values import limits
from rules.values.refusals import BadInput
from rules.values.words import counted, dice_count


class Dice(Protocol):
    def roll(self, count: int, sides: int) -> Sequence[int]: ...


class ServerDice:
    def roll(self, count: int, sides: int) -> Sequence[int]:
        return [secrets.randbelow(sides) + 1 for _ in range(count)]


class TypedDice:
    """Real dice. A d10's 0 is ten, and a d100's 00 is a hundred."""

    def __init__(self, faces: Sequence[int], field: str = "faces") -> None:
        self.faces = faces
        self.field = field
        self.used = 0

    def roll(self, count: int, sides: int) -> Sequence[int]:
        start, self.used = self.used, self.used + count
        if self.used > len(self.faces):
            raise self.miscount(f", {count} of them rolled again" if start else "")
        return [self._read(face, sides) for face in self.faces[start : self.used]]

    def finish(self) -> None:
        if self.used != len(self.faces):
            raise self.miscount()

    def miscount(self, detail: str = "") -> BadInput:
        needed, given = counted(self.used, "face"), len(self.faces)
        return BadInput(f"This roll needs {needed}{detail}; you gave {given}.", field=self.field)

    def _read(self, face: int, sides: int) -> int:
        if face == 0 and sides in (10, 100):
            return sides
        if not 1 <= face <= sides:
            raise BadInput(f"A d{sides} has no face {face}.", field=self.field)
        return face


def _read_faces(typed: object) -> object:
    if isinstance(typed, list):
        return tuple(typed)
    if not isinstance(typed, str):
        return typed
    words = re.findall(r"[^\s,;]+", typed)
    for word in words:
        if not re.fullmatch(r"[0-9]{1,3}", word):
            raise ValueError(f"“{word[:20]}” is not a face. Type numbers with spaces, like 7 10 3")
    return tuple(map(int, words))


Faces = Annotated[
    tuple[Annotated[int, Field(ge=0, le=100)], ...],
    Field(max_length=limits.DICE_WITH_REROLLS),
    BeforeValidator(_read_faces),
]
"""Real dice, as a list or as text: the pool's first, then re-rolls in the order they fall due."""


def check_pool(count: int) -> None:
    if count > limits.POOL:
        raise BadInput(f"A pool holds at most {limits.POOL} dice, not {count}.", field="dice")


def throw(
    count: int,
    dice: Dice,
    typed: Sequence[int] | None = None,
    *,
    again: int | None = None,
    sides: int = 10,
    field: str = "faces",
) -> tuple[int, ...]:
    """Roll a pool, or read it from `typed`. Faces of `again` or more each bring one more die."""
    check_pool(count)
    real = None if typed is None else TypedDice(typed, field)
    faces: list[int] = []
    due = max(0, count)
    while due:
        if len(faces) + due > limits.DICE_WITH_REROLLS:
            most = dice_count(limits.DICE_WITH_REROLLS)
            raise BadInput(f"A roll holds at most {most}, re-rolls included.", field=field)
        wave = (real or dice).roll(due, sides)
        faces += wave
        due = len([face for face in wave if face >= again]) if again else 0
    if real:
        real.finish()
    return tuple(faces)
