import re

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from campaigns.models import Campaign, Member
from scenes.posts import reading


def unread(week, person):
    scene = person.get(week.path)
    return scene["unread"], scene["unread_talk"]


def marked(page):
    return len(re.findall(r'class="post [\w ]*unread', page))


def test_a_program_marks_what_it_has_read(week):
    first, _ = week.post(week.otto), week.post(week.bea)
    week.otto.post(f"{week.path}talk/", {"text": "Hello"})
    week.post(week.pia)
    assert unread(week, week.pia) == (3, 1)
    week.pia.post(f"posts/{first['id']}/read/")
    assert [post["unread"] for post in week.posts(week.pia)] == [False, False, True, False]
    assert unread(week, week.pia) == (1, 1)


def test_unread_marks_outlast_a_live_update_but_not_a_second_visit(week):
    week.pia.page(week.url)
    week.post(week.otto)
    assert marked(week.pia.page(week.url)) == 1
    week.post(week.bea)
    refreshed = week.pia.browser.get(week.url, headers={"HX-Request": "true"})
    assert marked(refreshed.content.decode()) == 2
    assert marked(week.pia.page(week.url)) == 0


def test_a_long_scene_opens_at_the_first_unread_post_and_pages_on(week, monkeypatch):
    monkeypatch.setattr(reading, "PAGE", 3)
    week.pia.page(week.url)
    for number in range(5):
        week.post(week.otto, f"Step {number}")
    page = week.pia.page(week.url)
    assert re.findall(r"<p>Step (\d)", page) == ["0", "1", "2"]
    assert unread(week, week.pia) == (2, 0)
    later = re.search(r'id="later"[^>]*href="([^#]*)', page)[1]
    assert re.findall(r"<p>Step (\d)", week.pia.page(week.url + later))[-2:] == ["3", "4"]
    first = week.pia.get(f"{week.path}posts/?limit=4")
    assert [post["text"] for post in week.pia.get(first["next"])["results"]] == ["Step 3", "Step 4"]


def test_posts_that_were_jumped_over_stay_unread(week, monkeypatch):
    monkeypatch.setattr(reading, "PAGE", 3)
    week.pia.page(week.url)
    posts = [week.post(week.otto, f"Step {number}")["id"] for number in range(10)]
    assert "7 earlier posts are unread" in week.pia.page(f"{week.url}?at={posts[-1]}")
    assert unread(week, week.pia) == (7, 0)
    week.pia.page(f"{week.url}?at={posts[2]}")
    marks = [post["unread"] for post in week.posts(week.pia)[1:]]
    assert [step for step, mark in enumerate(marks) if mark] == [0, 1, 5, 6]
    assert marked(week.pia.page(week.url)) == 2
    refreshed = week.pia.browser.get(week.url, headers={"HX-Request": "true"}).text
    assert (re.findall(r"<p>Step (\d)", refreshed), marked(refreshed)) == (["0", "1", "2"], 2)
    week.pia.submit(f"/posts/{posts[5]}/read/")
    assert unread(week, week.pia) == (1, 0)


def test_the_inbox_counts_jumped_posts_for_someone_in_several_campaigns(week, monkeypatch):
    monkeypatch.setattr(reading, "PAGE", 3)
    for name in ("A first table", "Yet another table"):
        campaign = Campaign.objects.create(name=name, system_key="storyteller")
        Member.objects.create(campaign=campaign, user=week.pia.user, role="player")
    week.pia.page(week.url)
    posts = [week.post(week.otto, f"Step {number}")["id"] for number in range(5)]
    week.pia.page(f"{week.url}?at={posts[-1]}")
    assert "2 unread" in week.inbox(week.pia)[0]


@pytest.mark.parametrize(
    ("written", "sought"),
    [
        ("Тихо: Скрытность!", "СКРЫТНОСТЬ"),
        ("李明は剣術を使う", "剣術"),
        ("I get out the 🧰Repair kit", "kit 🧰repair"),
        ("Die Straße", "STRASSE"),
        ("100% (sure)", "%25 (sure"),
    ],
)
def test_search_finds_any_script_in_any_case(week, table, written, sought):
    post = week.post(week.otto, written)
    assert [(hit["id"], hit["snippet"]) for hit in week.search(week.pia, sought)] == [
        (post["id"], written)
    ]
    assert f"#post-{post['id']}" in week.pia.page(f"{table.url}search/?q={sought}")


def test_search_finds_chat_rolls_and_titles(week, table):
    week.gm.post(f"{table.path}chat/", {"text": "Bring <b>snacks</b>"})
    week.post(week.pia, roll={"typed": "dex # the ledge"})
    assert [hit["kind"] for hit in week.search(week.otto, "ledge")] == ["log"]
    assert "scene" in [hit["kind"] for hit in week.search(week.otto, "old mill")]
    assert "&lt;b&gt;<mark>snacks</mark>" in week.otto.page(f"{table.url}search/?q=Snacks")


def test_queries_grow_with_neither_posts_nor_scenes(week, table, server_rolls):
    server_rolls("1 " * 99)

    def play():
        post = week.post(week.pia, roll={"typed": "dex"}, plans=["Run"], asides=[{"text": "Psst"}])
        week.gm.post(f"plans/{post['plans'][0]['id']}/answer/", {"roll": {"typed": "dex"}})
        week.gm.post(f"posts/{post['id']}/supersede/", {"typed": "str"})
        week.post(week.gm, outcome=True, harm=[{"character": week.ids["Tom"], "levels": 1}])
        week.gm.post(f"{table.path}scenes/", {"title": "Elsewhere", "text": "Rain."})

    def count(person, url):
        for _ in range(2):  # The first visits move the bookmark.
            person.page(url)
        with CaptureQueriesContext(connection) as queries:
            person.page(url)
        return len(queries)

    def counts():
        urls = (week.url, "/", table.url, f"{table.url}scenes/", f"{table.url}search/?q=e")
        return [count(person, url) for person in (week.gm, week.pia) for url in urls]

    play()
    few = counts()
    for _ in range(3):
        play()
    assert counts() == few
