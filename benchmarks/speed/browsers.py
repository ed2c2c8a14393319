"""What a player's real browser waits for, and downloads."""

import shutil
from collections.abc import Iterator
from contextlib import contextmanager

from playwright.sync_api import Browser, Page, Request, sync_playwright

from benchmarks.speed.people import Person
from benchmarks.speed.server import HOST, Server
from benchmarks.speed.tables import Table
from benchmarks.speed.timing import heading, percentile, ratios_heading, report, row

ROUNDS = 60
NOW = "performance.timeOrigin + performance.now()"
NOTE_CLICKS = f"addEventListener('click', () => window.clicked = {NOW}, true)"
# A new card's text goes into the announcer as soon as the page has morphed.
NOTE_NEWS = f"""() => {{ window.news = new Promise(shown => new MutationObserver(
    () => requestAnimationFrame(() => shown({NOW}))
).observe(document.getElementById('announcer'), {{childList: true}})) }}"""


@contextmanager
def chromium() -> Iterator[Browser]:
    with sync_playwright() as playwright:
        path = shutil.which("chromium-headless-shell") or shutil.which("chromium")
        yield playwright.chromium.launch(executable_path=path)


def tab_of(browser: Browser, server: Server, person: Person) -> Page:
    address = f"http://{HOST}:{server.port}"
    context = browser.new_context(base_url=address)
    context.add_cookies([{"name": "sessionid", "value": person.session, "url": address}])
    context.add_init_script(NOTE_CLICKS)
    return context.new_page()


def click_to_screen(server: Server) -> None:
    table = Table(server)
    table.age(200)
    table.roll()
    waits, loads = [], []
    with chromium() as browser:
        roller, watcher = (tab_of(browser, server, each) for each in table.players[:2])
        roller.goto(f"/characters/{table.hero}/")
        for _ in range(ROUNDS):
            watcher.goto(f"/{table.path}")
            watcher.wait_for_timeout(500)
            loads.append(watcher.evaluate("performance.getEntriesByType('navigation')[0].duration"))
            watcher.evaluate(NOTE_NEWS)
            roller.get_by_role("button", name="Again").click()
            waits.append(watcher.evaluate("news") - roller.evaluate("clicked"))
            watcher.wait_for_timeout(600)  # A page drops a tap within a second of the last.
    ratios_heading()
    name = "A click until another player's table page shows it, against a load, 95th percentile"
    report(name, percentile(waits, 95), percentile(loads, 95), 0.5)


def first_loads(server: Server) -> None:
    table = Table(server)
    table.age(200)
    table.start_fight(12)
    for _ in range(20):
        table.prepare_attack()
        table.attack()
    scene = table.gm.api(f"{table.path}scenes/", {"title": "The ford", "text": "Rain."})["id"]
    pages = {
        "The table": f"/{table.path}",
        "A sheet": f"/characters/{table.hero}/",
        "A fight of 12": f"/{table.fight}",
        "A scene": f"/scenes/{scene}/",
    }
    heading("The GM's first load", "Transferred", "Requests", "Under 100 kB")
    with chromium() as browser:
        for name, url in pages.items():
            tab = tab_of(browser, server, table.gm)
            requests: list[Request] = []
            tab.on("requestfinished", requests.append)
            tab.goto(url)
            tab.wait_for_timeout(1000)
            sizes = [each.sizes() for each in requests]
            total = sum(each["responseBodySize"] + each["responseHeadersSize"] for each in sizes)
            row(name, f"{total / 1000:.0f} kB", len(sizes), "met" if total < 1e5 else "**missed**")
            tab.context.close()
