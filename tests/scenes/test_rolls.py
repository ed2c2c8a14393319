"""Several rolls on a post, those that wait for a verdict, and calls and fights in the thread."""

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from tests.characters.procedures.test_challenges import SURGEON
from tests.transfer.files import download, imported

DEX, STR = {"typed": "dex"}, {"typed": "str"}


def labels(post, part="rolls"):
    return [roll["label"] for roll in post[part]]


def test_a_post_holds_several_rolls_and_its_roll_is_the_first(week):
    post = week.post(week.pia, roll=DEX, rolls=[STR])
    week.pia.post(f"posts/{post['id']}/roll/", DEX, status=409)
    post = week.pia.post(f"posts/{post['id']}/rolls/", {"typed": "2d6"})
    assert labels(post) == ["Dexterity", "Strength", "2d6"]
    assert (post["roll"], post["superseded"]) == (post["rolls"][0], [])
    assert post["tools"] == ["edit"]


def test_each_is_replaced_in_its_own_place_and_a_file_keeps_that(week, table):
    post = week.post(week.pia, rolls=[DEX, STR])
    second = f"posts/{post['id']}/supersede/?roll={post['rolls'][1]['id']}"
    assert labels(week.gm.post(second, {"typed": "wits"})) == ["Dexterity", "Wits"]
    week.gm.post(second, DEX, status=409)
    post = week.gm.post(f"posts/{post['id']}/supersede/", {"typed": "d4"})
    assert (labels(post), labels(post, "superseded")) == (["d4", "Wits"], ["Dexterity", "Strength"])
    copy = imported(table.gm, download(table.gm, table.path))
    (scene,) = table.gm.get(f"{copy}scenes/")["results"]
    assert labels(table.gm.get(f"scenes/{scene['id']}/posts/")["results"][-1]) == ["d4", "Wits"]


def test_ten_are_the_most_and_a_secret_one_is_not_counted_for_a_player(week):
    week.post(week.pia, roll=DEX, rolls=[DEX] * 10, status=400)
    post = week.post(week.pia, rolls=[DEX] * 9)["id"]
    before = week.pia.get(f"posts/{post}/")
    week.gm.post(f"posts/{post}/rolls/", DEX | {"visibility": "secret"})
    assert week.pia.get(f"posts/{post}/") == before
    week.pia.post(f"posts/{post}/rolls/", DEX)
    assert "at most 10" in week.pia.post(f"posts/{post}/rolls/", DEX, status=409)["detail"]


def test_a_post_of_nothing_but_secret_rolls_is_a_secret(week):
    secret = DEX | {"visibility": "secret"}
    assert week.post(week.gm, "", character=week.ids["Tom"], rolls=[secret, secret])["private"]
    assert not week.post(week.gm, "", character=week.ids["Tom"], rolls=[secret, DEX])["private"]


@pytest.mark.parametrize("system", ["unknown"])
def test_the_gm_is_shown_the_rounds_rolls_that_have_no_verdict(week):
    def due():
        return [each["roller"] for each in week.gm.get(f"{week.path}verdicts/")["results"]]

    blank = {"typed": "dex", "await_verdict": True}
    milyas = week.post(week.pia, rolls=[blank, {"typed": "dex needs 2"}])
    toms = week.post(week.otto, roll=blank)
    asked = {"characters": [week.ids["Ann"]], "traits": ["Wits"], "await_verdict": True}
    call = week.gm.post(f"posts/{toms['id']}/calls/", asked)["id"]
    week.abe.post(f"calls/{call}/actions/roll/", {"character": week.ids["Ann"]})
    assert due() == ["Milya", "Tom", "Ann"]
    assert "3 rolls to judge" in week.gm.page(week.url)
    assert "to judge" not in week.pia.page(week.url)
    week.gm.post(f"rolls/{milyas['roll']['id']}/judge/", {"needed": 1})
    week.gm.post(f"posts/{toms['id']}/supersede/", {"typed": "str needs 1"})
    assert due() == ["Ann"]
    week.post(week.gm, outcome=True)
    assert due() == []


def ask(week, post, who="Milya", **terms):
    body = {"characters": [week.ids.get(who, who)], "traits": ["Dexterity"], **terms}
    return week.gm.post(f"posts/{post['id']}/calls/", body)["id"]


def test_a_call_is_answered_under_its_post_and_asked_again_there(week, table):
    call = ask(week, week.post(week.pia))
    assert week.pia.page(week.url).count(f'id="call-{call}"') == 1
    week.pia.post(f"calls/{call}/actions/roll/", {"character": week.ids["Milya"], "faces": [8, 2]})
    again = week.gm.post(f"calls/{call}/again/")["id"]
    first, second = week.posts(week.otto)[-1]["calls"]
    assert (first["rolls"][0]["faces"], second["call"]["id"]) == ([8, 2], again)
    table.undo()
    assert len(week.posts(week.otto)[-1]["calls"]) == 1


@pytest.mark.parametrize("system", ["challenges"])
def test_a_challenge_starts_from_a_post(week):
    post = week.post(week.pia)["id"]
    assert "Difficulty" in week.gm.page(f"/posts/{post}/tool/?tool=call")
    week.gm.submit(f"/posts/{post}/call/", {"skill": "Stealth", "difficulty": 6})
    assert len(week.posts(week.otto)[-1]["calls"][0]["call"]["view"]["rows"]) == 4


@pytest.mark.parametrize("system", ["challenges"])
def test_a_boosts_dice_show_under_the_post_that_asked(week, table):
    ann = table.character(table.player, "Ann", SURGEON)
    post = week.post(week.gm)["id"]
    asked = {"characters": [ann], "skill": "Biology", "difficulty": 6}
    week.gm.post(f"posts/{post}/calls/", asked)
    call = week.posts(week.gm)[-1]["calls"][0]["call"]["id"]
    assert 'class="die ' not in week.otto.page(week.url)
    week.pia.post(f"calls/{call}/actions/boost/", {"character": ann, "dice": 2, "faces": [4, 4]})
    assert week.otto.page(week.url).count('class="die ') == 2


def test_a_fight_is_named_under_its_post(week, table):
    post = week.post(week.pia)["id"]
    ready = week.gm.post(f"{table.path}prepared/", {"name": "At the wheel", "party": True})["id"]
    assert "At the wheel" in week.gm.page(f"/posts/{post}/tool/?tool=fight")
    week.gm.post(f"posts/{post}/encounters/", {"prepared": ready, "party": True}, status=400)
    week.gm.submit(f"/posts/{post}/fight/", {"prepared": ready})
    assert [each["name"] for each in week.posts(week.otto)[-1]["encounters"]] == ["At the wheel"]
    assert "Fight: At the wheel" in week.otto.page(week.url)


def test_a_hidden_call_and_an_ambush_leave_no_trace_under_a_post(week, table):
    post, spy = week.post(week.pia), table.character(week.gm, "Spy", npc=True, hidden=True)
    before = week.posts(week.pia)
    ask(week, post, spy)
    ambush = {"party": True, "characters": [spy], "ambush": True}
    week.gm.post(f"posts/{post['id']}/encounters/", ambush)
    assert week.posts(week.pia) == before
    assert [len(week.posts(week.gm)[-1][part]) for part in ("calls", "encounters")] == [1, 1]


@pytest.mark.parametrize("route", ["calls", "encounters"])
def test_nothing_that_the_table_would_see_starts_from_a_post_that_it_cannot_read(week, route):
    aside, slip = week.post(week.pia, "", asides=[{"text": "Psst."}]), week.post(week.pia)
    week.gm.post(f"events/{slip['event']}/redact/")
    for post in (aside, slip):
        assert route not in week.gm.get(f"posts/{post['id']}/")["further_tools"]
        week.gm.post(f"posts/{post['id']}/{route}/", {}, status=409)


def test_a_scenes_queries_do_not_grow_with_its_calls_plans_and_mentions(week, server_rolls):
    server_rolls("7 " * 100)

    def grown():
        post = week.post(week.pia, "@Tom, look.", rolls=[DEX, STR], plans=["Climb"])
        week.gm.post(f"plans/{post['plans'][0]['id']}/answer/", {"roll": DEX})
        week.pia.post(f"plans/{post['plans'][0]['id']}/do/")
        week.pia.post(f"calls/{ask(week, post)}/actions/roll/", {"character": week.ids["Milya"]})
        counts = []
        for person in (week.gm, week.otto):
            person.page(week.url)
            with CaptureQueriesContext(connection) as queries:
                person.page(week.url)
            counts.append(len(queries))
        return counts

    assert grown() == grown() == grown()


def test_a_roll_that_is_judged_anew_after_its_round_says_so_under_its_post(week):
    roll = week.post(week.pia, roll={"traits": ["Wits"], "faces": [7]})["roll"]["id"]
    week.post(week.gm, "It opens.", outcome=True)
    assert "changed after the round ended" not in week.otto.page(week.url)
    week.gm.post(f"rolls/{roll}/judge/", {"difficulty": 9})
    assert "changed after the round ended" in week.otto.page(week.url)


def test_a_hidden_speakers_aside_says_why_it_rolls_no_trait(week, table):
    spy = table.character(week.gm, "Spy", npc=True, hidden=True)
    aside = {"text": "Psst.", "to": str(week.otto.user.id)}
    sent = {"character": spy, "asides": [aside], "roll": {"typed": "dex 6"}}
    assert "Spy is hidden" in week.post(week.gm, "", status=400, **sent)["detail"]
    assert week.post(week.gm, "I creep.", **sent)["roll"]["character"] == spy
