"""Scenes that the GM writes ahead."""

import pytest

from campaigns.live.updates import Update, updates_for
from tests.campaigns.live.listening import listening
from tests.notify.receivers import receiving, run_jobs
from tests.standing.test_secrets import AFRESH

SEQUEL = {"title": "The sequel", "text": "The miller is back, @Tom."}


@pytest.fixture
def drafts(table):
    return f"{table.path}scene-drafts/"


def test_players_find_no_trace_of_one(week, table, drafts, settings):
    def read():
        paths = ("scenes/", "search/?q=sequel", "events/", "export/", "events/export/")
        pages = ("/", table.url, f"{table.url}scenes/")
        return [
            *(week.otto.call("GET", f"{table.path}{each}").text for each in paths),
            *(AFRESH.sub("", week.otto.page(each)) for each in pages),
            week.inbox(week.otto),
        ]

    with receiving(settings) as receiver:
        week.gm.post(f"{table.path}webhooks/", {"url": receiver.url, "sends": "everything"})
        run_jobs()
        receiver.calls.clear()
        before, stream = read(), listening(week.otto.browser, f"{table.url}live/")
        asides = [{"text": "You saw him.", "to": week.otto.id}]
        draft = f"scene-drafts/{week.gm.post(drafts, SEQUEL | {'asides': asides})['id']}/"
        week.gm.patch(draft, {"title": "The second sequel"})
        week.otto.get(draft, status=404)
        assert read() == before
        week.gm.delete(draft)
        table.undo()
        run_jobs()
        assert (read(), updates_for([stream]), receiver.calls) == (before, {stream: Update()}, [])


def test_it_opens_as_it_was_last_written_and_an_undo_brings_it_back(week, table, drafts):
    asides = [{"text": "You saw him.", "to": week.otto.id}, {"text": "He lies.", "to": None}]
    draft = week.gm.post(drafts, SEQUEL | {"asides": asides, "elsewhere": [week.ids["Ann"]]})
    table.gm.delete(f"characters/{week.ids['Ann']}/")
    scene = week.gm.post(f"scene-drafts/{draft['id']}/open/", {"title": "The return"})
    posts = week.otto.get(f"scenes/{scene['id']}/posts/")["results"]
    assert [each["text"] for each in posts] == [SEQUEL["text"], "You saw him."]
    assert "Greta mentions you in The return" in week.inbox(week.otto)
    assert "sequel" not in table.log(week.otto)
    week.gm.post(f"scene-drafts/{draft['id']}/open/", status=404)
    table.undo()
    assert week.gm.get(drafts)["results"] == [draft]


def test_its_form_keeps_every_aside_and_adds_one(week, table, drafts):
    asides = [{"text": "One", "to": week.otto.id}, {"text": "Two", "to": week.pia.id}]
    url = f"/scene-drafts/{week.gm.post(drafts, SEQUEL | {'asides': asides})['id']}/"
    page = week.gm.page(url)
    assert all(f'{each["to"]}" selected' in page and f">{each['text']}<" in page for each in asides)
    form = {"_aside_text2": "Two", "_aside_to2": week.pia.id, "_aside_text": "Three"}
    week.gm.submit(f"{url}save/", SEQUEL | form)
    assert week.gm.get(url[1:])["asides"] == [asides[1], {"text": "Three", "to": None}]
