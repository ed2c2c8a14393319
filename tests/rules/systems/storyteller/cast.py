"""Sheets and rolls as a player would describe them."""

from rules.systems.storyteller.system import SYSTEM
from rules.values.model import parse
from tests.rules.dice.scripted import scripted

BOOK = SYSTEM.house_rules()
CLASSIC = SYSTEM.house_rules(wound_penalties="classic")
PLATE = {"name": "Plate", "soak": 4, "penalty": 3}


def sheet(**fields):
    return parse(SYSTEM.sheet, fields)


def roll(who, shown, house=BOOK, **request):
    dice = scripted(shown)
    result = SYSTEM.roll(who, parse(SYSTEM.roll_request, request), house, dice)
    dice.finish()
    return result


def preview(who, house=BOOK, **request):
    return SYSTEM.preview(who, parse(SYSTEM.roll_request, request), house)
