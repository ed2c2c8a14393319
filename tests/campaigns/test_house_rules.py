import re
from html import unescape

import pytest

from rules.display.charts import effects
from rules.systems.registry import systems


def rules_page(table, person):
    return " ".join(person.page(f"{table.url}rules/").split())


def test_players_read_the_house_rules_and_only_the_gm_has_switches(table):
    table.gm.submit(f"{table.url}change/", {"house_rules.botch": "more_ones"})
    shown = rules_page(table, table.player)
    assert "<b>More ones</b>" in shown
    assert "/odds/storyteller/?dice=5&amp;house_rules.botch=more_ones" in shown
    assert "aria-pressed" not in shown
    assert "aria-pressed" in rules_page(table, table.gm)
    table.outsider.page(f"{table.url}rules/", status=404)


def test_a_change_leaves_past_rolls_as_they_were(table):
    roll = table.gm.post(f"{table.path}rolls/", {"dice": 3, "faces": [1, 1, 6]})
    table.gm.patch(table.path, {"house_rules": {"botch": "more_ones"}})
    assert table.gm.get(f"rolls/{roll['id']}/")["outcome"] == "failure"


def test_a_roll_card_links_to_its_rule(table):
    table.gm.post(f"{table.path}rolls/", {"dice": 1, "faces": [1]})
    assert 'href="/rules/storyteller/#botch"' in table.player.page(table.url)


@pytest.mark.parametrize("system", ["challenges"])
def test_an_edited_boost_table_is_compared_with_the_default(table):
    table.gm.submit(f"{table.url}change/", {"house_rules.boost_table.two.bonus": "2"})
    assert "<b>50%</b> (Default); <b>67%</b> (Edited)" in rules_page(table, table.player)


@pytest.mark.parametrize("key", ["storyteller", "unknown"])
def test_every_sample_case_shows_a_difference(key):
    system = systems()[key]
    shown = effects(system.guide, system.house_rules())
    assert [len({round(p, 2) for p in effect.chances.values()}) for effect in shown] == [2] * 4


@pytest.mark.parametrize("system", ["challenges"])
def test_the_link_to_the_odds_carries_the_whole_of_an_edited_table(table):
    table.gm.patch(table.path, {"house_rules": {"boost_table": {"four": {"flourish": True}}}})
    link = re.search(r'href="(/odds/challenges/[^"]+)"', rules_page(table, table.player))[1]
    shown = " ".join(table.outsider.page(unescape(link)).split())
    assert ">50%</b> to succeed" in shown
    assert 'name="house_rules.boost_table.four.flourish" value="true" checked' in shown


def test_the_api_gives_the_house_rules_with_their_effects(table):
    table.gm.patch(table.path, {"house_rules": {"carry_over": "on"}})
    listed = table.player.get(f"{table.path}house-rules/")
    effect = next(each for each in listed["effects"] if each["rule"] == "carry_over")
    assert listed["values"]["carry_over"] == "on"
    assert effect["chances"]["on"] > effect["chances"]["off"]
    table.outsider.get(f"{table.path}house-rules/", status=404)
