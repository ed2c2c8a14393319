import pytest

MILYA = {"willpower": {"permanent": 2}}


def test_an_actions_odds_roll_nothing_and_are_for_those_who_play_the_character(table):
    milya = table.character(table.player, "Milya", MILYA)
    assassin = table.character(table.gm, "Assassin", npc=True, hidden=True)
    events, body = table.events(table.gm), {"successes": 2}
    chances = table.player.post(f"characters/{milya}/odds/resist/", body)["chances"]
    assert (chances[0]["outcome"], chances[0]["probability"]) == ("resisted", pytest.approx(0.16))
    table.other.post(f"characters/{milya}/odds/resist/", body, status=403)
    table.player.post(f"characters/{assassin}/odds/resist/", body, status=404)
    table.player.post(f"characters/{milya}/odds/wound/", {"levels": 1}, status=400)
    assert table.events(table.gm) == events


def test_a_form_explains_a_wrong_field_and_waits_for_a_blank_one(table):
    url = f"/characters/{table.character(table.player, 'Milya', MILYA)}/odds/resist/"
    assert table.player.page(f"{url}?successes=").strip() == ""
    assert "successes should be" in table.player.page(f"{url}?successes=0")
    assert "16% resisted" in table.player.page(f"{url}?successes=2&faces=x")
