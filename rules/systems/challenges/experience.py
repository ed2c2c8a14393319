from pydantic import Field

from rules.sheets.experience import Advance, Price, Prices, next_dot, up_to_the_highest
from rules.systems.challenges.sheet import ChallengesSheet
from rules.values.folding import sort_key


class ChallengesPrices(Prices):
    """A dot costs its price times the rating that it rises from. Willpower is not for sale."""

    skill: Price = 1
    first_dot: Price = Field(1, title="New Skill")

    def advances(self, sheet: ChallengesSheet) -> tuple[Advance, ...]:
        names = sorted(sheet.skills, key=sort_key)
        return up_to_the_highest(*(self._skill(name, sheet.skills[name]) for name in names))

    def new_skill(self, name: str) -> Advance:
        return self._skill(name, 0)

    def _skill(self, name: str, rating: int) -> Advance:
        return next_dot(name, ("skills", name), rating, self.skill, self.first_dot)
