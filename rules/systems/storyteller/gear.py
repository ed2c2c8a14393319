"""Weapons, armour and spells, and the books' lists of them."""

from typing import Annotated, Literal

from pydantic import AfterValidator, Field

from rules.dice.rolls import QUICK, DiceChange, Spend
from rules.sheets.modifiers import Condition
from rules.sheets.template import Entries
from rules.systems.protocol import Catalogue
from rules.values import limits
from rules.values.model import Label, Model, Name, Prose
from rules.values.words import counted, dice_count

Difficulty = Annotated[int, Field(ge=2, le=10)]
Ward = Literal["fire", "lightning", "magic", "other"]
DamageKind = Literal["physical", Ward]
OtherTrait = Annotated[
    Label, Field(title="Or another trait", description="Any on the sheet, rolled in its place.")
]


class Weapon(Model):
    name: Name
    ability: Literal["Melee", "Missile Weapon", "Brawl"] = "Melee"
    difficulty: Difficulty = 6
    damage: int = Field(0, ge=0, le=50, title="Damage dice")
    adds_strength: bool = Field(True, title="Adds Strength")
    kind: DamageKind = Field("physical", title="Kind of damage")
    other_trait: OtherTrait = ""


class Armour(Model):
    name: Name = "Armour"
    soak: int = Field(0, ge=0, le=20, title="Soak dice")
    # People write a penalty as 3 or as -3, and neither means a bonus.
    penalty: Annotated[int, Field(ge=-20, le=20), AfterValidator(abs)] = Field(
        0, title="Dexterity penalty"
    )
    wards: tuple[Ward, ...] = Field((), max_length=4, title="Enchanted against")


class Spell(Model):
    name: Name
    level: int = Field(
        1, ge=0, le=20, description="It takes a tick per level.", json_schema_extra=QUICK
    )
    trait: Literal["Spellcasting", "Faith"] = Field(
        "Spellcasting", title="Rolled with", json_schema_extra=QUICK
    )
    difficulty: Difficulty = Field(6, json_schema_extra=QUICK)
    resistible: bool = Field(False, title="Can be resisted", json_schema_extra=QUICK)
    effect: Literal["none", "damage", "healing"] = Field("none", json_schema_extra=QUICK)
    dice: int = Field(0, ge=0, le=50, title="Dice of damage or healing", json_schema_extra=QUICK)
    per_success: bool = Field(False, title="That many dice per success", json_schema_extra=QUICK)
    kind: DamageKind = Field("magic", title="Kind of damage", json_schema_extra=QUICK)
    other_trait: OtherTrait = Field("", json_schema_extra={**QUICK, "x-instead-of": "trait"})
    spend: Spend = Field(default_factory=dict, title="Costs")
    targets: int = Field(
        1, ge=1, le=limits.COMBATANTS, title="Most targets", json_schema_extra=QUICK
    )
    condition: Label = Field(
        "",
        title="Leaves the condition",
        description="As in Slowed. One with dice and no name takes the spell's.",
        json_schema_extra=QUICK,
    )
    condition_dice: DiceChange = Field(
        0, title="The condition's dice", description="Negative takes dice away."
    )
    condition_difficulty: int = Field(
        0, ge=-8, le=8, title="Its shift of difficulty", description="Negative makes rolls easier."
    )
    condition_traits: tuple[Name, ...] = Field(
        (), max_length=20, title="Only on these traits", description="Blank is every roll."
    )
    condition_turns: int | None = Field(
        None, ge=1, le=1000, title="Its turns", description="Blank lasts until it is removed."
    )
    source: Label = Field("", title="Where it is from", json_schema_extra=QUICK)
    description: Prose = Field("", json_schema_extra=QUICK)

    @property
    def leaves(self) -> Condition | None:
        if not (self.condition or self.condition_dice or self.condition_difficulty):
            return None
        return Condition(
            name=self.condition or self.name,
            dice=self.condition_dice,
            difficulty=self.condition_difficulty,
            traits=self.condition_traits,
            turns=self.condition_turns,
        )

    @property
    def needs_target(self) -> bool:
        """Otherwise the GM says what it does."""
        return self.effect != "none" or self.leaves is not None

    @property
    def effects(self) -> list[str]:
        """What it does, as in '4 dice of fire damage'."""
        said = []
        if self.effect != "none":
            kind = f"{self.kind} " if self.effect == "damage" and self.kind != "magic" else ""
            each = " per success" if self.per_success else ""
            said.append(f"{dice_count(self.dice)} of {kind}{self.effect}{each}")
        if condition := self.leaves:
            said.append(in_words(condition))
        if self.targets > 1:
            said.append(f"up to {self.targets} targets")
        if self.resistible and self.effect != "healing":
            said.append("can be resisted")
        return said

    @property
    def summary(self) -> str:
        rolled = f"{self.other_trait or self.trait} at {self.difficulty}"
        return ", ".join((f"Level {self.level}", rolled, *self.effects))


def in_words(condition: Condition) -> str:
    """As in 'Slowed (−2 to pools, for 3 turns)'."""
    lasts = f"for {counted(condition.turns, 'turn')}" if condition.turns else ""
    details = ", ".join(filter(None, (condition.effect(), lasts)))
    return f"{condition.name} ({details})" if details else condition.name


BRAWL = Weapon(name="Brawl", ability="Brawl")

WEAPONS = {
    "club": Weapon(name="Club", difficulty=4, damage=1),
    "knife": Weapon(name="Knife", difficulty=4, damage=1),
    "hand-axe": Weapon(name="Hand axe", difficulty=4, damage=1),
    "short-sword": Weapon(name="Short sword", difficulty=4, damage=2),
    "quarterstaff": Weapon(name="Quarterstaff", difficulty=4, damage=3),
    "mace": Weapon(name="Mace", difficulty=5, damage=2),
    "rapier": Weapon(name="Rapier", difficulty=5, damage=3),
    "sabre": Weapon(name="Sabre", damage=4),
    "sword": Weapon(name="Sword", damage=4),
    "bastard-sword": Weapon(name="Bastard sword", damage=5),
    "warhammer": Weapon(name="Warhammer", damage=3),
    "spear": Weapon(name="Spear", damage=3),
    "battle-axe": Weapon(name="Battle axe", difficulty=7, damage=5),
    "great-sword": Weapon(name="Great sword", difficulty=7, damage=6),
    "shortbow": Weapon(name="Shortbow", ability="Missile Weapon", damage=3),
    "longbow": Weapon(name="Longbow", ability="Missile Weapon", difficulty=7, damage=5),
}
ARMOUR = {
    "leather": Armour(name="Leather", soak=1),
    "scale": Armour(name="Scale", soak=2, penalty=1),
    "chain": Armour(name="Chain", soak=3, penalty=2),
    "plate": Armour(name="Plate", soak=4, penalty=3),
}
SPELLS = {
    "magic-missile": Spell(name="Magic Missile"),
    "cure-disease": Spell(name="Cure Disease", level=3, trait="Faith"),
}


class StorytellerCatalogue(Catalogue):
    # Campaigns that never changed their catalogue read these defaults, so they must stay.
    weapons: Entries[Weapon] = WEAPONS
    armour: Entries[Armour] = ARMOUR
    spells: Entries[Spell] = SPELLS
