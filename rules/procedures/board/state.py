"""What a board stores, and finding its members."""

from typing import TypeVar

from rules.procedures.protocol import Seat, Table
from rules.sheets.sheet import Character, Sheet
from rules.values.model import Model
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
