"""Making a roll, and putting its result in words."""

from collections.abc import Sequence

from rules.dice.rolls import RollResult
from rules.dice.throwing import Dice, check_pool, throw
from rules.systems.unknown.gear import advantage_name
from rules.systems.unknown.rolls.dice import TONES, USUAL_TARGET, Stakes, UnknownScore, judge, marks
from rules.systems.unknown.rolls.pools import Attempt
from rules.values.words import successes_count


def faces_for(
    count: int, stakes: Stakes, dice: Dice, typed: Sequence[int] | None, field: str = "faces"
) -> tuple[int, ...]:
    check_pool(count)
    return throw(stakes.thrown(count), dice, typed, again=stakes.again, field=field)


def make_roll(
    attempt: Attempt,
    dice: Dice,
    typed: Sequence[int] | None = None,
    *,
    field: str = "faces",
    opposition: str = "",
) -> RollResult:
    """`opposition` says what an opposed roll is up against."""
    stakes = attempt.stakes
    faces = faces_for(attempt.dice, stakes, dice, typed, field)
    score = judge(faces, stakes)
    return RollResult(
        label=attempt.label,
        pool=attempt.pool,
        faces=faces,
        marks=marks(faces, stakes),
        rerolled=len(faces) - stakes.thrown(attempt.dice),
        typed=bool(typed),
        against=terms_in_words(stakes, opposition),
        successes=score.successes,
        outcome=score.outcome,
        verdict=_verdict(faces, score, stakes),
        tone=TONES[score.outcome],
        rule="no-roll" if not faces else "chance" if stakes.chance else score.outcome,
        question=stakes.stored(),
    )


def terms_in_words(stakes: Stakes, opposition: str = "") -> str:
    terms = [opposition or ("open-ended" if stakes.needed is None else f"needs {stakes.needed}")]
    if stakes.needed == 0:
        return terms[0]
    if stakes.chance:
        return f"{terms[0]}, on a Chance roll"
    if stakes.target != USUAL_TARGET:
        terms.append(f"success on {stakes.target}+")
    if stakes.again:
        terms.append(advantage_name(stakes.again))
    return ", ".join(terms)


def _verdict(faces: Sequence[int], score: UnknownScore, stakes: Stakes) -> str:
    if not faces:
        return "Success, with no roll"
    count = successes_count(score.successes)
    match score.outcome:
        case "overwhelming":
            return f"Overwhelming: {count}"
        case "success":
            return count
        case "failure":
            return f"Failure: {count}" if score.successes else "Failure"
    name = score.outcome.title()
    ones = faces.count(1)
    return name if stakes.chance else f"{name}: {'a single 1' if ones == 1 else f'{ones} ones'}"
