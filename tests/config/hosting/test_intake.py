"""Clients that stop half way, against a server with little patience."""

import socket
from functools import partial

import pytest
import uvicorn

from config.hosting.intake import buffering, connections
from tests.browser.server import LiveServer
from tests.config.hosting.faults.load import wait_until
from tests.config.hosting.host import PATIENCE, client_for
from tests.standing.test_neighbours import SCRIPT, signed, wires
from tests.transfer.files import download
from web import disk
from web.problems import MB

IMPORT = "/api/v1/campaigns/import/"


@pytest.fixture
def hasty(transactional_db, monkeypatch):
    for module in (buffering, connections):
        monkeypatch.setattr(module, "IDLE_SECONDS", 0.2)
    config = partial(uvicorn.Config, http=connections.Connection, timeout_keep_alive=0.2)
    monkeypatch.setattr(uvicorn, "Config", config)
    server = LiveServer()
    server.start()
    yield server
    server.stop()


def all_of(wire):
    return b"".join(iter(lambda: wire.recv(MB), b""))


def test_an_upload_that_stalls_gets_a_408(hasty, table):
    for length in (99, 2 * MB):
        headers = {**signed(table.gm), "Content-Length": length}
        with wires(hasty, f"POST {IMPORT}", headers, "{") as stalled:
            assert all(all_of(wire).startswith(b"HTTP/1.1 408") for wire in stalled)


def test_a_strangers_import_is_refused_unread(hasty):
    with wires(hasty, f"POST {IMPORT}", {"Content-Length": 2 * MB}, "{") as stalled:
        assert all(all_of(wire).startswith(b"HTTP/1.1 401") for wire in stalled)


@pytest.mark.parametrize("sent", [b"", b"GET / HTTP/1.1\r\nHo"])
def test_a_connection_that_makes_no_request_is_closed(hasty, sent):
    with socket.create_connection(("127.0.0.1", hasty.port), PATIENCE) as wire:
        wire.sendall(sent)
        assert all_of(wire) == b""


def test_a_download_that_nobody_reads_is_cut_off(hasty):
    with wires(hasty, f"GET {SCRIPT}", {}) as unread:
        assert all(wire.recv(12) == b"HTTP/1.1 200" for wire in unread)
        wait_until(lambda: not hasty.server.server_state.connections)
        assert len(all_of(unread[0])) < MB


def test_a_full_disk_refuses_a_large_upload_and_still_gives_a_large_export(
    table, server, monkeypatch
):
    for _ in range(6):
        table.gm.post(f"{table.path}chat/", {"text": "🎲" * 50_000})
    file = download(table.gm, table.path)
    assert len(file) > MB
    with client_for(server.url) as client:
        client.headers.update({**signed(table.gm), "Accept-Encoding": "identity"})
        assert client.get(f"/api/v1/{table.path}export/").content == file
        monkeypatch.setattr(disk, "RESERVE", 10**18)
        assert client.get(f"/api/v1/{table.path}export/").content == file
        refused = client.post(IMPORT, content=file[: MB + 1])
    assert (refused.status_code, "disk is full" in refused.text) == (503, True)


def test_a_page_takes_a_large_import_from_someone_signed_in(table, server):
    session, csrf = table.gm.browser.cookies["sessionid"].value, "a" * 32
    headers = {"Cookie": f"sessionid={session}; csrftoken={csrf}", "X-CSRFToken": csrf}
    files = {"file": download(table.gm, table.path) + b" " * 3 * MB}
    with client_for(server.url) as client:
        assert client.post("/campaigns/import/", files=files, headers=headers).status_code == 303
