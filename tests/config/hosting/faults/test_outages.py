import resource
from functools import partial
from pathlib import Path

import pytest
from django.conf import settings
from django.db import connection, transaction

from campaigns.models import Campaign, Event
from characters.models import Character, Roll
from config.hosting import install
from tests.config.hosting.faults.load import (
    HERO,
    ROLL,
    at_once,
    linux_only,
    rolling,
    statuses,
    wait_until,
    whole_rolls,
)
from tests.transfer.files import download, imported, send
from transfer.archive import importing
from web.disk import RESERVE
from web.problems import MB


def test_after_kill_9_every_acknowledged_roll_is_there_and_none_is_half_made(table, host):
    party = [table.character(table.player, f"Hero {n}", HERO) for n in range(8)]
    # With no connection of ours left open, SQLite has to recover its log as after a real crash.
    connection.close()
    with host.serving() as server, rolling(server, table.player, party) as acknowledged:
        server.kill()
    with host.serving() as server:
        kept = whole_rolls(server, table, party)
    assert len(acknowledged) >= 20
    assert kept >= set(acknowledged)
    assert Roll.objects.count() == len(kept)
    assert Campaign.objects.get().events_logged == Event.objects.count()


@pytest.mark.only_on("postgresql")
def test_while_postgresql_is_down_it_is_said_so_and_then_all_goes_on(table, host):
    rolls = f"characters/{table.character(table.player, 'Milya', HERO)}/rolls/"
    session = {"Cookie": f"sessionid={table.player.browser.cookies['sessionid'].value}"}
    with host.serving() as server:
        requests = (
            lambda: server.call(table.player, rolls, ROLL),
            lambda: server.client.get(table.url, headers=session),
            lambda: server.client.get("/healthz"),
        )

        def ask_all():
            return at_once(3, lambda n: requests[n]())

        assert statuses(ask_all()) == [200, 200, 201]
        install.disconnect()
        settings.CLUSTER.stop()
        try:
            refused = ask_all()
        finally:
            settings.CLUSTER.start()
        assert statuses(refused) == [503] * 3
        assert all("The database is not answering" in answer.text for answer in refused)
        wait_until(lambda: server.client.get("/healthz").is_success)
        assert statuses(ask_all()) == [200, 200, 201]

        # A restart between requests costs none of them, and an open stream hears on.
        with server.stream(table.gm, table) as events:
            settings.CLUSTER.stop()
            settings.CLUSTER.start()
            assert statuses(ask_all()) == [200, 200, 201]
            table.gm.post(f"{table.path}chat/", {"text": "From another process"})
            assert [next(events)["kind"] for _ in range(2)] == ["roll", "chat"]
        assert "Traceback" not in server.stop()[1]
    assert Roll.objects.count() == 3


@linux_only
@pytest.mark.only_on("sqlite")
def test_while_no_file_can_grow_it_is_said_so_and_then_all_goes_on(table, host):
    hero = table.character(table.player, "Milya", HERO)
    rolls, spending = f"characters/{hero}/rolls/", {**ROLL, "willpower": True}
    with host.serving() as server:
        assert server.call(table.player, rolls, spending).status_code == 201
        usual = resource.prlimit(server.process.pid, resource.RLIMIT_FSIZE)
        resource.prlimit(server.process.pid, resource.RLIMIT_FSIZE, (1, usual[1]))
        refused = server.call(table.player, rolls, spending)
        assert refused.status_code == 503
        assert "disk is full" in refused.json()["detail"]
        assert len(whole_rolls(server, table, [hero])) == 1
        assert server.client.get("/healthz").status_code == 503
        resource.prlimit(server.process.pid, resource.RLIMIT_FSIZE, usual)
        assert server.client.get("/healthz").status_code == 200
        assert server.call(table.player, rolls, spending).status_code == 201
        assert len(whole_rolls(server, table, [hero])) == 2
        assert "Traceback" not in server.stop()[1]


@linux_only
@pytest.mark.only_on("sqlite")
def test_a_start_sweeps_leftovers_and_an_import_that_would_not_fit_is_refused(table, host):
    table.gm.post(f"{table.path}chat/", {"text": "Hello"})
    file, signed = download(table.gm, table.path), {"Authorization": f"Bearer {table.gm.token}"}
    Campaign.objects.get(id=imported(table.gm, file).split("/")[1]).members.all().delete()
    with host.serving() as server:
        assert Campaign.objects.count() == Event.objects.count() == 1
        most = Path(connection.settings_dict["NAME"]).stat().st_size + RESERVE + 4 * MB
        resource.prlimit(server.process.pid, resource.RLIMIT_FSIZE, (most, most))
        post = partial(server.client.post, "/api/v1/campaigns/import/", headers=signed)
        refused = post(content=file + b" " * 3 * MB)
        assert (refused.status_code, "no room" in refused.text) == (503, True)
        assert Campaign.objects.count() == 1
        assert post(content=file).status_code == 201
        assert server.client.get("/healthz").status_code == 200


def test_an_import_stops_and_is_removed_when_something_else_fills_the_disk(table, monkeypatch):
    table.character(table.player, "Milya")
    file = download(table.gm, table.path)
    monkeypatch.setattr(importing, "database_has_room", lambda _: Character.objects.count() < 2)
    assert "no room" in send(table.gm, "campaigns/import/", file, 503)["detail"]
    assert Campaign.objects.count() == Character.objects.count() == 1


def test_a_database_with_no_room_hands_back_what_was_typed(table):
    if connection.vendor == "sqlite":
        fill, free = "PRAGMA max_page_count=1", "PRAGMA max_page_count=1000000"
        run("VACUUM")
    else:
        fill = """
            CREATE FUNCTION no_room() RETURNS trigger LANGUAGE plpgsql
                AS 'BEGIN RAISE disk_full; END';
            CREATE TRIGGER no_room BEFORE INSERT ON campaigns_event EXECUTE FUNCTION no_room();
            CREATE TRIGGER no_room BEFORE INSERT ON http_answer EXECUTE FUNCTION no_room()
        """
        free = "DROP FUNCTION no_room CASCADE"
    browser, form = table.player.browser, {"text": "A long tale. " * 3000}
    browser.raise_request_exception = False
    run(fill)
    try:
        refused = browser.post(f"{table.url}say/", form)
        health = browser.get("/healthz")
    finally:
        run(free)
    assert refused.status_code == health.status_code == 503
    assert browser.get("/healthz").status_code == 200
    assert "disk is full" in refused.text
    assert form["text"] in refused.text
    assert browser.post(f"{table.url}say/", form).status_code == 303
    assert len(table.events(table.gm)) == 1


def run(statement):
    with connection.cursor() as cursor:
        cursor.execute(statement)


@pytest.mark.only_on("sqlite")
def test_a_request_that_cannot_finish_does_not_keep_the_server_from_stopping(table, host):
    head = f"Host: localhost\r\nAuthorization: Bearer {table.gm.token}\r\nContent-Length: 13"
    talking = f'POST /api/v1/{table.path}chat/ HTTP/1.1\r\n{head}\r\n\r\n{{"text":"Hi"}}'
    with host.serving() as server, transaction.atomic(), server.connect(talking):
        assert server.call(table.gm, "me/").is_success
        code, log = server.stop()
    assert (code, "database is locked" in log) == (0, False)
