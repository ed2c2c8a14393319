"""The dice of an attack, a defence and damage."""

from rules.dice.rolls import Term
from rules.sheets.derived import per_sheet
from rules.systems.unknown.attributes import ATTRIBUTES
from rules.systems.unknown.fight.state import Blow
from rules.systems.unknown.gear import UNARMED, UnknownAttack
from rules.systems.unknown.house import UnknownHouseRules
from rules.systems.unknown.rolls.pools import (
    NO_BONUSES,
    Bonuses,
    PreparedRoll,
    prepare_roll,
    trait_pool,
    with_lacking_skill,
)
from rules.systems.unknown.sheet import UnknownOrders, UnknownSheet
from rules.systems.unknown.tracks import is_out
from rules.values.folding import folded, named, sort_key
from rules.values.model import suggestion
from rules.values.refusals import BadInput

BARE_HANDED = ("fisticuffs", "brawl", "brawling", "boxing", "unarmed")


def attacks_of(sheet: UnknownSheet) -> list[UnknownAttack]:
    own = sorted(sheet.attacks.values(), key=lambda attack: sort_key(attack.name))
    return own or [_unarmed(sheet)]


def _unarmed(sheet: UnknownSheet) -> UnknownAttack:
    """With the best skill that is plainly for it, so that a new sheet needs no setting up."""
    skills = [name for name in sheet.every_skill() if folded(name) in BARE_HANDED]
    return UNARMED.but(skill=max(skills, key=sheet.every_skill().__getitem__, default=""))


def is_improvised(sheet: UnknownSheet, attack: UnknownAttack) -> bool:
    """None of the sheet's attacks, and made with a skill such as Swords: it is hardly Unarmed."""
    listed = any(each.name == attack.name for each in sheet.attacks.values())
    return bool(attack.skill) and not listed and folded(attack.skill) not in BARE_HANDED


@per_sheet
def attack_named(sheet: UnknownSheet, name: str | None) -> UnknownAttack:
    if name is None:
        return attacks_of(sheet)[0]
    known = {each.name: each for each in (_unarmed(sheet), *sheet.attacks.values())}
    if attack := sheet.attacks.get(name) or named(name, known):
        return attack
    hint = suggestion(name, (each.name for each in known.values()))
    raise BadInput(f"This sheet has no attack “{name}”.{hint}", field="attack")


def chosen_skill(sheet: UnknownSheet, name: str | None) -> str | None:
    """A skill that someone asked for by name, so a slip is refused and not rolled as none."""
    if name and not sheet.skill_named(name):
        hint = suggestion(name, sheet.every_skill())
        raise BadInput(f"This sheet has no skill “{name}”.{hint}", field="skill")
    return name


@per_sheet
def attack_roll(
    sheet: UnknownSheet,
    attack: UnknownAttack,
    house: UnknownHouseRules,
    bonuses: Bonuses = NO_BONUSES,
) -> PreparedRoll:
    return open_ended("Attack", sheet, attack.attribute, attack.skill, house, bonuses)


def defence_roll(
    sheet: UnknownSheet,
    attack: UnknownAttack,
    house: UnknownHouseRules,
    skill: str | None = None,
    bonuses: Bonuses = NO_BONUSES,
) -> PreparedRoll:
    """With no skill chosen, the usual one is used against what the body can answer."""
    if skill is None:
        physical = ATTRIBUTES[attack.resisted_with].group == "Physical"
        skill = usual_defence_skill(sheet) if physical else ""
    return open_ended("Defence", sheet, attack.resisted_with, skill, house, bonuses)


def usual_defence_skill(sheet: UnknownSheet) -> str:
    """Every sheet starts with Dodge here, so lacking that one is nothing to point out."""
    skill = sheet.orders.skill
    return sheet.skill_named(skill) if skill == UnknownOrders().skill else skill


@per_sheet
def usual_defence(
    sheet: UnknownSheet, attack: UnknownAttack, house: UnknownHouseRules
) -> PreparedRoll | None:
    """What is rolled for someone who isn't asked. A Chance roll is never taken for them."""
    defence = defence_roll(sheet, attack, house)
    return defence if defence.dice > 0 and not is_out(sheet) else None


@per_sheet
def damage_pool(
    sheet: UnknownSheet, attack: UnknownAttack, house: UnknownHouseRules
) -> tuple[Term, ...]:
    if attack.damage_dice is None:
        return trait_pool(sheet, ["Strength"], house)
    return (Term(label=attack.name, dice=attack.damage_dice, rule="fights"),)


def damage_roll(
    sheet: UnknownSheet, attack: UnknownAttack, house: UnknownHouseRules
) -> PreparedRoll:
    return _damage(sheet, damage_pool(sheet, attack, house), house, NO_BONUSES)


def damage_of(
    blow: Blow, attacker: UnknownSheet, house: UnknownHouseRules, bonuses: Bonuses = NO_BONUSES
) -> PreparedRoll:
    """A blow is one act, so a wound that its attacker takes while it waits doesn't weaken it."""
    pool = blow.damage_pool or damage_pool(attacker, blow.attack, house)
    return _damage(attacker, pool, house, bonuses)


@per_sheet
def _damage(
    sheet: UnknownSheet, pool: tuple[Term, ...], house: UnknownHouseRules, bonuses: Bonuses
) -> PreparedRoll:
    return prepare_roll("Damage", pool, sheet, bonuses, house).scored_with(needed=None)


def open_ended(
    label: str,
    sheet: UnknownSheet,
    attribute: str,
    skill: str,
    house: UnknownHouseRules,
    bonuses: Bonuses = NO_BONUSES,
) -> PreparedRoll:
    traits = [attribute, *filter(None, [sheet.skill_named(skill)])]
    pool = with_lacking_skill(trait_pool(sheet, traits, house), sheet, skill)
    return prepare_roll(label, pool, sheet, bonuses, house).scored_with(needed=None)
