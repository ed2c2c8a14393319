"""Health and Sanity: one mechanism with two sets of words and penalties."""

from dataclasses import dataclass

from rules.sheets.derived import per_sheet
from rules.systems.unknown.attributes import GROUPS, AttributeName, Group
from rules.systems.unknown.gear import TrackKey
from rules.systems.unknown.house import UnknownHouseRules
from rules.systems.unknown.sheet import UnknownHarm, UnknownSheet
from rules.values.model import Tone
from rules.values.words import signed

FLOOR = -1
UNSTEADY = 1
"""At this value or less, any blow brings its victim down."""


@dataclass(frozen=True)
class TrackBand:
    name: str
    tone: Tone = "good"
    penalties: tuple[int, int, int] = (0, 0, 0)
    """To Physical, Mental and Social rolls."""
    reminder: str = ""

    def penalty(self, group: Group) -> int:
        return self.penalties[GROUPS.index(group)]

    @property
    def cost(self) -> str:
        return penalties_in_words({group: self.penalty(group) for group in GROUPS})


def penalties_in_words(penalties: dict[Group, int]) -> str:
    return ", ".join(f"{signed(dice)} {group.lower()}" for group, dice in penalties.items() if dice)


@dataclass(frozen=True)
class Track:
    key: TrackKey
    attribute: AttributeName
    bands: tuple[TrackBand, TrackBand, TrackBand]
    """From the best to the worst."""
    up: str
    down: str
    gone: str
    blow: str
    """What is suffered: a hit, or a threat."""
    hour: str
    """The kind of hour that calls for a roll at the floor."""
    rally: str
    """What the roll that ends the `down` state is for."""
    survive: str
    fails_with: AttributeName
    """The attribute that holds its owner `down` for as long as it is 0."""

    @property
    def name(self) -> str:
        return self.key.title()

    def harm(self, sheet: UnknownSheet) -> UnknownHarm:
        harm: UnknownHarm = getattr(sheet, self.key)
        return harm

    def changed(self, sheet: UnknownSheet, **changes: int | bool) -> UnknownSheet:
        return sheet.but(**{self.key: self.harm(sheet).but(**changes)})

    def maximum(self, sheet: UnknownSheet) -> int:
        bonus: int = sum(getattr(item, self.key) for item in sheet.items.values())
        return 2 + sheet.rating(self.attribute) + bonus

    def current(self, sheet: UnknownSheet) -> int:
        return max(FLOOR, self.maximum(sheet) - self.harm(sheet).damage)

    def moved(self, sheet: UnknownSheet, points: int) -> UnknownSheet:
        """Gain or lose points, between the floor and the maximum."""
        most, before = self.maximum(sheet), self.current(sheet)
        after = min(most, max(FLOOR, before + points))
        return sheet if after == before else self.changed(sheet, damage=most - after, hours=0)

    def band_at(self, value: int, most: int, house: UnknownHouseRules) -> TrackBand:
        best, middle, worst = self.bands
        if 3 * value > 2 * most or (3 * value == 2 * most and house.bands == "prose"):
            return best
        return worst if 3 * value <= most else middle

    def band(self, sheet: UnknownSheet, house: UnknownHouseRules) -> TrackBand:
        return self.band_at(self.current(sheet), self.maximum(sheet), house)

    def is_gone(self, sheet: UnknownSheet) -> bool:
        return self.harm(sheet).gone or (self is HEALTH and not sheet.rating(self.attribute))

    def is_down(self, sheet: UnknownSheet) -> bool:
        return (
            self.harm(sheet).down or not sheet.rating(self.fails_with) or self.fells_minion(sheet)
        )

    def fells_minion(self, sheet: UnknownSheet) -> bool:
        return sheet.minion and self.current(sheet) <= 0

    def state(self, sheet: UnknownSheet) -> str:
        return self.gone if self.is_gone(sheet) else self.down if self.is_down(sheet) else self.up

    def reading(self, sheet: UnknownSheet) -> str:
        current = self.current(sheet)
        return f"{self.name} {signed(current) if current < 0 else current} of {self.maximum(sheet)}"


HEALTH = Track(
    key="health",
    attribute="Constitution",
    bands=(
        TrackBand("Healthy"),
        TrackBand("Hurt", "gold", (-1, 0, 0), "Strenuous acts may need a roll."),
        TrackBand("Wounded", "bad", (-2, -1, -1), "Anything above a slow walk needs a roll."),
    ),
    up="conscious",
    down="unconscious",
    gone="dead",
    blow="hit",
    hour="hour not at rest",
    rally="wake",
    survive="stay alive",
    fails_with="Intelligence",
)
SANITY = Track(
    key="sanity",
    attribute="Conviction",
    bands=(
        TrackBand("Sane"),
        TrackBand("Unstable", "gold", (0, -1, 0), "Complex acts may need a roll."),
        TrackBand(
            "Going Mad",
            "bad",
            (0, -2, -1),
            "Following a sentence of more than five words may need a roll.",
        ),
    ),
    up="in control",
    down="Insane",
    gone="Lost",
    blow="threat",
    hour="waking hour",
    rally="regain control",
    survive="hold on",
    fails_with="Conviction",
)
TRACKS: dict[TrackKey, Track] = {"health": HEALTH, "sanity": SANITY}


@per_sheet
def is_out(sheet: UnknownSheet) -> bool:
    """Unable to act. The Insane still do, and the Lost do as the GM's."""
    return HEALTH.is_gone(sheet) or HEALTH.is_down(sheet) or SANITY.fells_minion(sheet)
