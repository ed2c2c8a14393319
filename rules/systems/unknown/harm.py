"""The procedure of a track: blows, the rolls to survive them, and the way back."""

from collections.abc import Sequence
from dataclasses import replace

from rules.dice.rolls import RollResult
from rules.dice.throwing import Dice, TypedDice
from rules.sheets.actions import Done, Line
from rules.sheets.derived import per_sheet
from rules.sheets.sheet import CastMember
from rules.systems.unknown.display import reminders
from rules.systems.unknown.house import UnknownHouseRules
from rules.systems.unknown.rolls.pools import (
    NO_BONUSES,
    Bonuses,
    PreparedRoll,
    prepare_roll,
    trait_pool,
)
from rules.systems.unknown.rolls.rolling import make_roll
from rules.systems.unknown.sheet import UnknownSheet
from rules.systems.unknown.tracks import FLOOR, HEALTH, UNSTEADY, Track
from rules.values.model import Tone
from rules.values.refusals import NotNow
from rules.values.words import counted

UnknownCharacter = CastMember[UnknownSheet]
RALLY_NEED = 2


def track_roll(
    label: str,
    needed: int,
    sheet: UnknownSheet,
    track: Track,
    house: UnknownHouseRules,
    bonuses: Bonuses = NO_BONUSES,
) -> PreparedRoll:
    exempt = track is HEALTH or house.sanity_rolls == "exempt"
    pool = trait_pool(sheet, [track.attribute], house, exempt=exempt)
    return prepare_roll(label.capitalize(), pool, sheet, bonuses, house).scored_with(needed=needed)


def survival_roll(
    sheet: UnknownSheet,
    track: Track,
    damage: int,
    house: UnknownHouseRules,
    bonuses: Bonuses = NO_BONUSES,
) -> PreparedRoll:
    """An hour at the floor asks what a blow of no damage does."""
    return track_roll(track.survive, 1 + damage, sheet, track, house, bonuses)


def rally_roll(
    sheet: UnknownSheet, track: Track, house: UnknownHouseRules, bonuses: Bonuses = NO_BONUSES
) -> PreparedRoll:
    return track_roll(track.rally, RALLY_NEED, sheet, track, house, bonuses)


@per_sheet
def beyond_harm(sheet: UnknownSheet, track: Track) -> str:
    """'dead' or 'Lost', if that puts this track past changing. The Lost can still bleed."""
    return next((each.gone for each in (HEALTH, track) if each.is_gone(sheet)), "")


def knocks_down(sheet: UnknownSheet, track: Track, damage: int, house: UnknownHouseRules) -> bool:
    before = track.current(sheet)
    emptied = before - damage <= 0
    return before <= UNSTEADY or (emptied and (sheet.minion or house.knockout == "after"))


def calls_for_survival(sheet: UnknownSheet, track: Track) -> bool:
    return track.current(sheet) == FLOOR and not sheet.minion and not beyond_harm(sheet, track)


def suffer(
    who: UnknownCharacter,
    track: Track,
    damage: int,
    house: UnknownHouseRules,
    dice: Dice,
    bonuses: Bonuses = NO_BONUSES,
    typed: Sequence[int] | None = None,
) -> Done[UnknownSheet]:
    """A hit or a threat, judged on the value before it."""
    refuse_if_beyond_harm(who, track)
    sheet = track.moved(who.sheet, -damage)
    taken = f"{damage} damage" if damage else f"0 {track.name} damage"
    lost = track.current(who.sheet) - track.current(sheet)
    floored = f", of which {counted(lost, 'fits', 'fit')} on the track" if lost < damage else ""
    lines = [report(who, sheet, track, house, f"takes {taken}", "bad", floored)]
    if calls_for_survival(who.sheet, track):
        survival = survival_roll(sheet, track, damage, house, bonuses)
        rolled = _survive(who, track, survival, dice, typed, survival.label)
        sheet = rolled.sheet
        lines += rolled.lines
    elif typed:
        TypedDice(typed).finish()
    if knocks_down(who.sheet, track, damage, house) and not track.is_gone(sheet):
        if not track.is_down(who.sheet):
            falls = f"{who.name} is {track.down}."
            why = f" {_even_for_nothing(track)}" if not damage else ""
            lines.append(Line(falls + why, who.id, vague=falls if why else None, tone="bad"))
        sheet = track.changed(sheet, down=True)
    return Done(sheet, (*lines, *_new_reminders(who, sheet, track, house)))


def _even_for_nothing(track: Track) -> str:
    return f"At {UNSTEADY} {track.name} or less, even 0 damage does that."


def warning_of(who: UnknownCharacter, track: Track, damage: int, house: UnknownHouseRules) -> str:
    """What to know before taking this damage, if it would bring them down."""
    sheet = who.sheet
    standing = not (track.is_down(sheet) or beyond_harm(sheet, track))
    if not (standing and knocks_down(sheet, track, damage, house)):
        return ""
    why = f" {_even_for_nothing(track)}" if track.current(sheet) <= UNSTEADY else ""
    return f"This will leave {who.name} {track.down}.{why}"


def _new_reminders(
    who: UnknownCharacter, sheet: UnknownSheet, track: Track, house: UnknownHouseRules
) -> list[Line]:
    known = set(reminders.of_track(who.sheet, track, house))
    news = [each for each in reminders.of_track(sheet, track, house) if each not in known]
    return [Line(" ".join(news), who.id, vague="")] if news else []


def endure_an_hour(
    who: UnknownCharacter,
    track: Track,
    house: UnknownHouseRules,
    dice: Dice,
    bonuses: Bonuses = NO_BONUSES,
    typed: Sequence[int] | None = None,
) -> Done[UnknownSheet]:
    hours = refuse_unless_hours_owed(who, track)
    sheet = track.changed(who.sheet, hours=hours - 1)
    survival = survival_roll(sheet, track, 0, house, bonuses)
    caption = f"{who.name} rolls to {track.survive}"
    return _survive(replace(who, sheet=sheet), track, survival, dice, typed, caption)


def _survive(
    who: UnknownCharacter,
    track: Track,
    survival: PreparedRoll,
    dice: Dice,
    typed: Sequence[int] | None,
    caption: str,
) -> Done[UnknownSheet]:
    roll = make_roll(survival, dice, typed)
    rolled = _rolled(who, roll, caption)
    if roll.tone == "good":
        return Done(who.sheet, (rolled,))
    end = Line(f"{who.name} is {track.gone}.", who.id, tone="bad")
    return Done(track.changed(who.sheet, gone=True, hours=0), (rolled, end))


def hours_owed(sheet: UnknownSheet, track: Track) -> int:
    return track.harm(sheet).hours if calls_for_survival(sheet, track) else 0


def lapsed_rolls(who: UnknownCharacter, sheet: UnknownSheet, track: Track) -> list[Line]:
    """Healing ends a debt of hourly rolls, which must not happen unseen."""
    if not (hours := hours_owed(who.sheet, track) - hours_owed(sheet, track)):
        return []
    text = f"{who.name} never made {counted(hours, 'roll')} to {track.survive}, now no longer due."
    return [Line(text, who.id, vague="", tone="gold")]


def refuse_unless_hours_owed(who: UnknownCharacter, track: Track) -> int:
    if hours := hours_owed(who.sheet, track):
        return hours
    raise NotNow(f"{who.name} owes no roll for an hour at −1 {track.name}.", field="track")


def refuse_if_beyond_harm(who: UnknownCharacter, track: Track) -> None:
    if end := beyond_harm(who.sheet, track):
        raise NotNow(f"{who.name} is {end}.")


def why_no_rally(sheet: UnknownSheet, track: Track) -> str:
    """Why someone who is down gets no roll to come back, if anything."""
    if not sheet.rating(track.fails_with):
        return f"There is no roll to {track.rally} until {track.fails_with} rises above 0."
    if track.current(sheet) < 1:
        return reminders.no_way_back(track)
    if HEALTH.is_down(sheet) and track is not HEALTH:
        return f"There is no roll to {track.rally} while {HEALTH.down}."
    return ""


def may_rally(sheet: UnknownSheet, track: Track) -> bool:
    down = track.is_down(sheet) and not beyond_harm(sheet, track)
    return down and not why_no_rally(sheet, track)


def why_hopeless(rallying: PreparedRoll) -> str:
    if rallying.dice == 1 and not rallying.scoring.again:
        return "One die without Advantage can never give 2 successes. The GM can end the state."
    return ""


def rally(
    who: UnknownCharacter,
    track: Track,
    house: UnknownHouseRules,
    dice: Dice,
    bonuses: Bonuses = NO_BONUSES,
    typed: Sequence[int] | None = None,
) -> Done[UnknownSheet]:
    """The roll to wake, or to regain control."""
    refuse_if_beyond_harm(who, track)
    if not track.is_down(who.sheet):
        raise NotNow(f"{who.name} is not {track.down}.", field="track")
    rallying = rally_roll(who.sheet, track, house, bonuses)
    if reason := why_no_rally(who.sheet, track) or why_hopeless(rallying):
        raise NotNow(reason)
    roll = make_roll(rallying, dice, typed)
    rolled = _rolled(who, roll, f"{who.name} rolls to {track.rally}")
    if roll.tone != "good":
        return Done(who.sheet, (rolled,))
    back = Line(f"{who.name} is {track.up} again.", who.id, tone="good")
    return Done(track.changed(who.sheet, down=False), (rolled, back))


def _rolled(who: UnknownCharacter, roll: RollResult, caption: str) -> Line:
    # That such a roll is made at all would tell players a closed foe's exact value.
    return Line(caption, who.id, vague="", roll=roll)


def report(
    who: UnknownCharacter,
    sheet: UnknownSheet,
    track: Track,
    house: UnknownHouseRules,
    did: str,
    tone: Tone,
    how_much: str = "",
) -> Line:
    """What happened to a track, and where that leaves it. `how_much` would tell its exact value."""
    band = track.band(sheet, house).name
    exact = f"{who.name} {did}{how_much}: {track.reading(sheet)}, {band}."
    return Line(exact, who.id, vague=f"{who.name} {did} and is {band}.", tone=tone)
