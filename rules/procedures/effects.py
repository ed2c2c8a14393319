"""A spell, a fall or a trap outside a fight.

It is played out in one move and waits for nobody, so one Undo takes it back. Its run is kept only
so that its card can still be amended and overruled."""

from abc import abstractmethod
from typing import Any, ClassVar, TypeVar
from uuid import UUID

from pydantic import Field

from rules.dice.rolls import UNLISTED, Preview
from rules.procedures.judging import Judgement
from rules.procedures.protocol import GameState, Procedure, View, Wait
from rules.sheets.actions import Action
from rules.sheets.sheet import CastMember, Sheet
from rules.values import limits
from rules.values.model import Model, Name
from rules.visibility import Permissions

S = TypeVar("S", bound=Sheet)
H = TypeVar("H", bound=Model)
T = TypeVar("T", bound=Model)

EFFECT_CARD = "effect-"
"""How the keys of its cards begin."""


class Cast(Action):
    """Its caster is the first of the run's cast."""

    name: ClassVar = "cast"
    title: ClassVar = "Cast a spell"
    spell: Name = Field(description="Its key or name.", json_schema_extra=UNLISTED)
    targets: tuple[UUID, ...] = Field((), max_length=limits.COMBATANTS, json_schema_extra=UNLISTED)


class Hazard(Action):
    """It befalls the whole of the run's cast."""

    name: ClassVar = "harm"
    title: ClassVar = "Harm"
    gm_only: ClassVar = True


class TakeBack(Action):
    """Take back all that it did and cost, with any Luck and rulings since. Later wounds stay."""

    name: ClassVar = "take_back"
    title: ClassVar = "Take it all back"
    gm_only: ClassVar = True


class KnownSpell(Model):
    key: str
    name: str
    effects: str
    description: str
    cost: str
    most_targets: int
    needs_target: bool
    ticks: dict[str, str]


class Effects(Procedure[T, S, H]):
    kind: ClassVar = "effect"
    opening = Action
    view_type = View
    casting: type[Cast]
    hazard: type[Hazard]

    @abstractmethod
    def spells(self, sheet: S, house: H) -> tuple[KnownSpell, ...]: ...

    @abstractmethod
    def preview_cast(self, who: CastMember[S], house: H, cast: Any) -> Preview:
        """The casting roll. It tells nothing of the targets."""

    @abstractmethod
    def ruling_for(
        self, game: GameState[T, S, H], judgement: Judgement, roll_key: str
    ) -> Action | None:
        """The move that judges one of its rolls anew, and works out again what followed."""

    def over(self, state: T) -> bool:
        return True

    def waiting(self, game: GameState[T, S, H]) -> tuple[Wait, ...]:
        return ()

    def shown(self, game: GameState[T, S, H], perms: Permissions) -> bool:
        """Players have its card in the log, and need no more."""
        return perms.gm
