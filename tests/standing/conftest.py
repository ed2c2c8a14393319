import pytest

from rules import registry
from tests.standing.sixes import Sixes


@pytest.fixture
def sixes():
    registry.register(Sixes())
    yield
    del registry.systems()[Sixes.key]
