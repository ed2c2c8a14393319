import pytest

from rules.values import limits


def made(table, name="Squire", sheet=None, **fields):
    return f"characters/{table.character(table.gm, name, sheet, **fields)}/"


@pytest.fixture
def squire(table):
    path = made(table)
    table.gm.post(f"{path}offer/")
    return path


def test_the_first_to_claim_plays_it_and_the_second_is_told(table, squire):
    assert table.other.get(squire)["offered"]
    claimed = table.player.post(f"{squire}claim/")
    assert (claimed["editable"], claimed["offered"]) == (True, False)
    assert "quicker" in table.other.post(f"{squire}claim/", status=409)["detail"]
    assert "Pia plays Squire" in table.gm.delete(f"{squire}offer/", status=409).json()["detail"]
    assert table.gm.get(squire)["owner"] == table.player.id
    assert table.log(table.other).endswith("Squire is now played by Pia.")


def test_a_repeated_offer_or_claim_finds_it_done(table, squire):
    before = len(table.events(table.gm))
    table.gm.post(f"{squire}offer/")
    for _ in range(2):
        table.player.post(f"{squire}claim/")
    assert len(table.events(table.gm)) == before + 1


def test_what_is_withdrawn_or_was_never_offered_is_not_claimed(table, squire):
    table.gm.delete(f"{squire}offer/")
    for path in (squire, made(table, "Page"), made(table, "Ferryman", npc=True)):
        table.player.post(f"{path}claim/", status=409)


def test_a_players_character_and_a_stat_block_are_not_offered(table):
    milya = made(table, "Milya", owner=table.player.id)
    assert "Pia plays Milya" in table.gm.post(f"{milya}offer/", status=409)["detail"]
    imp = table.gm.post(f"{table.path}bestiary/", {"name": "Imp", "stat_block": {}})["id"]
    table.gm.post(f"characters/{imp}/offer/", status=409)


def test_a_hidden_offer_is_nothing_to_players_until_it_is_revealed(table):
    spy = made(table, "Spy", npc=True, hidden=True)
    table.gm.post(f"{spy}offer/")
    table.player.post(f"{spy}claim/", status=404)
    for url in (table.url, f"{table.url}characters/"):
        assert "Spy" not in table.player.page(url)
        assert "on-offer" not in table.player.page(url)
    table.gm.patch(spy, {"hidden": False})
    assert table.player.post(f"{spy}claim/")["editable"]


def test_an_npc_is_closed_until_claimed_and_again_once_that_is_undone(table):
    guard = made(table, "Guard", npc=True, owner=table.other.id)
    table.gm.post(f"{guard}offer/")
    assert "sheet" not in table.player.get(guard)
    table.player.post(f"{guard}claim/")
    assert not table.gm.get(guard)["npc"]
    assert "sheet" in table.other.get(guard)
    table.undo(table.player)
    seen = table.player.get(guard)
    assert seen["offered"]
    assert "sheet" not in seen


def test_a_claimed_npc_in_a_fight_is_its_players_to_move(table):
    guard = table.character(table.gm, "Guard", npc=True)
    fight = table.gm.post(f"{table.path}encounters/", {"characters": [guard]})["id"]
    declare = f"encounters/{fight}/actions/declare/", {"character": guard, "actions": 2}
    table.gm.post(f"characters/{guard}/offer/")
    table.player.post(*declare, status=403)
    table.player.post(f"characters/{guard}/claim/")
    table.player.post(*declare)


def test_a_former_players_notes_move_to_the_gms_and_come_back_with_undo(table):
    milya = made(table, "Milya", {"notes": "I am the spy"}, owner=table.other.id)
    table.gm.patch(milya, {"owner": None, "gm_notes": "Cursed"})
    assert table.gm.post(f"{milya}offer/")["gm_notes"] == "Cursed\n\nI am the spy"
    assert table.player.post(f"{milya}claim/")["sheet"]["notes"] == ""
    assert "the spy" not in table.player.call("GET", f"{table.path}export/").text
    table.undo()
    table.undo()
    back = table.gm.get(milya)
    assert (back["sheet"]["notes"], back["gm_notes"]) == ("I am the spy", "Cursed")
    assert not back["offered"]


def test_notes_that_are_offered_too_reach_only_whoever_claims(table):
    squire = made(table, sheet={"notes": "You owe the duke"})
    table.gm.submit(f"/{squire}offer/", {"with_notes": "true"})
    assert "notes" not in table.player.get(squire)["sheet"]
    assert table.player.post(f"{squire}claim/")["sheet"]["notes"] == "You owe the duke"
    assert "notes" not in table.other.get(squire)["sheet"]


def test_notes_too_long_to_move_stop_the_offer(table):
    squire = made(table, sheet={"notes": "x" * limits.TEXT})
    table.gm.patch(squire, {"gm_notes": "Cursed"})
    assert "Shorten" in table.gm.post(f"{squire}offer/", status=409)["detail"]
    assert not table.gm.get(squire)["offered"]


def test_undoing_a_claim_never_offers_what_its_player_wrote(table, squire):
    table.player.post(f"{squire}claim/")
    undo_claim = f"events/{table.events(table.gm)[0]['id']}/undo/"
    table.player.patch(squire, {"sheet": {"notes": "I am the spy"}})
    assert "would read them" in table.gm.post(undo_claim, status=409)["detail"]
    assert table.player.get(squire)["editable"]
    table.undo(table.player)
    table.gm.post(undo_claim)
    assert table.other.post(f"{squire}claim/")["sheet"]["notes"] == ""


def test_handing_it_over_ends_the_offer_for_good(table, squire):
    table.gm.patch(squire, {"owner": table.other.id})
    table.gm.delete(f"{table.path}members/{table.other.id}/")
    table.player.post(f"{squire}claim/", status=409)


def test_an_offer_survives_export_but_is_not_duplicated(table, squire):
    assert not table.gm.post(f"{squire}duplicate/")["offered"]
    copy = table.gm.post("campaigns/import/", table.gm.get(f"{table.path}export/"))["id"]
    cast = table.gm.get(f"campaigns/{copy}/characters/")["results"]
    assert [each["name"] for each in cast if each["offered"]] == ["Squire"]


def test_the_table_leads_only_a_player_with_no_character_to_the_offers(table, squire):
    table.character(table.other, "Tom")
    button = f"/{squire}claim/"
    assert button in table.player.page(table.url)
    for person in (table.other, table.spectator, table.gm):
        assert button not in person.page(table.url)
    for url in (f"{table.url}characters/", f"/{squire}"):
        assert button in table.other.page(url)
        assert button not in table.spectator.page(url)
