"""Making a roll, and putting its result in words."""

from collections.abc import Sequence
from functools import lru_cache
from typing import Any

from rules.dice.rolls import RollResult, Term, total
from rules.dice.throwing import Dice, check_pool, throw
from rules.procedures.judging import PENDING
from rules.systems.unknown.gear import advantage_name
from rules.systems.unknown.rolls.dice import (
    TONES,
    USUAL_TARGET,
    Scoring,
    UnknownScore,
    judge,
    marks,
)
from rules.systems.unknown.rolls.pools import PreparedRoll
from rules.values.words import successes_count

OPPOSED = "opposed"


def faces_for(
    count: int, scoring: Scoring, dice: Dice, typed: Sequence[int] | None, field: str = "faces"
) -> tuple[int, ...]:
    check_pool(count)
    return throw(scoring.thrown(count), dice, typed, again=scoring.again, field=field)


def make_roll(
    prepared: PreparedRoll,
    dice: Dice,
    typed: Sequence[int] | None = None,
    *,
    field: str = "faces",
    opposition: str = "",
) -> RollResult:
    """`opposition` says what an opposed roll is up against."""
    scoring = prepared.scoring
    faces = faces_for(prepared.dice, scoring, dice, typed, field)
    roll = scored(prepared.label, prepared.pool, faces, scoring, opposition)
    return roll.but(typed=True) if typed else roll


def scored(
    label: str,
    pool: tuple[Term, ...],
    faces: tuple[int, ...],
    scoring: Scoring,
    opposition: str = "",
) -> RollResult:
    # Rolls with as many hits and as many 1s share their wording, but for a Chance roll.
    alike = [scoring.target if face >= scoring.target else min(face, 2) for face in faces]
    shared = _result(tuple(faces if scoring.chance else sorted(alike)), opposition, **vars(scoring))
    return shared.but(
        label=label,
        pool=tuple(pool),
        faces=tuple(faces),
        marks=marks(faces, scoring),
        rerolled=len(faces) - scoring.thrown(total(pool)),
    )


@lru_cache(maxsize=2048)
def _result(faces: tuple[int, ...], opposition: str, **terms: Any) -> RollResult:
    """It takes a scoring's values, which are quicker to look up than the model."""
    scoring = Scoring(**terms)
    score = judge(faces, scoring)
    roll = RollResult(
        label="",
        pool=(),
        faces=(),
        marks=(),
        against=terms_in_words(scoring, opposition),
        successes=score.successes,
        outcome=score.outcome,
        verdict=_verdict(faces, score, scoring, opposed=bool(opposition)),
        tone=TONES[score.outcome],
        rule="no-roll" if not faces else "chance" if scoring.chance else score.outcome,
        question=scoring.stored(),
    )
    if not scoring.pending:
        return roll
    count = successes_count(score.successes)
    return roll.but(outcome=PENDING, verdict=count, tone="gold", rule="verdict")


def terms_in_words(scoring: Scoring, opposition: str = "") -> str:
    need = "open-ended" if scoring.needed is None else f"needs {scoring.needed}"
    terms = [opposition or ("no need set" if scoring.pending else need)]
    if scoring.needed == 0:
        return terms[0]
    if scoring.chance:
        return f"{terms[0]}, on a Chance roll"
    if scoring.target != USUAL_TARGET:
        terms.append(f"success on {scoring.target}+")
    if scoring.again:
        terms.append(advantage_name(scoring.again))
    return ", ".join(terms)


def _verdict(faces: Sequence[int], score: UnknownScore, scoring: Scoring, *, opposed: bool) -> str:
    if not faces:
        return "Success, with no roll"
    count = successes_count(score.successes)
    if scoring.needed == 0:
        return "Success"
    match score.outcome:
        case "overwhelming":
            return f"Overwhelming: {count}"
        case "success":
            return count if opposed or scoring.needed is None else f"Success: {count}"
        case "failure":
            return f"Failure: only {count}" if score.successes else "Failure"
    name = score.outcome.title()
    ones = faces.count(1)
    return name if scoring.chance else f"{name}: {'a single 1' if ones == 1 else f'{ones} ones'}"
