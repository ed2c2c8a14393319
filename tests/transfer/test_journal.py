import io
import zipfile

import pytest

from rules.values.gm_blocks import without_blocks
from tests.campaigns.pictures.files import drawn, zipped
from tests.cast import checked
from transfer.journal.notes import read_note

INN = """---
tags: [place, "#river"]
aliases:
  - The Goose
owner: no
---
Kept by [the drover](../People/The%20drover.md). %%He is a spy.%% See [[Yard#Well]]. #damp

![[map.png|300]] ![[gone.png]] `[[People/The drover]] %%code%%`

> [!secret]- Cellar
> A tunnel.
"""


def bring(person, path, data, status=201):
    answer = person.api.post(f"/api/v1/{path}pages/import/", data, "application/zip")
    return checked(answer, status).json()


def taken_out(person, path):
    return b"".join(person.api.get(f"/api/v1/{path}pages/export/").streaming_content)


def pages(person, path):
    listed = person.get(f"{path}pages/")["results"]
    return {f"{each['folder']}/{each['title']}": each for each in listed}


def vault():
    files = {
        "Places/Inn.md": INN.replace("\n", "\r\n"),
        "People/The drover.md": "Drinks at [[The Goose]].".encode("utf-16"),
        "Yard.md": "",
        "Long.md": "x" * 50_001,
        "art/map.png": drawn(),
        "art/unused.png": b"",
        ".trash/Old.md": "Gone",
    }
    return zipped({f"Vault/{name}": data for name, data in files.items()} | {"__MACOSX/x.md": "x"})


def test_a_vault_comes_in_for_the_gm_alone_and_only_once(table):
    report = bring(table.gm, table.path, vault())
    left_out = [each["file"] for each in report["left_out"]]
    assert (report["pictures"], left_out) == (1, ["Long.md", "art/unused.png", "gone.png"])
    here = pages(table.gm, table.path)
    assert list(here) == ["/Yard", "People/The drover", "Places/Inn"]
    assert pages(table.player, table.path) == {}
    inn = here["Places/Inn"]
    assert inn["tags"] == ["place", "river", "damp"]
    assert all(each in inn["text"] for each in ("owner: no", "He is a spy.", "A tunnel."))
    links = table.gm.get(f"pages/{inn['id']}/links/")
    assert [each["title"] for each in links["leads_to"]] == ["The drover", "Yard"]
    assert [each["title"] for each in links["linked_from"]] == ["The drover"]

    table.gm.post(f"pages/{inn['id']}/show/")
    (picture,) = table.player.get(f"{table.path}pictures/")["results"]
    assert table.player.get(f"pages/{inn['id']}/")["text"] == (
        "Kept by the drover.  See [[Yard#Well]]. #damp\n\n"
        f"![picture](picture:{picture['id']}) ![[gone.png]] `[[People/The drover]] %%code%%`"
    )
    again = bring(table.gm, table.path, vault())
    assert (again["pages"], again["pictures"]) == ([], 0)

    with zipfile.ZipFile(io.BytesIO(taken_out(table.player, table.path))) as own:
        names = [name.removeprefix("The Darokin Road/") for name in own.namelist()]
        assert names == ["Places/Inn.md", f"Attachments/{picture['id']}.webp"]
        assert b"spy" not in own.read(own.namelist()[0])
    copy = table.gm.post("campaigns/", {"name": "Copy", "system": "unknown"})["id"]
    assert bring(table.gm, f"campaigns/{copy}/", taken_out(table.gm, table.path))["pictures"] == 1


def test_a_link_by_an_alias_keeps_its_words(table):
    notes = {
        "Duke.md": "---\naliases: The Mask\n---",
        "Ball.md": "[[the mask]] bows.\n\n| a | b |\n|---|---|\n| [[The Mask]] | late |",
    }
    for page in bring(table.gm, table.path, zipped(notes))["pages"]:
        table.gm.post(f"pages/{page['id']}/show/")
    ball = table.player.page(pages(table.player, table.path)["/Ball"]["url"])
    assert (">the mask</a> bows" in ball, ">The Mask</a></td>" in ball) == (True, True)
    assert "Duke" not in ball


def test_the_journal_goes_out_and_comes_back_as_it_was(table):
    written = [
        {"title": "Who? / Why: 大理", "folder": "A/B", "tags": ["two words"], "text": "[[con]]"},
        {"title": "CON", "text": "---\nrule: yes\n---\n[[Who? / Why: 大理]]\n\n:::gm\nSECRET\n:::"},
        {"title": "..", "folder": "A", "text": "| a |\n|---|\n| [[CON\\|it]] |"},
    ]
    for page in written:
        table.gm.post(f"{table.path}pages/", page)
    copy = f"campaigns/{table.gm.post('campaigns/', {'name': 'Copy', 'system': 'unknown'})['id']}/"
    assert bring(table.gm, copy, taken_out(table.gm, table.path))["left_out"] == []
    there, here = (
        {name: (page["text"].lower(), page["tags"]) for name, page in pages(table.gm, path).items()}
        for path in (copy, table.path)
    )
    assert there == here


@pytest.mark.parametrize(
    ("note", "text"),
    [
        ("A\n%%\nB\n:::\nC\n%%\nD", "A\n:::gm\nB\n\\:::\nC\n:::\nD"),
        ("A %%never closed\n\nB", "A \n:::gm\nnever closed\n\nB\n:::"),
        ("```\n%%A%%\n```", "```\n%%A%%\n```"),
        ("| A %%B%%|\n|---|\n| C |\n\nD", "| A |\n|---|\n| C |\n:::gm\nB\n:::\n\nD"),
        ("> [!tip] Ask\n> Nicely", "> **Ask**\n> Nicely"),
        ("---\nJust a rule\n---\nA", "---\nJust a rule\n---\nA"),
        ("---\nkiller: [the: duke\n---\nA", ":::gm\nkiller: [the: duke\n:::\n\nA"),
    ],
)
def test_what_obsidian_hides_is_hidden_and_the_rest_is_kept(note, text):
    assert read_note("Note.md", note.encode()).text == text


@pytest.mark.parametrize(
    ("data", "cause"), [(b"# Inn", "no whole zip"), (zipped({"a.txt": "A"}), "no Markdown file")]
)
def test_what_is_no_folder_of_notes_is_refused_with_the_cause(table, data, cause):
    assert cause in bring(table.gm, table.path, data, 400)["detail"]


@pytest.mark.parametrize(
    "note",
    [
        "> [!note] Outer\n> Open\n> > [!secret] HUSH\n> > HUSH\n>\n> Open",
        "> Open\n>\n>> [!GM]-\n>> HUSH\n> HUSH\n\nOpen",
        "- Open\n  > [!dm]\n  > HUSH\n- Open",
        "Open\n1. > [!spoiler] HUSH\n   > HUSH\n\nOpen",
        "Open\n> [!gm] HUSH\n> HUSH and\nHUSH\n\nOpen",
        "Open\n> [!gm]\n> HUSH %%HUSH%%\n> HUSH\n# Open",
        "Open\n> [!gm]\n> HUSH\n>\nOpen",
        "Open\n> [!gm]\n> > [!note] HUSH\n> HUSH\n> :::\n> HUSH\n\nOpen",
        "Open\n%%\n> [!gm]\n> HUSH\n\nHUSH\n%%\nOpen",
    ],
)
def test_a_secret_callout_is_hidden_whole_wherever_it_stands(note):
    text = read_note("Mill.md", note.encode()).text
    assert text.count("HUSH") == note.count("HUSH")
    assert (without_blocks(text).count("HUSH"), without_blocks(text).count("Open")) == (0, 2)


def test_aliases_go_out_again_for_the_gm_alone_and_a_pdf_is_named_for_what_it_is(table):
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w") as folder:
        folder.writestr("Duke.md", "---\naliases: [The Mask]\n---\n![[letter.pdf]]")
        folder.writestr("letter.pdf", "")
    brought = bring(table.gm, table.path, packed.getvalue())
    assert "no note, nor a JPEG" in brought["left_out"][0]["reason"]
    table.gm.patch(f"pages/{brought['pages'][0]['id']}/", {"shown_to": "all"})

    def note(person):
        with zipfile.ZipFile(io.BytesIO(taken_out(person, table.path))) as folder:
            return folder.read(next(x for x in folder.namelist() if x.endswith("Duke.md")))

    assert [b"The Mask" in note(each) for each in (table.gm, table.player)] == [True, False]
