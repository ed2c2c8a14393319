"""What any fight stores. Each part is left out while it is empty, so older fights read the same."""

from collections.abc import Collection, Iterable, Mapping
from operator import not_
from typing import Any, Literal, Self

from pydantic import Field

from rules.sheets.sheet import CastMember
from rules.values.model import Model

Side = Literal["party", "foes", "neutral"]
SIDE_NAMES: Mapping[Side, str] = {
    "party": "With the party",
    "foes": "With the foes",
    "neutral": "Neutral",
}


def usual_side(who: CastMember[Any]) -> Side:
    return "foes" if who.npc else "party"


def opposes(side: Side, other: Side) -> bool:
    """Whether the other is a likely target. Nobody picks on a neutral, who may turn on anyone."""
    return other not in (side, "neutral")


def winner(combatants: Iterable[tuple[Side, bool]]) -> Side | None:
    """From each one's side and whether they stand: the party or the foes, once the other fell."""
    fighting = [(side, stands) for side, stands in combatants if side != "neutral"]
    standing = {side for side, stands in fighting if stands}
    return standing.pop() if len(standing) == 1 < len(dict(fighting)) else None


class Ambush(Model):
    """It has been laid and not yet sprung. Until then no player knows of the fight."""

    lurking: tuple[str, ...] = ()
    """The foes who come into sight as it is sprung."""


class Ending(Model):
    """How things stood at the end. The sheets go on changing."""

    turns: int
    down: tuple[str, ...]
    conditions: dict[str, str]


class EncounterOpening(Model):
    sides: dict[str, Side] = Field(default_factory=dict)
    """By character. The rest take their usual side."""
    surprised: Side | None = None
    ambush: Ambush | None = None


class EncounterState(Model):
    sides: dict[str, Side] = Field(default_factory=dict, exclude_if=not_)
    """Of those who are not on their usual side. It keeps those who have left."""
    surprised: tuple[str, ...] = Field((), exclude_if=not_)
    """In the first turn."""
    ambush: Ambush | None = Field(None, exclude_if=not_)
    former: tuple[str, ...] = Field((), exclude_if=not_)
    """Who has ever left, and may have come back."""
    unseen: tuple[str, ...] = Field((), exclude_if=not_)
    """Who was hidden as they left, or as it ended."""
    ending: Ending | None = Field(None, exclude_if=not_)

    def parting_with(self, parting: Collection[CastMember[Any]]) -> Self:
        others = (key for key in self.unseen if all(who.id != key for who in parting))
        return self.but(unseen=(*others, *(who.id for who in parting if who.hidden)))

    def side_of(self, who: CastMember[Any]) -> Side:
        return self.sides.get(who.id) or usual_side(who)

    def opposed(self, who: CastMember[Any], other: CastMember[Any]) -> bool:
        return opposes(self.side_of(who), self.side_of(other))

    def taking_sides(self, chosen: Iterable[tuple[CastMember[Any], Side]]) -> Self:
        sides = dict(self.sides)
        for who, side in chosen:
            sides[who.id] = side
            if side == usual_side(who):
                del sides[who.id]
        return self.but(sides=sides)
