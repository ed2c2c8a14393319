"""How a character stands, at a glance."""

from collections.abc import Iterator
from typing import Literal

from rules.sheets.sheet import Due, Gauge, Status
from rules.systems.unknown import harm
from rules.systems.unknown.actions import Endure, Wake
from rules.systems.unknown.house import UnknownHouseRules
from rules.systems.unknown.rolls import odds
from rules.systems.unknown.rolls.pools import PreparedRoll
from rules.systems.unknown.sheet import UnknownSheet
from rules.systems.unknown.tracks import HEALTH, SANITY, TRACKS, Track, is_out
from rules.values.model import Model, Tone
from rules.values.words import counted, dice_count, percent


class UnknownHealth(Model):
    current: int
    max: int
    band: Literal["healthy", "hurt", "wounded"]
    state: Literal["conscious", "unconscious", "dead"]


class UnknownSanity(Model):
    current: int
    max: int
    band: Literal["sane", "unstable", "going_mad"]
    state: Literal["in_control", "insane", "lost"]


class UnknownStatus(Status):
    health: UnknownHealth
    sanity: UnknownSanity


def status_of(sheet: UnknownSheet, house: UnknownHouseRules) -> UnknownStatus:
    condition, tone = _condition(sheet, house)
    return UnknownStatus(
        condition=condition,
        tone=tone,
        out=is_out(sheet),
        forfeit=SANITY.is_gone(sheet),
        dead=HEALTH.is_gone(sheet),
        gauges=(*(_gauge(sheet, each, house) for each in TRACKS.values()), *sheet.track_gauges()),
        due=tuple(due for track in TRACKS.values() for due in rolls_due(sheet, track, house)),
        health=UnknownHealth.model_validate(_standing(sheet, HEALTH, house)),
        sanity=UnknownSanity.model_validate(_standing(sheet, SANITY, house)),
    )


def _standing(sheet: UnknownSheet, track: Track, house: UnknownHouseRules) -> dict[str, int | str]:
    return {
        "current": track.current(sheet),
        "max": track.maximum(sheet),
        "band": track.band(sheet, house).name.lower().replace(" ", "_"),
        "state": track.state(sheet).lower().replace(" ", "_"),
    }


def _gauge(sheet: UnknownSheet, track: Track, house: UnknownHouseRules) -> Gauge:
    tone = track.band(sheet, house).tone
    return Gauge(label=track.name, value=track.current(sheet), most=track.maximum(sheet), tone=tone)


def _condition(sheet: UnknownSheet, house: UnknownHouseRules) -> tuple[str, Tone]:
    if HEALTH.is_gone(sheet):
        return "Dead", "bad"
    ills: dict[str, Tone] = {}
    for track in TRACKS.values():
        band, state = track.band(sheet, house), track.state(sheet)
        if state != track.up:
            ills[state.capitalize()] = "bad"
        elif band is not track.bands[0]:
            ills[band.name] = band.tone
    if not ills:
        return HEALTH.bands[0].name, "plain"
    return ", ".join(ills), "bad" if "bad" in ills.values() else "gold"


def rolls_due(sheet: UnknownSheet, track: Track, house: UnknownHouseRules) -> Iterator[Due]:
    fields = {"track": track.key}
    if hours := harm.hours_owed(sheet, track):
        label = f"Roll to {track.survive} ({counted(hours, 'hour')} at −1)"
        hint = _odds_in_words(harm.survival_roll(sheet, track, 0, house))
        yield Due(action=Endure.name, label=label, fields=fields, hint=hint)
    rallying = harm.rally_roll(sheet, track, house)
    if harm.may_rally(sheet, track) and not harm.why_hopeless(rallying):
        label = f"Roll to {track.rally}"
        yield Due(action=Wake.name, label=label, fields=fields, hint=_odds_in_words(rallying))


def _odds_in_words(prepared: PreparedRoll) -> str:
    dice = dice_count(prepared.dice) if prepared.dice > 0 else "A Chance roll"
    return (
        f"{dice}, needs {prepared.scoring.needed}: {percent(odds.succeeding(odds.alone(prepared)))}"
    )
