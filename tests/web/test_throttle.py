from types import SimpleNamespace

import pytest

from web.api import policies


@pytest.fixture
def clock(settings, monkeypatch):
    settings.API_CALLS_A_MINUTE = 3
    now = SimpleNamespace(time=lambda: 6045)
    monkeypatch.setattr(policies, "time", now)
    return now


def test_a_caller_past_the_limit_waits_for_the_next_minute_and_nobody_else_does(table, clock):
    for _ in range(3):
        table.player.get("me/")
    refused = table.player.call("POST", f"{table.path}chat/", {"text": "Hi"}, status=429)
    assert (refused["Retry-After"], refused.json()["status"]) == ("15", 429)
    assert table.log(table.other) == ""
    clock.time = lambda: 6060
    table.player.get("me/")


def test_limits_can_be_turned_off(table, clock, settings):
    settings.RATE_LIMITS = False
    for _ in range(5):
        table.player.call("GET", "me/", status=200)
