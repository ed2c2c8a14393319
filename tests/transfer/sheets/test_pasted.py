import json

import pytest

from tests.transfer.files import SAMPLES, download, send

SAMPLE = (SAMPLES / "character.txt").read_text(encoding="utf-8")


def preview(table, text, person=None, query="", status=None):
    path = f"{table.path}characters/import/preview/?{query}"
    return send(person or table.player, path, text, status)


def save(table, text, person=None, query="", status=201):
    return send(person or table.player, f"{table.path}characters/import/?{query}", text, status)


def told(draft):
    return {each["label"]: each["value"] for each in draft["understood"]}


def test_a_pasted_sheet_is_previewed_and_then_saved(table):
    (draft,) = preview(table, SAMPLE)["drafts"]
    assert table.events(table.gm) == []
    assert [each["label"] for each in draft["understood"] if each["new"]] == ["Falconry"]
    (made,) = save(table, SAMPLE)["characters"]
    sheet = made["sheet"]
    assert (made["name"], made["editable"], sheet) == ("Zoë Marsh", True, draft["sheet"])
    assert [sheet["attributes"][each] for each in ("strength", "dexterity", "stamina")] == [3, 2, 4]
    assert sheet["abilities"] == {"Melee": 3, "Brawl": 3, "Missile Weapon": 1, "Falconry": 2}
    assert sheet["willpower"] == {"permanent": 5, "temporary": 4}
    assert [(w["name"], w["damage"]) for w in sheet["weapons"].values()] == [
        ("Sword", 4),
        ("Knife", 1),
    ]
    assert (sheet["armour"]["soak"], sheet["notes"]) == (3, "Owes René a horse.")


def test_ratings_are_read_however_they_are_written(table):
    forms = [
        "Tom\nStrength 3, Dex: 2, Melee ●●●○○",
        "Tom\nstrength=3; DEXTERITY=2; melee = 3;",
        "Tom\nSTR 3 DEX 2 Melee 3",
        "Tom: Str 3 / Dex 2 / Melee 3",
        "Tom - Str3, Dex2 and Melee +3.",
        "# Tom\n\n## Attributes\n- **Strength:** 3\n- **Dexterity** ●●\n* Melee: ***oo",
        "Tom\nPhysical: Strength (3), Dexterity [2]\nSkills: Melee 3/5",
        "Tom\nStrength.....XXXOO    Dexterity ● ● ○ ○ ○\n-----\nMelee - 3 dots",
        "Name\tTom\nStrength\t3\nDexterity\t2\nMelee\t3",
        "Name,Tom\nStrength,3\nDexterity,2\nMelee,3",
        "Name;Str;Dex;Melee\nTom;3;2;3",
        "| Name | Str | Dex | Melee |\n|---|---|---|---|\n| Tom | 3 | 2 | ●●● |",
        "Tom\n3 Strength, 2 Dexterity, 3 Melee",
        "Tom\nStrength：３，Dex\u00a02、Melee ⚫️⚫️⚫️⚪️⚪️",
        "Name: Tom, Strength 3 • Dex 2 • Melee 3",
    ]
    for text in forms:
        read = preview(table, text)
        assert [(each["name"], told(each)) for each in read["drafts"]] == [
            ("Tom", {"Strength": "3", "Dexterity": "2", "Melee": "3"})
        ], text
        assert read["unread"] == [], text


def test_what_is_not_understood_is_named_with_its_line_and_kept_in_the_notes(table):
    faults = {
        "Strenght 3": "Did you mean “Strength”?",
        "Dexterity 11": "It should be less than or equal to 10.",
        "Wits -1": "It should be greater than or equal to 0.",
        "Stamina 2.5": "That is not a whole number.",
        "Charisma 2,5": "That is not a whole number.",
        "Med 2": "“Med” fits Medicine and Meditation. Spell it out.",
        "Melee 4": "Melee is already 2, from line 2.",
        "Brawl ooo": "“ooo” could be full dots or empty ones. Give a number.",
        "Age 31": "That is not a trait on this sheet.",
        "Lost an eye at 9": "It has no rating.",
        "Weapon: Swrod": "The campaign's catalogue has no such weapon. Did you mean “Sword”?",
        "Wounds 9": "9 wounds don't fit in 7 Wound Levels.",
    }
    text = "\n".join(["Tom", "Melee 2", *faults])
    unread = {each["text"]: each for each in preview(table, text)["unread"]}
    assert {line: each["reason"] for line, each in unread.items()} == faults
    assert [unread[line]["place"] for line in faults] == [f"line {n}" for n in range(3, 15)]

    assert "Line 3, “Strenght 3”" in save(table, text, status=400)["detail"]
    (made,) = save(table, text, query="partial=true")["characters"]
    assert made["sheet"]["abilities"] == {"Melee": 2}
    assert set(made["sheet"]["notes"].splitlines()) == set(faults)


def test_several_characters_come_in_as_one_event(table):
    text = "Name: Ann\nWits 2\nName: Bo\nLaw 1, Wits 3\n\nCy\nRide 1\nWits 4"
    made = save(table, text, table.gm, "npc=true&hidden=true")["characters"]
    assert [(each["name"], each["sheet"]["attributes"]["wits"]) for each in made] == [
        ("Ann", 2),
        ("Bo", 3),
        ("Cy", 4),
    ]
    assert table.events(table.player) == []
    table.undo()
    assert table.gm.get(f"{table.path}characters/")["results"] == []


@pytest.mark.parametrize("system", ["unknown"])
def test_the_unknown_keeps_subjects_and_tells_its_two_cons_apart(table):
    read = preview(table, "Wren\nCon 3, Conv 2, Arcana:Curses 2\nVirtue: Hope, Vice: Spite")
    assert told(read["drafts"][0]) == {
        "Constitution": "3",
        "Conviction": "2",
        "Arcana:Curses": "2",
        "Virtue": "Hope",
        "Vice": "Spite",
    }


@pytest.mark.parametrize("system", ["unknown"])
@pytest.mark.parametrize(
    "text",
    [
        "Name: Wren\nHP: 4/5\nPhysical: Str 2, Dex 3, Con 3\nCNV 2",
        "Name,STR,DEX,CON,CNV,HP\nWren,2,3,3,2,4",
    ],
)
def test_the_unknowns_own_abbreviations_are_read(table, text):
    read = preview(table, text)
    sheet = read["drafts"][0]["sheet"]
    assert (read["unread"], sheet["health"]["damage"]) == ([], 1)
    assert (sheet["attributes"]["constitution"], sheet["attributes"]["conviction"]) == (3, 2)


@pytest.mark.parametrize("system", ["storyteller", "unknown", "challenges"])
def test_non_latin_names_save_roll_search_export_and_import(table, system):
    (made,) = save(table, "李明\nСкрытность 2, 剣術: 3; 🧰Repair ●●●●")["characters"]
    skills = made["sheet"].get("abilities") or made["sheet"]["skills"]
    assert (made["name"], skills) == ("李明", {"Скрытность": 2, "剣術": 3, "🧰Repair": 4})
    needed = {"difficulty": 3} if system == "challenges" else {}
    traits = ["скрытность"] if needed else ["Wits", "скрытность"]
    table.player.post(f"characters/{made['id']}/rolls/", {"traits": traits, **needed})
    copy = send(table.gm, "campaigns/import/", download(table.gm, table.path))["id"]
    (moved,) = table.gm.get(f"campaigns/{copy}/characters/")["results"]
    assert (moved["name"], moved["sheet"]) == ("李明", made["sheet"])
    assert table.gm.get(f"campaigns/{copy}/search/?q=скрытность")["results"]
    response = table.player.call("GET", f"characters/{made['id']}/export/")
    assert "%E6%9D%8E%E6%98%8E.json" in response["Content-Disposition"]
    assert save(table, response.content)["characters"][0]["sheet"] == made["sheet"]


def test_every_usual_encoding_and_line_ending_reads_alike(table):
    text = SAMPLE.replace("●●●○○", "•••")
    clean = preview(table, text)
    for encoding in ("utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "cp1252"):
        assert preview(table, text.replace("\n", "\r\n").encode(encoding)) == clean, encoding
    russian = "Tom\nСкрытность 2"
    assert preview(table, russian.encode("cp1251")) == preview(table, russian)


def test_a_character_goes_out_with_what_its_exporter_may_see(table):
    milya = table.character(table.player, "Milya", {"notes": "A spy", "faith": 2})
    table.gm.patch(f"characters/{milya}/", {"gm_notes": "Doomed"})
    table.gm.post(f"{table.path}awards/", {"points": 7})
    people = (table.gm, table.player, table.other)
    gms, own, others = (json.loads(download(each, f"characters/{milya}/")) for each in people)
    assert (gms["gm_notes"], own["sheet"]["notes"], own["experience"]) == ("Doomed", "A spy", 7)
    assert "gm_notes" not in own
    assert ("notes" in others["sheet"], others["experience"]) == (False, 0)
    ogre = table.character(table.gm, "Ogre", npc=True)
    table.player.call("GET", f"characters/{ogre}/export/", status=403)

    for person, points in ((table.gm, 7), (table.other, 0)):
        (back,) = save(table, gms, person)["characters"]
        assert back["sheet"] == gms["sheet"]
        assert person.get(f"characters/{back['id']}/experience/")["balance"] == points
        notes = table.gm.get(f"characters/{back['id']}/")["gm_notes"]
        assert notes == ("Doomed" if points else "")
    assert save(table, {**own, "system": "unknown"}, status=400)["field"] == "system"
    assert save(table, {**own, "sheet": {"faith": 99}}, status=400)["field"] == "sheet.faith"


def test_importing_gives_nobody_more_rights_than_making_a_character(table):
    save(table, SAMPLE, table.spectator, status=403)
    save(table, SAMPLE, table.outsider, status=404)
    save(table, SAMPLE, query="npc=true", status=403)
    assert "nothing" in save(table, " \n", status=400)["detail"]
    assert "5,000" in save(table, "Law 1\n" * 5001, status=400)["detail"]
    assert table.events(table.gm) == []
