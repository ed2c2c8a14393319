"""How a character is doing, at a glance."""

from collections.abc import Iterator

from pydantic import Field

from rules.sheets.sheet import Gauge, Status
from rules.systems.storyteller.house import StorytellerHouseRules
from rules.systems.storyteller.rolls.pools import classic_wound
from rules.systems.storyteller.sheet import Points, StorytellerSheet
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


def points_shown(sheet: StorytellerSheet) -> Iterator[tuple[str, str, Points, Tone]]:
    """Willpower and Luck, each with its field and its label, unless the template hides it."""
    tones: dict[str, Tone] = {"Willpower": "gold", "Luck": "good"}
    for name, tone in tones.items():
        if name not in sheet.template.hidden:
            yield name.lower(), sheet.template.label(name), getattr(sheet, name.lower()), tone


def status(sheet: StorytellerSheet, house: StorytellerHouseRules) -> StorytellerStatus:
    tone: Tone = "bad" if sheet.wounds else "plain"
    return StorytellerStatus(
        condition=condition(sheet, house),
        tone=tone,
        out=sheet.down,
        gauges=(
            Gauge(label="Wounds", value=sheet.wounds, most=sheet.wound_levels, tone="bad"),
            *(
                Gauge(label=label, value=points.temporary, most=points.permanent, tone=colour)
                for _, label, points, colour in points_shown(sheet)
            ),
            *sheet.track_gauges(),
        ),
        wound_penalty=classic_wound(sheet)[1] if house.wound_penalties == "classic" else 0,
        pinned=sheet.pinned,
    )
