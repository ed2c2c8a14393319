import pytest

from campaigns.moves import Move
from rules import registry
from tests.rules.dice import SeededDice
from tests.standing.sixes import Sixes


@pytest.fixture(autouse=True)
def seeded_dice(monkeypatch):
    monkeypatch.setattr(Move, "dice", SeededDice(0))


@pytest.fixture
def sixes():
    registry.register(Sixes())
    yield
    del registry.systems()[Sixes.key]
