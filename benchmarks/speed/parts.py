from collections.abc import Callable
from functools import partial

from django.core.management import call_command

from benchmarks.speed import (
    answers,
    browsers,
    crowd,
    forecasts,
    neighbours,
    search,
    storage,
    streams,
)
from benchmarks.speed.models import Tally
from benchmarks.speed.server import Server, serving

PARTS: dict[str, Callable[[Server], None]] = {
    "floor": answers.against_the_floor,
    "listeners": streams.six_listeners,
    "idle": streams.idle_streams,
    "browser": browsers.click_to_screen,
    "weight": browsers.first_loads,
    "fight": answers.in_a_large_fight,
    "export": answers.in_and_out,
    "storage": storage.per_move,
    "log": answers.in_a_long_log,
    "search": search.in_a_long_log,
    "neighbours": neighbours.beside_a_neighbour,
    "forecast": forecasts.of_twelve,
    "crowd": partial(crowd.many_tables, tables=100),
}


def run(parts: list[str], workers: int, tables: int | None) -> None:
    call_command("migrate", run_syncdb=True, verbosity=0)
    Tally.objects.create()
    if tables:
        PARTS["crowd"] = partial(crowd.many_tables, tables=tables)
    for part in parts:
        # A new server each, so that one part's memory isn't counted in the next.
        with serving(workers) as server:
            PARTS[part](server)
