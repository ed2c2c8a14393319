from collections.abc import Iterator
from typing import Annotated, ClassVar, Literal, Self

from pydantic import Field, field_validator, model_validator

from rules.dice.rolls import DiceChange
from rules.sheets.sheet import Sheet, one_spelling
from rules.sheets.template import Entries
from rules.systems.storyteller.gear import Armour, Difficulty, Spell, Weapon
from rules.values import limits
from rules.values.model import Model, Name, Path

Rating = Annotated[int, Field(ge=0, le=10)]
Order = Literal["ask", "always", "never"]

ATTRIBUTES = {
    "Physical": ("Strength", "Dexterity", "Stamina"),
    "Social": ("Charisma", "Manipulation", "Appearance"),
    "Mental": ("Perception", "Intelligence", "Wits"),
}
ABILITIES = {
    "Talents": (
        *("Alertness", "Athletics", "Awareness", "Brawl", "Citywise", "Dodge", "Empathy"),
        *("Expression", "Intimidation", "Intuition", "Primal Urge", "Subterfuge"),
    ),
    "Skills": (
        *("Animal Ken", "Crafts", "Etiquette", "Leadership", "Meditation", "Melee"),
        *("Missile Weapon", "Research", "Ride", "Security", "Stealth", "Survival"),
    ),
    "Knowledges": (
        *("Area Knowledge", "Cosmology", "Culture", "Enigmas", "Finance", "Hearth Wisdom"),
        *("Law", "Linguistics", "Magic Lore", "Medicine", "Occult", "Theology"),
    ),
}
LISTED_ABILITIES = tuple(name for group in ABILITIES.values() for name in group)


class StorytellerAttributes(Model):
    strength: Rating = 1
    dexterity: Rating = 1
    stamina: Rating = 1
    charisma: Rating = 1
    manipulation: Rating = 1
    appearance: Rating = 1
    perception: Rating = 1
    intelligence: Rating = 1
    wits: Rating = 1


class Points(Model):
    """Willpower or Luck."""

    permanent: Rating = 1
    temporary: Rating = Field(default_factory=lambda given: given.get("permanent", 0))

    @model_validator(mode="after")
    def _within_permanent(self) -> Self:
        if self.temporary > self.permanent:
            raise ValueError(f"temporary can't be above permanent, which is {self.permanent}")
        return self


class SavedRoll(Model):
    name: Name
    traits: tuple[Name, ...] = Field((), max_length=10)
    modifier: DiceChange = Field(0, title="Extra dice")
    difficulty: Difficulty = 6


class StandingOrders(Model):
    """Answers given ahead to a fight's two stops. Null is ask for a player, always for an NPC."""

    defence: Order | None = Field(None, title="Defend")
    luck: Order | None = Field(None, title="Spend Luck on a botch")


class StorytellerSheet(Sheet):
    skills_field: ClassVar = "abilities"

    attributes: StorytellerAttributes = StorytellerAttributes()
    abilities: dict[Name, Rating] = Field(default_factory=dict, max_length=limits.SKILLS)
    spellcasting: Rating = 0
    faith: Rating = 0
    willpower: Points = Points()
    luck: Points = Points()
    wound_levels: int = Field(7, ge=1, le=30, title="Wound Levels")
    wounds: int = Field(0, ge=0, le=30)
    weapons: Entries[Weapon] = Field(default_factory=dict)
    armour: Armour | None = None
    spells: Entries[Spell] = Field(default_factory=dict)
    saved_rolls: Entries[SavedRoll] = Field(default_factory=dict)
    orders: StandingOrders = StandingOrders()

    @field_validator("abilities")
    @classmethod
    def _distinct(cls, abilities: dict[str, int]) -> dict[str, int]:
        taken = {*StorytellerAttributes.model_fields, "spellcasting", "faith", "willpower"}
        for name in abilities:
            if name.casefold() in taken:
                raise ValueError(f"{name} is already a trait, so it can't be an ability")
        return one_spelling(abilities, LISTED_ABILITIES)

    @model_validator(mode="after")
    def _wounds_fit(self) -> Self:
        if self.wounds > self.wound_levels:
            raise ValueError(f"{self.wounds} wounds don't fit in {self.wound_levels} Wound Levels")
        return self

    @property
    def down(self) -> bool:
        return self.wounds >= self.wound_levels

    @property
    def pinned(self) -> bool:
        """Armour has taken Dexterity below 0, which rules out anything urgent."""
        return self.armour is not None and self.attributes.dexterity < self.armour.penalty

    @property
    def luck_on_offer(self) -> int:
        """A campaign that hides Luck is never asked to spend it."""
        return 0 if "Luck" in self.template.hidden else self.luck.temporary

    @property
    def without_magic(self) -> bool:
        """The campaign hides the book's magic, and the character has no spell of another kind."""
        return {"Spellcasting", "Faith"}.issubset(self.template.hidden) and not self.spells

    def joined_by_label(self) -> dict[str, str]:
        labels = self.template.labels.items()
        own = {name: self.joined(shown) for name, shown in labels if name in LISTED_ABILITIES}
        return {name: each for name, each in own.items() if each and each != name}

    def trait_uses(self) -> Iterator[tuple[Path, str | tuple[str, ...]]]:
        yield from super().trait_uses()
        for key, saved in self.saved_rolls.items():
            yield ("saved_rolls", key, "traits"), saved.traits
        for field in ("weapons", "spells"):
            for key, each in getattr(self, field).items():
                yield (field, key, "other_trait"), each.other_trait
        for key, spell in self.spells.items():
            yield ("spells", key, "condition_traits"), spell.condition_traits

    def rolled_with(self, gear: Weapon | Spell) -> str:
        usual = gear.ability if isinstance(gear, Weapon) else gear.trait
        return (gear.other_trait and self.trait_named(gear.other_trait)) or usual

    def system_ratings(self) -> dict[str, int]:
        return {
            **{name.title(): rating for name, rating in self.attributes},
            **dict.fromkeys(LISTED_ABILITIES, 0),
            **self.abilities,
            "Spellcasting": self.spellcasting,
            "Faith": self.faith,
            "Willpower": self.willpower.permanent,
        }
