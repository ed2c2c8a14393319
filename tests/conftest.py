import os

import pytest
from hypothesis import HealthCheck, settings

from campaigns.moves import Move
from tests.cast import Table
from tests.rules.dice import scripted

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


@pytest.fixture
def system():
    """Override this in a test module to seat the table at another system."""
    return "storyteller"


@pytest.fixture
def table(db, system):
    return Table(system)


@pytest.fixture
def server_rolls(monkeypatch):
    """Script the server's dice, as in `server_rolls("7 9 6")`."""
    return lambda faces: monkeypatch.setattr(Move, "dice", scripted(faces))
