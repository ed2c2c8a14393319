import re

import pytest
from selectolax.lexbor import LexborHTMLParser

from campaigns.models import Campaign
from characters.sheets.party import party_orders
from journal.evenings.greeting import UNDER_WAY
from rules.systems.registry import systems
from tests.campaigns.log.reading import rows, say


def end(table, body=None, **options):
    return table.gm.post(f"{table.path}evenings/end/", body, **options)


def greeting(table, person):
    found = LexborHTMLParser(person.page(table.url)).css_first("[id^=recap-], [id^=last-]")
    return found and " ".join(found.text().split())


@pytest.fixture
def milya(table):
    tired = {"wounds": 3, "luck": {"permanent": 3, "temporary": 0}}
    character = table.character(table.player, "Milya", tired)
    say(table, "Good night")
    return f"characters/{character}/"


def state(table, milya):
    sheet = table.gm.get(milya)["sheet"]
    pages = table.other.get(f"{table.path}pages/")["results"]
    balance = table.gm.get(f"{milya}experience/")["balance"]
    return sheet["wounds"], sheet["luck"]["temporary"], balance, [each["title"] for each in pages]


def test_one_form_heals_refills_awards_and_recaps_and_one_undo_takes_it_all_back(table, milya):
    form = {"orders.rest.levels": 2, "orders.refill-luck": "true", "experience.points": 4}
    form |= {"experience.reason": "Hush", "title": "The ford", "text": "We **crossed**."}
    table.gm.submit(f"{table.url}evenings/end/", form)
    assert state(table, milya) == (1, 3, 4, ["The ford"])
    assert ("Hush" in table.log(table.player), "Hush" in table.log(table.other)) == (True, False)
    assert "We crossed." in greeting(table, table.spectator)
    event = table.events(table.gm)[0]
    page = f"pages/{event['data']['pages'][0]['id']}/"
    table.gm.patch(page, {"text": "We swam."})
    undo = table.gm.post(f"events/{event['id']}/undo/")
    assert (state(table, milya), greeting(table, table.player)) == ((3, 0, 0, []), None)
    assert not table.player.get(f"{table.path}evenings/")["results"][0]["ended"]
    table.gm.post(f"events/{undo['id']}/undo/")
    assert state(table, milya) == (1, 3, 4, ["The ford"])
    assert table.player.get(page)["text"] == "We swam."


def test_a_recap_that_was_undone_is_offered_again_and_a_days_second_has_its_own_title(table, milya):
    def offered(query=""):
        form = LexborHTMLParser(table.gm.page(f"{table.url}evenings/ending/{query}"))
        title = form.css_first("[name=title]").attributes["value"]
        return title, form.css_first("#recap-text").text().strip()

    fresh = offered()
    ended = end(table, {"title": "The ford", "text": "We crossed."})
    table.gm.patch(f"pages/{ended['recap']['id']}/", {"text": "We swam."})
    table.gm.post(f"events/{ended['event']['id']}/undo/")
    assert offered() == ("The ford", "We swam.")
    assert offered("?afresh=true") == fresh
    # A program that sends no text never publishes what was taken back.
    assert "swam" not in end(table)["recap"]["text"]
    say(table, "One more thing")
    title, text = offered()
    assert (title, "swam" in text) == (f"{fresh[0]}, part 2", False)


def test_a_form_left_blank_only_ends_the_evening(table, milya):
    blank = {"orders.rest.levels": "", "experience.points": "", "experience.reason": "", "text": ""}
    table.gm.submit(f"{table.url}evenings/end/", blank)
    assert state(table, milya) == (3, 0, 0, [])
    say(table, "One more thing")
    headings = [text for sort, text in rows(table.player, table.url) if sort == "evening"]
    assert [("Later on" in each, "ended" in each) for each in headings] == [(1, 0), (0, 1)]


def test_an_evening_is_ended_once(table, milya):
    end(table, {"experience": {"points": 4}})
    assert (
        "nothing has been played" in end(table, {"experience": {"points": 4}}, status=409)["detail"]
    )
    assert "no evening to end" in table.gm.page(f"{table.url}evenings/ending/")
    assert state(table, milya)[2] == 4


@pytest.mark.parametrize(
    ("wrong", "field"),
    [
        ({"action": "wound", "fields": {"levels": 1}}, "party.1.action"),
        ({"action": "rest", "fields": {"levels": 0}}, "party.1.fields.levels"),
    ],
)
def test_one_wrong_step_is_named_and_nothing_is_done(table, milya, wrong, field):
    party = [{"action": "refill", "fields": {"pool": "luck"}}, wrong]
    assert end(table, {"party": party}, status=400)["field"] == field
    assert state(table, milya) == (3, 0, 0, [])


def test_the_recap_greets_without_its_gm_blocks_until_the_next_evening_is_under_way(table, milya):
    end(table, {"title": "The ford", "text": "We crossed.\n:::gm\nHush\n:::"})
    assert ("Hush" in greeting(table, table.gm), "Hush" in greeting(table, table.player)) == (1, 0)
    for _ in range(UNDER_WAY - 1):
        table.player.post(f"{table.path}rolls/", {"dice": 1})
    table.gm.post(f"{table.path}rolls/", {"dice": 1, "visibility": "secret"})
    assert "We crossed." in greeting(table, table.player)
    table.player.post(f"{table.path}rolls/", {"dice": 1})
    assert greeting(table, table.player) == "Last time: The ford"


def test_a_recap_that_is_taken_back_from_the_table_greets_only_its_readers(table, milya):
    recap = end(table)["recap"]
    table.gm.patch(f"pages/{recap['id']}/", {"shown_to": [table.player.id]})
    assert (bool(greeting(table, table.player)), greeting(table, table.other)) == (True, None)


@pytest.mark.parametrize("system", systems())
def test_the_form_has_all_that_a_system_does_for_the_party_and_its_experience(table):
    table.gm.patch(f"{table.path}template/", {"tracks": {"blood": {"name": "Blood", "max": 10}}})
    character = table.character(table.player, "Milya", {"tracks": {"blood": {"current": 2}}})
    say(table, "Good night")
    names = re.findall(
        r'name="((?:orders|experience)\.[^"]+)"', table.gm.page(f"{table.url}evenings/ending/")
    )
    assert len(names) == len(party_orders(Campaign.objects.get(id=table.id))) + 2
    table.gm.submit(f"{table.url}evenings/end/", dict.fromkeys(names, 1))
    assert "already full" not in table.log(table.gm)
    assert table.player.get(f"characters/{character}/experience/")["balance"] == 1
    assert "Milya regains 8 Blood" in table.log(table.other)


def test_the_greeting_tells_a_player_what_their_own_character_has_to_spend(table, milya):
    form = {"experience.points": 4, "title": "The ford", "text": "We crossed."}
    table.gm.submit(f"{table.url}evenings/end/", form)
    assert "Milya has 4 experience to spend" in greeting(table, table.player)
    assert "to spend" not in greeting(table, table.other)


def test_the_form_says_what_the_party_has_already_had_this_evening(table, milya):
    url = f"{table.url}evenings/ending/"
    assert "Already" not in table.gm.page(url)
    table.gm.post(f"{table.path}awards/", {"points": 2})
    table.gm.post(f"{milya}actions/rest/", {"levels": 1})
    page = LexborHTMLParser(table.gm.page(url))
    assert "Already awarded: 2 to Milya." in page.css_first("#experience").text()
    assert "Already, at" in page.css_first("#rest").text()


def test_the_form_names_a_call_that_is_still_open(table, milya):
    table.gm.post(f"{table.path}calls/", {"traits": ["Wits"]})
    assert "“Wits” is still open: Milya to roll" in table.gm.page(f"{table.url}evenings/ending/")
