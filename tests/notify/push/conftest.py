from datetime import timedelta

import pytest
from django.utils import timezone

from notify.push import notices
from tests.notify.push_service import push_service


@pytest.fixture
def service(settings, monkeypatch):
    monkeypatch.setattr(notices, "SOONEST_CHECK", timedelta(0))
    with push_service(settings) as service:
        yield service


@pytest.fixture
def phone(table, service):
    """The player's, who has a character."""
    table.milya = table.character(table.player, "Milya")
    return service.subscribe(table.player.browser)


@pytest.fixture
def ask(table):
    """The GM asks Milya for a roll. Gives the call's id."""
    body = {"traits": ["Dexterity"]}
    return lambda: table.gm.post(f"{table.path}calls/", {**body, "characters": [table.milya]})["id"]


@pytest.fixture
def later(monkeypatch):
    def move_on(**span):
        now = timezone.now
        monkeypatch.setattr(timezone, "now", lambda: now() + timedelta(**span))

    return move_on
