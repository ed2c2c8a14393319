from pydantic import Field

from rules.sheets.experience import Advance, Price, Prices, next_dot, up_to_the_highest
from rules.systems.unknown.attributes import ATTRIBUTES
from rules.systems.unknown.sheet import UnknownSheet
from rules.values.folding import sort_key


class UnknownPrices(Prices):
    """A dot costs its price times the rating that it rises from, without temporary modifiers."""

    attribute: Price = 4
    skill: Price = 2
    first_dot: Price = Field(3, title="New skill")

    def advances(self, sheet: UnknownSheet) -> tuple[Advance, ...]:
        return up_to_the_highest(
            *(
                next_dot(name, ("attributes", attribute.key), sheet.base(name), self.attribute)
                for name, attribute in ATTRIBUTES.items()
            ),
            *(self._skill(name, sheet.skills[name]) for name in sorted(sheet.skills, key=sort_key)),
        )

    def new_skill(self, name: str) -> Advance:
        return self._skill(name, 0)

    def _skill(self, name: str, rating: int) -> Advance:
        return next_dot(name, ("skills", name), rating, self.skill, self.first_dot)
