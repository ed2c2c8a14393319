"""How long one request takes: against the floor, and as the log or the fight grows."""

from collections.abc import Callable
from functools import partial

from benchmarks.speed.server import Server
from benchmarks.speed.tables import Table
from benchmarks.speed.timing import Work, compare, compare_memory, ratios_heading


def against_the_floor(server: Server) -> None:
    table = Table(server)
    table.age(200)
    read = Work(partial(table.player.page, "/floor/read/"))
    write = Work(partial(table.player.submit, "/floor/write/", {}, keyed=False))
    ratios_heading()
    compare("A roll through the API, against the write floor", Work(table.roll), write, 2, 300)
    table.start_fight(12)
    attack = Work(table.attack, table.prepare_attack)
    compare("An attack among 12 until the mover has it, against the write floor", attack, write, 6)
    everyone = Work(table.attack_for_all, table.prepare_attack)
    compare("The same until a GM and four players have it", everyone, write, 15)

    def play_on() -> None:
        table.prepare_attack()
        table.attack_for_all()
        table.talk()

    # Each load follows an event, so it finds none of the rows that an earlier one loaded.
    for name, person, url, before in (
        ("The GM's fight page with 12", table.gm, f"/{table.fight}", play_on),
        ("A player's fight page with 12", table.player, f"/{table.fight}", play_on),
        ("The sheet page", table.player, f"/characters/{table.hero}/", table.roll),
        ("The table page", table.player, f"/{table.path}", table.roll),
        ("A scene of 40 posts with rolls", table.player, table.write_scene(40), table.talk),
    ):
        load = Work(partial(person.page, url), before)
        compare(f"{name}, against the read floor", load, read, 6 if "12" in name else None, 50)


def _undo_an_edit(table: Table) -> Work:
    def edit() -> None:
        table.player.submit(f"/characters/{table.hero}/set/", {"_path": '["faith"]', "value": 1})
        newest[:] = table.gm.api(f"{table.path}events/?limit=1")["results"]

    newest: list[dict[str, str]] = []
    return Work(lambda: table.gm.api(f"events/{newest[0]['id']}/undo/", {}), edit)


def _new_sheet(table: Table) -> Work:
    new = table.player.api(f"{table.path}characters/", {"name": "Newcomer"})["id"]
    return Work(partial(table.player.page, f"/characters/{new}/"))


def _page(address: str) -> Callable[[Table], Work]:
    return lambda table: Work(partial(table.player.page, address.format(**vars(table))), table.talk)


IN_A_LONG_LOG: dict[str, Callable[[Table], Work]] = {
    "The home page": _page("/"),
    "The table page": _page("/{path}"),
    "The sheet page": _page("/characters/{hero}/"),
    "A new character's sheet": _new_sheet,
    "A sheet's history": _page("/characters/{hero}/history/"),
    "A search that finds nothing": _page("/{path}search/?q=dragon"),
    "A roll": lambda table: Work(table.roll),
    "Undoing a sheet edit": _undo_an_edit,
    "An attack": lambda table: Work(table.attack, table.prepare_attack),
}


def in_a_long_log(server: Server) -> None:
    short, long = Table(server), Table(server)
    for table, events in ((short, 10_000), (long, 100_000)):
        table.age(events)
        table.start_fight(12)
    ratios_heading()
    for name, work in IN_A_LONG_LOG.items():
        compare(f"{name}: 100,000 events against 10,000", work(long), work(short), 1.2, 30)


def in_a_large_fight(server: Server) -> None:
    small, large = Table(server), Table(server)
    small.start_fight(12)
    large.start_fight(120)
    work, base = (Work(table.attack, table.prepare_attack) for table in (large, small))
    ratios_heading()
    compare("An attack: a fight of 120 against 12", work, base, 12, 30)
    compare_memory("The same, in memory", work, base, 12)


def _export_and_import(server: Server, events: int) -> dict[str, Work]:
    table = Table(server)
    table.age(events)
    gm = table.gm
    export = partial(gm.send, "GET", f"/api/v1/{table.path}export/", None, gm.bearer)
    bring_in = partial(gm.send, "POST", "/api/v1/campaigns/import/", export(), gm.bearer)
    return {"An export": Work(export), "An import": Work(bring_in)}


def in_and_out(server: Server) -> None:
    small, large = _export_and_import(server, 500), _export_and_import(server, 5000)
    ratios_heading()
    for name in small:
        compare(f"{name}: 5,000 events against 500", large[name], small[name], 12, 3)
        compare_memory("The same, in memory", large[name], small[name], 12)
