from collections.abc import Iterator
from typing import Annotated, Literal

from pydantic import Field, field_validator

from rules.sheets.modifiers import Modifier
from rules.sheets.sheet import Sheet, one_spelling
from rules.sheets.template import Entries
from rules.systems.unknown.attributes import ATTRIBUTES, GROUPS, Group
from rules.systems.unknown.gear import UnknownAttack, UnknownItem
from rules.values import limits
from rules.values.folding import spelling
from rules.values.model import Label, Model, Name, Path

Rating = Annotated[int, Field(ge=0, le=10)]
Shift = Annotated[int, Field(ge=-10, le=10)]
MOST_HOURS = 100


class UnknownAttributes(Model):
    strength: Rating = 1
    dexterity: Rating = 1
    constitution: Rating = 1
    intelligence: Rating = 1
    wits: Rating = 1
    conviction: Rating = 1
    charisma: Rating = 1
    guile: Rating = 1
    presence: Rating = 1


class UnknownModifiers(Model):
    """Temporary changes to the attributes."""

    strength: Shift = 0
    dexterity: Shift = 0
    constitution: Shift = 0
    intelligence: Shift = 0
    wits: Shift = 0
    conviction: Shift = 0
    charisma: Shift = 0
    guile: Shift = 0
    presence: Shift = 0


class UnknownHarm(Model):
    """What Health or Sanity has suffered. It counts the loss, so the maximum is free to change."""

    damage: int = Field(0, ge=0, le=10_000)
    down: bool = Field(False, description="Unconscious, or Insane.")
    gone: bool = Field(False, description="Dead, or Lost.")
    hours: int = Field(0, ge=0, le=MOST_HOURS, description="Hours at −1 not yet rolled for.")


class UnknownOrders(Model):
    """How to defend in a fight, settled ahead so that nobody need wait."""

    defence: Literal["ask", "always"] | None = Field(
        None,
        title="Defend",
        description="Always rolls it for you. By default players are asked and NPCs are not.",
    )
    skill: Label = Field("Dodge", title="Usual defence skill")


class UnknownSheet(Sheet):
    attributes: UnknownAttributes = UnknownAttributes()
    temporary: UnknownModifiers = UnknownModifiers()
    skills: dict[Name, Rating] = Field(default_factory=dict, max_length=limits.SKILLS)
    virtue: Label = ""
    vice: Label = ""
    health: UnknownHarm = UnknownHarm()
    sanity: UnknownHarm = UnknownHarm()
    items: Entries[UnknownItem] = Field(default_factory=dict)
    attacks: Entries[UnknownAttack] = Field(default_factory=dict)
    orders: UnknownOrders = UnknownOrders()
    minion: bool = Field(False, description="Out at 0, with no survival rolls.")

    @field_validator("skills")
    @classmethod
    def _distinct(cls, skills: dict[str, int]) -> dict[str, int]:
        for name in skills:
            if name.casefold() in UnknownAttributes.model_fields:
                raise ValueError(f"{name} is an attribute, so it can't be a skill")
        return one_spelling(skills)

    def base(self, attribute: str) -> int:
        rating: int = getattr(self.attributes, attribute.lower())
        return rating

    def rating(self, attribute: str) -> int:
        """With its temporary modifier."""
        modifier: int = getattr(self.temporary, attribute.lower())
        return max(0, self.base(attribute) + modifier)

    def system_ratings(self) -> dict[str, int]:
        return {**{name: self.rating(name) for name in ATTRIBUTES}, **self.skills}

    def skill_named(self, name: str) -> str:
        """The sheet's spelling of a skill, or nothing: there is no penalty for lacking one."""
        return spelling(name, self.every_skill()) or ""

    def group_of(self, trait: str) -> Group | None:
        """An attribute's. A trait that the template puts among attributes is rolled as one."""
        if trait in ATTRIBUTES:
            return ATTRIBUTES[trait].group
        added = (each.group for each in self.template.traits.values() if each.name == trait)
        return next((group for name in added for group in GROUPS if group == name), None)

    def every_skill(self) -> dict[str, int]:
        """The player's own, and the template's."""
        if not self.template.traits:
            return self.skills
        return {name: dots for name, dots in self.ratings().items() if not self.group_of(name)}

    def modifiers(self) -> Iterator[tuple[str, str, Modifier]]:
        yield from super().modifiers()
        yield from (("items", key, self.items[key]) for key in sorted(self.items))

    def loose_trait_uses(self) -> Iterator[tuple[Path, str]]:
        yield ("orders", "skill"), self.orders.skill
        yield from ((("attacks", key, "skill"), each.skill) for key, each in self.attacks.items())
