"""What a move stores doesn't grow with the fight."""

import json

import pytest

from campaigns.log.writing import CampaignWrite
from campaigns.models import Change
from tests.combat.ambush import Ambush
from tests.rules.dice.scripted import SeededDice
from tests.transfer.files import download

pytestmark = pytest.mark.slow


@pytest.mark.parametrize("combatants", [12, 200])
def test_a_pass_adds_under_3_kb_to_the_export_and_an_attack_under_3_kb_to_undo(
    table, monkeypatch, combatants
):
    monkeypatch.setattr(CampaignWrite, "dice", SeededDice(1))
    fight = Ambush(table, goblins=combatants)
    fight.play("initiative")
    # This settles the initiative rolls that were open to Luck, and so counts with them.
    target = fight.play("pass")["view"]["rungs"][-1]["rows"][-1]["id"]

    before = len(download(table.gm, table.path))
    fight.play("pass")
    assert len(download(table.gm, table.path)) - before < 3_000

    for _ in range(2):
        attack = table.gm.post(f"{fight.path}actions/attack/", {"target": target, "modifier": 9})
        kept = Change.objects.filter(event=attack["event"]).values()
        assert len(json.dumps(list(kept), default=str)) < 3_000
