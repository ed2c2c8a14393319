"""Any system's odds, laid out for comparison: as a histogram, a table, and by house rule."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Literal, get_args, get_origin

from pydantic import Field

from rules.dice.odds import at_least
from rules.dice.rolls import Chance, Odds
from rules.display.guide import OddsGuide, Spread
from rules.systems.protocol import Question
from rules.systems.registry import AnySystem
from rules.values.model import Model
from rules.values.refusals import BadInput

VISIBLE = 0.0005
"""A histogram leaves out the ends that are less likely than this."""


@dataclass(frozen=True)
class Bar:
    count: int
    exactly: float
    or_more: float
    height: float
    """As a percentage of the tallest."""
    enough: bool


@dataclass(frozen=True)
class Cell:
    success: float | None
    """None where there can be no such roll."""
    asked: bool


class Effect(Model):
    rule: str
    case: str
    chances: dict[str, float] = Field(description="The case's chance under each value of the rule.")


def odds_of(question: Question) -> Odds:
    odds = question.answer()
    assert isinstance(odds, Odds)
    return odds


def chances(odds: Odds, guide: OddsGuide) -> tuple[Chance, ...]:
    return tuple(
        Chance(outcome=outcome, tone=guide.tones[outcome], probability=probability)
        for outcome, probability in odds.outcomes.items()
    )


def success(odds: Odds, guide: OddsGuide) -> float:
    return sum(p for outcome, p in odds.outcomes.items() if guide.tones[outcome] == "good")


def histogram(spread: Spread) -> list[Bar]:
    odds = spread.chances
    likely = [count for count, chance in enumerate(odds) if chance >= VISIBLE]
    return [
        Bar(n, odds[n], at_least(odds, n), 100 * odds[n] / max(odds), n >= spread.enough)
        for n in range(likely[0], likely[-1] + 1)
    ]


def table(question: Question, guide: OddsGuide) -> list[tuple[int, list[Cell]]]:
    """The question's chance of success as the guide's two fields vary."""

    def cell(row: int, column: int) -> Cell:
        varied = question.but(**{guide.rows.field: row, guide.columns.field: column})
        try:
            return Cell(success(odds_of(varied), guide), varied == question)
        except BadInput:
            return Cell(None, asked=False)

    return [(row, [cell(row, col) for col in guide.columns.values]) for row in guide.rows.values]


def effects(system: AnySystem, house: Model) -> tuple[Effect, ...]:
    """Each house rule's sample case, with the other rules as they are in `house`."""
    samples = system.guide.samples if system.guide else {}
    return tuple(
        Effect(
            rule=rule,
            case=sample.text,
            chances={name: sample.chance(other) for name, other in _alternatives(house, rule)},
        )
        for rule, sample in samples.items()
    )


def _alternatives(house: Model, rule: str) -> Iterator[tuple[str, Model]]:
    """A switch has its values. Anything freer has its default, and what the GM made of it."""
    field = type(house).model_fields[rule]
    if get_origin(field.annotation) is Literal:
        yield from ((value, house.but(**{rule: value})) for value in get_args(field.annotation))
        return
    yield "default", house.but(**{rule: field.default})
    if getattr(house, rule) != field.default:
        yield "edited", house
