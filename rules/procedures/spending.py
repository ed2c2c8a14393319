"""Paying for a move from the template's tracks."""

from collections.abc import Iterable, Mapping
from dataclasses import replace
from typing import Any, TypeVar

from rules.procedures.protocol import GameState, MoveResult, Option
from rules.sheets.actions import Line
from rules.sheets.pools import cost_in_words, paid, ticks
from rules.sheets.sheet import CastMember, Sheet
from rules.values.words import listed

R = TypeVar("R", bound=MoveResult[Any, Any])


def spending_line(who: CastMember[Any], spend: Mapping[str, int], card: str = "") -> Line:
    cost = listed(cost_in_words(who.sheet, spend))
    return Line(f"{who.name} spends {cost}.", who.id, vague="", tone="gold", card=card)


def paid_for(
    result: R, game: GameState[Any, Any, Any], payers: Iterable[str], spend: Mapping[str, int]
) -> R:
    """Charged once the move has passed, so that a refusal tells of no sheet but the mover's own."""
    if not spend:
        return result
    sheets, lines = dict(result.sheets), []
    for who in (game.cast[key] for key in dict.fromkeys(payers)):
        sheet = paid(sheets.get(who.id, who.sheet), spend)
        if any(spend.values()):
            sheets[who.id] = sheet
            lines.append(spending_line(who, spend))
    return replace(result, sheets=sheets, lines=(*lines, *result.lines))


def roller_options(sheet: Sheet) -> dict[str, tuple[Option, ...]]:
    """For an offer: what this sheet can tick, and spend."""
    pools = {key: track.name for key, track in sheet.template.pools.items()}
    return {
        field: tuple(Option(value=value, label=label) for value, label in options.items())
        for field, options in (("using", ticks(sheet)), ("spend", pools))
    }


def worth_asking(sheet: Sheet, fields: Iterable[str]) -> tuple[str, ...]:
    return tuple(name for name in fields if name != "spend" or sheet.template.pools)
