import io
import random
import zipfile
from datetime import date

import pytest

from tests.transfer.sheets.importing import preview, save, told, unread, workbook

PARTY = {"Zoe": {"Strength": "3", "Wits": "2"}, "Bob": {"Strength": "2", "Wits": "4"}}
ROWS = [["Name", "Strength", "Wits"], ["Zoe", 3, 2], ["Bob", 2, 4]]


def repacked(data, change=lambda text: text, **added):
    with (
        zipfile.ZipFile(io.BytesIO(data)) as old,
        zipfile.ZipFile(new := io.BytesIO(), "w") as copy,
    ):
        for name in old.namelist():
            copy.writestr(name, change(old.read(name).decode()))
        for name, content in added.items():
            copy.writestr(f"xl/media/{name}.png", content)
    return new.getvalue()


def test_a_party_reads_alike_in_any_layout(table):
    forms = {
        "columns": "Name,Zoe,Bob\nStrength,3,2\nWits,2,4",
        "columns, no corner": ",Zoe,Bob\nAttributes,,\nStrength,3,2\nWits,2,4",
        "rows, no corner": ";Str;Wits\nZoe;3;2\nBob;2;4",
        "groups above": ",Physical,Mental\nName,Strength,Wits\nZoe,3,2\nBob,2,4",
        "a merged corner": "Name,Physical,Mental\n,Strength,Wits\nZoe,3,2\nBob,2,4",
        "spaces": "Name  Str  Wits\nZoe   3    2\nBob   2    4\n",
        "colours": "\x1b[1mName\x1b[0m,Strength,Wits\nZoe,\x1b[32m3\x1b[0m,2\nBob,2,4",
        "a tab headed PC": workbook(A=ROWS[:2], B=[["PC", "Str", "Wits"], ROWS[2]]),
        "a tab each": workbook(
            One=[["Name", "Zoe"], ["Strength", 3], ["Wits", 2]],
            Bob=[["Strength", 2, None, "Wits", 4]],
        ),
        "a picture": repacked(workbook(A=ROWS), map=random.Random(1).randbytes(11_000_000)),
    }
    for name, data in forms.items():
        read = preview(table, data)
        assert (told(read), read["unread"]) == (PARTY, []), name


def test_one_known_column_makes_a_table(table):
    read = preview(table, "Name,Strength\nZoe,3\nBob,2")
    assert told(read) == {"Zoe": {"Strength": "3"}, "Bob": {"Strength": "2"}}


@pytest.mark.parametrize("system", ["challenges"])
def test_where_any_word_may_be_a_skill_an_unclear_layout_is_asked_for(table):
    skills = {"Biology": "5", "Stealth": "3"}
    read = preview(table, "Name,Willpower,Biology,Stealth\nAda,6,5,3")
    assert told(read) == {"Ada": {"Willpower": "6", **skills}}
    assert told(preview(table, "Name,Biology,Stealth\nAda,5,3")) == {"Ada": skills}
    text = "Name,Ada\nBiology,5\nStealth,3"
    assert preview(table, text, status=400)["field"] == "layout"
    assert preview(table, "Name,Home\nAda,Mars\nBo,Io", status=400)["field"] == "layout"
    assert told(preview(table, text, layout="columns")) == {"Ada": skills}
    assert list(told(preview(table, "Name,Law\nAda,5\nBo,3", layout="rows"))) == ["Ada", "Bo"]


def test_the_usual_short_names_are_the_attributes(table):
    short, ratings = "Str Dex Sta Cha Man App Per Int Wits", "2 2 2 2 2 2 4 3 2"
    csv = f"Name {short}\nAnn {ratings}".replace(" ", ",")
    for text in (csv, f"Name: Ann\n{short}\n{ratings}"):
        read = preview(table, text)
        attributes = read["drafts"][0]["sheet"]["attributes"]
        assert (read["unread"], list(attributes.values())) == ([], [2, 2, 2, 2, 2, 2, 4, 3, 2])


def test_a_header_of_two_rows_joins_a_pools_parts_and_keeps_its_groups(table):
    read = preview(table, "Name,Willpower,,Disciplines\n,Perm,Temp,Celerity\nAnn,6,4,2")
    assert read["drafts"][0]["sheet"]["willpower"] == {"permanent": 6, "temporary": 4}
    assert "under “Disciplines”" in unread(read)["Celerity: 2"]


def test_a_sheet_laid_out_as_on_paper_is_one_character(table):
    rows = [["Name", "Ann", "Concept", "Thief"], ["Strength", 3, "Charisma", 2], ["Wits", 4]]
    ann = {"Concept": "Thief", "Strength": "3", "Charisma": "2", "Wits": "4"}
    assert told(preview(table, workbook(Sheet1=rows))) == {"Ann": ann}


def test_a_tab_without_a_character_is_never_dropped_unsaid(table):
    data = workbook(Party=ROWS, Loot=[["Rope", 2], ["Lamp", 1]])
    assert "holds no character" in unread(preview(table, data))["Loot"]
    assert "holds no character" in preview(table, workbook(A=[["Hi"]]), status=400)["detail"]


def test_columns_give_the_player_and_the_experience(table):
    text = "Name,Character,XP,Wits\nPia,Ann,12,3\nNobody,Bo,,2"
    for data in (text, text.replace("Name,Character", "Player,Name")):
        assert list(unread(preview(table, data)).values()) == [
            "No player of that name can be given it now. The GM can hand it over later, "
            "with Edit → Played by on its sheet."
        ]
    ann, bo = save(table, text, partial=True)["characters"]
    assert (ann["name"], ann["owner"], bo.get("owner")) == ("Ann", table.player.id, None)
    assert table.gm.get(f"characters/{ann['id']}/experience/")["balance"] == 12


def test_columns_give_a_player_no_more_than_they_could_take(table):
    made = save(table, "Name,Player,XP,Hidden\nAnn,Otto,12,yes", table.player, partial=True)
    assert list(unread(made)) == ["Player: Otto", "Hidden: yes"]
    assert "for the GM to award" in made["remarks"][0]
    ann = table.gm.get(f"characters/{made['characters'][0]['id']}/")
    assert (ann["owner"], ann["hidden"]) == (table.player.id, False)
    assert table.gm.get(f"characters/{ann['id']}/experience/")["balance"] == 0


@pytest.mark.parametrize("system", ["unknown"])
def test_health_is_what_is_left_of_the_track(table):
    text = "Name,Health,Constitution,Sanity\nAnn,3/5,3,2\nBo,9,1,3"
    made = save(table, text, partial=True)
    status = made["characters"][0]["status"]
    assert (status["health"]["current"], status["sanity"]["current"]) == (3, 2)
    assert unread(made) == {"Health: 9": "Health follows from the attributes, which make it 3."}


def test_a_name_twice_is_refused_and_the_same_file_again_is_already_here(table):
    twice = save(table, "Name,Wits\nAnn,2\nANN,3", status=400)
    assert "That name is in row 2 too" in twice["detail"]
    save(table, "Name,Wits\nAnn,2")
    assert save(table, "Name,Wits\nAnn,2", status=409)["detail"] == "Ann is already here."
    made = save(table, "Name,Wits\nAnn,2\nBo,3")
    assert [each["name"] for each in made["characters"]] == ["Bo"]
    assert made["remarks"] == ["Ann is already here, and is left out."]
    save(table, "Name,Wits\nAnn,4", skip_namesakes=True, status=409)
    save(table, "Name,Wits\nAnn,2", choices={"characters": [{"name": "Ann", "skip": False}]})


def test_a_hidden_namesake_is_not_given_away(table):
    save(table, "Name: Ann\nWits 2", npc=True, hidden=True)
    made = save(table, "Name: Ann\nWits 2", table.player, skip_namesakes=True)
    assert made["remarks"] == []


def test_what_excel_does_to_cells_is_undone_or_named(table):
    rows = [["Name", "Wits", "Willpower", "Notes"], ["Ann", "=A9", date(2026, 4, 5), "a_x000D_\nb"]]
    empty = repacked(workbook(A=rows), lambda xml: xml.replace('r="B2"', 'r="B2" t="str"'))
    read = preview(table, empty)
    assert list(unread(read)) == ["Willpower: 2026-04-05"]
    assert "is a date" in read["unread"][0]["reason"]
    assert read["drafts"][0]["sheet"]["notes"].endswith("\na\nb")
    assert "no saved result" in unread(preview(table, workbook(A=rows)))["Wits: =A9"]
    assert "is a date" in preview(table, "Name,Willpower\nAnn,05-Apr")["unread"][0]["reason"]


@pytest.mark.parametrize("into", ["characters", "bestiary"])
def test_a_csv_that_is_too_wide_says_so(table, into):
    text = f"Name,Wits,{','.join(f'Art{n}' for n in range(299))}\nRat{',1' * 300}"
    assert "at most 300 columns" in preview(table, text, status=400, into=into)["detail"]


def test_a_table_without_a_column_of_names_is_refused(table):
    text = "Who;Strength;Dexterity;Wits\nAnn;3;2;2\nBo;2;2;4"
    assert "row 1 needs a “Name” column" in preview(table, text, status=400)["detail"]
