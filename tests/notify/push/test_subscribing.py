import sqlite3
from contextlib import closing

import httpx
import pytest
from django.test import Client

from accounts.models import User
from config.hosting import backups
from notify.models import PushKey, PushSubscription
from notify.push import encryption
from notify.webhooks import guard, transport
from tests.notify.push_service import SITE, Device
from tests.notify.receivers import run_jobs

ON = "/account/push/on/"


@pytest.fixture
def stubbed(settings, monkeypatch):
    """No network: every name resolves to `records`, and requests are only noted."""
    settings.PUBLIC_URL, records, requests = SITE, [], []
    mock = httpx.MockTransport(lambda request: requests.append(request) or httpx.Response(201))
    monkeypatch.setattr(guard, "resolve", lambda host: records)
    monkeypatch.setattr(transport, "connection", lambda: mock)
    return records, requests


def test_without_https_the_page_and_the_refusal_say_what_is_needed(table):
    assert "need HTTPS" in table.player.page("/account/notifications/")
    refusal = table.player.submit(ON, Device("https://push.example/1").form, status=409)
    assert "TENFOLD_URL" in refusal.text
    assert not PushKey.objects.exists()


@pytest.mark.parametrize(
    ("wrong", "cause"),
    [
        ({"endpoint": "http://push.example/1"}, "starts with https://"),
        ({"endpoint": "https://10.0.0.5/1"}, "not a public address"),
        ({"endpoint": "https://me:pw@push.example/"}, "name and password"),
        ({"endpoint": f"https://push.example/{'a' * 2000}"}, "000"),
        ({"p256dh": "B" + "A" * 86}, "keys"),
        ({"p256dh": "é"}, "keys"),
        ({"auth": "c2hvcnQ"}, "keys"),
    ],
)
def test_a_bad_subscription_is_refused_with_its_cause(table, stubbed, wrong, cause):
    form = Device("https://push.example/1").form | wrong
    assert cause in table.player.submit(ON, form, status=400).json()["detail"]
    assert not PushSubscription.objects.exists()


def test_a_services_name_is_checked_before_each_push(table, stubbed):
    records, requests = stubbed
    table.player.submit(ON, Device("https://push.example/1").form)
    for address in ("93.184.215.14", "10.0.0.5"):
        records[:] = [address]
        table.player.submit("/account/push/test/")
        run_jobs()
    assert [(each.url.host, each.headers["Host"]) for each in requests] == [
        ("93.184.215.14", "push.example")
    ]
    assert PushSubscription.objects.get().failure == guard.NOT_PUBLIC


def test_signing_out_ends_that_browsers_pushes_for_good(table, service, phone):
    laptop = Client()
    laptop.force_login(table.player.user)
    kept = service.subscribe(laptop)
    table.player.browser.post("/sign-out/")
    assert PushSubscription.objects.get().endpoint == kept.form["endpoint"]
    table.player.browser.force_login(table.player.user)
    assert table.player.browser.get("/waiting/").json() == {"waiting": []}


def test_a_browser_has_one_subscription_which_is_its_last_users(table, service, phone):
    table.player.submit(ON, phone.form)
    table.other.submit(ON, phone.form)
    assert PushSubscription.objects.get().user == table.other.user
    table.player.submit("/account/push/off/")
    assert PushSubscription.objects.exists()


@pytest.mark.parametrize("end", ["expired", "deactivated", "deleted"])
def test_it_ends_with_the_sign_in_or_the_account(table, phone, later, end):
    if end == "deleted":
        table.player.post("me/delete/", {"confirm": "Pia"})
    User.objects.filter(id=table.player.id).update(is_active=end == "expired")
    later(days=91 if end == "expired" else 1)
    run_jobs()
    assert not PushSubscription.objects.exists()


def test_the_browser_that_changes_the_password_is_asked_to_renew(table, service):
    table.player.user.set_password("seven of swords")
    table.player.user.save()
    phone = service.subscribe(table.player.browser)
    form = {"current": "seven of swords", "password": "knight of cups"}
    assert table.player.browser.post("/account/", form).status_code == 302
    assert table.player.browser.get("/waiting/").json()["renew_with"] == phone.server_key


def test_an_eleventh_browser_takes_the_place_of_the_first(table, service, phone):
    for _ in range(10):
        browser = Client()
        browser.force_login(table.player.user)
        service.subscribe(browser)
    endpoints = PushSubscription.objects.values_list("endpoint", flat=True)
    assert len(endpoints) == 10
    assert phone.form["endpoint"] not in endpoints


def test_the_key_is_made_once_and_is_in_a_backup(transactional_db, tmp_path):
    assert encryption.public_key() == encryption.public_key()
    backups.back_up(tmp_path / "backup")
    with closing(sqlite3.connect(tmp_path / "backup")) as backup:
        stored = backup.execute("SELECT private_pem FROM exchange_pushkey").fetchall()
    assert stored == [(PushKey.objects.get().private_pem,)]
