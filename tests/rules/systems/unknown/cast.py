"""Sheets in a line, and shorthand for rolling and acting with them."""

from rules.sheets.sheet import CastMember
from rules.systems.unknown.house import UnknownHouseRules
from rules.systems.unknown.sheet import UnknownAttributes, UnknownSheet
from rules.systems.unknown.system import SYSTEM
from rules.systems.unknown.tracks import TRACKS
from rules.values.model import parse
from tests.rules.dice.scripted import scripted

HOUSE = UnknownHouseRules()
ACTIONS = {action.name: action for action in SYSTEM.actions}


def sheet(*, health=None, sanity=None, **given):
    """Attributes by name, `health` and `sanity` as current values, and any other field."""
    attributes = {name: given.pop(name) for name in UnknownAttributes.model_fields if name in given}
    made = parse(UnknownSheet, {"attributes": attributes, **given})
    for key, value in (("health", health), ("sanity", sanity)):
        if value is not None:
            made = TRACKS[key].changed(made, damage=TRACKS[key].maximum(made) - value)
    return made


def down(made, track="health"):
    return TRACKS[track].changed(made, down=True)


def status(made, **house):
    return SYSTEM.status(made, UnknownHouseRules(**house))


def roll(made, script="", house=HOUSE, **request):
    source = scripted(script)
    rolled = SYSTEM.roll(made, parse(SYSTEM.roll_request, request), house, source)[1]
    source.finish()
    return rolled


def preview(made, house=HOUSE, **request):
    return SYSTEM.preview(made, parse(SYSTEM.roll_request, request), house)


def act(made, action, dice="", house=HOUSE, **fields):
    source = scripted(dice)
    done = parse(ACTIONS[action], fields).apply(CastMember("wren", "Wren", made), house, source)
    source.finish()
    return done


def rolls_of(done):
    return [line.roll for line in done.lines if line.roll]
