"""The creation guide: what a new character has spent. It advises, and never blocks."""

from dataclasses import dataclass

from rules.systems.storyteller.sheet import (
    ABILITIES,
    ATTRIBUTES,
    LISTED_ABILITIES,
    StorytellerSheet,
)

ATTRIBUTE_DOTS = (6, 4, 3)
ABILITY_DOTS = (11, 7, 4)
FREE_POINTS = 15
PRICES = {"attribute": 5, "ability": 2, "Willpower": 2, "Luck": 2, "Spellcasting": 7, "Faith": 7}


@dataclass(frozen=True)
class Budget:
    group: str
    spent: int
    allowed: int

    @property
    def left(self) -> int:
        return max(0, self.allowed - self.spent)

    @property
    def over(self) -> int:
        return max(0, self.spent - self.allowed)


def attribute_budgets(sheet: StorytellerSheet) -> tuple[Budget, ...]:
    ratings = sheet.ratings()
    spent = {
        group: sum(max(0, ratings[name] - 1) for name in names)
        for group, names in ATTRIBUTES.items()
    }
    return _ranked(spent, ATTRIBUTE_DOTS)


def ability_budgets(sheet: StorytellerSheet) -> tuple[Budget, ...]:
    """A player's own abilities belong to no group, so their dots go wherever there is room."""
    ratings = sheet.ratings()
    spent = {group: sum(ratings[name] for name in names) for group, names in ABILITIES.items()}
    own = sum(dots for name, dots in sheet.abilities.items() if name not in LISTED_ABILITIES)
    budgets = []
    for budget in _ranked(spent, ABILITY_DOTS):
        placed = min(own, budget.left)
        own -= placed
        budgets.append(Budget(budget.group, budget.spent + placed, budget.allowed))
    return (*budgets, Budget("Your own", own, 0)) if own else tuple(budgets)


def free_points(sheet: StorytellerSheet) -> Budget:
    bought = {
        "attribute": sum(budget.over for budget in attribute_budgets(sheet)),
        "ability": sum(budget.over for budget in ability_budgets(sheet)),
        "Willpower": max(0, sheet.willpower.permanent - 1),
        "Luck": max(0, sheet.luck.permanent - 1),
        "Spellcasting": sheet.spellcasting,
        "Faith": sheet.faith,
    }
    spent = sum(PRICES[kind] * dots for kind, dots in bought.items())
    return Budget("Free points", spent, FREE_POINTS)


def _ranked(spent: dict[str, int], allowances: tuple[int, ...]) -> tuple[Budget, ...]:
    """The largest allowance goes to the group with the most dots, which costs the fewest points."""
    groups = sorted(spent, key=lambda group: -spent[group])
    return tuple(
        Budget(group, spent[group], allowed)
        for group, allowed in zip(groups, allowances, strict=True)
    )
