"""The short form of a foe, and the foes that every bestiary starts with."""

from typing import Literal, Self

from pydantic import Field, model_validator

from rules.sheets.template import by_name
from rules.systems.protocol import StatBlock
from rules.systems.storyteller.gear import ARMOUR, WEAPONS, Weapon
from rules.systems.storyteller.sheet import Points, Rating, StorytellerAttributes, StorytellerSheet
from rules.values.folding import named
from rules.values.model import Json, Label, suggestion
from rules.values.words import counted


class StorytellerStatBlock(StatBlock):
    strength: Rating = Field(2, title="Strength")
    dexterity: Rating = Field(2, title="Dexterity")
    stamina: Rating = Field(2, title="Stamina")
    wits: Rating = Field(2, title="Wits")
    alertness: Rating = Field(1, title="Alertness")
    dodge: Rating = Field(1, title="Dodge")
    melee: Rating = Field(1, title="Melee")
    brawl: Rating = Field(0, title="Brawl")
    missile_weapon: Rating = Field(0, title="Missile Weapon")
    willpower: Rating = Field(2, title="Willpower")
    wound_levels: int = Field(7, ge=1, le=30, title="Wound Levels")
    weapon: Label = Field(
        "", title="Weapon", description="Such as Spear. Blank fights with bare hands."
    )
    weapon_damage: int | None = Field(
        None,
        ge=0,
        le=50,
        title="Damage dice",
        description="Blank takes the listed weapon's.",
    )
    adds_strength: bool = Field(True, title="Adds Strength")
    armour: Literal["none", "leather", "scale", "chain", "plate"] = Field("none", title="Armour")

    def to_sheet(self) -> StorytellerSheet:
        abilities = {
            "Alertness": self.alertness,
            "Dodge": self.dodge,
            "Melee": self.melee,
            "Brawl": self.brawl,
            "Missile Weapon": self.missile_weapon,
        }
        return StorytellerSheet(
            attributes=StorytellerAttributes(
                strength=self.strength,
                dexterity=self.dexterity,
                stamina=self.stamina,
                wits=self.wits,
            ),
            abilities={name: dots for name, dots in abilities.items() if dots},
            willpower=Points(permanent=self.willpower),
            luck=Points(permanent=0),
            wound_levels=self.wound_levels,
            weapons={"weapon": self._weapon().but(adds_strength=self.adds_strength)}
            if self.weapon
            else {},
            armour=ARMOUR.get(self.armour),
        )

    @classmethod
    def values_of(cls, sheet: StorytellerSheet) -> Json:
        ratings = {name.lower().replace(" ", "_"): dots for name, dots in sheet.ratings().items()}
        weapon = sheet.weapons[min(sheet.weapons)] if sheet.weapons else None
        soak = sheet.armour.soak if sheet.armour else 0
        worn = [key for key, armour in ARMOUR.items() if armour.soak <= soak]
        return {name: ratings.get(name) for name in cls.model_fields if name != "traits"} | {
            "wound_levels": sheet.wound_levels,
            "weapon": weapon.name if weapon else "",
            "weapon_damage": weapon.damage if weapon else None,
            "adds_strength": weapon.adds_strength if weapon else True,
            "armour": worn[-1] if worn else "none",
        }

    @model_validator(mode="after")
    def _weapon_is_known(self) -> Self:
        if self.weapon:
            self._weapon()
        return self

    def _weapon(self) -> Weapon:
        """A listed weapon, or one of the foe's own, such as a bite, used with its best ability."""
        weapon = named(self.weapon, {weapon.name: weapon for weapon in WEAPONS.values()})
        if self.weapon_damage is None:
            if weapon is None:
                hint = suggestion(self.weapon, (each.name for each in WEAPONS.values()))
                raise ValueError(
                    f"“{self.weapon}” is not a listed weapon.{hint} To keep it, give its damage"
                )
            return weapon
        if weapon is None:
            ratings = {
                "Melee": self.melee,
                "Brawl": self.brawl,
                "Missile Weapon": self.missile_weapon,
            }
            best = max(ratings, key=ratings.__getitem__)
            weapon = Weapon(name=self.weapon).but(ability=best)
        return weapon.but(damage=self.weapon_damage)


def summary(sheet: StorytellerSheet) -> str:
    ratings, template = sheet.ratings(), sheet.template
    fighting = ("Strength", "Dexterity", "Stamina", "Melee", "Brawl", "Missile Weapon", "Dodge")
    rated = (*fighting, *(trait.name for _, trait in by_name(template.traits)))
    gear = [each.name for each in sheet.weapons.values()]
    gear += [sheet.armour.name] if sheet.armour else []
    gear += [each.name for each in sheet.spells.values()]
    parts = (
        ", ".join(f"{template.label(name)} {ratings[name]}" for name in rated if ratings[name]),
        ", ".join(gear),
        counted(sheet.wound_levels, "Wound Level"),
    )
    return " · ".join(filter(None, parts))


def _foe(
    physical: tuple[int, int, int], wound_levels: int, **rest: int | str
) -> StorytellerStatBlock:
    fields = dict(zip(("strength", "dexterity", "stamina"), physical, strict=True))
    return StorytellerStatBlock.model_validate({**fields, "wound_levels": wound_levels, **rest})


def _beast(
    physical: tuple[int, int, int], wound_levels: int, weapon: str, damage: int, **rest: int | str
) -> StorytellerStatBlock:
    return _foe(physical, wound_levels, melee=0, weapon=weapon, weapon_damage=damage, **rest)


STARTERS = {
    "Goblin": _foe((2, 2, 1), 3, dodge=2, weapon="Spear"),
    "Goblin archer": _foe((1, 3, 1), 3, alertness=2, melee=0, missile_weapon=2, weapon="Shortbow"),
    "Cutpurse": _foe((2, 3, 2), 5, wits=3, alertness=2, dodge=3, melee=2, weapon="Knife"),
    "Bandit": _foe((2, 2, 2), 5, melee=2, weapon="Hand axe", armour="leather"),
    "Town guard": _foe((3, 3, 2), 7, alertness=2, melee=2, weapon="Spear", armour="scale"),
    "Orc raider": _foe((4, 2, 3), 7, melee=3, brawl=2, weapon="Battle axe", armour="leather"),
    "Duellist": _foe(
        (2, 4, 2), 7, wits=4, alertness=3, dodge=3, melee=4, willpower=5, weapon="Rapier"
    ),
    "Knight": _foe((4, 4, 3), 7, wits=3, melee=4, willpower=6, weapon="Sword", armour="plate"),
    "Skeleton": _foe((2, 2, 2), 3, wits=1, dodge=0, melee=2, willpower=0, weapon="Short sword"),
    "Ogre": _foe((6, 2, 5), 10, wits=1, dodge=0, melee=2, brawl=3, weapon="Club"),
    "Giant rat": _beast((1, 3, 1), 2, "Bite", 1, alertness=3, dodge=2, brawl=1, willpower=1),
    "Wolf": _beast((3, 3, 2), 4, "Bite", 1, wits=3, alertness=3, dodge=2, brawl=3),
    "Cave bear": _beast((6, 2, 5), 9, "Claws", 2, alertness=2, dodge=0, brawl=3, willpower=4),
}
