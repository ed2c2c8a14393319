"""Paying for Boost dice, choosing one, and the roll that shows it all."""

from collections.abc import Sequence
from operator import not_
from typing import Literal

from pydantic import Field

from rules.dice.rolls import Mark, RollResult
from rules.dice.throwing import Dice, throw
from rules.systems.challenges.house import BLUNDER
from rules.systems.challenges.rolls.odds import boost_pool
from rules.systems.challenges.rolls.scoring import TONES, Outcome, Stakes, judge, rating_terms
from rules.systems.challenges.sheet import ChallengesSheet
from rules.values.model import Model
from rules.values.refusals import BadInput
from rules.values.words import dice_count, listed

RULES: dict[Outcome, str] = {"blunder": "blunder", "pending": "difficulty"}


class BoostDiceRolled(Model):
    """With no faces, the character stood."""

    faces: tuple[int, ...] = ()
    cost: int = 0
    typed: bool = False
    chosen: int | None = None
    blunder_roll: int | None = None
    blunder_die: Literal["", "real", "server"] = Field("", exclude_if=not_)
    """Whose it was, if the Boost dice were of the other kind."""

    @property
    def choosing(self) -> bool:
        return bool(self.faces) and self.chosen is None


def boost(
    sheet: ChallengesSheet, count: int, dice: Dice, typed: Sequence[int] | None, field: str
) -> tuple[ChallengesSheet, BoostDiceRolled]:
    """Dice that are all alike leave nothing to choose. A real Blunder roll may follow real 1s."""
    cost = count * sheet.die_cost
    paid = sheet.paying(cost, f"Boost with {dice_count(count)}", field)
    blunder_roll = None
    if typed is not None and len(typed) == count + 1 and set(typed[:count]) == {BLUNDER}:
        typed, blunder_roll = typed[:count], typed[count:]
    faces = throw(count, dice, typed, sides=6)
    rolled = BoostDiceRolled(faces=faces, cost=cost, typed=typed is not None)
    if len(set(faces)) == 1:
        rolled = choose(rolled, faces[0], dice, blunder_roll)
    return paid, rolled


def choose(
    rolled: BoostDiceRolled,
    face: int,
    dice: Dice,
    blunder_roll: Sequence[int] | None = None,
    field: str = "face",
) -> BoostDiceRolled:
    if face not in rolled.faces:
        shown = listed([str(each) for each in sorted(set(rolled.faces))])
        raise BadInput(f"No {face} was rolled: the dice show {shown}.", field=field)
    how_badly = throw(1 if face == BLUNDER else 0, dice, blunder_roll, sides=6)
    mixed = how_badly and rolled.typed != bool(blunder_roll)
    return rolled.but(
        blunder_die=("real" if blunder_roll else "server") if mixed else "",
        chosen=face,
        blunder_roll=next(iter(how_badly), None),
        typed=rolled.typed or bool(blunder_roll),
    )


def as_roll(
    label: str, stakes: Stakes, rolled: BoostDiceRolled, called: Outcome | None = None
) -> RollResult:
    """`called` is an outcome that the GM gave, whatever the numbers say."""
    score = judge(stakes, rolled.chosen)
    outcome = "pending" if rolled.choosing else called or score.outcome
    extra = () if rolled.blunder_roll is None else (rolled.blunder_roll,)
    marks: list[Mark] = ["plain"] * (len(rolled.faces) + len(extra))
    if rolled.chosen:
        marks[rolled.faces.index(rolled.chosen)] = "chosen"
    return RollResult(
        label=label,
        pool=boost_pool(len(rolled.faces)),
        faces=rolled.faces + extra,
        marks=tuple(marks),
        sides=6,
        rerolled=len(extra),
        typed=rolled.typed,
        against=str(stakes.faced),
        spent=(f"{rolled.cost} Willpower",) if rolled.cost else (),
        rating=score.rating,
        rating_terms=rating_terms(stakes, rolled.chosen),
        outcome=outcome,
        verdict=verdict(stakes, rolled, outcome),
        tone=TONES[outcome],
        rule="flourish" if score.flourish else RULES.get(outcome, "challenge"),
        question={"stakes": stakes.stored(), "rolled": rolled.stored()},
    )


def verdict(stakes: Stakes, rolled: BoostDiceRolled, outcome: Outcome) -> str:
    if rolled.choosing:
        return "Choosing a die"
    if outcome == "blunder":
        whose = {"": "a", "real": "a real", "server": "the server's"}[rolled.blunder_die]
        return f"Blunder, with {whose} Blunder roll of {rolled.blunder_roll} (1 is worst)"
    score = judge(stakes, rolled.chosen)
    opening = "Rating" if outcome == "pending" else f"{outcome.title()} at rating"
    return f"{opening} {score.rating}{', with a Flourish' if score.flourish else ''}"


def verdict_without_difficulty(roll: RollResult) -> str:
    """A Blunder fails whatever the Difficulty, so telling it gives nothing away."""
    if not roll.question:  # Plain dice, such as 2d6, meet no Difficulty.
        return roll.verdict
    stakes = Stakes.model_validate(roll.question["stakes"])
    rolled = BoostDiceRolled.model_validate(roll.question["rolled"])
    return verdict(stakes, rolled, "blunder" if roll.outcome == "blunder" else "pending")
