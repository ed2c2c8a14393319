"""How long a roll waits while somebody in another campaign does their worst."""

import json
import socket
import statistics
import sys
import time
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, contextmanager
from functools import partial
from uuid import uuid4

import httpx
from django.db import transaction

from benchmarks.speed.people import CSRF
from benchmarks.speed.server import HOST, Server
from benchmarks.speed.tables import Table
from benchmarks.speed.timing import Work, heading, row
from campaigns.models import Campaign, Event
from config.hosting.server import SWITCH_SECONDS

TARGET = 300
TOGETHER = 4
PAUSE = 0.05
MB = 1024 * 1024
SCRIPT = "/static/drf_spectacular_sidecar/swagger-ui-dist/swagger-ui-bundle.js"
DEEP = ">" * 19 + "a\n" + "a\n" * 24_980
DENSE = "**bold** word " * 3_570
"""About the most markup that is still drawn."""


class Neighbour:
    def __init__(self, server: Server) -> None:
        self.server, self.table = server, Table(server)
        opening = {"title": "The ford", "text": "Rain."}
        scene = self.table.gm.api(f"{self.table.path}scenes/", opening)["id"]
        self.posts = f"scenes/{scene}/posts/"
        self.client = httpx.Client(
            base_url=f"http://{HOST}:{server.port}/api/v1/",
            headers=self.table.gm.bearer | {"Accept-Encoding": "identity"},
            timeout=None,
            trust_env=False,
        )

    def call(self, method: str, path: str, body: bytes = b"") -> None:
        """In pieces, so that this process, which also times the rolls, never copies much."""
        pieces = (body[start : start + MB] for start in range(0, len(body), MB))
        headers = {"Idempotency-Key": uuid4().hex, "Content-Length": str(len(body))}
        with self.client.stream(method, path, content=pieces, headers=headers) as answer:
            for _ in answer.raise_for_status().iter_raw():
                pass

    def stall(self, line: str, headers: dict[str, str]) -> None:
        head = "".join(f"{name}: {value}\r\n" for name, value in headers.items())
        with ExitStack() as wires:
            for _ in range(TOGETHER):
                wire = wires.enter_context(socket.socket())
                # With these, the server's own buffer is as small as it is for a distant client.
                wire.setsockopt(socket.SOL_SOCKET, socket.SO_RCVBUF, 1024)
                wire.setsockopt(socket.IPPROTO_TCP, socket.TCP_MAXSEG, 536)
                wire.connect((HOST, self.server.port))
                wire.sendall(f"{line} HTTP/1.1\r\nHost: {HOST}\r\n{head}\r\n".encode())
            time.sleep(2)

    def post(self, text: str) -> None:
        for _ in range(4):
            body = json.dumps({"text": f"{text} {uuid4().hex[:8]}"})
            self.call("POST", self.posts, body.encode())

    def grow(self, megabytes: int) -> None:
        """Add long speeches, until they would make that much of an export."""
        text = "We cross at the ford. " * 2_200
        said = Event.objects.get(
            id=self.table.gm.api(f"{self.table.path}chat/", {"text": text})["id"]
        )
        with transaction.atomic():
            for _ in range(megabytes * MB // len(json.dumps(said.lines))):
                said.id, said.number = uuid4(), said.number + 1
                said.save(force_insert=True)
            Campaign.objects.filter(id=self.table.id).update(events_logged=said.number)

    def cases(self) -> Iterator[tuple[str, Callable[[], object], int]]:
        """Each with how many of it run at once."""
        upload = {"Content-Length": str(2 * MB), "Content-Type": "multipart/form-data; boundary=x"}
        signed_out = upload | {"Cookie": f"csrftoken={CSRF}"}
        importing = partial(self.stall, "POST /campaigns/import/")
        yield "Nobody", partial(time.sleep, 2), 1
        yield "Four stalled uploads", partial(importing, upload | self.table.gm.cookies), 1
        yield "The same, signed out", partial(importing, signed_out), 1
        yield "Four unread downloads", partial(self.stall, f"GET {SCRIPT}", {}), 1
        yield "Posts of deep quotes, four at once", partial(self.post, DEEP), TOGETHER
        yield "Posts of the densest markup, four at once", partial(self.post, DENSE), TOGETHER
        yield "Four readers of those posts", partial(self.call, "GET", self.posts), TOGETHER
        self.table.age(10_000)
        self.grow(70)
        export = f"{self.table.path}export/"
        file = self.client.get(export).raise_for_status().content
        size = f"{len(file) // MB} MB"
        yield f"Four exports of {size}", partial(self.call, "GET", export), TOGETHER
        yield "An import of that file", partial(self.call, "POST", "campaigns/import/", file), 1
        yield "Deleting that campaign", partial(self.call, "DELETE", self.table.path), 1


@contextmanager
def _meanwhile(work: Callable[[], object], times: int) -> Iterator[Callable[[], bool]]:
    with ThreadPoolExecutor(times) as pool:
        jobs = [pool.submit(work) for _ in range(times)]
        yield lambda: all(job.done() for job in jobs)
        for job in jobs:
            job.result()


def beside_a_neighbour(server: Server) -> None:
    sys.setswitchinterval(SWITCH_SECONDS)
    roll = Work(Table(server).roll, prepare=partial(time.sleep, PAUSE))
    roll.milliseconds()
    heading("A roll beside", "For", "Rolls", "Median", "Longest", "Target", "")
    for name, work, times in Neighbour(server).cases():
        began = time.monotonic()
        with _meanwhile(work, times) as finished:
            waits = [roll.milliseconds()]
            while not finished():
                waits.append(roll.milliseconds())
        figures = (f"{ms:.0f} ms" for ms in (statistics.median(waits), max(waits), TARGET))
        verdict = "met" if max(waits) < TARGET else "**missed**"
        row(name, f"{time.monotonic() - began:.1f} s", len(waits), *figures, verdict)
