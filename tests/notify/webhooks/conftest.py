import pytest

from tests.notify.receivers import receiving, run_jobs


@pytest.fixture
def receiver(settings):
    with receiving(settings) as receiver:
        yield receiver


@pytest.fixture
def hook(table, receiver):
    """Add a webhook to the receiver, and let the news of it go by. Gives its path in the API."""

    def add(**fields):
        made = table.gm.post(f"{table.path}webhooks/", {"url": receiver.url, **fields})
        run_jobs()
        receiver.calls.clear()
        return f"webhooks/{made['id']}/"

    return add


@pytest.fixture
def say(table):
    return lambda text: table.player.post(f"{table.path}chat/", {"text": text})
