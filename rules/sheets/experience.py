"""Buying dots with experience. No book gives prices, so every default is Tenfold's own."""

from abc import abstractmethod
from typing import Annotated, Any, ClassVar

from pydantic import Field

from rules.sheets.sheet import Sheet
from rules.sheets.template import by_name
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
        """Every trait that can still rise, as if there were no template."""

    @abstractmethod
    def new_skill(self, name: str) -> Advance: ...

    def on_offer(self, sheet: Sheet) -> tuple[Advance, ...]:
        """`advances` as the template names them, and its own traits at their own prices."""
        template, ratings = sheet.template, sheet.ratings()
        joined = {name: ratings[name] for name in sheet.joined_by_label()}
        as_rated = sheet.but(**{sheet.skills_field: sheet.own_skills | joined}) if joined else sheet
        elsewhere = {*template.hidden, *sheet.joined_by_label().values()}
        elsewhere |= {sheet.joined(each.name) or "" for each in template.traits.values()}
        built_in = (each for each in self.advances(as_rated) if each.trait not in elsewhere)
        added = (
            next_dot(each.name, ("traits", key), ratings[each.name], each.price, each.first_price)
            for key, each in by_name(template.traits)
            if ratings[each.name] < each.max
        )
        return (*(each.but(trait=template.label(each.trait)) for each in built_in), *added)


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
