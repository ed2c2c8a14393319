"""Any system's odds, laid out for comparison: as a histogram, a grid, and by house rule."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, Literal, get_args, get_origin

from pydantic import Field

from rules.dice.odds import Distribution, at_least
from rules.dice.rolls import Chance, Odds, Question
from rules.values.model import Json, Model, Tone
from rules.values.refusals import BadInput


@dataclass(frozen=True)
class Axis:
    """A field of the odds question, and the values that a table runs through."""

    field: str
    values: Sequence[int]


@dataclass(frozen=True)
class Sample:
    """A case that shows what a house rule does: its chance under any set of house rules."""

    text: str
    chance: Callable[[Any], float]


@dataclass(frozen=True)
class Spread:
    """What a histogram shows: the chances of a count, and how much of it is enough."""

    title: str
    chances: Distribution
    enough: int


@dataclass(frozen=True)
class OddsGuide:
    opening: Json
    """The question that the odds page starts with."""
    rows: Axis
    columns: Axis
    tones: Mapping[Any, Tone]
    """Of each outcome. The good ones together are the chance of success."""
    spread: Callable[[Any], Spread]
    """Of an odds question."""
    samples: Mapping[str, Sample] = field(default_factory=dict)
    """By house rule. One that changes no odds has none."""
    asked_rules: tuple[str, ...] = ()
    """The house rules that bear on an odds question."""
    aim: str = "to succeed"
    counts: str = "successes"
    """What the answer's mean is of."""
    attack: "WholeAttack | None" = None


@dataclass(frozen=True)
class WholeAttack:
    """A second question for the odds page, from the swing to the wounds."""

    question: type[Question]
    guide: OddsGuide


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


def odds_grid(question: Question, guide: OddsGuide) -> list[tuple[int, list[Cell]]]:
    """The question's chance of success as the guide's two fields vary."""

    def cell(row: int, column: int) -> Cell:
        varied = question.but(**{guide.rows.field: row, guide.columns.field: column})
        try:
            return Cell(success(odds_of(varied), guide), varied == question)
        except BadInput:
            return Cell(None, asked=False)

    return [(row, [cell(row, col) for col in guide.columns.values]) for row in guide.rows.values]


def effects(guide: OddsGuide | None, house: Model) -> tuple[Effect, ...]:
    """Each house rule's sample case, with the other rules as they are in `house`."""
    samples = guide.samples if guide else {}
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
