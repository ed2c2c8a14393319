"""What the GM can do in any fight."""

from abc import abstractmethod
from collections.abc import Sequence
from typing import Any, ClassVar

from pydantic import Field

from rules.dice.rolls import UNLISTED, RollResult
from rules.dice.throwing import Dice, Faces
from rules.procedures.encounters.state import Side
from rules.sheets.actions import Action
from rules.sheets.sheet import Sheet
from rules.values import limits
from rules.values.model import Key


class SetSide(Action):
    """Put a combatant with the party, with the foes, or on neither side."""

    name: ClassVar = "set_side"
    title: ClassVar = "Change sides"
    gm_only: ClassVar = True
    character: Key = Field(json_schema_extra=UNLISTED)
    side: Side


class SpringAmbush(Action):
    """Let the players know of the fight, and begin it."""

    name: ClassVar = "spring"
    title: ClassVar = "Spring the ambush"
    gm_only: ClassVar = True
    surprised: tuple[Key, ...] | None = Field(
        None,
        max_length=limits.COMBATANTS,
        description="Who loses the first turn. Left out, those who are marked as surprised.",
    )
    held_back: tuple[Key, ...] = Field(
        (), max_length=limits.COMBATANTS, description="Who stays hidden, to be revealed later."
    )


class RollToNotice(Action):
    """Each system says what is rolled."""

    name: ClassVar = "notice"
    title: ClassVar = "Roll to notice"
    gm_only: ClassVar = True
    side: Side = Field("party", title="Who rolls")
    faces: dict[Key, Faces] | None = Field(
        None,
        max_length=limits.COMBATANTS,
        description="Real dice by character id. The server rolls for the others.",
        json_schema_extra=UNLISTED,
    )

    def check(self, sheets: Sequence[Sheet]) -> None:
        """Refuse what can only be a slip, such as a skill that none of them has."""

    @abstractmethod
    def roll(
        self, sheet: Any, house: Any, dice: Dice, typed: Sequence[int] | None
    ) -> RollResult | None:
        """None if they have no roll to make, and so notice nothing."""
