"""The dice that a combatant fights with, as they stand now."""

from rules.dice.rolls import total
from rules.systems.storyteller.fight import pools
from rules.systems.storyteller.fight.state import Pool
from rules.systems.storyteller.house import StorytellerHouseRules
from rules.systems.storyteller.rolls.pools import damage_pool, soak_pool
from rules.systems.storyteller.sheet import StorytellerSheet
from rules.values.words import dice_count


def _dice(pool: Pool) -> str:
    return dice_count(max(0, total(pool)))


def stat_block(sheet: StorytellerSheet, house: StorytellerHouseRules) -> list[tuple[str, str]]:
    lines = [
        (
            weapon.name,
            f"{_dice(pools.attack_pool(sheet, weapon, house))} at difficulty {weapon.difficulty},"
            f" damage {_dice(damage_pool(sheet, weapon))}",
        )
        for weapon in pools.arsenal(sheet).values()
    ]
    lines += [
        (spell.name, f"{_dice(pools.spell_pool(sheet, spell, house))}, level {spell.level}")
        for _, spell in sorted(sheet.spells.items())
    ]
    dodge, parry = (_dice(pools.defence_pool(sheet, way, house)) for way in ("dodge", "parry"))
    armour = f", with {sheet.armour.name}" if sheet.armour else ""
    rated = (f"{name} {rating}" for name, rating in sheet.labelled().items() if rating > 1)
    return [
        *lines,
        ("Defence", f"dodge {dodge}, parry {parry}"),
        ("Soak", _dice(soak_pool(sheet, "physical")) + armour),
        ("Initiative", _dice(pools.initiative_pool(sheet, house))),
        ("Above 1", ", ".join(rated) or "nothing"),
    ]
