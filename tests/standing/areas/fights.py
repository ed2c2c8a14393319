"""An ambush that is not yet sprung, and keeping a foe."""

from tests.standing.random_campaigns import deed
from tests.standing.routes import GM, Deed


def furnish(world):
    table, foes = world.table, [{"name": world.secret("Brigand"), "stat_block": {}}]
    laid = {"name": world.secret("Trap"), "party": True, "foes": foes, "hidden": False}
    world.ambush = table.gm.post(f"{table.path}encounters/", laid | {"ambush": True})["id"]
    world.secrets[world.ambush] = {"gm"}


def doings(world):
    def move(action, **body):
        ids = {"encounter_id": world.ambush, "action": action}
        return Deed(GM, "POST encounter_move", "POST encounter-move", body, ids=ids)

    return [
        Deed(GM, "GET encounter", "GET encounter", ids={"encounter_id": world.ambush}),
        move("spring", surprised=[world.milya]),
        move("notice", difficulty=7),
        move("set_side", character=world.tom, side="neutral"),
        Deed(GM, "POST keep-combatants", "POST keep-combatants", {"characters": [world.lurker]}),
    ]


@deed("POST keep-combatants", 0.3)
def keep(play):
    run = play.run("encounter")
    foe = play.pick(row.id for row in run.characters if row.place == "foe")
    return play.gm, {"encounter_id": run.row.id}, {"characters": [foe]}
