"""What the sheets of all systems have in common."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Annotated, Generic, Self, TypeVar

from pydantic import Field

from rules.dice.rolls import Modifier, Term
from rules.values import limits
from rules.values.folding import spelling
from rules.values.model import Json, Key, Model, Name, Prose, Tone

E = TypeVar("E")
Entries = Annotated[dict[Key, E], Field(max_length=limits.ENTRIES)]
"""A collection keyed by id, so that two people's edits merge."""


class Condition(Model):
    name: Name
    dice: Modifier = Field(0, title="Dice", description="Negative takes dice away.")
    turns: int | None = Field(
        None, ge=1, le=1000, title="Turns left", description="Blank lasts until it is removed."
    )


class Sheet(Model):
    notes: Prose = ""
    conditions: Entries[Condition] = Field(default_factory=dict)

    def condition_terms(self) -> tuple[Term, ...]:
        return tuple(
            Term(label=condition.name, dice=condition.dice, rule="conditions")
            for _, condition in sorted(self.conditions.items())
            if condition.dice
        )

    def respelt(self, patch: Json) -> Json:
        """So that an edit changes the skill that is there, and adds no second spelling of it."""
        respelt = dict(patch)
        for field, given in patch.items():
            rated = dict(self).get(field)
            if not (isinstance(rated, dict) and isinstance(given, dict)):
                continue
            kept = [
                name
                for name, rating in rated.items()
                if isinstance(rating, int) and given.get(name, rating) is not None
            ]
            respelt[field] = {
                name if rating is None else spelling(name, kept) or name: rating
                for name, rating in given.items()
            }
        return respelt

    def a_turn_later(self) -> Self:
        return self.but(
            conditions={
                key: condition.but(turns=condition.turns and condition.turns - 1)
                for key, condition in self.conditions.items()
                if condition.turns != 1
            }
        )


def one_spelling(ratings: Mapping[str, int], listed: tuple[str, ...] = ()) -> dict[str, int]:
    """Names that differ only in case are one skill: the first spelling with the last rating.

    It runs on stored sheets, which may hold both Resume and Résumé, so it folds no further.
    """
    first = {name.casefold(): name for name in listed}
    return {first.setdefault(name.casefold(), name): value for name, value in ratings.items()}


class Gauge(Model):
    """A track in small, for the party at a glance."""

    label: str
    value: int
    most: int
    tone: Tone = "plain"


class Due(Model):
    """A sheet action that the rules call for now."""

    action: str
    label: str
    fields: Json = Field(default_factory=dict)
    hint: str = Field("", description="Its pool and odds, in words.")


class Status(Model):
    """Derived from a sheet. Only `condition`, `tone` and `out` are told of a closed NPC."""

    condition: str
    tone: Tone = "plain"
    out: bool = Field(False, description="Can't act.")
    forfeit: bool = Field(False, description="The character has passed to the GM.")
    gauges: tuple[Gauge, ...] = ()
    due: tuple[Due, ...] = ()


S = TypeVar("S", bound=Sheet)


@dataclass(frozen=True)
class CastMember(Generic[S]):
    id: str
    name: str
    sheet: S
    npc: bool = False
    hidden: bool = False
    open: bool = False
    """An NPC whose sheet and dice the GM shows to the players."""
