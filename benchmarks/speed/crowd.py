"""Many tables at a human pace. Each person has a page open, which refetches on its news."""

import asyncio
import random
import secrets
import time
from collections import defaultdict
from typing import Any

import httpx

from benchmarks.speed.people import CSRF, Person
from benchmarks.speed.server import HOST, Server
from benchmarks.speed.tables import PLAYERS, Table
from benchmarks.speed.timing import heading, percentile, row

TABLES = 100
SECONDS = 300
SECONDS_A_MOVE = 20
"""At each table, on average."""


class Crowd:
    def __init__(self, server: Server) -> None:
        self.address = f"http://{HOST}:{server.port}"
        self.times: defaultdict[str, list[float]] = defaultdict(list)
        self.errors: defaultdict[str, int] = defaultdict(int)
        self.moved: dict[str, float] = {}

    def browser(self, person: Person) -> httpx.AsyncClient:
        headers = person.cookies | {"X-CSRFToken": CSRF, "HX-Request": "true"}
        # Plain HTTP, and loading certificates for 500 clients takes long.
        return httpx.AsyncClient(
            base_url=self.address, headers=headers, timeout=60, verify=False, trust_env=False
        )

    async def timed(self, name: str, request: Any) -> None:
        start = time.perf_counter()
        try:
            (await request).raise_for_status()
        except httpx.HTTPError:
            self.errors[name] += 1
        self.times[name].append((time.perf_counter() - start) * 1000)

    async def watch(self, table: Table, browser: httpx.AsyncClient, hero: str) -> None:
        url = f"/characters/{hero}/" if hero else f"/{table.path}"
        async with browser.stream("GET", f"/{table.path}live/") as stream:
            async for line in stream.aiter_lines():
                only = line.startswith("data: only") and (not hero or hero in line)
                if (only or line == "data: changed") and table.id in self.moved:
                    await self.timed("A page's refetch", browser.get(url))
                    waited = (time.perf_counter() - self.moved[table.id]) * 1000
                    self.times["A move until a page has it"].append(waited)
        self.errors["A move until a page has it"] += 1

    async def play(self, table: Table, browsers: list[httpx.AsyncClient], seed: int) -> None:
        chance = random.Random(seed)
        while True:
            await asyncio.sleep(chance.expovariate(1 / SECONDS_A_MOVE))
            who = chance.randrange(PLAYERS)
            sheet = f"/characters/{table.heroes[who]}/"
            roll = (f"{sheet}roll/", {"traits[]": ["Dexterity", "Melee"]})
            chat = (f"/{table.path}say/", {"text": "We cross at the ford."})
            note = (f"{sheet}set/", {"_path": '["notes"]', "value": secrets.token_hex(20)})
            moves: list[tuple[str, dict[str, Any]]] = [roll, roll, chat, note]
            url, form = chance.choice(moves)
            self.moved[table.id] = time.perf_counter()
            key = {"Idempotency-Key": secrets.token_hex(8)}
            await self.timed("A move", browsers[who].post(url, data=form, headers=key))

    async def evening(self, tables: list[Table]) -> None:
        """The GM watches the table, and each player their sheet."""
        tasks = []
        for seed, table in enumerate(tables):
            browsers = [self.browser(each) for each in (*table.players, table.gm)]
            watched = zip(browsers, [*table.heroes, ""], strict=True)
            tasks += [self.watch(table, *each) for each in watched]
            tasks.append(self.play(table, browsers, seed))
        running = [asyncio.create_task(task) for task in tasks]
        done, _ = await asyncio.wait(running, timeout=SECONDS)
        for task in done:
            task.result()


def hundred_tables(server: Server) -> None:
    tables = [Table(server) for _ in range(TABLES)]
    for table in tables:
        for turn in range(40):
            table.roll(turn % PLAYERS)
    crowd, memory, cpu = Crowd(server), server.megabytes(), server.cpu_seconds()
    asyncio.run(crowd.evening(tables))
    heading(f"{TABLES} tables", "Count", "Median", "95th percentile", "99th", "Errors")
    for name, times in crowd.times.items():
        ranks = (f"{percentile(times, rank):.0f} ms" for rank in (50, 95, 99))
        row(name, f"{len(times):,}", *ranks, crowd.errors[name])
    load = (server.cpu_seconds() - cpu) / SECONDS
    print(f"\nThe server grew from {memory:.0f} to {server.megabytes():.0f} MB.")
    print(f"It used {load:.0%} of a core.")
