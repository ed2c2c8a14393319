"""The pools of a fight: a sheet's dice, less what several actions cost."""

from typing import Literal

from rules.dice.rolls import Term, total
from rules.sheets.derived import per_sheet
from rules.systems.storyteller.fight.state import Pool
from rules.systems.storyteller.gear import BRAWL, Spell, Weapon
from rules.systems.storyteller.house import StorytellerHouseRules
from rules.systems.storyteller.rolls.pools import trait_pool
from rules.systems.storyteller.sheet import StorytellerSheet
from rules.values import limits

INITIATIVE_DIFFICULTY = 4
MOST_ACTIONS = 10
NUMBERS = ("one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten")
ORDINALS = (
    *("first", "second", "third", "fourth", "fifth"),
    *("sixth", "seventh", "eighth", "ninth", "tenth"),
)


def nth_action(number: int, declared: int) -> str:
    return f"{ORDINALS[number - 1]} of {NUMBERS[declared - 1]} actions"


def action_penalty(number: int, declared: int) -> Pool:
    """With N actions, action k loses N + k − 1 dice. A lone action, or a free one, loses none."""
    if declared < 2 or not 1 <= number <= declared:
        return ()
    label = nth_action(number, declared).capitalize()
    return (Term(label=label, dice=1 - declared - number, rule="multiple-actions"),)


def within_limit(pool: Pool) -> Pool:
    """A roll that falls due by itself can't be refused, so it is trimmed."""
    excess = total(pool) - limits.POOL
    return (*pool, Term(label="Over the limit", dice=-excess)) if excess > 0 else pool


@per_sheet
def initiative_pool(sheet: StorytellerSheet, house: StorytellerHouseRules) -> Pool:
    return within_limit(trait_pool(sheet, ("Wits", "Alertness"), house))


@per_sheet
def attack_pool(sheet: StorytellerSheet, weapon: Weapon, house: StorytellerHouseRules) -> Pool:
    return trait_pool(sheet, ("Dexterity", sheet.rolled_with(weapon)), house)


def defences_against(weapon: Weapon) -> tuple[Literal["dodge", "parry"], ...]:
    return ("dodge",) if weapon.ability == "Missile Weapon" else ("dodge", "parry")


@per_sheet
def defence_pool(sheet: StorytellerSheet, way: str, house: StorytellerHouseRules) -> Pool:
    return trait_pool(sheet, ("Dexterity", "Dodge" if way == "dodge" else "Melee"), house)


@per_sheet
def spell_pool(sheet: StorytellerSheet, spell: Spell, house: StorytellerHouseRules) -> Pool:
    return trait_pool(sheet, (sheet.rolled_with(spell),), house)


@per_sheet
def arsenal(sheet: StorytellerSheet) -> dict[str, Weapon]:
    """Weapons by key with the hardest-hitting first, since that is the default. Then bare hands."""
    carried = sorted(sheet.weapons.items(), key=lambda entry: (-entry[1].damage, entry[0]))
    return dict(carried) | {"brawl": sheet.weapons.get("brawl", BRAWL)}
