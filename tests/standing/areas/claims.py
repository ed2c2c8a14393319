"""Offering characters, and claiming them."""

from tests.standing.random_campaigns import deed
from tests.standing.routes import GM, PLAYERS, Deed


def furnish(world):
    table = world.table
    sheet = world.sheet | {"notes": world.secret("Backstory")}
    world.offered = table.character(table.gm, "Squire", sheet, npc=True)
    table.gm.post(f"characters/{world.offered}/offer/", {"with_notes": True})
    table.gm.post(f"characters/{world.spy}/offer/")


def doings(world):
    offered, ferryman = {"character_id": world.offered}, {"character_id": world.ferryman}
    return [
        Deed(GM, "POST offer-character", "POST offer-character", ids=ferryman),
        Deed(GM, "DELETE offer-character", "POST withdraw-character", ids=offered),
        Deed(PLAYERS, "POST claim-character", "POST claim-character", ids=offered),
    ]


@deed("POST offer-character", 0.3, leads_to=("POST claim-character", "DELETE offer-character"))
def offer(play):
    free = play.pick(each for each in play.characters() if not each.player_id)
    return play.gm, {"character_id": free.id}, {"with_notes": play.often()}


@deed("DELETE offer-character", 0.3)
def withdraw(play):
    return play.gm, {"character_id": play.pick(play.characters(offered=True)).id}, {}


@deed("POST claim-character", 0.3)
def claim(play):
    character = play.pick(play.characters(offered=True))
    return play.pick(play.players()), {"character_id": character.id}, {}
