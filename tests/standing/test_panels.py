"""Open pages follow play, and are sent no more than what changed for them."""

import re

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from campaigns import snapshots
from tests.cast import Table
from tests.standing.pages import OpenPage, live_pages
from tests.standing.random_campaigns import OWN_WAYS, RandomPlay
from tests.standing.world import World

FOES = [{"name": "Goblin", "count": 2, "stat_block": {}}]
pytestmark = pytest.mark.slow
in_every_system = pytest.mark.parametrize("system", OWN_WAYS)


@pytest.fixture
def table(transactional_db, system, monkeypatch):
    """Outside a transaction, as only then do requests share their rows, which here never expire."""
    monkeypatch.setattr(snapshots, "_snapshots", {})
    return Table(system)


@in_every_system
def test_a_page_that_followed_random_moves_equals_a_fresh_load(table):
    play, pages, updated = RandomPlay(table, seed=3), {}, set()
    character = table.character(table.player, "Ann", play.ways["sheet"])
    table.gm.post(f"{table.path}encounters/", {"party": True, "foes": FOES})
    table.gm.post(f"{table.path}calls/", {"characters": [character], **play.ways["call"]})
    scene = table.gm.post(f"{table.path}scenes/", {"title": "The bridge", "text": "Fog."})["id"]
    for kind, url in live_pages(table, character).items():
        pages[kind] = [OpenPage(person, url) for person in (table.gm, table.player)]
    table.other.post(f"scenes/{scene}/posts/", {"text": "I wait."})
    for number in range(1, 25):
        answer = play.move()
        # Scenes first, as reading one changes what other pages count as unread.
        for kind in sorted(pages, key=lambda kind: kind != "scenes"):
            for page in (each for each in pages[kind] if each.html):
                page.follow()
                differences = page.differences(uncached=number % 12 == 0)
                assert differences == [], (number, answer.wsgi_request.path, kind)
                updated |= {kind} if page.received else set()
    assert updated == {"table", "sheet", "tab", "encounters", "calls", "scenes"}


@in_every_system
def test_an_update_holds_what_a_first_load_does_and_no_more(table):
    """So what the secrets and route suites show of a page holds for its updates."""
    world = World(table)
    for url in live_pages(table, world.milya).values():
        for person in (table.gm, table.player, table.other, table.spectator, table.outsider):
            if (status := person.browser.get(url).status_code) != 200:
                assert person.browser.get(url, headers={"Panels": "none"}).status_code == status
                continue
            person.page(url)  # What was unread is now read.
            page = OpenPage(person, url)
            assert page.catch_up() == []
            # Versions that only the GM has, or none at all, give the viewer's own whole page.
            for known in ("none", OpenPage(table.gm, url).headers["Panels"]):
                text = person.browser.get(url, headers={"Panels": known}).text
                role = next(name for name, each in vars(table).items() if each is person)
                told = {secret for secret in world.secrets if secret in text}
                assert {each for each in told if role not in world.secrets[each]} == set()
            page.take(person.browser.get(url, headers=page.headers | {"Panels": "none"}))
            assert page.differences() == []


def test_a_move_is_answered_with_no_page_that_its_maker_may_not_read(table):
    world, page = World(table), OpenPage(table.player, table.url)
    elsewhere = table.outsider.post("campaigns/", {"name": "Else", "system": "unknown"})["id"]
    for url in (
        f"/characters/{world.spy}/",
        f"/campaigns/{elsewhere}/",
        f"/api/v1/{table.path}",
        "/nowhere",
    ):
        headers = page.headers | {"HX-Current-URL": url}
        answer = table.player.browser.post(f"{table.url}say/", {"text": "Hi"}, headers=headers)
        assert (answer.status_code, answer.text) == (204, "")


def test_the_log_grows_by_a_card_and_redraws_only_one_that_changed(table):
    said = [table.gm.post(f"{table.path}chat/", {"text": text})["id"] for text in "abc"]
    page = OpenPage(table.gm, table.url)
    received = page.submit(f"{table.url}say/", {"text": "d"})
    assert received == ["cards", f"card-{table.events(table.gm)[0]['id']}-0"]
    table.gm.post(f"events/{said[1]}/redact/")
    redaction = table.events(table.gm)[0]["id"]
    assert page.catch_up() == ["cards", f"card-{redaction}-0", f"card-{said[1]}-0"]


def test_a_scene_grows_by_a_post_and_redraws_only_one_that_changed(table):
    table.character(table.other, "Tom")
    scene = table.gm.post(f"{table.path}scenes/", {"title": "The ford", "text": "Rain."})["id"]
    posts = [table.other.post(f"scenes/{scene}/posts/", {"text": text})["id"] for text in "abc"]
    table.player.page(f"/scenes/{scene}/")
    page = OpenPage(table.player, f"/scenes/{scene}/")

    def posts_received():
        return [each.removeprefix("post-") for each in page.catch_up() if each.startswith("post-")]

    new = table.other.post(f"scenes/{scene}/posts/", {"text": "d"})["id"]
    assert posts_received() == [new]
    table.other.patch(f"posts/{posts[1]}/", {"text": "B"})
    assert posts_received() == [posts[1]]


def test_players_who_see_the_same_card_share_its_rendering(table):
    table.gm.post(f"{table.path}chat/", {"text": "Rain."})
    drawn = [
        [each.name for each in person.browser.get(table.url).templates]
        for person in (table.player, table.other)
    ]
    assert ["campaigns/log/card.html" in names for names in drawn] == [True, False]


# A panel is given plain values, so it can make no query. These are its page's, after a move.
CEILINGS = {"table": 28, "sheet": 16, "tab": 17, "encounters": 19, "calls": 7, "scenes": 23}
SHARING = {"table": 16, "sheet": 12, "tab": 10, "encounters": 10, "calls": 5, "scenes": 20}


@in_every_system
def test_an_update_keeps_under_its_ceiling_of_queries(table):
    world, over = World(table), {}
    for kind, url in live_pages(table, world.milya).items():
        pages = [OpenPage(each, url) for each in (table.gm, table.player, table.player)]
        world.roll(table.player, world.milya)
        for page, ceilings in zip(pages, (CEILINGS, CEILINGS, SHARING), strict=True):
            with CaptureQueriesContext(connection) as queries:
                page.catch_up()
            count = sum(bool(re.match("SELECT|INSERT|UPDATE", each["sql"])) for each in queries)
            if count > ceilings[kind]:
                over[kind] = count
    assert not over, str(over)
