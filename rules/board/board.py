"""A conflict without initiative: rounds in which anyone may go next, and a mark on who has.

A system extends it with moves (`moves`, `resolve`), state (`state`) and what is shown (`tags`,
`row_offers`, `rows`, `prompts`, `offers`). One template draws the view of any of them.
"""

from abc import abstractmethod
from collections.abc import Mapping
from typing import Any, ClassVar, Literal, TypeVar

from pydantic import Field

from rules import limits
from rules.actions import Action, Line
from rules.dice import Dice
from rules.model import Key, Model, Tone
from rules.procedures import Offer, Played, Procedure, Seat, Table, View, Wait
from rules.refusals import BadInput, NotAllowed, NotFound, NotNow
from rules.sheets import Character, Gauge, Sheet, Status


class BoardState(Model):
    round: int = 1
    members: tuple[str, ...] = ()
    acted: tuple[str, ...] = ()
    """It keeps those who have left, so that coming back gives no second action."""
    over: bool = False


class BoardOpening(Model):
    """A board needs nothing but its cast."""


class BoardTag(Model):
    label: str
    tone: Tone = "plain"


class BoardRow(Model):
    id: str
    name: str
    side: Literal["party", "foes"]
    character: str | None = Field(None, description="Its sheet, if this viewer may read one.")
    acted: bool | None = Field(None, description="Null for something that takes no turns.")
    out: bool = False
    tags: tuple[BoardTag, ...] = ()
    gauges: tuple[Gauge, ...] = ()
    offers: tuple[Offer, ...] = Field((), description="What this viewer can do with this row.")

    @property
    def major_offers(self) -> list[Offer]:
        return [offer for offer in self.offers if not offer.minor]

    @property
    def minor_offers(self) -> list[Offer]:
        return [offer for offer in self.offers if offer.minor]


class BoardPrompt(Model):
    """A question that this viewer can answer now."""

    id: str
    text: str
    offers: tuple[Offer, ...]
    note: str = Field("", description="The rule that matters to the answer.")


class BoardView(View):
    round: int
    rows: tuple[BoardRow, ...]
    prompts: tuple[BoardPrompt, ...] = ()

    def all_offers(self) -> tuple[Offer, ...]:
        parts: tuple[BoardPrompt | BoardRow, ...] = (*self.prompts, *self.rows)
        return (*(offer for part in parts for offer in part.offers), *self.offers)

    def sides(self) -> list[tuple[str, str, list[BoardRow]]]:
        """Each side's key, title and rows."""
        return [
            (side, title, [row for row in self.rows if row.side == side])
            for side, title in (("foes", "Foes"), ("party", "The party"))
        ]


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


class Board(Procedure[B, S, H]):
    kind: ClassVar = "board"
    noun: ClassVar = "fight"
    opening: type[Model] = BoardOpening
    view_type: type[View] = BoardView
    moves: tuple[type[Action], ...] = (MarkActed, Withdraw, NextRound, CloseBoard)

    @abstractmethod
    def status(self, sheet: S, house: H) -> Status: ...

    def start(
        self,
        opening: Any,
        cast: Mapping[str, Character[S]],
        house: H,
        seat: Seat,
        dice: Dice,
        token: str,
    ) -> Played[B, S]:
        _check_size(cast)
        return Played(self.state(members=tuple(cast)), (Line(f"The {self.noun} begins."),))

    def over(self, state: B) -> bool:
        return state.over

    def members(self, state: B) -> tuple[str, ...]:
        return state.members

    def settle(self, table: Table[B, S, H], dice: Dice) -> Played[B, S]:
        state = table.state
        if state.over:
            return Played(state)
        _check_size(table.cast)
        staying = [member.id for member in present(table)]
        joining = [each for each in table.cast.values() if each.id not in state.members]
        return Played(
            state.but(members=(*staying, *(each.id for each in joining))),
            tuple(Line(f"{each.name} joins the {self.noun}.", about=each.id) for each in joining),
        )

    def play(self, table: Table[B, S, H], seat: Seat, move: Any, dice: Dice) -> Played[B, S]:
        if table.state.over:
            raise NotNow(f"This {self.noun} is over.")
        return self.resolve(table, seat, move, dice)

    def resolve(self, table: Table[B, S, H], seat: Seat, move: Action, dice: Dice) -> Played[B, S]:
        """Make a move on a board that is still open."""
        match move:
            case MarkActed():
                return self._mark(table, seat, move)
            case Withdraw():
                who = controlled(table, seat, move.character, "character")
                members = tuple(each for each in table.state.members if each != who.id)
                line = Line(f"{who.name} leaves the {self.noun}.", about=who.id)
                return Played(table.state.but(members=members), (line,))
            case NextRound():
                return self._next_round(table)
            case CloseBoard():
                return Played(table.state.but(over=True), (Line(f"The {self.noun} ends."),))
        raise NotNow(f"“{move.title}” is not a move in this {self.noun}.")

    def _mark(self, table: Table[B, S, H], seat: Seat, move: MarkActed) -> Played[B, S]:
        who, state = controlled(table, seat, move.character, "character"), table.state
        if move.acted == (who.id in state.acted):
            raise NotNow(f"{who.name} has {'already' if move.acted else 'not yet'} acted.")
        if move.acted:
            return Played(having_acted(state, who.id), (Line(f"{who.name} has acted.", who.id),))
        if not seat.gm:
            raise NotAllowed("Only the GM can give an action back.", field="acted")
        others = tuple(each for each in state.acted if each != who.id)
        return Played(state.but(acted=others), (Line(f"{who.name} may act again.", who.id),))

    def _next_round(self, table: Table[B, S, H]) -> Played[B, S]:
        state = table.state.but(round=table.state.round + 1, acted=())
        later = {each.id: each.sheet.a_turn_later() for each in present(table)}
        changed = {key: sheet for key, sheet in later.items() if sheet != table.cast[key].sheet}
        return Played(state, (Line(f"Round {state.round} begins."),), changed)

    def yet_to_act(self, table: Table[B, S, H]) -> list[Character[S]]:
        return [
            each
            for each in present(table)
            if each.id not in table.state.acted and not self.status(each.sheet, table.house).out
        ]

    def waiting(self, table: Table[B, S, H]) -> tuple[Wait, ...]:
        """The players, then the GM. Foes don't bear on it, so it gives no hidden one away."""
        if table.state.over:
            return ()
        players = [each for each in self.yet_to_act(table) if not (each.npc or each.hidden)]
        waits = tuple(Wait(character=each.id, text=f"{each.name} to act") for each in players)
        return waits or (Wait(character=None, text="The GM to finish the round"),)

    def view(self, table: Table[B, S, H], seat: Seat) -> BoardView:
        state, rows = table.state, self.rows(table, seat)
        if state.over:
            rows = tuple(row.but(offers=()) for row in rows)
            return BoardView(headline="Over", over=True, round=state.round, rows=rows)
        marks = [row.acted for row in rows if row.acted is not None and not row.out]
        return BoardView(
            headline=f"Round {state.round} · {sum(marks)} of {len(marks)} have acted",
            round=state.round,
            rows=rows,
            waiting=self.waiting_seen(table, seat),
            offers=self.offers(table, seat),
            prompts=self.prompts(table, seat),
        )

    def prompts(self, table: Table[B, S, H], seat: Seat) -> tuple[BoardPrompt, ...]:
        return ()

    def waiting_seen(self, table: Table[B, S, H], seat: Seat) -> tuple[Wait, ...]:
        return self.waiting(table)

    def rows(self, table: Table[B, S, H], seat: Seat) -> tuple[BoardRow, ...]:
        return tuple(self._row(table, seat, each) for each in present(table) if seat.sees(each))

    def _row(self, table: Table[B, S, H], seat: Seat, who: Character[S]) -> BoardRow:
        status, reads = self.status(who.sheet, table.house), seat.reads(who)
        tags = [BoardTag(label=status.condition, tone=status.tone)] if status.condition else []
        if reads:
            tags += self.tags(who.sheet, table.house)
        if who.hidden:
            tags.append(BoardTag(label="hidden", tone="magic"))
        return BoardRow(
            id=who.id,
            name=who.name,
            side="foes" if who.npc else "party",
            character=who.id if reads else None,
            acted=who.id in table.state.acted,
            out=status.out,
            tags=tuple(tags),
            gauges=status.gauges if reads else (),
            offers=self.row_offers(table, seat, who),
        )

    def tags(self, sheet: S, house: H) -> tuple[BoardTag, ...]:
        """What a seat that reads this sheet is told besides its condition, such as penalties."""
        return tuple(BoardTag(label=each.name) for _, each in sorted(sheet.conditions.items()))

    def row_offers(self, table: Table[B, S, H], seat: Seat, who: Character[S]) -> tuple[Offer, ...]:
        if not seat.controls(who.id):
            return ()
        fields = {"character": who.id}
        leave = Offer(action=Withdraw.name, label=Withdraw.title, fields=fields, minor=True)
        if who.id not in table.state.acted:
            done = Offer(action=MarkActed.name, label=MarkActed.title, fields=fields)
            return (leave,) if self.status(who.sheet, table.house).out else (done, leave)
        again = Offer(action=MarkActed.name, label="Act again", fields={**fields, "acted": False})
        return (again.but(minor=True), leave) if seat.gm else (leave,)

    def offers(self, table: Table[B, S, H], seat: Seat) -> tuple[Offer, ...]:
        """The moves that belong to no one row."""
        if not seat.gm:
            return ()
        return (
            Offer(action=NextRound.name, label=NextRound.title, main=not self.yet_to_act(table)),
            Offer(action=CloseBoard.name, label=f"End the {self.noun}"),
        )


def _check_size(cast: Mapping[str, object]) -> None:
    if len(cast) > limits.COMBATANTS:
        raise BadInput(f"A board holds at most {limits.COMBATANTS} characters.")
