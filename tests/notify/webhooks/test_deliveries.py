import threading
import time
from datetime import timedelta

import pytest
from django.db import connection
from django.utils import timezone
from django.utils.http import http_date

from accounts.tokens import issue_token
from notify import queue, worker
from notify.models import Delivery, Webhook
from notify.webhooks import deliveries, transport
from tests.notify.receivers import eventually, run_jobs, workers


def seconds_to_wait():
    webhook = Webhook.objects.get()
    return (max(webhook.due, webhook.held_until) - timezone.now()).total_seconds()


def later():
    Webhook.objects.update(due=timezone.now(), held_until=timezone.now())
    run_jobs()


def test_it_starts_from_now_and_tells_the_table(table, receiver, say):
    say("Before")
    table.gm.post(f"{table.path}webhooks/", {"url": receiver.url})
    say("After")
    run_jobs()
    assert receiver.texts == ["After"]
    assert "Added a webhook" in table.log(table.player)


def test_it_carries_exactly_what_a_spectator_sees(table, receiver, hook):
    hook(sends="everything")
    start = len(table.events(table.spectator))
    milya = table.character(table.player, "Milya", {"notes": "SECRET"})
    lurker = table.character(table.gm, "SECRET lurker", npc=True, hidden=True)
    orc = table.character(table.gm, "Orc", npc=True, hidden=False)
    dice = {"traits": ["Wits"], "faces": [9]}
    for visibility in ("gm", "blind"):
        secret = {"traits": ["Wits"], "visibility": visibility, "label": "SECRET"}
        table.gm.post(f"characters/{milya}/rolls/", secret)
    for who in (lurker, orc, milya):
        table.gm.post(f"characters/{who}/rolls/", dice)
    table.gm.post(f"characters/{milya}/rolls/", dice | {"difficulty": 7, "hidden_difficulty": True})
    table.gm.post(f"{table.path}chat/", {"text": "SECRET", "whisper_to": table.spectator.id})
    whispered = table.events(table.spectator)[0]
    table.gm.patch(table.path, {"gm_notes": "SECRET"})
    run_jobs()
    seen = [each for each in table.events(table.spectator)[::-1][start:] if each != whispered]
    assert [call.json["data"]["event"] for call in receiver.calls] == seen
    assert sum(each["kind"] == "roll" for each in seen) == 3
    assert not any(b"SECRET" in call.body for call in receiver.calls)


@pytest.mark.parametrize(
    ("sends", "kinds"),
    [
        ("rolls", ["roll", "undo"]),
        ("play", ["chat", "roll", "undo"]),
        ("everything", ["character", "chat", "roll", "undo"]),
    ],
)
def test_the_gm_chooses_how_much_it_sends(table, receiver, hook, say, sends, kinds):
    hook(sends=sends)
    milya = table.character(table.player, "Milya")
    say("Hello")
    table.player.post(f"characters/{milya}/rolls/", {"traits": ["Wits"]})
    table.undo()
    run_jobs()
    assert [call.json["type"] for call in receiver.calls] == [f"event.{kind}" for kind in kinds]


def test_what_is_redacted_while_it_waits_is_never_sent(table, receiver, hook, say):
    hook()
    receiver.answers = [500]
    say("First")
    slip = say("Oops")
    run_jobs()
    table.gm.post(f"events/{slip['id']}/redact/")
    later()
    assert receiver.texts == ["First", "First"]


def test_a_failure_is_tried_again_ever_later_in_order_and_under_one_id(table, receiver, hook, say):
    path = hook()
    receiver.answers = [500, 404, 401]
    say("One")
    say("Two")
    run_jobs()
    for wait in (5, 30, 300):
        assert wait - 4 < seconds_to_wait() <= wait
        run_jobs()
        assert table.gm.get(path)["waiting"] == 2
        later()
    assert receiver.texts == ["One"] * 4 + ["Two"]
    assert len({call.headers["webhook-id"] for call in receiver.calls}) == 2
    results = [(each["state"], each["tries"]) for each in table.gm.get(path)["results"]]
    assert results == [("delivered", 1), ("delivered", 4)]


@pytest.mark.parametrize(
    ("answer", "wait"),
    [
        (lambda: (429, {"Retry-After": "120"}), 120),
        (lambda: (503, {"Retry-After": http_date(time.time() + 600)}), 600),
        (lambda: (429, {"Retry-After": "1e99"}), 86400),
        (lambda: (200, {"X-RateLimit-Remaining": "0", "X-RateLimit-Reset-After": "90.5"}), 90.5),
    ],
)
def test_a_pause_is_obeyed_even_by_the_test_button(table, receiver, hook, say, answer, wait):
    path = hook()
    receiver.answers = [answer()]
    say("One")
    run_jobs()
    table.gm.post(f"{path}test/")
    run_jobs()
    assert wait - 20 < seconds_to_wait() <= wait
    assert receiver.texts == ["One"]


@pytest.mark.parametrize("header", ["soon", "nan", "-9"])
def test_a_senseless_pause_leaves_the_usual_back_off(receiver, hook, say, header):
    hook()
    receiver.answers = [(429, {"Retry-After": header})]
    say("One")
    run_jobs()
    assert 0 < seconds_to_wait() <= 5


def test_it_stops_after_a_410_until_a_test_starts_it_from_then(table, receiver, hook, say):
    path = hook()
    receiver.answers = [410]
    say("One")
    say("Two")
    run_jobs()
    say("Three")
    later()
    assert receiver.texts == ["One"]
    assert "410 Gone" in table.gm.get(path)["stopped"]
    assert table.gm.post(f"{path}test/", status=202)["stopped"] is None
    say("Four")
    run_jobs()
    assert receiver.texts == ["One", deliveries.TEST, "Four"]


def test_it_stops_when_the_last_try_fails(table, receiver, hook, say):
    path = hook()
    receiver.answers = [500] * 9
    say("One")
    for _ in range(9):
        later()
    assert len(receiver.calls) == 8
    assert table.gm.get(path)["stopped"] == "8 tries in a row failed."
    assert [each["state"] for each in table.gm.get(path)["results"]] == ["failed"]


def test_a_success_begins_the_back_off_anew(receiver, hook, say):
    hook()
    receiver.answers = [500, 500, 204, 500]
    say("One")
    say("Two")
    for _ in range(3):
        later()
    assert receiver.texts == ["One"] * 3 + ["Two"]
    assert 0 < seconds_to_wait() <= 5


def test_a_message_that_cannot_be_built_backs_off_like_any_failure(
    receiver, hook, say, monkeypatch, caplog
):
    hook()
    say("One")
    with monkeypatch.context() as broken:
        broken.setattr(transport, "post", lambda request: 1 / 0)
        run_jobs()
    assert "ZeroDivisionError" in caplog.text
    assert 0 < seconds_to_wait() <= 5
    later()
    assert receiver.texts == ["One"]


def test_a_receiver_gets_the_time_that_standard_webhooks_asks_for_within_one_lease():
    assert 15 <= transport.SECONDS <= 30 < queue.LEASE.total_seconds()


def test_a_message_that_the_receiver_objects_to_holds_up_no_other(table, receiver, hook, say):
    path = hook()
    receiver.answers = [400]
    say("One")
    say("Two")
    run_jobs()
    assert [each["state"] for each in table.gm.get(path)["results"]] == ["delivered", "failed"]


def test_it_stops_when_the_gm_who_added_it_is_removed(table, receiver, hook, say):
    path = hook()
    table.gm.patch(f"{table.path}members/{table.other.id}/", {"role": "gm"})
    table.other.delete(f"{table.path}members/{table.gm.id}/")
    say("Now that she is gone")
    run_jobs()
    assert receiver.calls == []
    assert "has left" in table.other.get(path)["stopped"]


def test_an_answer_that_drips_is_cut_off(table, receiver, hook, say, monkeypatch):
    def drip(line):
        line.write(b"HTTP/1.1 200 OK\r\nX-Slow: ")
        for _ in range(500):
            line.write(b"z")
            time.sleep(0.02)

    path = hook()
    monkeypatch.setattr(transport, "SECONDS", 0.3)
    receiver.answers = [drip]
    say("One")
    run_jobs()
    assert table.gm.get(path)["results"][0]["result"] == "No answer within 0.3 seconds."


@pytest.mark.parametrize(
    ("start", "result"),
    [(b"\r\n", "200 OK"), (b"X-Long: ", "It hung up, or its answer was not HTTP.")],
)
def test_an_endless_answer_is_not_read(table, receiver, hook, say, start, result):
    def flood(line):
        line.write(b"HTTP/1.1 200 OK\r\n" + start)
        while True:
            line.write(b"z" * 65536)

    path = hook()
    receiver.answers = [flood]
    say("One")
    run_jobs()
    assert table.gm.get(path)["results"][0]["result"] == result


def test_a_dead_workers_lease_runs_out(receiver, hook, say):
    hook()
    Webhook.objects.update(held_until=timezone.now() + timedelta(minutes=1))
    say("One")
    run_jobs()
    assert (len(receiver.calls), Delivery.objects.count()) == (0, 1)
    later()
    assert receiver.texts == ["One"]


def test_only_the_last_results_are_kept(hook, say, monkeypatch):
    monkeypatch.setattr(deliveries, "KEPT", 2)
    hook()
    for word in "abcd":
        say(word)
    run_jobs()
    assert Delivery.objects.count() == 2


@pytest.mark.django_db(transaction=True)
def test_several_workers_deliver_each_event_once_and_in_order(receiver, hook, say, monkeypatch):
    monkeypatch.setattr(worker, "POLL_SECONDS", 0.01)
    hook()
    said = [say(f"Early {number}")["text"] for number in range(5)]
    with workers(4):
        said += [say(f"Late {number}")["text"] for number in range(10)]
        eventually(lambda: len(receiver.calls) >= len(said))
    assert receiver.texts == said


@pytest.mark.django_db(transaction=True)
def test_a_roll_is_made_while_a_receiver_keeps_a_call_waiting(table, receiver, hook, say):
    def stall(line):
        rolled.wait(30)
        line.write(b"HTTP/1.1 204 No Content\r\n\r\n")

    def send():
        run_jobs()
        connection.close()

    path, rolled = hook(), threading.Event()
    receiver.answers = [stall]
    say("One")
    sender = threading.Thread(target=send)
    sender.start()
    eventually(lambda: receiver.calls)
    table.player.post(f"{table.path}rolls/", {"modifier": 3})
    rolled.set()
    sender.join()
    assert table.gm.get(path)["results"][-1]["result"] == "204 No Content"


def test_webhooks_are_the_gms_alone_and_their_urls_are_never_shown(table, hook):
    path = hook()
    table.player.get(f"{table.path}webhooks/", status=403)
    table.player.post(f"{table.path}webhooks/", {"url": "https://bot.example/"}, status=403)
    for person in (table.player, table.outsider):
        person.get(path, status=404)
        person.post(f"{path}test/", status=404)
        person.delete(path, status=404)
    assert "whsec_" not in table.player.page(f"{table.url}settings/")
    told = str(table.gm.get(path)) + table.gm.page(f"{table.url}settings/") + table.log(table.gm)
    assert "whsec_" in told
    assert "s3cret" not in told
    reader = {"Authorization": f"Bearer {issue_token(table.gm.user, 'r', read_only=True)}"}
    assert "signing_secret" not in table.gm.get(path, headers=reader)
    table.gm.delete(path)
    assert table.gm.get(f"{table.path}webhooks/")["results"] == []
