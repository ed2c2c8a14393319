"""What a board stores, finding its members, and what can be done on any board."""

from typing import Any, ClassVar, TypeVar

from pydantic import Field

from rules.procedures.encounters.state import EncounterState
from rules.procedures.protocol import GameState
from rules.sheets.actions import Action
from rules.sheets.sheet import CastMember, Sheet
from rules.values.model import Key, Model
from rules.values.refusals import NotAllowed, NotFound, NotNow
from rules.visibility import Permissions


class BoardState(EncounterState):
    round: int = 1
    members: tuple[str, ...] = ()
    acted: tuple[str, ...] = ()
    """It keeps those who have left, so that coming back gives no second action."""
    acted_with: dict[str, dict[str, int]] = Field(default_factory=dict)
    """By character: the turns that were left of each condition when they acted."""
    over: bool = False

    def is_surprised(self, character: str) -> bool:
        return self.round == 1 and character in self.surprised


B = TypeVar("B", bound=BoardState)
S = TypeVar("S", bound=Sheet)
H = TypeVar("H", bound=Model)


def visible_member(
    game: GameState[B, S, H], perms: Permissions, character: str, field: str
) -> CastMember[S]:
    """A member of the board. One who is hidden reads the same as one who isn't there."""
    member = game.cast.get(character) if character in game.state.members else None
    if member is None or not perms.sees(member):
        raise NotFound("There is no such character on the board.", field=field)
    return member


def controlled_member(
    game: GameState[B, S, H], perms: Permissions, character: str, field: str
) -> CastMember[S]:
    member = visible_member(game, perms, character, field)
    if not perms.controls(character):
        raise NotAllowed(f"{member.name} is not yours to play.", field=field)
    return member


def members_present(game: GameState[B, S, H]) -> list[CastMember[S]]:
    return [game.cast[member] for member in game.state.members if member in game.cast]


def check_unsurprised(state: BoardState, who: CastMember[Any], field: str) -> None:
    if state.is_surprised(who.id):
        raise NotNow(f"{who.name} is surprised, and doesn't act in the first round.", field=field)


def having_acted(state: B, who: CastMember[Any], *, with_conditions: bool = True) -> B:
    conditions = who.sheet.conditions if with_conditions else {}
    turns = {key: each.turns for key, each in conditions.items() if each.turns}
    return state.but(
        acted=tuple(dict.fromkeys((*state.acted, who.id))),
        acted_with={**state.acted_with, who.id: turns},
    )


def a_round_later(state: BoardState, who: CastMember[S]) -> S:
    """A condition that came, or was set anew, after its bearer acted has had no turn yet."""
    if not who.sheet.conditions:
        return who.sheet
    later = who.sheet.a_turn_later()
    if who.id not in state.acted or who.id not in state.acted_with:
        return later
    unused = {
        key: each
        for key, each in who.sheet.conditions.items()
        if each.turns != state.acted_with[who.id].get(key)
    }
    return later.but(conditions=later.conditions | unused)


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
    """Clear the marks, whether or not everyone has acted. Conditions run down by a turn.

    One that came after its bearer had acted starts to count with the next round.
    """

    name: ClassVar = "next_round"
    title: ClassVar = "Next round"
    gm_only: ClassVar = True


class CloseBoard(Action):
    """End the encounter."""

    name: ClassVar = "close"
    title: ClassVar = "End"
    gm_only: ClassVar = True
