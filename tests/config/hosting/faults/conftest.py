"""A server in processes of its own, on the tests' database. Each fault so meets both kinds."""

import shutil

import pytest
from django.conf import settings
from django.db import connection

from tests.cast import Table
from tests.config.hosting.host import Host


@pytest.fixture
def table(transactional_db, system):
    table = Table(system)
    # Made now, so that no test's threads need the database.
    assert all(each.token for each in (table.gm, table.player, table.other))
    return table


@pytest.fixture
def host(table, tmp_path):
    name = connection.settings_dict["NAME"]
    url = f"sqlite:///{name}" if connection.vendor == "sqlite" else settings.CLUSTER.url(name)
    # With the tests' key, it honours their sessions.
    (tmp_path / "data").mkdir()
    shutil.copy(settings.DATA_DIR / "secret-key", tmp_path / "data")
    return Host(tmp_path, DATABASE_URL=url)
