"""Score and odds requests, which need no sheet."""

from typing import Annotated

from pydantic import Field

from rules.dice.rolls import Odds, Term
from rules.systems.challenges.house import ChallengesHouseRules
from rules.systems.challenges.rolls.odds import outcomes
from rules.systems.challenges.rolls.scoring import (
    Approach,
    ChallengesScore,
    Difficulty,
    Face,
    Level,
    Reduction,
    Stakes,
    judge,
)
from rules.systems.challenges.sheet import SkillRating
from rules.systems.protocol import Question
from rules.values import limits

BoostDice = Annotated[int, Field(ge=0, le=limits.BOOST_DICE)]


class ChallengesQuestion(Question):
    skill: SkillRating = Field(0, description="The Skill's rating.")
    weak_match: Reduction = Field(0, title="Weak match", description="Taken off the Skill.")
    specialist: SkillRating | None = Field(
        None, description="The rating of a required specialisation. Blank if none is required."
    )
    difficulty: Level
    breakthrough: bool = Field(False, description="Lifts the cap of 10.")
    house_rules: ChallengesHouseRules = ChallengesHouseRules()

    def stakes(self) -> Stakes:
        approach = Approach(
            skill=Term(label="Skill", dice=self.skill),
            weak_match=self.weak_match,
            specialisation=self.specialist is not None,
            specialist=Term(label="Specialist", dice=self.specialist or 0),
            breakthrough=self.breakthrough,
        )
        return Stakes(
            approach=approach,
            difficulty=Difficulty(least=self.difficulty),
            boost_table=self.house_rules.boost_table,
        )


class ChallengesScoreQuestion(ChallengesQuestion):
    boost_face: Face | None = Field(None, title="Chosen Boost die")

    def answer(self) -> ChallengesScore:
        return judge(self.stakes(), self.boost_face)


class ChallengesOddsQuestion(ChallengesQuestion):
    boost_dice: BoostDice = Field(0, title="Boost dice", description="The best is taken.")

    def answer(self) -> Odds:
        odds = outcomes(self.stakes(), self.boost_dice)
        return Odds(outcomes={name: odds[name] for name in odds if name != "pending"})
