"""The short form of a foe, and the foes that every bestiary starts with."""

from pydantic import Field

from rules.systems.protocol import StatBlock
from rules.systems.unknown.attributes import AttributeName
from rules.systems.unknown.gear import UNARMED, TrackKey, UnknownAttack
from rules.systems.unknown.sheet import Rating, UnknownAttributes, UnknownSheet
from rules.values.model import Json, Name


class UnknownStatBlock(StatBlock):
    strength: Rating = Field(2, title="Strength")
    dexterity: Rating = Field(2, title="Dexterity")
    constitution: Rating = Field(2, ge=1, title="Constitution")
    conviction: Rating = Field(2, ge=1, title="Conviction")
    others: Rating = Field(2, ge=1, title="The other attributes")
    fight: Rating = Field(1, title="Attack skill")
    dodge: Rating = Field(1, title="Dodge")
    attack: Name = Field("Blow", title="Attack")
    damage_dice: int | None = Field(
        None, ge=1, le=50, title="Damage dice", description="Blank rolls Strength."
    )
    track: TrackKey = Field("health", title="Harms")
    resisted_with: AttributeName = Field("Dexterity", title="Defended with")
    minion: bool = Field(False, title="Minion", description="Out at 0, with no survival rolls.")

    def to_sheet(self) -> UnknownSheet:
        ratings = {
            name: getattr(self, name, self.others) for name in UnknownAttributes.model_fields
        }
        attack = UnknownAttack(
            name=self.attack,
            skill="Fight",
            damage_dice=self.damage_dice,
            track=self.track,
            resisted_with=self.resisted_with,
        )
        return UnknownSheet(
            attributes=UnknownAttributes(**ratings),
            skills={"Fight": self.fight, "Dodge": self.dodge},
            attacks={"attack": attack},
            minion=self.minion,
        )

    @classmethod
    def values_of(cls, sheet: UnknownSheet) -> Json:
        attack = sheet.attacks[min(sheet.attacks)] if sheet.attacks else UNARMED
        attributes = sheet.attributes
        return {
            "strength": attributes.strength,
            "dexterity": attributes.dexterity,
            "constitution": max(1, attributes.constitution),
            "conviction": max(1, attributes.conviction),
            "others": max(1, attributes.wits),
            # A stat block attacks with Fight, so that stands for the skill which this one uses.
            "fight": sheet.skills.get("Fight") or sheet.skills.get(attack.skill or "", 0),
            "dodge": sheet.skills.get("Dodge", 0),
            "attack": attack.name,
            "damage_dice": attack.damage_dice,
            "track": attack.track,
            "resisted_with": attack.resisted_with,
            "minion": sheet.minion,
        }


def _foe(attack: str, physical: tuple[int, int, int], **rest: int | str) -> UnknownStatBlock:
    fields = dict(zip(("strength", "dexterity", "constitution"), physical, strict=True))
    return UnknownStatBlock.model_validate({"attack": attack, **fields, **rest})


def _horror(attack: str, physical: tuple[int, int, int], **rest: int | str) -> UnknownStatBlock:
    return _foe(attack, physical, track="sanity", resisted_with="Conviction", **rest)


STARTERS = {
    "Bog puffball": _foe("Headbutt", (2, 2, 1), others=1, dodge=0, minion=True),
    "Tallow man": _foe("Hot grip", (3, 2, 1), others=1, fight=2, dodge=0, minion=True),
    "Carrion crows": _foe("Beaks", (1, 4, 1), dodge=2, damage_dice=2, minion=True),
    "Masked reveller": _foe("Sickle", (2, 2, 1), fight=2, damage_dice=3, minion=True),
    "Night watchman": _foe("Cudgel", (3, 2, 3), fight=2, damage_dice=4),
    "Poacher": _foe("Fowling piece", (2, 3, 2), fight=3, dodge=2, damage_dice=5),
    "Ditch hound": _foe("Bite", (3, 4, 2), others=1, fight=2, dodge=2),
    "Walking scarecrow": _foe("Hay hook", (4, 2, 4), conviction=5, fight=3, damage_dice=5),
    "Millpond giant": _foe("Millstone", (6, 1, 6), others=1, fight=3, dodge=0),
    "Voice in the well": _horror("Whisper", (1, 3, 2), conviction=4, fight=2, damage_dice=3),
    "Your reflection": _horror("Wrong smile", (2, 3, 1), others=3, fight=3, damage_dice=4),
    "The Lamplighter": _horror(
        "Cold light", (3, 4, 5), conviction=5, others=4, fight=4, dodge=3, damage_dice=6
    ),
}
