"""What the plain call stores and takes. Each system's own roll fields are added to these."""

from typing import ClassVar

from pydantic import Field

from rules.dice.rolls import QUICK, TRAIT, Roll
from rules.procedures.calls import CallState, Part
from rules.sheets.actions import Action
from rules.values.model import Json, Key, Label, Model, Name


class RollPart(Part):
    roll: Roll | None = None
    released: bool = False

    @property
    def result_out(self) -> bool:
        return self.released


class RollCallState(CallState[RollPart]):
    asked: Json
    """The fields of the roll that the GM settled."""


class RollCallOpening(Model):
    """A character whose sheet lacks one of the traits rolls without it."""

    traits: tuple[Name, ...] = Field(
        (),
        max_length=10,
        title="Roll",
        description="Blank lets each choose.",
        json_schema_extra=QUICK | TRAIT,
    )
    label: Label = Field("", title="What for", json_schema_extra=QUICK)


class Hiding(Model):
    hidden_difficulty: bool = Field(
        False,
        title="Keep it hidden",
        description="Players see their dice, and no verdict until you release it.",
        json_schema_extra=QUICK,
    )


class AnswerCall(Action):
    """Make the roll that was asked for, adding your own choices. The GM can roll for anyone."""

    name: ClassVar = "roll"
    title: ClassVar = "Roll"
    keeps_step: ClassVar = True
    character: Key
    traits: tuple[Name, ...] = Field((), max_length=10, title="Add", json_schema_extra=TRAIT)

    def choices(self) -> Json:
        return self.model_dump(mode="json", exclude={"character"}, exclude_unset=True)


class RollForTheRest(Action):
    """Roll for everyone who hasn't, spending nothing of theirs."""

    name: ClassVar = "roll_for_the_rest"
    title: ClassVar = "Roll for the rest"
    gm_only: ClassVar = True


class ReleaseRolls(Action):
    """Give out the results of the rolls made so far. The difficulty itself stays hidden."""

    name: ClassVar = "release_rolls"
    title: ClassVar = "Release the results"
    gm_only: ClassVar = True
