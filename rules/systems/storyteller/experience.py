from typing import Annotated

from pydantic import Field

from rules.sheets.experience import Advance, Prices
from rules.systems.storyteller.sheet import LISTED_ABILITIES, StorytellerSheet
from rules.values.model import Path

Price = Annotated[int, Field(ge=0, le=100)]
HIGHEST = 10


class StorytellerPrices(Prices):
    """A dot costs its price times the rating that it rises from."""

    attribute: Price = 4
    ability: Price = 2
    new_ability: Price = Field(3, title="New ability")
    willpower: Price = 1
    luck: Price = 2
    magic: Price = Field(7, title="Spellcasting, Faith")
    new_magic: Price = Field(10, title="Their first dot")

    def advances(self, sheet: StorytellerSheet) -> tuple[Advance, ...]:
        abilities = dict.fromkeys(LISTED_ABILITIES, 0) | sheet.abilities
        advances = (
            *(
                _next_dot(name.title(), ("attributes", name), rating, self.attribute)
                for name, rating in sheet.attributes
            ),
            *(
                _next_dot(name.title(), (name, "permanent"), points.permanent, getattr(self, name))
                for name, points in (("willpower", sheet.willpower), ("luck", sheet.luck))
            ),
            *(
                _next_dot(name.title(), (name,), getattr(sheet, name), self.magic, self.new_magic)
                for name in ("spellcasting", "faith")
            ),
            *(self._ability(name, rating) for name, rating in sorted(abilities.items())),
        )
        return tuple(advance for advance in advances if advance.to <= HIGHEST)

    def new_skill(self, name: str) -> Advance:
        return self._ability(name, 0)

    def _ability(self, name: str, rating: int) -> Advance:
        return _next_dot(name, ("abilities", name), rating, self.ability, self.new_ability)


def _next_dot(trait: str, path: Path, rating: int, price: int, first: int | None = None) -> Advance:
    """A first dot with no price of its own costs the same as the second, so that none is free."""
    if rating:
        cost, why = price * rating, f"{price} × {rating}"
    else:
        cost, why = price if first is None else first, "a first dot"
    return Advance(trait=trait, path=path, to=rating + 1, cost=cost, why=why)
