"""How a Challenge is judged."""

from collections.abc import Iterable
from typing import Annotated, Literal

from pydantic import Field

from rules.dice.rolls import Term, shifted, total
from rules.systems.challenges.house import BLUNDER, BoostTable
from rules.systems.challenges.sheet import MOST_SKILL
from rules.values.model import Model, Tone

CAP = 10
LEAST_SPECIALIST = 3
NO_SKILL = Term(label="No Skill", dice=0, rule="skill")

Level = Annotated[int, Field(ge=0, le=200)]
Reduction = Annotated[int, Field(ge=0, le=MOST_SKILL)]
Face = Annotated[int, Field(ge=1, le=6)]
Outcome = Literal["success", "failure", "blunder", "pending"]
TONES: dict[Outcome, Tone] = {
    "success": "good",
    "pending": "gold",
    "failure": "plain",
    "blunder": "bad",
}


class Difficulty(Model):
    """A number, a range or a blank. What it leaves open is the GM's call."""

    least: int | None = None
    up_to: int | None = None

    def outcome(self, rating: int) -> Outcome:
        if self.least is None:
            return "pending"
        if rating < self.least:
            return "failure"
        return "pending" if rating < (self.up_to or 0) else "success"

    def __str__(self) -> str:
        if self.least is None:
            return ""
        return f"Difficulty {self.least}" + (f" to {self.up_to}" if self.up_to else "")


class Approach(Model):
    """What a character brings to a Challenge before any Boost."""

    skill: Term = NO_SKILL
    weak_match: int = 0
    specialisation: bool = False
    specialist: Term | None = None
    adjustments: tuple[Term, ...] = ()
    breakthrough: bool = False

    def __str__(self) -> str:
        skills = [self.skill, *filter(None, [self.specialist])]
        named = [f"{each.label} {each.dice}" for each in skills if each != NO_SKILL]
        return " and ".join(named) or "no Skill"


class Stakes(Model):
    """All that bears on a Challenge's result besides the chosen die."""

    approach: Approach
    difficulty: Difficulty = Difficulty()
    boost_table: BoostTable = BoostTable()

    @property
    def faced(self) -> Difficulty:
        """The Difficulty, as the character's modifiers shift it."""
        terms = self.approach.adjustments
        return Difficulty(
            **{end: n if n is None else shifted(n, terms) for end, n in self.difficulty}
        )


class ChallengesScore(Model):
    rating: int
    outcome: Outcome = Field(description="Pending only where a range or a blank leaves it open.")
    flourish: bool


def rating_terms(stakes: Stakes, face: int | None = None) -> tuple[Term, ...]:
    """The sum that makes a rating. A floor or the cap shows as what it really changed."""
    approach, effect = stakes.approach, stakes.boost_table.effect(face)
    terms = [*_skill_terms(approach), *approach.adjustments]
    if total(terms) < 0:
        terms.append(Term(label="Floor of 0", dice=-total(terms), rule="adjustments"))
    if effect.bonus:
        terms.append(Term(label="Boost bonus", dice=effect.bonus, rule="boost-table"))
    if approach.breakthrough or (effect.breakthrough and total(terms) > CAP):
        terms.append(Term(label="Breakthrough", dice=0, rule="breakthrough", note="no cap"))
    elif total(terms) > CAP:
        terms.append(Term(label=f"Cap of {CAP}", dice=CAP - total(terms), rule="cap"))
    return tuple(terms)


def _skill_terms(approach: Approach) -> list[Term]:
    terms = [approach.skill]
    if reduction := min(approach.weak_match, approach.skill.dice):
        terms.append(Term(label="Weak match", dice=-reduction, rule="weak-match"))
    if not approach.specialisation:
        return terms
    specialist = approach.specialist
    if specialist is None or specialist.dice < LEAST_SPECIALIST:
        note = "counts as 0 without a specialisation"
        return [Term(label=approach.skill.label, dice=0, rule="specialisation", note=note)]
    return [specialist.but(rule="specialisation")] if specialist.dice > total(terms) else terms


def judge(stakes: Stakes, face: int | None = None) -> ChallengesScore:
    """The result with this Boost die chosen, or with none rolled."""
    rating = total(rating_terms(stakes, face))
    return ChallengesScore(
        rating=rating,
        outcome="blunder" if face == BLUNDER else stakes.faced.outcome(rating),
        flourish=stakes.boost_table.effect(face).flourish,
    )


def best_first(stakes: Stakes, faces: Iterable[int]) -> list[int]:
    """A higher rating never has a worse outcome, so this order tells nothing of the Difficulty."""

    def worth(face: int) -> tuple[bool, int, bool, int]:
        score = judge(stakes, face)
        return score.outcome != "blunder", score.rating, score.flourish, face

    return sorted(set(faces), key=worth, reverse=True)
