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
    a_round_later,
    controlled_member,
    having_acted,
    members_present,
)
from rules.procedures.protocol import GameState, MoveResult, Offer, Procedure, View, Wait
from rules.sheets.actions import Action, Line
from rules.sheets.sheet import CastMember, Status
from rules.values import limits
from rules.values.model import Model
from rules.values.refusals import BadInput, NotAllowed, NotNow
from rules.visibility import Permissions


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
        cast: Mapping[str, CastMember[S]],
        house: H,
        perms: Permissions,
        dice: Dice,
        token: str,
    ) -> MoveResult[B, S]:
        _check_size(cast)
        return MoveResult(self.state(members=tuple(cast)), (Line(f"The {self.noun} begins."),))

    def over(self, state: B) -> bool:
        return state.over

    def members(self, state: B) -> tuple[str, ...]:
        return state.members

    def sync_cast(self, game: GameState[B, S, H], dice: Dice) -> MoveResult[B, S]:
        state = game.state
        if state.over:
            return MoveResult(state)
        _check_size(game.cast)
        staying = [member.id for member in members_present(game)]
        joining = [each for each in game.cast.values() if each.id not in state.members]
        return MoveResult(
            state.but(members=(*staying, *(each.id for each in joining))),
            tuple(Line(f"{each.name} joins the {self.noun}.", about=each.id) for each in joining),
        )

    def play(
        self, game: GameState[B, S, H], perms: Permissions, move: Any, dice: Dice
    ) -> MoveResult[B, S]:
        if game.state.over:
            raise NotNow(f"This {self.noun} is over.")
        return self.resolve(game, perms, move, dice)

    def resolve(
        self, game: GameState[B, S, H], perms: Permissions, move: Action, dice: Dice
    ) -> MoveResult[B, S]:
        """Make a move on a board that is still open."""
        match move:
            case MarkActed():
                return self._mark(game, perms, move)
            case Withdraw():
                who = controlled_member(game, perms, move.character, "character")
                members = tuple(each for each in game.state.members if each != who.id)
                line = Line(f"{who.name} leaves the {self.noun}.", about=who.id)
                return MoveResult(game.state.but(members=members), (line,))
            case NextRound():
                return self._next_round(game)
            case CloseBoard():
                return MoveResult(game.state.but(over=True), (Line(f"The {self.noun} ends."),))
        raise NotNow(f"“{move.title}” is not a move in this {self.noun}.")

    def _mark(
        self, game: GameState[B, S, H], perms: Permissions, move: MarkActed
    ) -> MoveResult[B, S]:
        who, state = controlled_member(game, perms, move.character, "character"), game.state
        if move.acted == (who.id in state.acted):
            raise NotNow(f"{who.name} has {'already' if move.acted else 'not yet'} acted.")
        if move.acted:
            return MoveResult(having_acted(state, who), (Line(f"{who.name} has acted.", who.id),))
        if not perms.gm:
            raise NotAllowed("Only the GM can give an action back.", field="acted")
        others = tuple(each for each in state.acted if each != who.id)
        return MoveResult(state.but(acted=others), (Line(f"{who.name} may act again.", who.id),))

    def _next_round(self, game: GameState[B, S, H]) -> MoveResult[B, S]:
        state = game.state.but(round=game.state.round + 1, acted=(), acted_with={})
        later = {each.id: a_round_later(game.state, each) for each in members_present(game)}
        changed = {key: sheet for key, sheet in later.items() if sheet != game.cast[key].sheet}
        worn_off = (
            Line(f"{who.name}: {condition.name} wears off.", who.id, vague="")
            for who in members_present(game)
            for key, condition in sorted(who.sheet.conditions.items())
            if key not in later[who.id].conditions
        )
        return MoveResult(state, (Line(f"Round {state.round} begins."), *worn_off), changed)

    def yet_to_act(self, game: GameState[B, S, H]) -> list[CastMember[S]]:
        return [
            each
            for each in members_present(game)
            if each.id not in game.state.acted and not self.status(each.sheet, game.house).out
        ]

    def waiting(self, game: GameState[B, S, H]) -> tuple[Wait, ...]:
        """The players, then the GM. Foes don't bear on it, so it gives no hidden one away."""
        if game.state.over:
            return ()
        players = [each for each in self.yet_to_act(game) if not (each.npc or each.hidden)]
        waits = tuple(Wait(character=each.id, text=f"{each.name} to act") for each in players)
        return waits or (Wait(character=None, text="The GM to finish the round"),)

    def view(self, game: GameState[B, S, H], perms: Permissions) -> BoardView:
        state, rows = game.state, self.rows(game, perms)
        if state.over:
            rows = tuple(row.but(offers=()) for row in rows)
            return BoardView(headline="Over", over=True, round=state.round, rows=rows)
        marks = [row.acted for row in rows if row.acted is not None and not row.out]
        return BoardView(
            headline=f"Round {state.round} · {sum(marks)} of {len(marks)} have acted",
            round=state.round,
            rows=rows,
            waiting=self.visible_waits(game, perms),
            offers=self.offers(game, perms),
            prompts=self.prompts(game, perms),
        )

    def prompts(self, game: GameState[B, S, H], perms: Permissions) -> tuple[BoardPrompt, ...]:
        return ()

    def visible_waits(self, game: GameState[B, S, H], perms: Permissions) -> tuple[Wait, ...]:
        return self.waiting(game)

    def rows(self, game: GameState[B, S, H], perms: Permissions) -> tuple[BoardRow, ...]:
        return tuple(
            self._row(game, perms, each) for each in members_present(game) if perms.sees(each)
        )

    def _row(self, game: GameState[B, S, H], perms: Permissions, who: CastMember[S]) -> BoardRow:
        status, reads = self.status(who.sheet, game.house), perms.reads(who)
        tags = [BoardTag(label=status.condition, tone=status.tone)] if status.condition else []
        if reads:
            tags += self.tags(who.sheet, game.house)
        if who.hidden:
            tags.append(BoardTag(label="hidden", tone="magic"))
        return BoardRow(
            id=who.id,
            name=who.name,
            side="foes" if who.npc else "party",
            character=who.id if reads else None,
            acted=who.id in game.state.acted,
            out=status.out,
            tags=tuple(tags),
            gauges=status.gauges if reads else (),
            offers=self.row_offers(game, perms, who),
        )

    def tags(self, sheet: S, house: H) -> tuple[BoardTag, ...]:
        """What a viewer that reads this sheet is told besides its condition, such as penalties."""
        return tuple(BoardTag(label=each.name) for _, each in sorted(sheet.conditions.items()))

    def row_offers(
        self, game: GameState[B, S, H], perms: Permissions, who: CastMember[S]
    ) -> tuple[Offer, ...]:
        if not perms.controls(who.id):
            return ()
        leave = Offer.of(Withdraw, character=who.id).but(minor=True)
        if who.id not in game.state.acted:
            done = Offer.of(MarkActed, character=who.id)
            return (leave,) if self.status(who.sheet, game.house).out else (done, leave)
        again = Offer.of(MarkActed, "Act again", character=who.id, acted=False)
        return (again.but(minor=True), leave) if perms.gm else (leave,)

    def offers(self, game: GameState[B, S, H], perms: Permissions) -> tuple[Offer, ...]:
        """The moves that belong to no one row."""
        if not perms.gm:
            return ()
        return (
            Offer.of(NextRound).but(main=not self.yet_to_act(game)),
            Offer.of(CloseBoard, f"End the {self.noun}"),
        )


def _check_size(cast: Mapping[str, object]) -> None:
    if len(cast) > limits.COMBATANTS:
        raise BadInput(f"A board holds at most {limits.COMBATANTS} characters.")
