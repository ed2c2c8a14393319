"""Play that takes several moves by several people, and can wait for days between them.

A tick ladder, a board and a call for a roll are all procedures. One service stores and drives them.
"""

from abc import ABC, abstractmethod
from collections.abc import Mapping
from dataclasses import dataclass, field
from operator import not_
from types import MappingProxyType
from typing import Any, ClassVar, Generic, TypeVar

from pydantic import Field

from rules.dice.rolls import Preview
from rules.dice.throwing import Dice
from rules.sheets.actions import Action, Line
from rules.sheets.sheet import CastMember, Sheet
from rules.values.model import Json, Model
from rules.values.refusals import BadInput, NotNow
from rules.visibility import Permissions

S = TypeVar("S", bound=Sheet)
H = TypeVar("H", bound=Model)
T = TypeVar("T", bound=Model)


@dataclass(frozen=True)
class GameState(Generic[T, S, H]):
    state: T
    cast: Mapping[str, CastMember[S]]
    """Those taking part. A deleted character is missing from it."""
    house: H
    token: str = ""
    """Unique to this move, even after an undo. New cards and rolls take their keys from it."""
    told: bool = True
    """False where nobody will read the move's lines, so that they needn't be written."""


@dataclass(frozen=True)
class MoveResult(Generic[T, S]):
    state: T
    lines: tuple[Line, ...] = ()
    sheets: Mapping[str, S] = field(default_factory=dict)
    """Those that changed."""
    redrawn: tuple[str, ...] = ()
    """Cards whose earlier lines these lines replace."""
    revealed: tuple[str, ...] = ()
    """Keys of rolls whose hidden difficulty is now released."""
    title: str = ""
    """What the move turned out to be, where its action's title would mislead."""


class Wait(Model):
    character: str | None = Field(description="Whose answer is due. Null is the GM's.")
    text: str


class Option(Model):
    value: str
    label: str


class Offer(Model):
    """An action that the viewer has now, with the fields that are already settled."""

    action: str
    label: str
    fields: Json = Field(default_factory=dict)
    asks: tuple[str, ...] = Field((), description="The fields that its form asks for.")
    options: dict[str, tuple[Option, ...]] = Field(
        default_factory=dict, description="For an asked field, what there is to pick from."
    )
    no_default: tuple[str, ...] = Field(
        (), exclude_if=not_, description="Asked fields whose first option is no likely pick."
    )
    preview: Preview | None = None
    hint: str = ""
    main: bool = Field(False, description="The likely next move.")
    minor: bool = Field(False, description="Seldom wanted, so a page may fold it away.")

    @classmethod
    def of(cls, move: type[Action], label: str = "", /, **fields: object) -> "Offer":
        return cls(action=move.name, label=label or move.title, fields=fields)


class View(Model):
    """A procedure as one viewer may see it. Each procedure adds its own fields."""

    headline: str
    over: bool = False
    waiting: tuple[Wait, ...] = ()
    offers: tuple[Offer, ...] = ()

    def all_offers(self) -> tuple[Offer, ...]:
        """With those that a procedure keeps in fields of its own."""
        return self.offers

    def actions(self) -> tuple[str, ...]:
        return tuple(dict.fromkeys(offer.action for offer in self.all_offers()))


class Procedure(ABC, Generic[T, S, H]):
    kind: ClassVar[str]
    """Names the template that draws its view."""
    state: type[T]
    opening: type[Model]
    """What starting one asks for, besides the cast."""
    view_type: type[View]
    moves: tuple[type[Action], ...]
    intercepts: Mapping[str, type[Action]] = MappingProxyType({})
    """Sheet actions that it rations, by name. For its members each is made as this move instead,
    which takes the same fields and `character`."""

    @abstractmethod
    def start(
        self,
        opening: Any,
        cast: Mapping[str, CastMember[S]],
        house: H,
        perms: Permissions,
        dice: Dice,
        token: str,
    ) -> MoveResult[T, S]: ...

    @abstractmethod
    def play(
        self, game: GameState[T, S, H], perms: Permissions, move: Any, dice: Dice
    ) -> MoveResult[T, S]:
        """Make a move or refuse it, in words that tell this viewer nothing hidden."""

    @abstractmethod
    def view(self, game: GameState[T, S, H], perms: Permissions) -> View: ...

    @abstractmethod
    def waiting(self, game: GameState[T, S, H]) -> tuple[Wait, ...]:
        """Whose answer is due, in words fit for that character's player."""

    @abstractmethod
    def over(self, state: T) -> bool: ...

    @abstractmethod
    def members(self, state: T) -> tuple[str, ...]:
        """The characters that the next game state's cast must hold."""

    def used_up(self, state: T, character: str) -> list[tuple[str, Json]]:
        """The intercepted sheet actions that this character can't repeat now, with their fields."""
        return []

    def shown(self, game: GameState[T, S, H], perms: Permissions) -> bool:
        """Whether this viewer may know that it exists at all."""
        return True

    def concealed(self, state: T) -> bool:
        """Whether it is still only the GM's plan, which nothing else at the table may heed."""
        return False

    def kept_hidden(self, state: T) -> tuple[str, ...]:
        """Those whose part in it stays a secret, even if they have come into sight since."""
        return ()

    def sync_cast(self, game: GameState[T, S, H], dice: Dice) -> MoveResult[T, S]:
        """Catch up with the cast: newcomers join, the missing leave, sheets have changed."""
        return MoveResult(game.state)

    def preview(self, game: GameState[T, S, H], perms: Permissions, move: Any) -> Preview:
        """The roll that a move would make, from what this viewer may know."""
        raise BadInput(f"“{move.title}” has no odds to show.")

    def amendments(
        self, game: GameState[T, S, H], perms: Permissions
    ) -> Mapping[str, tuple[str, ...]]:
        """By roll key, what this viewer may still do to a roll made here, such as spend Luck."""
        return {}

    def amend(
        self, game: GameState[T, S, H], perms: Permissions, name: str, roll_key: str, dice: Dice
    ) -> MoveResult[T, S]:
        raise NotNow("That roll is settled.")

    def roll_released(self, game: GameState[T, S, H], roll_key: str) -> MoveResult[T, S]:
        """The GM has released one of its rolls from the log."""
        return MoveResult(game.state)
