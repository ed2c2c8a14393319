"""The nine attributes, and what their ratings mean."""

from dataclasses import dataclass
from typing import Literal

Group = Literal["Physical", "Mental", "Social"]
AttributeName = Literal[
    "Strength",
    "Dexterity",
    "Constitution",
    "Intelligence",
    "Wits",
    "Conviction",
    "Charisma",
    "Guile",
    "Presence",
]
GROUPS: tuple[Group, ...] = ("Physical", "Mental", "Social")


@dataclass(frozen=True)
class Attribute:
    name: AttributeName
    group: Group
    manner: Literal["Active", "Reactive", "Passive"]
    covers: str
    scale: tuple[str, str, str]
    """What 1, 3 and 5 look like."""
    at_zero: str

    @property
    def key(self) -> str:
        return self.name.lower()

    @property
    def meaning(self) -> str:
        one, three, five = self.scale
        return f"{self.manner}: {self.covers}. 1 {one}; 3 {three}; 5 {five}."


_ALL = (
    Attribute(
        "Strength",
        "Physical",
        "Active",
        "force, lifting and the damage of a blow",
        ("can just pick up a dog", "carries another adult", "hoists a pony"),
        "Staying upright is a struggle, and nothing can be lifted or shoved.",
    ),
    Attribute(
        "Dexterity",
        "Physical",
        "Reactive",
        "aim, balance, hitting and dodging",
        ("is all thumbs", "is notably agile", "moves faster than a human should"),
        "Reflexes and aim are gone, and every step is a stagger.",
    ),
    Attribute(
        "Constitution",
        "Physical",
        "Passive",
        "Health, endurance and staying alive",
        ("is sickly", "has good wind and few colds", "hardly knows illness or fatigue"),
        "Dead.",
    ),
    Attribute(
        "Intelligence",
        "Mental",
        "Active",
        "study, reasoning and decoding",
        ("misses the obvious", "could hold a research post", "masters any subject"),
        "In a coma until it rises.",
    ),
    Attribute(
        "Wits",
        "Mental",
        "Reactive",
        "noticing and thinking on your feet",
        ("is miles away", "stays sharp in a crisis", "misses and forgets nothing"),
        "Dazed, and losing track of the hour and of all that goes on nearby.",
    ),
    Attribute(
        "Conviction",
        "Mental",
        "Passive",
        "Sanity, Virtue, Vice and holding your mind together",
        ("wavers and acts on whims", "is hard to rattle", "is a rock"),
        "Insane until it rises.",
    ),
    Attribute(
        "Charisma",
        "Social",
        "Active",
        "persuading, charming and inspiring",
        ("gives offence by accident", "is good company anywhere", "holds any audience"),
        "Unable to get anything across to anyone.",
    ),
    Attribute(
        "Guile",
        "Social",
        "Reactive",
        "reading people and playing them",
        ("is baffled by motives", "reads a face and talks its way in", "could sell any story"),
        "Blind to feelings, and unable to tell a lie.",
    ),
    Attribute(
        "Presence",
        "Social",
        "Passive",
        "bearing, and standing up to pressure",
        ("gets walked over", "is taken seriously", "is deferred to and imitated"),
        "Friends forget you are there, and to strangers you are nobody.",
    ),
)
ATTRIBUTES: dict[str, Attribute] = {attribute.name: attribute for attribute in _ALL}
