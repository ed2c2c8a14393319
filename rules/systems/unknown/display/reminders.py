"""The rules that no roll enforces, in words for the moment at which they apply."""

from collections.abc import Iterator

from rules.systems.unknown.attributes import ATTRIBUTES, Attribute
from rules.systems.unknown.house import UnknownHouseRules
from rules.systems.unknown.sheet import UnknownSheet
from rules.systems.unknown.tracks import FLOOR, SANITY, UNSTEADY, Track, is_out

NEED_NAMES = {0: "routine", 1: "everyday", 3: "expert", 5: "daunting", 7: "all but impossible"}


def spent_attributes(sheet: UnknownSheet) -> list[Attribute]:
    return [each for each in ATTRIBUTES.values() if not sheet.rating(each.name)]


def at_zero(attribute: Attribute) -> str:
    return f"{attribute.name} 0. {attribute.at_zero}"


def unsteady(track: Track) -> str:
    return f"Any {track.blow} now means {track.down}, even for no damage."


def at_the_floor(track: Track) -> str:
    return f"At −1, each {track.blow} and each {track.hour} takes a {track.attribute} roll."


def is_insane(sheet: UnknownSheet) -> bool:
    return SANITY.state(sheet) == SANITY.down


def goals(sheet: UnknownSheet) -> str:
    return f"{sheet.virtue or 'Virtue'} and {sheet.vice or 'Vice'}"


def only_goals(sheet: UnknownSheet) -> str:
    return f"{goals(sheet)} are now the only goals. They give nothing, and can't be resisted."


def of_track(sheet: UnknownSheet, track: Track, house: UnknownHouseRules) -> Iterator[str]:
    """All that holds for as long as this track stays as it is."""
    if track is SANITY and track.is_gone(sheet):
        yield "From now on the GM plays this character."
    if sheet.minion or track.is_gone(sheet):
        return
    band, value = track.band(sheet, house), track.current(sheet)
    if band.cost and not is_out(sheet):
        yield f"Rolls take {band.cost}. {band.reminder}"
    if not track.is_down(sheet):
        if value <= UNSTEADY:
            yield unsteady(track)
    else:
        if track is SANITY:
            yield only_goals(sheet)
        if value < 1:
            yield no_way_back(track)
    if value == FLOOR:
        yield at_the_floor(track)


def no_way_back(track: Track) -> str:
    return f"There is no roll to {track.rally} until {track.name} is 1 or more."
