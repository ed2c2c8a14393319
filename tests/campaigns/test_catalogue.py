"""Tenfold's own spells: in a new campaign, and offered to an older one."""


def spells(person, path):
    return person.get(path)["catalogue"]["spells"]


def test_a_new_campaign_has_a_dozen_spells_that_do_something(table):
    made = table.gm.post("campaigns/", {"name": "New", "system": "storyteller"})
    ours = [each for each in made["catalogue"]["spells"].values() if "Tenfold" in each["source"]]
    assert len(ours) >= 12
    assert all(e["description"] and (e["effect"] != "none" or e["condition"]) for e in ours)
    assert table.gm.get(f"campaigns/{made['id']}/catalogue/supplied/") == {"catalogue": {}}
    sheet = {"spells": made["catalogue"]["spells"]}
    table.gm.patch(f"characters/{table.character(table.gm, 'Tom')}/", {"sheet": sheet})


def test_an_older_campaign_keeps_the_books_two_until_one_press_which_undoes(table):
    before = spells(table.player, table.path)
    assert {key: each["effect"] for key, each in before.items()} == dict.fromkeys(
        ("magic-missile", "cure-disease"), "none"
    )
    tom = table.character(table.player, "Tom", {"spells": before})
    assert "Add Tenfold's spells" in table.gm.page(f"{table.url}catalogue/")
    table.gm.submit(f"{table.url}catalogue/supplied/")
    after = spells(table.player, table.path)
    assert (len(after), after["magic-missile"]["effect"]) == (14, "damage")
    assert table.player.get(f"characters/{tom}/")["sheet"]["spells"] == before
    assert "Add Tenfold's spells" not in table.gm.page(f"{table.url}catalogue/")
    table.undo()
    assert spells(table.player, table.path) == before


def test_what_a_gm_has_edited_or_named_alike_is_left_alone(table):
    own = {"magic-missile": {"level": 2}, "mine": {"name": "firestorm"}, "cure-disease": None}
    table.gm.patch(table.path, {"catalogue": {"spells": own}})
    after = table.gm.post(f"{table.path}catalogue/supplied/")["catalogue"]["spells"]
    assert (after["magic-missile"]["level"], after["magic-missile"]["effect"]) == (2, "none")
    assert ("wither" in after, "firestorm" in after, "cure-disease" in after) == (
        True,
        False,
        False,
    )
