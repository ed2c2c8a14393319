"""Spells and harm outside a fight, Tenfold's own spells, and the odds of a whole attack."""

from tests.standing.random_campaigns import deed
from tests.standing.routes import ANYONE, GM, MEMBERS, OWNER, Deed

NOT_PLAY = {"They only work out odds.": "POST preview-cast, POST attack-odds"}


def furnish(world):
    if world.system.effects:
        trap = {"characters": [world.spy], "label": world.secret("Trap"), "dice": 1, "faces": [2]}
        world.trap = world.table.gm.post(f"{world.table.path}harm/", trap)["id"]


def readings():
    return [Deed(MEMBERS, "GET supplied-entries")]


def doings(world):
    trap, bolt = {"event_id": world.trap}, {"spell": "bolt", "targets": [world.tom]}
    ruling, attack = {"roll": "damage", "successes": 1}, {"dice": 5, "damage": 4}
    moves = ("POST effect_move", "POST effect-move")
    return [
        Deed(ANYONE, "POST attack-odds", "GET attack_odds", attack),
        Deed(GM, "POST supplied-entries", "POST add_supplied"),
        Deed(OWNER, "POST preview-cast", "GET preview-cast", bolt),
        Deed(OWNER, "POST preview-cast", "GET casting", bolt),
        # The party is in a fight, and the spy isn't.
        Deed(GM, "POST cast-spell", "POST cast-spell", bolt, ids={"character_id": world.spy}),
        Deed(GM, "POST harm", "POST harm", {"dice": 3, "label": "A fall"}),
        Deed(GM, "GET effect", "GET effect", ids=trap),
        Deed(GM, *moves, ruling, ids=trap | {"action": "override"}),
        Deed(GM, *moves, ids=trap | {"action": "take_back"}),
    ]


def has_effects(system):
    return system.effects is not None


@deed("POST supplied-entries", 0.1, needs=has_effects)
def add_supplied(play):
    return play.gm, {}, {}


@deed("POST cast-spell", 0.5, needs=has_effects)
def cast(play):
    person, ids = play.someone()
    return person, ids, {"spell": "bolt", "targets": [play.pick(play.characters()).id]}


@deed("POST harm", 0.4, needs=has_effects, leads_to=("POST effect_move",))
def harm(play):
    victims = [each.id for each in play.characters() if play.often()]
    return play.gm, {}, {"characters": victims, "dice": 2}


@deed("POST effect_move", 0.4, needs=has_effects)
def rule(play):
    event = play.pick(play.campaign.events.filter(kind="effect").order_by("-number")[:2])
    action, body = play.pick((("override", {"roll": "damage", "successes": 2}), ("take_back", {})))
    return play.gm, {"event_id": event.id, "action": action}, body
