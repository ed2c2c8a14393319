"""What a rule system provides. Code outside its package knows a system only through this."""

from abc import ABC, abstractmethod
from collections.abc import Mapping
from dataclasses import dataclass
from types import MappingProxyType
from typing import Any, ClassVar, Generic, TypeVar

from rules.dice.notation.dialect import Dialect
from rules.dice.rolls import Mark, PartialResult, Preview, Question, RollRequest, RollResult
from rules.dice.throwing import Dice
from rules.display.charts import OddsGuide
from rules.display.layout import Section
from rules.procedures.protocol import Procedure
from rules.sheets.actions import SheetAction
from rules.sheets.experience import Prices
from rules.sheets.sheet import Sheet, Status
from rules.values.model import Json, Model, merged, parse
from rules.values.refusals import NotNow

S = TypeVar("S", bound=Sheet)
H = TypeVar("H", bound=Model)
R = TypeVar("R", bound=RollRequest)


class Catalogue(Model):
    """A campaign's lists of things to put on a sheet. Its defaults are the starting lists."""


class StatBlock(Model):
    """The few numbers that make a foe."""

    @abstractmethod
    def to_sheet(self) -> Sheet: ...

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
    encounter: Procedure[Any, S, H] | None = None
    call: Procedure[Any, S, H] | None = None
    """How the GM asks for a test, if a plain request for a roll won't do."""
    starters: Mapping[str, StatBlock] = MappingProxyType({})
    reference: tuple[Rule, ...] = ()
    guide: OddsGuide | None = None
    dialect: Dialect = Dialect()

    @abstractmethod
    def traits(self, sheet: S) -> Mapping[str, int]: ...

    @abstractmethod
    def status(self, sheet: S, house: H) -> Status: ...

    @abstractmethod
    def layout(self, sheet: S, house: H) -> tuple[Section, ...]: ...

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
        return parse(self.sheet, merged(sheet.stored(), patch), within="sheet")

    def partial_result(self, roll: RollResult) -> PartialResult:
        return PartialResult()

    def may_amend(self, sheet: S, roll: RollResult) -> tuple[str, ...]:
        """The amendments open on a roll. They must not hint at a hidden difficulty."""
        return ()

    def amend(self, name: str, sheet: S, roll: RollResult) -> tuple[S, RollResult]:
        raise NotNow(f"{self.name} has no such way to change a roll.")
