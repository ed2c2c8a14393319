"""Evenings, pins, and who is at the table."""

from characters.sheets.party import party_orders
from tests.standing.random_campaigns import deed
from tests.standing.routes import GM, MEMBERS, PLAYERS, Deed


def furnish(world):
    """A pin on every card that is a secret, which must show it to nobody new."""
    table = world.table
    for event in table.events(table.gm):
        if event["kind"] in ("roll", "whisper", "chat"):
            table.gm.post(f"events/{event['id']}/pin/")


def readings():
    return [
        Deed(MEMBERS, "GET evenings", "GET evenings"),
        Deed(MEMBERS, "GET table"),
        Deed(MEMBERS, "GET events", "GET table", {"show": "pinned"}),
        Deed(GM, "GET draft-recap", "GET ending"),
    ]


def doings(world):
    heal = {"party": [{"action": "rest", "fields": {"levels": 2}}], "experience": {"points": 3}}
    form = {"orders.rest.levels": 2, "experience.points": 3}
    return [
        Deed(PLAYERS, "POST pin", "POST pin"),
        Deed(PLAYERS, "POST unpin", "POST unpin"),
        Deed(GM, "POST end-evening", "POST end-evening", heal, form),
    ]


@deed("POST pin", 0.5, leads_to=("POST unpin",))
def pin(play):
    person = play.pick([play.gm, *play.players()])
    return person, {"event_id": play.pick(play.newest_events(3)).id}, {}


@deed("POST unpin", 0.3)
def unpin(play):
    pinned = play.campaign.events.filter(pins__isnull=False).order_by("number")
    return play.gm, {"event_id": play.pick(pinned).id}, {}


@deed("POST end-evening", 0.5)
def end_evening(play):
    order = play.pick(party_orders(play.campaign))
    experience = {"experience": {"points": 2}} if play.system.prices else {}
    return play.gm, {}, {"party": [{"action": order.action, "fields": order.fields}], **experience}
