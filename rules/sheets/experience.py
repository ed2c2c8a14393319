"""Buying dots with experience. No book gives prices, so every default is Tenfold's own."""

from abc import abstractmethod
from typing import Annotated, Any, ClassVar

from pydantic import Field

from rules.values.model import Model, Path
from rules.values.words import counted

Price = Annotated[int, Field(ge=0, le=100)]
HIGHEST = 10


class Advance(Model):
    """The next dot in a trait, and its price."""

    trait: str
    path: Path
    to: int
    cost: int
    why: str


class Prices(Model):
    """A system's price list. Its fields are what the GM edits."""

    in_the_book: ClassVar[bool] = False
    """If not, a player's sheet says nothing of experience until the GM awards some."""

    @abstractmethod
    def advances(self, sheet: Any) -> tuple[Advance, ...]:
        """Every trait that can still rise."""

    @abstractmethod
    def new_skill(self, name: str) -> Advance: ...


def next_dot(trait: str, path: Path, rating: int, price: int, first: int | None = None) -> Advance:
    """A first dot with no price of its own costs the same as the second, so that none is free."""
    if rating:
        dots = f"each of the {rating} dots" if rating > 1 else "the one dot"
        cost, why = price * rating, f"{counted(price, 'point')} for {dots} it has"
    else:
        cost, why = price if first is None else first, "a first dot"
    return Advance(trait=trait, path=path, to=rating + 1, cost=cost, why=why)


def up_to_the_highest(*advances: Advance) -> tuple[Advance, ...]:
    return tuple(advance for advance in advances if advance.to <= HIGHEST)
