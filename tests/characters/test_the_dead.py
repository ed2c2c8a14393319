"""After a death, forms open with the living, and the recap tells who was lost."""

import pytest
from selectolax.lexbor import LexborHTMLParser


@pytest.fixture
def system():
    return "unknown"


@pytest.fixture
def ada(table):
    return table.character(table.player, "Ada")


def befalls(table, character, track):
    table.gm.patch(f"characters/{character}/", {"sheet": {track: {"gone": True}}})


def test_forms_and_calls_pass_over_the_dead(table, ada):
    befalls(table, ada, "health")
    cora = table.character(table.player, "Cora")
    rollers = LexborHTMLParser(table.player.page(table.url)).css("#chat-roller option")
    assert [each.text() for each in rollers[:2]] == ["Roll as Cora", "Roll as Ada (dead)"]
    lineup = LexborHTMLParser(table.gm.page(f"{table.url}fights/"))
    assert [each.attrs["value"] for each in lineup.css("[name='characters[]'][checked]")] == [cora]
    call = table.gm.post(f"{table.path}calls/", {"traits": ["Wits"]})
    assert [row["character"] for row in call["view"]["rows"]] == [cora]
    table.gm.post(f"{table.path}awards/", {"points": 3})
    assert ("Cora earns" in table.log(table.gm), "Ada earns" in table.log(table.gm)) == (
        True,
        False,
    )


@pytest.mark.parametrize(("track", "fate"), [("health", "dead"), ("sanity", "lost")])
@pytest.mark.parametrize("rolled", [True, False])
def test_the_recap_names_one_who_is_gone_only_if_they_rolled(table, ada, track, fate, rolled):
    if rolled:
        table.player.post(f"characters/{ada}/rolls/", {"traits": ["Wits"]})
    befalls(table, ada, track)
    table.character(table.player, "Cora")
    table.player.post(f"{table.path}chat/", {"text": "Farewell."})
    played = f"[[Ada]] ({fate}) and [[Cora]]" if rolled else "[[Cora]]"
    assert f"**Pia** as {played}\n" in table.gm.get(f"{table.path}evenings/draft/")["text"] + "\n"
