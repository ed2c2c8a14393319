"""Making a roll, and paying Willpower or Luck for it."""

from collections.abc import Sequence
from functools import lru_cache

from rules.dice.rolls import RollResult, Term, total
from rules.dice.throwing import Dice, throw
from rules.systems.storyteller.rolls.dice import (
    TONES,
    Stakes,
    StorytellerScore,
    hits_and_ones,
    marks,
    score_of,
)
from rules.systems.storyteller.sheet import StorytellerSheet
from rules.values.refusals import NotNow
from rules.values.words import successes_count


def judged(
    label: str, pool: tuple[Term, ...], faces: tuple[int, ...], stakes: Stakes, *, typed: bool
) -> RollResult:
    return _result(bool(faces), *hits_and_ones(faces, stakes), stakes).but(
        label=label,
        pool=tuple(pool),
        faces=tuple(faces),
        marks=marks(faces, stakes),
        rerolled=len(faces) - max(0, total(pool)),
        typed=typed,
    )


@lru_cache(maxsize=2048)
def _result(any_dice: bool, hits: int, ones: int, stakes: Stakes) -> RollResult:
    """All that rolls with these counts share, which is all of their wording."""
    score = score_of(any_dice, hits, ones, stakes)
    return RollResult(
        label="",
        pool=(),
        faces=(),
        marks=(),
        against=stakes.against,
        spent=_spent(stakes),
        successes=score.successes,
        outcome=score.outcome,
        verdict=_verdict(score, stakes),
        tone=TONES[score.outcome],
        rule=score.outcome if any_dice else "no-dice",
        question=stakes.stored(),
    )


def _spent(stakes: Stakes) -> tuple[str, ...]:
    spent = (
        "Willpower +1" if stakes.willpower else "",
        f"{stakes.luck} Luck" if stakes.luck else "",
    )
    return tuple(filter(None, spent))


def _verdict(score: StorytellerScore, stakes: Stakes) -> str:
    verdict = successes_count(score.successes) if score.successes else score.outcome.title()
    if stakes.resisting is None:
        return verdict
    left = stakes.resisting - score.successes
    if left <= 0:
        return f"{verdict}: the spell is resisted"
    return f"{verdict}: the spell keeps {successes_count(left)}"


def roll_pool(
    label: str,
    pool: tuple[Term, ...],
    stakes: Stakes,
    dice: Dice,
    typed: Sequence[int] | None = None,
    *,
    field: str = "faces",
) -> RollResult:
    faces = throw(total(pool), dice, typed, again=stakes.again, field=field)
    return judged(label, pool, faces, stakes, typed=typed is not None)


def spend_willpower(sheet: StorytellerSheet) -> StorytellerSheet:
    if not sheet.willpower.temporary:
        raise NotNow("There is no temporary Willpower left to spend.", field="willpower")
    return sheet.but(willpower=sheet.willpower.but(temporary=sheet.willpower.temporary - 1))


def check_luck(sheet: StorytellerSheet, points: int) -> None:
    if points > (left := sheet.luck.temporary):
        amount = f"only {left}" if left else "no"
        raise NotNow(f"There is {amount} temporary Luck left to spend.", field="luck")


def open_to_luck(roll: RollResult) -> bool:
    """Dice that were counted as written, by other rules, have no stakes to judge them again."""
    return "one" in roll.marks and bool(roll.question)


def spend_luck(sheet: StorytellerSheet, roll: RollResult) -> tuple[StorytellerSheet, RollResult]:
    """One point removes one 1. The roll keeps the house rules that it was made under."""
    if not open_to_luck(roll):
        raise NotNow("This roll has no 1 left for Luck to remove.", field="luck")
    stakes = Stakes.model_validate(roll.question)
    check_luck(sheet, 1)
    paid = sheet.but(luck=sheet.luck.but(temporary=sheet.luck.temporary - 1))
    return paid, with_stakes(roll, stakes.but(luck=stakes.luck + 1))


def with_stakes(roll: RollResult, stakes: Stakes) -> RollResult:
    again = judged(roll.label, roll.pool, roll.faces, stakes, typed=roll.typed)
    from_tracks = roll.spent[len(_spent(Stakes.model_validate(roll.question))) :]
    return again.but(spent=(*again.spent, *from_tracks))
