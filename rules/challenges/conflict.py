"""A conflict: the board of who has acted, with opponents to face in Challenges."""

from typing import Any, ClassVar

from pydantic import Field

from rules import limits
from rules.actions import Action, Line
from rules.board import (
    Board,
    BoardPrompt,
    BoardRow,
    BoardState,
    BoardTag,
    Withdraw,
    controlled,
    having_acted,
    present,
)
from rules.calls import CallRow, CancelCall
from rules.challenges import steps
from rules.challenges.attempts import ChallengeState, ChallengeTable, Progress
from rules.challenges.challenge import CHALLENGE, opened
from rules.challenges.house import ChallengesHouseRules
from rules.challenges.moves import Boost, ChallengeOpening, ProposeSkill
from rules.challenges.opponents import (
    AddOpponent,
    ChangeOpponent,
    FaceOpponent,
    Opponent,
    as_opponent,
    opponent_row,
)
from rules.challenges.sheet import ChallengesSheet
from rules.challenges.status import status
from rules.dice import Dice
from rules.model import Model
from rules.procedures import Offer, Option, Played, Seat, Table, Wait
from rules.refusals import BadInput, NotFound, NotNow
from rules.rolls import Preview
from rules.sheets import Status

CHALLENGE_MOVES = tuple(move for move in CHALLENGE.moves if move is not CancelCall)


class Bout(Model):
    """One character's unfinished Challenge against one opponent."""

    opponent: str
    challenge: ChallengeState


class ConflictState(BoardState):
    opponents: tuple[Opponent, ...] = ()
    bouts: dict[str, Bout] = Field(default_factory=dict)
    """By character."""

    def having(self, changed: Opponent) -> "ConflictState":
        opponents = {each.id: each for each in self.opponents} | {changed.id: changed}
        return self.but(opponents=tuple(opponents.values()))

    def facing(self, character: str) -> Opponent:
        return next(each for each in self.opponents if each.id == self.bouts[character].opponent)

    def without_strays(self) -> "ConflictState":
        """Whoever has left the board has left their Challenge too."""
        return self.but(bouts={who: self.bouts[who] for who in self.members if who in self.bouts})


ConflictTable = Table[ConflictState, ChallengesSheet, ChallengesHouseRules]
Turn = Played[ConflictState, ChallengesSheet]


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
                return _add(table, move)
            case ChangeOpponent():
                return _change(table, move)
            case FaceOpponent():
                return _face(table, seat, move)
            case _ if isinstance(move, CHALLENGE_MOVES):
                return _carry_on(table, seat, move, dice)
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
        bouts = [
            wait
            for who in present(table)
            if who.id in table.state.bouts
            for wait in CHALLENGE.view(_bout(table, who.id), seat).waiting
        ]
        turns = super().waiting(table)
        return (*bouts, *(wait for wait in turns if wait.character or not bouts))

    def yet_to_act(self, table: ConflictTable) -> list[steps.Who]:
        defeated = {each.id for each in table.state.opponents if each.defeated}
        return [who for who in super().yet_to_act(table) if who.id not in defeated]

    def preview(self, table: ConflictTable, seat: Seat, move: Any) -> Preview:
        if not isinstance(move, Boost):
            return super().preview(table, seat, move)
        return CHALLENGE.preview(_bout(table, _in_bout(table, seat, move).id), seat, move)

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
        for opponent in _opponents(table, seat).values():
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
        offer = Offer(
            action=FaceOpponent.name, label=FaceOpponent.title, fields={"opponent": opponent.id}
        )
        if len(free) == 1:
            fields = {**offer.fields, "character": free[0].id}
            label = f"Challenge with {free[0].name}" if seat.gm else offer.label
            return (offer.but(label=label, fields=fields, main=not seat.gm),)
        options = {"character": tuple(Option(value=who.id, label=who.name) for who in free)}
        return (offer.but(asks=("character", "aim"), options=options),) if free else ()

    def offers(self, table: ConflictTable, seat: Seat) -> tuple[Offer, ...]:
        if not seat.gm:
            return ()
        add = Offer(
            action=AddOpponent.name,
            label=AddOpponent.title,
            asks=("label", "difficulty", "hidden_difficulty"),
            main=not _opponents(table, seat),
        )
        settled = not table.state.bouts
        others = (offer.but(main=offer.main and settled) for offer in super().offers(table, seat))
        return (add, *others)


def _opponents(table: ConflictTable, seat: Seat) -> dict[str, Opponent]:
    """The NPCs that this seat sees, then the opponents that have no sheet."""
    kept = {each.id: each for each in table.state.opponents}
    npcs = {
        who.id: kept.get(who.id, as_opponent(who)).but(name=who.name)
        for who in present(table)
        if who.npc and seat.sees(who)
    }
    return npcs | {key: each for key, each in kept.items() if not each.has_sheet}


def _opponent(table: ConflictTable, seat: Seat, key: str) -> Opponent:
    if opponent := _opponents(table, seat).get(key):
        return opponent
    raise NotFound("There is no such opponent on the board.", field="opponent")


def _add(table: ConflictTable, move: AddOpponent) -> Turn:
    added = sum(not each.has_sheet for each in table.state.opponents)
    if added >= limits.COMBATANTS:
        raise BadInput(f"A board holds at most {limits.COMBATANTS} opponents.")
    opponent = Opponent(
        id=f"opponent-{added + 1}",
        name=move.label,
        difficulty=move.difficulty,
        hidden_difficulty=move.hidden_difficulty,
    )
    lines = (Line(f"A new opponent: {opponent.name}."), _difficulty_line(opponent))
    return Played(table.state.having(opponent), lines)


def _change(table: ConflictTable, move: ChangeOpponent) -> Turn:
    before, lines = _opponent(table, steps.GM, move.opponent), []
    terms = move.model_dump(include={"difficulty", "hidden_difficulty"}, exclude_none=True)
    opponent = before.but(**terms)
    if opponent != before:
        lines.append(_difficulty_line(opponent))
    if move.defeated not in (None, opponent.defeated):
        opponent = opponent.but(defeated=move.defeated, bested=False)
        text = f"{'Defeated' if move.defeated else 'Back in'}: {opponent.name}."
        lines.append(Line(text, naming=(opponent.id,)))
    if not lines:
        raise NotNow(f"That changes nothing about {opponent.name}.")
    return Played(table.state.having(opponent), tuple(lines))


def _difficulty_line(opponent: Opponent) -> Line:
    text = f"{opponent.name}: Difficulty {opponent.difficulty}."
    return Line(text, naming=(opponent.id,), gm_only=opponent.hidden_difficulty)


def _face(table: ConflictTable, seat: Seat, move: FaceOpponent) -> Turn:
    state, who = table.state, controlled(table, seat, move.character, "character")
    opponent = _opponent(table, seat, move.opponent)
    if opponent.id == who.id:
        raise BadInput(f"{who.name} can't be their own opponent.", field="opponent")
    if opponent.has_sheet and table.cast[opponent.id].hidden:
        raise NotNow(f"{opponent.name} is hidden. Reveal them first.", field="opponent")
    if opponent.defeated:
        raise NotNow(f"{opponent.name} is already defeated.", field="opponent")
    if who.id in state.bouts:
        raise NotNow(f"{who.name} has a Challenge to finish first.", field="character")
    if who.id in state.acted and not seat.gm:
        raise NotNow(f"{who.name} has already acted.", field="character")
    opening = ChallengeOpening(
        aim=move.aim or f"Against {opponent.name}"[: limits.NAME],
        difficulty=opponent.difficulty,
        hidden_difficulty=opponent.hidden_difficulty,
    )
    challenge = opened(opening, {who.id: who}, table.token, requested=False)
    text = f"{who.name} takes on {opponent.name}{': ' if move.aim else ''}{move.aim}"
    step: Progress = Played(challenge)
    if move.skill:
        proposal = ProposeSkill(character=who.id, skill=move.skill)
        step = steps.propose(challenge, challenge.parts[0], who, seat, proposal)
    bouts = {**state.bouts, who.id: Bout(opponent=opponent.id, challenge=step.state)}
    lines = (Line(text, who.id, card=challenge.card), *step.lines)
    return Played(having_acted(state, who.id).having(opponent).but(bouts=bouts), lines)


def _bout(table: ConflictTable, character: str) -> ChallengeTable:
    return Table(table.state.bouts[character].challenge, table.cast, table.house, table.token)


def _attempt(table: ConflictTable, seat: Seat, character: str) -> CallRow:
    (row,) = CHALLENGE.view(_bout(table, character), seat).rows
    return row


def _in_bout(table: ConflictTable, seat: Seat, move: Any) -> steps.Who:
    if move.character is None:
        raise BadInput("In a conflict, say whose result to release.", field="character")
    who = controlled(table, seat, move.character, "character")
    if who.id not in table.state.bouts:
        raise NotNow(f"{who.name} is in no Challenge.", field="character")
    return who


def _carry_on(table: ConflictTable, seat: Seat, move: Any, dice: Dice) -> Turn:
    state, who = table.state, _in_bout(table, seat, move)
    played = CHALLENGE.play(_bout(table, who.id), seat, move, dice)
    bouts, challenge = dict(state.bouts), played.state
    bouts[who.id] = bouts[who.id].but(challenge=challenge)
    if CHALLENGE.over(challenge):
        del bouts[who.id]
        if challenge.parts[0].result_out and not who.hidden:
            state = state.having(_after(state.facing(who.id), challenge))
    return Played(state.but(bouts=bouts), played.lines, played.sheets)


def _after(opponent: Opponent, challenge: ChallengeState) -> Opponent:
    (attempt,) = challenge.parts
    won = challenge.roll(attempt, steps.EVERYONE).outcome == "success"
    told = attempt.told and challenge.difficulty.least == opponent.difficulty
    return opponent.but(
        bested=(opponent.bested or won) and not opponent.defeated,
        hidden_difficulty=opponent.hidden_difficulty and not told,
    )


CONFLICT = Conflict()
