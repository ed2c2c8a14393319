import signal
import time
from contextlib import ExitStack

import pytest
from django.db import OperationalError

from campaigns.live import asgi, updates
from tests.config.hosting.faults.load import linux_only
from tests.config.hosting.host import client_for, follow


def say(table, text, **more):
    return table.gm.post(f"{table.path}chat/", {"text": text, **more})["id"]


def heard_at_once(events):
    """The next event, which must come before the heartbeat that would also have brought it."""
    start = time.monotonic()
    event = next(events)
    assert time.monotonic() - start < asgi.HEARTBEAT_SECONDS / 2
    return event["text"]


def test_a_stream_hears_other_processes_resumes_and_ends_with_its_right_to_listen(table, host):
    with host.serving() as server:
        with server.stream(table.player, table) as events:
            for text in ("One", "Two"):
                seen = say(table, text)
                assert heard_at_once(events) == text

        missed = [f"Missed {n}" for n in range(updates.BATCH + 2)]
        say(table, "A secret", whisper_to=table.other.id)
        for text in missed:
            say(table, text)
        with server.stream(table.player, table, **{"Last-Event-ID": seen}) as events:
            assert [next(events)["text"] for _ in missed] == missed
            say(table, "New")
            assert heard_at_once(events) == "New"
            table.player.user.tokens.all().delete()
            say(table, "Not for a revoked token")
            assert list(events) == []
        assert server.call(table.player, f"{table.path}stream/").status_code == 401

        with server.stream(table.other, table) as events:
            table.gm.delete(f"{table.path}members/{table.other.id}/")
            assert list(events) == []
        assert server.call(table.other, f"{table.path}stream/").status_code == 404
        lost = server.call(table.gm, f"{table.path}stream/", **{"Last-Event-ID": "7"})
        assert (lost.status_code, lost.json()["field"]) == (400, "Last-Event-ID")


def test_a_stream_outlasts_fetches_that_find_the_database_away(table, server, monkeypatch):
    outage = [OperationalError("the connection is lost")] * 3

    def updates_for(listeners):
        if outage:
            raise outage.pop()
        return updates.updates_for(listeners)

    monkeypatch.setattr(asgi, "updates_for", updates_for)
    with client_for(server.url) as client, follow(client, table.player, table) as events:
        say(table, "Meanwhile")
        assert next(events)["text"] == "Meanwhile"
    assert not outage


@linux_only
@pytest.mark.only_on("sqlite")
def test_clients_that_never_read_or_never_finish_hold_nobody_up_and_grow_nothing(table, host):
    head = f"HTTP/1.1\r\nHost: localhost\r\nAuthorization: Bearer {table.player.token}\r\n"
    listening = f"GET /api/v1/{table.path}stream/ {head}\r\n"
    stalling = f"POST /api/v1/{table.path}chat/ {head}Content-Length: 99\r\n\r\n{{"
    speech = {"text": "🎲" * 50_000}
    with host.serving() as server, ExitStack() as wires:
        for _ in range(30):
            assert b" 200 " in wires.enter_context(server.connect(listening)).recv(20)
        stalled = [wires.enter_context(server.connect(stalling)) for _ in range(6)]
        with server.stream(table.gm, table) as events:

            def talk(times):
                for _ in range(times):
                    said = server.call(table.gm, f"{table.path}chat/", speech).json()
                    assert next(events)["id"] == said["id"]
                return server.memory("VmRSS")

            # The first fill the sockets. The rest are 360 MB that the thirty don't read.
            # Even without them, such speeches grow a new server by 60 MB before it levels off.
            before = talk(40)
            assert talk(60) - before < 80
        for wire in stalled:
            wire.close()
        code, log = server.stop(signal.SIGINT)
        assert code == 0
        assert "Traceback" not in log
