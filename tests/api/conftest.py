"""The API as outside programs meet it: over HTTP, from a live server."""

import json
from pathlib import Path

import pytest

from config.openapi.document import get_schema
from tests.cast import Table


@pytest.fixture(scope="session")
def root():
    return Path(__file__).parents[2]


@pytest.fixture
def schema():
    return json.loads(get_schema().content)


@pytest.fixture
def table(transactional_db, system):
    return Table(system)
