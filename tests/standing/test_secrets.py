"""Secrets are planted, and sought in everything that can be read."""

import re
from dataclasses import replace

import pytest

from campaigns.live.updates import Update, updates_for
from campaigns.log.writing import CampaignWrite
from characters.models import Roll
from tests.campaigns.live.listening import listening
from tests.rules.dice.scripted import SeededDice
from tests.standing.random_campaigns import OWN_WAYS
from tests.standing.routes import SIGNED_IN, readings
from tests.standing.world import World, taken_back

pytestmark = pytest.mark.parametrize("system", OWN_WAYS)
AFRESH = re.compile(r'name="(?:csrfmiddlewaretoken|csrf-token|_key)" \w+="[^"]*"')


@pytest.fixture
def world(table):
    return World(table)


def all_read_by(world, role):
    """Each output by its route, for each character and each roll, hidden or not."""
    person, read = getattr(world.table, role), {}
    deeds = [deed for deed in readings() if "nobody" not in deed.who]
    for who in (world.ferryman, world.spy, world.lurker, world.tom):
        about = (deed for deed in readings() if "character" in deed.api or "history" in deed.page)
        deeds += [replace(deed, ids={"character_id": who}) for deed in about]
    for place, deed in enumerate(deeds):
        for name, send in deed.ways().items():
            answer = send(world, person)
            said = f"{answer.status_code} {answer.get('ETag')}"
            read[name, place] = f"{said}\n{AFRESH.sub('', answer.text)}"
    return read


def test_each_secret_reaches_those_who_may_know_it_and_nobody_else(world):
    for role in sorted(SIGNED_IN):
        read, person = all_read_by(world, role), getattr(world.table, role)
        for roll in Roll.objects.all():
            read["roll", roll.id] = person.api.get(f"/api/v1/rolls/{roll.id}/").text
        for secret, readers in world.secrets.items():
            # A page that refuses an id may repeat the address that was asked for.
            told = [name for name, text in read.items() if secret in text and text[:3] != "404"]
            assert bool(told) == (role in readers), (secret, role, told)


def secret_moves(world):
    table, gm, fight = world.table, world.table.gm, f"encounters/{world.ids['encounter_id']}/"
    foes = [{"name": "Assassin", "count": 3, "stat_block": {}}]
    gm.post(f"{fight}combatants/", {"foes": foes, "hidden": True})
    gm.post(f"{table.path}prepared/", {"name": "Later", "foes": foes})
    gm.patch(f"characters/{world.spy}/", {"name": "Renamed", "sheet": {"notes": "New"}})
    gm.patch(f"characters/{world.milya}/", {"gm_notes": "Doomed"})
    gm.patch(table.path, {"gm_notes": "A new plot"})
    gm.post(f"{table.path}chat/", {"text": "Hush now", "whisper_to": table.other.id})
    gm.post(f"{table.path}invites/", {"role": "gm"})
    gm.post(f"{table.path}calls/", {"characters": [world.spy], **world.ways["call"]})
    aside = {"asides": [{"text": "Hush now", "to": table.other.id}]}
    gm.post(f"scenes/{world.ids['scene_id']}/posts/", aside)
    gm.delete(f"characters/{table.character(gm, 'Ghost', npc=True, hidden=True)}/")
    world.roll(gm, world.spy)
    table.undo()


def differences(before, after):
    return {
        name: sorted(set(before[name].splitlines()) ^ set(after[name].splitlines()))
        for name in before
        if before[name] != after[name]
    }


@pytest.mark.parametrize("role", ["player", "spectator"])
def test_secret_moves_leave_no_trace_in_what_others_read(world, role):
    all_read_by(world, role)  # The first reading moves the marks of what is unread.
    before, for_the_gm = all_read_by(world, role), world.table.log(world.table.gm)
    person = getattr(world.table, role)
    page = listening(person.browser, f"{world.table.url}live/")
    program = listening(person.api, f"/api/v1/{world.table.path}stream/")
    secret_moves(world)
    assert updates_for([page, program]) == {page: Update(), program: Update()}
    assert world.table.log(world.table.gm).count("\n") > for_the_gm.count("\n") + 10
    assert differences(before, all_read_by(world, role)) == {}


IDS = re.compile(
    r"[0-9a-f]{8}(?:-?[0-9a-f]{4}){3}-?[0-9a-f]{12}|\d{4}-\d\d-\d\d[T ][\d:.+Z]+|\d\d:\d\d"
    r'|data-panel="\w+"'  # A hash of HTML that has those in it.
)


def test_a_player_reads_the_same_whatever_the_hidden_difficulty_is(world, monkeypatch):
    gm, field, seen = world.table.gm, world.system.difficulty_field, []
    assert world.table.player.browser
    for difficulty in (4, 9):
        monkeypatch.setattr(CampaignWrite, "dice", SeededDice(3))
        hidden = {field: difficulty, "hidden_difficulty": True}
        with taken_back():
            world.roll(gm, world.milya, **hidden)
            gm.post(f"{world.table.path}calls/", world.ways["call"] | hidden)
            read = all_read_by(world, "player")
            seen.append({name: IDS.sub("", text) for name, text in read.items()})
    assert differences(*seen) == {}
