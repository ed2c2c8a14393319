"""Taking a Strain, rest, and resisting an Impairment."""

from itertools import count
from typing import ClassVar

from pydantic import Field

from rules.dice.rolls import COUNTS_FACES, QUICK, TRAIT, Preview
from rules.dice.throwing import Dice, Faces
from rules.sheets.actions import Done, Line, RollingAction, SheetAction
from rules.sheets.sheet import CastMember
from rules.systems.challenges.house import ChallengesHouseRules
from rules.systems.challenges.rolls import odds
from rules.systems.challenges.rolls.odds import BoostDice
from rules.systems.challenges.rolls.request import ChallengesRollRequest, quick_challenge, stakes_of
from rules.systems.challenges.rolls.scoring import Reduction
from rules.systems.challenges.sheet import ChallengesSheet, Strain
from rules.values import limits
from rules.values.model import Key, Label
from rules.values.refusals import BadInput, NotNow
from rules.values.words import counted

HOURS_PER_WILLPOWER = 2
RESISTANCE_COST = 1


def rested_willpower(sheet: ChallengesSheet) -> int:
    """As far as rest can bring Willpower."""
    return 4 if sheet.strains else 6


def resistance_difficulty(severity: int) -> int:
    return 3 + severity


class TakeStrain(Strain, SheetAction):
    """Put a Strain on the sheet."""

    name: ClassVar = "strain"
    title: ClassVar = "Take a Strain"

    def apply(
        self, who: CastMember[ChallengesSheet], house: ChallengesHouseRules, dice: Dice
    ) -> Done[ChallengesSheet]:
        strains = who.sheet.strains
        if len(strains) >= limits.ENTRIES:
            raise NotNow(f"A sheet holds at most {limits.ENTRIES} Strains.", field="label")
        key = next(key for key in (f"strain-{n}" for n in count(1)) if key not in strains)
        sheet = who.sheet.but(strains={**strains, key: Strain(**dict(self))})
        what = "an Impairment" if self.impairment else "a Strain"
        text = f"{who.name} takes {what}: {self.label}, severity {self.severity}."
        return Done(sheet, (Line(text, who.id, vague=f"{who.name} is strained.", tone="bad"),))


class ChallengesRest(SheetAction):
    """Regain 1 Willpower per two hours, until it stands at 6, or at 4 with any Strain."""

    name: ClassVar = "rest"
    title: ClassVar = "Rest"
    party: ClassVar = (("Two hours' rest", {"hours": 2}), ("A night's rest", {"hours": 8}))
    hours: int = Field(8, ge=1, le=1000, json_schema_extra=QUICK)

    def apply(
        self, who: CastMember[ChallengesSheet], house: ChallengesHouseRules, dice: Dice
    ) -> Done[ChallengesSheet]:
        sheet = who.sheet
        room = max(0, rested_willpower(sheet) - sheet.willpower)
        gain = min(room, self.hours // HOURS_PER_WILLPOWER)
        rests = f"{who.name} rests for {counted(self.hours, 'hour')}"
        line = Line(f"{rests} and regains {gain or 'no'} Willpower.", who.id, vague=f"{rests}.")
        return Done(sheet.but(willpower=sheet.willpower + gain), (line,))


class ResistStrain(RollingAction):
    """Pay 1 Willpower for a Challenge at 3 + a Strain's severity. Success ends its Impairment."""

    name: ClassVar = "resist"
    title: ClassVar = "Resistance Challenge"
    strain: Key
    skill: Label = Field("", description="Blank for none.", json_schema_extra=QUICK | TRAIT)
    boost_dice: BoostDice = Field(
        0,
        title="Boost dice",
        description="2 Willpower each. The best is taken; if all show 1, it is a Blunder.",
        json_schema_extra=QUICK | COUNTS_FACES,
    )
    weak_match: Reduction = Field(0, title="Weak match", description="Taken off the Skill.")
    faces: Faces | None = Field(None, title="Real dice")

    def apply(
        self, who: CastMember[ChallengesSheet], house: ChallengesHouseRules, dice: Dice
    ) -> Done[ChallengesSheet]:
        sheet, request = who.sheet, self._request(who.sheet)
        strain = sheet.strains[self.strain]
        cost = RESISTANCE_COST + self.boost_dice * sheet.die_cost
        what = "resist with this Boost" if self.boost_dice else "resist"
        paid = sheet.paying(cost, what, "boost_dice" if self.boost_dice else "strain")
        _, roll = quick_challenge(sheet, request, house, dice)
        roll = roll.but(spent=(f"{cost} Willpower",), rule="resistance")
        lines = [Line(f"{who.name} resists {strain.label}", who.id, roll=roll)]
        if roll.outcome == "success":
            paid = paid.but(strains={**paid.strains, self.strain: strain.but(impairment=False)})
            lines.append(
                Line(f"{strain.label} no longer impairs {who.name}.", who.id, vague="", tone="good")
            )
        return Done(paid, tuple(lines))

    def preview(self, who: CastMember[ChallengesSheet], house: ChallengesHouseRules) -> Preview:
        request = self._request(who.sheet)
        left = who.sheet.paying(RESISTANCE_COST, "resist", "strain")
        stakes = stakes_of(left, request, house)
        shown = odds.preview(request.label, left, stakes, self.boost_dice)
        if not self.boost_dice:
            return shown
        return shown.but(warning=odds.price(who.sheet, stakes, self.boost_dice, RESISTANCE_COST))

    def _request(self, sheet: ChallengesSheet) -> ChallengesRollRequest:
        strain = sheet.strains.get(self.strain)
        if strain is None:
            raise BadInput("This sheet has no such Strain.", field="strain")
        if not strain.impairment:
            raise NotNow(f"{strain.label} is no Impairment, so there is nothing to resist.")
        skill = sheet.skill(self.skill, "skill")
        return ChallengesRollRequest(
            traits=(skill.label,) if skill else (),
            label=f"Resisting {strain.label}",
            difficulty=resistance_difficulty(strain.severity),
            weak_match=self.weak_match,
            boost_dice=self.boost_dice,
            faces=self.faces,
        )
