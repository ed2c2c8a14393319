"""Contests, long tasks and asking again, over the API and the pages."""

from datetime import timedelta
from uuid import UUID

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.utils import timezone

from characters.models import ProcedureRun, Roll
from tests.characters.procedures.test_calls import WATCHFUL, ask, move, newest_roll, waiting_on
from tests.characters.procedures.test_challenges import SURGEON


@pytest.fixture
def milya(table):
    return table.character(table.player, "Milya", WATCHFUL)


@pytest.fixture
def guard(table):
    return table.character(table.gm, "Guard", WATCHFUL, npc=True)


def against(character):
    return {"character": character, "traits": ["Wits"]}


def tally(person, call):
    return person.get(f"calls/{call['id']}/").get("tally")


def test_luck_and_judging_recompute_a_contest_and_undo_goes_back(table, milya, guard):
    call = ask(table, milya, against=against(guard))
    assert ("chance" in call["tally"], "chance" in tally(table.player, call)) == (True, False)
    move(table.player, call, "roll", character=milya, faces=[1, 7, 8])
    hers = newest_roll(table, table.gm)["id"]
    ended = move(table.gm, call, "roll", character=guard, faces=[6, 2])
    assert ended["tally"] == {"successes": 0, "outcome": "failure", "chance": 0}
    table.player.post(f"rolls/{hers}/luck/")
    assert tally(table.player, call)["outcome"] == "success"
    table.gm.post(f"rolls/{hers}/judge/", {"difficulty": 9})
    assert tally(table.player, call)["successes"] == -1
    assert "That changes it. Guard wins by 1" in table.player.page(table.url)
    table.undo()
    assert tally(table.player, call)["successes"] == 1


def test_a_contest_takes_one_actor_and_someone_else_to_resist(table, milya, guard):
    tom = table.character(table.other, "Tom", WATCHFUL)
    ask(table, milya, tom, against=against(guard), status=400)
    ask(table, milya, against=against(milya), status=400)
    ask(table, milya, against=against("nobody"), status=400)
    ask(table, milya, against=against(table.id), status=404)
    typo = ask(table, milya, against={"character": guard, "traits": ["Wist"]}, status=400)
    assert typo["field"] == "against.traits"
    rows = ask(table, against=against(milya))["view"]["rows"]
    assert [row["name"] for row in rows] == ["Tom", "Milya"]


def test_a_hidden_resister_that_rolls_with_the_player_leaves_no_trace(table, milya):
    spy = table.character(table.gm, "Spy", WATCHFUL, npc=True, hidden=True)
    call = ask(table, milya, against=against(spy), roll_for_npcs=True)
    answer = move(table.player, call, "roll", character=milya)
    told = str([answer, table.events(table.player), table.player.page(f"/calls/{call['id']}/")])
    assert not any(each in told for each in (spy, "Spy", "tally", "wins", "contest"))
    assert tally(table.gm, call)["outcome"]


def test_judging_an_earlier_try_opens_a_finished_task_again(table, milya):
    call = ask(table, milya, goal=4, tries=3)
    move(table.player, call, "roll", character=milya, faces=[6, 7, 2])
    first = newest_roll(table, table.gm)["id"]
    assert move(table.player, call, "roll", character=milya, faces=[6, 7, 2])["over"]
    table.gm.post(f"rolls/{first}/judge/", {"difficulty": 7})
    assert waiting_on(table.player) == ["Milya to roll try 3: Wits + Alertness"]
    assert tally(table.other, call)["successes"] == 3


def test_a_redacted_try_takes_the_tally_and_later_totals_with_it(table, milya):
    call = ask(table, milya, goal=9, tries=3)
    first = move(table.player, call, "roll", character=milya, faces=[6, 7, 8])
    table.gm.post(f"events/{first['event']}/redact/")
    assert move(table.player, call, "roll", character=milya, faces=[6, 2, 2])["tally"] == {}
    move(table.gm, call, "set_aside")
    assert "4 of 9" in table.log(table.gm)
    assert "4 of 9" not in table.log(table.player) + table.player.page(table.url)


def test_a_task_left_for_weeks_is_one_line_and_plays_on(table, milya):
    call = ask(table, milya, label="Forge a blade", goal=9, tries=None)
    move(table.player, call, "roll", character=milya, faces=[6, 7, 2])
    card, sheet = f'id="call-{call["id"]}"', f"/characters/{milya}/"
    assert card in table.player.page(sheet)
    Roll.objects.update(at=timezone.now() - timedelta(weeks=3))
    page = table.player.page(table.url)
    assert (card in page, "2 of 9 successes · try 2" in page) == (False, True)
    assert (card in table.player.page(sheet), waiting_on(table.player)) == (False, [])
    assert card in table.player.page(f"/calls/{call['id']}/")
    move(table.player, call, "roll", character=milya, faces=[6, 7, 2])
    assert card in table.player.page(table.url)


def test_many_long_tasks_take_no_more_room_or_queries_than_a_few(table, milya):
    def drawn(more):
        for _ in range(more):
            ask(table, milya, goal=9, tries=5)
        table.player.page(table.url)
        with CaptureQueriesContext(connection) as captured:
            page = table.player.page(table.url)
        return page.count('<article id="call-'), len(captured)

    assert drawn(4) == drawn(6)


def test_a_call_is_typed_read_back_and_asked_again(table, milya, guard):
    body = {"text": "milya's wits + alert vs guard's wits at 7 # Spot him"}
    events = len(table.events(table.gm))
    reading = table.gm.post(f"{table.path}calls/preview/", body | {"roll_for_npcs": True})
    assert len(table.events(table.gm)) == events
    call = table.gm.post(f"{table.path}calls/", body)
    assert reading["tally"] == call["tally"]
    table.gm.post(f"{table.path}calls/", body | {"difficulty": 8}, status=400)
    table.gm.post(f"calls/{call['id']}/again/", status=409)
    assert move(table.gm, call, "roll_for_the_rest")["can_ask_again"]
    again = table.gm.post(f"calls/{call['id']}/again/", status=201)
    assert (again["view"], again["id"] == call["id"]) == (call["view"], False)
    table.gm.delete(f"characters/{guard}/")
    table.gm.post(f"calls/{call['id']}/again/", status=409)


def test_the_form_means_only_the_fields_of_the_kind_that_is_chosen(table, milya, guard):
    form = {"traits[]": "Wits", "goal": 4, "together": "total", "against.character": guard}
    for kind in ("roll", "contest", "task"):
        table.gm.submit(f"{table.url}calls/new/", form | {"_kind": kind, "_endless": "true"})
    states = [run.state for run in ProcedureRun.objects.order_by("created")]
    assert [sorted(each.keys() & {"contest", "task"}) for each in states] == [
        [],
        ["contest"],
        ["task"],
    ]
    assert states[2]["task"]["tries"] is None
    table.gm.submit(f"{table.url}calls/new/", {"traits[]": "Wits", "_kind": "task"}, status=400)


@pytest.mark.parametrize("system", ["unknown"])
def test_a_call_with_no_need_set_on_a_page_is_judged_afterwards(table):
    wren = table.character(table.player, "Wren", {"attributes": {"wits": 2}})
    table.gm.submit(f"{table.url}calls/new/", {"text": "wits", "needed": ""})
    (call,) = table.player.get(f"{table.path}calls/")["results"]
    move(table.player, call, "roll", character=wren, faces=[8, 9])
    rolled = newest_roll(table, table.player)
    assert rolled["outcome"] == "pending"
    table.gm.post(f"rolls/{rolled['id']}/judge/", {"needed": 3})
    assert "Failure" in table.player.get(f"calls/{call['id']}/")["view"]["rows"][0]["text"]


@pytest.mark.parametrize("system", ["challenges"])
def test_in_challenges_a_group_shows_how_many_passed(table):
    ann = table.character(table.player, "Ann", SURGEON)
    bob = table.character(table.other, "Bob", {"skills": {"Biology": 2}})
    call = table.gm.post(f"{table.path}calls/", {"skill": "Biology", "difficulty": 5})
    told = [move(table.gm, call, "stand", character=who)["view"]["progress"] for who in (ann, bob)]
    assert [each["text"] for each in told] == ["1 of 2 passed so far", "1 of 2 passed"]
    assert table.gm.post(f"calls/{call['id']}/again/")["view"] == call["view"]


def test_a_task_and_a_contest_play_on_after_an_export_and_an_import(table, milya, guard):
    for terms in ({"goal": 9, "tries": 3}, {"against": against(guard)}):
        call = ask(table, milya, hidden_difficulty=True, **terms)
        move(table.player, call, "roll", character=milya, faces=[6, 7, 2])
    gm = table.gm
    copy = gm.post("campaigns/import/", gm.get(f"{table.path}export/"))["id"]
    for event in gm.get(f"campaigns/{copy}/events/")["results"]:
        for roll in event["data"]["rolls"]:
            gm.post(f"rolls/{roll['id']}/judge/", {"difficulty": 7})
    calls = gm.get(f"campaigns/{copy}/calls/")["results"]
    assert [call["tally"]["successes"] for call in calls] == [1, 1]
    released = move(gm, calls[0], "release_rolls")
    assert [wait["text"] for wait in released["waiting"]] == ["Milya to roll try 2"]
    assert move(gm, calls[1], "roll_for_the_rest")["tally"]["outcome"]


def test_undo_calls_a_contest_a_contest(table, milya, guard):
    ask(table, milya, against=against(guard))
    assert table.campaign.events.latest("number").title == "A contest"


def test_a_sides_own_odds_are_not_called_success(table, milya):
    tom = table.character(table.other, "Tom")
    call = ask(table, milya, against={"character": tom, "traits": ["Wits"]})
    preview = table.player.post(f"calls/{call['id']}/preview/", {"character": milya})
    assert [each["outcome"] for each in preview["chances"]] == [
        "to score at all",
        "plain failure",
        "botch",
    ]
    assert sum(each["probability"] for each in preview["chances"]) == pytest.approx(1)


def test_a_hidden_task_tells_its_player_that_the_next_try_is_theirs(table, milya):
    call = ask(table, milya, goal=9, tries=3, hidden_difficulty=True)
    (row,) = move(table.player, call, "roll", character=milya)["view"]["rows"]
    assert row["text"] == "Yet to roll try 2"


def test_a_total_that_was_reached_while_its_card_was_redacted_comes_back_with_it(table, milya):
    call = ask(table, milya, goal=3, tries=3)
    first = move(table.player, call, "roll", character=milya, faces=[6, 7, 2])["event"]
    table.gm.submit(f"/events/{first}/redact/", {"card": UUID(call["event"]).hex})
    move(table.player, call, "roll", character=milya, faces=[6, 7, 2])
    assert "4 of 3" not in table.log(table.other) + table.other.page(table.url)
    table.gm.post(f"events/{table.events(table.gm)[1]['id']}/undo/")
    assert "4 of 3" in table.log(table.other)


def test_a_revealed_npcs_earlier_tries_stay_secret_until_their_rolls_are_revealed(table, milya):
    spy = table.character(table.gm, "Spy", WATCHFUL, npc=True, hidden=True)
    call = ask(table, milya, spy, goal=20, tries=3)
    move(table.player, call, "roll", character=milya, faces=[6, 2, 2])
    move(table.gm, call, "roll", character=spy, faces=[6, 7, 8])
    secret, path = newest_roll(table, table.gm)["id"], f"calls/{call['id']}/"

    def seen():
        rows = table.other.get(path)["view"]["rows"]
        return [row["text"] for row in rows[1:]], tally(table.other, call).get("successes")

    table.gm.patch(f"characters/{spy}/", {"hidden": False})
    assert seen() == ([], None)
    move(table.player, call, "roll", character=milya, faces=[6, 2, 2])
    move(table.gm, call, "roll", character=spy, faces=[6, 7, 2])
    assert seen() == (["Successes: ?, 2"], None)
    assert "7 of 20" in table.log(table.gm)
    assert "Players see no total" in table.gm.get(path)["view"]["facts"]
    assert "of 20" not in table.log(table.other)
    table.gm.post(f"rolls/{secret}/reveal/")
    assert seen() == (["Successes: 3, 2"], 7)
    table.undo()
    assert seen() == (["Successes: ?, 2"], None)


def test_the_answers_to_a_redacted_call_tell_its_aim_to_nobody_else(table, milya):
    call = ask(table, milya, label="Spot the clone", goal=9, tries=3)
    table.gm.post(f"events/{table.events(table.gm)[0]['id']}/redact/")
    move(table.player, call, "roll", character=milya, faces=[6, 7, 2])
    told = table.log(table.other) + table.other.page(table.url)
    assert ("clone" in told, "2 of 9" in told) == (False, False)
    assert "Spot the clone" in table.player.page(table.url), "She has a try to make."
    table.gm.post(f"events/{table.events(table.gm)[1]['id']}/undo/")
    assert newest_roll(table, table.other)["successes"] == 2
    assert (tally(table.other, call)["successes"], "2 of 9" in table.log(table.other)) == (2, True)
