"""A group attack in the log, in undo and in storage."""

import json

from campaigns.log.writing import CampaignWrite
from campaigns.models import Change
from tests.combat.ambush import Ambush, seat_the_party
from tests.rules.dice.scripted import SeededDice


def test_it_is_one_card_across_a_defence_and_one_undo(table, fight, server_rolls):
    server_rolls("2 2 2  2 2 2 2 2  2 2 2  8 8 2  8 8 2   8 2 2   8 2 2 2   2 2 2")
    fight.play("initiative")
    fight.play("group_attack", target="Milya")
    fight.play("defend", table.player, defence="parry")
    newest = table.player.page(fight.url).split("<article")[1]
    assert newest.count('class="card-part"') == 2
    assert newest.index("Milya parries") < newest.index("Goblin 2 attacks")

    whole = fight.seen()["undo"]["whole"]
    assert (whole["title"], len(whole["events"])) == ("Group attack", 2)
    table.gm.post(f"{table.path}undo/", {"events": whole["events"]})
    assert len(fight.seen()["view"]["move"]["group"]) == 2
    # The defence's undone card begins with a fold, which a portrait would cover.
    assert "portrait" not in table.gm.page(fight.url).split("<article")[1].split("</article")[0]


def test_a_horde_takes_the_gm_few_moves_and_stores_little_for_undo(table, monkeypatch):
    monkeypatch.setattr(CampaignWrite, "dice", SeededDice(1))
    for who in seat_the_party(table).values():
        table.gm.patch(f"characters/{who}/", {"sheet": {"wound_levels": 30}})
    fight = Ambush(table, goblins=27)
    seen, presses, sizes = fight.play("initiative"), 1, []
    while seen["view"]["turn"] == 1:
        prompt = seen["view"]["prompt"]
        if prompt:
            seen = fight.play(
                prompt["answers"][0]["action"],
                **prompt["answers"][0]["fields"] | {"character": prompt["name"]},
            )
        elif seen["view"]["move"]["name"].startswith("Goblin"):
            seen, presses = fight.play("group_attack"), presses + 1
        else:
            seen = fight.play("hold")
        kept = Change.objects.filter(event=seen["event"], path=["state"]).values()
        sizes.append(len(json.dumps(list(kept), default=str)))
    assert table.log(table.gm).count(" attacks ") == 27
    assert presses <= 10
    assert max(sizes) < 3_000
