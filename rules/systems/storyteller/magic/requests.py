"""What is asked for outside a fight: a spell from a sheet, or the GM's fall or trap."""

from pydantic import Field

from rules.dice.rolls import QUICK, Spend, Using
from rules.dice.throwing import Faces
from rules.procedures.effects import Cast, Hazard
from rules.systems.storyteller.fight.moves import ExtraDice, Willpower
from rules.systems.storyteller.gear import DamageKind
from rules.values.model import Label


class StorytellerCast(Cast):
    """Cast a spell outside a fight. It comes off at once, and its targets resist and soak."""

    willpower: Willpower = False
    modifier: ExtraDice = 0
    using: Using = ()
    spend: Spend = Field(default_factory=dict, title="Spend besides its cost")
    faces: Faces | None = Field(None, title="Real dice")
    effect_faces: Faces | None = Field(None, title="Real dice for damage or healing")


class StorytellerHazard(Hazard):
    """A fall or a trap. Its damage is rolled once, and each victim soaks alone."""

    label: Label = Field(
        "", title="What happens", description="As in “A pit”.", json_schema_extra=QUICK
    )
    dice: int = Field(ge=1, le=50, title="Damage dice", json_schema_extra=QUICK)
    kind: DamageKind = Field(
        "physical",
        title="Kind of damage",
        description="Plain armour soaks only physical.",
        json_schema_extra=QUICK,
    )
    faces: Faces | None = Field(None, title="Real dice for damage")
    soak_faces: Faces | None = Field(None, title="Real dice for a lone victim's soak")
