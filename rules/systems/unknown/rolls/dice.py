"""How the Unknown's dice are judged."""

from collections.abc import Sequence
from operator import not_
from typing import Annotated, Literal

from pydantic import Field

from rules.dice.rolls import Mark
from rules.systems.unknown.house import UnknownHouseRules
from rules.values import limits
from rules.values.model import Model, Tone

Outcome = Literal["overwhelming", "success", "failure", "fumble", "awful"]
TONES: dict[str, Tone] = {
    "overwhelming": "good",
    "success": "good",
    "failure": "plain",
    "fumble": "bad",
    "awful": "bad",
}
USUAL_TARGET = 8
BEST_TARGET = 7
Target = Annotated[int, Field(ge=BEST_TARGET, le=10)]
Again = Annotated[int, Field(ge=9, le=10)]
Successes = Annotated[int, Field(ge=0, le=limits.DICE_WITH_REROLLS)]


class Scoring(Model):
    """All that bears on a roll's result besides its faces."""

    target: int = USUAL_TARGET
    again: int | None = None
    needed: int | None = 1
    """None on an open-ended or opposed roll."""
    enough: int = 1
    """What succeeds where there is no need: one success, or as many as beat the other side."""
    chance: bool = False
    pending: bool = Field(False, exclude_if=not_)
    """The GM has yet to say what it needs."""

    def on(self, dice: int) -> "Scoring":
        """As they apply to a pool. A Chance roll's die answers to no target or Advantage."""
        if dice <= 0:
            return self.but(chance=True, target=USUAL_TARGET, again=10)
        return self.but(again=max(self.again, self.target)) if self.again else self

    def thrown(self, dice: int) -> int:
        """How many dice leave the hand."""
        return 0 if self.needed == 0 else max(1, dice)

    @property
    def to_succeed(self) -> int:
        return self.enough if self.needed is None else self.needed


class UnknownScore(Model):
    successes: int
    outcome: Outcome


def judge(faces: Sequence[int], scoring: Scoring) -> UnknownScore:
    if scoring.needed == 0:  # It has dice only if the GM waived the need after the roll.
        rolled = judge(faces, scoring.but(needed=None))
        return UnknownScore(successes=rolled.successes, outcome="success")
    if scoring.chance and faces and faces[0] < 10:
        return UnknownScore(successes=0, outcome=missed_chance(faces[0], scoring))
    successes = sum(face >= scoring.target for face in faces)
    return UnknownScore(successes=successes, outcome=outcome_of(successes, faces.count(1), scoring))


def outcome_of(successes: int, ones: int, scoring: Scoring) -> Outcome:
    if ones and not successes:
        return "awful" if ones > (scoring.needed or 1) else "fumble"
    if scoring.needed and successes >= 2 * scoring.needed:
        return "overwhelming"
    return "success" if successes >= scoring.to_succeed else "failure"


def missed_chance(face: int, scoring: Scoring) -> Outcome:
    """A Chance die that shows anything but 10."""
    if face >= USUAL_TARGET:
        return outcome_of(0, 0, scoring)
    return "awful" if face == 1 else "fumble"


def to_win(theirs: int, *, defending: bool, house: UnknownHouseRules) -> int:
    """The successes that win an opposed roll. No attack wins with none."""
    if house.opposed_ties == "defender":
        return theirs if defending else theirs + 1
    if defending:
        return theirs + 1 if theirs else 0
    return max(1, theirs)


def marks(faces: Sequence[int], scoring: Scoring) -> tuple[Mark, ...]:
    """A 1 is marked only where it matters: on a roll with no success."""
    hits: list[Mark] = ["hit" if face >= scoring.target else "plain" for face in faces]
    if judge(faces, scoring).successes if scoring.chance else "hit" in hits:
        return tuple(hits)
    return tuple(["one" if face == 1 else "plain" for face in faces])
