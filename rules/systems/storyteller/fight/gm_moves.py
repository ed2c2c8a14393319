"""What only the GM can do in a fight. Each of these shows in the log."""

from typing import Annotated, ClassVar

from pydantic import Field

from rules.dice.rolls import QUICK, UNLISTED
from rules.sheets.actions import Action
from rules.systems.storyteller.fight.state import LAST_PHASE, Step
from rules.systems.storyteller.gear import DamageKind, Difficulty
from rules.values import limits
from rules.values.model import Key, Label

WhichCard = Annotated[
    Label | None,
    Field(description="Left out, the newest that fits.", json_schema_extra=UNLISTED),
]


class Ruling(Action):
    gm_only: ClassVar = True


class FighterRuling(Ruling):
    character: Key = Field(json_schema_extra=UNLISTED)


class SetTick(FighterRuling):
    """Move a combatant's remaining actions to another tick."""

    name: ClassVar = "set_tick"
    title: ClassVar = "Set tick"
    tick: int = Field(
        ge=LAST_PHASE, le=limits.POOL, description="−1 is the last phase.", json_schema_extra=QUICK
    )


class SetWounds(FighterRuling):
    """Set the Wound Levels that a combatant has lost."""

    name: ClassVar = "set_wounds"
    title: ClassVar = "Set wounds"
    wounds: int = Field(ge=0, le=30, json_schema_extra=QUICK)


class GoFirst(FighterRuling):
    """Reorder a tie: put a combatant at the head of their tick."""

    name: ClassVar = "go_first"
    title: ClassVar = "Go first on the tick"


class FizzleSpell(FighterRuling):
    """Make a spell fail before it comes off."""

    name: ClassVar = "fizzle"
    title: ClassVar = "Fizzle the spell"


class LeaveLadder(FighterRuling):
    """Take a combatant out of the fight. Their wounds stay on the sheet."""

    name: ClassVar = "leave"
    title: ClassVar = "Take out of the fight"


class OverrideCard(Ruling):
    """Overrule the newest card's pool, difficulty, result or wounds. Its dice are kept."""

    name: ClassVar = "override"
    title: ClassVar = "Override"
    card: WhichCard = None
    roll: Step | None = Field(None, title="Which roll")
    dice: int | None = Field(None, ge=0, le=limits.POOL, title="Dice in its pool")
    difficulty: Difficulty | None = None
    successes: int | None = Field(None, ge=0, le=limits.POOL)
    wounds: int | None = Field(None, ge=0, le=30, title="Wound Levels dealt or healed")


class CorrectAttack(Ruling):
    """Change the newest attack's or spell's target, or its kind of damage. Its dice are kept."""

    name: ClassVar = "correct"
    title: ClassVar = "Correct"
    card: WhichCard = None
    target: Key | None = None
    kind: DamageKind | None = Field(None, title="Kind of damage")


class EndLadder(Ruling):
    """End the fight. Wounds stay on the sheets."""

    name: ClassVar = "end"
    title: ClassVar = "End fight"
