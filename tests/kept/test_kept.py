"""Files as Tenfold has written them, most from the demo. They are never remade."""

import gzip
import json
import re
from pathlib import Path

import pytest

from campaigns.log.writing import CampaignWrite
from characters.models import ProcedureRun
from tests.campaigns.pictures.files import archive, unzipped
from tests.config.hosting.host import Host
from tests.rules.dice.scripted import SeededDice
from tests.transfer.files import ANY_ID, download, imported, send
from tests.transfer.test_journal import bring, pages

KEPT = Path(__file__).parent


def holds(new, old):
    """Whether `new` has all that `old` has. A later version may add fields."""
    if isinstance(old, dict):
        return all(key in new and holds(new[key], value) for key, value in old.items())
    return new == old


def sizes_of(file):
    return {name: len(rows) for name, rows in file.items() if isinstance(rows, list)}


def without_ids(value):
    return json.loads(ANY_ID.sub("", json.dumps(value)))


@pytest.mark.parametrize("file", sorted(KEPT.glob("campaign-*.json")), ids=lambda file: file.stem)
def test_a_kept_campaign_imports_whole_and_its_fight_undoes_to_its_start(table, file):
    gm, old = table.outsider, json.loads(file.read_bytes())
    path = imported(gm, file.read_bytes())
    new = json.loads(download(gm, path))
    sizes = sizes_of(old) | {"pictures": 0, "embeds": 0}  # They travel only in an archive.
    people = {each["id"] for each in old["people"]} | {each["actor"] for each in old["events"]}
    sizes["people"] = len(people) + 1  # With the importer.
    assert {name: len(new[name]) for name in sizes} == sizes
    for now, then in zip(new["characters"], old["characters"], strict=True):
        assert now["name"] == then["name"]
        assert holds(now["sheet"], then["sheet"])
    assert [each["text"] for each in new["posts"]] == [each["text"] for each in old["posts"]]

    fight = f"encounters/{gm.get(f'{path}encounters/')['results'][0]['id']}/"
    for page in (path, fight, f"{path}scenes/"):
        assert old["campaign"]["name"].split()[-1] in gm.page(f"/{page}")
    run = ProcedureRun.objects.filter(id=fight.split("/")[1])
    kept_state, ending = run.get().state, "end" if gm.get(fight)["kind"] == "ladder" else "close"
    gm.post(f"events/{gm.post(f'{fight}actions/{ending}/')['event']}/undo/")
    assert run.get().state == kept_state

    assert "undo" in gm.get(fight)
    while back := gm.get(fight).get("undo"):
        gm.post(f"events/{back['event']}/undo/")
    assert run.get().state != kept_state


def test_a_fight_kept_in_mid_turn_plays_on_with_groups_and_sides_and_undoes(table, monkeypatch):
    monkeypatch.setattr(CampaignWrite, "dice", SeededDice(1))
    gm = table.gm
    path = imported(gm, (KEPT / "campaign-1-storyteller.json").read_bytes())
    fight = f"encounters/{gm.get(f'{path}encounters/')['results'][0]['id']}/"
    run, seen = ProcedureRun.objects.filter(id=fight.split("/")[1]), gm.get(fight)
    kept_state, turn, made = run.get().state, seen["view"]["turn"], []
    assert seen["view"]["phase"] == "ticks"
    action, body = "set_side", {"character": seen["hidden"][0], "side": "neutral"}
    while seen["view"]["turn"] < turn + 2:
        seen = gm.post(f"{fight}actions/{action}/", body)
        made.append((action, seen["event"]))
        if prompt := seen["view"]["prompt"]:
            action, body = prompt["answers"][-1]["action"], prompt["answers"][-1]["fields"]
        elif move := seen["view"]["move"]:
            action, body = "group_attack" if move["name"].startswith("Goblin") else "pass", {}
        else:
            action, body = "initiative", {}
    assert "group_attack" in dict(made)
    gm.post(f"{path}undo/", {"events": [event for _, event in reversed(made)]})
    assert run.get().state == kept_state


def test_a_kept_note_undoes_from_its_patch(table):
    path = imported(table.gm, (KEPT / "campaign-1-patches.json").read_bytes())
    milya = f"characters/{table.gm.get(f'{path}characters/')['results'][0]['id']}/"
    notes = table.gm.get(milya)["gm_notes"]
    edit = table.gm.get(f"{path}events/?kind=sheet")["results"][0]
    table.gm.post(f"events/{edit['id']}/undo/")
    assert f"The ferryman lies. {table.gm.get(milya)['gm_notes']}" == notes


def test_a_kept_character_imports_whole(table):
    file = (KEPT / "character-1.json").read_bytes()
    (made,) = send(table.gm, f"{table.path}characters/import/", file, 201)["characters"]
    assert holds(made["sheet"], json.loads(file)["sheet"])
    assert table.gm.get(f"characters/{made['id']}/experience/")["balance"] == 6


@pytest.mark.only_on("sqlite")
@pytest.mark.parametrize("file", sorted(KEPT.glob("backup-*.gz")), ids=lambda file: file.stem)
def test_a_kept_backup_is_restored_upgraded_and_served(tmp_path, file):
    (tmp_path / "backup").write_bytes(gzip.decompress(file.read_bytes()))
    host = Host(tmp_path)
    host.run("restore", "backup")
    with host.serving("--demo") as server:
        server.client.get(server.links("demo")[0], follow_redirects=True)
        home = server.client.get("/").text
        fights = re.findall(r'href="(/campaigns/[0-9a-f-]{36}/)"', home)
        pages = [server.client.get(f"{each}fight/").raise_for_status().text for each in set(fights)]
    assert len(pages) == 3
    assert any("Milya's move" in page and "Assassin" in page for page in pages)


def test_a_kept_archive_imports_with_its_pictures_template_journal_and_open_calls(table):
    gm, file = table.outsider, (KEPT / "archive-1.zip").read_bytes()
    path = imported(gm, file)
    then, now = unzipped(file), unzipped(archive(gm, path))
    old, new = (json.loads(each.pop("campaign.json")) for each in (then, now))
    assert sorted(now.values()) == sorted(then.values())
    assert sizes_of(new) == sizes_of(old) | {"people": len(old["people"]) + 1}
    assert holds(new["campaign"]["sheet_template"], old["campaign"]["sheet_template"])
    for section, field in (("characters", "sheet"), ("pages", "title"), ("posts", "text")):
        for ours, theirs in zip(new[section], old[section], strict=True):
            assert holds(without_ids(ours[field]), without_ids(theirs[field]))
    assert "The antidote" in gm.page(f"/{path}")
    for _ in range(2):
        assert gm.post(f"events/{gm.get(f'{path}events/')['results'][0]['id']}/undo/")["undoes"]


def test_a_kept_template_takes_a_kept_character_with_its_own_traits(table):
    template, character = (
        json.loads((KEPT / name).read_bytes())
        for name in ("template-1.json", "character-1-template.json")
    )
    loaded = table.gm.post(f"{table.path}template/import/", template)["template"]
    assert holds(loaded, template["template"])
    (made,) = send(table.gm, f"{table.path}characters/import/", character, 201)["characters"]
    assert holds(made["sheet"], character["sheet"])
    assert made["sheet"]["traits"] == {"auspex": 2}


def test_a_kept_journal_comes_in_with_its_pictures(table):
    report = bring(table.gm, table.path, (KEPT / "journal-1.zip").read_bytes())
    assert (report["pictures"], report["left_out"]) == (2, [])
    here = pages(table.gm, table.path)
    assert (len(here), "Places/The ferry house" in here) == (6, True)
