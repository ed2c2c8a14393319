"""The database leaves out what a viewer may not read, before any page is cut from the log."""

import re

import pytest


@pytest.fixture
def milya(table):
    milya, tom = table.character(table.player, "Milya"), table.character(table.other, "Tom")
    for label, visibility in (("Open", "public"), ("Quiet", "gm")):
        roll = {"traits": ["Wits"], "label": label, "visibility": visibility}
        table.player.post(f"characters/{milya}/rolls/", roll)
    table.other.post(f"characters/{tom}/rolls/", {"traits": ["Wits"], "label": "Elsewhere"})
    table.gm.patch(f"characters/{milya}/", {"gm_notes": "Cursed"})
    return milya


def test_a_characters_log_holds_what_each_may_read_of_that_character(table, milya):
    def about(person):
        told = str([event["text"] for event in table.events(person, f"character={milya}")])
        return [word for word in ("joins", "Open", "Quiet", "notes", "Tom") if word in told]

    assert about(table.gm) == ["joins", "Open", "Quiet", "notes"]
    assert about(table.player) == ["joins", "Open", "Quiet"]
    assert about(table.other) == about(table.spectator) == ["joins", "Open"]


def test_what_is_hidden_takes_no_place_on_a_page_and_is_no_cursor(table, milya):
    slip = table.player.post(f"{table.path}chat/", {"text": "Oops"})
    table.gm.post(f"events/{slip['id']}/redact/")
    (newest,) = table.other.get(f"{table.path}events/?limit=1")["results"]
    assert "Elsewhere" in newest["text"]
    table.other.get(f"{table.path}events/?cursor={slip['id']}", status=400)


def test_each_line_of_an_event_adds_its_own_readers(table):
    asides = [{"text": "Psst", "to": each.id} for each in (table.player, table.other)]
    scene = table.gm.post(f"{table.path}scenes/", {"title": "The ford", "text": "Rain."})
    table.gm.post(f"scenes/{scene['id']}/posts/", {"asides": asides})
    people = (table.player, table.other, table.spectator)
    assert [table.log(each).count("Psst") for each in people] == [1, 1, 0]


def test_the_gms_log_marks_the_lines_that_reach_no_player(table, milya):
    def marked(person):
        return re.findall(r'class="line \w+">([^<>]+) <span [^>]+>GM only<', person.page(table.url))

    table.player.patch(f"characters/{milya}/", {"sheet": {"notes": "Mine"}})
    table.character(table.gm, "Assassin", npc=True, hidden=True)
    table.undo()
    assert marked(table.gm) == [
        "Undone: Assassin joins the story.",
        "Assassin joins the story.",
        "Milya: edited the GM&#x27;s notes",
    ]
    assert marked(table.player) == []
