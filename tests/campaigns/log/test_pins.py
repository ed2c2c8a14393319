from campaigns.live.updates import updates_for
from tests.campaigns.live.listening import listening
from tests.campaigns.log.reading import rows, say


def pinned(table, person):
    found = rows(person, f"{table.url}?show=pinned")
    return [text for sort, text in found if sort == "card" and "No pinned" not in text]


def test_a_player_pins_a_card_for_the_table_and_a_second_tap_does_nothing(table):
    rain = say(table, "Rain")
    say(table, "Thunder")
    for _ in range(2):
        assert table.player.post(f"events/{rain}/pin/")["pinned"]
    assert [each["kind"] for each in table.events(table.other)] == ["pin", "chat", "chat"]
    assert [each["id"] for each in table.events(table.spectator, "show=pinned")] == [rain]
    assert pinned(table, table.spectator) == ["Greta Rain"]
    assert "Pinned a card" not in table.gm.page(table.url)
    table.spectator.post(f"events/{rain}/unpin/", status=403)
    table.gm.submit(f"/events/{rain}/unpin/", {"card": ""})
    assert pinned(table, table.gm) == []


def test_a_pin_on_a_secret_reaches_only_those_who_know_it(table):
    whisper = say(table, "Psst", whisper_to=table.other.id)
    pages = [listening(each.browser, f"{table.url}live/") for each in (table.player, table.other)]
    table.player.post(f"events/{whisper}/pin/", status=404)
    table.gm.post(f"events/{whisper}/pin/")
    assert [bool(news.text) for news in updates_for(pages).values()] == [False, True]
    assert table.events(table.player) == []
    assert len(pinned(table, table.other)) == 1


def test_a_redacted_card_takes_its_pin_out_of_sight(table):
    slip = say(table, "Oops")
    table.gm.post(f"events/{slip}/pin/")
    table.gm.post(f"events/{slip}/redact/")
    before = table.events(table.player)
    assert (pinned(table, table.player), len(pinned(table, table.gm))) == ([], 1)
    table.gm.post(f"events/{slip}/unpin/")
    assert table.events(table.player) == before


def test_a_pin_holds_the_whole_card_as_it_grows_and_does_not_stand_in_the_way_of_undo(table):
    milya = table.character(table.player, "Milya", {"luck": {"permanent": 2}})
    roll = table.player.post(f"characters/{milya}/rolls/", {"traits": ["Wits"], "faces": [1]})
    table.gm.post(f"events/{roll['event']}/pin/")
    table.player.post(f"rolls/{roll['id']}/luck/")
    luck = table.events(table.gm)[0]["id"]
    assert f'data-event="{luck}"' in table.other.page(f"{table.url}?show=pinned")
    table.gm.post(f"events/{luck}/unpin/")
    assert pinned(table, table.other) == []
    table.gm.post(f"events/{luck}/pin/")
    assert len(table.events(table.other, "show=pinned")) == 2
    for event in (luck, roll["event"]):
        table.gm.post(f"events/{event}/undo/")


def test_a_card_that_the_event_lacks_is_refused(table):
    refusal = table.gm.post(f"events/{say(table, 'Rain')}/pin/", {"card": "x"}, status=400)
    assert refusal["field"] == "card"


def test_a_pin_on_the_secret_card_of_an_open_event_leaves_no_trace(table):
    open_pin = say(table, "Rain")
    table.gm.post(f"events/{open_pin}/pin/")
    scene = {
        "title": "The ford",
        "text": "Fog.",
        "asides": [{"text": "Hush", "to": table.other.id}],
    }
    table.gm.post(f"{table.path}scenes/", scene)
    event = table.campaign.events.latest("number")
    (aside,) = {line["card"] for line in event.lines if "card" in line}
    before = table.events(table.player)
    table.gm.post(f"events/{event.id}/pin/", {"card": aside})
    assert table.events(table.player) == before
    page = table.player.get(f"{table.path}events/?show=pinned&limit=1")
    assert ([each["id"] for each in page["results"]], page["next"]) == ([open_pin], None)
    assert len(pinned(table, table.other)) == 2
