"""A fourth system, as small as one can be: roll d6s, and any six wins. Nothing else knows of it."""

from typing import Annotated, ClassVar

from pydantic import Field

from rules.dice.rolls import (
    Chance,
    Odds,
    Preview,
    Question,
    RollRequest,
    RollResult,
    Term,
    total,
    trait_terms,
)
from rules.dice.throwing import Faces, check_pool, throw
from rules.display.layout import Button, Dots, Section
from rules.sheets.actions import Done, Line, SheetAction
from rules.sheets.sheet import Sheet, Status
from rules.systems.protocol import StatBlock, System
from rules.values.model import Model

Rating = Annotated[int, Field(ge=0, le=5)]


class SixesSheet(Sheet):
    grit: Rating = 1
    guile: Rating = 1
    shaken: bool = False


class SixesHouseRules(Model):
    fives_win: bool = Field(False, title="Fives win", description="A 5 counts as a 6.")

    @property
    def target(self):
        return 5 if self.fives_win else 6

    def chance(self, dice):
        return 1 - ((self.target - 1) / 6) ** max(0, dice)


class SixesRollRequest(RollRequest):
    difficulty: int = Field(0, ge=0, le=10, description="Dice taken away.")


class SixesScore(Model):
    outcome: str


class SixesScoreQuestion(Question):
    faces: Faces
    house_rules: SixesHouseRules = SixesHouseRules()

    def answer(self) -> SixesScore:
        won = any(face >= self.house_rules.target for face in self.faces)
        return SixesScore(outcome="success" if won else "failure")


class SixesOddsQuestion(Question):
    dice: int = Field(ge=0, le=100)
    house_rules: SixesHouseRules = SixesHouseRules()

    def answer(self) -> Odds:
        chance = self.house_rules.chance(self.dice)
        return Odds(outcomes={"success": chance, "failure": 1 - chance})


class SixesStatBlock(StatBlock):
    grit: Rating = 1

    def to_sheet(self):
        return SixesSheet(grit=self.grit)


class Shake(SheetAction):
    """Take a fright."""

    name: ClassVar = "shake"
    title: ClassVar = "Take a fright"

    def apply(self, who, house, dice):
        return Done(who.sheet.but(shaken=True), (Line(f"{who.name} is shaken.", about=who.id),))


class Sixes(System):
    key = "sixes"
    name = "Sixes"
    summary = "Any six wins."
    sheet = SixesSheet
    house_rules = SixesHouseRules
    roll_request = SixesRollRequest
    score_question = SixesScoreQuestion
    odds_question = SixesOddsQuestion
    stat_block = SixesStatBlock
    shared = frozenset({"grit", "guile", "shaken"})
    actions = (Shake,)

    def traits(self, sheet):
        return {"Grit": sheet.grit, "Guile": sheet.guile}

    def status(self, sheet, house):
        return Status(condition="Shaken" if sheet.shaken else "Steady")

    def layout(self, sheet, house):
        traits = self.traits(sheet).items()
        dots = (Dots(name, (name.lower(),), value, trait=name, most=5) for name, value in traits)
        return (Section("Nerve", (*dots, Button(Shake.name, Shake.title))),)

    def preview(self, sheet, request, house):
        pool = trait_terms(request.traits, self.traits(sheet))
        extras = {"Extra": request.modifier, "Difficulty": -request.difficulty}
        pool += tuple(Term(label=label, dice=dice) for label, dice in extras.items() if dice)
        check_pool(total(pool))
        chance = house.chance(total(pool))
        chances = (
            Chance(outcome="success", tone="good", probability=chance),
            Chance(outcome="failure", tone="plain", probability=1 - chance),
        )
        return Preview(label=request.label or "the dice", pool=pool, chances=chances)

    def roll(self, sheet, request, house, dice):
        preview = self.preview(sheet, request, house)
        faces = throw(preview.dice, dice, request.faces, sides=6)
        outcome = SixesScoreQuestion(faces=faces, house_rules=house).answer().outcome
        return sheet, RollResult(
            label=preview.label,
            pool=preview.pool,
            faces=faces,
            marks=tuple("hit" if face >= house.target else "plain" for face in faces),
            sides=6,
            outcome=outcome,
            verdict=outcome.title(),
        )
