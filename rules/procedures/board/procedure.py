"""The board as a procedure."""

from collections.abc import Mapping
from typing import ClassVar

from rules.dice.throwing import Dice
from rules.procedures.board.display import BoardPrompt, BoardRow, BoardTag, BoardView
from rules.procedures.board.state import (
    B,
    CloseBoard,
    H,
    MarkActed,
    NextRound,
    S,
    Withdraw,
    a_round_later,
    check_unsurprised,
    controlled_member,
    having_acted,
    members_present,
)
from rules.procedures.encounters.moves import SetSide, SpringAmbush
from rules.procedures.encounters.procedure import UNSPRUNG_HEADLINE, Encounter
from rules.procedures.protocol import GameState, MoveResult, Offer, View, Wait
from rules.sheets.actions import Action, Line
from rules.sheets.sheet import CastMember
from rules.values import limits
from rules.values.refusals import BadInput, NotAllowed, NotNow
from rules.visibility import Permissions

CHANGES_OF_SIDE = {"party": "Join the party", "foes": "Join the foes", "neutral": "Turn neutral"}


class Board(Encounter[B, S, H]):
    kind: ClassVar = "board"
    turn_noun: ClassVar = "round"
    surprise_rule: ClassVar = "They don't act in the first round."
    view_type: type[View] = BoardView
    leaving = Withdraw
    ending = CloseBoard
    moves: tuple[type[Action], ...] = (
        *(MarkActed, Withdraw, NextRound, CloseBoard),
        *(SetSide, SpringAmbush),
    )

    def begin(self, game: GameState[B, S, H], dice: Dice) -> B:
        _check_size(game.cast)
        return game.state.but(members=tuple(game.cast))

    def turns(self, game: GameState[B, S, H]) -> int:
        seen = (who.id for who in game.cast.values() if not who.hidden)
        return game.state.round - (game.state.round == 1 and set(game.state.acted).isdisjoint(seen))

    def over(self, state: B) -> bool:
        return state.over

    def members(self, state: B) -> tuple[str, ...]:
        return state.members

    def follow_cast(self, game: GameState[B, S, H], dice: Dice) -> MoveResult[B, S]:
        state = game.state
        _check_size(game.cast)
        staying = [member.id for member in members_present(game)]
        joining = [each for each in game.cast.values() if each.id not in state.members]
        return MoveResult(
            state.but(members=(*staying, *(each.id for each in joining))),
            tuple(Line(f"{each.name} joins the {self.noun}.", about=each.id) for each in joining),
        )

    def resolve(
        self, game: GameState[B, S, H], perms: Permissions, move: Action, dice: Dice
    ) -> MoveResult[B, S]:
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
        if not move.acted and perms.gm and state.is_surprised(who.id):
            alert = tuple(each for each in state.surprised if each != who.id)
            line = Line(f"{who.name} is surprised no longer.", who.id)
            return MoveResult(state.but(surprised=alert), (line,))
        check_unsurprised(state, who, "character")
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
            if each.id not in game.state.acted
            and not (game.state.is_surprised(each.id) or self.is_down(game, each))
        ]

    def waiting(self, game: GameState[B, S, H]) -> tuple[Wait, ...]:
        """The players, then the GM. Foes don't bear on it, so it gives no hidden one away."""
        if game.state.over or game.state.ambush:
            return ()
        players = [each for each in self.yet_to_act(game) if not (each.npc or each.hidden)]
        waits = tuple(Wait(character=each.id, text=f"{each.name} to act") for each in players)
        return waits or (Wait(character=None, text="The GM to finish the round"),)

    def view(self, game: GameState[B, S, H], perms: Permissions) -> BoardView:
        state, rows = game.state, self.rows(game, perms)
        if state.over:
            rows = tuple(row.but(offers=()) for row in rows)
            return BoardView(headline="Over", over=True, round=state.round, rows=rows)
        if state.ambush:
            allowed = (SetSide.name, Withdraw.name)
            rows = tuple(
                row.but(acted=None, offers=tuple(o for o in row.offers if o.action in allowed))
                for row in rows
            )
            offers = self.ambush_offers(game) if perms.gm else ()
            return BoardView(headline=UNSPRUNG_HEADLINE, round=1, rows=rows, offers=offers)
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
        surprised = game.state.is_surprised(who.id) and not game.state.over
        if surprised:
            tags.append(BoardTag(label="surprised", tone="bad"))
        return BoardRow(
            id=who.id,
            name=who.name,
            side=game.state.side_of(who),
            character=who.id if reads else None,
            acted=None if surprised else who.id in game.state.acted,
            out=status.out,
            hidden=who.hidden,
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
        state, label = game.state, f"Remove from the {self.noun}" if perms.gm else ""
        rare = [Offer.of(Withdraw, label, character=who.id)]
        if perms.gm:
            rare[:0] = (
                Offer.of(SetSide, text, character=who.id, side=side)
                for side, text in CHANGES_OF_SIDE.items()
                if side != state.side_of(who)
            )
        done = []
        if who.id in state.acted or state.is_surprised(who.id):
            again = "Not surprised" if state.is_surprised(who.id) else "Act again"
            rare[:0] = [Offer.of(MarkActed, again, character=who.id, acted=False)] * perms.gm
        elif not self.status(who.sheet, game.house).out:
            done.append(Offer.of(MarkActed, character=who.id))
        return *done, *(offer.but(minor=True) for offer in rare)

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
