"""A conflict: the board of who has acted, with opponents to face in Challenges."""

from typing import Any, ClassVar

from rules.dice.rolls import Preview
from rules.dice.throwing import Dice
from rules.procedures.board.display import BoardPrompt, BoardRow, BoardTag
from rules.procedures.board.procedure import Board
from rules.procedures.board.state import Withdraw, controlled, present
from rules.procedures.calls import CallRow, CancelCall
from rules.procedures.protocol import Offer, Option, Played, Seat, Wait
from rules.sheets.actions import Action
from rules.sheets.sheet import Status
from rules.systems.challenges.challenge import steps
from rules.systems.challenges.challenge.moves import Boost
from rules.systems.challenges.challenge.procedure import CHALLENGE
from rules.systems.challenges.conflict import facing
from rules.systems.challenges.conflict.facing import (
    ConflictState,
    ConflictTable,
    Turn,
    bout_of,
    in_bout,
    opponents_for,
)
from rules.systems.challenges.conflict.opponents import (
    AddOpponent,
    ChangeOpponent,
    FaceOpponent,
    Opponent,
    opponent_row,
)
from rules.systems.challenges.house import ChallengesHouseRules
from rules.systems.challenges.sheet import ChallengesSheet, status
from rules.values.refusals import NotNow

CHALLENGE_MOVES = tuple(move for move in CHALLENGE.moves if move is not CancelCall)


class Conflict(Board[ConflictState, ChallengesSheet, ChallengesHouseRules]):
    noun: ClassVar = "conflict"
    state = ConflictState
    moves = (*Board.moves, AddOpponent, ChangeOpponent, FaceOpponent, *CHALLENGE_MOVES)

    def status(self, sheet: ChallengesSheet, house: ChallengesHouseRules) -> Status:
        return status(sheet)

    def settle(self, table: ConflictTable, dice: Dice) -> Turn:
        settled = super().settle(table, dice)
        return Played(settled.state.without_strays(), settled.lines)

    def resolve(self, table: ConflictTable, seat: Seat, move: Action, dice: Dice) -> Turn:
        match move:
            case AddOpponent():
                return facing.add(table, move)
            case ChangeOpponent():
                return facing.change(table, move)
            case FaceOpponent():
                return facing.face(table, seat, move)
            case _ if isinstance(move, CHALLENGE_MOVES):
                return facing.carry_on(table, seat, move, dice)
            case Withdraw() if move.character in table.state.bouts and not seat.gm:
                who = controlled(table, seat, move.character, "character")
                raise NotNow(f"{who.name} has a Challenge to finish first.")
        played = super().resolve(table, seat, move, dice)
        return Played(played.state.without_strays(), played.lines, played.sheets)

    def waiting(self, table: ConflictTable) -> tuple[Wait, ...]:
        return self.waiting_seen(table, steps.GM)

    def waiting_seen(self, table: ConflictTable, seat: Seat) -> tuple[Wait, ...]:
        if table.state.over:
            return ()
        waits = [
            wait
            for who in present(table)
            if who.id in table.state.bouts
            for wait in CHALLENGE.view(bout_of(table, who.id), seat).waiting
        ]
        turns = super().waiting(table)
        return (*waits, *(wait for wait in turns if wait.character or not waits))

    def yet_to_act(self, table: ConflictTable) -> list[steps.Who]:
        defeated = {each.id for each in table.state.opponents if each.defeated}
        return [who for who in super().yet_to_act(table) if who.id not in defeated]

    def preview(self, table: ConflictTable, seat: Seat, move: Any) -> Preview:
        if not isinstance(move, Boost):
            return super().preview(table, seat, move)
        return CHALLENGE.preview(bout_of(table, in_bout(table, seat, move).id), seat, move)

    def prompts(self, table: ConflictTable, seat: Seat) -> tuple[BoardPrompt, ...]:
        rows = (_attempt(table, seat, who) for who in table.state.bouts if seat.controls(who))
        return tuple(
            BoardPrompt(
                id=row.character,
                text=f"{row.name}, facing {table.state.facing(row.character).name}: {row.text}",
                offers=row.offers,
                note=row.note,
            )
            for row in rows
            if row.offers and not row.standing_in
        )

    def rows(self, table: ConflictTable, seat: Seat) -> tuple[BoardRow, ...]:
        rows = {row.id: self._with_bout(table, seat, row) for row in super().rows(table, seat)}
        for opponent in opponents_for(table, seat).values():
            row = opponent_row(opponent, seat, self._challenges(table, seat, opponent))
            if npc := rows.get(row.id):
                row = npc.but(out=row.out, tags=row.tags + npc.tags, offers=row.offers + npc.offers)
            rows[row.id] = row
        return tuple(rows.values())

    def _with_bout(self, table: ConflictTable, seat: Seat, row: BoardRow) -> BoardRow:
        if row.id not in table.state.bouts:
            return row
        attempt = _attempt(table, seat, row.id)
        tag = BoardTag(label=f"Facing {table.state.facing(row.id).name}", tone="gold")
        standing_in = attempt.offers if attempt.standing_in else ()
        return row.but(
            tags=(*row.tags, tag), offers=tuple(offer.but(minor=True) for offer in standing_in)
        )

    def _challenges(
        self, table: ConflictTable, seat: Seat, opponent: Opponent
    ) -> tuple[Offer, ...]:
        if opponent.has_sheet and table.cast[opponent.id].hidden:
            return ()
        free = [
            who
            for who in self.yet_to_act(table)
            if seat.controls(who.id) and who.id not in table.state.bouts
            if not (who.npc and opponent.has_sheet)
        ]
        offer = Offer.of(FaceOpponent, opponent=opponent.id)
        if len(free) == 1:
            fields = {**offer.fields, "character": free[0].id}
            label = f"Challenge with {free[0].name}" if seat.gm else offer.label
            return (offer.but(label=label, fields=fields, main=not seat.gm),)
        options = {"character": tuple(Option(value=who.id, label=who.name) for who in free)}
        return (offer.but(asks=("character", "aim"), options=options),) if free else ()

    def offers(self, table: ConflictTable, seat: Seat) -> tuple[Offer, ...]:
        if not seat.gm:
            return ()
        add = Offer.of(AddOpponent).but(
            asks=("label", "difficulty", "hidden_difficulty"), main=not opponents_for(table, seat)
        )
        settled = not table.state.bouts
        others = (offer.but(main=offer.main and settled) for offer in super().offers(table, seat))
        return (add, *others)


def _attempt(table: ConflictTable, seat: Seat, character: str) -> CallRow:
    (row,) = CHALLENGE.view(bout_of(table, character), seat).rows
    return row


CONFLICT = Conflict()
