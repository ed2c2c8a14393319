import csv
import io

from hypothesis import given
from hypothesis import strategies as st
from markdown_it import MarkdownIt

from tests.campaigns.pictures.files import added, embedded
from tests.transfer.files import download
from transfer.cells import as_csv, guarded, unguarded


def rolls(table, person):
    text = download(person, f"{table.path}rolls/").decode("utf-8-sig")
    return list(csv.DictReader(io.StringIO(text)))


def test_rolls_export_as_each_viewer_may_see_them(table, server_rolls):
    milya = table.character(table.player, "=cmd|' /C calc'!A0", {"attributes": {"wits": 2}})
    server_rolls("9 7 8 3")
    for visibility in ("public", "blind"):
        body = {"traits": ["Wits"], "label": "@look", "visibility": visibility}
        table.player.post(f"characters/{milya}/rolls/", body)
    first, blind = rolls(table, table.player)
    assert (first["Character"], first["Roll"]) == ("'=cmd|' /C calc'!A0", "'@look")
    assert (first["Pool"], first["Faces"], first["Successes"]) == ("Wits 2", "9 7", "2")
    assert (blind["Faces"], blind["Successes"], blind["Outcome"]) == ("", "", "")
    assert [row["Faces"] for row in rolls(table, table.gm)] == ["9 7", "8 3"]
    assert len(rolls(table, table.other)) == 1


@given(st.text("=+-@＝'\";,\t\r\n a1", max_size=8))
def test_no_cell_becomes_a_formula_whichever_separator_a_spreadsheet_expects(text):
    saved = as_csv([["x", text]]).decode("utf-8-sig")
    for separator in ",;\t":
        for row in csv.reader(io.StringIO(saved, newline=""), delimiter=separator):
            assert not [cell for cell in row if cell.lstrip(" ").startswith(tuple("=+-@＝"))]
    assert unguarded(guarded(text.lstrip("'"))) == text.lstrip("'")


def test_the_log_as_markdown_keeps_text_as_text(table):
    table.player.post(f"{table.path}chat/", {"text": "*hi* <script>\n# [x](y)"})
    table.player.post(f"{table.path}chat/", {"text": "Psst", "whisper_to": table.gm.id})
    text = download(table.other, f"{table.path}events/").decode()
    assert "<strong>Pia:</strong> *hi* &lt;script&gt; # [x](y)</li>" in MarkdownIt().render(text)
    assert text.startswith("# The Darokin Road\n")
    assert "Psst" not in text
    assert "To Greta: Psst" in download(table.gm, f"{table.path}events/").decode()


def test_a_scene_as_markdown_has_its_rounds_rolls_and_only_ones_own_asides(table):
    table.character(table.player, "Milya", {"attributes": {"wits": 2}})
    opening = {"title": "The ford", "text": "*Rain* <img src=x>\n```\nleft open"}
    scene = f"scenes/{table.gm.post(f'{table.path}scenes/', opening)['id']}/"
    post = {"text": "I wade in.", "roll": {"traits": ["Wits"], "faces": [9, 7]}, "plans": ["Swim"]}
    table.player.post(f"{scene}posts/", {**post, "asides": [{"text": "I can't swim."}]})
    table.gm.post(f"{scene}posts/", {"text": "Across.", "outcome": True})
    table.player.post(f"{scene}posts/", {"text": "Onward."})
    table.other.post(f"{scene}talk/", {"text": "Nice one"})
    html = MarkdownIt().render(download(table.other, scene).decode())
    for part in (
        "<h1>The ford</h1>",
        "<em>Rain</em> &lt;img src=x&gt;",
        "<strong>Milya</strong>",
        "difficulty 6: 9 7 → 2 successes</li>",
        "<li>Plan: Swim</li>",
        "<h2>Round 2</h2>",
        "<h2>Out of character</h2>",
    ):
        assert part in html
    assert "swim" not in html
    assert "> I can't swim." in download(table.player, scene).decode()


def test_a_picture_is_named_in_words_in_a_scene_and_in_the_log(table):
    text = f"Look: {embedded(added(table, table.gm))}"
    scene = table.gm.post(f"{table.path}scenes/", {"title": "The ford", "text": text})["id"]
    table.gm.post(f"{table.path}chat/", {"text": text})
    for path in (f"scenes/{scene}/", f"{table.path}events/"):
        html = MarkdownIt().render(download(table.player, path).decode())
        assert ("Look: [picture: a map]" in html, "](picture:" in html) == (True, False)


def test_the_log_tells_a_roll_once_and_marks_only_what_was_undone(table):
    milya = table.character(table.player, "Milya", {"luck": {"permanent": 2}})
    made = {"traits": ["Wits"], "label": "Listen", "faces": [1]}
    roll = table.player.post(f"characters/{milya}/rolls/", made)
    table.player.post(f"rolls/{roll['id']}/luck/")
    table.gm.post(f"rolls/{roll['id']}/judge/", {"difficulty": 9})
    table.undo()
    table.gm.post(f"events/{roll['event']}/pin/")
    entries = download(table.other, f"{table.path}events/").decode().split("\n- ")
    (rolled,) = (each for each in entries if "Milya rolls Listen:" in each)
    (undone,) = (each for each in entries if "(undone)" in each)
    assert ("1 Luck" in rolled, "The GM judges" in undone) == (True, True)
    assert not any("Pinned" in each for each in entries)
