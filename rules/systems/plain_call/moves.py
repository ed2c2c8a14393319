"""What opens a call for a roll, and the moves that answer it."""

from collections.abc import Iterable
from typing import Annotated, Any, ClassVar

from pydantic import Field, create_model

from rules.dice.rolls import QUICK, TRAIT, UNLISTED, DiceChange
from rules.dice.tallies import Together
from rules.sheets.actions import Action
from rules.systems.registry import AnySystem
from rules.values.model import Json, Key, Label, Model, Name

MOST_GOAL = MOST_TRIES = 100
TryNumber = Annotated[
    int | None,
    Field(
        ge=1,
        description="In a long task, the try that this is meant for. Any other is refused.",
        json_schema_extra=UNLISTED,
    ),
]


class RollCallOpening(Model):
    """A character whose sheet lacks one of the traits rolls without it."""

    traits: tuple[Name, ...] = Field(
        (),
        max_length=10,
        title="Traits",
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


class Resister(Model):
    """Who resists. They share the difficulty, but not the actor's `modifier`."""

    character: Key = Field(title="Who resists")
    traits: tuple[Name, ...] = Field((), max_length=10, description="Blank lets them choose.")
    modifier: DiceChange = Field(0, title="Their extra dice")


class Tallying(Model):
    against: Resister | None = Field(
        None, description="Makes it a contest, for one actor.", json_schema_extra=UNLISTED
    )
    roll_for_npcs: bool = Field(
        False,
        description="In a contest, an NPC rolls unasked: at once, or as soon as the actor has.",
        json_schema_extra=UNLISTED,
    )
    goal: int | None = Field(
        None,
        ge=1,
        le=MOST_GOAL,
        title="Goal",
        description="The successes to gather. It makes a long task, or a group roll.",
        json_schema_extra=UNLISTED,
    )
    tries: int | None = Field(
        1,
        ge=1,
        le=MOST_TRIES,
        title="Tries",
        description="With `goal`: the rolls that each has. Null is no end.",
        json_schema_extra=UNLISTED,
    )
    together: Together = Field(
        "total", description="With `goal`: which successes a try gives.", json_schema_extra=UNLISTED
    )


class AnswerCall(Action):
    """Make the roll that was asked for, adding your own choices. The GM can roll for anyone."""

    name: ClassVar = "roll"
    title: ClassVar = "Roll"
    keeps_step: ClassVar = True
    character: Key
    traits: tuple[Name, ...] = Field(
        (), max_length=10, title="Add a trait", json_schema_extra=TRAIT
    )
    try_number: TryNumber = None

    def choices(self) -> Json:
        return self.model_dump(mode="json", exclude={"character", "try_number"}, exclude_unset=True)


class RollForTheRest(Action):
    """Roll for everyone who hasn't, spending nothing of theirs."""

    name: ClassVar = "roll_for_the_rest"
    title: ClassVar = "Roll for the rest"
    gm_only: ClassVar = True
    try_number: TryNumber = None


class ReleaseRolls(Action):
    """Give out the results of the rolls made so far. The difficulty itself stays hidden."""

    name: ClassVar = "release_rolls"
    title: ClassVar = "Release the results"
    gm_only: ClassVar = True


class SetAside(Action):
    """Fold a long task away. It waits on nobody until someone rolls for it again."""

    name: ClassVar = "set_aside"
    title: ClassVar = "Put it aside"
    gm_only: ClassVar = True
    keeps_step: ClassVar = True


def extended(system: AnySystem, base: type[Model], names: Iterable[str]) -> Any:
    """With these of the system's roll fields, or of a call's own."""
    fields = system.roll_request.model_fields | Hiding.model_fields | Tallying.model_fields
    added: Json = {name: (fields[name].annotation, fields[name]) for name in names}
    name = f"{system.key.title()}{base.__name__}"
    return create_model(name, __base__=base, __doc__=base.__doc__, **added)
