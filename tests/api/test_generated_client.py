"""A client that openapi-python-client makes from the served schema plays the goblin fight."""

import importlib
import subprocess
import sys
from typing import get_args, get_type_hints
from uuid import UUID

import pytest

from tests.combat.ambush import GOBLIN, INITIATIVE, SECOND_INITIATIVE
from tests.rules.dice.scripted import faces
from tests.rules.systems.storyteller.fight.skirmish import bill, milya, tom


@pytest.fixture
def client_of(server, tmp_path, monkeypatch):
    (tmp_path / "options.yaml").write_text("post_hooks: []")
    command = [sys.executable, "-m", "openapi_python_client", "generate", "--meta", "none"]
    command += ["--url", f"{server.url}/api/v1/schema/", "--config", "options.yaml"]
    monkeypatch.setenv("NO_PROXY", "127.0.0.1")
    made = subprocess.run([*command, "--output-path", "tenfold"], cwd=tmp_path, capture_output=True)
    # It has no way to send plain text or CSV, and sends such files as bytes instead.
    said = (made.stdout + made.stderr).decode()
    assert said.count("WARNING") == said.count("Unsupported content type text/"), said
    monkeypatch.syspath_prepend(tmp_path)
    package = importlib.import_module("tenfold")
    clients = []

    def client_of(person):
        clients.append(package.AuthenticatedClient(server.url, person.token))
        return clients[-1]

    yield client_of
    for each in clients:
        each.get_httpx_client().close()


def call(client, operation, *ids, **body):
    """The body goes through the generated model, and the answer comes back as one."""
    send = importlib.import_module(f"tenfold.api.{operation}").sync_detailed
    if body:
        hint = get_type_hints(send)["body"]
        body = {"body": (get_args(hint) or [hint])[0](**body)}
    answer = send(*ids, client=client, **body)
    assert answer.status_code < 300, answer.content
    return answer.parsed


@pytest.mark.only_on("sqlite")
def test_a_generated_client_plays_the_goblin_fight(table, client_of):
    gm, ann, ben = map(client_of, (table.gm, table.player, table.other))
    campaign = UUID(table.id)
    models = importlib.import_module("tenfold.models")
    for owner, who in ((ann, milya()), (ben, tom()), (ben, bill())):
        sheet = models.StorytellerSheetInput.from_dict(who.sheet.stored())
        call(owner, "sheets.create_character", campaign, name=who.name, sheet=sheet)
    goblin = models.StorytellerStatBlockInput.from_dict(GOBLIN)
    foes = [models.FoeGroupInput(name="Goblin", count=2, stat_block=goblin)]
    fight = call(gm, "combat.start_encounter", campaign, party=True, foes=foes, hidden=False).id

    def rows():
        rungs = call(gm, "combat.get_encounter", fight).view.rungs
        return {row.name: row for rung in rungs for row in rung.rows}

    ids = {name: row.id for name, row in rows().items()}
    defences = models.DefendWithEncounterStepDefence

    def play(who, action, dice="", **fields):
        fields |= {"faces": faces(dice)} if dice else {}
        call(who, f"combat.encounter_move_{action}", fight, **fields)
        newest = call(gm, "log.list_events", campaign).results[0]
        return [(roll.successes, roll.outcome) for roll in newest.data.rolls]

    def initiative(typed):
        dice = {ids[name]: faces(each) for name, each in typed.items()}
        play(
            gm, "initiative", faces=models.RollInitiativeWithEncounterStepFacesType0.from_dict(dice)
        )

    initiative(INITIATIVE)
    assert [rows()[name].tick for name in INITIATIVE] == [3, 2, 2, -1, 0]
    assert play(ann, "attack", "3 7 5 8", target=ids["Goblin 2"]) == [(2, "success")]
    assert play(gm, "defend", "6 7 9 2", defence=defences.DODGE) == [(3, "success")]
    play(ben, "cast", spell="Magic Missile")
    play(ben, "cast", spell="Cure Disease")
    assert play(ben, "roll", "6 2 9") == [(2, "success")]
    assert play(ben, "roll", "7 3 4") == [(1, "success")]
    assert play(gm, "attack", "2 4 5", target=ids["Milya"]) == [(0, "failure")]

    play(ann, "declare", actions=2)
    initiative(SECOND_INITIATIVE)
    play(ann, "attack", "7 8", target=ids["Goblin 1"])
    play(gm, "defend", defence=defences.TAKE)
    assert play(ann, "roll", "10 4 1 7 8 6 4") == [(3, "success")]
    play(gm, "roll", "4")
    assert (rows()["Goblin 1"].wounds, rows()["Goblin 1"].down) == (3, True)
    assert play(ann, "attack", "1", target=ids["Goblin 2"]) == [(0, "botch")]
    assert play(ann, "luck") == [(0, "failure")]
    assert rows()["Milya"].controls.luck == 1

    for _ in range(6):
        call(gm, "log.undo_event", call(gm, "combat.get_encounter", fight).undo.event)
    back = rows()
    assert (back["Goblin 1"].wounds, back["Milya"].controls.luck) == (0, 2)
    assert (back["Milya"].actions_left, back["Milya"].tick) == (2, 3)
