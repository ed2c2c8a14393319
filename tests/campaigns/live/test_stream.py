import json
from datetime import timedelta
from unittest.mock import Mock

import pytest
from django.db import OperationalError
from django.utils import timezone

from accounts.models import User
from campaigns.live import updates
from campaigns.live.updates import updates_for
from tests.campaigns.live.listening import listening


def program(table, person):
    return listening(person.api, f"/api/v1/{table.path}stream/")


def page(table, person):
    return listening(person.browser, f"{table.url}live/")


def events_in(news):
    return [json.loads(line[5:]) for line in news.text.splitlines() if line.startswith("data:")]


def test_listeners_who_are_answered_together_each_hear_their_own_log(table):
    people = (table.gm, table.player, table.other, table.spectator)
    listeners = [program(table, each) for each in people]
    milya = table.character(table.player, "Milya", {"luck": {"permanent": 2}})
    for visibility in ("public", "gm"):
        roll = {"traits": ["Wits"], "faces": [1], "visibility": visibility}
        table.player.post(f"characters/{milya}/rolls/", roll)
    table.player.post(f"characters/{milya}/rolls/", {"traits": ["Wits"], "visibility": "blind"})
    slip = table.player.post(f"{table.path}chat/", {"text": "Oops"})
    table.gm.post(f"events/{slip['id']}/redact/")
    news = updates_for(listeners)
    logs = [table.events(each)[::-1] for each in people]
    assert [events_in(news[each]) for each in listeners] == logs
    assert [len(log) for log in logs] == [6, 4, 2, 2]
    assert [each.text for each in updates_for(listeners).values()] == [""] * 4


def test_a_roll_costs_six_listeners_the_queries_of_one(table, django_assert_num_queries):
    listeners = [program(table, each) for each in (table.gm, table.player, table.other) * 2]
    table.player.post(f"{table.path}rolls/", {"dice": 1, "faces": [7]})
    with django_assert_num_queries(4):
        assert all(events_in(news) for news in updates_for(listeners).values())


def test_a_fetch_that_fails_halfway_moves_nobody_on(table, monkeypatch):
    listeners = []
    for person in (table.gm, table.player):
        listeners.append(program(table, person))
        table.gm.post(f"{table.path}chat/", {"text": "Hello"})
    with monkeypatch.context() as patch:
        first = updates.projector(table.campaign, [])
        patch.setattr(updates, "projector", Mock(side_effect=[first, OperationalError]))
        with pytest.raises(OperationalError):
            updates_for(listeners)
    news = updates_for(listeners)
    assert [len(events_in(news[each])) for each in listeners] == [2, 1]


def test_a_page_hears_of_a_change_that_it_shows_though_the_log_keeps_it_secret(table):
    milya = table.character(table.player, "Milya", {"willpower": {"permanent": 2}})
    listener, secret = page(table, table.other), {"traits": ["Wits"], "visibility": "gm"}
    table.player.post(f"characters/{milya}/rolls/", secret)
    assert updates_for([listener])[listener].text == ""
    table.player.post(f"characters/{milya}/rolls/", {**secret, "willpower": True})
    assert [list(each) for each in events_in(updates_for([listener])[listener])] == [["events"]]


def test_a_page_is_told_whom_a_roll_or_an_edit_concerns_and_no_more(table):
    milya = table.character(table.player, "Milya")
    listener = page(table, table.other)

    def notice():
        (told,) = events_in(updates_for([listener])[listener])
        assert told["events"] == [table.events(table.other)[0]["id"]]
        return told.get("about")

    table.player.post(f"{table.path}chat/", {"text": "Hello"})
    assert notice() == []
    table.player.patch(f"characters/{milya}/", {"sheet": {"wounds": 1}})
    assert notice() == [milya]
    table.undo()
    assert notice() is None


def test_a_program_that_is_cut_off_before_its_first_event_can_resume(table):
    def opening(**headers):
        return table.player.api.get(f"/api/v1/{table.path}stream/", headers=headers).text

    assert opening() == "id: start\n\n"
    seen = table.gm.post(f"{table.path}chat/", {"text": "Hello"})["id"]
    table.gm.post(f"{table.path}chat/", {"text": "Hush", "whisper_to": table.other.id})
    assert opening() == f"id: {seen}\n\n"
    missed = table.gm.post(f"{table.path}chat/", {"text": "Still there?"})["id"]
    assert opening(last_event_id=seen).startswith(f"id: {missed}\ndata: ")


def test_no_character_of_an_event_ends_its_line_early(table):
    listener, text = program(table, table.player), "a\u2028b\u2029c\x85d"
    table.gm.post(f"{table.path}chat/", {"text": text})
    assert [each["text"] for each in events_in(updates_for([listener])[listener])] == [text]


def account(table):
    return User.objects.filter(id=table.player.id)


ENDINGS = {
    "revoked": (lambda table: table.player.user.tokens.all().delete(), "page"),
    "expired": (
        lambda table: table.player.user.tokens.update(expires=timezone.now() - timedelta(1)),
        "page",
    ),
    "signed out": (lambda table: table.player.browser.post("/sign-out/"), "program"),
    "new password": (lambda table: account(table).update(password="another"), "program"),
    "suspended": (lambda table: account(table).update(is_active=False), ""),
    "removed": (lambda table: table.gm.delete(f"{table.path}members/{table.player.id}/"), ""),
    "campaign deleted": (lambda table: table.gm.delete(table.path), ""),
}


@pytest.mark.parametrize("ending", ENDINGS)
def test_a_stream_ends_with_its_right_to_listen(table, ending):
    listeners = {program(table, table.player): "program", page(table, table.player): "page"}
    end, left = ENDINGS[ending]
    assert len(updates_for(listeners)) == 2
    end(table)
    assert "".join(listeners[each] for each in updates_for(listeners)) == left
