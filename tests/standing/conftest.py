import pytest

from campaigns.log.writing import CampaignWrite
from rules.systems import registry
from tests.rules.dice.scripted import SeededDice
from tests.standing.sixes import Sixes


@pytest.fixture(autouse=True)
def seeded_dice(monkeypatch):
    monkeypatch.setattr(CampaignWrite, "dice", SeededDice(0))


@pytest.fixture
def sixes():
    registry.register(Sixes())
    yield
    del registry.systems()[Sixes.key]
