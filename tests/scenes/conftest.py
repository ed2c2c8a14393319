import pytest

from tests.scenes.week import Week


@pytest.fixture
def week(table):
    return Week(table).open()
