"""What opens a Challenge, and the moves that carry it to its result."""

from typing import ClassVar, Literal, Self

from pydantic import Field, model_validator

from rules.dice.rolls import COUNTS_FACES, QUICK, TRAIT, Spend, Using
from rules.dice.throwing import Faces
from rules.sheets.actions import Action
from rules.systems.challenges.rolls.scoring import Difficulty, Face, Level, Reduction
from rules.values import limits
from rules.values.model import Json, Key, Label, Model

TERMS = ("weak_match", "specialisation", "breakthrough")


class DifficultyFields(Model):
    difficulty: Level | None = Field(
        None, description="Blank: you call it.", json_schema_extra=QUICK
    )
    hidden_difficulty: bool = Field(False, title="Hide the Difficulty", json_schema_extra=QUICK)
    up_to: Level | None = Field(
        None, title="Difficulty up to", description="Makes it a range, within which you call it."
    )

    @model_validator(mode="after")
    def _a_range_rises(self) -> Self:
        if self.up_to is not None and (self.difficulty is None or self.up_to < self.difficulty):
            raise ValueError("a range needs a Difficulty, and a higher one to run up to")
        return self

    def as_difficulty(self) -> Difficulty:
        up_to = None if self.up_to == self.difficulty else self.up_to
        return Difficulty(least=self.difficulty, up_to=up_to)


class Aim(Model):
    aim: Label = Field("", description="What they are trying to do.", json_schema_extra=QUICK)


class ChallengeOpening(DifficultyFields, Aim):
    """A player who asks for a Challenge gives only its aim and their Skills."""

    skill: Label = Field("", description="Blank: pick it later.", json_schema_extra=QUICK | TRAIT)
    specialisation: bool = Field(False, title="Specialisation required", json_schema_extra=QUICK)
    specialist: Label = Field("", title="Specialist Skill", json_schema_extra=TRAIT)
    weak_match: Reduction = Field(
        0, title="Weak match", description="Off the Skill: usually 1 to 3."
    )
    any_skill: bool = Field(False, title="Agree to any Skill", description="Skips your agreement.")
    breakthrough: bool = Field(False, description="Lifts the cap of 10.")
    secret: bool = Field(
        False, description="Compares the Skill at once, for you alone. Nobody can Boost."
    )


class ProposeSkill(Action):
    """Propose a Skill, or none. The GM's own proposal needs no agreement."""

    name: ClassVar = "propose"
    title: ClassVar = "Propose a Skill"
    keeps_step: ClassVar = True
    character: Key
    skill: Label = Field("", description="Blank for none.", json_schema_extra=TRAIT)
    specialist: Label = Field(
        "", description="The required specialisation, if one is.", json_schema_extra=TRAIT
    )
    using: Using = ()


class NameSpecialist(Action):
    """Name the Skill that meets a required specialisation, or none."""

    name: ClassVar = "specialise"
    title: ClassVar = "Name a specialisation"
    keeps_step: ClassVar = True
    character: Key
    specialist: Label = Field("", description="Blank for none.", json_schema_extra=TRAIT)


class AgreeToSkill(Action, DifficultyFields):
    """Agree to a proposal, or change its terms. A term that is left out stays as it is.

    A Difficulty is given only in answer to a player's request.
    """

    name: ClassVar = "agree"
    title: ClassVar = "Agree"
    gm_only: ClassVar = True
    character: Key
    weak_match: Reduction | None = Field(
        None, title="Weak match", description="Off the Skill: usually 1 to 3."
    )
    specialisation: bool = Field(
        False, title="Require a specialisation", description="A second Skill, at 3 or more."
    )
    breakthrough: bool = Field(
        False, title="Grant a Breakthrough", description="Lifts the cap of 10."
    )

    def terms_given(self) -> Json:
        return self.model_dump(include=set(TERMS), exclude_unset=True, exclude_none=True)


class AskForAnotherSkill(Action):
    """Turn a proposal down, so that the player makes another."""

    name: ClassVar = "decline"
    title: ClassVar = "Ask for another Skill"
    gm_only: ClassVar = True
    character: Key


class Stand(Action):
    """Keep the rating as it is."""

    name: ClassVar = "stand"
    title: ClassVar = "Stand"
    keeps_step: ClassVar = True
    character: Key
    spend: Spend = Field(default_factory=dict)


class Boost(Action):
    """Buy d6 for 1 Willpower each, or 2 while Impaired. One of them must then be chosen."""

    name: ClassVar = "boost"
    title: ClassVar = "Boost"
    has_odds: ClassVar = True
    keeps_step: ClassVar = True
    character: Key
    dice: int = Field(
        ge=1, le=limits.BOOST_DICE, title="Boost dice", json_schema_extra=QUICK | COUNTS_FACES
    )
    spend: Spend = Field(default_factory=dict)
    faces: Faces | None = Field(None, title="Real dice", json_schema_extra=QUICK)


class ChooseBoostDie(Action):
    """Take one of the Boost dice, for good."""

    name: ClassVar = "choose"
    title: ClassVar = "Choose a die"
    keeps_step: ClassVar = True
    character: Key
    face: Face
    faces: Faces | None = Field(None, title="Real Blunder roll")


class ReleaseResult(Action):
    """Give out one character's result, or with no character all that are ready.

    With `tell`, a hidden Difficulty is told as soon as no player is still deciding against it.
    """

    name: ClassVar = "release"
    title: ClassVar = "Release"
    keeps_step: ClassVar = True
    gm_only: ClassVar = True
    character: Key | None = None
    outcome: Literal["success", "failure"] | None = Field(
        None, description="Your call. Blank takes what the numbers say."
    )
    tell: bool = Field(False, title="Tell the Difficulty")
