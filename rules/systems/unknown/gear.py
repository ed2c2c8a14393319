"""What a character brings to a roll or a fight besides traits."""

from typing import ClassVar, Literal

from pydantic import Field

from rules.dice.rolls import UNLISTED, Term
from rules.sheets.modifiers import Modifier
from rules.systems.unknown.attributes import AttributeName
from rules.systems.unknown.rolls.dice import USUAL_TARGET, Again, Target
from rules.values.model import Label, Model, Name, Prose
from rules.values.words import dice_count, listed, signed

TrackKey = Literal["health", "sanity"]


class UnknownItem(Modifier):
    """An item or an ability. Its dice count when it is ticked, and its Health and Sanity always."""

    rule: ClassVar = "items"

    dice: int = Field(0, ge=-20, le=20, title="Bonus dice")
    difficulty: int = Field(
        0, ge=-8, le=8, description="Shifts the success number.", json_schema_extra=UNLISTED
    )
    ticked: bool = Field(True, title="Only when I tick it for a roll")
    target: Target | None = Field(None, title="Success number", description="Blank leaves it at 8.")
    again: Again | None = Field(
        None, title="Roll again from", description="10 is Advantage, and 9 extraordinary Advantage."
    )
    health: int = Field(0, ge=0, le=20, title="Extra maximum Health")
    sanity: int = Field(0, ge=0, le=20, title="Extra maximum Sanity")
    note: Prose = ""

    @property
    def bears_on_rolls(self) -> bool:
        return bool(self.dice or self.difficulty or self.target or self.again)

    def term(self) -> Term:
        shift = self.difficulty + (self.target or USUAL_TARGET) - USUAL_TARGET
        return super().term().but(difficulty=shift, again=self.again)

    @property
    def summary(self) -> str:
        effects = (
            self.dice and f"{signed(self.dice)} {'die' if abs(self.dice) == 1 else 'dice'}",
            self.target and f"success on {self.target}+",
            self.again and advantage_name(self.again),
            self.difficulty and f"success number {signed(self.difficulty)}",
            self.bears_on_rolls and self.traits and f"with {listed(self.traits, 'or')}",
            self.bears_on_rolls and not self.ticked and "always",
            self.health and f"{signed(self.health)} maximum Health",
            self.sanity and f"{signed(self.sanity)} maximum Sanity",
            self.note,
        )
        return " · ".join(effect for effect in effects if effect)


def advantage_name(again: int) -> str:
    return "Advantage" if again == 10 else "extraordinary Advantage"


class UnknownAttack(Model):
    """A weapon, or any other way to do harm."""

    name: Name
    skill: Label = Field("", description="One of this sheet's skills, or blank for none.")
    damage_dice: int | None = Field(
        None, ge=1, le=50, title="Damage dice", description="Blank rolls Strength."
    )
    track: TrackKey = Field("health", title="Harms")
    attribute: AttributeName = Field("Dexterity", title="Rolled with")
    resisted_with: AttributeName = Field("Dexterity", title="Defended with")

    @property
    def summary(self) -> str:
        pool = " + ".join(filter(None, (self.attribute, self.skill)))
        damage = dice_count(self.damage_dice) if self.damage_dice else "Strength"
        return f"{pool} against {self.resisted_with}, then {damage} to {self.track.title()}"


UNARMED = UnknownAttack(name="Unarmed")
