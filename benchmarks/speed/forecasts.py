"""A forecast of four against eight: its pace, its first figure, and what it costs a roll."""

import statistics
import time
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from typing import Any

from benchmarks.speed.browsers import NOW, chromium, tab_of
from benchmarks.speed.people import Person
from benchmarks.speed.server import Server
from benchmarks.speed.tables import PLAYERS, SHEET, Table
from benchmarks.speed.timing import Work, heading, ratios_heading, report, row

FOES = 8
RUNS = 400
PAUSE = 0.02
FIRST_FIGURE = f"""() => new Promise(shown => {{
    const look = () => document.querySelector('#forecast .verdict')
        ? shown({NOW} - clicked) : requestAnimationFrame(look);
    look();
}})"""
ATTRIBUTES = {"strength": 3, "dexterity": 3, "constitution": 3}
SIDES: dict[str, tuple[dict[str, Any], str]] = {
    "storyteller": (
        SHEET
        | {
            "weapons": {"sword": {"name": "Sword", "damage": 4}},
            "armour": {"name": "Leather", "soak": 1},
        },
        "Goblin",
    ),
    "unknown": (
        {
            "attributes": ATTRIBUTES,
            "skills": {"Swords": 3, "Dodge": 2},
            "attacks": {"sword": {"name": "Sword", "skill": "Swords", "damage_dice": 5}},
        },
        "Masked reveller",
    ),
}


class Planner:
    """A GM with a party."""

    def __init__(self, server: Server, system: str) -> None:
        self.gm, (sheet, self.foe) = Person(server), SIDES[system]
        campaign = self.gm.api("campaigns/", {"name": "Benchmark", "system": system})
        self.path = f"campaigns/{campaign['id']}/"
        for number in range(PLAYERS):
            self.gm.api(f"{self.path}characters/", {"name": f"Hero {number}", "sheet": sheet})

    def forecast(self, runs: int) -> Any:
        lineup = {"party": True, "foes": [{"name": self.foe, "count": FOES}]}
        return self.gm.api(f"{self.path}forecast/", lineup | {"runs": runs, "seed": 1})


def _against(name: str, value: float, target: float, unit: str, detail: str = "") -> None:
    verdict = "met" if value <= target else "**missed**"
    row(name, f"{value:.2f} {unit}", f"{target} {unit}", verdict, detail)


def _first_figures(server: Server, planner: Planner) -> None:
    with chromium() as browser:
        tab = tab_of(browser, server, planner.gm)
        for name in ("A first figure on screen, starting the child", "The same, with it running"):
            tab.goto(f"/{planner.path}fights/")
            tab.get_by_role("checkbox", name=planner.foe, exact=True).click()
            tab.keyboard.type(str(FOES))
            seconds = tab.evaluate(FIRST_FIGURE) / 1000
            _against(name, seconds, 2, "s", tab.inner_text("#forecast summary").partition(",")[0])
            tab.goto("about:blank")
            time.sleep(1)  # Its last question is still being answered.


def _pace(server: Server, name: str, planner: Planner) -> None:
    planner.forecast(1)
    began, used = time.perf_counter(), server.cpu_seconds()
    made = planner.forecast(RUNS)
    wall, processor = time.perf_counter() - began, server.cpu_seconds() - used
    each = 1000 / made["runs"]
    detail = (
        f"{processor * each:.2f} ms of processor; {made['turns']:.1f} turns; {made['runs']} runs"
    )
    _against(f"A fight of twelve in {name}", wall * each, 10, "ms", detail)


def _roll_beside(server: Server, planner: Planner) -> None:
    """They take turns, so that a busy moment slows both."""
    roll = Work(Table(server).roll, prepare=partial(time.sleep, PAUSE))
    roll.milliseconds()
    alone, beside = [], []
    with ThreadPoolExecutor(1) as pool:
        for _ in range(3):
            alone += [roll.milliseconds() for _ in range(30)]
            forecast = pool.submit(planner.forecast, RUNS // 2)
            for _ in range(30):
                waited = roll.milliseconds()
                beside += [] if forecast.done() else [waited]
            forecast.result()
    ratios_heading()
    name = "A roll beside a forecast, against a roll alone"
    report(name, statistics.median(beside), statistics.median(alone), 1.5)


def of_twelve(server: Server) -> None:
    storyteller = Planner(server, "storyteller")
    heading("A forecast", "It", "Target", "", "")
    _first_figures(server, storyteller)
    _pace(server, "Storyteller", storyteller)
    _pace(server, "the Unknown", Planner(server, "unknown"))
    _roll_beside(server, storyteller)
