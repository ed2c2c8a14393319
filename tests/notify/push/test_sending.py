import pytest
from django.db import connection
from django.test import Client
from django.test.utils import CaptureQueriesContext
from django.utils import timezone

from campaigns import registry
from campaigns.models import Member
from notify import worker
from notify.models import PushNotice, PushSubscription
from notify.push import notices, outbox
from tests.notify.receivers import eventually, run_jobs, workers

TO_ROLL = "Milya to roll: Dexterity"


def work():
    """One poll finds the news, and the next sends it."""
    run_jobs()
    run_jobs()


def open_a_page(table):
    Member.objects.filter(user=table.player.user).update(seen_at=timezone.now())


def look(browser):
    return browser.get("/waiting/", headers={"In-Sight": "true"}).json()["waiting"]


@pytest.fixture
def waits(table, monkeypatch):
    """Texts that come to wait on everyone without an event, as at a deadline."""
    texts = []

    def provider(viewers):
        where = {"campaign": table.campaign.id, "campaign_name": "🎲" * 200, "url": table.url}
        return [registry.Waiting(id="1", text=each, **where) for each in texts if viewers]

    monkeypatch.setattr(registry, "inbox", [provider])
    return texts


def test_what_newly_waits_is_pushed_once_to_each_of_its_players_devices(table, service, phone, ask):
    laptop = Client()
    laptop.force_login(table.player.user)
    second, others = service.subscribe(laptop), service.subscribe(table.other.browser)
    call = ask()
    work()
    table.gm.post(f"{table.path}chat/", {"text": "Well?"})
    work()
    told = {"title": "The Darokin Road", "body": TO_ROLL, "url": f"/calls/{call}/", "waiting": 1}
    assert service.messages(phone) == service.messages(second) == [told]
    assert service.messages(others) == []
    assert b"Milya" not in service.calls_to(phone)[0].body


def test_a_move_does_none_of_the_work(service, phone, ask):
    with CaptureQueriesContext(connection) as queries:
        ask()
    assert not [each for each in queries if "push" in each["sql"]]
    assert "notices" in worker.jobs()
    work()
    assert worker.jobs() == {}


def test_what_waited_before_pushes_were_switched_on_is_no_news(table, service, phone, ask):
    ask()
    table.player.submit("/account/push/off/")
    again = service.subscribe(table.player.browser)
    work()
    assert service.receiver.calls == []
    ask()
    work()
    assert service.texts(again) == [f"{TO_ROLL}\nAnd 1 more waiting on you."]


def test_several_at_once_share_a_push_that_leads_to_the_inbox(service, phone, ask):
    for _ in range(3):
        ask()
    work()
    assert [(each["url"], each["waiting"]) for each in service.messages(phone)] == [("/", 3)]


def test_what_has_gone_is_news_again_when_it_returns(table, service, phone, ask):
    call = ask()
    work()
    table.player.post(f"calls/{call}/actions/roll/", {"character": table.milya})
    work()
    table.undo()
    work()
    assert service.texts(phone) == [TO_ROLL, TO_ROLL]


def test_a_scene_calls_for_a_round_and_a_nudge_but_not_for_each_post(table, service, phone):
    table.character(table.other, "Tom")
    scene = table.gm.post(f"{table.path}scenes/", {"title": "The mill", "text": "Dusk."})["id"]
    work()
    table.other.post(f"scenes/{scene}/posts/", {"text": "Tom knocks."})
    work()
    table.player.page(f"/scenes/{scene}/")
    table.other.post(f"scenes/{scene}/talk/", {"text": "Your go."})
    work()
    assert len(service.texts(phone)) == 1
    table.gm.post(f"scenes/{scene}/nudge/")
    work()
    assert ["nudges you" in each for each in service.texts(phone)] == [False, True]


def test_what_an_open_page_has_shown_is_never_pushed(table, service, phone, ask, later):
    open_a_page(table)
    ask()
    work()
    laptop = Client()
    laptop.force_login(table.player.user)
    assert len(look(laptop)) == 1
    ask()
    assert len(look(laptop)) == 2  # This time before the worker has noticed.
    later(hours=1)
    work()
    assert service.receiver.calls == []


def test_a_phone_that_was_just_locked_is_called_a_moment_later(table, service, phone, ask, later):
    open_a_page(table)
    ask()
    work()
    assert len(table.player.browser.get("/waiting/").json()["waiting"]) == 1  # A hidden tab asks.
    assert service.receiver.calls == []
    later(seconds=10)
    work()
    assert service.texts(phone) == [TO_ROLL]


def test_a_page_that_has_nothing_new_to_report_writes_nothing(table, phone, ask):
    ask()
    look(table.player.browser)
    with CaptureQueriesContext(connection) as queries:
        look(table.player.browser)
    assert all(each["sql"].startswith("SELECT") for each in queries)


def test_what_comes_with_time_alone_is_pushed_and_cut_to_fit(service, phone, waits, later):
    work()
    waits.append("\x01🎲" * 5000)
    later(minutes=2)
    work()
    [message] = service.messages(phone)
    assert (len(message["title"]), len(message["body"]), message["body"][-1]) == (100, 300, "…")


WITHDRAWN = {
    "undone": lambda table: table.undo(),
    "removed": lambda table: table.gm.delete(f"{table.path}members/{table.player.id}/"),
    "a spectator": lambda table: table.gm.patch(
        f"{table.path}members/{table.player.id}/", {"role": "spectator"}
    ),
    "archived": lambda table: table.gm.patch(table.path, {"archived": True}),
    "signed out": lambda table: table.player.browser.post("/sign-out/"),
    "a new password": lambda table: (
        table.player.user.set_password("knight of cups"),
        table.player.user.save(),
    ),
}


@pytest.mark.parametrize("how", WITHDRAWN)
def test_nothing_is_sent_that_was_withdrawn_while_it_was_queued(table, service, phone, ask, how):
    ask()
    notices.check_next()
    assert outbox.users_due() == {table.player.user.id}
    WITHDRAWN[how](table)
    outbox.send_next(table.player.user.id)
    assert service.receiver.calls == []
    assert outbox.users_due() == set()


@pytest.mark.parametrize("status", [404, 410])
def test_a_dead_subscription_is_dropped_and_its_browser_asked_to_renew(
    table, service, phone, ask, status
):
    service.receiver.answers = [status]
    ask()
    work()
    assert not PushSubscription.objects.exists()
    assert table.player.browser.get("/waiting/").json()["renew_with"] == phone.server_key


def test_a_busy_service_is_tried_again_when_it_says(service, phone, ask, later):
    service.receiver.answers = [(429, {"Retry-After": "60"})]
    ask()
    work()
    later(seconds=50)
    work()
    assert len(service.receiver.calls) == 1
    later(seconds=11)
    work()
    assert service.texts(phone) == [TO_ROLL, TO_ROLL]
    assert PushSubscription.objects.get().failure == ""


@pytest.mark.parametrize(("status", "tries"), [(403, 1), (503, 6)])
def test_a_push_is_given_up_and_the_page_says_why(table, service, phone, ask, later, status, tries):
    service.receiver.answers = [status] * tries
    ask()
    for _ in range(tries + 1):
        work()
        later(hours=2)
    assert len(service.receiver.calls) == tries
    assert f"push service: {status}" in table.player.page("/account/notifications/")
    ask()
    work()
    assert len(service.receiver.calls) == tries + 1


def test_a_test_is_sent_once_however_often_it_is_asked_for(table, service, phone):
    for _ in range(2):
        table.player.submit("/account/push/test/")
    work()
    assert service.texts(phone) == ["This is how you will hear that a game waits on you."]
    assert not PushNotice.objects.exists()


def test_several_workers_send_each_push_once(transactional_db, service, phone, ask, monkeypatch):
    monkeypatch.setattr(worker, "POLL_SECONDS", 0.02)
    with workers(3):
        for count in (1, 2, 3):
            ask()
            eventually(lambda count=count: PushNotice.objects.filter(due=None).count() == count)
    assert [each["waiting"] for each in service.messages(phone)] == [1, 2, 3]
