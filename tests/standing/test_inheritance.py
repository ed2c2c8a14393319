"""What is done to a secret roll, post, foe or message reaches nobody whom that secret didn't.

Every deed in `routes.py` that names such a thing is tried on each kind of secret, then undone,
then restored. Pia knows none of them, and must read exactly what she read before.
"""

from dataclasses import dataclass, replace

import pytest

from campaigns.live.updates import Update, updates_for
from campaigns.models import Event
from notify.models import Webhook
from tests.campaigns.live.listening import listening
from tests.notify.receivers import receiving, run_jobs
from tests.standing.routes import Deed, doings, named_routes
from tests.standing.world import World, taken_back

pytestmark = pytest.mark.slow

HUSH = "Hushed"
BOTCH = {"traits": ["Dexterity"], "faces": [1] * 4, "label": HUSH}
SOURCES = {"roll_id", "post_id", "plan_id", "event_id", "character_id"}

ON_AN_ENTRY = {"POST undo", "POST undo-events", "POST redact", "POST pin", "POST unpin"}
ON_A_ROLL = {"POST amend", "POST judge", "POST resist", "POST again"}
ON_A_POST = {
    "PATCH post",
    "POST rewrite",
    "POST post-roll",
    "POST supersede",
    "POST answer-plan",
    "POST post-rolls",
    "POST do-plan",
}
ON_A_FOE = {
    *("PATCH character", "DELETE character", "POST restore", "POST duplicate", "POST act"),
    *("POST rolls", "POST again", "POST typed-rolls", "POST award", "POST buy", "POST posts"),
    *("POST calls", "POST combatants", "POST prepared", "POST cast-spell", "POST harm"),
    *("POST offer-character", "DELETE offer-character", "POST rename-skill"),
}
# These come to nothing unless another was done first.
FIRST = {
    "POST unpin": ("POST", "events/{event_id}/pin/"),
    "POST offer-character": ("DELETE", "characters/{character_id}/offer/"),
    "DELETE offer-character": ("POST", "characters/{character_id}/offer/"),
}
EXCUSED = {
    "It is refused while the character is hidden.": {"POST claim-character"},
    "It is refused on a post that the table can't read.": {
        "POST post-calls",
        "POST post-encounters",
    },
    "It is a reveal.": {"POST reveal"},
    "It moves only the reader's own bookmark.": {"POST read"},
    "It stores nothing, and answers only whoever plays the character.": {
        "POST preview",
        "POST action_odds",
        "POST preview-cast",
    },
}


@dataclass
class Secret:
    name: str
    ids: dict


def redacted(world, event):
    world.table.gm.post(f"events/{event}/redact/")


def secret_rolls(world):
    for name, character, visibility in (
        ("for the GM", world.tom, "gm"),
        ("blind", world.tom, "blind"),
        ("secret", world.milya, "secret"),
        ("redacted", world.milya, "public"),
        ("a hidden foe's", world.spy, "public"),
    ):
        # With a 1 for Luck, and a success to resist.
        spell = {"traits": ["Spellcasting"], "faces": [1, 8, 9], "visibility": visibility}
        roll = world.table.gm.post(f"characters/{character}/rolls/", BOTCH | spell)
        if name == "redacted":
            redacted(world, roll["event"])
        ids = {"roll_id": roll["id"], "event_id": roll["event"], "character_id": character}
        yield Secret(name, ids)


def secret_posts(world):
    table, posts = world.table, f"scenes/{world.ids['scene_id']}/posts/"

    def posted(name, **fields):
        post = table.gm.post(posts, {"plans": [HUSH], **fields})
        table.gm.post(f"plans/{post['plans'][0]['id']}/answer/", {"roll": {"typed": "dex"}})
        if name.startswith("redacted"):
            redacted(world, post["event"])
        ids = {"post_id": post["id"], "plan_id": post["plans"][0]["id"], "event_id": post["event"]}
        return Secret(name, ids)

    # Milya's player is no party to the aside, though the character is hers.
    aside = {"character": world.milya, "asides": [{"text": HUSH, "to": table.other.id}]}
    action = {"character": world.milya, "text": HUSH}
    yield posted("an aside", **aside)
    yield posted("an aside with a roll", **aside, roll=BOTCH)
    yield posted("a hidden foe's", character=world.spy, text=HUSH)
    yield posted("redacted", **action)
    yield posted("redacted with a roll", **action, roll=BOTCH)


def secret_rolls_on_open_posts(world):
    gm, posts = world.table.gm, f"scenes/{world.ids['scene_id']}/posts/"
    for name, character, visibility in (
        ("for the GM", world.tom, "gm"),
        ("blind", world.tom, "blind"),
        ("secret", world.milya, "secret"),
        ("redacted", world.milya, "public"),
    ):
        post = gm.post(posts, {"character": character, "text": "In plain sight."})["id"]
        roll = gm.post(f"posts/{post}/roll/", BOTCH | {"visibility": visibility})["roll"]
        if name == "redacted":
            redacted(world, roll["event"])
        yield Secret(name, {"post_id": post})


def secret_foes(world):
    table, gm = world.table, world.table.gm
    gm.post(f"{table.path}awards/", {"points": 50, "characters": [world.spy]})
    gm.patch(f"characters/{world.spy}/", {"sheet": {world.ways["skills"]: {"Juggling": 1}}})
    world.roll(gm, world.spy)
    yield Secret("a hidden NPC", {"character_id": world.spy})
    yield Secret("a hidden foe in a fight", {"character_id": world.lurker})
    late = table.character(gm, HUSH, world.sheet)
    gm.patch(f"characters/{late}/", {"sheet": {"wounds": 1}})
    gm.patch(f"characters/{late}/", {"hidden": True})
    gm.delete(f"characters/{late}/")
    yield Secret("hidden late, and deleted", {"character_id": late})


def secret_messages(world):
    table, gm = world.table, world.table.gm
    whisper = gm.post(f"{table.path}chat/", {"text": HUSH, "whisper_to": table.other.id})
    yield Secret("a whisper", {"event_id": whisper["id"]})
    remark = gm.post(f"scenes/{world.ids['scene_id']}/talk/", {"text": HUSH})
    redacted(world, remark["event"])
    yield Secret("a redacted remark", {"event_id": remark["event"], "post_id": remark["id"]})
    gm.post(f"characters/{world.tom}/actions/wound/", {"levels": 1})
    wounded = table.events(gm)[0]["id"]
    redacted(world, wounded)
    yield Secret("a redacted wound", {"event_id": wounded})


def secret_harm(world):
    trap = {"characters": [world.tom], "dice": 1, "faces": [2], "label": HUSH}
    event = world.table.gm.post(f"{world.table.path}harm/", trap)["id"]
    redacted(world, event)
    yield Secret("redacted", {"event_id": event})
    yield Secret("to a hidden NPC", {"event_id": world.trap})


KINDS = {
    secret_harm: {"POST effect_move"},
    secret_rolls: ON_A_ROLL | ON_AN_ENTRY,
    secret_posts: ON_A_POST | ON_AN_ENTRY,
    secret_rolls_on_open_posts: {"POST supersede"},
    secret_foes: ON_A_FOE,
    secret_messages: ON_AN_ENTRY | {"PATCH post"},
}


def test_every_operation_that_is_addressed_to_a_secret_is_tried():
    """Pages take the API's paths through the services, as the suite of routes shows."""
    taking = {
        f"{method.upper()} {name.removeprefix('api:')}"
        for name, route in named_routes()
        if route.pattern.converters.keys() & SOURCES
        for method in ("post", "patch", "put", "delete")
        if hasattr(getattr(route.callback, "cls", None), method)
    }
    assert len(taking) > 15
    assert taking - set().union(*KINDS.values(), *EXCUSED.values()) == set()


def deeds_on(secret, listed, operations):
    """The listed deeds, aimed at this secret. Some name it in their body."""
    foe, event = secret.ids.get("character_id"), secret.ids.get("event_id")
    bodies = {
        "POST undo-events": {"events": [event]},
        "POST typed-rolls": {"text": "2d6", "character": foe},
        "POST judge": {"difficulty": 7},
        "POST award": {"points": 3, "characters": [foe]},
        "POST posts": {"text": HUSH, "character": foe, "roll": {"typed": "dex"}},
        "POST calls": {"characters": [foe], "traits": ["Dexterity"]},
        "POST cast-spell": {"spell": "bolt", "targets": [foe]},
        "POST harm": {"characters": [foe], "dice": 1, "label": HUSH},
        "POST combatants": {"characters": [foe]},
        "POST prepared": {"name": HUSH, "characters": [foe]},
    }
    for name in sorted(operations):
        if name in bodies:
            yield Deed({"gm"}, name, body=bodies[name], ids=secret.ids)
        else:
            its = (deed for deed in listed if deed.api == name)
            yield from (replace(deed, ids=deed.ids | secret.ids) for deed in its)


def read_by_pia(world, kind):
    """Points spent on a secret roll, and wounds, do show on a sheet that is in sight."""
    table, ids = world.table, world.ids
    paths = [f"{table.path}events/?limit=10", f"scenes/{ids['scene_id']}/posts/"]
    if kind is secret_foes:
        paths += [f"{table.path}characters/", f"encounters/{ids['encounter_id']}/"]
    return [table.player.get(path) for path in paths]


def drawn_for(world, person):
    table = world.table
    pages = (table.url, f"/scenes/{world.ids['scene_id']}/", f"/characters/{world.milya}/")
    files = ("export/", "events/export/", "rolls/export/", f"search/?q={HUSH[:-1]}")
    read = [person.call("GET", f"{table.path}{each}").text for each in files]
    return " ".join([*map(person.page, pages), *read])


def carried_out(world, deed):
    """Whether it came to anything."""
    if deed.api in FIRST:
        method, path = FIRST[deed.api]
        world.table.gm.api.generic(method, f"/api/v1/{path.format(**deed.ids)}")
    logged = Event.objects.count()
    assert deed.by_api(world, world.table.gm).status_code < 500
    return Event.objects.count() > logged


def undo_and_restore(world, deed):
    """Undoing a redaction would be a reveal."""
    for _ in range(0 if deed.api == "POST redact" else 2):
        newest = Event.objects.latest("number")
        world.table.gm.api.post(f"/api/v1/events/{newest.id}/undo/")


@pytest.fixture
def world(table):
    assert table.player.api
    world = World(table)
    Webhook.objects.all().delete()
    return world


def traces(world, kind, secret, deeds):
    """For each deed that came to anything: its name, and whether Pia could tell."""
    table, before = world.table, read_by_pia(world, kind)
    for deed in deeds_on(secret, deeds, KINDS[kind]):
        stream = listening(table.player.api, f"/api/v1/{table.path}stream/")
        with taken_back():
            if carried_out(world, deed):
                told = read_by_pia(world, kind) != before
                undo_and_restore(world, deed)
                yield deed.api, told or updates_for([stream]) != {stream: Update()}


def test_the_result_reaches_nobody_whom_the_source_did_not(world, settings):
    table, deeds, planted, leaks = world.table, doings(world), [], []
    for kind, operations in KINDS.items():
        tried = set()
        # Each is tried as soon as it is planted, since Again takes the newest roll.
        for secret in kind(world):
            planted.append((secret, operations))
            for deed, told in traces(world, kind, secret, deeds):
                tried.add(deed)
                leaks += [f"{deed} on {kind.__name__}: {secret.name}"] * told
        assert tried == operations
    assert leaks == []

    # Then one upon the other, and sought wherever else a campaign can be read.
    with receiving(settings) as receiver:
        table.gm.post(f"{table.path}webhooks/", {"url": receiver.url, "sends": "everything"})
        run_jobs()
        receiver.calls.clear()
        for secret, operations in planted:
            for deed in deeds_on(secret, deeds, operations - {"POST redact"}):
                carried_out(world, deed)
        table.gm.post(f"{table.path}chat/", {"text": "All done."})
        run_jobs()
        assert receiver.texts == ["All done."]
    assert HUSH in drawn_for(world, table.gm)
    assert HUSH not in drawn_for(world, table.player)
