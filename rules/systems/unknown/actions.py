"""What is done to or by one character, straight from the sheet."""

from typing import Annotated, ClassVar, Literal

from pydantic import Field

from rules.dice.rolls import QUICK, Preview
from rules.dice.throwing import Dice, Faces
from rules.sheets.actions import Done, Line, RollingAction, SheetAction
from rules.systems.unknown import harm
from rules.systems.unknown.gear import TrackKey
from rules.systems.unknown.harm import UnknownCharacter
from rules.systems.unknown.house import UnknownHouseRules
from rules.systems.unknown.rolls import odds
from rules.systems.unknown.rolls.dice import Successes
from rules.systems.unknown.rolls.pools import Bonuses, PreparedRoll, prepare_roll, trait_pool
from rules.systems.unknown.rolls.rolling import make_roll
from rules.systems.unknown.sheet import MOST_HOURS, UnknownSheet
from rules.systems.unknown.tracks import HEALTH, SANITY, TRACKS, Track
from rules.values.refusals import NotNow
from rules.values.words import counted, listed

Points = Annotated[int, Field(ge=0, le=999)]
Spent = Literal["active", "resting", "asleep"]
REST = {"night": (1, "sleeps a night"), "bed_rest": (2, "spends a day in bed")}


class Hit(Bonuses, RollingAction):
    """A hit to Health or a threat to Sanity, even for 0 damage. At −1 it brings a survival roll."""

    name: ClassVar = "hit"
    title: ClassVar = "Take damage"
    track: TrackKey = Field("health", json_schema_extra=QUICK)
    damage: Points = Field(json_schema_extra=QUICK)
    faces: Faces | None = Field(None, title="Real dice for a survival roll")

    def apply(
        self, who: UnknownCharacter, house: UnknownHouseRules, dice: Dice
    ) -> Done[UnknownSheet]:
        return harm.suffer(who, TRACKS[self.track], self.damage, house, dice, self, self.faces)

    def preview(self, who: UnknownCharacter, house: UnknownHouseRules) -> Preview:
        track = TRACKS[self.track]
        warning = harm.warning_of(who, track, self.damage, house)
        if not harm.calls_for_survival(who.sheet, track):
            return Preview(label=self.title, pool=(), warning=warning)
        hurt = track.moved(who.sheet, -self.damage)
        shown = odds.preview(harm.survival_roll(hurt, track, self.damage, house, self))
        return shown.but(warning=f"{warning} {shown.warning}".strip())


class Heal(SheetAction):
    """Give Health or Sanity back, up to the maximum. It wakes nobody."""

    name: ClassVar = "heal"
    title: ClassVar = "Heal"
    track: TrackKey = Field("health", json_schema_extra=QUICK)
    points: Points = Field(1, ge=1, json_schema_extra=QUICK)

    def apply(
        self, who: UnknownCharacter, house: UnknownHouseRules, dice: Dice
    ) -> Done[UnknownSheet]:
        track = TRACKS[self.track]
        harm.refuse_if_beyond_harm(who, track)
        sheet = track.moved(who.sheet, self.points)
        gain = track.current(sheet) - track.current(who.sheet)
        healed = harm.report(who, sheet, track, house, "is healed", "good", f" by {gain}")
        return Done(sheet, (healed, *_after_healing(who, sheet, track, house)))


class UnknownRest(SheetAction):
    """A night gives 1 Health and 1 Sanity, and a full day in bed 2 of each."""

    name: ClassVar = "rest"
    title: ClassVar = "Rest"
    party: ClassVar = (
        ("A night passes", {"kind": "night"}),
        ("A day in bed", {"kind": "bed_rest"}),
    )
    kind: Literal["night", "bed_rest"] = Field("night", json_schema_extra=QUICK)

    def apply(
        self, who: UnknownCharacter, house: UnknownHouseRules, dice: Dice
    ) -> Done[UnknownSheet]:
        if HEALTH.is_gone(who.sheet):
            return Done(who.sheet, (Line(f"{who.name} is dead, and beyond rest.", who.id),))
        (points, rests), sheet = REST[self.kind], who.sheet
        for track in TRACKS.values():
            if not track.is_gone(sheet):
                sheet = track.moved(sheet, points)
        readings = ", ".join(track.reading(sheet) for track in TRACKS.values())
        rested = f"{who.name} {rests}"
        gains = [
            f"{gain} {track.name}"
            for track in TRACKS.values()
            if (gain := track.current(sheet) - track.current(who.sheet))
        ]
        exact = f"{rested} and regains {listed(gains) or 'nothing'}: {readings}."
        due = [
            line for track in TRACKS.values() for line in _after_healing(who, sheet, track, house)
        ]
        if self.kind == "bed_rest" and _hour_needs_roll(SANITY, who.sheet, "resting"):
            due.append(
                _due(who, "was at −1 Sanity, so any hour spent awake took a roll to hold on")
            )
        return Done(sheet, (Line(exact, who.id, vague=f"{rested}."), *due))


class PassHours(SheetAction):
    """Game time passes. At −1 each hour makes a roll fall due, which `endure` then makes."""

    name: ClassVar = "hour"
    title: ClassVar = "An hour passes"
    gm_only: ClassVar = True
    party: ClassVar = (("An hour passes", {}), ("An hour at rest", {"spent": "resting"}))
    hours: int = Field(1, ge=1, le=24, json_schema_extra=QUICK)
    spent: Spent = Field(
        "active",
        description="Resting spares the Health roll, and sleep the Sanity roll too.",
        json_schema_extra=QUICK,
    )

    def apply(
        self, who: UnknownCharacter, house: UnknownHouseRules, dice: Dice
    ) -> Done[UnknownSheet]:
        if HEALTH.is_gone(who.sheet):
            return Done(who.sheet, (Line(f"{who.name} is dead.", who.id),))
        sheet, lines = who.sheet, []
        for track in TRACKS.values():
            if _hour_needs_roll(track, sheet, self.spent):
                hours = min(MOST_HOURS, track.harm(sheet).hours + self.hours)
                sheet = track.changed(sheet, hours=hours)
                rolls = counted(hours, f"{track.attribute} roll")
                lines.append(_due(who, f"owes {rolls} to {track.survive}"))
        passed = f"{who.name} passes {counted(self.hours, 'hour')}"
        passed += "" if self.spent == "active" else f" {self.spent}"
        first = Line(
            f"{passed}{'.' if lines else ': no roll falls due.'}", who.id, vague=f"{passed}."
        )
        return Done(sheet, (first, *lines))


def _hour_needs_roll(track: Track, sheet: UnknownSheet, spent: Spent) -> bool:
    """Whether an hour so spent calls for a roll."""
    if not harm.calls_for_survival(sheet, track):
        return False
    if track is HEALTH:
        return spent == "active"
    return spent != "asleep" and not HEALTH.is_down(sheet)


def _after_healing(
    who: UnknownCharacter, sheet: UnknownSheet, track: Track, house: UnknownHouseRules
) -> list[Line]:
    lines = harm.lapsed_rolls(who, sheet, track)
    if harm.may_rally(sheet, track):
        hopeless = harm.why_hopeless(harm.rally_roll(sheet, track, house))
        stuck = f"has one die to {track.rally}, so needs Advantage or the GM's word"
        lines.append(_due(who, stuck if hopeless else f"may roll to {track.rally}"))
    return lines


def _due(who: UnknownCharacter, what: str) -> Line:
    return Line(f"{who.name} {what}.", who.id, vague="", tone="gold")


class Endure(Bonuses, RollingAction):
    """The roll for an hour at −1. With no success the character is dead, or Lost."""

    name: ClassVar = "endure"
    title: ClassVar = "Roll for the hour"
    track: TrackKey = Field("health", json_schema_extra=QUICK)
    faces: Faces | None = Field(None, title="Real dice")

    def apply(
        self, who: UnknownCharacter, house: UnknownHouseRules, dice: Dice
    ) -> Done[UnknownSheet]:
        return harm.endure_an_hour(who, TRACKS[self.track], house, dice, self, self.faces)

    def preview(self, who: UnknownCharacter, house: UnknownHouseRules) -> Preview:
        return odds.preview(harm.survival_roll(who.sheet, TRACKS[self.track], 0, house, self))


class Spare(SheetAction):
    """Waive the hourly rolls that are due, for someone who was at rest or asleep after all."""

    name: ClassVar = "spare"
    title: ClassVar = "Waive the roll"
    gm_only: ClassVar = True
    track: TrackKey = Field("health", json_schema_extra=QUICK)

    def apply(
        self, who: UnknownCharacter, house: UnknownHouseRules, dice: Dice
    ) -> Done[UnknownSheet]:
        track = TRACKS[self.track]
        rolls = counted(harm.refuse_unless_hours_owed(who, track), "roll")
        line = Line(f"{who.name} is spared {rolls} to {track.survive}.", who.id, vague="")
        return Done(track.changed(who.sheet, hours=0), (line,))


class Wake(Bonuses, RollingAction):
    """At 1 or more, roll for 2 successes to wake (Health) or to regain control (Sanity)."""

    name: ClassVar = "wake"
    title: ClassVar = "Roll to wake or regain control"
    track: TrackKey = Field("health", json_schema_extra=QUICK)
    faces: Faces | None = Field(None, title="Real dice")

    def apply(
        self, who: UnknownCharacter, house: UnknownHouseRules, dice: Dice
    ) -> Done[UnknownSheet]:
        return harm.rally(who, TRACKS[self.track], house, dice, self, self.faces)

    def preview(self, who: UnknownCharacter, house: UnknownHouseRules) -> Preview:
        return odds.preview(harm.rally_roll(who.sheet, TRACKS[self.track], house, self))


class EndState(SheetAction):
    """End unconsciousness or death (Health), or being Insane or Lost (Sanity), with no roll."""

    name: ClassVar = "end_state"
    title: ClassVar = "End the state"
    gm_only: ClassVar = True
    track: TrackKey = Field("health", json_schema_extra=QUICK)

    def apply(
        self, who: UnknownCharacter, house: UnknownHouseRules, dice: Dice
    ) -> Done[UnknownSheet]:
        track = TRACKS[self.track]
        sheet = track.changed(who.sheet, down=False, gone=False)
        before, after = track.state(who.sheet), track.state(sheet)
        if before == track.up:
            raise NotNow(f"{who.name} is already {track.up}.", field="track")
        if before == after:
            spent = (name for name in (track.attribute, track.fails_with) if not sheet.rating(name))
            raise NotNow(f"{who.name} stays {after} until {next(spent, track.name)} rises above 0.")
        return Done(sheet, (Line(f"{who.name} is {after} again.", who.id, tone="good"),))


class VirtueOrVice(Bonuses, RollingAction):
    """A Conviction roll to activate the Virtue or resist the Vice. Its benefit is the GM's call."""

    name: ClassVar = "virtue_or_vice"
    title: ClassVar = "Virtue or Vice"
    side: Literal["virtue", "vice"] = Field(title="Which", json_schema_extra=QUICK)
    needed: Successes = Field(1, title="Needs", json_schema_extra=QUICK)
    faces: Faces | None = Field(None, title="Real dice")

    def apply(
        self, who: UnknownCharacter, house: UnknownHouseRules, dice: Dice
    ) -> Done[UnknownSheet]:
        roll = make_roll(self._prepared(who, house), dice, self.faces)
        virtue, vice = who.sheet.virtue or "Virtue", who.sheet.vice or "Vice"
        aim = f"activate {virtue}" if self.side == "virtue" else f"resist {vice}"
        caption = f"{who.name} rolls to {aim}"
        line = Line(caption, who.id, vague=f"{who.name} rolls to {roll.label.lower()}", roll=roll)
        return Done(who.sheet, (line,))

    def preview(self, who: UnknownCharacter, house: UnknownHouseRules) -> Preview:
        return odds.preview(self._prepared(who, house))

    def _prepared(self, who: UnknownCharacter, house: UnknownHouseRules) -> PreparedRoll:
        sheet = who.sheet
        harm.refuse_if_beyond_harm(who, SANITY)
        if SANITY.is_down(sheet):
            raise NotNow("While Insane, Virtue and Vice give no benefit and can't be resisted.")
        label = "Activate Virtue" if self.side == "virtue" else "Resist Vice"
        pool = trait_pool(sheet, [SANITY.attribute], house)
        return prepare_roll(label, pool, sheet, self, house).scored_with(needed=self.needed)


ACTIONS = (Hit, Heal, UnknownRest, PassHours, Endure, Spare, Wake, EndState, VirtueOrVice)
