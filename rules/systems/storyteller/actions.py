"""What a character does from the sheet, besides rolling a pool."""

from collections import Counter
from typing import Any, ClassVar, Literal

from pydantic import Field

from rules.dice.odds import at_least
from rules.dice.rolls import QUICK, Chance, Preview, RollResult, Term, total
from rules.dice.throwing import Dice, Faces, throw
from rules.sheets.actions import Done, Line, RollingAction, SheetAction
from rules.sheets.sheet import CastMember
from rules.sheets.template import SheetTemplate
from rules.systems.storyteller.house import StorytellerHouseRules
from rules.systems.storyteller.rolls.dice import TONES, Stakes
from rules.systems.storyteller.rolls.odds import pool_odds, successes_of
from rules.systems.storyteller.rolls.pools import RESISTANCE_DIFFICULTY, resistance_pool
from rules.systems.storyteller.rolls.rolling import roll_pool
from rules.systems.storyteller.sheet import Points, StorytellerSheet
from rules.systems.storyteller.status import condition
from rules.values import limits
from rules.values.model import Tone
from rules.values.words import counted

Who = CastMember[StorytellerSheet]

OMENS: dict[str, tuple[str, Tone]] = {
    "answered": ("A god answers", "good"),
    "unanswered": ("No god answers", "plain"),
    "hostile": ("A hostile god takes notice", "bad"),
}
D100 = (Term(label="d100", dice=1, rule="divine-intervention"),)


def omen(face: int, luck: int) -> str:
    if face <= luck:
        return "answered"
    return "hostile" if face == 100 else "unanswered"


class DivineIntervention(RollingAction):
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
        outcome = omen(face, luck.permanent)
        if outcome != "answered":
            left = max(0, luck.permanent - 1)
            sheet = sheet.but(luck=Points(permanent=left, temporary=min(left, luck.temporary)))
        verdict, tone = OMENS[outcome]
        roll = RollResult(
            label=self.title,
            pool=D100,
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
        return Done(sheet, (Line(f"{who.name} calls for {self.title}", about=who.id, roll=roll),))

    def preview(self, who: Who, house: StorytellerHouseRules) -> Preview:
        luck = who.sheet.luck.permanent
        faces = Counter(omen(face, luck) for face in range(1, 101))
        chances = tuple(
            Chance(outcome=outcome, tone=tone, probability=faces[outcome] / 100)
            for outcome, (_, tone) in OMENS.items()
        )
        return Preview(
            label=self.title, pool=D100, against=f"permanent Luck {luck}", chances=chances
        )


class ResistSpell(RollingAction):
    """Roll permanent Willpower at difficulty 7. Each success cancels one of the caster's."""

    name: ClassVar = "resist"
    title: ClassVar = "Resist a spell"

    successes: int = Field(ge=1, le=limits.DICE_WITH_REROLLS, title="The caster's successes")
    faces: Faces | None = Field(None, title="Real dice")

    def apply(self, who: Who, house: StorytellerHouseRules, dice: Dice) -> Done[StorytellerSheet]:
        pool = resistance_pool(who.sheet)
        roll = roll_pool(self.title, pool, self._stakes(house).on(pool), dice, self.faces)
        return Done(
            who.sheet, (Line(f"{who.name} rolls to resist a spell", about=who.id, roll=roll),)
        )

    def preview(self, who: Who, house: StorytellerHouseRules) -> Preview:
        pool = resistance_pool(who.sheet)
        stakes = self._stakes(house).on(pool)
        outcomes = pool_odds(total(pool), stakes).outcomes
        successes = successes_of(total(pool), stakes)
        chances = (
            Chance(
                outcome="resisted", tone="good", probability=at_least(successes, self.successes)
            ),
            Chance(outcome="weakened", tone="gold", probability=sum(successes[1 : self.successes])),
            *(
                Chance(outcome=outcome, tone=TONES[outcome], probability=outcomes[outcome])
                for outcome in ("failure", "botch")
            ),
        )
        return Preview(label=self.title, pool=pool, against=stakes.against, chances=chances)

    def _stakes(self, house: StorytellerHouseRules) -> Stakes:
        return Stakes(difficulty=RESISTANCE_DIFFICULTY, resisting=self.successes, house_rules=house)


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

    @classmethod
    def party_orders(cls, template: SheetTemplate) -> tuple[tuple[str, dict[str, Any]], ...]:
        shown = (name for name in ("Willpower", "Luck") if name not in template.hidden)
        return tuple((f"Refill {template.label(name)}", {"pool": name.lower()}) for name in shown)

    def apply(self, who: Who, house: StorytellerHouseRules, dice: Dice) -> Done[StorytellerSheet]:
        before: Points = getattr(who.sheet, self.pool)
        now = min(before.permanent, before.temporary + (self.points or before.permanent))
        pool, gained = who.sheet.template.label(self.pool.title()), now - before.temporary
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


class StorytellerRest(SheetAction):
    """Rest, and heal as many Wound Levels as the GM names."""

    name: ClassVar = "rest"
    title: ClassVar = "Rest and heal"
    gm_only: ClassVar = True
    party: ClassVar = (("Rest and heal", {}),)
    party_asks: ClassVar = ("levels",)

    levels: int = Field(1, ge=1, le=30, title="Wound Levels to heal", json_schema_extra=QUICK)

    def apply(self, who: Who, house: StorytellerHouseRules, dice: Dice) -> Done[StorytellerSheet]:
        healed = min(who.sheet.wounds, self.levels)
        sheet = who.sheet.but(wounds=who.sheet.wounds - healed)
        if not healed:
            return Done(sheet, (Line(f"{who.name} rests, and has no wounds to heal.", who.id),))
        now = condition(sheet, house).lower()
        text = f"{who.name} rests and heals {counted(healed, 'Wound Level')}: {now}."
        vague = f"{who.name} rests, and is {now}."
        return Done(sheet, (Line(text, about=who.id, vague=vague, tone="good"),))
