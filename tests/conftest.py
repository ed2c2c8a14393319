import gc
import os

import pytest
from django.db import connection
from hypothesis import HealthCheck, settings

from campaigns.log.writing import CampaignWrite
from tests.browser.server import LiveServer
from tests.cast import Table
from tests.rules.dice.scripted import scripted

# Playwright keeps an event loop on the main thread, which Django would take for async code.
os.environ["DJANGO_ALLOW_ASYNC_UNSAFE"] = "true"

settings.register_profile(
    "seeded",
    derandomize=True,
    deadline=None,
    database=None,
    suppress_health_check=list(HealthCheck),
)
settings.load_profile("seeded")


SLOW_FIXTURES = {"chromium", "server", "transactional_db"}
SLOW_PATHS = tuple(f"tests/{each}" for each in ("api/", "config/hosting/", "kept/", "standing/"))


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(config, items):
    for item in items:
        if item.nodeid.startswith(SLOW_PATHS) or SLOW_FIXTURES & set(item.fixturenames):
            item.add_marker(pytest.mark.slow)
    others = {item for item in items if not _runs_on(connection.vendor, item)}
    config.hook.pytest_deselected(items=list(others))
    items[:] = [item for item in items if item not in others]


def pytest_collection_finish():
    # As the server does. Walking every collected test again took an eighth of the run.
    gc.freeze()
    gc.set_threshold(20_000)


def _runs_on(database, item):
    """A run on PostgreSQL repeats only the tests that use the database, and no browser."""
    if only := item.get_closest_marker("only_on"):
        return only.args == (database,)
    needs = set(item.fixturenames)
    touches = item.get_closest_marker("django_db") or needs & {"db", "transactional_db"}
    return database == "sqlite" or (touches and "chromium" not in needs)


@pytest.fixture
def system():
    """Override this in a test module to seat the table at another system."""
    return "storyteller"


@pytest.fixture
def table(db, system):
    return Table(system)


@pytest.fixture
def server(transactional_db):
    server = LiveServer()
    server.start()
    yield server
    server.stop()


@pytest.fixture
def server_rolls(monkeypatch):
    """Script the server's dice, as in `server_rolls("7 9 6")`."""
    return lambda faces: monkeypatch.setattr(CampaignWrite, "dice", scripted(faces))
