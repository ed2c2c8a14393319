"""While one user stalls or has long work done, another campaign's roll is answered.

Nothing here is timed. The neighbour is kept at it until the roll has had its answer.
"""

import socket
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, contextmanager

import pytest
from markdown_it import MarkdownIt

from accounts.tokens import issue_token
from campaigns import deletion
from campaigns.api import campaigns as campaigns_api
from campaigns.pictures import services as pictures
from config.hosting.intake import pools
from tests.campaigns.pictures.files import drawn
from tests.config.hosting.faults.load import HERO, ROLL
from tests.config.hosting.host import client_for
from tests.standing.routes import address, named_routes
from tests.transfer.files import download
from transfer.archive import exporting, importing
from web.problems import MB

pytestmark = pytest.mark.slow
MANY = pools.PLAY_THREADS + 1
PATIENCE = 30
SCRIPT = "/static/drf_spectacular_sidecar/swagger-ui-dist/swagger-ui-bundle.js"


@pytest.fixture
def roll(transactional_db, table, server):
    """At a table of the outsider's own."""
    xan = table.outsider
    own = xan.post("campaigns/", {"name": "Elsewhere", "system": "storyteller"})["id"]
    hero = xan.post(f"campaigns/{own}/characters/", {"name": "Milya", "sheet": HERO})["id"]

    def roll():
        with client_for(server.url) as client:
            url, headers = f"/api/v1/characters/{hero}/rolls/", signed(xan)
            client.post(url, json=ROLL, headers=headers, timeout=PATIENCE).raise_for_status()

    return roll


def signed(person):
    return {"Authorization": f"Bearer {person.token}"}


@contextmanager
def wires(server, line, headers, body=""):
    head = "".join(f"{name}: {value}\r\n" for name, value in headers.items())
    with ExitStack() as stack:
        opened = [stack.enter_context(socket.socket()) for _ in range(MANY)]
        for wire in opened:
            wire.settimeout(PATIENCE)
            wire.setsockopt(socket.SOL_SOCKET, socket.SO_RCVBUF, 1024)
            # The server sizes its own buffer by this, and on loopback it would hold the whole file.
            wire.setsockopt(socket.IPPROTO_TCP, socket.TCP_MAXSEG, 536)
            wire.connect(("127.0.0.1", server.port))
            wire.sendall(f"{line} HTTP/1.1\r\nHost: localhost\r\n{head}\r\n{body}".encode())
        yield opened


def test_beside_uploads_that_stall(table, server, roll):
    session = table.gm.browser.cookies["sessionid"].value
    stranger = {"Cookie": f"csrftoken={'a' * 32}"}
    member = {"Cookie": f"{stranger['Cookie']}; sessionid={session}", **signed(table.gm)}
    form = {"Content-Type": "multipart/form-data; boundary=x"}
    with ExitStack() as stalled:
        for path in ("/api/v1/campaigns/import/", "/campaigns/import/", "/sign-in/", "/nowhere/"):
            for who in (stranger, member):
                for length in (99, 2 * MB):
                    headers = {**who, **form, "Content-Length": length}
                    stalled.enter_context(wires(server, f"POST {path}", headers, "--x\r\n"))
        roll()
        # Nor do they keep an import waiting.
        with client_for(server.url) as client:
            file = download(table.gm, table.path) + b" " * MB
            done = client.post("/api/v1/campaigns/import/", content=file, headers=signed(table.gm))
        assert done.status_code == 201


def test_beside_downloads_that_nobody_reads(server, roll):
    with wires(server, f"GET {SCRIPT}", {}) as unread:
        assert all(wire.recv(12) == b"HTTP/1.1 200" for wire in unread)
        roll()


def test_beside_streams_that_were_sent_a_body(table, server, roll):
    headers = {**signed(table.gm), "Content-Length": 1}
    with wires(server, f"GET /api/v1/{table.path}stream/", headers, "x") as streams:
        assert all(wire.recv(12) == b"HTTP/1.1 200" for wire in streams)
        roll()


def posting(table):
    scene = table.gm.post(f"{table.path}scenes/", {"title": "The ford", "text": "Rain."})["id"]
    bodies = [{"json": {"text": f"{n} " + "*a* word " * 2000}} for n in range(MANY)]
    return (MarkdownIt, "parse"), [("POST", f"scenes/{scene}/posts/", body) for body in bodies]


def exports(table):
    return (exporting, "campaign_file"), [("GET", f"{table.path}export/", {})] * MANY


def imports(table):
    file = {"content": download(table.gm, table.path)}
    return (importing, "_store"), [("POST", "campaigns/import/", file)] * MANY


def uploads(table):
    file = {"content": drawn()}
    return (pictures, "converted"), [("POST", f"{table.path}pictures/", file)] * MANY


def deletions(table):
    made = [table.gm.post("campaigns/", {"name": "Old", "system": "unknown"}) for _ in range(MANY)]
    return (deletion, "_batches"), [("DELETE", f"campaigns/{each['id']}/", {}) for each in made]


def readings(table):
    """Any request at all, many times over from one caller."""
    return (campaigns_api, "campaign_view"), [("GET", table.path, {})] * MANY


@pytest.mark.parametrize("work", [readings, posting, exports, imports, uploads, deletions])
def test_beside_long_work_which_is_done_a_few_at_a_time(table, server, roll, monkeypatch, work):
    step, requests = work(table)
    tokens = [
        table.gm.token if work is readings else issue_token(table.gm.user, "Bot") for _ in requests
    ]
    real, begun, rolled = getattr(*step), threading.Semaphore(0), threading.Event()

    def held(*arguments, **options):
        begun.release()
        rolled.wait()
        return real(*arguments, **options)

    def send(number, method, path, body):
        headers = {"Authorization": f"Bearer {tokens[number]}", "Idempotency-Key": str(number)}
        return client.request(method, f"/api/v1/{path}", headers=headers, **body)

    monkeypatch.setattr(*step, held)
    with client_for(server.url) as client, ThreadPoolExecutor(MANY) as neighbour:
        answers = [neighbour.submit(send, n, *request) for n, request in enumerate(requests)]
        try:
            assert all(begun.acquire(timeout=PATIENCE) for _ in range(pools.LONG_WORK_THREADS))
            roll()
            assert not begun.acquire(blocking=False)
        finally:
            rolled.set()
        assert all(answer.result().is_success for answer in answers)


def test_every_route_that_exports_imports_or_searches_a_campaign_has_a_pool_of_its_own(table):
    for name, route in named_routes():
        path = str(route.pattern)
        if "character_id" not in path and {"export", "archive", "import", "search"} & set(
            path.split("/")
        ):
            url = address(name, dict.fromkeys(route.pattern.converters, table.id))
            assert (
                pools.pool_for("GET" if "export" in path or "archive" in path else "POST", url)
                != "play"
            ), name
