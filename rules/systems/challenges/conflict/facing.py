"""What a conflict stores, and the moves that face an opponent or change one."""

from collections.abc import Iterable
from dataclasses import replace
from operator import not_
from typing import Any

from pydantic import Field

from rules.dice.throwing import Dice
from rules.procedures.board.state import (
    BoardState,
    check_unsurprised,
    controlled_member,
    having_acted,
    members_present,
)
from rules.procedures.protocol import GameState, MoveResult
from rules.sheets.actions import Line
from rules.systems.challenges.challenge import steps
from rules.systems.challenges.challenge.moves import ChallengeOpening, ProposeSkill, ReleaseResult
from rules.systems.challenges.challenge.procedure import CHALLENGE, initial_state
from rules.systems.challenges.challenge.state import (
    Attempt,
    ChallengeGame,
    ChallengeResult,
    ChallengeState,
    still_deciding,
)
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
from rules.values.refusals import BadInput, NotAllowed, NotFound, NotNow
from rules.visibility import Permissions

UNSEEN = "something unseen"


class Facing(Model):
    """One character's Challenge against one opponent."""

    opponent: str
    challenge: ChallengeState
    attacked: bool = Field(False, exclude_if=not_)
    """The opponent began it, so it is not the character's action, and bests nobody."""
    unseen: bool = Field(False, exclude_if=not_)
    """The opponent was hidden as it attacked."""

    @property
    def attempt(self) -> Attempt:
        return self.challenge.parts[0]

    @property
    def character(self) -> str:
        return self.attempt.character


class ConflictState(BoardState):
    opponents: tuple[Opponent, ...] = ()
    bouts: dict[str, Facing] = Field(default_factory=dict)
    """By character."""
    untold: tuple[Facing, ...] = ()
    """Released Challenges whose Difficulty is told once nobody is deciding against it."""

    def having(self, changed: Opponent) -> "ConflictState":
        opponents = {each.id: each for each in self.opponents} | {changed.id: changed}
        return self.but(opponents=tuple(opponents.values()))

    def opponent_in(self, facing: Facing) -> Opponent:
        return next(each for each in self.opponents if each.id == facing.opponent)

    def without_leavers(self) -> "ConflictState":
        """Whoever has left the board has left their Challenge too."""
        return self.but(
            bouts={who: self.bouts[who] for who in self.members if who in self.bouts},
            untold=tuple(each for each in self.untold if each.character in self.members),
        )


ConflictGame = GameState[ConflictState, ChallengesSheet, ChallengesHouseRules]
ConflictResult = MoveResult[ConflictState, ChallengesSheet]


def opponents_for(game: ConflictGame, perms: Permissions) -> dict[str, Opponent]:
    """The NPCs that this viewer sees outside the party, then the opponents that have no sheet."""
    kept = {each.id: each for each in game.state.opponents}
    npcs = {
        who.id: as_opponent(who, kept.get(who.id))
        for who in members_present(game)
        if who.npc and perms.sees(who) and game.state.side_of(who) != "party"
    }
    return npcs | {key: each for key, each in kept.items() if not each.has_sheet}


def name_faced(game: ConflictGame, perms: Permissions, character: str) -> str:
    """What this viewer may call the character's opponent, who may have gone by now."""
    facing = game.state.bouts[character]
    npc = game.cast.get(facing.opponent)
    seen = perms.sees(npc) if npc else perms.gm or not facing.unseen
    return game.state.opponent_in(facing).name if seen else UNSEEN


def _opponent(game: ConflictGame, perms: Permissions, key: str) -> Opponent:
    if opponent := opponents_for(game, perms).get(key):
        return opponent
    raise NotFound("There is no such opponent on the board.", field="opponent")


def add(game: ConflictGame, move: AddOpponent) -> ConflictResult:
    added = sum(not each.has_sheet for each in game.state.opponents)
    if added >= limits.COMBATANTS:
        raise BadInput(f"A board holds at most {limits.COMBATANTS} opponents.")
    opponent = Opponent(
        id=f"opponent-{added + 1}",
        name=move.label,
        difficulty=move.difficulty,
        hidden_difficulty=move.hidden_difficulty,
    )
    lines = (Line(f"A new opponent: {opponent.name}."), _difficulty_line(opponent))
    return MoveResult(game.state.having(opponent), lines)


def change(game: ConflictGame, move: ChangeOpponent) -> ConflictResult:
    before, lines = _opponent(game, steps.GM, move.opponent), []
    terms = move.model_dump(include={"difficulty", "hidden_difficulty"}, exclude_none=True)
    opponent = before.but(**terms)
    if opponent != before:
        opponent = opponent.but(follows_sheet=False)
        lines.append(replace(_difficulty_line(opponent), reveals=before.hidden_difficulty))
    if move.defeated not in (None, opponent.defeated):
        opponent = opponent.but(defeated=move.defeated, bested=False)
        text = f"{'Defeated' if move.defeated else 'Back in'}: {opponent.name}."
        lines.append(Line(text, naming=(opponent.id,)))
    if not lines:
        raise NotNow(f"That changes nothing about {opponent.name}.")
    return MoveResult(game.state.having(opponent), tuple(lines), title=lines[-1].text[:-1])


def _difficulty_line(opponent: Opponent) -> Line:
    text = f"{opponent.name}: Difficulty {opponent.difficulty}."
    return Line(text, naming=(opponent.id,), gm_only=opponent.hidden_difficulty)


def plain_aim(opponent: str) -> str:
    return f"Against {opponent}"[: limits.NAME]


def face(game: ConflictGame, perms: Permissions, move: FaceOpponent) -> ConflictResult:
    state, who = game.state, controlled_member(game, perms, move.character, "character")
    opponent = _opponent(game, perms, move.opponent)
    if move.attacked and not perms.gm:
        raise NotAllowed("Only the GM can have an opponent attack.", field="attacked")
    if opponent.id == who.id:
        raise BadInput(f"{who.name} can't be their own opponent.", field="opponent")
    unseen = opponent.has_sheet and game.cast[opponent.id].hidden
    if unseen and not move.attacked:
        raise NotNow(f"{opponent.name} is hidden. Reveal them first.", field="opponent")
    if opponent.defeated:
        raise NotNow(f"{opponent.name} is already defeated.", field="opponent")
    if who.id in state.bouts:
        raise NotNow(f"{who.name} has a Challenge to finish first.", field="character")
    if not perms.gm:
        check_unsurprised(state, who, "character")
    if who.id in state.acted and not perms.gm:
        raise NotNow(f"{who.name} has already acted.", field="character")
    opening = ChallengeOpening(
        aim=move.aim or plain_aim(UNSEEN if unseen else opponent.name),
        difficulty=opponent.difficulty,
        hidden_difficulty=opponent.hidden_difficulty or unseen,
    )
    challenge = initial_state(opening, {who.id: who}, game.token, requested=False)
    text = (
        f"{UNSEEN.capitalize() if unseen else opponent.name} attacks {who.name}"
        if move.attacked
        else f"{who.name} takes on {opponent.name}"
    )
    text += f": {move.aim}" if move.aim else ""
    step: ChallengeResult = MoveResult(challenge)
    if move.skill:
        proposal = ProposeSkill(character=who.id, skill=move.skill)
        step = steps.propose(challenge, challenge.parts[0], who, perms, proposal)
    facing = Facing(
        opponent=opponent.id, challenge=step.state, attacked=move.attacked, unseen=unseen
    )
    bouts = {**state.bouts, who.id: facing}
    lines = [Line(text, who.id, card=challenge.card)]
    if unseen:
        text = f"It is {opponent.name}, who stays hidden."
        lines.append(Line(text, opponent.id, gm_only=True, card=challenge.card))
    if not move.attacked:
        # Conditions count from the proposal, which is when they enter the rating.
        state = having_acted(state, who, with_conditions=bool(move.skill))
    elif opponent.has_sheet:
        state = having_acted(state, game.cast[opponent.id])
    return MoveResult(state.having(opponent).but(bouts=bouts), (*lines, *step.lines))


def challenge_of(game: ConflictGame, character: str) -> ChallengeGame:
    return GameState(game.state.bouts[character].challenge, game.cast, game.house, game.token)


def challenger(game: ConflictGame, perms: Permissions, move: Any) -> steps.ChallengesCharacter:
    if move.character is None:
        raise BadInput("In a conflict, say whose result to release.", field="character")
    who = controlled_member(game, perms, move.character, "character")
    if who.id not in game.state.bouts:
        raise NotNow(f"{who.name} is in no Challenge.", field="character")
    return who


def play_challenge(game: ConflictGame, perms: Permissions, move: Any, dice: Dice) -> ConflictResult:
    state, who = game.state, challenger(game, perms, move)
    challenge = challenge_of(game, who.id)
    if (
        isinstance(move, ProposeSkill)
        and who.id in state.acted
        and not state.bouts[who.id].attacked
    ):
        state = having_acted(state, who)
    tells = isinstance(move, ReleaseResult) and move.tell and challenge.state.hides_a_number
    if tells and _deciding_against(game, state.bouts[who.id].opponent):
        released = CHALLENGE.play(challenge, perms, move.but(tell=False), dice)
        return _following(state, who, steps.telling_later(released, who))
    return _following(state, who, CHALLENGE.play(challenge, perms, move, dice))


def call_off(game: ConflictGame, characters: Iterable[str], dice: Dice) -> ConflictResult:
    """End these characters' Challenges. Whoever has stood or Boosted gets their result."""
    state, lines = game.state, list[Line]()
    for character in [each for each in characters if each in state.bouts]:
        challenge, attempt = challenge_of(game, character), state.bouts[character].attempt
        if attempt.has_result:
            ended = CHALLENGE.release_paid(challenge, attempt, dice)
        else:
            ended = CHALLENGE.call_off(challenge, dice)
        state = _following(state, game.cast[character], ended).state
        lines += ended.lines
    return MoveResult(state, tuple(lines))


def tell_what_waited(game: ConflictGame, result: ConflictResult) -> ConflictResult:
    state, lines = result.state, result.lines
    for facing in state.untold:
        if not _deciding_against(replace(game, state=state), facing.opponent):
            who = game.cast[facing.character]
            told = steps.tell(facing.challenge, facing.attempt, who)
            state = state.but(untold=tuple(each for each in state.untold if each != facing))
            if not who.hidden:
                state = state.having(_after_telling(state.opponent_in(facing), told.state))
            lines += told.lines
    return replace(result, state=state, lines=lines)


def _deciding_against(game: ConflictGame, opponent: str) -> bool:
    facing = (who for who, each in game.state.bouts.items() if each.opponent == opponent)
    return any(still_deciding(challenge_of(game, who)) for who in facing)


def _following(
    state: ConflictState, who: steps.ChallengesCharacter, result: ChallengeResult
) -> ConflictResult:
    """The conflict after a step in one of its Challenges."""
    facing = state.bouts[who.id].but(challenge=result.state)
    bouts = {**state.bouts, who.id: facing}
    if facing.attempt.done:
        del bouts[who.id]
    if facing.attempt.tell_later:
        state = state.but(untold=(*state.untold, facing))
    if facing.attempt.result_out and not who.hidden:
        opponent = _after_telling(state.opponent_in(facing), facing.challenge)
        won = facing.challenge.roll(facing.attempt, steps.EVERYONE).outcome == "success"
        bested = (opponent.bested or (won and not facing.attacked)) and not opponent.defeated
        state = state.having(opponent.but(bested=bested))
    return MoveResult(state.but(bouts=bouts), result.lines, result.sheets)


def _after_telling(opponent: Opponent, challenge: ChallengeState) -> Opponent:
    """A Difficulty that the GM has changed since is still a secret."""
    told = challenge.parts[0].told and challenge.difficulty.least == opponent.difficulty
    return opponent.but(hidden_difficulty=opponent.hidden_difficulty and not told)
