"""What bears on a roll besides its traits. Conditions, merits and items all work one way."""

from typing import ClassVar, Literal

from pydantic import Field

from rules.dice.rolls import QUICK, DiceChange, Term
from rules.values.model import Label, Model, Name, Prose
from rules.values.words import listed, signed

SpecialityRule = Literal["tens_again", "one_more_die", "nothing"]


class Modifier(Model):
    rule: ClassVar = "modifiers"

    name: Name
    dice: DiceChange = Field(0, title="Dice", description="Negative takes dice away.")
    difficulty: int = Field(0, ge=-8, le=8, description="Negative makes rolls easier.")
    traits: tuple[Name, ...] = Field(
        (), max_length=20, title="Only on these traits", description="Blank is every roll."
    )
    ticked: bool = Field(False, title="Only when I tick it for a roll")

    def term(self) -> Term:
        return Term(label=self.name, dice=self.dice, difficulty=self.difficulty, rule=self.rule)

    @property
    def bears_on_rolls(self) -> bool:
        return bool(self.dice or self.difficulty)

    def effect(self, bears_on: str = "pools") -> str:
        """As in '+2 to pools with Perception, when ticked'."""
        dice = f"{signed(self.dice)} to {bears_on}" if self.dice else ""
        shift = f"difficulty {signed(self.difficulty)}" if self.difficulty else ""
        words = " and ".join(filter(None, (dice, shift)))
        if words and self.traits:
            words += f" with {listed(self.traits, 'or')}"
        return f"{words}, when ticked" if words and self.ticked else words


class Condition(Modifier):
    rule: ClassVar = "conditions"

    dice: DiceChange = Field(
        0, title="Dice", description="Negative takes dice away.", json_schema_extra=QUICK
    )
    turns: int | None = Field(
        None,
        ge=1,
        le=1000,
        title="Turns left",
        description="Blank lasts until it is removed.",
        json_schema_extra=QUICK,
    )


class Merit(Modifier):
    """A merit or a flaw."""

    flaw: bool = Field(False, title="It is a flaw", json_schema_extra=QUICK)
    points: int = Field(0, ge=0, le=20, json_schema_extra=QUICK)
    text: Prose = Field("", title="What it means", json_schema_extra=QUICK)


class Possession(Modifier):
    """Something in the inventory."""

    quantity: int = Field(1, ge=0, le=1_000_000, title="How many", json_schema_extra=QUICK)
    text: Prose = Field("", title="Note", json_schema_extra=QUICK)

    @property
    def bears_on_rolls(self) -> bool:
        return self.quantity > 0 and super().bears_on_rolls


class Speciality(Model):
    name: Name = Field(title="Speciality", description="As in Sabres.")
    trait: Label = Field("", title="Of the trait", description="Blank fits any roll.")

    def term(self, rule: SpecialityRule) -> Term:
        return Term(
            label=self.name,
            dice=int(rule == "one_more_die"),
            again=10 if rule == "tens_again" else None,
            rule="specialities",
        )
