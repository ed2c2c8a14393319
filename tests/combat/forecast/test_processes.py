"""The life of a forecast's child process."""

import os
import signal
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress

import httpx
import psutil
import pytest

from combat.forecast import processes
from combat.forecast.child import NICENESS, Job
from combat.forecast.processes import Children
from rules.systems.registry import systems
from tests.config.hosting.host import PATIENCE, Host
from tests.rules.procedures.forecasts import fight, scenario

pytestmark = pytest.mark.slow
SYSTEM = systems()["storyteller"]
DUEL = scenario(SYSTEM, fight(SYSTEM, {"Tom": {"wound_levels": 1}}, {"Orc": {"wound_levels": 1}}))
SHORT = Job([DUEL], 1, [(0, 0), (0, 5)], PATIENCE)
ENDLESS = Job([DUEL], 1, [(0, 0)] * 10**6, PATIENCE)
PLAYED = [(0, DUEL.run(1, 0)), (0, DUEL.run(1, 5))]


@pytest.fixture
def children():
    children = Children(most=1)
    yield children
    children.close()


def until(condition):
    deadline = time.monotonic() + PATIENCE
    while not (found := condition()):
        assert time.monotonic() < deadline
        time.sleep(0.02)
    return found


def at_work(process):
    return process.nice() > os.nice(0) and process.status() == psutil.STATUS_RUNNING


def test_a_child_plays_at_low_priority_and_is_kept_until_it_has_long_been_idle(
    children, monkeypatch
):
    assert children.play(SHORT, PATIENCE) == PLAYED
    [child] = children.idle
    assert psutil.Process(child.process.pid).nice() == min(19, os.nice(0) + NICENESS)
    monkeypatch.setattr(processes, "IDLE_SECONDS", 0)
    assert children.play(SHORT, PATIENCE) == PLAYED
    until(lambda: child.output.closed)
    assert not children.idle


def test_a_newer_question_stops_the_askers_last_and_others_wait_within_their_time(children):
    children.play(SHORT, PATIENCE)
    [child] = children.idle
    with ThreadPoolExecutor() as pool:
        earlier = pool.submit(children.play, ENDLESS, PATIENCE, "page")
        until(lambda: children.busy and at_work(psutil.Process(child.process.pid)))
        assert children.play(SHORT, 0.05, "another page") == []
        assert not earlier.done()
        assert children.play(SHORT, PATIENCE, "page") == PLAYED
        assert len(earlier.result()) < len(ENDLESS.runs)
    assert children.idle == [child]


def test_a_child_that_is_out_of_time_or_fails_is_replaced(children, capfd):
    assert len(children.play(ENDLESS, 0.2)) < len(ENDLESS.runs)
    assert not children.idle
    with pytest.raises(RuntimeError):
        children.play(Job([], 1, [(0, 0)], 1), PATIENCE)
    assert "IndexError" in capfd.readouterr().err
    assert children.play(SHORT, PATIENCE) == PLAYED


@pytest.mark.only_on("sqlite")
def test_a_roll_is_answered_beside_a_forecast_which_ends_with_its_server(tmp_path):
    host = Host(tmp_path)
    headers = host.token("Greta")
    with host.serving() as server, ThreadPoolExecutor() as pool:

        def post(path, **body):
            with suppress(httpx.TransportError):
                answer = server.client.post(f"/api/v1/{path}", json=body, headers=headers)
                return answer.raise_for_status().json()

        path = f"campaigns/{post('campaigns/', name='Ford', system='storyteller')['id']}/"
        tom = post(f"{path}characters/", name="Tom")["id"]
        foes = [{"name": "Goblin", "count": 100}]
        forecast = pool.submit(post, f"{path}forecast/", party=True, foes=foes, runs=5000)
        [child] = until(psutil.Process(server.process.pid).children)
        until(lambda: at_work(child))
        assert post(f"characters/{tom}/rolls/", traits=["Wits"])["dice"] == 1
        assert not forecast.done()
        server.process.send_signal(signal.SIGKILL)
        with suppress(psutil.NoSuchProcess):
            until(lambda: child.status() == psutil.STATUS_ZOMBIE)
