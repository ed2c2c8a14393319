"""The board as a procedure."""

from abc import abstractmethod
from collections.abc import Mapping
from typing import Any, ClassVar

from rules.dice.throwing import Dice
from rules.procedures.board.display import BoardPrompt, BoardRow, BoardTag, BoardView
from rules.procedures.board.state import (
    B,
    BoardOpening,
    CloseBoard,
    H,
    MarkActed,
    NextRound,
    S,
    Withdraw,
    controlled,
    having_acted,
    present,
)
from rules.procedures.protocol import Offer, Played, Procedure, Seat, Table, View, Wait
from rules.sheets.actions import Action, Line
from rules.sheets.sheet import Character, Status
from rules.values import limits
from rules.values.model import Model
from rules.values.refusals import BadInput, NotAllowed, NotNow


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
        leave = Offer.of(Withdraw, character=who.id).but(minor=True)
        if who.id not in table.state.acted:
            done = Offer.of(MarkActed, character=who.id)
            return (leave,) if self.status(who.sheet, table.house).out else (done, leave)
        again = Offer.of(MarkActed, "Act again", character=who.id, acted=False)
        return (again.but(minor=True), leave) if seat.gm else (leave,)

    def offers(self, table: Table[B, S, H], seat: Seat) -> tuple[Offer, ...]:
        """The moves that belong to no one row."""
        if not seat.gm:
            return ()
        return (
            Offer.of(NextRound).but(main=not self.yet_to_act(table)),
            Offer.of(CloseBoard, f"End the {self.noun}"),
        )


def _check_size(cast: Mapping[str, object]) -> None:
    if len(cast) > limits.COMBATANTS:
        raise BadInput(f"A board holds at most {limits.COMBATANTS} characters.")
