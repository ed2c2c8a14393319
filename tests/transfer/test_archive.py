import base64
import codecs
import json
import threading
import zlib
from concurrent.futures import ThreadPoolExecutor
from uuid import uuid4

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.db import connection
from django.test import Client

from accounts.models import User
from accounts.tokens import issue_token
from campaigns.models import Campaign, Event
from characters.models import Character, ProcedureRun, Roll
from notify.models import Webhook
from tests.cast import Person, Table
from tests.transfer.files import download, imported, renumbered, reseat, send
from transfer.archive import exporting, importing

pytestmark = pytest.mark.slow

JSON = "application/json"


def fight_with_a_spell_pending(table, server_rolls):
    """Willpower 0 of 5, and a level 3 spell begun."""
    spells = {"bolt": {"name": "Firebolt", "level": 3, "effect": "damage", "dice": 2}}
    sheet = {"willpower": {"permanent": 5, "temporary": 0}, "spellcasting": 2, "spells": spells}
    milya = table.character(table.player, "Milya", {**sheet, "attributes": {"wits": 4}})
    lineup = {"party": True, "foes": [{"name": "Skeleton"}], "hidden": False}
    fight = table.gm.post(f"{table.path}encounters/", lineup)
    actions = f"encounters/{fight['id']}/actions/"
    server_rolls("9 9 9 9  9 9" + " 7" * 20)
    rungs = table.gm.post(f"{actions}initiative/")["view"]["rungs"]
    (foe,) = (row["id"] for rung in rungs for row in rung["rows"] if row["id"] != milya)
    table.player.post(f"{actions}cast/", {"spell": "Firebolt", "target": foe})
    return milya


@pytest.fixture
def file(table, server_rolls):
    milya = fight_with_a_spell_pending(table, server_rolls)
    table.player.post(f"characters/{milya}/rolls/", {"traits": ["Wits"], "faces": [1, 2, 7, 8]})
    table.player.patch(f"characters/{milya}/", {"name": "Milya the Red"})
    table.player.post(f"{table.path}chat/", {"text": "Psst", "whisper_to": table.gm.id})
    return json.loads(download(table.gm, table.path))


def test_a_pending_spell_comes_off_after_import_and_can_be_undone(table, file):
    gm = table.outsider
    copy = imported(gm, file)
    (milya,) = gm.get(f"{copy}characters/")["results"]
    assert milya["sheet"]["willpower"] == {"permanent": 5, "temporary": 0}
    fight = f"encounters/{gm.get(f'{copy}encounters/')['results'][0]['id']}/"
    waiting = gm.get(fight)["view"]
    assert "Firebolt" in json.dumps(waiting)
    passed = gm.post(f"{fight}actions/pass/")
    assert "comes off" in gm.get(f"{copy}events/")["results"][0]["text"]
    gm.post(f"events/{passed['event']}/undo/")
    assert gm.get(fight)["view"] == waiting
    gm.post(f"events/{gm.get(fight)['undo']['event']}/undo/")
    assert "cast" in gm.get(fight)["actions"]
    assert not ProcedureRun.objects.get(campaign=copy.split("/")[1]).state["fighters"][0]["casting"]
    assert table.campaign.runs.get().state == file["plays"][0]["state"]


@pytest.mark.parametrize("system", ["unknown"])
def test_health_below_zero_is_equal_after_import(table):
    sheet = {"attributes": {"constitution": 3}, "health": {"damage": 6, "down": True}}
    before = table.gm.get(f"characters/{table.character(table.player, 'Wren', sheet)}/")
    copy = imported(table.outsider, codecs.BOM_UTF8 + download(table.gm, table.path))
    (after,) = table.outsider.get(f"{copy}characters/")["results"]
    assert after["status"]["health"]["current"] == -1
    assert (after["sheet"], after["status"]) == (before["sheet"], before["status"])


def test_whole_numbers_may_be_written_with_a_point(table, file):
    gm, pointed = table.outsider, json.loads(json.dumps(file), parse_int=float)
    copies = [json.loads(download(gm, imported(gm, each))) for each in (file, pointed)]
    for name in ("characters", "plays", "rolls", "changes"):
        # As text, since 3.0 == 3.
        assert json.dumps(renumbered(copies[1][name])) == json.dumps(renumbered(copies[0][name]))


def test_a_file_gives_nobody_access_until_the_new_gm_hands_their_place_over(
    table, file, django_capture_on_commit_callbacks
):
    gm, newcomer = table.outsider, Person("Nia")
    copy = imported(gm, file)
    for person in (table.gm, table.player):
        person.get(copy, status=404)
    assert [each["name"] for each in gm.get(f"{copy}members/")["results"]] == ["Xan"]
    assert User.objects.named("Pia").get() == table.player.user
    assert gm.get(f"{copy}events/")["results"][0]["actor"] == "Pia"

    pia, *others = gm.get(f"{copy}stand-ins/")["results"]
    assert (pia["name"], pia["characters"], len(others)) == ("Pia", ["Milya the Red"], 3)
    handing = f"{copy}stand-ins/{pia['id']}/hand-over/"
    gm.post(handing, {"to": newcomer.id}, status=400)
    newcomer.post(f"invites/{gm.post(f'{copy}invites/', {'role': 'player'})['code']}/accept/")
    assert "Psst" not in json.dumps(newcomer.get(f"{copy}events/"))
    newcomer.post(handing, {"to": newcomer.id}, status=403)
    gm.post(f"{copy}stand-ins/{table.player.id}/hand-over/", {"to": gm.id}, status=404)
    gm.post(handing, {"to": newcomer.id})
    assert newcomer.get(f"{copy}characters/")["results"][0]["editable"]
    assert "Psst" in json.dumps(newcomer.get(f"{copy}events/"))

    with django_capture_on_commit_callbacks(execute=True):
        gm.delete(copy)
    assert User.with_placeholders.count() == User.objects.count()


def test_no_export_holds_a_credential_and_a_players_holds_no_secret(table, file):
    gm = table.gm
    code = gm.post(f"{table.path}invites/", {"role": "gm"})["code"]
    gm.post(f"{table.path}webhooks/", {"url": "https://example.com/HOOK", "format": "json"})
    gm.patch(table.path, {"gm_notes": "SECRET notes"})
    spy = table.character(gm, "SECRET spy", npc=True, hidden=True)
    gm.post(f"characters/{spy}/rolls/", {"traits": ["Wits"], "label": "SECRET roll"})
    table.character(table.other, "Tom", {"notes": "SECRET diary"})
    foes = [{"name": "SECRET foe", "stat_block": {}}]
    gm.post(f"{table.path}prepared/", {"name": "SECRET ambush", "foes": foes})
    gm.post(f"{table.path}encounters/", {"party": True, "foes": foes})
    aside = {"text": "SECRET aside", "to": table.other.id}
    gm.post(f"{table.path}scenes/", {"title": "The ford", "text": "Rain.", "asides": [aside]})

    whole = download(gm, table.path).decode()
    assert all(f"SECRET {each}" in whole for each in ("notes", "spy", "diary", "foe", "aside"))
    for credential in (code, gm.token, "HOOK", Webhook.objects.get().secret):
        assert credential not in whole
    for person in (table.player, table.spectator):
        for part in ("", "events/", "rolls/"):
            text = download(person, table.path + part).decode()
            assert "Milya" in text
            assert "SECRET" not in text
            assert spy not in text
    own = json.loads(download(table.player, table.path))
    assert [each["text"] for each in own["posts"]] == ["Rain."]
    assert "a player's export" in send(gm, "campaigns/import/", own, 400)["detail"]
    table.outsider.call("GET", f"{table.path}export/", status=404)


def put(document, path, value):
    *parents, last = (int(part) if part.lstrip("-").isdigit() else part for part in path.split("."))
    copy = place = json.loads(json.dumps(document))
    for part in parents:
        place = place[part]
    place[last] = value
    return copy


def test_a_faulty_file_is_refused_with_its_place_and_leaves_nothing(table, file):
    stranger = table.character(table.other, "Not in the file")
    change = {**file["changes"][-1], "before": [stranger], "after": [None]}
    deep = json.loads("[" * 33 + "]" * 33)
    faults = [
        ("version", 2, "version"),
        ("charactrs", [], "charactrs"),
        ("campaign.system", "chess", "campaign.system"),
        ("campaign.house_rules", {"botch": 7}, "campaign.house_rules.botch"),
        ("characters.0.sheet.faith", 11, "characters.0.sheet.faith"),
        ("characters.0.name", "A\x00", "characters.0"),
        ("characters.0.owner", table.outsider.id, "characters.0.owner"),
        ("characters.0.created", "9999-12-31T23:59:59Z", "characters.0.created"),
        ("characters.1.id", file["characters"][0]["id"], "characters"),
        ("plays.0.state.fighters.0.id", stranger, "plays.0.state"),
        ("plays.0.state.turn", 10**8, "plays.0"),
        ("events.0.kind", "roll\ndata: x", "events.0.kind"),
        ("events.0.undoes", file["events"][1]["id"], "events.0.undoes"),
        ("events.0.lines.0.attached", ["files", stranger], "events.0.lines.attached"),
        ("events.0.lines.0.readers", [table.outsider.id], "events.0.lines.readers"),
        ("rolls.0.character", stranger, "rolls.0.character"),
        ("rolls.2.result.question", {"x": 1}, "rolls.2.result"),
        ("rolls.0.result.marks", [], "rolls.0.result"),
        ("changes.0.row", stranger, "changes.0.row"),
        ("changes.0.path", ["campaign_id"], "changes.0.path"),
        ("changes.0.before", ["maybe"], "changes.0.before"),
        ("changes.0.before", deep, "changes.0"),
        ("changes.0", {**change, "path": ["owner_id"]}, "changes.0.before"),
    ]
    counts = lambda: [m._base_manager.count() for m in (Campaign, User, Character, Event, Roll)]  # noqa: E731
    before = counts()
    for path, value, field in faults:
        answer = table.gm.api.post("/api/v1/campaigns/import/", put(file, path, value), JSON)
        assert (answer.status_code, answer.json().get("field")) == (400, field), path
    for data in (json.dumps(file)[:-9], "", "[]", b"\xff\xfe\x00", '{"a":' * 5000):
        send(table.gm, "campaigns/import/", data or b" ", 400)
    assert counts() == before


def test_an_undo_into_a_damaged_past_is_refused(table, file):
    change = {**file["changes"][-1], "path": ["sheet", "faith", "x"], "before": [1], "after": []}
    copy = imported(table.gm, put(file, "changes.-1", change))
    edit = table.gm.get(f"{copy}events/?kind=sheet")["results"][0]
    assert "invalid" in table.gm.post(f"events/{edit['id']}/undo/", status=409)["detail"]


def test_a_deleted_account_comes_back_as_a_former_player(table):
    milya = table.character(table.player, "Milya")
    table.player.post(f"characters/{milya}/rolls/", {"traits": ["Wits"], "visibility": "gm"})
    table.gm.post(f"{table.path}chat/", {"text": "Psst", "whisper_to": table.other.id})
    table.gm.delete(f"{table.path}members/{table.other.id}/")
    for person in (table.player, table.other):
        person.post("me/delete/", {"confirm": person.name})
    file = json.loads(download(table.gm, table.path))
    assert [each["name"] for each in file["people"]].count("Former player") == 2
    (roll,) = table.gm.get(f"{imported(table.gm, file)}events/?kind=roll")["results"]
    assert roll["actor"] == "Former player"


@pytest.mark.parametrize("system", ["storyteller", "unknown", "challenges"])
def test_plain_dice_import_in_every_system(table):
    table.player.post(f"{table.path}rolls/typed/", {"text": "2d6", "faces": [3, 4]})
    copy = imported(table.gm, download(table.gm, table.path))
    assert table.gm.get(f"{copy}events/")["results"][0]["data"]["rolls"][0]["rating"] == 7


@pytest.mark.parametrize("system", ["storyteller", "unknown", "challenges"])
def test_what_is_as_long_or_as_large_as_play_allows_imports(table):
    gm, path, name, prose = table.gm, table.path, "é" * 200, "ß" * 50_000
    who = table.character(table.player, name, {"notes": prose})
    gm.post(f"characters/{who}/duplicate/")
    gm.patch(f"characters/{who}/", {"sheet": {"notes": ""}, "gm_notes": prose})
    foes = [{"name": name, "count": 11, "stat_block": {}}]
    gm.post(f"{path}encounters/", {"name": name, "party": True, "foes": foes, "hidden": False})
    scene = gm.post(f"{path}scenes/", {"title": name, "text": prose})["id"]
    table.player.post(f"scenes/{scene}/posts/", {"text": prose, "character": who})
    for text in ("100d1000", "1d6+9999", "1d6-9999", "100d10!", "1d6+999999999999", "100d2!"):
        rolled = gm.api.post(f"/api/v1/{path}rolls/typed/", {"text": text}, JSON)
        assert rolled.status_code in (201, 400)
    gm.patch(path, {"name": name, "archived": True})
    copy = imported(gm, download(gm, path))
    assert gm.get(copy)["archived"]
    assert [each["text"] for each in gm.get(f"{copy}events/")["results"]] == [
        each["text"] for each in table.events(gm)
    ]


def test_a_file_too_large_to_import_says_so_and_offers_one_without_undo_history(
    table, file, monkeypatch
):
    whole = table.gm.call("GET", f"{table.path}export/")
    assert "Tenfold-Warning" not in whole
    monkeypatch.setattr(exporting, "LARGEST_FILE", len(whole.content) - 1)
    warned = table.gm.call("GET", f"{table.path}export/")
    assert (warned.content, "at most" in warned["Tenfold-Warning"]) == (whole.content, True)
    assert 'href="?undo_history=false"' in table.gm.page(f"{table.url}export/")
    assert json.loads(table.gm.page(f"{table.url}export/?anyway=true")) == file

    smaller = table.gm.call("GET", warned["Link"][1:].partition(">")[0])
    assert "Tenfold-Warning" not in smaller
    copy = imported(table.gm, smaller.content)
    events = table.gm.get(f"{copy}events/")["results"]
    assert [each["text"] for each in events] == [each["text"] for each in table.events(table.gm)]
    assert not any(each["can_undo"] for each in events)
    fight = f"encounters/{table.gm.get(f'{copy}encounters/')['results'][0]['id']}/"
    before = table.gm.get(fight)
    assert "undo" not in before
    table.gm.post(f"events/{table.gm.post(f'{fight}actions/pass/')['undo']['event']}/undo/")
    assert table.gm.get(fight)["view"] == before["view"]


def last_patch(file):
    return max(place for place, each in enumerate(file["changes"]) if "patch" in each)


def test_a_patch_that_is_none_is_refused_on_import(table, file):
    def deflated(text):
        return base64.b64encode(zlib.compress(text)).decode()

    last = f"changes.{last_patch(file)}"
    faults = [
        (f"{last}.patch", "not base64"),
        (f"{last}.patch", deflated(b"{}")[:-4]),
        (f"{last}.patch", deflated(b'"text"')),
        (f"{last}.patch", deflated(b'["\\u0000"]')),
        (f"{last}.patch", deflated(b"[" + b" " * 20_000_000 + b"]")),
        (f"{last}.before", [{}]),
        (f"{last}.path", ["over"]),
    ]
    for path, value in faults:
        answer = send(table.gm, "campaigns/import/", put(file, path, value), 400)
        assert answer["field"].startswith(last), value


def test_an_undo_by_a_patch_that_makes_no_sense_is_refused_and_changes_nothing(table, file):
    stranger = table.character(table.other, "Not in the file")
    for patch in (
        {"fighters": {"0": {"id": [stranger]}}},
        {"fighters": {"9": {"tick": [1]}}},
        {"fighters": [2, [1, 0, []]]},
        {"turn": [10**8]},
        {"turn": ["soon"]},
        [None],
    ):
        place = last_patch(file)
        copy = imported(table.gm, put(file, f"changes.{place}.patch", patch))
        run = ProcedureRun.objects.filter(campaign=copy.split("/")[1])
        before, cast = run.get().state, table.gm.get(f"encounters/{run.get().id}/")["undo"]["event"]
        assert "damaged" in table.gm.post(f"events/{cast}/undo/", status=409)["detail"], patch
        assert run.get().state == before


def test_an_edit_of_a_long_note_undoes_after_import_with_its_links_renamed(table):
    milya, tom = (table.character(table.gm, name) for name in ("Milya", "Tom"))
    story = " ".join(f"Day {day} on the road." for day in range(2000))
    for link in (milya, milya[:20], tom):
        table.gm.patch(f"characters/{milya}/", {"sheet": {"notes": f"{link} {story} {link}"}})
    file = download(table.gm, table.path)
    assert len(file) < len(story) + 8_000
    copy = imported(table.gm, file)
    for edit in table.gm.get(f"{copy}events/")["results"][:2]:
        table.gm.post(f"events/{edit['id']}/undo/")
    new = table.gm.get(f"{copy}characters/")["results"][0]
    assert new["sheet"]["notes"] == f"{new['id']} {story} {new['id']}"


def test_only_an_import_may_be_larger_than_a_megabyte(table, file):
    padded = json.dumps(file).encode() + b" " * 2_000_000
    imported(table.gm, padded)
    table.gm.submit("/campaigns/import/", {"file": SimpleUploadedFile("c.json", padded)})
    assert Campaign.objects.count() == 3
    assert "1 MB" in send(table.gm, f"{table.path}characters/", padded, 413)["detail"]
    upload = {"file": SimpleUploadedFile("c.csv", padded)}
    table.gm.submit(f"{table.url}catalogue/supplied/", upload, status=413)
    claimed = {"Content-Length": str(100 * 1024 * 1024 + 1)}
    assert "100 MB" in send(table.gm, "campaigns/import/", b"{}", 413, claimed)["detail"]


def test_a_repeated_import_makes_one_campaign_and_a_limited_token_none(table, file):
    key = {"Idempotency-Key": "once"}
    first, second = (send(table.gm, "campaigns/import/", file, 201, key) for _ in range(2))
    assert first == second
    table.gm.api = Client(
        headers={
            "Authorization": f"Bearer {issue_token(table.gm.user, 'bot', only_campaign=uuid4())}"
        }
    )
    send(table.gm, "campaigns/import/", file, 403)
    assert Campaign.objects.count() == 2


def test_what_a_stopped_server_left_half_imported_is_swept_away(table, file):
    copy = Campaign.objects.filter(id=imported(table.outsider, file).split("/")[1])
    copy.get().members.all().delete()
    reseat(table.gm, imported(table.gm, file), table.player)
    assert not copy.exists()


def test_eight_clients_roll_25_times_each_during_an_import(transactional_db, monkeypatch):
    table = Table()
    table.player.post(f"{table.path}chat/", {"text": "Hello"})
    file = json.loads(download(table.gm, table.path))
    file["events"] = [{**file["events"][0], "id": str(uuid4())} for _ in range(4000)]
    players = [table.seat(f"Player {number}", "player") for number in range(8)]
    characters = [table.character(each, each.name) for each in players]
    begun, rolled = threading.Event(), threading.Event()
    store, fill = importing._store, importing._fill

    def storing(rows):
        store(rows)
        begun.set()

    def filling(*arguments):
        """The import stays open until the last roll, so one long lock could never pass."""
        fill(*arguments)
        assert rolled.wait(120)

    def closing(work, *arguments):
        try:
            return work(*arguments)
        finally:
            connection.close()

    def roll(player, character):
        assert begun.wait(60)
        for _ in range(25):
            player.post(f"characters/{character}/rolls/", {"traits": ["Wits"]})

    monkeypatch.setattr(importing, "_store", storing)
    monkeypatch.setattr(importing, "_fill", filling)
    key = {"Idempotency-Key": "long"}
    with ThreadPoolExecutor(9) as pool:
        copy = pool.submit(closing, send, table.gm, "campaigns/import/", file, 201, key)
        try:
            for each in [
                pool.submit(closing, roll, *pair) for pair in zip(players, characters, strict=True)
            ]:
                each.result()
            assert len(table.gm.get("campaigns/")["results"]) == 1
        finally:
            rolled.set()
    assert table.campaign.rolls.count() == 200
    assert Event.objects.filter(campaign=copy.result()["id"]).count() == 4000
