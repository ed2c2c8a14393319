"""What a character does from the sheet, besides rolling a pool."""

from typing import ClassVar, Literal

from pydantic import Field

from rules import limits
from rules.actions import Done, Line, SheetAction
from rules.dice import Dice, Faces, throw
from rules.model import Tone
from rules.rolls import QUICK, Roll, Term
from rules.sheets import Character
from rules.storyteller.dice import Stakes
from rules.storyteller.house import StorytellerHouseRules
from rules.storyteller.pools import RESISTANCE_DIFFICULTY, resistance_pool
from rules.storyteller.rolling import roll_pool
from rules.storyteller.sheet import Points, StorytellerSheet
from rules.storyteller.status import condition
from rules.words import counted

Who = Character[StorytellerSheet]

OMENS: dict[str, tuple[str, Tone]] = {
    "answered": ("A god answers", "good"),
    "unanswered": ("No god answers", "plain"),
    "hostile": ("A hostile god takes notice", "bad"),
}


class DivineIntervention(SheetAction):
    """Roll d100 at or under permanent Luck. Anything else costs a point of permanent Luck."""

    name: ClassVar = "divine_intervention"
    title: ClassVar = "Divine Intervention"
    confirm: ClassVar = (
        "Call on the gods? The chance is 1% for each point of permanent Luck, "
        "and silence costs one of those points for good."
    )

    faces: Faces | None = Field(None, title="Real d100", description="00 is a hundred.")

    def apply(self, who: Who, house: StorytellerHouseRules, dice: Dice) -> Done[StorytellerSheet]:
        sheet, luck = who.sheet, who.sheet.luck
        (face,) = throw(1, dice, self.faces, sides=100)
        if face <= luck.permanent:
            outcome = "answered"
        else:
            outcome = "hostile" if face == 100 else "unanswered"
            left = max(0, luck.permanent - 1)
            sheet = sheet.but(luck=Points(permanent=left, temporary=min(left, luck.temporary)))
        verdict, tone = OMENS[outcome]
        roll = Roll(
            label=self.title,
            pool=(Term(label="d100", dice=1, rule="divine-intervention"),),
            faces=(face,),
            marks=("hit" if outcome == "answered" else "plain",),
            sides=100,
            typed=self.faces is not None,
            against=f"permanent Luck {luck.permanent}",
            spent=("1 permanent Luck",) if sheet.luck != luck else (),
            outcome=outcome,
            verdict=verdict,
            tone=tone,
            rule="divine-intervention",
        )
        return Done(sheet, (Line(self.title, about=who.id, roll=roll),))


class ResistSpell(SheetAction):
    """Roll permanent Willpower at difficulty 7. Each success cancels one of the caster's."""

    name: ClassVar = "resist"
    title: ClassVar = "Resist a spell"

    successes: int = Field(ge=1, le=limits.DICE_WITH_REROLLS, title="The caster's successes")
    faces: Faces | None = Field(None, title="Real dice")

    def apply(self, who: Who, house: StorytellerHouseRules, dice: Dice) -> Done[StorytellerSheet]:
        stakes = Stakes(
            difficulty=RESISTANCE_DIFFICULTY, resisting=self.successes, house_rules=house
        )
        roll = roll_pool(self.title, resistance_pool(who.sheet), stakes, dice, self.faces)
        return Done(who.sheet, (Line(self.title, about=who.id, roll=roll),))


class Refill(SheetAction):
    """Give back temporary Willpower or Luck, up to the permanent rating."""

    name: ClassVar = "refill"
    title: ClassVar = "Refill"
    gm_only: ClassVar = True
    party: ClassVar = (
        ("Refill Willpower", {"pool": "willpower"}),
        ("Refill Luck", {"pool": "luck"}),
    )

    pool: Literal["willpower", "luck"] = Field(title="What to refill")
    points: int | None = Field(None, ge=1, le=10, title="Points", description="Blank fills it.")

    def apply(self, who: Who, house: StorytellerHouseRules, dice: Dice) -> Done[StorytellerSheet]:
        before: Points = getattr(who.sheet, self.pool)
        now = min(before.permanent, before.temporary + (self.points or before.permanent))
        pool, gained = self.pool.title(), now - before.temporary
        text = (
            f"{who.name} regains {gained} {pool}, and has {now} of {before.permanent}."
            if gained
            else f"{who.name}'s {pool} is already full."
        )
        sheet = who.sheet.but(**{self.pool: before.but(temporary=now)})
        return Done(sheet, (Line(text, about=who.id, vague=""),))


class TakeWounds(SheetAction):
    """Lose Wound Levels outside a fight. Any soak has already been taken off."""

    name: ClassVar = "wound"
    title: ClassVar = "Take wounds"

    levels: int = Field(ge=1, le=30, title="Wound Levels", json_schema_extra=QUICK)

    def apply(self, who: Who, house: StorytellerHouseRules, dice: Dice) -> Done[StorytellerSheet]:
        sheet = who.sheet.but(wounds=min(who.sheet.wound_levels, who.sheet.wounds + self.levels))
        now = condition(sheet, house).lower()
        text = f"{who.name} takes {counted(self.levels, 'Wound Level')}: {now}."
        return Done(sheet, (Line(text, about=who.id, vague=f"{who.name} is {now}.", tone="bad"),))
