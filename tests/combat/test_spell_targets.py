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


def test_a_redacted_spell_that_anothers_move_sets_off_comes_back_with_its_result(table, fight):
    sheet = {"spellcasting": 3, "spells": {"web": {"name": "Web", "level": 3}}}
    table.gm.patch(f"characters/{fight.id_of('Milya')}/", {"sheet": sheet})
    fight.initiative(INITIATIVE)
    begun = fight.play("cast", spell="web", target="Goblin 1")["event"]
    redaction = table.gm.post(f"events/{begun}/redact/")["id"]
    for _ in range(8):
        if "Web comes off on Goblin 1 ·" not in table.log(table.gm):
            fight.play("pass")
    assert table.log(table.other).count("Web") == 1, "Only as it was added to her sheet."
    table.gm.post(f"events/{redaction}/undo/")
    assert "Web comes off on Goblin 1 ·" in table.log(table.other)
