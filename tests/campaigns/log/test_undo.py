import re

import pytest


@pytest.fixture
def milya(table):
    return f"characters/{table.character(table.player, 'Milya')}/"


def edit(table, person, character, **sheet):
    person.patch(character, {"sheet": sheet})
    return f"events/{table.events(person)[0]['id']}/undo/"


def test_an_edit_is_undone_past_later_edits_to_other_fields(table, milya):
    first = edit(table, table.player, milya, faith=2)
    edit(table, table.gm, milya, wounds=3)
    table.player.post(first)
    sheet = table.gm.get(milya)["sheet"]
    assert (sheet["faith"], sheet["wounds"]) == (0, 3)


def test_a_later_change_to_the_same_field_must_be_undone_first(table, milya):
    first = edit(table, table.player, milya, faith=2)
    second = edit(table, table.gm, milya, faith=3)
    assert "Faith 2 → 3" in table.gm.post(first, status=409)["detail"]
    table.gm.post(second)
    table.gm.post(first)
    assert table.gm.get(milya)["sheet"]["faith"] == 0


def test_an_undo_that_would_leave_an_invalid_sheet_is_refused(table, milya):
    raised = edit(table, table.player, milya, willpower={"permanent": 5})
    edit(table, table.player, milya, willpower={"temporary": 4})
    assert "above permanent" in table.gm.post(raised, status=409)["detail"]
    assert table.gm.get(milya)["sheet"]["willpower"] == {"permanent": 5, "temporary": 4}


def test_a_player_undoes_neither_a_roll_nor_the_gms_edit(table, milya):
    roll = table.player.post(f"{milya}rolls/", {"traits": ["Wits"]})
    table.player.post(f"events/{roll['event']}/undo/", status=403)
    table.player.post(edit(table, table.gm, milya, wounds=1), status=403)


def test_a_player_cannot_undo_on_a_character_that_is_no_longer_theirs(table, milya):
    mine = edit(table, table.player, milya, faith=2)
    table.gm.patch(milya, {"owner": table.other.id})
    table.player.post(mine, status=403)


def test_nothing_is_undone_twice(table, milya):
    undo = edit(table, table.gm, milya, wounds=1)
    table.gm.post(undo)
    assert "already undone" in table.gm.post(undo, status=409)["detail"]


def test_a_mistaken_undo_is_itself_taken_back(table, milya):
    undone = table.gm.post(edit(table, table.gm, milya, wounds=2))
    assert undone["text"] == "Undone: Milya: Wounds 0 → 2"
    assert table.gm.post(f"events/{undone['id']}/undo/")["text"] == "Restored: Milya: Wounds 0 → 2"
    assert table.gm.get(milya)["sheet"]["wounds"] == 2
    table.undo()
    assert table.gm.get(milya)["sheet"]["wounds"] == 0


def test_undos_are_restored_in_reverse_order(table, milya):
    first, second = (edit(table, table.gm, milya, wounds=wounds) for wounds in (1, 2))
    undone_second = table.gm.post(second)
    table.gm.post(first)
    table.gm.post(f"events/{undone_second['id']}/undo/", status=409)


def test_a_deletion_is_undone(table, milya):
    table.player.delete(milya)
    table.undo(table.player)
    assert table.other.get(milya)["name"] == "Milya"


def test_the_undo_of_a_secret_is_as_secret(table):
    foe = f"characters/{table.character(table.gm, 'Assassin', npc=True, hidden=True)}/"
    undo = edit(table, table.gm, foe, wounds=1)
    table.player.post(undo, status=404)
    table.gm.post(undo)
    assert table.events(table.player) == []


def undo_buttons(table):
    """What each one on the table page says after “Undo”, the newest first."""
    return re.findall(r'>Undo <q title="([^"]*)"', table.gm.page(table.url))


def test_undoing_luck_says_so_and_leaves_the_roll(table, milya):
    edit(table, table.gm, milya, luck={"permanent": 2, "temporary": 2})
    roll = table.player.post(f"{milya}rolls/", {"traits": ["Wits"], "faces": [1]})
    table.player.post(f"rolls/{roll['id']}/luck/")
    assert "Luck" in undo_buttons(table)[0]
    assert "Luck" in table.undo()["text"]
    assert undo_buttons(table)[0] == "Wits"
    assert "card undone" not in table.gm.page(table.url)
    assert table.undo()["text"] == "Undone: Milya rolls Wits"
    assert "card undone" in table.gm.page(table.url)


def test_undoing_an_award_names_everyone_and_tells_each_player_their_own(table, milya):
    table.character(table.other, "Tom")
    table.gm.post(f"{table.path}awards/", {"points": 3})
    assert undo_buttons(table)[0] == "Award to Milya and Tom"
    told = {"Milya", "Tom"}
    assert told <= set(table.undo()["text"].split())
    assert told & set(table.events(table.other)[0]["text"].split()) == {"Tom"}


def test_a_card_of_several_edits_names_the_one_that_its_undo_takes_back(table, milya, monkeypatch):
    monkeypatch.setattr("characters.sheets.services.CARD_SECONDS", 10**12)
    edit(table, table.gm, milya, faith=2)
    edit(table, table.gm, milya, wounds=1, spellcasting=3)
    parts = ("Faith", "Wounds", "Spellcasting")
    for told in (undo_buttons(table)[0], table.undo()["text"]):
        assert [part in told for part in parts] == [False, True, True]
