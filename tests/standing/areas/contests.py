"""Contests, long tasks, and asking again."""

from tests.standing.random_campaigns import deed
from tests.standing.routes import GM, Deed

NOT_PLAY = {"It stores nothing.": "POST call-reading"}


def furnish(world):
    gm, calls, asked = world.table.gm, f"{world.table.path}calls/", world.ways["call"]
    if world.system.contests:
        against = {"character": world.spy, "traits": asked["traits"]}
        contest = {"characters": [world.tom], "against": against, "roll_for_npcs": True}
        task = {"characters": [world.tom, world.spy], "goal": 97, "tries": None}
        for terms in (contest, task | {"hidden_difficulty": True}):
            gm.post(f"calls/{gm.post(calls, asked | terms)['id']}/actions/roll_for_the_rest/")


def doings(world):
    gm, asked = world.table.gm, {"characters": [world.tom], **world.ways["call"]}
    ended = gm.post(f"{world.table.path}calls/", asked)["id"]
    gm.post(f"calls/{ended}/actions/cancel/")
    return [
        Deed(
            GM,
            "POST call-reading",
            "GET call-reading",
            {"text": "dex vs ferryman's wits"} | {"characters": [world.milya]},
        ),
        Deed(GM, "POST ask-again", "POST ask-again", ids={"call_id": ended}),
    ]


@deed("POST ask-again", 0.3)
def ask_again(play):
    ended = play.campaign.runs.filter(kind="call", over=True, deleted=False).order_by("created")
    return play.gm, {"call_id": play.pick(ended).id}, {}
