import re

import pytest
from django.utils.html import escape

from rules.systems.registry import systems

GUIDED = [key for key, system in systems().items() if system.guide]


def page(client, url, status=200):
    response = client.get(url, follow=True)
    assert response.status_code == status
    return " ".join(response.content.decode().split())


@pytest.mark.parametrize("key", GUIDED)
def test_the_odds_page_opens_with_an_answer_and_its_cell_marked(client, key):
    shown = page(client, f"/odds/{key}/")
    assert ("to succeed" in shown, shown.count('aria-current="true"')) == (True, 1)


def test_a_shared_link_holds_the_whole_question(client):
    shown = page(client, "/odds/storyteller/?dice=2&house_rules.botch=more_ones&utm_source=chat")
    assert ">65%</b> to succeed" in shown
    assert 'value="more_ones" selected' in shown


def test_a_blank_need_is_open_ended_and_other_blanks_take_their_defaults(client):
    shown = page(client, "/odds/unknown/?dice=2&needed=&target=")
    assert (">51%</b> to succeed" in shown, "overwhelming" in shown) == (True, False)


@pytest.mark.parametrize(
    "query", ["dice=101", "dice=x", "dice=0&willpower=true", "house_rules=1", "dice.a=1"]
)
def test_an_impossible_question_is_explained_beside_its_form(client, query):
    shown = page(client, f"/odds/storyteller/?{query}")
    assert ('<span class="bad">' in shown, "to succeed" in shown) == (True, False)


@pytest.mark.parametrize("key", systems())
def test_the_reference_shows_every_rule_and_marks_our_rulings(client, key):
    shown, rules = page(client, f"/rules/{key}/"), systems()[key].reference
    for rule in rules:
        assert f'id="{rule.slug}"' in shown
        assert not rule.ours or f"Our ruling</span> {escape(rule.ours.split()[0])}" in shown


def test_an_unknown_system_has_no_pages(client):
    page(client, "/odds/chess/", 404)
    page(client, "/rules/chess/", 404)


def test_a_challenges_histogram_shows_its_ratings_and_which_are_enough(client):
    shown = page(client, "/odds/challenges/?skill=5&difficulty=7&boost_dice=1")
    assert re.findall(r'class="(good|soft)[^"]*" title="([^"]+)"', shown) == [
        ("soft", "5: 17%"),
        ("soft", "6: 33%"),
        ("good", "7: 33%"),
        ("good", "8: 17%"),
    ]
