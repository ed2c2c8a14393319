"""Exact odds, and the score and odds requests that need no sheet."""

from typing import Annotated

from pydantic import Field

from rules.dice.rolls import Buy, Chance, Fortune, Odds, Preview, Question, RollResult, Term
from rules.systems.challenges.house import BLUNDER, FACES, ChallengesHouseRules
from rules.systems.challenges.rolls.scoring import (
    TONES,
    Approach,
    ChallengesScore,
    Difficulty,
    Face,
    Level,
    Outcome,
    Reduction,
    Stakes,
    best_first,
    judge,
    rating_terms,
)
from rules.systems.challenges.sheet import ChallengesSheet, SkillRating
from rules.values import limits
from rules.values.words import percent


def chosen_faces(stakes: Stakes, dice: int) -> dict[int | None, float]:
    """A face is the best when no die beats it, and not all of them fall short of it."""
    if not dice:
        return {None: 1.0}
    worst_first = reversed(best_first(stakes, FACES))
    return {
        face: ((worse + 1) ** dice - worse**dice) / len(FACES) ** dice
        for worse, face in enumerate(worst_first)
    }


def outcomes(stakes: Stakes, dice: int) -> dict[Outcome, float]:
    odds = dict.fromkeys(TONES, 0.0)
    for face, probability in chosen_faces(stakes, dice).items():
        odds[judge(stakes, face).outcome] += probability
    return odds


def price(sheet: ChallengesSheet, stakes: Stakes, dice: int, fee: int = 0) -> str:
    """What a player should know before Boosting. `fee` is what the Challenge itself costs."""
    risk = chosen_faces(stakes, dice)[BLUNDER]
    cost = fee + dice * sheet.die_cost
    short = f", with only {sheet.willpower} left" if cost > sheet.willpower else ""
    return f"{cost} Willpower{short} · Blunder risk {percent(risk)}"


def prospects(stakes: Stakes, dice: int) -> str:
    odds = outcomes(stakes, dice)
    succeeds = f"succeeds {percent(odds['success'])}"
    if not odds["pending"]:
        return succeeds
    in_range = f"{percent(odds['pending'])} to land in the range, where the GM calls it"
    return f"{succeeds} · {in_range}" if odds["success"] else in_range


def boost_pool(dice: int) -> tuple[Term, ...]:
    return (Term(label="Boost", dice=dice, rule="boost"),) if dice else ()


def preview(label: str, sheet: ChallengesSheet, stakes: Stakes, dice: int) -> Preview:
    """With a blank Difficulty there are no odds, so a hidden one is previewed as a blank."""
    shown = Preview(
        label=label,
        pool=boost_pool(dice),
        rating_terms=rating_terms(stakes),
        against=str(stakes.faced),
        warning=price(sheet, stakes, dice) if dice else "",
        button="Boost" if dice else "Stand",
    )
    if stakes.difficulty.least is None:
        return shown
    chances = tuple(
        Chance(outcome=outcome, tone=TONES[outcome], probability=probability)
        for outcome, probability in outcomes(stakes, dice).items()
        if probability
    )
    return shown.but(chances=chances, buys=_another_die(sheet, stakes, dice))


def _another_die(sheet: ChallengesSheet, stakes: Stakes, dice: int) -> tuple[Buy, ...]:
    if dice >= min(limits.BOOST_DICE, sheet.willpower // sheet.die_cost):
        return ()
    label = f"{'Another' if dice else 'A'} Boost die for {sheet.die_cost} Willpower"
    odds = outcomes(stakes, dice + 1)
    words = prospects(stakes, dice + 1) if odds["pending"] else ""
    return (Buy(label=label, success=odds["success"], words=words),)


BoostDice = Annotated[int, Field(ge=0, le=limits.BOOST_DICE)]


class ChallengesQuestion(Question):
    skill: SkillRating = Field(0, description="The Skill's rating.")
    weak_match: Reduction = Field(0, title="Weak match", description="Taken off the Skill.")
    specialist: SkillRating | None = Field(
        None, description="The rating of a required specialisation. Blank if none is required."
    )
    difficulty: Level
    breakthrough: bool = Field(False, description="Lifts the cap of 10.")
    house_rules: ChallengesHouseRules = ChallengesHouseRules()

    def stakes(self) -> Stakes:
        approach = Approach(
            skill=Term(label="Skill", dice=self.skill),
            weak_match=self.weak_match,
            specialisation=self.specialist is not None,
            specialist=Term(label="Specialist", dice=self.specialist or 0),
            breakthrough=self.breakthrough,
        )
        return Stakes(
            approach=approach,
            difficulty=Difficulty(least=self.difficulty),
            boost_table=self.house_rules.boost_table,
        )


class ChallengesScoreQuestion(ChallengesQuestion):
    boost_face: Face | None = Field(None, title="Chosen Boost die")

    def answer(self) -> ChallengesScore:
        return judge(self.stakes(), self.boost_face)


class ChallengesOddsQuestion(ChallengesQuestion):
    boost_dice: BoostDice = Field(0, title="Boost dice", description="The best is taken.")

    def answer(self) -> Odds:
        odds = outcomes(self.stakes(), self.boost_dice)
        return Odds(outcomes={name: odds[name] for name in odds if name != "pending"})


def fortune(roll: RollResult) -> Fortune | None:
    """By the numbers, whatever the GM called. Reaching a range counts. A blank has no odds."""
    stakes, face = Stakes.model_validate(roll.question["stakes"]), roll.question["rolled"]["chosen"]
    if face is None or stakes.difficulty.least is None:
        return None
    stakes = stakes.but(difficulty=Difficulty(least=stakes.difficulty.least))
    chance = outcomes(stakes, roll.dice)["success"]
    return Fortune(chance=chance, succeeded=judge(stakes, face).outcome == "success")
