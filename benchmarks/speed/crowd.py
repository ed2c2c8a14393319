"""Many tables at a human pace. Each person has a page open, which catches up on its news."""

import asyncio
import json
import random
import secrets
import statistics
import time
from collections import defaultdict
from collections.abc import Awaitable
from functools import partial
from typing import Any

import httpx

from benchmarks.speed.pages import OpenPage
from benchmarks.speed.people import CSRF
from benchmarks.speed.server import HOST, Server
from benchmarks.speed.tables import PLAYERS, Table
from benchmarks.speed.timing import Work, heading, percentile, ratios_heading, report, row

SECONDS = 180
SECONDS_A_MOVE = 20
"""At each table, on average."""
SECONDS_A_COUNT = 60
COUNT = "A tab's count of what waits"
MOVE, UPDATE, SEEN = "A move", "A page's update", "A move until another page has it"


class Browser:
    def __init__(self, server: Server, page: OpenPage, hero: str = "") -> None:
        self.page, self.hero = page, hero
        self.own_events: set[str] = set()
        self.moving = asyncio.Lock()
        self.client = httpx.AsyncClient(
            base_url=f"http://{HOST}:{server.port}",
            headers=page.person.cookies | {"X-CSRFToken": CSRF},
            timeout=60,
            verify=False,  # Plain HTTP, and loading certificates for 500 clients takes long.
            trust_env=False,
        )

    async def move(self, url: str, form: dict[str, Any]) -> None:
        headers = self.page.headers | {"Idempotency-Key": secrets.token_hex(8)}
        async with self.moving:
            answer = (await self.client.post(url, data=form, headers=headers)).raise_for_status()
            self.own_events.update(answer.headers["Own-Events"].split())
            self.page.take(answer.text)

    async def needs(self, notice: dict[str, Any]) -> bool:
        """As a page decides it: a sheet passes over other news, and a mover over their own."""
        if self.hero and notice["about"] is not None and self.hero not in notice["about"]:
            return False
        async with self.moving:
            return not self.own_events.issuperset(notice["events"])

    async def count_what_waits(self) -> None:
        headers = {"HX-Request": "true", "In-Sight": "true"}
        (await self.client.get("/waiting/", headers=headers)).raise_for_status()

    async def catch_up(self) -> None:
        answer = await self.client.get(self.page.url, headers=self.page.headers)
        self.page.take(answer.raise_for_status().text)


class Crowd:
    def __init__(self) -> None:
        self.times: defaultdict[str, list[float]] = defaultdict(list)
        self.errors: defaultdict[str, int] = defaultdict(int)
        self.moved: dict[str, float] = {}

    async def timed(self, name: str, request: Awaitable[None]) -> None:
        start = time.perf_counter()
        try:
            await request
        except httpx.HTTPError:
            self.errors[name] += 1
        self.times[name].append((time.perf_counter() - start) * 1000)

    async def watch(self, table: Table, browser: Browser) -> None:
        async with browser.client.stream("GET", f"/{table.path}live/") as stream:
            async for line in stream.aiter_lines():
                if line.startswith("data: {") and await browser.needs(json.loads(line[6:])):
                    await self.timed(UPDATE, browser.catch_up())
                    self.times[SEEN].append((time.perf_counter() - self.moved[table.id]) * 1000)
        self.errors[SEEN] += 1

    async def count_what_waits(self, browser: Browser, seed: int) -> None:
        """As a tab does for its title."""
        await asyncio.sleep(random.Random(seed).uniform(0, SECONDS_A_COUNT))
        while True:
            await self.timed(COUNT, browser.count_what_waits())
            await asyncio.sleep(SECONDS_A_COUNT)

    async def play(self, table: Table, browsers: list[Browser], seed: int) -> None:
        chance = random.Random(seed)
        await asyncio.sleep(5)  # Until every stream is open.
        while True:
            await asyncio.sleep(chance.expovariate(1 / SECONDS_A_MOVE))
            browser = browsers[chance.randrange(PLAYERS)]
            sheet = browser.page.url
            roll = (f"{sheet}roll/", {"traits[]": ["Dexterity", "Melee"]})
            chat = (f"/{table.path}say/", {"text": "We cross at the ford."})
            note = (f"{sheet}set/", {"_path": '["notes"]', "value": secrets.token_hex(20)})
            moves: list[tuple[str, dict[str, Any]]] = [roll, roll, chat, note]
            self.moved[table.id] = time.perf_counter()
            await self.timed(MOVE, browser.move(*chance.choice(moves)))

    async def evening(self, seated: list[tuple[Table, list[Browser]]]) -> None:
        tasks = []
        for seed, (table, browsers) in enumerate(seated):
            tasks += [self.watch(table, each) for each in browsers]
            tasks += [self.count_what_waits(it, 10 * seed + n) for n, it in enumerate(browsers)]
            tasks.append(self.play(table, browsers, seed))
        running = [asyncio.create_task(task) for task in tasks]
        done, _ = await asyncio.wait(running, timeout=SECONDS)
        for task in done:
            task.result()


def _seat(server: Server) -> tuple[Table, list[Browser]]:
    """Each player has their sheet open, and the GM the Table."""
    table = Table(server)
    for turn in range(40):
        table.roll(turn % PLAYERS)
    browsers = [
        Browser(server, OpenPage(player, f"/characters/{hero}/"), hero)
        for player, hero in zip(table.players, table.heroes, strict=True)
    ]
    return table, [*browsers, Browser(server, OpenPage(table.gm, f"/{table.path}"))]


def many_tables(server: Server, tables: int) -> None:
    seated = [_seat(server) for _ in range(tables)]
    write = Work(partial(seated[0][0].player.submit, "/floor/write/", {}, keyed=False))
    floor = statistics.median(write.milliseconds() for _ in range(300))
    crowd, memory, cpu = Crowd(), server.megabytes(), server.cpu_seconds()
    asyncio.run(crowd.evening(seated))
    heading(f"{tables} tables", "Count", "Median", "95th percentile", "99th", "Errors")
    for name, times in crowd.times.items():
        ranks = (f"{percentile(times, rank):.0f} ms" for rank in (50, 95, 99))
        row(name, f"{len(times):,}", *ranks, crowd.errors[name])
    ratios_heading()
    slow = percentile(crowd.times[MOVE], 95)
    report("A move's 95th percentile, against the idle write floor", slow, floor, 20)
    load = (server.cpu_seconds() - cpu) / SECONDS
    print(f"\nThe server grew from {memory:.0f} to {server.megabytes():.0f} MB.")
    print(f"It used {load:.0%} of a core.")
