"""A call for a roll, from its start to its last result."""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import cache
from typing import Any, ClassVar

from rules.dice.rolls import Preview
from rules.dice.throwing import Dice
from rules.procedures.calls import (
    Call,
    CallRow,
    CancelCall,
    Excuse,
    Lull,
    MadeRoll,
    Progress,
    Tally,
    check_cast,
    open_part,
)
from rules.procedures.protocol import GameState, MoveResult, Offer, Wait
from rules.sheets.actions import Line
from rules.systems.plain_call import display
from rules.systems.plain_call.moves import (
    AnswerCall,
    ReleaseRolls,
    RollCallOpening,
    RollForTheRest,
    SetAside,
    Tallying,
    extended,
)
from rules.systems.plain_call.opening import (
    RESISTING,
    initial_state,
    opening_lines,
    reopening,
    title_of,
)
from rules.systems.plain_call.pools import Who, lacking, preview_of, request_of
from rules.systems.plain_call.state import HeldRoll, RollCallState, Rolled, RollGame, RollPart
from rules.systems.plain_call.tally import standing_of
from rules.systems.registry import AnySystem
from rules.values.model import Json
from rules.values.refusals import NotAllowed, NotNow, Refusal
from rules.visibility import Permissions

TABLE, GM = Permissions(), Permissions(gm=True)


class RollCall(Call[RollCallState, Any, Any]):
    title: ClassVar = "A roll"
    noun: ClassVar = "a roll"
    start_label: ClassVar = "Ask for a roll"
    amended_by_the_sheet: ClassVar = True
    state = RollCallState

    def __init__(self, system: AnySystem) -> None:
        self.system = system
        settled = (system.difficulty_field, "hidden_difficulty", *system.called_fields, "modifier")
        settled += (*system.left_to_the_gm, *(Tallying.model_fields if system.contests else ()))
        own = [
            n for n in system.roll_request.model_fields if n not in (*settled, "traits", "label")
        ]
        self.opening = extended(system, RollCallOpening, settled)
        self.rolling_move = extended(system, AnswerCall, own)
        self.moves = (self.rolling_move, RollForTheRest, ReleaseRolls, Excuse, CancelCall)
        self.moves += (SetAside,) if system.contests else ()
        self.own_choices = (*own, "traits")

    def called(self, state: RollCallState) -> str:
        return "A contest" if state.contest else title_of(state, len(state.parts))

    def also_cast(self, opening: Any) -> tuple[str, ...]:
        against = getattr(opening, "against", None)
        return (against.character,) if against else ()

    def reopening(self, state: RollCallState) -> tuple[Json, tuple[str, ...]] | None:
        return reopening(state)

    def start(
        self,
        opening: Any,
        cast: Mapping[str, Who],
        house: Any,
        perms: Permissions,
        dice: Dice,
        token: str,
    ) -> Rolled:
        if not perms.gm:
            raise NotAllowed("Only the GM asks for a roll. Make your own from the sheet.")
        check_cast(cast)
        state = initial_state(self.system, opening, cast, house, token)
        game = GameState(state, cast, house, token)
        begun: Rolled = MoveResult(state, opening_lines(state, cast))
        return self._tallied(game, self._with_npcs(game, begun, dice))

    def play(self, game: RollGame, perms: Permissions, move: Any, dice: Dice) -> Rolled:
        return self._tallied(game, super().play(game, perms, move, dice))

    def resolve(self, game: RollGame, perms: Permissions, move: Any, dice: Dice) -> Rolled:
        state = game.state
        match move:
            case AnswerCall():
                part, who = open_part(game, perms, move.character)
                if part not in state.yet_to_roll or not _meant_for_now(state, move.try_number):
                    raise NotNow(f"{who.name} has already rolled{' that try' * bool(state.task)}.")
                rolled = self._roll(game, MoveResult(state), part, move.choices(), dice)
                return self._with_npcs(game, rolled, dice)
            case RollForTheRest():
                if not state.yet_to_roll or not _meant_for_now(state, move.try_number):
                    raise NotNow(f"Everyone has rolled{' that try' * bool(state.task)}.")
                result: Rolled = MoveResult(state)
                for part in state.yet_to_roll:
                    picked = {} if state.asked["traits"] else part.usual
                    result = self._roll(game, result, part, picked, dice)
                return result
            case SetAside():
                return self._set_aside(game)
        if not state.holding:
            raise NotNow("No result is waiting to be released.")
        line = self.announce(game, "The GM releases the results.")
        return _releasing(state, [key for part in state.parts for key in part.held_keys], line)

    def _set_aside(self, game: RollGame) -> Rolled:
        task = game.state.task
        if task is None or task.tries == 1:
            raise NotNow("Only a long task can be put aside.")
        if task.set_aside:
            raise NotNow("That is already put aside.")
        line = self.announce(game, "The GM puts it aside for now.")
        return MoveResult(game.state.but(task=task.but(set_aside=True)), (line,))

    def release_paid(self, game: RollGame, part: RollPart, dice: Dice) -> Rolled:
        who = game.cast[part.character]
        line = Line(f"The GM releases {who.name}'s result.", who.id, card=game.state.card)
        return _releasing(game.state, part.held_keys, line)

    def roll_released(self, game: RollGame, roll_key: str) -> Rolled:
        state = _releasing(game.state, [roll_key]).state
        return self._tallied(game, MoveResult(_with_try_in_sight(state, roll_key)))

    def _roll(
        self, game: RollGame, so_far: Rolled, part: RollPart, own: Json, dice: Dice
    ) -> Rolled:
        state, who = so_far.state, game.cast[part.character]
        asked = state.asked_of(part)
        request = request_of(self.system, asked, who, own)
        sheet, roll = self.system.roll_and_pay(who.sheet, request, game.house, dice)
        roll = roll.but(pool=roll.pool + lacking(self.system, asked, who))
        key = f"{game.token}:{who.id}"
        if state.task:
            number = len(part.scores) + 1
            key += f":{number}"
            held = (HeldRoll(key=key, paid=bool(roll.spent)),) if state.hidden_difficulty else ()
            usual = {name: tuple(own[name]) for name in ("traits", "using") if own.get(name)}
            part = part.but(held=part.held + held, unseen=who.hidden, usual=usual)
            part = part.but(unseen_tries=part.unseen_tries + (number,) * who.hidden)
            # A roll that players don't know of must not bring it back to their screens.
            state = state.but(task=state.task.but(set_aside=state.task.set_aside and who.hidden))
        else:
            part = part.but(roll_key=key, released=not state.hidden_difficulty, unseen=who.hidden)
        kept = self._keeping(state.having(part), who, MadeRoll(key, who.id, roll))
        sheets = {**so_far.sheets, who.id: sheet} if sheet != who.sheet else so_far.sheets
        return MoveResult(kept.state, so_far.lines + kept.lines, sheets)

    def _keeping(self, state: RollCallState, who: Who, made: MadeRoll) -> Rolled:
        """With this roll in its place, be it new or changed."""
        part, caption = state.part_of(who.id), f"{who.name} rolls {made.roll.label}"
        if part is None:
            raise NotNow(f"{who.name} is no longer in that call.")
        if state.task and self.system.contests:
            number, score = int(made.key.rpartition(":")[2]), self.system.contests.score(made.roll)
            part = part.but(scores=(*part.scores[: number - 1], score, *part.scores[number:]))
            part = part.but(held=tuple(_paid_up(each, made) for each in part.held))
            caption += f", try {number}" * (state.task.tries != 1)
        else:
            part = part.but(roll=made.roll)
        line = Line(
            f"{who.name} resists" if made.roll.label == RESISTING and part.resists else caption,
            who.id,
            roll=made.roll,
            roll_key=made.key,
            hidden_difficulty=state.hidden_difficulty,
            card=state.card,
        )
        return MoveResult(state.having(part), (line,))

    def _with_npcs(self, game: RollGame, result: Rolled, dice: Dice) -> Rolled:
        """The resister rolls second, so that the actor spends points without knowing the mark."""
        contest = game.state.contest
        for part in result.state.yet_to_roll if contest and contest.rolls_for_npcs else ():
            if not game.cast[part.character].npc:
                break
            # A pool that can't be rolled is left to the GM, and never refused to a player.
            with suppress(Refusal):
                result = self._roll(game, result, part, {}, dice)
        return result

    def roll_changed(self, game: RollGame, made: MadeRoll) -> Rolled:
        kept = self._keeping(game.state, game.cast[made.character], made)
        return self._tallied(game, kept, lead="That changes it. ")

    def judge(self, game: RollGame, made: MadeRoll, judgement: Any) -> Rolled:
        state, rules = game.state, self.system.contests
        if (state.task or state.contest) and rules and rules.without_need:
            raise NotNow("A roll in a contest or a long task has no need: its successes count.")
        if len(state.parts) == 1 and not state.task:
            # The card, and Ask again, must not keep the number that was wrong.
            asked = {k: v for k, v in state.asked.items() if k not in self.system.left_to_the_gm}
            game = replace(game, state=state.but(asked=asked | judgement.request_fields()))
        return self.roll_changed(game, replace(made, roll=judgement.of(made.roll)))

    def sync_cast(self, game: RollGame, dice: Dice) -> Rolled:
        """What a deleted character gathered for a task stays in it."""
        gone = (part for part in game.state.parts if part.character not in game.cast)
        state = game.state.having(*(part.but(excused=True) for part in gone))
        staying = tuple(p for p in state.parts if p.character in game.cast or p.scores)
        return MoveResult(state.but(parts=staying).settled())

    def _tallied(self, game: RollGame, result: Rolled, lead: str = "") -> Rolled:
        """With a line on how it stands, if that has changed."""
        state = result.state.settled()
        table = standing_of(self.system, replace(game, state=state), TABLE)
        perms = TABLE if table and table.sees_everyone else GM
        before, now = (
            standing and standing.news()
            for standing in (
                standing_of(self.system, replace(game, state=each), perms)
                for each in (game.state, state)
            )
        )
        if not now or now == before:
            return replace(result, state=state)
        line = Line(
            f"{lead if before else ''}{now.text}.",
            gm_only=perms.gm,
            tone=now.tone,
            card=state.card,
            sums_up_rolls=True,
        )
        return replace(result, state=state, lines=(*result.lines, line))

    def tally(self, game: RollGame, perms: Permissions) -> Tally | None:
        standing = standing_of(self.system, game, perms)
        return standing.tally() if standing else None

    def progress(self, game: RollGame, perms: Permissions) -> Progress | None:
        standing = standing_of(self.system, game, perms)
        return standing.progress() if standing else None

    def lull(self, state: RollCallState) -> Lull | None:
        if state.task is None or state.task.tries == 1:
            return None
        if state.task.set_aside:
            return "set_aside"
        begun = state.holding or state.scores_in(state.tries_made) or not state.tries_made
        return "mid_try" if begun else "between_tries"

    def waits(self, game: RollGame, parts: list[Any]) -> tuple[Wait, ...]:
        return tuple(display.waits(game, parts))

    def facts(self, game: RollGame, perms: Permissions) -> tuple[str, ...]:
        return display.facts(self.system, game, perms, self.visible_parts(game, perms))

    def row(self, game: RollGame, perms: Permissions, part: RollPart) -> CallRow:
        return display.row(self.system, game, perms, part, self.own_choices)

    def preview(self, game: RollGame, perms: Permissions, move: AnswerCall) -> Preview:
        part, _ = open_part(game, perms, move.character)
        return preview_of(self.system, game, perms, part, move.choices())

    def offers(self, game: RollGame) -> tuple[Offer, ...]:
        return (*display.gms_offers(game), *super().offers(game))


def _meant_for_now(state: RollCallState, try_number: int | None) -> bool:
    return try_number in (None, state.tries_made + 1)


def _paid_up(held: HeldRoll, made: MadeRoll) -> HeldRoll:
    return held.but(paid=bool(made.roll.spent)) if held.key == made.key else held


def _with_try_in_sight(state: RollCallState, key: str) -> RollCallState:
    """Once the GM has revealed a task's roll, its score counts for the players too."""
    character, number = key.split(":")[-2:]
    if not (state.task and (part := state.part_of(character))):
        return state
    rest = tuple(each for each in part.unseen_tries if each != int(number))
    return state.having(part.but(unseen_tries=rest, unseen=len(part.scores) in rest))


def _releasing(state: RollCallState, keys: Sequence[str], *lines: Line) -> Rolled:
    out = set(keys)
    parts = (
        part.but(
            released=part.released or part.roll_key in out,
            held=tuple(each for each in part.held if each.key not in out),
        )
        for part in state.parts
    )
    return MoveResult(state.having(*parts).settled(), lines, revealed=tuple(keys))


@cache
def call_of(system: AnySystem) -> Call[Any, Any, Any]:
    return system.call if isinstance(system.call, Call) else RollCall(system)
