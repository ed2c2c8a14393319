"""The log's bookkeeping about a character is out of sight while the character is."""


def test_hiding_a_character_takes_its_making_and_editing_out_of_the_players_log(table):
    duke = f"characters/{table.character(table.gm, 'Duke')}/"
    table.gm.patch(duke, {"sheet": {"wounds": 1}})
    table.character(table.gm, "Earl")
    before = table.log(table.player)
    table.gm.patch(duke, {"hidden": True})
    assert table.log(table.player) == "Earl joins the story."
    assert table.player.get(f"{table.path}search/?q=duke")["results"] == []
    assert "Duke" not in table.player.call("GET", f"{table.path}export/").text
    assert "Duke joins the story. <span" in table.gm.page(table.url)
    table.undo()
    assert table.log(table.player) == before


def test_its_own_player_keeps_those_lines_and_everyone_keeps_what_it_did(table):
    milya = f"characters/{table.character(table.player, 'Milya')}/"
    table.player.post(f"{milya}rolls/", {"traits": ["Wits"]})
    table.gm.patch(milya, {"hidden": True})
    assert "joins" in table.log(table.player)
    assert [event["kind"] for event in table.events(table.other)] == ["roll"]


def test_undoing_a_reveal_takes_back_that_it_appeared(table):
    duke = table.character(table.gm, "Duke", npc=True, hidden=True)
    table.gm.patch(f"characters/{duke}/", {"hidden": False})
    assert "Duke" in table.log(table.player)
    table.undo()
    assert table.log(table.player) == ""
