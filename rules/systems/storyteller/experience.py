from typing import ClassVar

from pydantic import Field

from rules.sheets.experience import Advance, Price, Prices, next_dot, up_to_the_highest
from rules.systems.storyteller.sheet import LISTED_ABILITIES, StorytellerSheet


class StorytellerPrices(Prices):
    """A dot costs its price times the rating that it rises from."""

    in_the_book: ClassVar = True

    attribute: Price = 4
    ability: Price = 2
    new_ability: Price = Field(3, title="New ability")
    willpower: Price = 1
    luck: Price = 2
    magic: Price = Field(7, title="Spellcasting, Faith")
    new_magic: Price = Field(10, title="Their first dot")

    def advances(self, sheet: StorytellerSheet) -> tuple[Advance, ...]:
        abilities = dict.fromkeys(LISTED_ABILITIES, 0) | sheet.abilities
        return up_to_the_highest(
            *(
                next_dot(name.title(), ("attributes", name), rating, self.attribute)
                for name, rating in sheet.attributes
            ),
            *(
                next_dot(name.title(), (name, "permanent"), points.permanent, getattr(self, name))
                for name, points in (("willpower", sheet.willpower), ("luck", sheet.luck))
            ),
            *(
                next_dot(name.title(), (name,), getattr(sheet, name), self.magic, self.new_magic)
                for name in ("spellcasting", "faith")
            ),
            *(self._ability(name, rating) for name, rating in sorted(abilities.items())),
        )

    def new_skill(self, name: str) -> Advance:
        return self._ability(name, 0)

    def _ability(self, name: str, rating: int) -> Advance:
        return next_dot(name, ("abilities", name), rating, self.ability, self.new_ability)
