"""Which dice a character rolls for what."""

from collections.abc import Iterable, Sequence
from math import ceil

from rules.dice.rolls import Term, total
from rules.sheets.derived import per_sheet
from rules.sheets.pools import standing_terms, ticked_terms
from rules.systems.storyteller.gear import DamageKind, Weapon
from rules.systems.storyteller.house import StorytellerHouseRules
from rules.systems.storyteller.rolls.dice import Stakes, check_willpower
from rules.systems.storyteller.sheet import StorytellerSheet
from rules.values.refusals import BadInput

CLASSIC_WOUNDS = (
    ("Unhurt", 0),
    ("Bruised", 0),
    ("Hurt", -1),
    ("Injured", -1),
    ("Wounded", -2),
    ("Mauled", -2),
    ("Crippled", -5),
    ("Incapacitated", -5),
)
RESISTANCE_DIFFICULTY = 7
PINNED = "Armour takes Dexterity below 0: no attack, defence or other urgent action."


def classic_wound(sheet: StorytellerSheet) -> tuple[str, int]:
    """A track of another length is spread over the seven steps. Only a full one incapacitates."""
    step = ceil(7 * sheet.wounds / sheet.wound_levels)
    return CLASSIC_WOUNDS[7 if sheet.down else min(step, 6)]


def trait_pool(
    sheet: StorytellerSheet, traits: Sequence[str], house: StorytellerHouseRules
) -> tuple[Term, ...]:
    """The traits with every standing penalty. A Willpower roll takes none."""
    terms = sheet.terms(traits)
    if not terms or rolls_willpower(terms):
        return spared_pool(sheet, terms)
    modifiers, labels = standing_terms(sheet, terms), {term.trait for term in terms}
    if "Dexterity" in labels and sheet.armour and sheet.armour.penalty:
        terms += (Term(label=sheet.armour.name, dice=-sheet.armour.penalty, rule="armour"),)
    if house.wound_penalties == "classic":
        wound, penalty = classic_wound(sheet)
        if penalty:
            terms += (Term(label=wound, dice=penalty, rule="wounds"),)
    return terms + modifiers


def spared_pool(sheet: StorytellerSheet, terms: Sequence[Term]) -> tuple[Term, ...]:
    """Damage, soak and Willpower: only a modifier that names their trait bears on them."""
    return (*terms, *standing_terms(sheet, terms, only_named=True))


def with_ticks(
    sheet: StorytellerSheet,
    pool: Sequence[Term],
    using: Sequence[str],
    house: StorytellerHouseRules,
) -> tuple[Term, ...]:
    return (*pool, *ticked_terms(sheet, pool, using, house.specialities))


def _attribute(sheet: StorytellerSheet, name: str) -> Term:
    """Quicker than `sheet.terms`, as a fight's page needs one for every target."""
    if name in sheet.template.labels:
        return sheet.terms([name])[0]
    return Term(label=name, dice=getattr(sheet.attributes, name.lower()))


def rolls_willpower(pool: Iterable[Term]) -> bool:
    return any(term.trait == "Willpower" for term in pool)


def check_takes_willpower(pool: Sequence[Term]) -> None:
    if rolls_willpower(pool):
        raise BadInput("Willpower can't be spent on a Willpower roll.", field="willpower")
    check_willpower(total(pool), Stakes(willpower=True))


@per_sheet
def damage_pool(sheet: StorytellerSheet, weapon: Weapon) -> tuple[Term, ...]:
    terms = [_attribute(sheet, "Strength")] if weapon.adds_strength else []
    if weapon.damage:
        terms.append(Term(label=weapon.name, dice=weapon.damage, rule="damage"))
    return spared_pool(sheet, terms)


@per_sheet
def soak_pool(sheet: StorytellerSheet, kind: DamageKind) -> tuple[Term, ...]:
    terms = [_attribute(sheet, "Stamina")]
    armour = sheet.armour
    if armour and armour.soak and (kind == "physical" or kind in armour.wards):
        terms.append(Term(label=armour.name, dice=armour.soak, rule="armour"))
    return spared_pool(sheet, terms)


@per_sheet
def resistance_pool(sheet: StorytellerSheet) -> tuple[Term, ...]:
    willpower, *modifiers = spared_pool(sheet, sheet.terms(["Willpower"]))
    return (willpower.but(rule="resisting"), *modifiers)
