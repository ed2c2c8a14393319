"""What a board stores, finding its members, and what can be done on any board."""

from typing import ClassVar, TypeVar

from rules.procedures.protocol import Seat, Table
from rules.sheets.actions import Action
from rules.sheets.sheet import Character, Sheet
from rules.values.model import Key, Model
from rules.values.refusals import NotAllowed, NotFound


class BoardState(Model):
    round: int = 1
    members: tuple[str, ...] = ()
    acted: tuple[str, ...] = ()
    """It keeps those who have left, so that coming back gives no second action."""
    over: bool = False


B = TypeVar("B", bound=BoardState)
S = TypeVar("S", bound=Sheet)
H = TypeVar("H", bound=Model)


def seen(table: Table[B, S, H], seat: Seat, character: str, field: str) -> Character[S]:
    """A member of the board. One who is hidden reads the same as one who isn't there."""
    member = table.cast.get(character) if character in table.state.members else None
    if member is None or not seat.sees(member):
        raise NotFound("There is no such character on the board.", field=field)
    return member


def controlled(table: Table[B, S, H], seat: Seat, character: str, field: str) -> Character[S]:
    member = seen(table, seat, character, field)
    if not seat.controls(character):
        raise NotAllowed(f"{member.name} is not yours to play.", field=field)
    return member


def present(table: Table[B, S, H]) -> list[Character[S]]:
    return [table.cast[member] for member in table.state.members if member in table.cast]


def having_acted(state: B, *characters: str) -> B:
    return state.but(acted=tuple(dict.fromkeys((*state.acted, *characters))))


class BoardOpening(Model):
    """A board needs nothing but its cast."""


class MarkActed(Action):
    """Mark someone as having acted this round, or take the mark away."""

    name: ClassVar = "mark_acted"
    title: ClassVar = "Done"
    keeps_step: ClassVar = True
    character: Key
    acted: bool = True


class Withdraw(Action):
    """Take someone off the board. What they suffered stays on their sheet."""

    name: ClassVar = "withdraw"
    title: ClassVar = "Leave"
    keeps_step: ClassVar = True
    character: Key


class NextRound(Action):
    """Clear the marks, whether or not everyone has acted. Conditions run down by a turn."""

    name: ClassVar = "next_round"
    title: ClassVar = "Next round"
    gm_only: ClassVar = True


class CloseBoard(Action):
    """End the encounter."""

    name: ClassVar = "close"
    title: ClassVar = "End"
    gm_only: ClassVar = True
