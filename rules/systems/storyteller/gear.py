"""Weapons, armour and spells, and the lists that a new campaign starts with."""

from typing import Annotated, Literal

from pydantic import AfterValidator, Field

from rules.dice.rolls import Spend
from rules.sheets.template import Entries
from rules.systems.protocol import Catalogue
from rules.values.model import Label, Model, Name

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
    level: int = Field(1, ge=0, le=20, description="It takes a tick per level.")
    trait: Literal["Spellcasting", "Faith"] = Field("Spellcasting", title="Rolled with")
    difficulty: Difficulty = 6
    resistible: bool = Field(False, title="Can be resisted")
    effect: Literal["none", "damage", "healing"] = "none"
    dice: int = Field(0, ge=0, le=50, title="Dice of damage or healing")
    per_success: bool = Field(False, title="That many dice per success")
    kind: DamageKind = Field("magic", title="Kind of damage")
    other_trait: OtherTrait = ""
    spend: Spend = Field(default_factory=dict, title="Costs")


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
    weapons: Entries[Weapon] = WEAPONS
    armour: Entries[Armour] = ARMOUR
    spells: Entries[Spell] = SPELLS
