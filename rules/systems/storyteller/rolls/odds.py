"""Exact odds, and the score and odds requests that need no sheet."""

from functools import lru_cache
from math import comb

from pydantic import Field

from rules.dice import odds
from rules.dice.odds import Distribution
from rules.dice.rolls import Buy, Chance, Fortune, Odds, Preview, Question, RollResult, Term, total
from rules.dice.throwing import Faces, TypedDice, check_pool, throw
from rules.systems.storyteller.gear import Difficulty
from rules.systems.storyteller.house import StorytellerHouseRules
from rules.systems.storyteller.rolls.dice import (
    TONES,
    Stakes,
    StorytellerScore,
    check_willpower,
    judge,
)
from rules.values import limits
from rules.values.words import dice_count


@lru_cache(maxsize=2048)
def pool_odds(dice: int, stakes: Stakes) -> Odds:
    """The stakes' Luck is spent on as many 1s as turn up."""
    check_pool(dice)
    dice = max(0, dice)
    check_willpower(dice, stakes)
    net = _net(dice, stakes)
    if not stakes.willpower:
        successes = odds.floored(net, dice)
    elif stakes.house_rules.willpower == "guaranteed":
        successes = (0.0, *odds.floored(net, dice))
    else:
        successes = odds.floored(net, dice - 1)

    if stakes.willpower:
        botch = 0.0
    elif stakes.house_rules.botch == "more_ones":
        botch = sum(net[:dice])
    else:
        botch = _only_ones(dice, stakes)
    return Odds(
        outcomes={
            "success": odds.at_least(successes, 1) if successes[0] else 1.0,
            "failure": max(0.0, successes[0] - botch),
            "botch": botch,
        },
        mean=odds.mean(successes),
        successes=odds.trimmed(successes) if stakes.reroll_tens else successes,
    )


def successes_of(dice: int, stakes: Stakes) -> Distribution:
    return pool_odds(dice, stakes).successes or odds.NOTHING


def _net(dice: int, stakes: Stakes) -> Distribution:
    """Hits less the 1s that Luck leaves, listed from −`dice` up.

    A die that is rolled again ends on one of nine faces, however many tens came first.
    """
    sides = 9 if stakes.reroll_tens else 10
    blanks = stakes.difficulty - 2
    hits = sides - 1 - blanks
    ways = _ways(dice, blanks, hits)
    if stakes.luck:
        ways = _with_luck(ways, dice, blanks, hits, min(stakes.luck, dice))
    rolls = sides**dice
    ends = tuple(count / rolls for count in ways)
    return odds.added(ends, odds.rerolls(dice, 0.1)) if stakes.reroll_tens else ends


def _ways(dice: int, blanks: int, hits: int) -> list[int]:
    """How many rolls give each net, from −`dice` up.

    These are the coefficients of (1 + blanks·x + hits·x²)^dice. J. C. P. Miller's recurrence
    for the power of a polynomial gives each from the two before it, and integers keep it exact.
    """
    ways, before, last = [1], 0, 1
    for k in range(1, 2 * dice + 1):
        following = blanks * (dice + 1 - k) * last + hits * (2 * dice + 2 - k) * before
        before, last = last, following // k
        ways.append(last)
    return ways


def _with_luck(ways: list[int], dice: int, blanks: int, hits: int, luck: int) -> list[int]:
    """Luck raises every net by its full amount, except where there are fewer 1s than that."""
    lucky = [0] * luck + ways
    for ones in range(luck):
        rest, placings = dice - ones, comb(dice, ones)
        for scored in range(rest + 1):
            count = placings * comb(rest, scored) * hits**scored * blanks ** (rest - scored)
            lucky[dice + scored - ones + luck] -= count
            lucky[dice + scored] += count
    return lucky[: len(ways)]


def _only_ones(dice: int, stakes: Stakes) -> float:
    """The chance of no hit, and more 1s than Luck removes."""
    blanks = stakes.difficulty - 2
    saved: int = sum(
        comb(dice, ones) * blanks ** (dice - ones) for ones in range(min(stakes.luck, dice) + 1)
    )
    chance: float = ((blanks + 1) ** dice - saved) / 10**dice
    return chance


def preview_pool(
    label: str,
    pool: tuple[Term, ...],
    stakes: Stakes,
    *,
    willpower: int = 0,
    luck: int = 0,
) -> Preview:
    """Given the points that the roller could spend on it, it also says what one more would buy."""
    dice = total(pool)
    if dice <= 0:
        stakes = stakes.but(willpower=False)
    more = {}
    if dice > 0 and willpower and not stakes.willpower:
        more["With Willpower"] = stakes.but(willpower=True)
    if dice > 0 and luck > stakes.luck:
        more[f"With {stakes.luck + 1} Luck"] = stakes.but(luck=stakes.luck + 1)
    return Preview(
        label=label,
        pool=pool,
        against=stakes.against,
        chances=tuple(
            Chance(outcome=outcome, tone=TONES[outcome], probability=probability)
            for outcome, probability in pool_odds(dice, stakes).outcomes.items()
        ),
        buys=tuple(
            Buy(label=buy, success=pool_odds(dice, raised).outcomes["success"])
            for buy, raised in more.items()
        ),
        warning="" if dice > 0 else "With no dice left, this fails without a roll.",
        button=f"Roll {dice_count(dice)}" if dice > 0 else "Fail without a roll",
    )


class _PoolQuestion(Question):
    dice: int = Field(le=limits.POOL, title="Dice")
    difficulty: Difficulty = Field(6, title="Difficulty")
    willpower: bool = Field(False, title="Willpower")
    luck: int = Field(
        0,
        ge=0,
        le=limits.DICE_WITH_REROLLS,
        title="Luck",
        description="Points spent on 1s; for odds, at most this many.",
    )
    reroll_tens: bool = Field(False, title="Roll tens again", description="For damage and soak.")
    house_rules: StorytellerHouseRules = StorytellerHouseRules()

    def stakes(self) -> Stakes:
        return Stakes(
            difficulty=self.difficulty,
            willpower=self.willpower,
            luck=self.luck,
            reroll_tens=self.reroll_tens,
            house_rules=self.house_rules,
        )


class StorytellerScoreQuestion(_PoolQuestion):
    """Judge dice that have been rolled."""

    faces: Faces = ()

    def answer(self) -> StorytellerScore:
        stakes = self.stakes()
        return judge(throw(self.dice, TypedDice(()), self.faces, again=stakes.again), stakes)


class StorytellerOddsQuestion(_PoolQuestion):
    """The exact odds of a pool."""

    def answer(self) -> Odds:
        return pool_odds(self.dice, self.stakes())


def fortune(roll: RollResult) -> Fortune:
    stakes = Stakes.model_validate(roll.question).but(luck=0)
    return Fortune(
        chance=pool_odds(roll.dice, stakes).outcomes["success"],
        succeeded=judge(roll.faces, stakes).outcome == "success",
    )
