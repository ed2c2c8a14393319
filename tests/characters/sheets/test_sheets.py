import pytest


@pytest.fixture
def milya(table):
    sheet = {"attributes": {"strength": 2}, "notes": "Owes the duke"}
    return f"characters/{table.character(table.player, 'Milya', sheet)}/"


def test_a_part_of_a_sheet_takes_defaults_for_the_rest(table, milya):
    sheet = table.player.get(milya)["sheet"]
    assert (sheet["attributes"]["strength"], sheet["attributes"]["wits"]) == (2, 1)


def test_a_gm_and_a_player_editing_different_fields_lose_nothing(table, milya):
    table.player.patch(milya, {"sheet": {"weapons": {"a": {"name": "Sabre"}}}})
    sheet = table.gm.patch(milya, {"sheet": {"wounds": 2, "weapons": {"b": {"name": "Net"}}}})[
        "sheet"
    ]
    assert (sheet["wounds"], sorted(sheet["weapons"])) == (2, ["a", "b"])
    assert sheet["notes"] == "Owes the duke"


def test_null_removes_an_entry(table, milya):
    table.player.patch(milya, {"sheet": {"abilities": {"Juggling": 2}}})
    assert (
        table.player.patch(milya, {"sheet": {"abilities": {"Juggling": None}}})["sheet"][
            "abilities"
        ]
        == {}
    )


def test_other_players_read_a_sheet_but_not_its_notes(table, milya):
    for person in (table.other, table.spectator):
        seen = person.get(milya)
        assert seen["sheet"]["attributes"]["strength"] == 2
        assert "notes" not in seen["sheet"]
        person.patch(milya, {"name": "Mine"}, status=403)


@pytest.mark.parametrize(
    "field", [{"npc": True}, {"hidden": True}, {"gm_notes": "x"}, {"owner": None}]
)
def test_the_gms_fields_are_not_the_owners_to_set_or_read(table, milya, field):
    table.player.patch(milya, field, status=403)
    assert not field.keys() & table.player.get(milya).keys()


def test_a_revealed_npc_shows_its_name_and_condition_until_the_gm_opens_it(table):
    orc = f"characters/{table.character(table.gm, 'Orc', {'wounds': 1}, npc=True)}/"
    seen = table.player.get(orc)
    assert "sheet" not in seen
    assert set(seen["status"]) == {"condition", "tone", "out"}
    table.gm.patch(orc, {"open": True})
    assert table.player.get(orc)["sheet"]["wounds"] == 1


def test_a_hidden_npc_is_refused_in_the_same_words_as_one_that_never_was(table):
    hidden = table.character(table.gm, "Assassin", npc=True, hidden=True)
    absent = "00000000-0000-0000-0000-000000000000"
    answers = [table.player.get(f"characters/{each}/", status=404) for each in (hidden, absent)]
    assert answers[0] == answers[1]


def test_a_foe_renamed_as_it_is_revealed_keeps_its_old_name_secret(table):
    foe = table.character(table.gm, "The traitor", npc=True, hidden=True)
    table.gm.patch(f"characters/{foe}/", {"name": "A monk", "hidden": False})
    assert table.log(table.player) == "A monk appears."


@pytest.mark.parametrize(
    ("patch", "field", "words"),
    [
        ({"attributes": {"dex": 3}}, "sheet.attributes.dex", "dexterity"),
        ({"attributes": {"wits": 11}}, "sheet.attributes.wits", "10"),
        ({"willpower": {"temporary": 5}}, "sheet.willpower", "above permanent"),
        ({"notes": "a\0b"}, "sheet.notes", "NUL"),
    ],
)
def test_a_bad_edit_names_its_field_and_changes_nothing(table, milya, patch, field, words):
    before = table.player.get(milya)
    problem = table.player.patch(milya, {"name": "Other", "sheet": patch}, status=400)
    assert problem["field"] == field
    assert words in problem["detail"]
    assert table.player.get(milya) == before


def test_a_stale_etag_is_refused(table, milya):
    etag = table.player.call("GET", milya)["ETag"]
    table.player.patch(milya, {"sheet": {"wounds": 1}}, headers={"If-Match": etag})
    table.player.patch(milya, {"sheet": {"wounds": 2}}, headers={"If-Match": etag}, status=412)


def test_a_change_that_a_player_cannot_see_leaves_their_etag_alone(table, milya):
    etag = table.player.call("GET", milya)["ETag"]
    table.gm.patch(milya, {"gm_notes": "Cursed"})
    assert table.player.call("GET", milya)["ETag"] == etag


def test_the_log_says_what_changed(table, milya):
    patch = {"attributes": {"strength": 3}, "abilities": {"Melee": 2}, "armour": {"name": "Plate"}}
    table.player.patch(milya, {"sheet": {**patch, "notes": "Paid"}})
    assert table.log(table.other).splitlines()[1:] == [
        "Milya: Strength 2 → 3",
        "Milya: Melee 0 → 2",
        "Milya: added Plate",
    ]
    assert "Milya: edited the notes" in table.log(table.gm)


def test_non_latin_names_save_and_roll(table):
    sheet = {"abilities": {"Скрытность": 2, "剣術": 1, "🧰Repair": 1}}
    li = table.character(table.player, "李明", sheet)
    roll = table.player.post(
        f"characters/{li}/rolls/", {"traits": ["скрытность", "剣術", "🧰repair"]}
    )
    assert roll["dice"] == 4
    assert "李明 rolls Скрытность + 剣術 + 🧰Repair" in table.gm.page(table.url)


def test_a_character_is_handed_to_another_player(table, milya):
    table.gm.patch(milya, {"owner": table.other.id})
    assert table.other.get(milya)["editable"]
    assert not table.player.get(milya)["editable"]
    table.gm.patch(milya, {"owner": table.outsider.id}, status=400)


def test_a_duplicate_has_the_same_sheet_and_its_own_wounds(table, milya):
    copy = table.player.post(f"{milya}duplicate/")
    assert (copy["name"], copy["sheet"]) == ("Milya (copy)", table.player.get(milya)["sheet"])
    table.player.patch(f"characters/{copy['id']}/", {"sheet": {"wounds": 2}})
    assert table.player.get(milya)["sheet"]["wounds"] == 0


def test_a_deleted_characters_rolls_still_read_and_the_gm_can_restore_it(table, milya):
    table.player.post(f"{milya}rolls/", {"traits": ["Strength"], "faces": [7, 8]})
    table.player.delete(milya)
    table.gm.get(milya, status=404)
    assert "7 8 → 2 successes" in table.log(table.other)
    assert table.gm.post(f"{milya}restore/")["name"] == "Milya"


def test_the_gm_refills_the_whole_party_in_one_event(table):
    spent = {"willpower": {"permanent": 4, "temporary": 1}}
    party = [table.character(each, each.name, spent) for each in (table.player, table.other)]
    table.gm.post(f"{table.path}party/actions/refill/", {"pool": "willpower"})

    def willpower():
        return [table.gm.get(f"characters/{c}/")["sheet"]["willpower"]["temporary"] for c in party]

    assert willpower() == [4, 4]
    table.undo()
    assert willpower() == [1, 1]
