"""Discord's own rules. A receiver on this machine stands for it."""

import pytest

from notify.models import Webhook
from notify.webhooks import discord
from tests.notify.receivers import refusal, run_jobs


def descriptions(call):
    return [each["description"] for each in call.json["embeds"]]


@pytest.mark.parametrize(
    ("pasted", "called"),
    [
        ("discord.com/api/webhooks/1/a", "discord.com/api/v10/webhooks/1/a?wait=true"),
        (
            "ptb.discord.com/api/v6/webhooks/1/a?thread_id=7",
            "ptb.discord.com/api/v10/webhooks/1/a?thread_id=7&wait=true",
        ),
        ("relay.example/api/webhooks/1/a", "relay.example/api/webhooks/1/a?wait=true"),
    ],
)
def test_a_request_for_discord_names_the_version_that_counts_in_seconds(pasted, called):
    assert discord.request_for(Webhook(url=f"https://{pasted}"), {}).url == f"https://{called}"


@pytest.mark.parametrize(
    ("site", "linked"), [("https://table.example", True), ("http://nas:8000", False), ("", False)]
)
def test_an_embed_links_only_to_a_host_with_a_dot(
    table, receiver, hook, say, settings, site, linked
):
    hook(format="discord")
    settings.PUBLIC_URL = site
    say("One")
    run_jobs()
    author = receiver.calls[0].json["embeds"][0]["author"]
    assert author.get("url") == (site + table.url if linked else None)


@pytest.mark.parametrize(
    ("typed", "sent"),
    [
        ("_see_ https://a.example/b_c~d*e", r"\_see\_ https://a.example/b_c~d*e"),
        ("<https://a.example/b_c> <@1>", r"<https://a.example/b_c> \<@1\>"),
        ("[map](http://a.example/b_c)", r"\[map\](http://a.example/b_c)"),
        ("https://a.example/b_c\n# d", "https://a.example/b_c\n\\# d"),
    ],
)
def test_links_stay_whole(typed, sent):
    assert discord.escaped(typed) == sent


def test_of_a_refused_message_only_the_event_at_fault_fails(table, receiver, hook, say):
    path = hook(format="discord")
    blocked = refusal(400, {"code": 200000, "message": "SECRET"})
    receiver.answers = [blocked, 204, blocked]
    for text in ("One", "Rude", "Three"):
        say(text)
    run_jobs()
    assert list(map(descriptions, receiver.calls[1:])) == [["One"], ["Rude"], ["Three"]]
    three, rude, one = table.gm.get(path)["results"]
    assert [each["state"] for each in (one, rude, three)] == ["delivered", "failed", "delivered"]
    assert "AutoMod" in rude["result"]
    assert "SECRET" not in rude["result"]
    say("Four")
    say("Five")
    run_jobs()
    assert descriptions(receiver.calls[-1]) == ["Four", "Five"]


@pytest.mark.parametrize(
    ("status", "code", "cause"),
    [(401, 50027, "token"), (401, 0, "401"), (404, 10015, "deleted"), (400, 220001, "thread_id")],
)
def test_what_would_refuse_every_message_stops_the_webhook_with_its_cause(
    table, receiver, hook, say, status, code, cause
):
    path = hook(format="discord")
    receiver.answers = [refusal(status, {"code": code})]
    say("One")
    say("Two")
    run_jobs()
    assert len(receiver.calls) == 1
    assert cause in table.gm.get(path)["stopped"]


@pytest.mark.parametrize(
    ("format", "body", "result"),
    [
        ("discord", {"code": 777}, "400 Bad Request. Its error code is 777."),
        ("discord", {"code": "SECRET"}, "400 Bad Request"),
        ("discord", ["code"], "400 Bad Request"),
        ("discord", {"code": 200000, "more": "z" * 20_000}, "400 Bad Request"),
        ("json", {"code": 200000}, "400 Bad Request"),
    ],
)
def test_no_more_than_a_number_is_taken_from_an_answer(
    table, receiver, hook, say, format, body, result
):
    path = hook(format=format)
    receiver.answers = [refusal(400, body)]
    say("One")
    run_jobs()
    assert table.gm.get(path)["results"][0]["result"] == result
