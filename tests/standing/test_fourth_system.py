"""Registering a system is all it takes to give it a sheet, rolls and an API."""

import pytest
from django.urls import reverse

from campaigns import registry
from campaigns.access.viewers import viewer_of


@pytest.fixture
def system(sixes):
    return "sixes"


@pytest.fixture
def ada(table):
    return table.character(table.player, "Ada", {"grit": 3})


def test_it_is_listed_and_scores_and_gives_odds(table):
    assert "sixes" in [each["key"] for each in table.gm.get("systems/")["results"]]
    assert table.gm.post("systems/sixes/score/", {"faces": [2, 6]}) == {"outcome": "success"}
    odds = table.gm.post("systems/sixes/odds/", {"dice": 2})
    assert odds["outcomes"]["success"] == pytest.approx(11 / 36)


def test_it_rolls_under_its_own_house_rules(table, ada):
    request = {"traits": ["grit"], "faces": [1, 2, 5]}
    assert table.player.post(f"characters/{ada}/rolls/", request)["outcome"] == "failure"
    table.gm.patch(table.path, {"house_rules": {"fives_win": True}})
    assert table.player.post(f"characters/{ada}/rolls/", request)["outcome"] == "success"


def test_its_action_is_played_and_undone(table, ada):
    acted = table.player.post(f"characters/{ada}/actions/shake/")
    assert acted["character"]["status"]["condition"] == "Shaken"
    table.undo()
    assert table.player.get(f"characters/{ada}/")["status"]["condition"] == "Steady"


def test_its_sheet_page_is_drawn_and_rolls(table, ada, server_rolls):
    page = table.player.page(f"/characters/{ada}/")
    assert all(text in page for text in ("Nerve", "Guile", "Take a fright"))
    server_rolls("6 1 1 1")
    table.player.submit(f"/characters/{ada}/roll/", {"traits[]": ["Grit", "Guile"]})
    assert "Ada rolls the dice: 6 1 1 1 → Success" in table.log(table.other)


def test_every_tab_of_its_campaign_opens(table, ada):
    viewer = viewer_of(table.gm.user, table.campaign.id)
    routes = [tab.route for tab in registry.tabs if tab.shown(viewer)]
    assert len(routes) > 2
    for route in routes:
        assert "The Darokin Road" in table.gm.page(reverse(route, args=[table.id]))
