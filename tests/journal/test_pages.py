import pytest

from journal import services
from tests.transfer.files import download, imported, reseat

INN = "Warm.\n\n:::gm\nSECRET\n:::\n\nCheap."


def test_a_page_is_for_the_gm_for_named_players_or_for_all(table, write, titles):
    plot = write("Plot")
    write("Clue", shown_to=[table.player.id])
    write("Map", shown_to="all")
    diary = write("Diary", by=table.other)
    assert titles(table.gm) == ["Clue", "Diary", "Map", "Plot"]
    assert titles(table.player) == ["Clue", "Map"]
    assert titles(table.other) == ["Diary", "Map"]
    assert titles(table.spectator) == ["Map"]
    assert (table.gm.get(plot)["shown_to"], table.gm.get(diary)["shown_to"]) == (
        "gm",
        [table.other.id],
    )
    for method in ("GET", "PATCH", "DELETE"):
        table.player.call(method, plot, {}, status=404)


def test_a_reader_cannot_edit_nor_learn_who_else_reads(table, write):
    clue = write("Clue", shown_to=[table.player.id, table.other.id])
    table.gm.post(f"{clue}show/", {"to": [table.player.id, table.other.id]})
    table.player.patch(clue, {"text": "Mine"}, status=403)
    table.player.get(f"{clue}history/", status=403)
    assert table.player.get(clue)["shown_to"] == [table.player.id]
    assert "Otto" not in table.log(table.player) + table.player.page(f"/{clue}")


@pytest.mark.parametrize("shown_to", ["everyone", ["Pia"], 3, ["0" * 32]])
def test_an_audience_that_is_none_is_refused_by_name(table, shown_to):
    body = {"title": "Clue", "shown_to": shown_to}
    assert "shown_to" in str(table.gm.post(f"{table.path}pages/", body, status=400))


def test_a_gm_who_steps_down_loses_what_they_wrote_for_gms(table, write, titles):
    second = table.seat("Gil", "gm")
    write("Plot", by=second)
    inn = write("Inn", INN, by=second, shown_to="all")
    second.patch(inn, {"text": f"A slip. {INN}"})
    second.patch(inn, {"text": INN})
    table.gm.patch(f"{table.path}members/{second.id}/", {"role": "player"})
    assert titles(second) == ["Inn"]
    assert second.get(f"{inn}history/")["results"] == []


def test_a_players_save_keeps_the_gm_blocks_and_never_sees_them(table, write):
    inn = write("Inn", "Warm.\n\nCheap.", by=table.player)
    before = table.player.call("GET", inn)
    seen = table.log(table.player), table.player.get(f"{inn}history/")
    table.gm.patch(inn, {"text": INN})
    assert table.player.call("GET", inn)["ETag"] == before["ETag"]
    assert (table.log(table.player), table.player.get(f"{inn}history/")) == seen
    edit = {"text": "Hot.\n\n:::\n\nCheap.", "edited_from": "Warm.\n\nCheap."}
    assert table.player.patch(inn, edit)["text"] == edit["text"]
    assert table.gm.get(inn)["text"].count(":::gm\nSECRET\n:::") == 1
    assert "SECRET" not in str(table.player.get(f"{inn}history/"))
    assert "GM" in table.player.patch(inn, {"text": ":::gm\nMine"}, status=400)["detail"]
    assert table.player.patch(inn, {"text": "x" * 50_000})["text"] == "x" * 50_000


def test_two_people_who_save_one_page_keep_both_paragraphs(table, write):
    inn = write("Inn", INN, by=table.gm)
    form = {"edited_from": INN, "title": "Inn", "_opened.title": "Inn"}
    table.gm.patch(inn, {"title": "The inn", "text": f"{INN}\n\nNoisy."})
    table.gm.submit(f"/{inn}save/", form | {"text": f"{INN}\n\nDamp.".replace("\n", "\r\n")})
    page = table.gm.get(inn)
    assert page["title"] == "The inn"
    assert page["text"].split() == [*INN.split(), "Noisy.", "Damp."]
    assert "Someone else saved" in table.gm.page(f"/{inn}")


def test_an_editor_that_is_saved_untouched_changes_nothing(table, write):
    inn = write("Inn", "Warm.\n", tags=["a", "b"])
    form = {"edited_from": "Warm.\r\n", "text": "Warm.\r\n", "title": "Inn", "tags[,]": "a, b"}
    table.gm.submit(f"/{inn}save/", form)
    assert len(table.events(table.gm)) == 1


def test_edits_stay_off_the_table_and_undo_from_the_history(table, write):
    long = "Rain. " * 100
    inn = write("Inn", long, shown_to="all")
    table.character(table.player, "Milya")
    fight = table.gm.post(f"{table.path}encounters/", {"party": True})["id"]
    table.gm.patch(inn, {"text": f"{long}Snow.", "title": "Tavern"})
    assert "Edited" not in table.gm.page(table.url) + table.log(table.player)
    assert "Edited" not in table.gm.page(f"/encounters/{fight}/")
    newest, first = table.gm.get(f"{inn}history/")["results"]
    assert (newest["text_before"], newest["title_before"]) == (long, "Inn")
    assert (newest["changed"], first["changed"]) == (["text", "title"], ["deleted"])
    assert "Snow" not in table.gm.page(f"/{inn}edit/?before={newest['id']}").split("<textarea")[1]
    table.gm.post(f"events/{newest['id']}/undo/")
    assert (table.gm.get(inn)["text"], table.gm.get(inn)["title"]) == (long, "Inn")
    assert "Edited" not in table.gm.page(table.url)


def test_a_deleted_page_comes_back_for_its_author(table, write, titles):
    diary = write("Diary", by=table.player, shown_to="all")
    table.player.delete(diary)
    assert (titles(table.player), titles(table.player, "deleted=true")) == ([], ["Diary"])
    assert titles(table.other, "deleted=true") == []
    assert "Diary" not in table.log(table.other)
    table.other.post(f"{diary}restore/", status=404)
    table.player.post(f"{diary}restore/")
    assert titles(table.other) == ["Diary"]


def test_pages_are_found_by_folder_tag_and_search(table, write, titles):
    write("Inn", INN, folder=" Places / Darokin/", tags=["#Río", "rio"], shown_to="all")
    write("Lair", "Cheap.", folder="Places")
    assert titles(table.gm, "folder=places") == ["Lair", "Inn"]
    assert titles(table.gm, "tag=RIO") == titles(table.gm, "folder=Places/Darokin") == ["Inn"]

    def found(person, words):
        hits = person.get(f"{table.path}search/?q={words}")["results"]
        return [(each["title"], each["snippet"]) for each in hits]

    assert found(table.player, "cheap") == found(table.player, "inn") == [("Inn", "Warm. Cheap.")]
    assert found(table.player, "secret") == []
    assert found(table.gm, "secret") == [("Inn", "Warm. SECRET Cheap.")]


def test_the_gms_notes_are_a_page_that_is_never_shown(table, titles):
    notes = f"pages/{table.id}/"
    assert titles(table.gm) == []
    table.gm.patch(table.path, {"gm_notes": "A lich"})
    assert (titles(table.gm), titles(table.player)) == (["GM's notes"], [])
    table.player.get(notes, status=404)
    table.gm.patch(notes, {"text": "A liche", "shown_to": "gm"})
    assert table.gm.get(table.path)["gm_notes"] == "A liche"
    assert [each["text_before"] for each in table.gm.get(f"{notes}history/")["results"]] == [
        "A lich",
        "",
    ]
    table.gm.patch(notes, {"shown_to": "all"}, status=409)
    table.gm.post(f"{notes}show/", status=409)
    table.undo()
    assert table.gm.get(notes)["text"] == "A lich"


def test_a_taken_title_and_the_limit_tell_nothing_of_the_gms_pages(table, write, monkeypatch):
    monkeypatch.setattr(services, "MOST_PAGES", 1)
    write("Plot")
    write("Plot", by=table.player)
    table.player.post(f"{table.path}pages/", {"title": "More"}, status=409)


def test_readers_keep_their_pages_through_an_export(table, write):
    clue = write("Clue", INN)
    table.gm.patch(clue, {"shown_to": [table.player.id]})
    copy = imported(table.gm, download(table.gm, table.path))
    reseat(table.gm, copy, table.player)
    (page,) = table.player.get(f"{copy}pages/")["results"]
    assert (page["text"], page["shown_to"]) == ("Warm.\n\nCheap.", [table.player.id])


def test_two_people_who_change_one_pages_tags_keep_both_changes(table):
    made = {"title": "Inn", "tags": ["old", "stale", "worn"]}
    page = f"pages/{table.player.post(f'{table.path}pages/', made)['id']}/"
    opened = {"_opened.tags": "old, stale, worn"}
    table.gm.submit(f"/{page}save/", opened | {"tags[,]": "old, worn, harbour"})
    table.player.submit(f"/{page}save/", opened | {"tags[,]": "old, stale, keys"})
    assert table.gm.get(page)["tags"] == ["old", "keys", "harbour"]


def test_a_title_that_replaces_anothers_new_one_is_told(table, write):
    inn = write("Inn", by=table.gm)
    table.gm.patch(inn, {"title": "The Bell"})
    table.gm.submit(f"/{inn}save/", {"title": "The Boar", "_opened.title": "Inn"})
    assert "made its title “The Bell”" in table.gm.page(f"/{inn}")
