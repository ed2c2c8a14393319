import pytest
from selectolax.lexbor import LexborHTMLParser

from campaigns.models import Campaign, Change, Event, Member

HALBERD = {"name": "Halberd", "difficulty": 7, "damage": 6}


def house_rules(table):
    return table.player.get(table.path)["house_rules"]


def weapons(table):
    return table.player.get(table.path)["catalogue"]["weapons"]


def test_a_campaigns_maker_is_its_gm_and_it_has_working_defaults(table):
    body = {"name": "李明's tale", "system": "storyteller", "house_rules": {"carry_over": "on"}}
    made = table.outsider.post("campaigns/", body, status=201)
    assert (made["name"], made["system"], made["role"]) == ("李明's tale", "storyteller", "gm")
    assert (made["house_rules"]["carry_over"], made["house_rules"]["botch"]) == ("on", "no_hits")
    assert [each["id"] for each in table.outsider.get("campaigns/")["results"]] == [made["id"]]


@pytest.mark.parametrize(
    ("change", "field"),
    [
        ({"name": " "}, "name"),
        ({"name": "n" * 201}, "name"),
        ({"system": "storyteler"}, "system"),
        ({"house_rules": {"botch": "never"}}, "house_rules.botch"),
        ({"house_rules": {"bocth": "no_hits"}}, "house_rules.bocth"),
        ({"house_rules": []}, "house_rules"),
        ({"colour": "red"}, "colour"),
    ],
)
def test_bad_settings_are_refused_by_name_on_making_and_on_changing(table, change, field):
    body = {"name": "Tale", "system": "storyteller", **change}
    assert table.gm.post("campaigns/", body, status=400)["field"] == field
    assert table.gm.patch(table.path, body, status=400)["field"] == field
    assert Campaign.objects.get().name == "The Darokin Road"


def test_a_doubled_click_makes_one_campaign(table):
    form = {"name": "Tale", "system": "storyteller", "_key": "once"}
    first, second = (table.outsider.submit("/campaigns/", form) for _ in range(2))
    assert first["HX-Redirect"] == second["HX-Redirect"]
    assert Campaign.objects.filter(name="Tale").count() == 1


def test_only_a_gm_changes_or_deletes_a_campaign(table):
    for person, status in ((table.player, 403), (table.spectator, 403), (table.outsider, 404)):
        person.patch(table.path, {"name": "Mine"}, status=status)
        person.delete(table.path, status=status)


def test_house_rules_merge_are_logged_in_words_and_undo_one_by_one(table):
    table.gm.patch(table.path, {"house_rules": {"botch": "more_ones"}})
    table.gm.patch(table.path, {"house_rules": {"carry_over": "on"}})
    first = table.events(table.player)[-1]
    assert first["text"] == "House rule “A botch”: No hits → More ones."
    table.gm.post(f"events/{first['id']}/undo/")
    assert (house_rules(table)["botch"], house_rules(table)["carry_over"]) == ("no_hits", "on")


def test_null_restores_a_default(table):
    table.gm.patch(table.path, {"house_rules": {"botch": "more_ones"}})
    patched = table.gm.patch(table.path, {"house_rules": {"botch": None}})
    assert patched["house_rules"]["botch"] == "no_hits"


def test_a_patch_that_changes_nothing_logs_nothing(table):
    same = {"name": "The Darokin Road", "system": "storyteller", "house_rules": house_rules(table)}
    table.gm.patch(table.path, same)
    assert table.log(table.gm) == ""


def test_the_catalogue_merges_is_logged_and_is_undone(table):
    before = weapons(table)
    patch = {"halberd": HALBERD, "club": None, "sabre": {"damage": 5}}
    table.gm.patch(table.path, {"catalogue": {"weapons": patch}})
    after = weapons(table)
    assert set(after) ^ set(before) == {"halberd", "club"}
    assert after["sabre"] == {**before["sabre"], "damage": 5}
    assert sorted(table.log(table.player).splitlines()) == [
        "Added Halberd to the campaign's weapons.",
        "Changed Sabre in the campaign's weapons.",
        "Removed Club from the campaign's weapons.",
    ]
    table.undo()
    assert weapons(table) == before


def test_a_bad_catalogue_entry_is_refused_by_name(table):
    patch = {"catalogue": {"weapons": {"club": {"difficulty": 11}}}}
    refusal = table.gm.patch(table.path, patch, status=400)
    assert refusal["field"] == "catalogue.weapons.club.difficulty"


def test_the_catalogue_page_adds_changes_and_removes(table):
    save = f"{table.url}catalogue/save/"
    table.gm.submit(save, {"_shelf": "weapons", **HALBERD})
    table.gm.submit(save, {"_shelf": "weapons", "_entry": "club", "damage": "2"})
    table.gm.submit(save, {"_shelf": "weapons", "_entry": "sabre", "_remove": "true"})
    table.gm.submit(save, {"_shelf": "potions", "name": "Tonic"}, status=400)
    table.player.submit(save, {"_shelf": "weapons", **HALBERD}, status=403)
    page = table.player.page(f"{table.url}catalogue/")
    assert "<b>Halberd</b> <small>Difficulty: 7 · Damage dice: 6</small>" in page
    assert "<b>Club</b> <small>Difficulty: 4 · Damage dice: 2</small>" in page
    assert "Sabre" not in page
    assert save not in page


def test_the_gms_notes_reach_nobody_else(table):
    etag = table.player.call("GET", table.path)["ETag"]
    table.gm.submit(f"{table.url}change/", {"gm_notes": "The duke is a lich"})
    assert table.gm.get(table.path)["gm_notes"] == "The duke is a lich"
    assert "The duke is a lich" in table.gm.page(f"/pages/{table.id}/")
    for person in (table.player, table.spectator):
        assert "gm_notes" not in person.get(table.path)
        assert "is a lich" not in person.page(f"{table.url}settings/")
        assert table.log(person) == ""
    assert table.player.call("GET", table.path)["ETag"] == etag


def test_a_spell_of_typing_notes_is_one_event_which_can_be_undone_and_restored(table):
    for notes in ("The", "The duke", "The duke is"):
        table.gm.submit(f"{table.url}change/", {"gm_notes": notes})
    assert table.log(table.gm) == "Edited the GM's notes."
    undo = table.undo()
    assert table.gm.get(table.path)["gm_notes"] == ""
    table.gm.post(f"events/{undo['id']}/undo/")
    assert table.gm.get(table.path)["gm_notes"] == "The duke is"


def test_notes_that_another_gm_overwrites_can_be_had_back(table):
    second = table.seat("Gil", "gm")
    table.gm.patch(table.path, {"gm_notes": "Greta's"})
    second.patch(table.path, {"gm_notes": "Gil's"})
    table.undo()
    assert table.gm.get(table.path)["gm_notes"] == "Greta's"


def test_a_gm_forbids_players_typed_dice(table):
    table.gm.submit(f"{table.url}change/", {"players_type_dice": "false"})
    assert table.player.get(table.path)["players_type_dice"] is False
    assert table.log(table.player) == "Players may no longer type in real dice."


def tabs_of(table, person):
    return [tab.text() for tab in LexborHTMLParser(person.page(table.url)).css("#top nav a")]


def test_a_table_of_only_sheets_and_dice_has_no_other_tabs_until_that_is_undone(table):
    before = tabs_of(table, table.gm)
    put_away = {f"shows_{tab}": "false" for tab in ("fights", "scenes", "journal")}
    table.gm.submit(f"{table.url}change/", put_away)
    for person in (table.gm, table.player):
        assert tabs_of(table, person) == ["Table", "Characters", "Rules", "Settings"]
        assert "data-beside" not in person.page(table.url)
    assert "Put away the Fight tab." in table.log(table.player)
    assert table.player.page(f"{table.url}scenes/")
    newest = table.gm.get(f"{table.path}events/?limit=1")["results"][0]
    table.gm.post(f"events/{newest['id']}/undo/", {})
    assert tabs_of(table, table.gm) == before


def test_an_archived_campaign_is_read_but_not_played_until_it_is_brought_back(table):
    table.gm.patch(table.path, {"archived": True})
    assert "Archived (1)" in table.player.page("/")
    assert table.log(table.player) == "Archived the campaign."
    table.player.post(f"{table.path}chat/", {"text": "Hi"}, status=409)
    table.gm.patch(table.path, {"name": "Other"}, status=409)
    table.gm.patch(table.path, {"archived": False})
    table.player.post(f"{table.path}chat/", {"text": "Hi"})


def test_deleting_takes_the_campaigns_name_and_leaves_nothing(transactional_db, table):
    table.gm.patch(table.path, {"gm_notes": "Secret"})
    table.undo()
    table.gm.post(f"{table.path}invites/")
    table.gm.submit(f"{table.url}delete/", {"confirm": "yes"}, status=400)
    table.gm.submit(f"{table.url}delete/", {"confirm": "the darokin road"})
    assert not any(model.objects.exists() for model in (Campaign, Member, Event, Change))
