"""A stat block makes a sheet, and a table's row is read back from that sheet."""

import pytest

from rules.systems.registry import system_named
from rules.values.model import parse


@pytest.mark.parametrize("key", ["storyteller", "unknown"])
def test_every_starter_comes_back_from_its_own_sheet(key):
    system = system_named(key)
    for block in system.starters.values():
        sheet = block.to_sheet()
        assert parse(system.stat_block, system.stat_block.values_of(sheet)).to_sheet() == sheet


@pytest.mark.parametrize(
    ("key", "block"),
    [
        (
            "storyteller",
            {
                **{"strength": 3, "dexterity": 4, "stamina": 5, "wits": 6, "willpower": 7},
                **{"alertness": 2, "dodge": 3, "melee": 4, "brawl": 5, "missile_weapon": 6},
                **{"wound_levels": 9, "weapon": "Sting", "weapon_damage": 2, "armour": "scale"},
            },
        ),
        ("storyteller", {"weapon": "", "weapon_damage": None, "armour": "none"}),
        (
            "unknown",
            {
                **{"strength": 3, "dexterity": 4, "constitution": 5, "conviction": 6, "others": 7},
                **{"fight": 2, "dodge": 0, "attack": "Stare", "damage_dice": 4, "minion": True},
                **{"track": "sanity", "resisted_with": "Wits"},
            },
        ),
        ("challenges", {"willpower": 2}),
    ],
)
def test_no_field_of_a_stat_block_is_lost(key, block):
    stat_block = system_named(key).stat_block
    assert block.items() <= stat_block.values_of(parse(stat_block, block).to_sheet()).items()


@pytest.mark.parametrize(
    ("key", "block", "line"),
    [
        (
            "storyteller",
            {"weapon": "Spear", "armour": "chain", "dodge": 0},
            "Strength 2, Dexterity 2, Stamina 2, Melee 1 · Spear, Chain · 7 Wound Levels",
        ),
        (
            "unknown",
            {"strength": 4, "others": 1, "fight": 3},
            "Strength 4, Fight 3, Dexterity 2, Constitution 2, Conviction 2, Intelligence 1",
        ),
        ("challenges", {"skills": "Law 2, Fencing 8, Chess 0"}, "Fencing 8, Law 2"),
    ],
)
def test_a_foe_in_one_line(key, block, line):
    system = system_named(key)
    assert system.summarise(parse(system.stat_block, block).to_sheet()) == line
