"""Searches of each kind, and a sheet's history, at ten times the log."""

from functools import partial

from benchmarks.speed.server import Server
from benchmarks.speed.tables import Table
from benchmarks.speed.timing import Work, compare, ratios_heading

PAGES = {
    "A sheet's history": "/characters/{hero}/history/",
    "A search that finds nothing": "/{path}search/?q=dragon",
    "A search for a word said once": "/{path}search/?q=padlock",
    "A search for a word in every fourth event": "/{path}search/?q=road",
    "A search for two letters that finds nothing": "/{path}search/?q=qz",
}


def in_a_long_log(server: Server) -> None:
    short, long = Table(server), Table(server)
    for table, events in ((short, 10_000), (long, 100_000)):
        table.player.api(f"{table.path}chat/", {"text": "A rusty padlock."})
        table.age(events)
    ratios_heading()
    for name, page in PAGES.items():
        work, base = (
            Work(partial(table.player.page, page.format(**vars(table)))) for table in (long, short)
        )
        compare(f"{name}: 100,000 events against 10,000", work, base, 1.2, 30)
