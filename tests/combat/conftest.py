import pytest

from tests.combat.ambush import Ambush, seat_the_party


@pytest.fixture
def fight(table):
    seat_the_party(table)
    return Ambush(table)
