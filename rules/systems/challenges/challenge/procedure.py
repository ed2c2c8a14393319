"""A Challenge from its start to its released result, for one character or several."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import replace
from typing import Any, ClassVar

from rules.dice.rolls import Preview, trait_terms
from rules.dice.throwing import Dice
from rules.procedures.calls import (
    Call,
    CallRow,
    CancelCall,
    Excuse,
    MadeRoll,
    Progress,
    check_cast,
    heading,
    open_part,
)
from rules.procedures.protocol import MoveResult, Offer, Wait
from rules.procedures.spending import paid_for
from rules.systems.challenges.challenge import steps
from rules.systems.challenges.challenge.moves import (
    AgreeToSkill,
    AskForAnotherSkill,
    Boost,
    ChallengeOpening,
    ChooseBoostDie,
    NameSpecialist,
    ProposeSkill,
    ReleaseResult,
    Stand,
)
from rules.systems.challenges.challenge.state import (
    Attempt,
    ChallengeGame,
    ChallengeResult,
    ChallengeState,
    still_deciding,
)
from rules.systems.challenges.challenge.steps import ChallengesCharacter
from rules.systems.challenges.display import prompts
from rules.systems.challenges.house import ChallengesHouseRules
from rules.systems.challenges.rolls import odds
from rules.systems.challenges.rolls.judging import ChallengesJudgement
from rules.systems.challenges.rolls.scoring import NO_SKILL, Approach
from rules.systems.challenges.sheet import ChallengesSheet
from rules.values.folding import named
from rules.values.model import Json
from rules.values.refusals import BadInput, NotAllowed, NotNow
from rules.values.words import listed
from rules.visibility import Permissions


class Challenge(Call[ChallengeState, ChallengesSheet, ChallengesHouseRules]):
    title: ClassVar = "A Challenge"
    noun: ClassVar = "a Challenge"
    start_label: ClassVar = "Start a Challenge"
    request_fields: ClassVar = ("aim", "skill", "specialist")
    state = ChallengeState
    opening = ChallengeOpening
    rolling_move = Boost
    moves = (
        *(ProposeSkill, NameSpecialist, AgreeToSkill, AskForAnotherSkill),
        *(Stand, Boost, ChooseBoostDie, ReleaseResult, Excuse, CancelCall),
    )

    def start(
        self,
        opening: ChallengeOpening,
        cast: Mapping[str, ChallengesCharacter],
        house: ChallengesHouseRules,
        perms: Permissions,
        dice: Dice,
        token: str,
    ) -> ChallengeResult:
        check_cast(cast)
        if not perms.gm:
            self._check_request(opening, cast, perms)
        state = initial_state(opening, cast, token, requested=not perms.gm)
        if perms.gm:
            given = opening.model_dump(mode="json", exclude_defaults=True)
            state = state.but(opened_with=given | {"aim": opening.aim})
        lines = [heading(state, cast, "A secret Challenge" if state.secret else self.title)]
        if state.secret:
            return _each_advanced(
                MoveResult(state, tuple(lines)), state.parts, _comparing(opening, cast)
            )
        if perms.gm:
            in_sight = not all(who.hidden for who in cast.values())
            lines += steps.difficulty_lines(state, in_sight=in_sight)
        skilled = [
            part for part in state.parts if cast[part.character].sheet.has_skill(opening.skill)
        ]
        return _each_advanced(
            MoveResult(state, tuple(lines)), skilled, _proposing(opening, cast, perms)
        )

    def _check_request(
        self, opening: ChallengeOpening, cast: Mapping[str, ChallengesCharacter], perms: Permissions
    ) -> None:
        if len(cast) > 1 or not all(map(perms.controls, cast)):
            raise NotAllowed("Ask for one character of your own.", field="characters")
        for name, value in opening:
            if name not in self.request_fields and value != getattr(ChallengeOpening(), name):
                raise NotAllowed(f"Only the GM sets “{name}”.", field=name)

    def resolve(
        self, game: ChallengeGame, perms: Permissions, move: Any, dice: Dice
    ) -> ChallengeResult:
        state = game.state
        if move.character is None:
            return self._release_all(game, move)
        attempt, who = open_part(game, perms, move.character)
        if isinstance(move, Stand | Boost):
            attempt = attempt.but(roll_key=f"{game.token}:{who.id}", unseen=who.hidden)
        match move:
            case ProposeSkill():
                return steps.propose(state, attempt, who, perms, move)
            case NameSpecialist():
                return steps.specialise(state, attempt, who, perms, move)
            case AgreeToSkill():
                return steps.agree(state, attempt, who, move)
            case AskForAnotherSkill():
                return steps.decline(state, attempt, who)
            case Stand():
                return paid_for(steps.stand(state, attempt, who), game, [who.id], move.spend)
            case Boost():
                boosted = steps.boost(game, attempt, who, move, dice)
                return paid_for(boosted, game, [who.id], move.spend)
            case ChooseBoostDie():
                return steps.choose(state, attempt, who, move, dice)
        return _release(game, attempt, move)

    def play(
        self, game: ChallengeGame, perms: Permissions, move: Any, dice: Dice
    ) -> ChallengeResult:
        return _telling_what_waited(game, super().play(game, perms, move, dice))

    def sync_cast(self, game: ChallengeGame, dice: Dice) -> ChallengeResult:
        return _telling_what_waited(game, super().sync_cast(game, dice))

    def judge(
        self, game: ChallengeGame, made: MadeRoll, judgement: ChallengesJudgement
    ) -> ChallengeResult:
        attempt = next(part for part in game.state.parts if part.character == made.character)
        who = game.cast[made.character]
        judged = steps.judge_anew(game.state, attempt, who, judgement.difficulty)
        return _telling_what_waited(game, judged)

    def release_paid(self, game: ChallengeGame, part: Attempt, dice: Dice) -> ChallengeResult:
        return steps.release_paid(game.state, part, game.cast[part.character], dice)

    def _release_all(self, game: ChallengeGame, move: ReleaseResult) -> ChallengeResult:
        if not (ready := self._ready(game, called=move.outcome is not None)):
            raise NotNow("No result is ready to release without your call.")
        return _each_advanced(
            MoveResult(game.state),
            ready,
            lambda state, attempt: _release(replace(game, state=state), attempt, move),
        )

    def _ready(self, game: ChallengeGame, *, called: bool = False) -> list[Attempt]:
        return [
            attempt
            for attempt in game.state.open_parts
            if attempt.step == "committed" and (called or game.state.outcome(attempt) != "pending")
        ]

    def preview(self, game: ChallengeGame, perms: Permissions, move: Boost) -> Preview:
        attempt, who = open_part(game, perms, move.character)
        stakes = game.state.stakes(attempt, perms).but(boost_table=game.house.boost_table)
        return odds.preview(game.state.aim, who.sheet, stakes, move.dice)

    def may_leave(self, part: Attempt) -> bool:
        return part.requested

    def waits(self, game: ChallengeGame, parts: list[Attempt]) -> tuple[Wait, ...]:
        return tuple(self.wait(part, game.cast[part.character]) for part in parts if not part.done)

    def wait(self, part: Attempt, who: ChallengesCharacter) -> Wait:
        character = None if part.step in prompts.GM_STEPS else who.id
        return Wait(character=character, text=prompts.DUE[part.step].format(name=who.name))

    def row(self, game: ChallengeGame, perms: Permissions, part: Attempt) -> CallRow:
        return prompts.row(game, perms, part)

    def reopening(self, state: ChallengeState) -> tuple[Json, tuple[str, ...]] | None:
        terms = state.opened_with
        if mended := state.mended(state.parts):
            terms = terms | {"difficulty": mended.least, "up_to": None}
        return (terms, self.members(state)) if state.opened_with else None

    def progress(self, game: ChallengeGame, perms: Permissions) -> Progress | None:
        group = [part for part in self.visible_parts(game, perms) if not part.excused]
        results = [game.state.roll(part, perms).outcome for part in group if part.result_out]
        if len(group) < 2 or not results:
            return None
        passed, so_far = results.count("success"), " so far" * (len(results) < len(group))
        text = f"{passed} of {len(group)} passed{so_far}"
        return Progress(text=text, value=passed, goal=len(group))

    def facts(self, game: ChallengeGame, perms: Permissions) -> tuple[str, ...]:
        state = game.state
        if any(attempt.requested for attempt in state.parts):
            return ("A player's request",)
        parts = self.visible_parts(game, perms)
        difficulty = str(state.mended(parts) or state.difficulty) or "The GM calls it"
        if state.hidden_difficulty:
            told = any(part.told and not part.unseen for part in parts)
            hidden = "hidden at first" if told else "hidden"
            difficulty = f"{difficulty}, {hidden}" if perms.gm else f"Difficulty {hidden}"
        required = state.specialisation and all(
            attempt.approach.specialisation for attempt in state.parts
        )
        granted = bool(parts) and all(
            part.approach.breakthrough and perms.reads(game.cast[part.character]) for part in parts
        )
        terms = {
            "Specialisation required": required,
            "Breakthrough": granted,
            "Secret": state.secret,
        }
        return (difficulty, *(term for term, holds in terms.items() if holds))

    def offers(self, game: ChallengeGame) -> tuple[Offer, ...]:
        everyone = Offer.of(ReleaseResult, "Release all")
        (cancel,) = super().offers(game)
        unpaid = [part for part in game.state.open_parts if part.has_result and not part.paid]
        if stood := listed([game.cast[part.character].name for part in unpaid]):
            cancel = cancel.but(
                hint=f"{cancel.hint} {stood} stood, and will get no result.".lstrip()
            )
        return (*([everyone] if len(self._ready(game)) > 1 else []), cancel)


Advance = Callable[[ChallengeState, Attempt], ChallengeResult]


def _release(game: ChallengeGame, attempt: Attempt, move: ReleaseResult) -> ChallengeResult:
    state, who = game.state, game.cast[attempt.character]
    if move.tell and state.hides_a_number and still_deciding(game):
        return steps.telling_later(steps.release(state, attempt, who, move.but(tell=False)), who)
    return steps.release(state, attempt, who, move)


def _telling_what_waited(game: ChallengeGame, result: ChallengeResult) -> ChallengeResult:
    if still_deciding(replace(game, state=result.state)):
        return result
    return _each_advanced(
        result,
        [attempt for attempt in result.state.parts if attempt.tell_later],
        lambda state, attempt: steps.tell(state, attempt, game.cast[attempt.character]),
    )


def initial_state(
    opening: ChallengeOpening,
    cast: Mapping[str, ChallengesCharacter],
    token: str,
    *,
    requested: bool,
) -> ChallengeState:
    """Before anyone has named a Skill."""
    anyones = {name: 0 for who in cast.values() for name in who.sheet.ratings()}
    for field in ("skill", "specialist"):
        if name := getattr(opening, field):
            trait_terms([name], anyones, field)
    if opening.specialist and not opening.skill:
        raise BadInput("A specialist Skill needs a broad one to go with it.", field="skill")
    approach = Approach(
        weak_match=opening.weak_match,
        specialisation=opening.specialisation or bool(opening.specialist),
        breakthrough=opening.breakthrough,
    )
    # With no Skill named, the weak match holds for whichever is proposed.
    weak_matches = {opening.skill.casefold(): opening.weak_match} if opening.weak_match else {}
    return ChallengeState(
        card=token,
        aim=opening.aim,
        difficulty=opening.as_difficulty(),
        hidden_difficulty=opening.hidden_difficulty,
        specialisation=approach.specialisation,
        secret=opening.secret,
        any_skill=opening.any_skill,
        parts=tuple(
            Attempt(
                character=who, approach=approach, weak_matches=weak_matches, requested=requested
            )
            for who in cast
        ),
    )


def _proposing(
    opening: ChallengeOpening, cast: Mapping[str, ChallengesCharacter], perms: Permissions
) -> Advance:
    """Whoever lacks the specialist Skill that was named is left to name another."""

    def propose(state: ChallengeState, attempt: Attempt) -> ChallengeResult:
        who = cast[attempt.character]
        specialist = opening.specialist if who.sheet.has_skill(opening.specialist) else ""
        move = ProposeSkill(character=who.id, skill=opening.skill, specialist=specialist)
        return steps.propose(state, attempt, who, perms, move)

    return propose


def _comparing(opening: ChallengeOpening, cast: Mapping[str, ChallengesCharacter]) -> Advance:
    """Nobody can be asked in a secret Challenge, so a Skill that a sheet lacks is no Skill."""

    def compare(state: ChallengeState, attempt: Attempt) -> ChallengeResult:
        who = cast[attempt.character]
        skills = {skill.label: skill for skill in who.sheet.best_skills()}
        skill, specialist = named(opening.skill, skills), named(opening.specialist, skills)
        approach = attempt.approach.but(
            skill=skill or NO_SKILL,
            specialist=specialist,
            adjustments=who.sheet.adjustments([skill, specialist]),
        )
        compared = attempt.but(approach=approach, step="released")
        return MoveResult(state.having(compared), (steps.roll_line(state, compared, who.name),))

    return compare


def _each_advanced(
    so_far: ChallengeResult, attempts: Iterable[Attempt], advance: Advance
) -> ChallengeResult:
    for attempt in attempts:
        step = advance(so_far.state, attempt)
        so_far = replace(so_far, state=step.state, lines=so_far.lines + step.lines)
    return so_far


CHALLENGE = Challenge()
