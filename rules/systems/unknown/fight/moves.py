"""What can be done in a fight, besides the board's own moves."""

from collections.abc import Sequence
from typing import Any, ClassVar

from pydantic import Field

from rules.dice.rolls import QUICK, RollResult, Spend
from rules.dice.throwing import Dice, Faces
from rules.procedures.encounters.moves import RollToNotice
from rules.sheets.actions import Action
from rules.systems.unknown.actions import Points
from rules.systems.unknown.attributes import AttributeName
from rules.systems.unknown.fight.pools import open_ended
from rules.systems.unknown.gear import TrackKey
from rules.systems.unknown.house import UnknownHouseRules
from rules.systems.unknown.rolls.pools import Bonuses, QuickBonuses
from rules.systems.unknown.rolls.rolling import make_roll
from rules.systems.unknown.sheet import UnknownSheet
from rules.values import limits
from rules.values.model import Key, Label, Name, suggestion
from rules.values.refusals import BadInput


class FightMove(Action):
    # Everyone acts in any order, so one player's move must not make another's stale.
    keeps_step: ClassVar = True
    has_odds: ClassVar = True


class Strike(QuickBonuses, FightMove):
    """One or several attack someone. Each attack, its defence and its damage grow on one card.

    `attack` names one of the sheet's attacks, or Unarmed. Left out, it is the first by name.
    """

    name: ClassVar = "strike"
    title: ClassVar = "Attack"
    attackers: tuple[Key, ...] = Field(
        min_length=1, max_length=limits.COMBATANTS, json_schema_extra=QUICK
    )
    defender: Key = Field(title="Target", json_schema_extra=QUICK)
    attack: Name | None = Field(
        None,
        title="With",
        json_schema_extra=QUICK,
    )
    skill: Label | None = Field(None, json_schema_extra=QUICK)
    attribute: AttributeName | None = Field(None, title="Rolled with")
    resisted_with: AttributeName | None = Field(None, title="Defended with")
    track: TrackKey | None = Field(None, title="Harms")
    damage_dice: int | None = Field(None, ge=1, le=50, title="Damage dice")
    damage: Points | None = Field(None, description="The GM's number, in place of a damage roll.")
    extra_action: bool = Field(False, description="For the GM: even if they have already acted.")
    hold_damage: bool = Field(False, title="Stop before damage")
    faces: Faces | None = Field(
        None,
        title="Real dice",
        description="A hit then stops for its damage, unless that is given.",
        json_schema_extra=QUICK,
    )
    defence_faces: Faces | None = Field(None, title="The defender's real dice")
    damage_faces: Faces | None = Field(None, title="Real damage dice")
    spend: Spend = Field(default_factory=dict)


class Answer(FightMove):
    character: Key
    blow: Label = Field("", description="Which attack, if several wait. Blank is the oldest.")


class Resist(QuickBonuses, Answer):
    """Defend, which is free. With no `blow` and no real dice it meets every attack that waits.

    Left out, `skill` is the sheet's usual defence skill.
    """

    name: ClassVar = "resist"
    title: ClassVar = "Defend"
    continues: ClassVar = True
    skill: Label | None = Field(None, json_schema_extra=QUICK)
    take_it: bool = Field(False, title="Make no defence")
    spend: Spend = Field(default_factory=dict)
    faces: Faces | None = Field(None, title="Real dice", json_schema_extra=QUICK)


class DealDamage(Bonuses, Answer):
    """Roll the damage of a hit that waits for it. The GM can give a number, and anyone 0."""

    name: ClassVar = "deal_damage"
    title: ClassVar = "Roll damage"
    continues: ClassVar = True
    damage: Points | None = Field(None, title="A number instead", json_schema_extra=QUICK)
    faces: Faces | None = Field(None, title="Real dice", json_schema_extra=QUICK)


class Survive(QuickBonuses, Answer):
    """The roll for a hit or threat taken at −1."""

    name: ClassVar = "survive"
    title: ClassVar = "Roll to survive"
    continues: ClassVar = True
    faces: Faces | None = Field(None, title="Real dice")


class Rally(QuickBonuses, FightMove):
    """Once a round, roll to wake or to regain control. It doesn't use the round's action."""

    name: ClassVar = "rally"
    title: ClassVar = "Roll to wake or regain control"
    character: Key
    track: TrackKey = "health"
    faces: Faces | None = Field(None, title="Real dice")


class Harm(FightMove):
    """Damage with no attack behind it, such as a fall or a sight."""

    name: ClassVar = "harm"
    title: ClassVar = "Damage"
    gm_only: ClassVar = True
    has_odds: ClassVar = False
    character: Key
    track: TrackKey = Field("health", json_schema_extra=QUICK)
    damage: Points = Field(json_schema_extra=QUICK)
    faces: Faces | None = Field(None, title="Real dice for a survival roll")


class UnknownNotice(RollToNotice):
    """Roll in secret for one side, before an ambush is sprung. Who fails is marked as surprised."""

    attribute: AttributeName = Field("Wits", title="Rolled with")
    skill: Label = Field("", description="It counts for those who have it.")
    needed: int = Field(1, ge=1, le=limits.POOL, title="Successes needed")

    def check(self, sheets: Sequence[Any]) -> None:
        if self.skill and not any(sheet.skill_named(self.skill) for sheet in sheets):
            hint = suggestion(self.skill, (name for each in sheets for name in each.every_skill()))
            raise BadInput(f"None of them has the skill “{self.skill}”.{hint}", field="skill")

    def roll(
        self, sheet: UnknownSheet, house: UnknownHouseRules, dice: Dice, typed: Sequence[int] | None
    ) -> RollResult | None:
        prepared = open_ended("Notice", sheet, self.attribute, self.skill, house)
        if prepared.dice <= 0 and typed is None:
            return None  # Nobody is made to take a Chance roll.
        return make_roll(prepared.scored_with(needed=self.needed), dice, typed)


MOVES = (Strike, Resist, DealDamage, Survive, Rally, Harm, UnknownNotice)
