"""What a fight's move adds to the database and to the export, in a small fight and a large one."""

import gzip
import json
import secrets
from collections import Counter
from collections.abc import Callable
from functools import partial

from django.db import connection

from benchmarks.speed.server import Server
from benchmarks.speed.tables import Table
from benchmarks.speed.timing import heading, row
from campaigns.models import Event

MOVES = 24
TARGET = 3.0
LOGGED = ("campaigns_event", "campaigns_change", "characters_roll", "http_answer")


def _stored() -> Counter[str]:
    """Bytes by table, with its indexes. A fight's own row is written over, and doesn't grow."""
    with connection.cursor() as cursor:
        if connection.vendor == "sqlite":
            cursor.execute(
                "SELECT tbl_name, sum(pgsize - unused) FROM dbstat JOIN sqlite_master USING (name) "
                "WHERE tbl_name NOT IN ('characters_play', 'characters_character') GROUP BY 1"
            )
        else:
            cursor.execute(
                "SELECT relname, pg_total_relation_size(oid) FROM pg_class WHERE relname = ANY(%s)",
                [list(LOGGED)],
            )
        return Counter(dict(cursor.fetchall()))


class Meter:
    def __init__(self, table: Table) -> None:
        self.table = table
        self.stored: Counter[str] = Counter()
        self.events: set[str] = set()

    def measure(self, move: Callable[[], object]) -> None:
        before = _stored()
        move()
        self.stored.update(_stored())
        self.stored.subtract(before)
        log = Event.objects.filter(campaign=self.table.id)
        self.events.add(str(log.latest("number").id))

    def report(self, name: str, export: bytes, each: int = 1) -> None:
        """An export has a record to a line, and a move's records name its event."""
        exported: Counter[str] = Counter()
        lines, rolls = [], 0
        for line in export.splitlines(keepends=True):
            if line.startswith((b'{"id"', b'{"event"')):
                record = json.JSONDecoder().raw_decode(line.decode())[0]
                if record.get("event", record.get("id")) in self.events:
                    exported["undo" if "path" in record else "log"] += len(line)
                    rolls += "result" in record
                    lines.append(line)
        count = len(self.events) * each

        def kilobytes(size: int) -> str:
            figure = size / count / 1000
            return f"{figure:.1f}" if figure <= TARGET else f"**{figure:.1f}**"

        sizes = (
            *(self.stored.total(), self.stored["campaigns_change"], self.stored["http_answer"]),
            *(exported.total(), exported["undo"], len(gzip.compress(b"".join(lines)))),
        )
        row(name, f"{rolls / count:.1f}", *map(kilobytes, sizes))


def _fight(server: Server, combatants: int) -> None:
    table = Table(server)
    table.start_fight(combatants)
    gm, moves = table.gm, f"/{table.fight}moves/"
    passes, attacks, keyed, initiative = (Meter(table) for _ in range(4))
    for _ in range(MOVES):
        table.prepare_attack()
        attacks.measure(partial(gm.submit, f"{moves}attack/", {"target": table.target}))
    for number in range(2 * MOVES):
        if not gm.api(table.fight)["view"]["move"]:
            gm.api(f"{table.fight}actions/initiative/", {})
        if number < MOVES:
            passes.measure(partial(gm.submit, f"{moves}pass/", {}))
        else:
            headers = gm.bearer | {"Idempotency-Key": secrets.token_hex(8)}
            url = f"/api/v1/{table.fight}actions/pass/"
            keyed.measure(partial(gm.send, "POST", url, None, headers))
    gm.api(f"{table.fight}actions/end/", {})
    foes = [{"name": "Goblin", "count": combatants}]
    fight = gm.api(f"{table.path}encounters/", {"foes": foes, "hidden": False})["id"]
    initiative.measure(partial(gm.submit, f"/encounters/{fight}/moves/initiative/", {}))

    export = gm.send("GET", f"/api/v1/{table.path}export/", None, gm.bearer)
    passes.report(f"A pass, with {combatants}", export)
    attacks.report(f"An attack, with {combatants}", export)
    initiative.report(f"Initiative, for each of {combatants}", export, combatants)
    keyed.report(f"A pass over the API with a key, with {combatants}", export)


def per_move(server: Server) -> None:
    heading(
        *("Move", "Rolls", "Database, kB", "Of that, undo", "The kept answer"),
        *("Export, kB", "Of that, undo", "Gzipped"),
    )
    for combatants in (12, 200):
        _fight(server, combatants)
