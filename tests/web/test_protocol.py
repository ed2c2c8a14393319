"""What every route does alike: slashes, keys and read-only tokens."""

import re
from datetime import timedelta

import pytest
from django.db.models import F

from accounts.tokens import issue_token
from web.models import Answer


@pytest.mark.parametrize("method", ["POST", "PATCH", "DELETE"])
def test_a_write_without_its_last_slash_is_sent_on_with_its_method(table, method):
    path = f"/api/v1/{table.path}"
    assert table.gm.call(method, path[:-1], {}, status=308)["Location"] == path
    table.gm.call("GET", path[:-1], status=301)


def test_so_is_a_write_that_should_have_used_https(table, settings):
    settings.SECURE_SSL_REDIRECT = True
    answer = table.gm.call("POST", f"{table.path}chat/", {"text": "Hi"}, status=308)
    assert answer["Location"].startswith("https://")


def test_a_key_answers_for_a_day_and_then_acts_and_answers_anew(table):
    def say(text="Hi", after=timedelta()):
        Answer.objects.update(at=F("at") - after)
        keyed = {"Idempotency-Key": "1"}
        return table.gm.post(f"{table.path}chat/", {"text": text}, headers=keyed)["id"]

    first = say()
    assert say(after=timedelta(hours=23)) == first
    second = say(after=timedelta(hours=2))
    assert second != first
    assert say(after=timedelta(hours=23)) == second
    assert say("Bye") not in (first, second)
    assert len(table.events(table.gm)) == 3


def test_a_read_only_token_may_make_every_preview_and_no_other_post(table):
    paths = table.gm.get("schema/")["paths"]
    table.gm.token = issue_token(table.gm.user, "Overlay", read_only=True)
    del table.gm.api
    let_in, harmless = set(), set()
    for path in (path for path, methods in paths.items() if "post" in methods):
        url = re.sub(r"\{\w+\}", table.id, path)
        if table.gm.api.post(url, {}, content_type="application/json").status_code != 403:
            let_in.add(path)
        if re.search("/(preview|odds|score|forecast)/", path):
            harmless.add(path)
    assert let_in == harmless
    hero = table.character(table.player, "Milya")
    preview = table.gm.post(f"characters/{hero}/rolls/preview/", {"traits": ["Wits"]}, status=200)
    assert preview["pool"]
