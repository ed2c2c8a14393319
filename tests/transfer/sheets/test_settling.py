import json
import re
from types import SimpleNamespace

import pytest
from django.urls import reverse

from tests.transfer.files import download, send
from tests.transfer.sheets.importing import VAMPIRES, preview, save, told, unread

COTERIE = (
    "Name,Wits,Blood Pool,Humanity,Clan,Strenght,Age\nAnn,3,8/12,7,Brujah,4,31\nBo,2,3/10,5,,,"
)
MEANINGS = {
    "doubts": [
        {"label": "Blood Pool", "means": "track"},
        {"label": "humanity", "means": "trait"},
        {"label": "Clan", "means": "field"},
        {"label": "Strenght", "means": "trait", "name": "Strength"},
        {"label": "Age", "means": "nothing"},
    ]
}


def template(table):
    return table.gm.get(f"{table.path}template/")


@pytest.fixture
def vampires(table):
    table.gm.patch(f"{table.path}template/", VAMPIRES)


def test_a_gm_says_what_each_column_is_and_one_undo_takes_it_all_back(table):
    doubts = {each["label"]: each for each in preview(table, COTERIE)["doubts"]}
    assert list(doubts) == ["Blood Pool", "Humanity", "Clan", "Strenght", "Age"]
    assert (doubts["Blood Pool"]["count"], doubts["Clan"]["read_as"]) == (2, "note")
    read = preview(table, COTERIE, choices=MEANINGS)
    assert (read["unread"], template(table)["tracks"]) == ([], {})
    ann, bo = (each["sheet"] for each in save(table, COTERIE, choices=MEANINGS)["characters"])
    assert (ann["traits"], ann["fields"]) == ({"humanity": 7}, {"clan": "Brujah"})
    assert (ann["attributes"]["strength"], ann["notes"]) == (4, "")
    assert ann["tracks"]["blood-pool"] == {"current": 8, "max": 12}
    assert bo["tracks"]["blood-pool"] == {"current": 3, "max": 10}
    assert template(table)["traits"]["humanity"]["max"] == 10
    table.undo()
    assert (template(table)["tracks"], table.gm.get(f"{table.path}characters/")["results"]) == (
        {},
        [],
    )


def test_a_player_settles_their_own_sheet_but_adds_nothing_to_the_template(table):
    text = "Name: Ann\nHumanity 7\nMelee 3 (Sabres)\nAge 31\nMelee 4"
    save(table, text, table.player, 403, choices={"doubts": [MEANINGS["doubts"][1]]})
    means = {"Humanity": "skill", "Melee (Sabres)": "speciality", "Age": "note", "Melee": "nothing"}
    choices = {"doubts": [{"label": label, "means": each} for label, each in means.items()]}
    sheet = save(table, text, table.player, choices=choices)["characters"][0]["sheet"]
    assert (sheet["abilities"], sheet["notes"]) == ({"Humanity": 7, "Melee": 3}, "Age 31")
    assert list(sheet["specialities"].values()) == [{"name": "Sabres", "trait": "Melee"}]


def test_each_character_is_skipped_seated_or_hidden_by_itself(table):
    text = "Name,Wits\nAnn,3\nBo,many\nCy,2"
    people = [
        {"name": "ann", "owner": table.player.id},
        {"name": "Bo", "skip": True},
        {"name": "Cy", "npc": True, "hidden": True},
    ]
    made = save(table, text, choices={"characters": people})["characters"]
    assert [(each["name"], each["npc"], each["hidden"]) for each in made] == [
        ("Ann", False, False),
        ("Cy", True, True),
    ]
    assert made[0]["owner"] == table.player.id
    table.undo()
    assert not re.search("Cy|2 characters", table.log(table.player))
    save(
        table, "Name: Di", table.player, 403, choices={"characters": [{"name": "Di", "npc": True}]}
    )


@pytest.mark.parametrize(
    "choices",
    [
        {"characters": [{"name": "Anne", "hidden": True}]},
        {"doubts": [{"label": "Sect", "means": "field"}]},
        {"doubts": [{"label": "Clan", "means": "track"}]},
    ],
)
def test_a_choice_that_fits_nothing_is_refused(table, choices):
    assert save(table, COTERIE, status=400, partial=True, choices=choices)["field"] == "choices"


def test_on_the_page_a_character_stays_hidden_while_its_name_is_mended(table):
    form = {
        "characters.a.name": "Asassin",
        "characters.a.take": "on",
        "characters.a.hidden": "true",
    }
    url = reverse("preview-characters", args=[table.id])
    answer = table.gm.submit(url, {"text": "Name: Assassin\nWits 2", **form})
    assert answer.context["preview"].drafts[0].hidden
    slip = table.gm.submit(url, {"text": 'Name,Wits\n"Assassin,2', **form})
    assert 'name="characters.a.hidden" value="true"' in slip.text


def test_a_repeated_import_gets_the_first_answer(table):
    path, key = f"{table.path}characters/import/", {"Idempotency-Key": "k"}
    first, second = (send(table.gm, path, "Name: Ann\nWits 2", 201, key) for _ in range(2))
    assert (first, table.campaign.characters.count()) == (second, 1)


def test_text_and_tables_know_the_template(table, vampires):
    text = "Name: Ann  Clan: Brujah\nFirearms 3, Bloodpool 8\nDisciplines: Cel 2\nHumanity 7"
    rows = "Name,Clan,Missile Weapon,Blood Pool,Celerity,Humanity\nAnn,Brujah,3,8/10,2,7"
    for data in (text, rows):
        read = preview(table, data)
        sheet = read["drafts"][0]["sheet"]
        assert (read["unread"], told(read)["Ann"]["Firearms"]) == ([], "3")
        assert (sheet["abilities"], sheet["traits"]) == (
            {"Missile Weapon": 3},
            {"cel": 2, "hum": 7},
        )
        assert (sheet["tracks"]["blood"]["current"], sheet["fields"]) == (8, {"clan": "Brujah"})
    assert unread(preview(table, "Ann\nCelerity 6, Ride 2, Blood Pool 12")) == {
        "Celerity 6": "Celerity goes up to 5.",
        "Ride 2": "This campaign's sheet hides Ride.",
        "Blood Pool 12": "Blood Pool holds 10. For a larger one, write 12 of 12.",
    }


def test_a_characters_file_lands_by_name_in_another_campaign(table, vampires):
    sheet = {
        "traits": {"cel": 2, "hum": 7},
        "tracks": {"blood": {"current": 4}},
        "fields": {"clan": "Brujah"},
        "abilities": {"Missile Weapon": 3},
        "spells": {"a": {"name": "Haste", "spend": {"blood": 1}}},
        "saved_rolls": {"a": {"name": "Shoot", "traits": ["Firearms"]}},
    }
    ann = table.character(table.player, "Ann", sheet)
    table.gm.patch(f"{table.path}template/", {"traits": {"hum": None}})
    file = download(table.player, f"characters/{ann}/")
    assert "Humanity" not in download(table.other, f"characters/{ann}/").decode()

    made = table.gm.post("campaigns/", {"name": "Berlin", "system": "storyteller"})
    elsewhere = SimpleNamespace(gm=table.gm, path=f"campaigns/{made['id']}/")
    theirs = {
        "traits": {"speed": {"name": "celerity"}, "cel": {"name": "Celestial Lore"}},
        "tracks": {"vitae": {"name": "Blood pool"}},
    }
    table.gm.patch(f"{elsewhere.path}template/", theirs)
    made = save(elsewhere, file, partial=True)
    sheet = made["characters"][0]["sheet"]
    assert list(unread(made)) == ["Humanity: 7", "Clan: Brujah"]
    assert (sheet["traits"], sheet["tracks"]["vitae"]["current"]) == ({"speed": 2}, 4)
    assert sheet["spells"]["a"]["spend"] == {"vitae": 1}
    assert sheet["saved_rolls"]["a"]["traits"] == ["Missile Weapon"]
    added = preview(elsewhere, file, choices={"doubts": [{"label": "Humanity", "means": "trait"}]})
    (humanity,) = added["template"]["traits"].values()
    assert (humanity["group"], humanity["max"]) == ("Virtues", 10)
    assert json.loads(file)["template"]["fields"] == {"clan": {"name": "Clan"}}


def test_the_bestiary_carries_the_template_out_and_in(table, vampires):
    text = "Name,Firearms,Celerity,Blood Pool,Clan,Potence\nGhoul,3,2,2/4,None of note,1"
    choices = {"doubts": [{"label": "Potence", "means": "trait"}]}
    (draft,) = save(table, text, into="bestiary", choices=choices)["drafts"]
    assert draft["sheet"]["traits"] == {"cel": 2, "potence": 1}
    assert draft["sheet"]["abilities"]["Missile Weapon"] == 3
    data = download(table.gm, f"{table.path}bestiary/")
    header, ghoul = data.decode("utf-8-sig").splitlines()[:2]
    cells = dict(zip(header.split(","), ghoul.split(","), strict=True))
    assert [cells[each] for each in ("Firearms", "Celerity", "Blood Pool")] == ["3", "2", "2 of 4"]
    read = preview(table, data, into="bestiary")
    assert (read["unread"], {each["effect"] for each in read["drafts"]}) == ([], {"unchanged"})
    skip = {"characters": [{"name": "Rat", "skip": True}]}
    save(table, "Name,Wits\nRat,1\nBat,2", into="bestiary", choices=skip)
    assert table.campaign.characters.filter(name__in=["Rat", "Bat"]).get().name == "Bat"
