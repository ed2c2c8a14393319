"""The creation guide: what a new character has spent. It advises, and never blocks."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from rules.systems.storyteller.sheet import (
    ABILITIES,
    ATTRIBUTES,
    LISTED_ABILITIES,
    StorytellerSheet,
)
from rules.values.folding import folded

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


def _dots(sheet: StorytellerSheet, group: str, built_in: Iterable[str] = (), free: int = 0) -> int:
    """`free` dots come with each built-in trait."""
    ratings, template = sheet.ratings(), sheet.template
    shown = (name for name in built_in if name not in template.hidden)
    added = (trait for trait in template.traits.values() if folded(trait.group) == folded(group))
    return sum(max(0, ratings[n] - free) for n in shown) + sum(ratings[each.name] for each in added)


def attribute_budgets(sheet: StorytellerSheet) -> tuple[Budget, ...]:
    spent = {group: _dots(sheet, group, names, free=1) for group, names in ATTRIBUTES.items()}
    return _ranked(spent, sheet.template.budget.attributes)


def ability_budgets(sheet: StorytellerSheet) -> tuple[Budget, ...]:
    """A player's own abilities belong to no group, so their dots go wherever there is room."""
    spent = {group: _dots(sheet, group, names) for group, names in ABILITIES.items()}
    placed_elsewhere = {*LISTED_ABILITIES, *(each.name for each in sheet.template.traits.values())}
    ratings = sheet.ratings()
    own = sum(ratings.get(name, 0) for name in sheet.abilities.keys() - placed_elsewhere)
    budgets = []
    for budget in _ranked(spent, sheet.template.budget.abilities):
        placed = min(own, budget.left)
        own -= placed
        budgets.append(Budget(budget.group, budget.spent + placed, budget.allowed))
    return (*budgets, Budget("Your own", own, 0)) if own else tuple(budgets)


def _purchases(sheet: StorytellerSheet) -> Iterator[tuple[str, int, int]]:
    """What free points buy: its name, the price of a dot, and the dots bought."""
    template = sheet.template
    bought = {
        "attribute": sum(budget.over for budget in attribute_budgets(sheet)),
        "ability": sum(budget.over for budget in ability_budgets(sheet)),
        "Willpower": max(0, sheet.willpower.permanent - 1),
        "Luck": max(0, sheet.luck.permanent - 1),
        "Spellcasting": sheet.spellcasting,
        "Faith": sheet.faith,
    }
    for kind, dots in bought.items():
        if kind not in template.hidden:
            yield template.label(kind), PRICES[kind], dots
    for group, budget in template.budget.groups.items():
        if group in template.groups() and group not in ATTRIBUTES | ABILITIES:
            yield group, budget.price, max(0, _dots(sheet, group) - budget.dots)


def prices(sheet: StorytellerSheet) -> dict[str, int]:
    return {kind: price for kind, price, _ in _purchases(sheet)}


def free_points(sheet: StorytellerSheet) -> Budget:
    spent = sum(price * dots for _, price, dots in _purchases(sheet))
    return Budget("Free points", spent, sheet.template.budget.free_points)


def _ranked(spent: dict[str, int], allowances: tuple[int, ...]) -> tuple[Budget, ...]:
    """The largest allowance goes to the group with the most dots, which costs the fewest points."""
    groups = sorted(spent, key=lambda group: -spent[group])
    return tuple(
        Budget(group, spent[group], allowed)
        for group, allowed in zip(groups, sorted(allowances, reverse=True), strict=True)
    )
