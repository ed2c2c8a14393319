import csv
import io
import zipfile

import openpyxl
import pytest

from rules.systems.unknown.bestiary import UnknownStatBlock
from rules.systems.unknown.sheet import UnknownSheet
from tests.transfer.files import SAMPLES, download, send

SAMPLE = (SAMPLES / "bestiary.csv").read_text(encoding="utf-8")
ROWS = list(csv.reader(io.StringIO(SAMPLE)))


def preview(table, data, status=None):
    return send(table.gm, f"{table.path}bestiary/import/preview/", data, status)


def save(table, data, query="", status=201):
    return send(table.gm, f"{table.path}bestiary/import/?{query}", data, status)


def own(table):
    entries = table.gm.get(f"{table.path}bestiary/")["results"]
    return {each["name"]: each["sheet"] for each in entries if not each["starter"]}


def written(rows, **dialect):
    text = io.StringIO()
    csv.writer(text, **dialect).writerows(rows)
    return text.getvalue()


def workbook(*sheets):
    book, data = openpyxl.Workbook(), io.BytesIO()
    for number, rows in enumerate(sheets):
        sheet = book.create_sheet(f"Part {number}") if number else book.active
        for row in rows:
            sheet.append([float(cell) if cell.isdigit() else cell or None for cell in row])
    book.save(data)
    return data.getvalue()


def test_a_table_is_previewed_then_saved_and_undone_as_one(table):
    drafts = preview(table, SAMPLE)["drafts"]
    assert own(table) == {}
    save(table, SAMPLE)
    assert own(table) == {each["name"]: each["sheet"] for each in drafts}
    troll, adder = own(table)["Marsh troll"], own(table)["Grey adder"]
    assert (troll["attributes"]["strength"], troll["wound_levels"]) == (6, 12)
    assert (troll["armour"]["name"], troll["notes"]) == ("Leather", "Slow, and afraid of fire")
    assert (adder["weapons"]["weapon"]["damage"], adder["abilities"]["Stealth"]) == (2, 4)
    assert table.events(table.player) == []
    send(table.player, f"{table.path}bestiary/import/preview/", SAMPLE, 403)
    table.player.call("GET", f"{table.path}bestiary/export/", status=403)
    table.undo()
    assert own(table) == {}


def test_words_in_an_unknown_column_go_to_the_notes_and_a_number_makes_a_skill(table):
    read = preview(table, "Name,Strength,Habitat,Swimming\nEel,2,Deep pools,4")
    sheet = read["drafts"][0]["sheet"]
    assert (read["unread"], sheet["notes"]) == ([], "Habitat: Deep pools")
    assert sheet["abilities"]["Swimming"] == 4


def test_files_as_people_save_them_read_like_the_clean_one(table):
    header, *rows = ROWS
    titled = [["Foes of the marsh, 2nd draft"], [], header, rows[0], [""] * 11, *rows[1:], []]
    short = "foe,STR,dex,Sta,melee,wound_levels,WEAPON,Weapon damage,Armor,stealth,Description"
    forms = {
        "semicolons in Windows-1252": written(ROWS, delimiter=";").encode("cp1252"),
        "Excel's Unicode text": written(ROWS, delimiter="\t").encode("utf-16"),
        "a BOM and a sep line": f"sep=;\n{written(ROWS, delimiter=';')}".encode("utf-8-sig"),
        "old Mac line ends, all quoted": written(ROWS, lineterminator="\r", quoting=csv.QUOTE_ALL),
        "a title and empty rows": written(titled),
        "other titles": written([short.split(","), *rows]),
        "the header again": written([header, rows[0], header, *rows[1:]]),
        "an empty first column": written([["", *row] for row in ROWS]),
        "padding and decimals": SAMPLE.replace(",6,", ", 6.0 ,").replace("leather", " LEATHER"),
        "scientific numbers": SAMPLE.replace(",6,", ",6E+00,").replace(",12,", ",1.20E+01,"),
        "a code block": f"```csv\n{SAMPLE}```\n",
        "a workbook": workbook(titled),
        "a workbook of several sheets": workbook([header, rows[0]], [header, *rows[1:]]),
    }
    clean = preview(table, SAMPLE)
    assert len(clean["drafts"]) == 3
    for name, data in forms.items():
        assert preview(table, data) == clean, name


def test_a_doubtful_row_is_named_with_its_cause_and_left_out(table):
    faults = {
        "Imp,11,,": "less than or equal to 10",
        "Hag,2.5,,": "not a whole number",
        'Elk,"1,000",,': "not a whole number",
        "Bat,1,Fang,": "“Fang” is not a listed weapon",
        "Ox,4,,tin": "It should be one of None, Leather",
        "Eel,1,,,long": "no title above it",
        ",3,,": "no name",
        "Undead,,,": "nothing but a name",
        "Total,22,,": "a sum",
        "RAT,2,,": "That name is in row 2 too",
    }
    text = "\n".join(["Name,Strength,Weapon,Armour", "Rat,1,,", *faults])
    reasons = {each["place"]: each["reason"] for each in preview(table, text)["unread"]}
    for number, cause in enumerate(faults.values(), 3):
        assert cause in reasons[f"row {number}"]
    assert "partial=true" in save(table, text, status=400)["detail"]
    assert own(table) == {}
    save(table, text, "partial=true")
    assert list(own(table)) == ["Rat"]


def test_a_file_that_is_no_table_is_refused_with_the_cause(table):
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("xl/worksheets/sheet1.xml", " " * 11_000_000)
    unusual = io.BytesIO()
    with zipfile.ZipFile(unusual, "w", zipfile.ZIP_BZIP2) as archive:
        archive.writestr("xl/worksheets/sheet1.xml", " ")
    files = {
        "Rat,1,2\nBat,3,4": "needs a “Name” column",
        'Name,Wits\nRat,1\n"Bat,2\nCat,3': "Row 3 has a quotation mark",
        "Name,Wits,WITS\nRat,1,2": "has “wits” twice",
        "Name,Wits\n" + "Rat,1\n" * 501: "at most 500",
        b"\xd0\xcf\x11\xe0 old": "old .xls",
        workbook(ROWS)[:-99]: "damaged",
        packed.getvalue(): "unpacks to at most 10 MB",
        unusual.getvalue(): "packed in an unusual way",
    }
    for data, cause in files.items():
        assert cause in preview(table, data, 400)["detail"]
    (unread,) = preview(table, workbook([["Name", "Wits"], ["Rat", "=1+1"]]))["unread"]
    assert "“=1+1” is not a whole number" in unread["reason"]


@pytest.mark.parametrize("system", ["storyteller", "unknown", "challenges"])
def test_an_exported_bestiary_comes_back_the_same(table):
    save(table, 'Name,Traits,Notes\n=Imp,"Juggling 2, 剣術: 3","- small\n- red"')
    before = table.gm.get(f"{table.path}bestiary/")["results"]
    data = download(table.gm, f"{table.path}bestiary/")
    read = preview(table, data)
    assert read["unread"] == []
    assert {each["effect"] for each in read["drafts"]} == {"unchanged"}
    assert [(each["name"], each["sheet"]) for each in read["drafts"]] == [
        (each["name"], each["sheet"]) for each in before
    ]
    drafts = save(table, data.replace(b"Juggling 2", b"Juggling 4"))["drafts"]
    assert drafts[0]["effect"] == "replaces"
    (sheet,) = own(table).values()
    assert (sheet.get("abilities") or sheet["skills"])["Juggling"] == 4


def test_a_weapons_damage_is_read_under_the_title_that_earlier_exports_gave_it(table):
    save(table, "Name,Weapon,Damage dice beyond Strength\nRat,Bite,2\n")
    (bite,) = own(table)["Rat"]["weapons"].values()
    assert (bite["damage"], bite["adds_strength"]) == (2, True)


def test_a_foe_that_attacks_with_another_skill_keeps_its_dice_in_a_table():
    sheet = UnknownSheet(skills={"Brawl": 4}, attacks={"a": {"name": "Bite", "skill": "Brawl"}})
    assert UnknownStatBlock.values_of(sheet)["fight"] == 4
