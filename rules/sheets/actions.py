"""What someone asks to do, and the account of what came of it."""

from abc import abstractmethod
from dataclasses import dataclass
from typing import Any, ClassVar, Generic, Literal, TypeVar

from pydantic import Field

from rules.dice.rolls import UNLISTED, Preview, RollResult
from rules.dice.throwing import Dice
from rules.sheets.sheet import CastMember, Sheet
from rules.sheets.template import SheetTemplate
from rules.values.model import Json, Model, Tone
from rules.values.refusals import BadInput

S = TypeVar("S", bound=Sheet)
VisibilityName = Literal["public", "gm", "blind", "secret"]
"""Who sees a roll, the widest first."""


class Action(Model):
    """Its docstring is its description in the API. Real dice go in `faces` or `*_faces`."""

    name: ClassVar[str]
    title: ClassVar[str]
    gm_only: ClassVar[bool] = False
    confirm: ClassVar[str] = ""
    """A question to ask first."""
    has_odds: ClassVar[bool] = False
    """It can be previewed, so its form shows odds as it is filled in."""
    keeps_step: ClassVar[bool] = False
    """Several people may make such moves side by side, so one doesn't make the others stale."""
    continues: ClassVar[bool] = False
    """It carries on an earlier move, as a defence does an attack. One Undo takes both back."""


def before_the_dice(fields: Json) -> Json:
    """A form's fields for its odds, which neither half-typed dice nor a stale step take away."""
    return {k: v for k, v in fields.items() if k != "step" and not k.endswith("faces")}


def has_real_dice(request: Model) -> bool:
    return any(name.endswith("faces") and value for name, value in request)


@dataclass(frozen=True)
class Line:
    """One thing that happened. The rules say whom it concerns; the campaign decides who reads it.

    A line that names a hidden character, in `about` or `naming`, reaches only the GM.
    """

    text: str
    about: str | None = None
    naming: tuple[str, ...] = ()
    vague: str | None = None
    """What players read instead if `about` is a closed NPC. Empty tells them nothing."""
    gm_only: bool = False
    private: bool = False
    """For the GM and the player of `about`."""
    tone: Tone = "plain"
    roll: RollResult | None = None
    """Made by `about`. The text is then its short caption, as in 'Damage'."""
    roll_key: str = ""
    """Names a roll for good, so that a later line can judge it anew. Build it from a token."""
    hidden_difficulty: bool = False
    reveals: bool = False
    """It tells what was hidden, so it is the GM's alone again once it is undone."""
    sums_up_rolls: bool = False
    """It follows from all the rolls of its run, so it is the GM's alone if one is redacted."""
    card: str = ""
    """Lines with one card are drawn together, across moves. The first is its heading."""


@dataclass(frozen=True)
class Done(Generic[S]):
    sheet: S
    lines: tuple[Line, ...]


class SheetAction(Action):
    """Something that one character does or suffers, outside any encounter."""

    party: ClassVar[tuple[tuple[str, dict[str, Any]], ...]] = ()
    """Labels and fields with which the GM applies it to the whole party."""
    party_asks: ClassVar[tuple[str, ...]] = ()
    """The fields that the GM fills in each time."""
    rolls: ClassVar[bool] = False

    @classmethod
    def party_orders(cls, template: SheetTemplate) -> tuple[tuple[str, dict[str, Any]], ...]:
        """`party`, as a campaign with this template offers it."""
        return cls.party

    @abstractmethod
    def apply(self, who: CastMember[Any], house: Any, dice: Dice) -> Done[Any]: ...

    def preview(self, who: CastMember[Any], house: Any) -> Preview:
        """The roll that it would make. An action that overrides this sets `has_odds`."""
        raise BadInput(f"“{self.title}” has no odds to show.")


class RollingAction(SheetAction):
    """One that may roll, and so can be kept from the table as any roll can."""

    rolls: ClassVar[bool] = True
    has_odds: ClassVar[bool] = True
    visibility: VisibilityName = Field("public", title="Who sees it", json_schema_extra=UNLISTED)
