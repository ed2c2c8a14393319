"""One character's way through a Challenge: propose, agree, stand or Boost, choose, release."""

from rules.dice.throwing import Dice
from rules.procedures.protocol import MoveResult
from rules.sheets.actions import Line
from rules.sheets.sheet import CastMember
from rules.systems.challenges.challenge.moves import (
    AgreeToSkill,
    Boost,
    ChooseBoostDie,
    NameSpecialist,
    ProposeSkill,
    ReleaseResult,
)
from rules.systems.challenges.challenge.state import (
    UNCOMMITTED,
    Attempt,
    ChallengeGame,
    ChallengeResult,
    ChallengeState,
    Step,
)
from rules.systems.challenges.rolls import boosting
from rules.systems.challenges.rolls.scoring import NO_SKILL, Difficulty, best_first, judge
from rules.systems.challenges.sheet import ChallengesSheet
from rules.values.refusals import BadInput, NotNow
from rules.visibility import Permissions

ChallengesCharacter = CastMember[ChallengesSheet]
EVERYONE, GM = Permissions(), Permissions(gm=True)

WHY_NOT: dict[Step, str] = {
    "proposing": "has yet to propose a Skill",
    "specialising": "has yet to name a specialisation",
    "agreeing": "is waiting for the GM to agree",
    "deciding": "has yet to stand or Boost",
    "choosing": "has Boosted, and has yet to choose a die",
    "committed": "has already committed, and that is final",
}


def expect(attempt: Attempt, who: ChallengesCharacter, *steps: Step) -> None:
    if attempt.step not in steps:
        raise NotNow(f"{who.name} {WHY_NOT[attempt.step]}.")


def say(state: ChallengeState, who: ChallengesCharacter, text: str) -> Line:
    """Skills and ratings, which players aren't told of a closed NPC."""
    return Line(text, who.id, vague="", card=state.card)


def difficulty_lines(state: ChallengeState, *, in_sight: bool = True) -> tuple[Line, ...]:
    """A hidden number, range and blank all read the same to players."""
    difficulty = str(state.difficulty) or "The GM calls the result"
    if not state.hidden_difficulty:
        return (Line(f"{difficulty}.", gm_only=not in_sight, card=state.card),)
    return (
        Line("The Difficulty is hidden.", gm_only=not in_sight, card=state.card),
        Line(f"{difficulty}.", gm_only=True, card=state.card),
    )


def propose(
    state: ChallengeState,
    attempt: Attempt,
    who: ChallengesCharacter,
    perms: Permissions,
    move: ProposeSkill,
) -> ChallengeResult:
    """A proposal stands once it is before the GM, who alone can change it until it is used."""
    if not (perms.gm and attempt.step in UNCOMMITTED):
        expect(attempt, who, "proposing", "specialising")
    skill = who.sheet.skill(move.skill, "skill") or NO_SKILL
    approach = attempt.approach.but(
        skill=skill,
        weak_match=attempt.weak_match_of(skill.label),
        specialist=None,
        adjustments=who.sheet.adjustments([skill], move.using),
    )
    attempt = attempt.but(approach=approach)
    if move.specialist:
        named = NameSpecialist(character=who.id, specialist=move.specialist)
        return specialise(state, attempt.but(step="specialising"), who, perms, named)
    if approach.specialisation and move.skill:
        line = say(state, who, f"{who.name} starts from {approach}.")
        return MoveResult(state.having(attempt.but(step="specialising")), (line,))
    return _proposed(state, attempt, who, perms)


def specialise(
    state: ChallengeState,
    attempt: Attempt,
    who: ChallengesCharacter,
    perms: Permissions,
    move: NameSpecialist,
) -> ChallengeResult:
    expect(attempt, who, "specialising")
    if not attempt.approach.specialisation:
        raise BadInput("This Challenge requires no specialisation.", field="specialist")
    specialist = who.sheet.skill(move.specialist, "specialist")
    known = attempt.approach.adjustments
    more = tuple(each for each in who.sheet.adjustments([specialist]) if each not in known)
    attempt = attempt.but(approach=attempt.approach.but(adjustments=known + more))
    if specialist == attempt.approach.skill:
        raise BadInput("The specialisation must be a second Skill.", field="specialist")
    approach = attempt.approach.but(specialist=specialist)
    return _proposed(state, attempt.but(approach=approach), who, perms)


def _proposed(
    state: ChallengeState, attempt: Attempt, who: ChallengesCharacter, perms: Permissions
) -> ChallengeResult:
    if (perms.gm or (state.any_skill and not attempt.declined)) and not attempt.requested:
        return _agreed(state, attempt, who, f"{who.name} uses {attempt.approach}")
    line = say(state, who, f"{who.name} proposes {attempt.approach}.")
    return MoveResult(state.having(attempt.but(step="agreeing")), (line,))


def _before_the_gm(attempt: Attempt, who: ChallengesCharacter) -> Attempt:
    """The API may answer a request before its Skill is picked. It then has none."""
    if attempt.requested and attempt.step == "proposing" and not attempt.declined:
        approach = attempt.approach.but(adjustments=who.sheet.adjustments([NO_SKILL]))
        return attempt.but(step="agreeing", approach=approach)
    expect(attempt, who, "agreeing", "deciding")
    return attempt


def agree(
    state: ChallengeState, attempt: Attempt, who: ChallengesCharacter, move: AgreeToSkill
) -> ChallengeResult:
    """The GM may still change the terms while the player is deciding."""
    attempt = _before_the_gm(attempt, who)
    told: tuple[Line, ...] = ()
    if attempt.requested:
        state = state.but(difficulty=move.as_difficulty(), hidden_difficulty=move.hidden_difficulty)
        told = difficulty_lines(state, in_sight=not who.hidden)
    elif move.difficulty is not None or move.hidden_difficulty:
        raise NotNow("This Challenge already has its Difficulty.", field="difficulty")
    before = attempt.approach
    approach = before.but(**move.terms_given())
    if not approach.specialisation:
        approach = approach.but(specialist=None)
    if attempt.step == "deciding" and approach == before:
        text = f"The terms for {who.name} stay as they are."
        return MoveResult(state, (Line(text, who.id, gm_only=True, card=state.card),))
    if approach.weak_match != before.weak_match:
        ruled = {approach.skill.label.casefold(): approach.weak_match}
        attempt = attempt.but(weak_matches=attempt.weak_matches | ruled)
    attempt = attempt.but(approach=approach, requested=False)
    if approach.specialisation and not before.specialisation:
        line = say(state, who, f"The GM requires a specialisation of {who.name}.")
        return MoveResult(state.having(attempt.but(step="specialising")), (*told, line))
    skilled = approach.skill.label != NO_SKILL.label
    terms = f"to {who.name}'s {approach}" if skilled else f"that {who.name} tries with {approach}"
    agreed = _agreed(state, attempt, who, f"The GM agrees {terms}")
    return MoveResult(agreed.state, told + agreed.lines)


def _agreed(
    state: ChallengeState, attempt: Attempt, who: ChallengesCharacter, text: str
) -> ChallengeResult:
    approach, rating = attempt.approach, judge(state.stakes(attempt, EVERYONE)).rating
    if approach.weak_match:
        text += f", a weak match at −{approach.weak_match}"
    if approach.breakthrough:
        text += ", with a Breakthrough"
    line = say(state, who, f"{text}: rating {rating}.")
    return MoveResult(state.having(attempt.but(step="deciding")), (line,))


def decline(state: ChallengeState, attempt: Attempt, who: ChallengesCharacter) -> ChallengeResult:
    attempt = _before_the_gm(attempt, who)
    line = say(state, who, f"The GM asks {who.name} for another Skill.")
    return MoveResult(state.having(attempt.but(step="proposing", declined=True)), (line,))


def stand(state: ChallengeState, attempt: Attempt, who: ChallengesCharacter) -> ChallengeResult:
    expect(attempt, who, "deciding")
    return _committed(state, attempt, who, "stands")


def boost(
    game: ChallengeGame, attempt: Attempt, who: ChallengesCharacter, move: Boost, dice: Dice
) -> ChallengeResult:
    expect(attempt, who, "deciding")
    sheet, rolled = boosting.boost(who.sheet, move.dice, dice, move.faces, "dice")
    state, attempt = game.state, attempt.but(rolled=rolled, boost_table=game.house.boost_table)
    if rolled.choosing:
        line = roll_line(state, attempt, f"{who.name} Boosts")
        return MoveResult(state.having(attempt.but(step="choosing")), (line,), {who.id: sheet})
    committed = _committed(state, attempt, who, "Boosts")
    return MoveResult(committed.state, committed.lines, {who.id: sheet})


def choose(
    state: ChallengeState,
    attempt: Attempt,
    who: ChallengesCharacter,
    move: ChooseBoostDie,
    dice: Dice,
) -> ChallengeResult:
    expect(attempt, who, "choosing")
    rolled = boosting.choose(attempt.rolled, move.face, dice, move.faces)
    return _committed(state, attempt.but(rolled=rolled), who, f"takes the {move.face}")


def _committed(
    state: ChallengeState, attempt: Attempt, who: ChallengesCharacter, does: str
) -> ChallengeResult:
    """A result that everyone can work out needs no release."""
    plain = not state.hidden_difficulty and state.outcome(attempt) != "pending"
    attempt = attempt.but(step="released" if plain else "committed")
    lines = [roll_line(state, attempt, f"{who.name} {does}")]
    if attempt.boost_table.effect(attempt.rolled.chosen).flourish:
        benefit = f"A Flourish for {who.name}: a small benefit in the story, if the GM finds one."
        lines.append(Line(benefit, attempt.character, tone="good", card=state.card))
    return MoveResult(state.having(attempt), tuple(lines))


def release(
    state: ChallengeState, attempt: Attempt, who: ChallengesCharacter, move: ReleaseResult
) -> ChallengeResult:
    expect(attempt, who, "committed")
    judged = state.outcome(attempt)
    if judged == "pending" and move.outcome is None:
        raise BadInput(f"{who.name}'s result is your call: success or failure?", field="outcome")
    # A Blunder is already a failure, and stays a Blunder.
    outcome = judged if (judged, move.outcome) == ("blunder", "failure") else move.outcome or judged
    attempt = attempt.but(step="released", outcome=outcome, told=move.tell)
    lines = [roll_line(state, attempt, f"The GM releases {who.name}'s result")]
    if judged not in ("pending", outcome):
        # That the numbers said otherwise would tell players which side the Difficulty lies on.
        secret = state.hidden_difficulty and not move.tell and judged != "blunder"
        text = f"The GM overrules {who.name}'s {judged}."
        lines.append(Line(text, who.id, gm_only=secret, card=state.card))
    return MoveResult(state.having(attempt), tuple(lines))


def release_paid(
    state: ChallengeState, attempt: Attempt, who: ChallengesCharacter, dice: Dice
) -> ChallengeResult:
    """Dice that wait for a choice give their best."""
    lines: tuple[Line, ...] = ()
    if attempt.step == "choosing":
        best = best_first(state.stakes(attempt, EVERYONE), attempt.rolled.faces)[0]
        chosen = choose(state, attempt, who, ChooseBoostDie(character=who.id, face=best), dice)
        state, lines = chosen.state, chosen.lines
        attempt = next(part for part in state.parts if part.character == who.id)
    if attempt.done:
        return MoveResult(state, lines)
    if state.outcome(attempt) == "pending":
        raise NotNow(
            f"{who.name} has paid for a Boost, and the result is your call. Release it first."
        )
    released = release(state, attempt, who, ReleaseResult(character=who.id))
    return MoveResult(released.state, lines + released.lines)


def judge_anew(
    state: ChallengeState, attempt: Attempt, who: ChallengesCharacter, difficulty: int
) -> ChallengeResult:
    """It takes the place of any earlier call. A hidden result still waits to be released."""
    attempt = attempt.but(judged_at=Difficulty(least=difficulty), outcome=None)
    if attempt.step == "committed" and state.hidden_difficulty:
        return MoveResult(state.having(attempt))
    attempt = attempt.but(step="released", outcome=state.outcome(attempt))
    return MoveResult(state.having(attempt), (roll_line(state, attempt, f"{who.name}'s result"),))


def telling_later(released: ChallengeResult, who: ChallengesCharacter) -> ChallengeResult:
    """The GM asked to tell the number with this result, while another player was still deciding."""
    state = released.state
    attempt = next(part for part in state.parts if part.character == who.id)
    text = "The Difficulty was held back, as someone was still deciding."
    line = Line(text, who.id, gm_only=True, card=state.card)
    return MoveResult(state.having(attempt.but(tell_later=True)), (*released.lines, line))


def tell(state: ChallengeState, attempt: Attempt, who: ChallengesCharacter) -> ChallengeResult:
    attempt = attempt.but(told=True, tell_later=False)
    faced = f"{who.name} faced {state.faced_by(attempt)}."
    lines = (
        roll_line(state, attempt, f"{who.name}'s result"),
        Line(faced, who.id, reveals=True, card=state.card),
    )
    return MoveResult(state.having(attempt), lines)


def roll_line(state: ChallengeState, attempt: Attempt, text: str) -> Line:
    """The roll holds no number that players don't know, so no way of showing it can leak one."""
    return Line(
        text,
        attempt.character,
        gm_only=state.secret,
        roll=state.roll(attempt, GM if state.secret else EVERYONE),
        roll_key=attempt.roll_key,
        # A secret one does hold the number, which has to outlast the GM's revealing it.
        hidden_difficulty=state.secret and state.hidden_difficulty,
        card=state.card,
    )
