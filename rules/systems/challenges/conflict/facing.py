"""What a conflict stores, and the moves that face an opponent or change one."""

from typing import Any

from pydantic import Field

from rules.dice.throwing import Dice
from rules.procedures.board.state import BoardState, controlled, having_acted, present
from rules.procedures.protocol import Played, Seat, Table
from rules.sheets.actions import Line
from rules.systems.challenges.challenge import steps
from rules.systems.challenges.challenge.moves import ChallengeOpening, ProposeSkill
from rules.systems.challenges.challenge.procedure import CHALLENGE, opened
from rules.systems.challenges.challenge.state import ChallengeState, ChallengeTable, Progress
from rules.systems.challenges.conflict.opponents import (
    AddOpponent,
    ChangeOpponent,
    FaceOpponent,
    Opponent,
    as_opponent,
)
from rules.systems.challenges.house import ChallengesHouseRules
from rules.systems.challenges.sheet import ChallengesSheet
from rules.values import limits
from rules.values.model import Model
from rules.values.refusals import BadInput, NotFound, NotNow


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


def opponents_for(table: ConflictTable, seat: Seat) -> dict[str, Opponent]:
    """The NPCs that this seat sees, then the opponents that have no sheet."""
    kept = {each.id: each for each in table.state.opponents}
    npcs = {
        who.id: kept.get(who.id, as_opponent(who)).but(name=who.name)
        for who in present(table)
        if who.npc and seat.sees(who)
    }
    return npcs | {key: each for key, each in kept.items() if not each.has_sheet}


def _opponent(table: ConflictTable, seat: Seat, key: str) -> Opponent:
    if opponent := opponents_for(table, seat).get(key):
        return opponent
    raise NotFound("There is no such opponent on the board.", field="opponent")


def add(table: ConflictTable, move: AddOpponent) -> Turn:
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


def change(table: ConflictTable, move: ChangeOpponent) -> Turn:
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


def face(table: ConflictTable, seat: Seat, move: FaceOpponent) -> Turn:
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


def bout_of(table: ConflictTable, character: str) -> ChallengeTable:
    return Table(table.state.bouts[character].challenge, table.cast, table.house, table.token)


def in_bout(table: ConflictTable, seat: Seat, move: Any) -> steps.Who:
    if move.character is None:
        raise BadInput("In a conflict, say whose result to release.", field="character")
    who = controlled(table, seat, move.character, "character")
    if who.id not in table.state.bouts:
        raise NotNow(f"{who.name} is in no Challenge.", field="character")
    return who


def carry_on(table: ConflictTable, seat: Seat, move: Any, dice: Dice) -> Turn:
    state, who = table.state, in_bout(table, seat, move)
    played = CHALLENGE.play(bout_of(table, who.id), seat, move, dice)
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
