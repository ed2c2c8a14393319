"""Challenges over the API."""

import re

import pytest
from django.urls import reverse

from tests.characters.procedures.test_calls import move, newest_roll, waiting_on

SURGEON = {
    "skills": {"Biology": 6, "Neurosurgery": 3},
    "willpower": 6,
    "strains": {"ribs": {"label": "Broken ribs", "severity": 2, "impairment": True}},
}


@pytest.fixture
def system():
    return "challenges"


@pytest.fixture
def ann(table):
    return table.character(table.player, "Ann", SURGEON)


def start(table, by=None, status=201, **terms):
    return (by or table.gm).post(f"{table.path}calls/", terms, status=status)


def willpower(table, ann):
    return table.player.get(f"characters/{ann}/")["sheet"]["willpower"]


def without_ids_and_times(answer):
    return re.sub(r"[0-9a-f-]{36}|\d{4}-\d\d-\d\dT[\d:.]+Z?", "", str(answer))


def test_ann_operates_on_the_duke_and_the_7_is_in_nothing_that_she_receives(
    table, ann, server_rolls
):
    she, gm, received = table.player, table.gm, []
    terms = {"difficulty": 7, "hidden_difficulty": True, "specialisation": True}
    call = start(table, characters=[ann], aim="Operate on the duke", **terms)

    def look():
        paths = (f"{table.path}calls/", f"{table.path}events/", "inbox/", f"calls/{call['id']}/")
        received.extend(map(she.get, paths))
        return received[-1]["view"]["rows"][0]

    assert waiting_on(she) == ["Ann to propose a Skill: Operate on the duke"]
    move(she, call, "propose", character=ann, skill="Biology", specialist="Neurosurgery")
    assert look()["text"] == "Proposes Biology 6 and Neurosurgery 3"
    move(gm, call, "agree", character=ann)
    assert (look()["offers"][0]["label"], look()["offers"][0]["hint"]) == ("Stand at 6", "")
    preview = she.post(f"calls/{call['id']}/preview/", {"character": ann, "dice": 2})
    assert (preview["warning"], preview["chances"]) == ("4 Willpower · Blunder risk 3%", [])
    server_rolls("1 4")
    received.append(move(she, call, "boost", character=ann, dice=2))
    assert (look()["faces"], willpower(table, ann)) == ([1, 4], 2)
    received.append(move(she, call, "choose", 400, character=ann, face=6))
    received.append(move(she, call, "choose", character=ann, face=4))
    received.append(move(she, call, "choose", 409, character=ann, face=1))
    assert (look()["text"], newest_roll(table, she)["outcome"]) == ("Rating 8", "pending")
    row = gm.get(f"calls/{call['id']}/")["view"]["rows"][0]
    assert row["text"] == "Success at rating 8, against Difficulty 7"
    move(she, call, "release", 403)
    assert move(gm, call, "release")["over"]
    assert (look()["text"], newest_roll(table, she)["outcome"]) == (
        "Success at rating 8",
        "success",
    )
    assert not re.search(r"\b7\b", without_ids_and_times(received))


def test_impaired_with_3_willpower_two_dice_are_refused_and_she_still_has_3(table, ann):
    table.player.patch(f"characters/{ann}/", {"sheet": {"willpower": 3}})
    move(table.player, start(table, skill="Biology"), "boost", 409, character=ann, dice=2)
    table.player.post(f"characters/{ann}/rolls/", {"boost_dice": 2}, status=409)
    assert willpower(table, ann) == 3


def test_a_player_who_clicks_on_terms_that_have_since_changed_spends_nothing(table, ann):
    call = start(table, skill="Biology", difficulty=7)
    step = table.player.get(f"calls/{call['id']}/")["step"]
    move(table.gm, call, "agree", character=ann, weak_match=3)
    move(table.player, call, "boost", 409, character=ann, dice=1, step=step)
    assert willpower(table, ann) == 6


def test_undoing_a_boost_refunds_it_and_keeps_its_dice_in_the_log(table, ann):
    call = start(table, skill="Biology", difficulty=7)
    move(table.player, call, "boost", character=ann, dice=2, faces=[1, 4])
    table.undo()
    roll = newest_roll(table, table.player)
    assert (willpower(table, ann), roll["faces"], roll["undone"]) == (6, [1, 4], True)
    move(table.player, call, "stand", character=ann)
    roll = newest_roll(table, table.player)
    assert (roll["outcome"], roll["undone"]) == ("failure", False)
    assert any(r["faces"] == [1, 4] for e in table.events(table.player) for r in e["data"]["rolls"])


def test_a_player_asks_for_a_challenge_and_it_lands_in_the_gms_inbox(table, ann):
    start(table, by=table.other, status=403, characters=[ann])
    start(table, by=table.spectator, status=403)
    start(table, by=table.player, status=403, difficulty=1)
    start(table, by=table.player, aim="Name the fever", skill="Biology")
    assert waiting_on(table.gm) == ["The GM to agree to Ann's Skill: Name the fever"]


def test_a_secret_challenge_leaves_no_trace_for_its_own_player(table, ann):
    before = table.log(table.player)
    call = start(table, aim="Notice the cup", skill="Biology", difficulty=5, secret=True)
    assert call["view"]["rows"][0]["text"] == "Success at rating 6, against Difficulty 5"
    assert table.log(table.player) == before
    for path in f"calls/{call['id']}/", f"rolls/{newest_roll(table, table.gm)['id']}/":
        table.player.get(path, status=404)
    for url in table.url, f"/characters/{ann}/", f"/characters/{ann}/history/":
        assert "Notice the cup" not in table.player.page(url)


def test_redacting_a_challenges_card_takes_every_move_on_it_and_no_other_card(table, ann):
    call = start(table, characters=[ann], aim="Poison the duke", difficulty=4)
    move(table.player, call, "propose", character=ann, skill="Biology")
    table.gm.post(f"{table.path}chat/", {"text": "Meanwhile"})
    move(table.gm, call, "agree", character=ann)
    last = move(table.player, call, "stand", character=ann)["event"]
    button = re.search(rf'{last}/redact/" name="card" value="(.*?)"', table.gm.page(table.url))
    table.gm.submit(reverse("redact", args=[last]), {"card": button[1]})
    assert "Poison the duke" in table.events(table.gm)[0]["text"]
    told = table.log(table.other)
    assert ("Poison" in told, "Biology" in told, "Meanwhile" in told) == (False, False, True)
    table.undo()
    assert "Poison" in table.log(table.other)


def test_revealing_a_secret_challenge_keeps_its_hidden_difficulty(table, ann):
    start(table, skill="Biology", difficulty=5, secret=True, hidden_difficulty=True)
    table.gm.post(f"rolls/{newest_roll(table, table.gm)['id']}/reveal/")
    roll = newest_roll(table, table.player)
    assert roll["outcome"] == "success"
    assert "against" not in roll


def test_a_conflict_against_a_foe_from_the_bestiary(table, ann):
    lineup = {"characters": [ann], "foes": [{"name": "Guard"}], "hidden": False}
    board = table.gm.post(f"{table.path}encounters/", lineup)
    (guard,) = (row["id"] for row in board["view"]["rows"] if row["side"] == "foes")

    def act(person, action, way="actions", **fields):
        return person.post(f"encounters/{board['id']}/{way}/{action}/", fields)

    act(table.gm, "change_opponent", opponent=guard, difficulty=8, hidden_difficulty=False)
    act(table.player, "challenge", character=ann, opponent=guard, skill="Biology")
    assert waiting_on(table.gm) == ["The GM to agree to Ann's Skill"]
    act(table.gm, "agree", character=ann)
    odds = act(table.player, "boost", "odds", character=ann, dice=1)
    assert (odds["chances"][0]["probability"], odds["buys"][0]["success"]) == (0.5, 0.75)
    act(table.player, "boost", character=ann, dice=1, faces=[6])
    assert "A Flourish for Ann: a small benefit" in table.log(table.gm)
    rows = act(table.gm, "change_opponent", opponent=guard, defeated=True)["view"]["rows"]
    assert [row["name"] for row in rows if row["out"]] == ["Guard"]


def test_a_quick_challenge_from_the_sheet_answers_its_rating(table, ann):
    body = {"traits": ["biology"], "difficulty": 8, "boost_dice": 2, "faces": [1, 4]}
    roll = table.player.post(f"characters/{ann}/rolls/", body)
    assert (roll["rating"], roll["outcome"], roll["dice"]) == (8, "success", 2)
    assert willpower(table, ann) == 2


def test_a_resistance_challenge_and_a_rest_are_sheet_actions(table, ann):
    actions = f"characters/{ann}/actions/"
    done = table.player.post(f"{actions}resist/", {"strain": "ribs", "skill": "Biology"})
    assert (done["character"]["status"]["impaired"], willpower(table, ann)) == (False, 5)
    table.player.patch(f"characters/{ann}/", {"sheet": {"willpower": 0}})
    table.player.post(f"{actions}rest/", {"hours": 12})
    assert willpower(table, ann) == 4


def test_an_untouched_tray_offers_no_challenge_without_a_skill(table):
    tray = f"/characters/{table.character(table.player, 'Ann')}/preview/?boost_dice=0&modifier=0"
    assert "Tap traits" in table.player.page(tray)
    assert "No Skill" in table.player.page(f"{tray}&difficulty=3")


def test_the_form_for_the_terms_opens_with_them_and_takes_them_away(table, ann):
    call = start(table, characters=[ann], skill="Biology", weak_match=2, breakthrough=True)
    page = table.gm.page(f"/calls/{call['id']}/")
    assert re.search(r'name="weak_match" value="2"[^>]*required', page)
    assert re.search(r'name="breakthrough" value="true" checked', page)
    form = {"character": ann, "weak_match": "0", "breakthrough": "false"}
    table.gm.submit(reverse("call-move", args=[call["id"], "agree"]), form)
    offers = table.gm.get(f"calls/{call['id']}/")["view"]["rows"][0]["offers"]
    (terms,) = (offer["fields"] for offer in offers if offer["action"] == "agree")
    assert (terms["weak_match"], terms["breakthrough"]) == (0, False)


def test_a_difficulty_told_with_one_result_reaches_the_other_player_only_after_they_commit(
    table, ann
):
    bob = table.character(table.other, "Bob", SURGEON)
    call = start(table, skill="Biology", difficulty=7, hidden_difficulty=True)

    def received():
        paths = (f"{table.path}events/", f"calls/{call['id']}/")
        return str([*map(table.other.get, paths), table.other.page(table.url)])

    move(table.player, call, "stand", character=ann)
    move(table.gm, call, "release", character=ann, tell=True)
    assert "Difficulty 7" not in received()
    move(table.other, call, "stand", character=bob)
    assert "Difficulty 7" in table.log(table.other)


def test_a_request_shows_on_the_gms_fight_page_while_it_waits_on_them(table, ann):
    fight = table.gm.post(f"{table.path}encounters/", {"characters": [ann]})
    page, notice = reverse("encounter", args=[fight["id"]]), "The GM to agree to Ann"
    call = start(table, by=table.player, skill="Biology")
    assert notice in table.gm.page(page)
    assert f'href="{reverse("call", args=[call["id"]])}"' in table.gm.page(page)
    table.gm.post(f"calls/{call['id']}/actions/agree/", {"character": ann, "difficulty": 5})
    assert "call-notice" not in table.gm.page(page)


def test_again_is_not_offered_once_the_newest_roll_cannot_be_repeated(table, ann):
    table.player.post(f"characters/{ann}/rolls/", {"traits": ["Biology"]})
    assert 'id="again"' in table.player.page(f"/characters/{ann}/")
    table.player.post(f"characters/{ann}/actions/resist/", {"strain": "ribs"})
    assert 'id="again"' not in table.player.page(f"/characters/{ann}/")
    assert table.player.post(f"characters/{ann}/rolls/again/")["label"] == "Biology"


def test_undoing_the_move_that_told_a_difficulty_hides_it_again(table, ann):
    bob = table.character(table.other, "Bob", SURGEON)
    call = start(table, skill="Biology", difficulty=9, hidden_difficulty=True)
    move(table.player, call, "stand", character=ann)
    move(table.gm, call, "release", character=ann, tell=True)
    move(table.other, call, "stand", character=bob)

    def told(person):
        paths = ("events/", "search/?q=faced", "calls/")
        seen = [person.get(table.path + each) for each in paths] + [person.page(table.url)]
        return "Difficulty 9" in str(seen)

    assert told(table.other)
    undone = table.undo()
    assert (told(table.other), told(table.player), told(table.gm)) == (False, False, True)
    table.gm.post(f"events/{undone['id']}/undo/")
    assert told(table.other)


def test_an_undone_release_is_not_told_with_the_result_that_came_later(table, ann):
    call = start(table, skill="Biology", difficulty=6, hidden_difficulty=True)
    move(table.player, call, "stand", character=ann)
    move(table.gm, call, "release", character=ann)
    table.undo()
    move(table.gm, call, "release", character=ann, outcome="failure")
    exported = table.player.call("GET", f"{table.path}events/export/").text
    (undone,) = [line for line in exported.splitlines() if "(undone)" in line]
    assert "Failure" not in undone
    assert "Failure" in exported


def test_a_redacted_challenge_shows_each_player_their_own_part_and_no_more(table, ann):
    bob = table.character(table.other, "Bob", SURGEON)
    call = start(table, characters=[ann, bob], skill="Biology", difficulty=3)
    table.gm.post(f"events/{call['event']}/redact/")
    move(table.other, call, "stand", character=bob)
    hers = table.player.get(f"calls/{call['id']}/")["view"]
    assert ([row["name"] for row in hers["rows"]], "progress" in hers) == (["Ann"], False)
    assert table.spectator.get(f"{table.path}calls/")["results"] == []
    move(table.gm, call, "decline", character=ann)
    assert [each["kind"] for each in table.events(table.spectator)].count("call") == 0
    assert f'id="call-{call["id"]}"' not in table.spectator.page(table.url)


def test_a_redacted_challenge_is_not_asked_again_and_comes_back_with_its_new_verdict(table, ann):
    call = start(table, characters=[ann], skill="Biology", difficulty=7)
    redaction = table.gm.post(f"events/{call['event']}/redact/")["id"]
    move(table.player, call, "stand", character=ann)
    table.gm.post(f"rolls/{newest_roll(table, table.gm)['id']}/judge/", {"difficulty": 2})
    assert "judges" not in table.log(table.player)
    assert not table.gm.get(f"calls/{call['id']}/")["can_ask_again"]
    table.gm.post(f"calls/{call['id']}/again/", status=409)
    assert f'/events/{redaction}/undo/">Show it again' in table.gm.page(table.url)
    table.gm.post(f"events/{redaction}/undo/")
    assert "The GM judges" in table.log(table.other)


def test_a_difficulty_that_only_a_hidden_npc_was_told_stays_marked_as_hidden(table, ann):
    spy = table.character(table.gm, "Spy", SURGEON, npc=True, hidden=True)
    terms = {"skill": "Biology", "difficulty": 6, "hidden_difficulty": True}
    call = start(table, characters=[ann, spy], **terms)
    for who in ann, spy:
        move(table.gm, call, "stand", character=who)
    facts = [
        move(table.gm, call, "release", character=who, tell=True)["view"]["facts"][0]
        for who in (spy, ann)
    ]
    assert facts == ["Difficulty 6, hidden", "Difficulty 6, hidden at first"]
