"""Secrets are planted, and then sought in everything that each other person can fetch."""

import re

import pytest

from tests.cast import checked

pytestmark = pytest.mark.slow

WORDS = ("quince", "medlar", "damson", "sloe", "bullace", "rowan")


def outputs(week, person):
    table = week.table
    searches = [f"{table.path}search/?q={word}" for word in ("e", "aside", *WORDS)]
    api = [
        *(week.path, f"{week.path}posts/", f"{week.path}posts/?talk=true", "inbox/"),
        *(f"{table.path}{each}/" for each in ("scenes", "events")),
        f"{table.path}events/?character={week.ids['Milya']}",
        *searches,
    ]
    stream = person.call("GET", f"{table.path}stream/", headers={"Last-Event-ID": "start"})
    # Opening a scene reads it, so the pages that count what is unread come first.
    pages = ("/", table.url, f"{table.url}scenes/", f"{table.url}search/?q=e")
    return {
        "stream": stream.content.decode(),
        "live": checked(person.browser.get(f"{table.url}live/"), 200).content.decode(),
        **{path: person.call("GET", path).content.decode() for path in api},
        **{url: re.sub(r'(content|value)="\w{24,64}"', "", person.page(url)) for url in pages},
    }


def everything(week, person):
    sheet = f"/characters/{week.ids['Milya']}/"
    pages = (person.page(url) for url in (week.url, f"{week.url}talk/", sheet))
    return " ".join((*outputs(week, person).values(), *pages))


def plant(week):
    gm, pia = week.gm, week.pia
    told = week.post(gm, "", asides=[{"text": "quince", "to": pia.id}])
    gm.patch(f"posts/{told['id']}/", {"text": "quince and medlar"})
    roll = {"typed": "dex # damson"}
    reply = week.post(pia, "", asides=[{"text": "Psst"}], roll=roll, plans=["sloe"])
    gm.post(f"plans/{reply['plans'][0]['id']}/answer/", {"note": "bullace"})
    gm.post(f"posts/{reply['id']}/supersede/", {"typed": "2d6 # rowan"})
    return told, reply


def test_asides_change_nothing_that_anyone_else_can_fetch(week, table):
    others = (week.otto, table.spectator)
    before = [outputs(week, person) for person in others]
    planted = plant(week)
    for person, seen in zip(others, before, strict=True):
        assert outputs(week, person) == seen
        assert not [word for word in WORDS if word in everything(week, person)]
        for post in planted:
            person.get(f"posts/{post['id']}/", status=404)
            person.post(f"posts/{post['id']}/read/", status=404)
            person.page(f"/posts/{post['id']}/tool/?tool=edit", status=404)
            person.get(f"{week.path}posts/?cursor={post['id']}", status=400)
    for person in (week.gm, week.pia):
        read = everything(week, person)
        assert [word for word in WORDS if word in read] == list(WORDS)


@pytest.mark.parametrize("afterwards", ["nothing", "undo"])
def test_an_aside_sent_with_an_outcome_is_left_out_of_its_event(week, table, afterwards):
    asides = [{"text": "quince", "to": week.pia.id}]
    harm = [{"character": week.ids["Tom"], "levels": 1}]
    week.post(week.gm, "Thunder.", asides=asides, harm=harm, outcome=True)
    if afterwards == "undo":
        table.undo()
    read = everything(week, week.otto)
    assert "Thunder." in read
    assert "quince" not in read
    assert "aside to" not in read


def test_a_hidden_npc_leaves_no_trace_by_posting_or_being_hurt(week, table):
    lurker = table.character(week.gm, "Quince", npc=True, hidden=True)
    week.post(week.gm, "medlar", character=lurker, roll={"typed": "dex"})
    week.post(week.gm, "", character=lurker, asides=[{"text": "A voice.", "to": week.otto.id}])
    week.post(week.gm, "A cry.", harm=[{"character": lurker, "levels": 1}])
    read = everything(week, week.otto).lower()
    assert "a voice." in read
    assert not [secret for secret in ("quince", "medlar", lurker) if secret in read]


def test_a_redacted_post_and_a_posts_first_text_are_kept_from_other_players(week):
    slip = week.post(week.pia, "quince", plans=["medlar"])
    week.pia.patch(f"posts/{slip['id']}/", {"text": "damson"})
    assert "quince" not in everything(week, week.otto)
    week.gm.post(f"events/{slip['event']}/redact/")
    read = everything(week, week.otto)
    assert not [word for word in WORDS if word in read]


def test_odds_in_words_keep_the_difficulty_from_the_players(week):
    plan = week.post(week.pia, plans=["Sneak"])["plans"][0]["id"]
    week.gm.post(f"plans/{plan}/answer/", {"roll": {"typed": "stealth 8"}, "odds": "words"})
    for secret in ("difficulty 8", "30%"):
        assert secret in everything(week, week.gm)
        assert secret not in everything(week, week.pia)
    assert week.search(week.pia, "difficulty 8") == []
    assert "unlikely" in week.pia.page(week.url)


def test_a_blind_roll_on_a_post_shows_no_die(week):
    post = week.post(week.pia, roll={"typed": "dex", "visibility": "blind"})
    assert "faces" not in post["roll"]
    assert week.otto.get(f"posts/{post['id']}/")["roll"] is None
    assert 'class="die' not in week.pia.page(week.url)
    assert 'class="die' in week.gm.page(week.url)


def test_a_post_of_nothing_but_a_secret_roll_leaves_no_trace(week):
    before = week.table.log(week.pia)
    week.post(week.gm, "", roll={"typed": "2d6", "visibility": "secret"})
    assert week.table.log(week.pia) == before


def test_an_answer_gives_away_no_rating_of_a_character_hidden_since_its_post(week):
    duke = week.table.character(week.gm, "Duke")
    post = week.post(week.gm, "He waits.", character=duke, plans=["Flee"])
    week.gm.patch(f"characters/{duke}/", {"hidden": True})
    week.gm.post(f"plans/{post['plans'][0]['id']}/answer/", {"roll": {"typed": "dex"}})
    answer = week.pia.get(f"posts/{post['id']}/")["plans"][0]["answer"]
    assert answer.keys().isdisjoint({"pool", "chance"})


def test_a_gms_aside_for_nobody_is_not_said_to_be_to_the_gm(week):
    week.post(week.gm, "", asides=[{"text": "The miller lies."}])
    for read in (week.gm.page(week.url), week.table.log(week.gm)):
        assert ("GM only" in read, "aside to" in read) == (True, False)
    week.post(week.pia, "", asides=[{"text": "Psst."}])
    assert "aside to the GM" in week.gm.page(week.url)
