"""How fast events reach listeners, and what idle listeners cost."""

import selectors
import socket
import statistics
import time
from contextlib import ExitStack
from functools import partial

from django.db import connection

from benchmarks.speed.server import HOST, Server
from benchmarks.speed.tables import Table
from benchmarks.speed.timing import Work, heading, ratios_heading, report, row

IDLE = 2000
IDLE_TABLES = 40
WATCH_SECONDS = 35
OTHER_CONNECTIONS = "SELECT count(*) - 1 FROM pg_stat_activity WHERE datname = current_database()"


def listen(server: Server, url: str, headers: dict[str, str]) -> socket.socket:
    stream = socket.create_connection((HOST, server.port), timeout=30)
    lines = [f"GET {url} HTTP/1.1", f"Host: {HOST}", *(f"{k}: {v}" for k, v in headers.items())]
    stream.sendall("\r\n".join([*lines, "", ""]).encode())
    heard = b""
    while b": open" not in heard:
        heard += stream.recv(65536)
        assert heard.startswith(b"HTTP/1.1 200"), heard
    return stream


def six_listeners(server: Server) -> None:
    table = Table(server)
    table.roll()
    people = [table.gm, *table.players, table.gm]
    with ExitStack() as stack, selectors.DefaultSelector() as selector:
        url = f"/api/v1/{table.path}stream/"
        streams = [stack.enter_context(listen(server, url, each.bearer)) for each in people]
        answers, deliveries = [], []
        for _ in range(200):
            start = time.perf_counter()
            event = table.roll()["event"].encode()
            answers.append(time.perf_counter() - start)
            for stream in streams:
                selector.register(stream, selectors.EVENT_READ, stream)
            while selector.get_map():
                for key, _ in selector.select():
                    if event in key.data.recv(65536):
                        selector.unregister(key.data)
            deliveries.append(time.perf_counter() - start)
            time.sleep(0.02)
    ours, base = (statistics.median(times) * 1000 for times in (deliveries, answers))
    ratios_heading()
    report("A roll until six listeners have it, against its own answer", ours, base, 1.5)


def _connections(server: Server) -> int:
    if connection.vendor == "sqlite":
        return sum(each.path.endswith(".sqlite3") for each in server.process.open_files())
    with connection.cursor() as cursor:
        cursor.execute(OTHER_CONNECTIONS)
        return int(cursor.fetchone()[0])


def _mean_roll(table: Table) -> float:
    """The mean over more than two heartbeats, which a median would overlook."""
    roll, times = Work(table.roll, partial(time.sleep, 0.02)), []
    end = time.monotonic() + WATCH_SECONDS
    while time.monotonic() < end:
        times.append(roll.milliseconds())
    return statistics.mean(times)


def idle_streams(server: Server) -> None:
    table, *others = (Table(server) for _ in range(1 + IDLE_TABLES))
    seats = [(each, person) for each in others for person in (each.gm, *each.players)]
    alone = _mean_roll(table)
    before = (server.megabytes(), server.process.num_threads(), _connections(server))
    with ExitStack() as stack:
        for number in range(IDLE):
            other, person = seats[number % len(seats)]
            stack.enter_context(listen(server, f"/{other.path}live/", person.cookies))
        crowded = _mean_roll(table)
        after = (server.megabytes(), server.process.num_threads(), _connections(server))
    ratios_heading()
    report(f"A roll beside {IDLE:,} idle streams, against none", crowded, alone, 1.2)
    heading("Idle streams", "Memory", "Threads", "Database connections")
    row(0, f"{before[0]:.0f} MB", *before[1:])
    each = (after[0] - before[0]) * 1000 / IDLE
    row(f"{IDLE:,}", f"{after[0]:.0f} MB, or {each:.0f} kB each", *after[1:])
