"""Nothing of an ambush reaches a player until it is sprung."""

import re
from uuid import uuid4

import pytest

from campaigns.models import Event
from rules.systems.registry import systems

NOISE = re.compile(r'name="(?:csrfmiddlewaretoken|csrf-token|_key)" \w+="[^"]*"|data-panel="\w+"')
NOTICE = {"storyteller": {}, "unknown": {}, "challenges": {"skill": "Lore", "difficulty": 9}}
SHEETS = {"storyteller": {}, "unknown": {}, "challenges": {"skills": {"Lore": 3}}}


def lay(table, **fields):
    foes = [{"name": next(iter(table.campaign.system.starters)), "count": 2}]
    body = {"party": True, "foes": foes, "hidden": False, "ambush": True, **fields}
    return f"encounters/{table.gm.post(f'{table.path}encounters/', body)['id']}/"


def all_that_shows(table, person, hero):
    paths = ("", "events/", "encounters/", "characters/", "search/?q=ambush")
    answers = [person.call("GET", f"{table.path}{each}") for each in paths]
    answers += [person.call("GET", each) for each in ("inbox/", f"characters/{hero}/")]
    export = person.get(f"{table.path}export/")
    pages = ("/", table.url, f"{table.url}fight/", f"{table.url}fights/", f"/characters/{hero}/")
    return [
        [(each.json(), each.get("ETag")) for each in answers],
        {name: part for name, part in export.items() if isinstance(part, list)},
        *(NOISE.sub("", person.page(url)) for url in pages),
    ]


@pytest.mark.parametrize("system", systems())
def test_players_see_the_same_with_an_ambush_laid_and_then_see_it_sprung(table, system):
    gm, player = table.gm, table.player
    hero = table.character(player, "Milya", SHEETS[system])
    before, last = all_that_shows(table, player, hero), Event.objects.latest("number").number
    path = lay(table)
    first, second = gm.get(path)["hidden"]
    gm.post(f"{path}combatants/", {"foes": [{"name": "Spy", "stat_block": {}}], "hidden": True})
    gm.post(f"{path}actions/set_side/", {"character": hero, "side": "neutral"})
    table.undo()
    gm.post(f"{path}actions/notice/", NOTICE[system])
    gm.post(f"{path}actions/{table.campaign.system.encounter.leaving.name}/", {"character": first})
    gm.post(f"{path}reveal/", status=409)
    page = gm.page(f"/{path}")
    assert "Spring the ambush" in page
    assert "where the players read it" in page
    assert all_that_shows(table, player, hero) == before
    # Streams, webhooks and notifications go by these.
    since = Event.objects.filter(number__gt=last)
    assert {(each.public, each.refreshes_players) for each in since} == {(False, False)}

    sprung = gm.post(f"{path}actions/spring/", {"surprised": [hero]})
    assert (sprung["ambush"], len(sprung["hidden"])) == (False, 1)
    name = player.get(f"characters/{second}/")["name"]
    assert name == next(iter(table.campaign.system.starters))
    assert table.events(player)[0]["text"].splitlines()[1:] == [
        f"{name} appears.",
        "Milya is surprised.",
    ]
    assert "surprised" in player.page(f"{table.url}fight/")
    assert not {"strike", "challenge", "declare"} & set(player.get(path)["actions"])
    table.undo()
    player.get(path, status=404)


def test_each_refusal_is_that_for_a_fight_that_does_not_exist(table):
    table.character(table.player, "Milya")
    requests = [
        ("GET", "", None),
        *(("POST", f"actions/{each}/", {}) for each in ("pass", "spring", "attack", "nonsense")),
        ("POST", "odds/attack/", {"bogus": 1}),
        ("POST", "combatants/", {"party": True}),
        ("POST", "reveal/", {}),
        ("POST", "keep/", {"characters": [str(uuid4())]}),
    ]

    def refusals(path):
        api = [table.player.call(how, path + to, body, 404).json() for how, to, body in requests]
        forms = ("moves/attack/", "add/")
        return api, [table.player.submit(f"/{path}{to}", {"x": 1}, 404).json() for to in forms]

    assert refusals(lay(table)) == refusals(f"encounters/{uuid4()}/")


def test_an_ambush_takes_no_fights_number_and_one_that_is_called_off_never_was(table):
    table.character(table.player, "Milya")
    path = lay(table)
    assert table.gm.post(f"{table.path}encounters/", {"party": True})["name"] == "Fight 1"
    off = table.gm.submit(f"/{path}moves/end/")
    assert off["HX-Redirect"] == f"{table.url}fights/"
    assert len(table.gm.get(f"{table.path}encounters/")["results"]) == 1
    assert "called off" not in table.log(table.player)
    assert table.events(table.gm)[0]["text"] == "The ambush is called off."
    table.undo()
    assert table.gm.get(path)["ambush"]


def test_a_players_own_changes_do_not_touch_an_ambush_and_it_catches_up_when_sprung(table):
    milya, _ = (table.character(table.player, name) for name in ("Milya", "Tom"))
    path = lay(table, surprised="party")
    table.player.delete(f"characters/{milya}/")
    assert table.events(table.player, f"encounter={path.split('/')[1]}") == []
    table.gm.post(f"{path}actions/spring/")
    assert table.log(table.player).endswith("Tom is surprised.")


def test_foes_stay_hidden_after_the_spring_if_they_were_to_be_hidden(table):
    table.character(table.player, "Milya")
    path = lay(table, hidden=True)
    assert len(table.gm.post(f"{path}actions/spring/")["hidden"]) == 2


def test_the_form_prepares_an_ambush_with_its_sides(table):
    milya, guard = (table.character(table.gm, n, npc=n == "Guard") for n in ("Milya", "Guard"))
    form = {"name": "Later", "characters[]": [milya, guard], f"_side_{guard}": "party"}
    form |= {"_foes": ["Goblin", "Wolf"], "_side_Wolf": "neutral", "_later": "true"}
    table.gm.submit(f"{table.url}fights/new/", form | {"ambush": "true", "surprised": "party"})
    (ready,) = table.gm.get(f"{table.path}prepared/")["results"]
    assert ready["summary"] == "Milya, Guard (ally), 1 × Goblin, 1 × Wolf (neutral)"
    fight = table.gm.post(f"prepared/{ready['id']}/start/")
    rows = {
        row["name"]: (row["side"], row["surprised"]) for row in fight["view"]["rungs"][0]["rows"]
    }
    assert rows == {
        "Milya": ("party", True),
        "Guard": ("party", True),
        "Goblin": ("foes", False),
        "Wolf": ("neutral", False),
    }
    assert table.gm.post(f"encounters/{fight['id']}/actions/spring/")["hidden"] == []
    stranger = {"party": True, "sides": {guard: "party"}}
    assert table.gm.post(f"{table.path}encounters/", stranger, status=400)["field"] == "sides"


def test_a_fight_prepared_before_anyone_has_joined_is_for_the_party_that_comes(table):
    table.gm.submit(f"{table.url}fights/new/", {"name": "Later", "_foes": "Wolf", "_later": "true"})
    table.character(table.player, "Milya")
    (ready,) = table.gm.get(f"{table.path}prepared/")["results"]
    fight = table.gm.post(f"prepared/{ready['id']}/start/")
    assert {row["name"] for row in fight["view"]["rungs"][0]["rows"]} == {"Milya", "Wolf"}
