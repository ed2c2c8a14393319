"""Who sees a roll, and all that follows from it."""

import pytest

SHEET = {"attributes": {"dexterity": 2}, "willpower": {"permanent": 3}, "luck": {"permanent": 3}}
BOTCH = {"traits": ["Dexterity"], "faces": [1, 1], "label": "Sneaking"}


@pytest.fixture
def milya(table):
    return f"characters/{table.character(table.player, 'Milya', SHEET)}/"


def newest_roll(table):
    return next(roll for event in table.events(table.gm) for roll in event["data"]["rolls"])


def seen_by(table, roll):
    people = (table.gm, table.player, table.other)
    path = f"/api/v1/rolls/{roll['id']}/"
    return [each.name for each in people if each.api.get(path).status_code == 200]


@pytest.mark.parametrize(
    ("visibility", "readers"),
    [("public", ["Greta", "Pia", "Otto"]), ("gm", ["Greta", "Pia"]), ("secret", ["Greta"])],
)
@pytest.mark.parametrize("button", ["again/", "actions/resist/", "actions/divine_intervention/"])
def test_the_trays_choice_holds_for_every_button_that_rolls(
    table, milya, button, visibility, readers
):
    first = table.gm.post(f"{milya}rolls/", BOTCH)
    fields = {"successes": 1} if "resist" in button else {}
    table.gm.submit(f"/{milya}{button}", fields | {"visibility": visibility})
    roll = newest_roll(table)
    assert roll["id"] != first["id"]
    assert (roll["visibility"], seen_by(table, roll)) == (visibility, readers)


@pytest.mark.parametrize("system", ["challenges"])
def test_a_blind_action_tells_its_player_nothing_of_what_came_of_it(table):
    strain = {"label": "Limp", "severity": 1, "impairment": True}
    sheet = {"willpower": 5, "skills": {"Grit": 9}, "strains": {"a": strain}}
    ann = table.character(table.player, "Ann", sheet)
    resist = {"strain": "a", "skill": "Grit", "visibility": "blind"}
    table.player.post(f"characters/{ann}/actions/resist/", resist)
    assert "no longer" in table.log(table.gm)
    assert "no longer" not in table.log(table.player)
    assert "outcome" not in table.events(table.player)[0]["data"]["rolls"][0]
    assert "Limp" not in table.log(table.other)


@pytest.mark.parametrize("system", ["unknown"])
def test_a_roll_that_a_fight_makes_in_the_open_is_refused_rather_than_shown(table):
    ann = table.character(
        table.player, "Ann", {"attributes": {"constitution": 3}, "health": {"down": True}}
    )
    table.gm.post(f"{table.path}encounters/", {"party": True})
    wake = f"characters/{ann}/actions/wake/"
    assert table.player.post(wake, {"visibility": "gm"}, status=400)["field"] == "visibility"
    table.player.post(wake, {"visibility": "public"})


def test_a_blind_action_takes_no_dice_that_the_player_has_seen(table, milya):
    pray = {"faces": [3], "visibility": "blind"}
    refusal = table.player.post(f"{milya}actions/divine_intervention/", pray, status=400)
    assert refusal["field"] == "faces"


def test_only_a_gm_rolls_in_secret(table, milya):
    secret = {"visibility": "secret"}
    table.player.post(f"{milya}rolls/", BOTCH | secret, status=403)
    table.player.post(f"{milya}actions/resist/", {"successes": 1} | secret, status=403)
    table.player.post(f"{table.path}rolls/typed/", {"text": "2d6"} | secret, status=403)
    assert 'value="secret"' not in table.player.page(f"/{milya}")
    assert 'value="secret"' in table.gm.page(f"/{milya}")


def test_a_secret_roll_can_be_revealed_and_survives_an_export(table, milya):
    roll = table.gm.post(f"{milya}rolls/", BOTCH | {"visibility": "secret"})
    copy = table.outsider.post("campaigns/import/", table.gm.get(f"{table.path}export/"))
    (newest, *_) = table.outsider.get(f"campaigns/{copy['id']}/events/?kind=roll")["results"]
    assert newest["data"]["rolls"][0]["visibility"] == "secret"
    table.gm.post(f"rolls/{roll['id']}/reveal/")
    assert seen_by(table, roll) == ["Greta", "Pia", "Otto"]


def test_a_rolls_tag_names_who_sees_it_now(table, milya):
    table.gm.post(f"{milya}rolls/", BOTCH | {"visibility": "gm"})
    assert "GM and Pia" in table.gm.page(table.url)
    assert "GM only" not in table.gm.page(table.url)
    assert "GM and you" in table.player.page(table.url)
    table.gm.delete(f"{table.path}members/{table.player.id}/")
    assert "GM and Pia" not in table.gm.page(table.url)


@pytest.mark.parametrize("visibility", ["gm", "secret"])
def test_a_roll_that_reaches_no_player_is_tagged_gm_only(table, visibility):
    table.gm.post(f"{table.path}rolls/", {"dice": 2, "visibility": visibility})
    assert "GM only" in table.gm.page(table.url)


@pytest.mark.parametrize("pressed", range(5))
def test_redacting_any_entry_of_a_roll_hides_them_all_until_that_is_undone(table, milya, pressed):
    roll = table.player.post(f"{milya}rolls/", BOTCH | {"visibility": "gm"})
    table.gm.post(f"rolls/{roll['id']}/reveal/")
    table.player.post(f"rolls/{roll['id']}/luck/")
    table.gm.post(f"events/{table.undo()['id']}/undo/")
    before = table.log(table.other)
    table.gm.post(f"events/{table.events(table.gm)[pressed]['id']}/redact/")
    assert [event["redacted"] for event in table.events(table.gm)[1:7]] == [True] * 5 + [False]
    assert seen_by(table, roll) == ["Greta"]
    assert "Sneaking" not in table.log(table.player) + table.log(table.other)
    table.undo()
    assert table.log(table.other) == before


def test_a_redacted_roll_is_neither_revealed_nor_offered_again(table, milya):
    roll = table.player.post(f"{milya}rolls/", BOTCH | {"visibility": "gm"})
    table.gm.post(f"events/{roll['event']}/redact/")
    table.gm.post(f"rolls/{roll['id']}/reveal/", status=409)
    assert "Sneaking" not in table.player.page(f"/{milya}")


def test_a_called_roll_that_was_redacted_shows_neither_in_its_call_nor_through_luck(table, milya):
    who = milya.split("/")[1]
    call = table.gm.post(f"{table.path}calls/", {"characters": [who], "traits": ["Dexterity"]})
    table.player.post(f"calls/{call['id']}/actions/roll/", {"character": who, "faces": [1, 1]})
    roll = newest_roll(table)
    table.gm.post(f"events/{roll['event']}/redact/")
    before = table.log(table.other)
    table.gm.post(f"rolls/{roll['id']}/luck/")
    assert table.log(table.other) == before
    assert "Botch" in str(table.gm.get(f"calls/{call['id']}/"))
    assert "Botch" not in str(table.other.get(f"calls/{call['id']}/"))
