"""Picking whom a spell is cast on, in a fight."""

from tests.combat.ambush import INITIATIVE


def test_a_spells_targets_show_their_conditions(table, fight):
    spells = {key: {"name": key, "targets": most} for key, most in (("One", 1), ("Many", 3))}
    table.gm.patch(f"characters/{fight.id_of('Milya')}/", {"sheet": {"spells": spells}})
    fight.play("set_wounds", character="Goblin 1", wounds=1)
    fight.initiative(INITIATIVE)
    page = table.player.page(fight.url)
    assert "Goblin 1 (hurt)</option>" in page
    assert "Goblin 1 <small>hurt</small>" in page
