import json
import os
import re
import subprocess

from campaigns.models import Event


def blocks(text, language):
    return re.findall(rf"```{language}\n(.*?)```", text, re.DOTALL)


def test_the_guides_commands_run_and_answer_as_it_says(table, server, root):
    guide = (root / "docs/api.md").read_text()
    script = "\n".join(blocks(guide, "sh")).replace("curl ", "curl --noproxy '*' -w '\\n' ")
    env = {**os.environ, "API": f"{server.url}/api/v1", "TOKEN": table.outsider.token}
    run = subprocess.run(["bash", "-ec", script], env=env, capture_output=True, text=True)
    assert run.returncode == 0, run.stdout + run.stderr

    lines = run.stdout.splitlines()
    me, roll, hurt, undo, score, fight = (json.loads(x) for x in lines if x.startswith("{"))
    (shown,) = map(json.loads, blocks(guide, "json"))
    assert {name: roll[name] for name in shown} == shown
    assert (me["name"], hurt["sheet"]["wounds"], undo["kind"]) == ("Xan", 2, "undo")
    assert (score["successes"], fight["view"]["turn"] >= 1) == (3, True)
    log = Event.objects.filter(campaign=fight["campaign"]).order_by("number")
    assert [x for x in lines if x.startswith("id:")] == [f"id: {event.id}" for event in log]


def test_any_origin_may_use_a_token_and_none_may_use_a_cookie(table, client):
    asking = {"Origin": "https://tool.example", "Access-Control-Request-Method": "PATCH"}
    allowed = client.options("/api/v1/me/", headers=asking)
    assert allowed["Access-Control-Allow-Origin"] == "*"
    assert "authorization" in allowed["Access-Control-Allow-Headers"]
    assert "Access-Control-Allow-Credentials" not in allowed
    assert table.player.browser.get("/api/v1/me/").status_code == 401
    assert "Access-Control-Allow-Origin" not in table.player.browser.get("/", headers=asking)


def test_the_apis_page_has_a_line_for_each_group_and_odds_make_no_move(root):
    document = json.loads((root / "docs/openapi.json").read_text())
    paths = document["paths"]
    used = {tag for path in paths.values() for each in path.values() for tag in each["tags"]}
    assert {group["name"] for group in document["tags"]} == used
    odds = [paths[path]["post"] for path in paths if "_id}/odds/" in path]
    assert {"Nothing is rolled" in each["description"] for each in odds} == {True}
