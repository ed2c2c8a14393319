"""A real server and a real Chromium."""

import os
import shutil

import pytest
from playwright.sync_api import expect, sync_playwright

from tests.browser.screen import DESKTOP, Screen
from tests.cast import Table

expect.set_options(timeout=15_000)


@pytest.fixture(scope="session")
def chromium():
    # The shell has no window or profile to start, so it costs much less.
    names = ("chromium-headless-shell", "chromium", "chromium-browser", "google-chrome")
    path = next(filter(None, map(shutil.which, names)), None)
    if path is None:
        (pytest.fail if os.environ.get("CI") else pytest.skip)("Chromium is not on the PATH.")
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=path, args=["--disable-gpu"])
        yield browser
        browser.close()


@pytest.fixture
def table(transactional_db, system):
    return Table(system)


@pytest.fixture
def screen(chromium, server):
    """Open a person's own browser, as in `screen(table.gm, table.url, size=PHONE)`."""
    screens = []

    def open_screen(person, url, size=DESKTOP, **options):
        screens.append(Screen(chromium, server.url, person, size, **options))
        screens[-1].go(url)
        return screens[-1]

    yield open_screen
    for each in screens:
        each.context.close()
    assert [error for each in screens for error in each.errors] == []
