"""A fight that is started from a post, and its scene."""

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from tests.transfer.files import download


@pytest.fixture
def orc(table):
    return table.character(table.gm, "Orc", npc=True, hidden=False)


def fight(week, *foes, **terms):
    lineup = {"name": "The wheel", "characters": [week.ids["Milya"], *foes], **terms}
    post = week.post(week.gm, "It lurches out.")
    started = week.gm.post(f"posts/{post['id']}/encounters/", lineup)
    return post, f"encounters/{started['id']}/"


def asked_to_post(week, person):
    return "waiting on you" in person.page(week.url), any(
        "post as" in x for x in week.inbox(person)
    )


def test_those_in_it_are_not_asked_to_post_until_it_is_over(week, orc):
    _, path = fight(week, orc)
    assert asked_to_post(week, week.pia) == (False, False)
    assert asked_to_post(week, week.otto) == (True, True)
    assert "Round 1 · fight under way" in week.pia.page(week.url)
    scene = week.pia.get(week.path)
    assert (scene["waiting_on_you"], scene["expected"], len(scene["fights"])) == (True, 4, 1)
    week.gm.post(f"{path}actions/end/")
    assert asked_to_post(week, week.pia) == (True, True)


def test_an_ambush_holds_nothing_up(week, table):
    fight(week, table.character(week.gm, "Spy", npc=True, hidden=True), ambush=True)
    assert asked_to_post(week, week.pia) == (True, True)
    assert week.pia.get(week.path)["fights"] == []


def test_its_page_leads_back_to_a_post_that_the_viewer_reads(week, orc):
    post, path = fight(week, orc)
    assert f"{week.url}?at={post['id']}" in week.pia.page(f"/{path}")
    week.gm.post(f"events/{post['event']}/redact/")
    assert week.url not in week.pia.page(f"/{path}")
    assert asked_to_post(week, week.pia) == (False, False)


def test_a_posts_form_lays_an_ambush_that_holds_the_scene_up_once_sprung(week, orc):
    post = week.post(week.gm, "A twig snaps.")["id"]
    assert "Lay the ambush" in week.gm.page(f"/posts/{post}/tool/?tool=fight")
    lineup = {"characters[]": [week.ids["Milya"], orc], "ambush": "true", "surprised": "party"}
    week.gm.submit(f"/posts/{post}/fight/", lineup)
    assert week.posts(week.pia)[-1]["encounters"] == []
    week.gm.post(f"encounters/{week.posts(week.gm)[-1]['encounters'][0]['id']}/actions/spring/")
    assert asked_to_post(week, week.pia) == (False, False)


def test_the_story_tells_how_it_ended_without_its_hidden_foes(week, table, orc):
    spy = table.character(week.gm, "Spy", npc=True, hidden=True)
    _, path = fight(week, orc, spy)
    for foe in (orc, spy):
        week.gm.patch(f"characters/{foe}/", {"sheet": {"wounds": 7}})
    week.gm.post(f"{path}actions/end/")
    result = f"{week.pia.get(path)['summary']['text']} Down: Orc."
    assert result.startswith("The party won")
    assert result in week.pia.page(week.url)
    assert result in download(week.pia, week.path).decode()


def test_a_scenes_queries_do_not_grow_with_its_fights(week, orc):
    def grown():
        week.gm.post(f"{fight(week, orc)[1]}actions/end/")
        week.otto.page(week.url)
        with CaptureQueriesContext(connection) as queries:
            week.otto.page(week.url)
        return len(queries)

    assert grown() == grown()


def test_a_posts_line_up_ticks_only_who_is_in_the_scene_and_has_a_forecast(week):
    week.gm.patch(week.path, {"elsewhere": [week.ids["Tom"]]})
    form = week.gm.page(f"/posts/{week.post(week.gm)['id']}/tool/?tool=fight")
    ticked = [f'value="{week.ids[name]}" checked' in form for name in ("Milya", "Tom")]
    assert (ticked, 'id="forecast"' in form) == ([True, False], True)
