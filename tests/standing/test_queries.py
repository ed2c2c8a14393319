"""No page or answer makes more queries as the party, the fight, the scene and the log grow."""

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from tests.standing.random_campaigns import OWN_WAYS
from tests.standing.routes import readings
from tests.standing.world import World


def counts(world):
    counted = {}
    for role in ("gm", "player"):
        for deed in readings():
            for name, send in deed.ways().items():
                # An export reads everything, a stretch at a time.
                whole = "export" in name or "archive" in name
                if role in deed.who and "nobody" not in deed.who and not whole:
                    send(world, getattr(world.table, role))  # Marks what is unread as read.
                    with CaptureQueriesContext(connection) as queries:
                        send(world, getattr(world.table, role))
                    counted[role, name] = len(queries)
    return counted


def grow(world, names):
    table, ids, path = world.table, world.ids, world.table.path
    for name in names:
        person = table.seat(name, "player")
        who = table.character(person, name, world.sheet)
        foes = [{"name": f"Foe of {name}", "count": 2, "stat_block": {}}]
        lineup = {"characters": [who], "foes": foes}
        table.gm.post(f"encounters/{ids['encounter_id']}/combatants/", lineup | {"hidden": False})
        table.gm.post(f"{path}prepared/", {"name": name, **lineup})
        table.gm.post(f"{path}invites/", {"role": "player"})
        table.gm.post(f"{path}scenes/", {"title": f"Hush, {name}", "text": "Rain."})
        table.gm.post(f"{path}calls/", {"characters": [who, world.milya], **world.ways["call"]})
        post = {"text": "Hush.", "roll": world.ways["roll"], "plans": ["Swim"]}
        person.post(f"scenes/{ids['scene_id']}/posts/", post)
        person.post(f"scenes/{ids['scene_id']}/talk/", {"text": "Back soon."})
        person.post(f"{path}chat/", {"text": "Hush."})
        table.player.patch(f"characters/{world.milya}/", {"sheet": {"notes": name}})
        world.roll(table.gm, world.milya)
        table.undo()


@pytest.mark.parametrize("system", OWN_WAYS)
def test_queries_do_not_grow_with_the_campaign(table, server_rolls):
    # A roll with a 1 takes a query more, to see whether Luck is open on it.
    server_rolls("1 " * 500)
    world = World(table)
    grow(world, ["Abe"])
    before = counts(world)
    grow(world, ["Bea", "Cal", "Dee"])
    after = counts(world)
    assert {name: (before[name], n) for name, n in after.items() if n > before[name]} == {}


@pytest.mark.only_on("sqlite")
def test_the_log_looks_its_rolls_and_posts_up_by_id(table):
    world = World(table)
    grow(world, ["Abe", "Bea", "Cal", "Dee"])
    with CaptureQueriesContext(connection) as queries, connection.cursor() as cursor:
        table.player.get(f"{table.path}events/?limit=100")
        lookups = [each["sql"] for each in queries if '"id" IN (' in each["sql"]]
        plans = [cursor.execute(f"EXPLAIN QUERY PLAN {sql}").fetchone()[-1] for sql in lookups]
    by_id = {plan.split()[1]: plan.endswith("(id=?)") for plan in plans}
    assert (by_id["scenes_post"], by_id["characters_roll"]) == (True, True)
