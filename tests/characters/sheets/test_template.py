"""The campaign's template, over the API."""

import json

import pytest

EVERY_SYSTEM = pytest.mark.parametrize("system", ["storyteller", "unknown", "challenges"])
PARTS = {
    "traits": {"aus": {"name": "Auspex", "group": "Disciplines", "max": 5}},
    "tracks": {"blood": {"name": "Blood Pool", "max": 10}},
    "fields": {"clan": {"name": "Clan"}},
}


class Game:
    def __init__(self, table, sheet=None):
        self.table, self.template = table, f"{table.path}template/"
        self.skills = table.campaign.system.sheet.skills_field
        self.id = table.character(table.player, "Ann", sheet or {})
        self.path = f"characters/{self.id}/"

    def shape(self, patch, **more):
        return self.table.gm.patch(self.template, patch, **more)

    def edit(self, sheet, **more):
        return self.table.player.patch(self.path, {"sheet": sheet}, **more)

    def roll(self, status=None, **fields):
        return self.table.player.post(f"{self.path}rolls/", fields, status=status)

    def undo(self):
        self.table.gm.post(f"events/{self.table.events(self.table.gm)[0]['id']}/undo/")

    @property
    def sheet(self):
        return self.table.player.get(self.path)["sheet"]

    @property
    def told(self):
        return self.table.events(self.table.other)[0]["text"]


@pytest.fixture
def game(table):
    game = Game(table)
    game.shape(PARTS)
    return game


@EVERY_SYSTEM
def test_every_sheet_follows_the_template(game):
    assert game.sheet["tracks"] == {"blood": {"current": 10, "max": 10}}
    game.edit({"traits": {"aus": 3}, "fields": {"clan": "Toreador"}})
    assert "Auspex 0 → 3" in game.told
    seen = game.table.other.get(game.path)
    assert (seen["sheet"]["traits"], seen["sheet"]["fields"]) == ({"aus": 3}, {"clan": "Toreador"})
    assert {"label": "Blood Pool", "value": 10}.items() <= seen["status"]["gauges"][-1].items()
    rolled = game.roll(traits=["auspex"])
    assert {"label": "Auspex", "dice": 3, "rule": ""} in rolled["pool"] + rolled["rating_terms"]
    page = game.table.player.browser.get(f"/{game.path}").text
    assert all(word in page for word in ("Disciplines", "Toreador", "Blood Pool 10 of 10"))


@EVERY_SYSTEM
def test_a_roll_pays_from_a_track_in_its_own_event(game):
    game.edit({"traits": {"aus": 2}, "tracks": {"blood": {"current": 3}}})
    assert "Blood Pool 10 → 3" in game.told
    assert "2 Blood Pool" in game.roll(traits=["Auspex"], spend={"blood": 2})["spent"]
    assert "only 1 Blood Pool" in game.roll(409, traits=["Auspex"], spend={"blood": 2})["detail"]
    game.roll(400, traits=["Auspex"], spend={"mana": 1})
    assert game.sheet["tracks"]["blood"]["current"] == 1
    game.undo()
    assert game.sheet["tracks"]["blood"]["current"] == 3


def test_luck_keeps_what_a_roll_spent_and_again_spends_nothing(game):
    rolled = game.roll(traits=["Strength"], faces=[1], spend={"blood": 1})
    assert game.table.player.post(f"rolls/{rolled['id']}/luck/")["spent"] == [
        "1 Luck",
        "1 Blood Pool",
    ]
    game.table.player.browser.post(f"/{game.path}again/")
    assert len(game.table.campaign.rolls.all()) == 2
    assert game.sheet["tracks"]["blood"]["current"] == 9


@pytest.mark.parametrize(
    ("sheet", "cause"),
    [
        ({"traits": {"cel": 1}}, "no trait with the id “cel”"),
        ({"traits": {"Auspex": 1}}, "Its id is “aus”"),
        ({"tracks": {"mana": {"current": 1}}}, "no track"),
        ({"fields": {"sire": "Bo"}}, "no field"),
        ({"traits": {"aus": 6}}, "Auspex goes up to 5"),
        ({"tracks": {"blood": {"current": 11}}}, "at most 10"),
    ],
)
def test_what_the_template_has_no_place_for_is_refused(game, sheet, cause):
    assert cause in game.edit(sheet, status=400)["detail"]
    new = {"name": "Bo", "sheet": sheet}
    assert (
        cause in game.table.player.post(f"{game.table.path}characters/", new, status=400)["detail"]
    )


def test_a_track_follows_the_templates_maximum_unless_it_has_its_own(game):
    game.edit(game.sheet)
    assert len(game.table.events(game.table.gm)) == 2
    game.shape({"tracks": {"blood": {"max": 12}, "sin": {"name": "Sin", "kind": "meter"}}})
    assert game.sheet["tracks"] == {
        "blood": {"current": 12, "max": 12},
        "sin": {"current": 0, "max": 10},
    }
    game.edit({"tracks": {"blood": {"current": 15, "max": 15}}})
    game.shape({"tracks": {"blood": {"max": 8}}})
    assert game.sheet["tracks"]["blood"] == {"current": 15, "max": 15}
    game.edit({"tracks": {"blood": {"max": 13}}})
    assert game.sheet["tracks"]["blood"] == {"current": 13, "max": 13}


@EVERY_SYSTEM
def test_taking_parts_out_erases_nothing(game):
    values = {"traits": {"aus": 3}, "tracks": {"blood": {"current": 4}}, "fields": {"clan": "X"}}
    game.edit(values)
    before = game.sheet
    game.shape({"traits": {"aus": {"name": "Sight"}}})
    game.shape(dict.fromkeys(PARTS))
    assert [game.sheet[kind] for kind in PARTS] == [{}, {}, {}]
    game.edit({"notes": "Still editable"})
    game.edit({"notes": "", "traits": {"aus": 3}}, status=400)
    game.edit({"notes": ""})
    for part, name in (("traits", "sight"), ("tracks", "Blood Pool"), ("fields", "Clan")):
        game.table.gm.browser.post(f"/{game.template}add/", {"part": part, "names[,]": name})
    assert game.sheet == before


@EVERY_SYSTEM
def test_an_own_skill_joins_the_trait_of_its_name(table):
    game = Game(table)
    game.edit({game.skills: {"auspex": 2}})
    game.shape(PARTS)
    assert (game.sheet["traits"], game.sheet[game.skills]) == ({"aus": 2}, {"auspex": 2})
    game.edit({"traits": {"aus": 1}})
    assert (game.sheet["traits"], game.sheet[game.skills]) == ({"aus": 1}, {"auspex": 1})
    game.edit(game.sheet | {game.skills: {"Auspex": 4}})
    assert game.sheet["traits"] == {"aus": 4}
    assert table.player.browser.get(f"/{game.path}").text.lower().count('[]" value="auspex"') == 1
    game.shape({"traits": {"aus": {"name": "Sight"}}})
    assert (game.sheet["traits"], game.sheet[game.skills]) == ({"aus": 4}, {"Sight": 4})
    game.undo()
    assert game.sheet[game.skills] == {"auspex": 4}


def test_a_renamed_trait_answers_to_both_names_and_does_what_it_did(game):
    game.edit({"attributes": {"dexterity": 3}, "armour": {"penalty": 1}})
    game.edit({"abilities": {"Firearms": 2}})
    game.shape({"labels": {"missile weapon": "Firearms", "Dexterity": "Agility"}})
    for traits in (["Agility", "firearms"], ["Dexterity", "Missile Weapon"]):
        pool = game.roll(traits=traits)["pool"]
        assert [(term["label"], term["dice"]) for term in pool] == [
            ("Agility", 3),
            ("Firearms", 2),
            ("Armour", -1),
        ]
    assert "twice" in game.roll(400, traits=["Agility", "Dexterity"])["detail"]
    game.edit({"abilities": {"Missile Weapon": 1}})
    assert "Firearms 2 → 1" in game.told
    assert game.roll(traits=["Firearms"])["dice"] == 1
    typed = {"text": "agi + fire", "character": game.id}
    assert game.table.player.post(f"{game.table.path}rolls/typed/", typed)["dice"] == 3


def test_a_hidden_trait_leaves_the_pages_and_still_rolls_over_the_api(game):
    game.edit({"faith": 2})
    game.shape({"hidden": ["faith", "Luck"]})
    page = game.table.player.browser.get(f"/{game.path}").text
    assert '[]" value="Faith"' not in page
    assert 'name="luck"' not in page
    rolled = game.roll(traits=["Faith"], faces=[1, 7])
    assert (rolled["dice"], rolled["amendments"]) == (2, [])


@pytest.mark.parametrize(
    ("patch", "cause"),
    [
        ({"traits": {"d": {"name": "dodge"}}}, "already has a trait called Dodge"),
        ({"labels": {"Ride": "Auspex"}}, "already has a trait"),
        ({"labels": {"Rde": "Drive"}}, "Did you mean “Ride”"),
        ({"hidden": ["Auspex"]}, "no built-in trait"),
        ({"tracks": {"b": {"name": "blood pool"}}}, "already has a track"),
        ({"tracks": {"b": {"name": "Mana", "max": 0}}}, "Maximum"),
        ({"trait": {}}, "Did you mean “traits”"),
    ],
)
def test_a_name_means_one_thing(game, patch, cause):
    assert cause in game.shape(patch, status=400)["detail"]


@EVERY_SYSTEM
def test_the_gm_refills_a_pool_for_the_party(game):
    game.edit({"tracks": {"blood": {"current": 2}}})
    assert "Refill Blood Pool" in game.table.gm.browser.get(f"/{game.table.path}").text
    refill = f"{game.table.path}party/actions/refill_track/"
    game.table.gm.post(refill, {"track": "blood", "points": 3})
    assert game.sheet["tracks"]["blood"]["current"] == 5
    game.table.gm.post(refill, {})
    assert game.sheet["tracks"]["blood"]["current"] == 10


def test_a_call_takes_the_templates_traits_and_the_roller_spends(game):
    game.edit({"traits": {"aus": 2}})
    game.shape({"labels": {"Perception": "Senses"}})
    asked = {"characters": [game.id], "traits": ["perception", "auspex"]}
    call = game.table.gm.post(f"{game.table.path}calls/", asked)
    assert 'name="spend.blood"' in game.table.player.browser.get(f"/calls/{call['id']}/").text
    answer = {"character": game.id, "spend": {"blood": 1}, "faces": [7, 7, 2]}
    game.table.player.post(f"calls/{call['id']}/actions/roll/", answer)
    assert "Senses + Auspex" in game.told
    assert game.sheet["tracks"]["blood"]["current"] == 9


@EVERY_SYSTEM
def test_a_stat_block_takes_the_templates_traits(game):
    table = game.table
    assert 'name="stat_block.traits.aus"' in table.gm.browser.get(f"/{table.path}bestiary/").text
    new = {"name": "Elder", "stat_block": {"traits": {"aus": 5}}}
    assert "Auspex 5" in table.gm.post(f"{table.path}bestiary/", new)["summary"]
    new["stat_block"] = {"traits": {"cel": 1}}
    table.gm.post(f"{table.path}bestiary/", new, status=400)


def test_a_template_saves_to_a_file_and_loads_into_another_game(game):
    game.table.gm.post(f"{game.template}supplied/", {"key": "vampires"})
    ours = game.table.player.get(game.template)
    assert ours["traits"]["aus"]["price"] == 5
    assert list(ours["tracks"]) == ["blood"]
    file = game.table.gm.api.get(f"/api/v1/{game.template}export/").content
    gm = game.table.gm
    for system, foreign in (("storyteller", False), ("challenges", True)):
        other = gm.post("campaigns/", {"name": "Another", "system": system})["id"]
        loaded = gm.post(f"campaigns/{other}/template/import/", json.loads(file))
        assert ("Missile Weapon" in loaded["unread"]) == foreign
        assert loaded["template"] == ours | ({"labels": {}, "hidden": []} if foreign else {})


def test_the_guide_counts_against_the_templates_budget(game):
    groups = {"Disciplines": {"dots": 3, "price": 7}}
    game.shape({"budget": {"attributes": [7, 5, 3], "free_points": 21, "groups": groups}})
    game.edit({"traits": {"aus": 4}, "attributes": {"strength": 5, "dexterity": 4}})
    page = game.table.player.browser.get(f"/{game.path}?edit=1").text
    assert all(each in page for each in ("Physical 7 of 7", "Disciplines: 4 of 3", "7 of 21"))


def test_renaming_an_own_skill_carries_what_names_it(table):
    sheet = {
        "abilities": {"Fencing": 2},
        "saved_rolls": {"r": {"name": "Lunge", "traits": ["Dexterity", "fencing"]}},
        "weapons": {"w": {"name": "Foil", "other_trait": "Fencing"}},
        "specialities": {"s": {"name": "Foils", "trait": "Fencing"}},
        "merits": {"m": {"name": "Long arm", "dice": 1, "traits": ["Fencing"]}},
    }
    game = Game(table, sheet)
    before, rename = game.sheet, f"{game.path}skills/rename/"
    refused = table.player.post(rename, {"skill": "Fencing", "name": "melee"}, status=400)
    assert "already has a trait called Melee" in refused["detail"]
    table.player.post(rename, {"skill": "Melee", "name": "Swords"}, status=400)
    table.player.post(rename, {"skill": "fencing", "name": "Duelling"})
    assert "encing" not in json.dumps(game.sheet)
    assert json.dumps(game.sheet).count("Duelling") == 5
    game.undo()
    assert game.sheet == before


@pytest.mark.parametrize("system", ["unknown"])
def test_renaming_a_skill_in_the_unknown_carries_its_attacks_and_the_usual_defence(table):
    sheet = {"skills": {"Dodge": 2}, "attacks": {"a": {"name": "Trip", "skill": "dodge"}}}
    game = Game(table, sheet)
    table.player.post(f"{game.path}skills/rename/", {"skill": "Dodge", "name": "Evade"})
    assert game.sheet["attacks"]["a"]["skill"] == game.sheet["orders"]["skill"] == "Evade"


@EVERY_SYSTEM
def test_experience_buys_the_templates_traits_at_their_own_prices(game):
    table = game.table
    game.shape({"traits": {"aus": {"max": 2, "price": 5, "first_price": 10}}})
    table.gm.post(f"{table.path}awards/", {"points": 20, "characters": [game.id]})
    for left in (10, 5):
        assert table.player.post(f"{game.path}purchases/", {"trait": "auspex"})["balance"] == left
    assert game.sheet["traits"] == {"aus": 2}
    table.player.post(f"{game.path}purchases/", {"trait": "Auspex", "new": True}, status=409)


def test_the_price_list_follows_labels_and_leaves_out_what_is_hidden(game):
    game.edit({"abilities": {"Firearms": 2}})
    game.shape({"labels": {"Missile Weapon": "Firearms"}, "hidden": ["Faith"]})
    advances = game.table.player.get(f"{game.path}experience/")["advances"]
    listed = [(each["trait"], each["to"]) for each in advances]
    assert [each for each in listed if each[0] in ("Faith", "Firearms")] == [("Firearms", 3)]


def test_a_name_that_is_taken_keeps_nothing_else_out_of_a_loaded_template(game):
    gm = game.table.gm
    game.shape({"traits": {"guns": {"name": "firearms"}}, "labels": {"Stealth": "Obfuscate"}})
    loaded = gm.post(f"{game.template}supplied/", {"key": "vampires"})
    assert loaded["clashes"] == ["Firearms", "Obfuscate"]
    assert loaded["template"]["labels"]["Ride"] == "Drive"
    file = json.loads(gm.api.get(f"/api/v1/{game.template}export/").content)
    other = gm.post("campaigns/", {"name": "Another", "system": "unknown"})["id"]
    there = gm.post(f"campaigns/{other}/template/import/", file)
    assert there["clashes"] == ["Presence"]
    assert there["template"]["traits"].keys() == loaded["template"]["traits"].keys() - {"presence"}


def test_the_log_says_which_terms_changed(game):
    game.shape({"tracks": {"blood": {"max": 5, "shown": False}}})
    assert game.told.startswith("Blood Pool: maximum 10 → 5, no longer on the party panel")


def test_entries_name_a_trait_as_the_sheet_does_now(game):
    effect = {"x": {"name": "Aim", "dice": 1, "traits": ["missile weapon"]}}
    game.edit(dict.fromkeys(("merits", "inventory", "conditions"), effect))
    game.edit({"specialities": {"s": {"name": "Pistols", "trait": "Missile Weapon"}}})
    game.shape({"labels": {"Missile Weapon": "Firearms"}})
    page = game.table.other.page(f"/{game.path}")
    assert page.count("+1 to pools with Firearms") == 3
    assert "missile weapon" not in page.lower()


def test_added_and_renamed_abilities_stand_in_the_order_of_their_names(game):
    added = {"com": {"name": "Computers", "group": "Knowledges"}}
    game.shape({"labels": {"Culture": "Academics"}, "traits": added})
    page = game.table.other.page(f"/{game.path}")
    assert page.index("Academics") < page.index("Computers") < page.index("Enigmas")


def test_a_dot_is_bought_only_at_the_price_that_was_shown(game):
    table, buy = game.table, f"{game.path}purchases/"
    game.shape({"traits": {"aus": {"first_price": 10}}, "hidden": ["Faith"]})
    table.gm.post(f"{table.path}awards/", {"points": 20})
    page = table.player.page(f"/{game.path}experience/")
    assert page.index("Strength 2") < page.index("Disciplines") < page.index("Auspex 1")
    assert "Other traits" not in page
    refused = table.player.post(buy, {"trait": "auspex", "new": True, "cost": 3}, status=409)
    assert "Auspex 1 costs 10, not 3" in refused["detail"]
    assert "hides Faith" in table.player.post(buy, {"trait": "faith"}, status=409)["detail"]
    assert table.player.post(buy, {"trait": "Auspex", "cost": 10})["balance"] == 10


def test_the_page_says_what_a_loaded_template_left_out(game):
    game.shape({"labels": {"Stealth": "Obfuscate"}})
    gm = game.table.gm
    answer = gm.browser.post(
        f"/{game.template}supplied/", {"key": "vampires"}, headers={"HX-Request": "true"}
    )
    assert "a trait so named: Obfuscate" in gm.page(answer["HX-Redirect"])
