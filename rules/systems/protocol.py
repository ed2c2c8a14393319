"""What a rule system provides. Code outside its package knows a system only through this."""

from abc import ABC, abstractmethod
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from types import MappingProxyType
from typing import Any, ClassVar, Generic, TypeVar

from pydantic import Field

from rules.dice.notation.dialect import Dialect
from rules.dice.rolls import (
    Fortune,
    Mark,
    PartialResult,
    Preview,
    Question,
    RollRequest,
    RollResult,
)
from rules.dice.throwing import Dice
from rules.display.charts import OddsGuide
from rules.display.layout import Section
from rules.display.sections import holds_traits, whole_sheet
from rules.procedures.contests import ContestRules
from rules.procedures.effects import Effects
from rules.procedures.judging import Judgement
from rules.procedures.protocol import Procedure
from rules.procedures.resisting import Resistance
from rules.sheets.actions import SheetAction
from rules.sheets.editing import check_trait_uses, fitted_patch, within_template
from rules.sheets.experience import Prices
from rules.sheets.pools import cost_in_words, paid
from rules.sheets.sheet import Sheet, Status
from rules.sheets.template import Amount, SheetTemplate
from rules.values import limits
from rules.values.model import Json, Key, Model, merged, parse
from rules.values.refusals import NotNow

S = TypeVar("S", bound=Sheet)
H = TypeVar("H", bound=Model)
R = TypeVar("R", bound=RollRequest)


class Catalogue(Model):
    """A campaign's lists of things to put on a sheet. Its defaults are the books' lists."""


class StatBlock(Model):
    """The few numbers that make a foe."""

    traits: dict[Key, Amount] = Field(
        default_factory=dict,
        max_length=limits.ENTRIES,
        description="Ratings by the id of a trait in the campaign's template.",
        json_schema_extra={"x-each": "traits"},
    )

    @abstractmethod
    def to_sheet(self) -> Sheet:
        """Without `traits`, which `System.sheet_of` adds."""

    @classmethod
    def values_of(cls, sheet: Any) -> Json:
        """The way back, for a table: the fields that come nearest to this sheet, one to a cell."""
        return {}


@dataclass(frozen=True)
class Rule:
    """A paragraph of the rules reference. Terms and outcomes link to it by `slug`."""

    slug: str
    title: str
    text: str
    ours: str = ""
    """Our ruling, where the book is silent or can be read two ways."""


@dataclass(frozen=True)
class Amendment:
    """Something a player may do to a roll after seeing it."""

    name: str
    label: str
    die: Mark
    """It is spent on a die with this mark."""


@dataclass(frozen=True)
class SuppliedTemplate:
    title: str
    summary: str
    template: SheetTemplate


class System(ABC, Generic[S, H, R]):
    key: ClassVar[str]
    name: ClassVar[str]
    summary: ClassVar[str]

    sheet: type[S]
    house_rules: type[H]
    roll_request: type[R]
    status_type: type[Status] = Status
    score_question: type[Question]
    odds_question: type[Question]
    stat_block: type[StatBlock]
    catalogue: type[Catalogue] = Catalogue
    prices: type[Prices] | None = None

    shared: frozenset[str]
    """The sheet's fields that other players read. One that isn't listed stays private."""
    gms_fields: frozenset[str] = frozenset()
    """The sheet's fields that its player can't change."""
    difficulty_field: str = "difficulty"
    """The roll field that a GM can hide."""
    rival_fields: tuple[str, ...] = ()
    """Called fields that take the difficulty's place when set, and are hidden as it is."""
    called_fields: tuple[str, ...] = ()
    """Further roll fields that the GM settles in asking for a roll. The rest are the roller's."""
    actions: tuple[type[SheetAction], ...] = ()
    harm: type[SheetAction] | None = None
    """The one of `actions` that a GM attaches to a post to deal damage."""
    amendments: tuple[Amendment, ...] = ()
    contests: ContestRules | None = None
    """With these, a call for a roll can be a contest, a long task or a group roll."""
    resistance: Resistance | None = None
    judgement: type[Judgement] | None = None
    """How the GM judges the same dice anew."""
    left_to_the_gm: Mapping[str, bool] = MappingProxyType({})
    """The roll fields that pages add, so that a roll with no need set waits for a verdict."""
    encounter: Procedure[Any, S, H] | None = None
    call: Procedure[Any, S, H] | None = None
    """How the GM asks for a test, if a plain request for a roll won't do."""
    effects: Effects[Any, S, H] | None = None
    """Spells and rolled harm outside a fight."""
    supplied: Catalogue | None = None
    """A new campaign's catalogue, if that has more than the books' lists."""
    starters: Mapping[str, StatBlock] = MappingProxyType({})
    reference: tuple[Rule, ...] = ()
    guide: OddsGuide | None = None
    dialect: Dialect = Dialect()
    bears_on: str = "pools"
    """What a modifier's dice are added to."""
    unrolled: tuple[str, ...] = ()
    """Built-in traits that are in no pool, and that a template may still rename or hide."""
    ranked_budget: bool = False
    """Whether its creation guide counts attributes, abilities and free points."""
    templates: Mapping[str, SuppliedTemplate] = MappingProxyType({})

    def traits(self, sheet: S) -> Mapping[str, int]:
        """As pages name them."""
        return sheet.labelled()

    def typed_names(self, sheet: S) -> list[str]:
        """What a typed roll may name: a renamed trait goes by its old name too."""
        shown, labels = self.traits(sheet), sheet.template.labels
        return [*shown, *(old for old, new in labels.items() if new in shown and old not in shown)]

    @cached_property
    def built_in(self) -> tuple[str, ...]:
        return (*self.sheet().system_ratings(), *self.unrolled)

    @cached_property
    def groups(self) -> tuple[str, ...]:
        """The headings under which it has traits."""
        sections = self.layout(self.sheet(), self.house_rules())
        return tuple(section.title for section in sections if holds_traits(section))

    def sections(self, sheet: S, house: H) -> tuple[Section, ...]:
        return whole_sheet(self.layout(sheet, house), sheet, self.bears_on)

    def roll_and_pay(self, sheet: S, request: R, house: H, dice: Dice) -> tuple[S, RollResult]:
        """`roll`, with what it spends of the template's tracks."""
        sheet, rolled = self.roll(paid(sheet, request.spend), request, house, dice)
        cost = cost_in_words(sheet, request.spend)
        return sheet, rolled.but(spent=(*rolled.spent, *cost)) if cost else rolled

    def priced_preview(self, sheet: S, request: R, house: H) -> Preview:
        """`preview`, with a warning if the tracks can't pay for it."""
        preview = self.preview(sheet, request, house)
        try:
            paid(sheet, request.spend)
        except NotNow as refusal:
            return preview.but(warning=refusal.message)
        return preview

    def without_difficulty(self, asked: Json) -> Json:
        """A roll's fields less all that hiding its difficulty hides, for a player's preview."""
        hidden = (self.difficulty_field, *self.rival_fields, *self.left_to_the_gm)
        return {name: value for name, value in asked.items() if name not in hidden}

    def new_catalogue(self) -> Json:
        return self.supplied.stored() if self.supplied else {}

    def read_sheet(self, values: Json, template: SheetTemplate) -> S:
        """One that is stored, or projected from a stored one."""
        return self.sheet.model_validate(values).under(template)

    def new_sheet(self, values: Json, template: SheetTemplate) -> S:
        """From outside. Its saved rolls and modifiers may name skills that are yet to come."""
        sheet = parse(self.sheet, merged({}, values), within="sheet").under(template)
        return within_template(self.sheet().under(template), sheet)

    def sheet_of(self, block: StatBlock, template: SheetTemplate) -> S:
        traits = {key: rating for key, rating in block.traits.items() if rating}
        return self.new_sheet(block.to_sheet().stored() | {"traits": traits}, template)

    @abstractmethod
    def status(self, sheet: S, house: H) -> Status: ...

    @abstractmethod
    def layout(self, sheet: S, house: H) -> tuple[Section, ...]:
        """Its own sections. Pages draw `sections`."""

    @abstractmethod
    def preview(self, sheet: S, request: R, house: H) -> Preview: ...

    @abstractmethod
    def roll(self, sheet: S, request: R, house: H, dice: Dice) -> tuple[S, RollResult]:
        """The roll, and the sheet after paying for it."""

    def summarise(self, sheet: S) -> str:
        """A foe in one line, for the bestiary: by default, its highest ratings."""
        best = sorted(self.traits(sheet).items(), key=lambda trait: -trait[1])[:6]
        return ", ".join(f"{name} {rating}" for name, rating in best if rating)

    def revise(self, sheet: S, patch: Json) -> S:
        """Apply an edit, along with whatever must follow from it."""
        values = merged(sheet.stored(), fitted_patch(sheet, patch))
        revised = parse(self.sheet, values, within="sheet").under(sheet.template)
        check_trait_uses(sheet, revised)
        return within_template(sheet, revised)

    def partial_result(self, roll: RollResult) -> PartialResult:
        return PartialResult()

    def fortune(self, roll: RollResult) -> Fortune | None:
        """For a roll that it judged itself. None if that had no odds."""
        return None

    def is_a_defence(self, roll_key: str) -> bool:
        """Its worth depends on the roll that it answers, so its own verdict says too little."""
        return False

    def may_amend(self, sheet: S, roll: RollResult) -> tuple[str, ...]:
        """The amendments open on a roll. They must not hint at a hidden difficulty."""
        return ()

    def amend(self, name: str, sheet: S, roll: RollResult) -> tuple[S, RollResult]:
        raise NotNow(f"{self.name} has no such way to change a roll.")
