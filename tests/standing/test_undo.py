"""Any run of moves, undone one by one, passes back through every state that it came through."""

import pytest
from django.apps import apps

from campaigns.log.writing import CampaignWrite
from campaigns.models import Event, Tracked
from rules.systems.registry import systems
from tests.rules.dice.scripted import SeededDice
from tests.standing.random_campaigns import RandomPlay

pytestmark = pytest.mark.slow

MOVES = 50
# These count or name moves, and so never go back.
ONE_WAY = ("events_logged", "gm_step", "table_step")


def state():
    """Every row that stands. One whose making was undone is as good as never made."""
    models = [each for each in apps.get_models() if issubclass(each, Tracked) and each is not Event]
    rows = {
        (model.__name__, row["id"]): {k: v for k, v in row.items() if k not in ONE_WAY}
        for model in models
        for row in model.objects.values()
        if not row.get(model.gone_flag)
    }
    posts = {row_id for model, row_id in rows if model == "Post"}
    return {key: row for key, row in rows.items() if row.get("post_id") in (None, *posts)}


@pytest.mark.parametrize("seed", range(2))
@pytest.mark.parametrize("system", systems())
def test_a_refused_move_changes_nothing_and_undo_goes_back_through_each_state(
    table, seed, monkeypatch
):
    monkeypatch.setattr(CampaignWrite, "dice", SeededDice(seed))
    # Settings are stored with their defaults from the first change on.
    campaign = table.campaign
    campaign.house_rules, campaign.catalogue = campaign.house.stored(), campaign.gear.stored()
    campaign.sheet_template = campaign.template.stored()
    campaign.save()
    if table.campaign.system.prices:
        table.gm.patch(f"{table.path}experience/", {"approval": True})
    play = RandomPlay(table, seed, lasting=False)
    trail, now = [], state()
    for _ in range(MOVES):
        newest = table.campaign.events.latest("number")
        answer = play.move()
        before, now = now, state()
        made = list(table.campaign.events.filter(number__gt=newest.number))
        assert answer.status_code < 500
        assert len(made) <= (answer.status_code < 300)
        if made and made[0].undoer != "nobody":
            trail.append((made[0].id, before))
        else:
            assert now == before
    assert len(trail) > MOVES // 3

    undos = []
    for event, before in reversed(trail):
        undos.append(table.gm.post(f"events/{event}/undo/")["id"])
        assert state() == before
    for undo in reversed(undos):
        table.gm.post(f"events/{undo}/undo/")
    assert state() == now
