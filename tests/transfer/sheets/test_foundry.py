import copy
import json
import random

import pytest

from campaigns.access.viewers import viewer_of
from rules.values.refusals import BadInput
from tests.transfer.sheets import actors
from tests.transfer.sheets.importing import VAMPIRES, preview, save, told, unread
from transfer.sheets.drafts import Drafting
from transfer.sheets.readers.foundry import read_actor
from transfer.sheets.vocabulary import Vocabulary


@pytest.mark.parametrize(
    "actor", [actors.pc(), actors.older(grouped=True), actors.older(grouped=False)]
)
def test_an_actor_of_any_age_comes_in_whole(table, actor):
    table.gm.patch(f"{table.path}template/", VAMPIRES)
    made = save(table, actor)
    (ilse,) = made["characters"]
    sheet = ilse["sheet"]

    def entries(name, *fields):
        return [tuple(each[field] for field in fields) for each in sheet[name].values()]

    assert ilse["name"] == "Ilse Marr"
    assert sheet["attributes"] | {"composure": 1} == actors.ATTRIBUTES
    assert sheet["abilities"] == {"Melee": 2, "Missile Weapon": 3, "Crafts": 1, "Drive": 2}
    assert made["remarks"] == ["Hidden in Foundry, and so left out: Occult 4."]
    assert (sheet["willpower"], sheet["wounds"]) == ({"permanent": 6, "temporary": 4}, 3)
    assert (sheet["traits"], sheet["fields"]) == ({"cel": 2, "hum": 7}, {"clan": "Brujah"})
    assert sheet["tracks"] == {"blood": {"current": 8, "max": 11}}
    assert entries("specialities", "name", "trait") == [("Canes", "Melee")]
    assert entries("weapons", "name", "ability", "difficulty", "damage", "adds_strength") == [
        ("Revolver", "Missile Weapon", 7, 4, False),
        ("Cane", "Melee", 7, 1, True),
    ]
    assert [sheet["armour"][each] for each in ("name", "soak", "penalty")] == ["Heavy coat", 2, 1]
    assert entries("inventory", "name") == [("Riot gear",), ("Lockpicks",)]
    assert entries("merits", "name", "points", "text") == [("Night Owl", 2, "Up & about.")]
    assert (sheet["concept"], sheet["description"]) == ("Night courier", "Tall.\nRain-soaked.")
    assert sheet["notes"] == "Background: Owes the Prince."
    assert table.gm.get(f"characters/{ilse['id']}/experience/")["balance"] == 5


def test_what_has_no_place_is_listed_and_becomes_no_skill(table):
    actor = actors.pc()
    actor["items"] += [
        actors.item("Power", "Awe", "disciplinepower", value=0, level="1"),
        actors.advantage("Renown - Glory", "glory", 2, 5, group="renown"),
        actors.advantage("Faith", "faith", 3, 2),
    ]
    read = preview(table, actor)
    assert list(unread(read)) == [
        *("Clan: Brujah", "Blood Pool 8 of 11", "Humanity 7", "Celerity 2"),
        *("Discipline power: Awe", "Glory 2", "Temporary Glory: 5", "Temporary Faith: 2"),
    ]
    sheet = read["drafts"][0]["sheet"]
    assert sheet["abilities"] == {"Melee": 2, "Firearms": 3, "Crafts": 1, "Drive": 2}
    assert [each["other_trait"] for each in sheet["weapons"].values()] == ["Firearms", ""]


def test_willpower_that_nobody_filled_in_is_unset(table):
    actor = actors.pc() | {"items": [actors.advantage("Willpower", "willpower", 0, 0)]}
    read = preview(table, actor)
    assert "Willpower" not in told(read)["Ilse Marr"]
    assert read["drafts"][0]["sheet"]["willpower"] == {"permanent": 1, "temporary": 1}


def test_a_secret_in_the_appearance_stays_from_the_table(table):
    actor = actors.pc()
    actor["system"]["bio"]["appearance"] = '<section class="secret"><p>A mask.</p></section>'
    (ilse,) = save(table, actor, table.player, partial=True)["characters"]
    assert "A mask." in ilse["sheet"]["notes"]
    assert "A mask." not in str(table.other.get(f"characters/{ilse['id']}/"))


def test_other_files_from_foundry_are_refused_with_the_cause(table):
    other = actors.pc() | {"_stats": {"systemId": "vtm5e"}}
    assert "“vtm5e”" in preview(table, other, status=400)["detail"]
    assert "no actor" in preview(table, actors.item("Armor", "Coat"), status=400)["detail"]
    assert "list in JSON" in preview(table, '[{"name": "Ann"}]', status=400)["detail"]
    commented = f"// Ilse\n{json.dumps(actors.pc(), indent=2)}"
    assert "text before it" in preview(table, commented, status=400)["detail"]


@pytest.mark.parametrize("system", ["storyteller", "unknown", "challenges"])
def test_an_actor_with_any_value_in_any_place_is_read_or_refused(table):
    vocabulary = Vocabulary(viewer_of(table.gm.user, table.campaign.id).campaign)
    chance, read = random.Random(1), 0
    for actor in [actors.pc(), actors.older(grouped=True)] * 10:
        spoilt = copy.deepcopy(actor)
        for _ in range(15):
            node = spoilt[chance.choice(("system", "items"))]
            while isinstance(node, dict | list) and node:
                parent, key = (
                    node,
                    chance.choice(list(node) if isinstance(node, dict) else range(len(node))),
                )
                node = node[key] if chance.random() < 0.9 else None
            parent[key] = chance.choice((None, -3, 1e30, "", "x" * 300, [], {}, True))
        try:
            (found,) = read_actor(vocabulary, spoilt).characters
        except BadInput:
            continue
        read += bool(Drafting(vocabulary, found).draft().understood)
    assert read > 15


def test_a_powers_text_goes_into_the_notes_while_there_is_room(table):
    actor = actors.pc()
    texts = {"Awe": "<p>All eyes turn.</p>", "Dread": "o" * 30_000, "Majesty": "a" * 30_000}
    for name, text in texts.items():
        actor["items"].append(actors.item("Power", name, "disciplinepower", description=text))
    read = preview(table, actor)
    notes = read["drafts"][0]["sheet"]["notes"]
    assert "Awe\nAll eyes turn.\nDiscipline power: Dread\nooo" in notes
    assert "Majesty" in notes
    assert "aaa" not in notes
    assert any("no room" in each and "Majesty" in each for each in read["remarks"])


def test_the_gm_is_told_of_the_experience_that_a_player_brings(table):
    save(table, actors.pc(), table.player, partial=True)
    assert "brings 5 unspent experience" in table.events(table.gm)[0]["text"]
    assert "experience" not in table.events(table.other)[0]["text"]


def test_an_import_goes_by_the_templates_names_and_offers_nothing_hidden(table):
    table.gm.patch(f"{table.path}template/", {"labels": {"Melee": "Blades"}, "hidden": ["Luck"]})
    sheet = preview(table, actors.pc())["drafts"][0]["sheet"]
    assert [each["trait"] for each in sheet["specialities"].values()] == ["Blades"]
    assert "hides Luck" in unread(preview(table, "Name: Bo\nTemporary Luck 1"))["Temporary Luck 1"]
