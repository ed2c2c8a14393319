import pytest

from rules.systems.storyteller.gear import WEAPONS
from rules.systems.storyteller.system import SYSTEM
from rules.values.model import parse
from rules.values.refusals import BadInput
from tests.rules.systems.storyteller.cast import preview


def weapon(**block):
    (only,) = parse(SYSTEM.stat_block, block).to_sheet().weapons.values()
    return only


@pytest.mark.parametrize("name", SYSTEM.starters)
def test_every_starter_can_attack(name):
    foe = SYSTEM.starters[name].to_sheet()
    (held,) = foe.weapons.values()
    shown = preview(foe, traits=["Dexterity", held.ability])
    assert (shown.dice >= 3, shown.warning) == (True, "")


def test_a_listed_weapon_is_found_in_any_letter_case():
    assert weapon(weapon="battle AXE") == WEAPONS["battle-axe"]


def test_a_foes_own_weapon_uses_its_best_ability():
    bite = weapon(weapon="Bite", weapon_damage=2, brawl=3)
    assert (bite.ability, bite.damage) == ("Brawl", 2)


def test_a_misspelt_weapon_does_not_become_a_harmless_one():
    with pytest.raises(BadInput, match="Did you mean “Spear”"):
        weapon(weapon="Spaer")


def test_a_foes_pistol_need_not_add_strength():
    block = {"weapon": "Pistol", "weapon_damage": 4, "adds_strength": False}
    assert not weapon(**block).adds_strength
    kept = SYSTEM.stat_block.values_of(parse(SYSTEM.stat_block, block).to_sheet())
    assert block.items() <= kept.items()
