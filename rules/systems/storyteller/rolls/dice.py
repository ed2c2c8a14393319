"""How Storyteller dice are judged."""

from collections.abc import Sequence
from functools import lru_cache
from typing import Literal, Self

from rules.dice.rolls import Mark, Term, rolls_again, shifted
from rules.systems.storyteller.gear import Difficulty
from rules.systems.storyteller.house import StorytellerHouseRules
from rules.values.model import Model, Tone
from rules.values.refusals import BadInput
from rules.values.words import counted

Outcome = Literal["success", "failure", "botch"]
TONES: dict[str, Tone] = {"success": "good", "failure": "plain", "botch": "bad"}


class Stakes(Model):
    """All that bears on a roll's result besides its faces."""

    difficulty: Difficulty = 6
    willpower: bool = False
    luck: int = 0
    reroll_tens: bool = False
    house_rules: StorytellerHouseRules = StorytellerHouseRules()
    resisting: int | None = None
    """The casting successes that this roll's successes cancel."""

    def on(self, pool: Sequence[Term]) -> Self:
        """With what the pool's modifiers and speciality do to it."""
        difficulty, tens = (
            shifted(self.difficulty, pool),
            self.reroll_tens or bool(rolls_again(pool)),
        )
        same = (difficulty, tens) == (self.difficulty, self.reroll_tens)
        return self if same else self.but(difficulty=difficulty, reroll_tens=tens)

    @property
    def again(self) -> int | None:
        return 10 if self.reroll_tens else None

    @property
    def against(self) -> str:
        return f"difficulty {self.difficulty}{', tens again' if self.reroll_tens else ''}"


@lru_cache(maxsize=256)
def plain_stakes(difficulty: int, reroll_tens: bool, house: StorytellerHouseRules) -> Stakes:
    """With no points spent."""
    return Stakes(difficulty=difficulty, reroll_tens=reroll_tens, house_rules=house)


class StorytellerScore(Model):
    successes: int
    outcome: Outcome


def check_willpower(dice: int, stakes: Stakes) -> None:
    if stakes.willpower and dice <= 0:
        raise BadInput("Willpower can't be spent on a roll with no dice.", field="willpower")


def hits_and_ones(faces: Sequence[int], stakes: Stakes) -> tuple[int, int]:
    return len([face for face in faces if face >= stakes.difficulty]), faces.count(1)


def judge(faces: Sequence[int], stakes: Stakes) -> StorytellerScore:
    return score_of(bool(faces), *hits_and_ones(faces, stakes), stakes)


def score_of(any_dice: bool, hits: int, ones: int, stakes: Stakes) -> StorytellerScore:
    check_willpower(any_dice, stakes)
    if stakes.luck > ones:
        raise BadInput(
            f"Luck only removes 1s, and this roll has {counted(ones, '1')}.", field="luck"
        )
    ones_left = ones - stakes.luck
    house = stakes.house_rules
    if stakes.willpower:
        floor = 1 if house.willpower == "guaranteed" else 0
        successes, botched = max(floor, hits + 1 - ones_left), False
    else:
        successes = max(0, hits - ones_left)
        botched = ones_left > hits and (hits == 0 or house.botch == "more_ones")
    outcome: Outcome = "success" if successes else "botch" if botched else "failure"
    return StorytellerScore(successes=successes, outcome=outcome)


def marks(faces: Sequence[int], stakes: Stakes) -> tuple[Mark, ...]:
    """Luck removes the first 1s, and those left cancel the lowest hits."""
    difficulty = stakes.difficulty
    marked: list[Mark] = ["hit" if face >= difficulty else "plain" for face in faces]
    if 1 in faces:
        ones = [place for place, face in enumerate(faces) if face == 1]
        for count, place in enumerate(ones):
            marked[place] = "removed" if count < stakes.luck else "one"
        hits = sorted([(face, place) for place, face in enumerate(faces) if face >= difficulty])
        for _, place in hits[: max(0, len(ones) - stakes.luck)]:
            marked[place] = "cancelled"
    return tuple(marked)
