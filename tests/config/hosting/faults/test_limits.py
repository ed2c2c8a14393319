"""Every stated limit, on a server that is killed if it takes much memory or processor time."""

import json
import os
import resource
from pathlib import Path

import pytest

from tests.config.hosting.faults.load import HERO, ROLL, linux_only

MB = 1024 * 1024


def cap(server, megabytes, seconds):
    """Allow it this much more than it has used."""
    pid = server.process.pid
    ticks = Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2].split()[11:13]
    used = sum(map(int, ticks)) // os.sysconf("SC_CLK_TCK")
    resource.prlimit(pid, resource.RLIMIT_CPU, (used + seconds,) * 2)
    resource.prlimit(pid, resource.RLIMIT_DATA, ((server.memory("VmData") + megabytes) * MB,) * 2)


def nested(depth):
    return '{"name": "Deep", "sheet": ' + '{"a":' * depth + "1" + "}" * depth + "}"


def excesses(table, hero):
    """A route, a body, and the limit that its refusal names."""
    rolls, cast = f"characters/{hero}/rolls/", f"{table.path}characters/"
    fights, spending = f"{table.path}encounters/", {**ROLL, "willpower": True}
    scene = table.gm.post(f"{table.path}scenes/", {"title": "The ford", "text": "Rain."})["id"]
    endless = {"dice": 1, "again": 10, "faces": [10] * 1001}
    for dice in (101, 999_999_999):
        yield f"{table.path}rolls/", {"dice": dice}, "100"
        yield rolls, {**spending, "modifier": dice - 3}, "100"
        yield "systems/storyteller/odds/", {"dice": dice}, "100"
        yield "systems/unknown/odds/", {"dice": dice}, "100"
        yield "systems/challenges/odds/", {"difficulty": 7, "boost_dice": dice}, "100"
    yield "systems/unknown/score/", endless, "1000"
    yield "systems/unknown/score/", {**endless, "faces": [10] * 1000}, "1000"
    yield rolls, {**spending, "faces": [10] * 200_000}, "1000"
    yield fights, {"foes": [{"name": "Goblin", "count": 201}]}, "200"
    yield fights, {"party": True, "foes": [{"name": "Goblin", "count": 200}]}, "200"
    yield fights, {"foes": [{"name": "Goblin", "count": 200}] * 200}, "200"
    for skills in (201, 40_000):
        sheet = {"abilities": {f"Skill {n}": 1 for n in range(skills)}}
        yield cast, {"name": "Sage", "sheet": sheet}, "200"
    yield cast, {"name": "x" * 201}, "200"
    yield rolls, {"traits": ["x" * 900_000]}, "200"
    yield f"{table.path}chat/", {"text": "x" * 50_001}, "50000"
    yield f"scenes/{scene}/posts/", {"text": "x" * 50_001}, "50000"
    yield cast, nested(32), "32"
    yield cast, nested(100_000), "32"


@linux_only
@pytest.mark.only_on("sqlite")
def test_each_limit_is_refused_by_name_under_a_cap_and_nothing_is_spent(table, host):
    hero = table.character(table.player, "Milya", HERO)
    cases = list(excesses(table, hero))
    log = table.events(table.gm)
    signed = {"Authorization": f"Bearer {table.gm.token}"}
    with host.serving() as server:
        server.call(table.gm, "me/").raise_for_status()
        cap(server, megabytes=150, seconds=15)
        for path, body, limit in cases:
            text = body if isinstance(body, str) else json.dumps(body)
            answer = server.client.post(f"/api/v1/{path}", content=text, headers=signed)
            assert answer.status_code == 400, (path, text[:80], answer.text[:300])
            assert limit in answer.json()["detail"].replace(",", ""), (path, text[:80])

        # Refused on their headers, before any of the body is sent.
        for path, size, limit in (
            (f"/api/v1/{table.path}chat/", MB + 1, "1 MB"),
            ("/sign-in/", 10**15, "1 MB"),
            ("/api/v1/campaigns/import/", 100 * MB + 1, "100 MB"),
        ):
            head = f"Host: localhost\r\nConnection: close\r\nContent-Length: {size}\r\n\r\n"
            with server.connect(f"POST {path} HTTP/1.1\r\n{head}") as wire:
                answer = b"".join(iter(lambda: wire.recv(MB), b"")).decode()
            assert answer.startswith("HTTP/1.1 413"), path
            assert f"at most {limit}" in answer
        assert server.stop() == (0, "")
    assert table.events(table.gm) == log
