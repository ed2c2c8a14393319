"""A roll made from a sheet, outside any fight."""

from typing import Self

from pydantic import Field

from rules.dice.rolls import (
    QUICK,
    DiceChange,
    Preview,
    RollRequest,
    RollResult,
    Term,
    extra_dice,
)
from rules.dice.throwing import Dice
from rules.systems.storyteller.gear import Difficulty
from rules.systems.storyteller.house import StorytellerHouseRules
from rules.systems.storyteller.rolls.dice import Stakes
from rules.systems.storyteller.rolls.odds import preview_pool
from rules.systems.storyteller.rolls.pools import (
    PINNED,
    check_takes_willpower,
    rolls_willpower,
    spared_pool,
    trait_pool,
    with_ticks,
)
from rules.systems.storyteller.rolls.rolling import (
    check_luck,
    roll_pool,
    spend_luck,
    spend_willpower,
)
from rules.systems.storyteller.sheet import StorytellerSheet
from rules.values.refusals import BadInput, Refusal
from rules.values.words import dice_count

NOTHING_PICKED = "Pick a trait, or give a number of dice."


class StorytellerRollRequest(RollRequest):
    difficulty: Difficulty = Field(
        6, title="Difficulty", description="Easy 4, average 6, hard 8.", json_schema_extra=QUICK
    )
    willpower: bool = Field(
        False,
        title="Willpower",
        description="Spend a point for one more success.",
        json_schema_extra=QUICK,
    )
    dice: DiceChange | None = Field(
        None, title="Number of dice", description="For a roll without traits."
    )
    luck: int = Field(
        0,
        ge=0,
        le=10,
        title="Luck",
        description="Spend up to this many points at once, on any 1s.",
    )
    reroll_tens: bool = Field(False, title="Roll tens again", description="For damage and soak.")

    @property
    def blank(self) -> bool:
        return not self.traits and self.dice is None and not self.modifier

    def repeated(self) -> Self:
        return super().repeated().but(willpower=False, luck=0)

    def stakes(self, house: StorytellerHouseRules) -> Stakes:
        return Stakes(
            difficulty=self.difficulty,
            willpower=self.willpower,
            luck=self.luck,
            reroll_tens=self.reroll_tens,
            house_rules=house,
        )


def preview(
    sheet: StorytellerSheet, request: StorytellerRollRequest, house: StorytellerHouseRules
) -> Preview:
    if request.blank:
        return Preview(label=request.label, pool=(), warning=NOTHING_PICKED)
    pool = pool_of(sheet, request, house)
    stakes = request.stakes(house).on(pool)
    try:
        _check(sheet, request, pool)
        warning = _caution(sheet, pool)
    except Refusal as refusal:
        warning, stakes = refusal.message, stakes.but(willpower=False, luck=0)
    shown = preview_pool(
        _label(sheet, request),
        pool,
        stakes,
        willpower=0 if rolls_willpower(pool) else sheet.willpower.temporary,
        luck=sheet.luck_on_offer,
    )
    return shown.but(warning=warning or shown.warning)


def roll(
    sheet: StorytellerSheet,
    request: StorytellerRollRequest,
    house: StorytellerHouseRules,
    dice: Dice,
) -> tuple[StorytellerSheet, RollResult]:
    if request.blank:
        raise BadInput(NOTHING_PICKED, field="traits")
    pool = pool_of(sheet, request, house)
    stakes = request.stakes(house).on(pool)
    # Every refusal comes before the dice, so that none can throw away a bad roll.
    _check(sheet, request, pool)
    rolled = roll_pool(_label(sheet, request), pool, stakes.but(luck=0), dice, request.faces)
    if request.willpower:
        sheet = spend_willpower(sheet)
    for _ in range(min(request.luck, rolled.faces.count(1))):
        sheet, rolled = spend_luck(sheet, rolled)
    return sheet, rolled


def pool_of(
    sheet: StorytellerSheet, request: StorytellerRollRequest, house: StorytellerHouseRules
) -> tuple[Term, ...]:
    terms = sheet.terms(request.traits)
    if request.reroll_tens and [term.trait for term in terms] in (["Strength"], ["Stamina"]):
        pool = spared_pool(sheet, terms)  # Damage, or soak.
    else:
        pool = trait_pool(sheet, request.traits, house)
    if request.dice is not None:
        pool += (Term(label="Dice", dice=request.dice),)
    return with_ticks(sheet, pool, request.using, house) + extra_dice(request.modifier)


def _label(sheet: StorytellerSheet, request: StorytellerRollRequest) -> str:
    traits = " + ".join(term.label for term in sheet.terms(request.traits))
    return request.label or traits or dice_count(max(0, (request.dice or 0) + request.modifier))


def _check(
    sheet: StorytellerSheet, request: StorytellerRollRequest, pool: tuple[Term, ...]
) -> None:
    if request.willpower:
        check_takes_willpower(pool)
        spend_willpower(sheet)
    check_luck(sheet, request.luck)


def _caution(sheet: StorytellerSheet, pool: tuple[Term, ...]) -> str:
    if sheet.down:
        return "Down: every Wound Level is filled."
    if sheet.pinned and any(term.trait == "Dexterity" for term in pool):
        return PINNED
    return ""
