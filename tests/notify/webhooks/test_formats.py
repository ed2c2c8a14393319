import pytest
from hypothesis import given
from hypothesis import strategies as st
from markdown_it import MarkdownIt
from standardwebhooks import Webhook, WebhookVerificationError

from notify.webhooks import discord, signed
from tests.notify.receivers import run_jobs


def test_the_standard_webhooks_library_accepts_a_delivery_and_no_other(table, receiver, hook):
    validator = Webhook(table.gm.get(hook())["signing_secret"])
    roll = {"modifier": 3, "faces": [7, 9, 2], "label": "剣術 🧰"}
    table.player.post(f"{table.path}rolls/", roll)
    run_jobs()
    [call] = receiver.calls
    message = validator.verify(call.body, call.headers)
    assert message["type"] == "event.roll"
    assert message["data"]["campaign"] == {"id": table.id, "name": "The Darokin Road"}
    assert message["data"]["event"]["data"]["rolls"][0]["faces"] == [7, 9, 2]
    with pytest.raises(WebhookVerificationError):
        validator.verify(call.body.replace(b"[7,9,2]", b"[7,9,9]"), call.headers)
    with pytest.raises(WebhookVerificationError):
        Webhook(signed.new_secret()).verify(call.body, call.headers)


def test_an_outsize_event_is_cut_and_says_so(receiver, hook, say):
    hook()
    say("a" + "\x01" * 49_999)
    run_jobs()
    assert len(receiver.calls[0].body) <= signed.MOST_BYTES
    assert receiver.calls[0].json["data"]["truncated"]


def test_discord_gets_a_roll_in_its_colour_with_mentions_off(table, receiver, hook):
    receiver.url += "?thread_id=7"
    hook(format="discord")
    everyone = table.character(table.player, "@everyone <@1> *x*")
    table.player.post(f"characters/{everyone}/rolls/", {"traits": ["Wits"], "faces": [9]})
    run_jobs()
    [call] = receiver.calls
    [embed] = call.json["embeds"]
    assert call.path == "/hook/s3cret?thread_id=7&wait=true"
    assert call.json["allowed_mentions"] == {"parse": []}
    assert r"@everyone \<@1\> \*x\*" in embed["description"]
    assert "9 → 1 success" in embed["description"]
    assert (embed["author"]["name"], embed["color"]) == ("Pia", discord.COLOURS["good"])


def test_a_burst_is_packed_within_discords_limits_and_none_of_it_is_lost(
    table, receiver, hook, say
):
    table.gm.patch(table.path, {"name": "🐉" * 200})
    hook(format="discord")
    said = ["*" * 50_000, "🎲" * 50_000, "a" * 2500, "b" * 2500, *"cdefghijklmnopq"]
    for text in said:
        say(text)
    run_jobs()
    messages = [call.json for call in receiver.calls]
    for message in messages:
        assert set(message) == {"embeds", "allowed_mentions"}
        assert 1 <= len(message["embeds"]) <= 10
        sizes = [
            [len(part.encode("utf-16-le")) // 2 for part in parts]
            for each in message["embeds"]
            for parts in [(each["description"], each["author"]["name"], each["footer"]["text"])]
        ]
        assert all(text <= 4096 and name <= 256 and foot <= 2048 for text, name, foot in sizes)
        assert sum(map(sum, sizes)) <= 6000
    texts = [each["description"] for message in messages for each in message["embeds"]]
    assert texts[2:] == said[2:]
    assert [text[-1] for text in texts[:2]] == ["…", "…"]
    assert len(messages) <= 6


MARKS = st.lists(st.sampled_from([*"*_~`|<>[]()#+-\\a1.", "1. ", "# ", "- ", "> ", "~~"]))


@given(MARKS.map("".join).map(str.strip).filter(bool))
def test_escaped_text_reads_as_it_was_typed(text):
    markdown = MarkdownIt("commonmark").enable("strikethrough")
    opening, inline, _ = markdown.parse(discord.escaped(text))
    assert opening.type == "paragraph_open"
    assert [(each.type, each.content) for each in inline.children] == [("text", text)]


def test_discords_own_marks_are_escaped_on_every_line():
    assert discord.escaped("||x||\n-# y\n >>> z") == "\\|\\|x\\|\\|\n\\-# y\n \\>\\>\\> z"


@pytest.mark.parametrize("format", ["discord", "json"])
@pytest.mark.parametrize("ahead", [True, False])
def test_it_says_when_luck_was_spent(table, receiver, hook, format, ahead):
    milya = table.character(table.player, "Milya")
    hook(format=format)
    body = {"traits": ["Wits"], "modifier": 1, "faces": [1, 9], "luck": int(ahead)}
    roll = table.player.post(f"characters/{milya}/rolls/", body)
    if not ahead:
        run_jobs()
        assert b"Luck)" not in receiver.calls[0].body
        table.player.post(f"rolls/{roll['id']}/luck/")
    run_jobs()
    last = receiver.calls[-1].json
    text = last["embeds"][0]["description"] if format == "discord" else receiver.texts[-1]
    assert "1 success (spent: 1 Luck)" in text


def test_it_keeps_quiet_about_the_luck_of_a_foe_whose_dice_are_not_shown(table, receiver, hook):
    orc = table.character(table.gm, "Orc", npc=True, hidden=False)
    hook()
    body = {"traits": ["Wits"], "modifier": 1, "faces": [1, 9], "luck": 1}
    table.gm.post(f"characters/{orc}/rolls/", body)
    run_jobs()
    assert receiver.texts == ["Orc rolls Wits: 1 success"]
