"""Many clients at once."""

import sys
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, suppress
from threading import Barrier, Event

import httpx
import pytest

from tests.config.hosting.host import PATIENCE

linux_only = pytest.mark.skipif(sys.platform != "linux", reason="It limits or measures a process.")
HERO = {"attributes": {"dexterity": 3}, "willpower": {"permanent": 10, "temporary": 10}}
ROLL = {"traits": ["Dexterity"]}


def at_once(clients, act):
    """The answers to `act(0)`, `act(1)` and so on, all begun together."""
    start = Barrier(clients)

    def client(number):
        start.wait()
        return act(number)

    with ThreadPoolExecutor(clients) as pool:
        return list(pool.map(client, range(clients)))


def statuses(answers):
    return sorted(answer.status_code for answer in answers)


def wait_until(condition):
    deadline = time.monotonic() + PATIENCE
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.02)


@contextmanager
def rolling(server, person, characters, pause=0.0):
    """A client for each character rolls until the block or the server ends. Gives the rolls' ids.

    Each one's first ten rolls spend its Willpower.
    """
    acknowledged, enough = [], Event()

    def client(character):
        made = 0
        with suppress(httpx.TransportError):
            while not enough.wait(pause):
                body = {**ROLL, "willpower": made < 10}
                answer = server.call(person, f"characters/{character}/rolls/", body)
                acknowledged.append(answer.raise_for_status().json()["id"])
                made += 1

    with ThreadPoolExecutor(len(characters)) as pool:
        clients = [pool.submit(client, each) for each in characters]
        try:
            wait_until(lambda: len(acknowledged) >= 20 or any(each.done() for each in clients))
            yield acknowledged
        finally:
            enough.set()
        for each in clients:
            each.result()


def whole_rolls(server, table, characters):
    """The ids of all rolls, having checked that each has its event and has paid its point."""
    events, path = [], f"{table.path}events/?kind=roll&limit=500"
    while path:
        page = server.call(table.gm, path).json()
        events += page["results"]
        path = page["next"] and page["next"].split("/api/v1/")[1]
    rolls = [roll for event in events for roll in event["data"]["rolls"]]
    assert len(rolls) == len(events)
    for character in characters:
        made = sum(roll["character"] == character for roll in rolls)
        sheet = server.call(table.gm, f"characters/{character}/").json()["sheet"]
        assert sheet["willpower"]["temporary"] == max(0, 10 - made)
    return {roll["id"] for roll in rolls}
