"""Whose name a card bears, and what it shows as undone."""

import re

from selectolax.lexbor import LexborHTMLParser

from campaigns.views.table import EVENTS_SHOWN
from combat.views import encounters
from tests.campaigns.log.reading import rows
from tests.combat.ambush import INITIATIVE, Ambush, seat_the_party


def signatures(page):
    footers = re.findall(r"<footer>.*?<small>(.*?)<time", page, re.DOTALL)
    return [" ".join(each.split()) for each in footers]


def blind_roll(table):
    milya = table.character(table.player, "Milya")
    return table.player.post(f"characters/{milya}/rolls/", {"dice": 3, "visibility": "blind"})["id"]


def push_back(table, events):
    for _ in range(events):
        table.gm.post(f"{table.path}chat/", {"text": "Meanwhile."})


def test_a_revealed_roll_keeps_its_rollers_name_and_says_who_revealed_it(table):
    table.gm.post(f"rolls/{blind_roll(table)}/reveal/")
    assert signatures(table.player.page(table.url))[0] == "Pia · revealed by Greta ·"
    exported = table.player.call("GET", f"{table.path}events/export/").text
    entries = [line for line in exported.splitlines() if "Milya rolls" in line]
    assert ["revealed by Greta" in entry for entry in entries] == [False, True]

    table.undo()
    assert "revealed by" not in table.player.page(table.url)


def test_a_reveal_is_not_signed_as_the_gms_roll_once_the_roll_is_off_the_page(table):
    roll = blind_roll(table)
    push_back(table, EVENTS_SHOWN)
    table.gm.post(f"rolls/{roll}/reveal/")
    assert signatures(table.player.page(table.url))[0] == "revealed by Greta ·"


def struck_dice(page):
    undone = re.findall(r'class="panel card undone".*?</article>', page, re.DOTALL)
    return sum(card.count('class="die ') for card in undone)


def test_undone_luck_strikes_no_standing_attack_whatever_is_on_the_page(table, monkeypatch):
    seat_the_party(table)
    fight = Ambush(table)
    fight.initiative(INITIATIVE)
    fight.play("attack", target="Goblin 1", faces="1 2 3 4")
    fight.play("luck", table.player)
    fight.undo()
    for shown in (12, 2):
        monkeypatch.setattr(encounters, "EVENTS_SHOWN", shown)
        page = table.player.page(fight.url)
        assert struck_dice(page) == 0
        struck = [each.text() for each in LexborHTMLParser(page).css(".card.undone")]
        assert not any("attacks" in each for each in struck)

    monkeypatch.setattr(encounters, "EVENTS_SHOWN", 12)
    fight.undo()
    assert struck_dice(table.player.page(fight.url)) >= 4


def test_several_edits_of_a_sheet_name_its_character_once(table):
    milya = table.character(table.player, "Milya")
    for name in ("strength", "wits", "stamina"):
        table.player.patch(f"characters/{milya}/", {"sheet": {"attributes": {name: 4}}})
    push_back(table, 1)
    fold = rows(table.gm, table.url)[2][1]
    assert fold.startswith("4 changes Milya: Strength")
    assert (fold.count("Milya:"), "Stamina" in fold) == (1, True)


def test_a_card_that_the_end_of_a_page_would_cut_is_whole_on_the_next(table):
    milya = table.character(table.player, "Milya")
    call = table.gm.post(f"{table.path}calls/", {"label": "Leap the gap", "traits": ["Strength"]})
    table.player.post(f"calls/{call['id']}/actions/roll/", {"character": milya})
    push_back(table, EVENTS_SHOWN - 1)

    first = LexborHTMLParser(table.player.page(table.url))
    assert not first.css("#cards .roll")
    older = next(link for link in first.css("#table-log > a") if link.text() == "Older")
    second = table.player.page(table.url + older.attributes["href"].partition("#")[0])
    (card,) = LexborHTMLParser(second).css(".card:has(.roll)")
    assert "for Milya: Leap the gap" in card.text()


def test_a_call_that_is_answered_in_a_later_fight_says_there_what_it_was_for(table):
    milya = table.character(table.player, "Milya")
    call = table.gm.post(f"{table.path}calls/", {"label": "Leap the gap", "traits": ["Strength"]})
    fight = table.gm.post(f"{table.path}encounters/", {"party": True})
    table.player.post(f"calls/{call['id']}/actions/roll/", {"character": milya})
    page = LexborHTMLParser(table.other.page(f"/encounters/{fight['id']}/"))
    assert "A roll for Milya: Leap the gap" in page.css_first(".card:has(.roll)").text()
