"""How a character is doing, at a glance."""

from pydantic import Field

from rules.sheets.sheet import Gauge, Status
from rules.systems.storyteller.house import StorytellerHouseRules
from rules.systems.storyteller.rolls.pools import classic_wound
from rules.systems.storyteller.sheet import StorytellerSheet
from rules.values.model import Tone


class StorytellerStatus(Status):
    wound_penalty: int = Field(0, description="Dice lost to wounds, as a negative number.")
    pinned: bool = Field(False, description="Armour has taken Dexterity below 0.")


def condition(sheet: StorytellerSheet, house: StorytellerHouseRules) -> str:
    if sheet.down:
        return "Down"
    if house.wound_penalties == "classic":
        # That ladder has a Hurt of its own, and the badge must agree with the penalty.
        return classic_wound(sheet)[0]
    if not sheet.wounds:
        return "Unhurt"
    return "Badly hurt" if 2 * sheet.wounds > sheet.wound_levels else "Hurt"


def status(sheet: StorytellerSheet, house: StorytellerHouseRules) -> StorytellerStatus:
    tone: Tone = "bad" if sheet.wounds else "plain"
    willpower, luck = sheet.willpower, sheet.luck
    return StorytellerStatus(
        condition=condition(sheet, house),
        tone=tone,
        out=sheet.down,
        gauges=(
            Gauge(label="Wounds", value=sheet.wounds, most=sheet.wound_levels, tone="bad"),
            Gauge(
                label="Willpower", value=willpower.temporary, most=willpower.permanent, tone="gold"
            ),
            Gauge(label="Luck", value=luck.temporary, most=luck.permanent, tone="good"),
        ),
        wound_penalty=classic_wound(sheet)[1] if house.wound_penalties == "classic" else 0,
        pinned=sheet.pinned,
    )
