import pytest

from campaigns.live.updates import Update, updates_for
from tests.campaigns.live.listening import listening
from tests.campaigns.pictures.files import added, embedded


@pytest.fixture
def picture(table):
    return added(table, table.gm)


def sees(person, picture):
    return person.api.get(f"/api/v1/pictures/{picture}/").status_code == 200


def screen(table, person):
    return listening(person.browser, f"{table.url}live/")


def test_showing_opens_it_on_one_screen_and_wakes_no_other(table, write):
    clue = write("Clue")
    screens = pia, otto, gm = [screen(table, x) for x in (table.player, table.other, table.gm)]
    table.gm.post(f"{clue}show/", {"to": [table.player.id]})
    table.gm.patch(clue, {"text": "More"})
    news = updates_for(screens)
    assert (clue in news[pia].text, clue in news[gm].text, news[otto]) == (True, False, Update())
    assert clue in table.player.page(f"{table.url}live/"), "A screen that was asleep."
    assert clue not in table.other.page(f"{table.url}live/")
    assert "Shown to Pia: Clue" in table.log(table.player)


def test_taking_a_showing_back_takes_its_title_from_the_log(table, write):
    clue = write("Clue")
    table.gm.post(f"{clue}show/")
    pia = screen(table, table.player)
    table.undo()
    assert updates_for([pia])[pia].text
    table.player.get(clue, status=404)
    assert table.log(table.player) == ""
    assert clue not in table.player.page(f"{table.url}live/")


@pytest.mark.parametrize("named", [True, False])
def test_readers_are_woken_by_an_edit_but_not_by_one_to_a_gm_block(table, write, named):
    inn = write("Inn", "Warm.", shown_to=[table.player.id] if named else "all")
    pia = screen(table, table.player)
    table.gm.patch(inn, {"text": "Warm.\n\n:::gm\nSECRET\n:::"})
    assert updates_for([pia]) == {pia: Update()}
    table.gm.patch(inn, {"text": "Cold."})
    assert updates_for([pia])[pia].text


def test_a_picture_is_seen_only_while_it_is_in_what_one_reads(table, write, picture):
    embed = f"![Map](picture:{picture})"
    inn = write("Inn", by=table.player)
    table.gm.patch(inn, {"text": f":::gm\n{embed}\n:::"})
    assert not sees(table.player, picture)
    table.player.patch(inn, {"text": embed}, status=400)
    table.player.patch(inn, {"text": embed, "edited_from": "Other"}, status=400)
    table.gm.patch(inn, {"text": embed})
    assert (sees(table.player, picture), sees(table.other, picture)) == (True, False)
    table.gm.patch(inn, {"text": "Gone"})
    assert not sees(table.player, picture)


def test_a_lone_picture_is_shown_on_one_page_however_often(table, picture, titles):
    table.player.post(f"pictures/{picture}/show/", status=404)
    for _ in range(2):
        table.gm.post(f"pictures/{picture}/show/", {"to": [table.player.id]})
    assert titles(table.player) == ["A picture"]
    assert (sees(table.player, picture), sees(table.other, picture)) == (True, False)


def test_a_gm_blocks_picture_is_marked_among_those_to_show(table, picture):
    def marks(text):
        page = table.gm.post(f"{table.path}pages/", {"title": str(len(text)), "text": text})
        return table.gm.page(f"/pages/{page['id']}/").count("in a GM block")

    assert (marks(embedded(picture)), marks(f":::gm\n{embedded(picture)}\n:::")) == (0, 1)
