"""A quick Challenge from the sheet: everything said at once, and the best Boost die taken."""

from typing import Any, Self

from pydantic import Field, model_validator

from rules.dice.rolls import (
    COUNTS_FACES,
    QUICK,
    UNLISTED,
    DiceChange,
    RollRequest,
    RollResult,
    Term,
)
from rules.dice.throwing import Dice
from rules.systems.challenges.house import ChallengesHouseRules
from rules.systems.challenges.rolls.boosting import as_roll, boost, choose
from rules.systems.challenges.rolls.odds import BoostDice
from rules.systems.challenges.rolls.scoring import (
    NO_SKILL,
    Approach,
    Difficulty,
    Face,
    Level,
    Reduction,
    Stakes,
    best_first,
)
from rules.systems.challenges.sheet import ChallengesSheet, SkillRating
from rules.values.refusals import BadInput


class ChallengesRollRequest(RollRequest):
    """The first trait is the Skill. A second is a required specialisation."""

    modifier: DiceChange = Field(0, title="Adjustment", description="Added to the rating.")
    difficulty: Level | None = Field(
        None, description="Blank leaves it to the GM.", json_schema_extra=QUICK
    )
    boost_dice: BoostDice = Field(
        0,
        title="Boost dice",
        description="The best is taken.",
        json_schema_extra=QUICK | COUNTS_FACES,
    )
    weak_match: Reduction = Field(0, title="Weak match", description="Taken off the Skill.")
    breakthrough: bool = Field(False, description="If the GM grants it: lifts the cap of 10.")
    skill: SkillRating | None = Field(
        None, description="A bare rating, in place of a trait.", json_schema_extra=UNLISTED
    )
    specialist: SkillRating | None = Field(
        None, description="A bare rating, in place of a second trait.", json_schema_extra=UNLISTED
    )
    boost_face: Face | None = Field(
        None,
        description="Which of the real dice to take. On its own, it is one real Boost die.",
        json_schema_extra=UNLISTED,
    )

    @model_validator(mode="before")
    @classmethod
    def _a_lone_face_is_a_real_die(cls, given: Any) -> Any:
        """Spelling it out in `faces` keeps it under a campaign's ban on typed dice."""
        if not isinstance(given, dict):
            return given
        # A model's validator takes JSON as Python, where strict mode wants tuples for arrays.
        lists = (name for name in ("traits", "using") if isinstance(given.get(name), list))
        given = given | {name: tuple(given[name]) for name in lists}
        face = given.get("boost_face")
        if face in range(1, 7) and given.get("faces") is None and not given.get("boost_dice"):
            return {**given, "faces": [face], "boost_dice": 1}
        return given

    def repeated(self) -> Self:
        return super().repeated().but(boost_dice=0, boost_face=None)


def stakes_of(
    sheet: ChallengesSheet, request: ChallengesRollRequest, house: ChallengesHouseRules
) -> Stakes:
    skills = list(sheet.terms(request.traits))
    if request.skill and skills:
        raise BadInput("Give a Skill by its name or as a bare rating, not both.", field="skill")
    if request.skill:
        skills = [Term(label="Skill", dice=request.skill)]
    if request.specialist is not None:
        skills = [*(skills or [NO_SKILL]), Term(label="Specialist", dice=request.specialist)]
    if len(skills) > 2:
        raise BadInput(
            "A Challenge takes one Skill, and a second only as its specialisation.", field="traits"
        )
    adjustment = Term(label="Adjustment", dice=request.modifier, rule="adjustments")
    approach = Approach(
        skill=skills[0] if skills else NO_SKILL,
        weak_match=request.weak_match,
        specialisation=len(skills) == 2,
        specialist=skills[1] if len(skills) == 2 else None,
        adjustments=sheet.adjustments(skills, request.using)
        + ((adjustment,) if request.modifier else ()),
        breakthrough=request.breakthrough,
    )
    difficulty = Difficulty(least=request.difficulty)
    return Stakes(approach=approach, difficulty=difficulty, boost_table=house.boost_table)


def label_of(request: ChallengesRollRequest, stakes: Stakes) -> str:
    return request.label or stakes.approach.skill.label


def quick_challenge(
    sheet: ChallengesSheet, request: ChallengesRollRequest, house: ChallengesHouseRules, dice: Dice
) -> tuple[ChallengesSheet, RollResult]:
    stakes = stakes_of(sheet, request, house)
    # Refusing a face that the server's dice didn't show would let a player fish for it.
    if request.boost_face and not request.faces:
        raise BadInput("A die can be named only among real dice in “faces”.", field="boost_face")
    paid, rolled = boost(sheet, request.boost_dice, dice, request.faces, "boost_dice")
    if request.boost_face not in (None, rolled.chosen) or rolled.choosing:
        face = request.boost_face or best_first(stakes, rolled.faces)[0]
        rolled = choose(rolled, face, dice, field="boost_face")
    return paid, as_roll(label_of(request, stakes), stakes, rolled)
