"""What a sheet's entries say of themselves, and where an edit of each is stored."""

from rules.display.layout import conditions_section
from rules.systems.storyteller.display import shortcuts
from tests.rules.systems.storyteller.cast import PLATE, sheet


def listed(entries):
    return [(entry.title, entry.detail, ".".join(entry.path)) for entry in entries]


def test_each_weapon_is_followed_by_its_damage_in_the_order_of_their_names():
    wand = {"name": "Wand", "difficulty": 7, "damage": 3, "adds_strength": False, "kind": "fire"}
    armed = sheet(weapons={"a": wand, "b": {"name": "axe", "damage": 2}})
    assert listed(shortcuts.weapons(armed)) == [
        ("axe", "Dexterity + Melee", "weapons.b"),
        ("axe damage", "Strength +2", ""),
        ("Wand", "Dexterity + Melee at 7", "weapons.a"),
        ("Wand damage", "3 dice, fire", ""),
    ]


def test_armour_lists_its_soak_its_penalty_and_its_wards():
    assert listed(shortcuts.armour(sheet(armour=PLATE | {"wards": ["fire", "magic"]}))) == [
        ("Plate", "Soak +4, Dexterity −3, enchanted against fire and magic", "armour")
    ]


def test_a_spell_lists_its_roll_and_its_effect():
    bolt = {"effect": "damage", "dice": 2, "per_success": True, "resistible": True}
    caster = sheet(
        spells={
            "a": {"name": "Bolt", "difficulty": 8, **bolt},
            "b": {"name": "Heal", "trait": "Faith", "effect": "healing", "dice": 1},
            "c": {"name": "Light", "level": 0},
        }
    )
    assert listed(shortcuts.spells(caster)) == [
        (
            "Bolt",
            "Level 1, Spellcasting at 8, 2 dice of damage per success, can be resisted",
            "spells.a",
        ),
        ("Heal", "Level 1, Faith, 1 die of healing", "spells.b"),
        ("Light", "Level 0, Spellcasting", "spells.c"),
    ]
    assert next(shortcuts.spells(caster)).fills["difficulty"] == 8


def test_only_a_players_own_saved_rolls_can_be_edited_or_are_printed():
    saved = {"name": "Climb", "traits": ["Strength"], "modifier": -1, "difficulty": 5}
    entries = list(shortcuts.saved_rolls(sheet(saved_rolls={"a": saved})))
    assert listed(entries[:3]) == [
        ("Climb", "Strength −1 at 5", "saved_rolls.a"),
        ("Soak without armour", "Stamina", ""),
        ("Dodge", "Dexterity + Dodge", ""),
    ]
    assert [entry.title for entry in entries if not entry.stock] == ["Climb"]


def test_conditions_say_what_they_cost_and_how_long_and_fold_away_when_there_are_none():
    conditions = {"a": {"name": "Dazed", "dice": -1, "turns": 2}, "b": {"name": "Wet"}}
    section = conditions_section(sheet(conditions=conditions), unit="round")
    assert listed(section.rows[0].entries) == [
        ("Dazed", "−1 to pools, 2 rounds left", "conditions.a"),
        ("Wet", "", "conditions.b"),
    ]
    assert (section.collapsed, conditions_section(sheet()).collapsed) == (False, True)
