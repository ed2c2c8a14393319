"""The supplied sheet for vampires, on the pages that follow it."""

import re

import pytest


@pytest.fixture
def ann(table):
    table.gm.post(f"{table.path}template/supplied/", {"key": "vampires"})
    return f"characters/{table.character(table.player, 'Ann', {})}/"


def test_a_renamed_ability_is_asked_for_under_its_own_heading(table, ann):
    page = table.gm.page(table.url)
    assert page.index("Talents") < page.index('value="Streetwise"') < page.index("Knowledges")
    assert "Their own" not in page


def test_a_new_vampire_starts_with_humanity_and_a_dot_in_each_virtue(table, ann):
    virtues = {"conscience": 1, "courage": 1, "self-control": 1}
    assert table.player.get(ann)["sheet"]["traits"] == {**virtues, "humanity": 7}
    bob = table.character(table.player, "Bob", {"traits": {"humanity": 4}})
    assert table.player.get(f"characters/{bob}/")["sheet"]["traits"] == {**virtues, "humanity": 4}


def test_the_guide_prices_virtues_and_humanity_beyond_their_starting_dots(table, ann):
    assert "Free points: 0 of 15" in table.player.page(f"/{ann}?edit=1")
    traits = {"conscience": 5, "courage": 5, "self-control": 5, "humanity": 10}
    table.player.patch(ann, {"sheet": {"traits": traits}})
    assert "Free points: 16 of 15, 1 over" in table.player.page(f"/{ann}?edit=1")


def test_a_sheet_says_nothing_of_hidden_magic_until_it_has_a_spell(table, ann):
    page = table.player.page(f"/{ann}")
    assert not re.search("Resist a spell|<h2>Spells|Luck on a botch", page)
    editing = table.player.page(f"/{ann}?edit=1")
    assert '<option value="Faith"' not in editing
    assert re.search(r'Rolled with</span>\s*<input name="other_trait"', editing)
    lure = {"name": "Lure", "other_trait": "Thaumaturgy"}
    table.player.patch(ann, {"sheet": {"spells": {"lure": lure}}})
    assert "<h2>Spells" in table.player.page(f"/{ann}")


def test_standing_orders_are_put_away_with_the_fights(table, ann):
    assert "Standing orders" in table.player.page(f"/{ann}")
    table.gm.patch(table.path, {"shows_fights": False})
    assert "Standing orders" not in table.player.page(f"/{ann}")


def test_the_catalogue_names_an_ability_as_the_sheet_does(table, ann):
    assert "Ability: Firearms" in table.gm.page(f"/{table.path}catalogue/")


def test_a_foes_pool_shows_in_a_fight_only_once_it_is_drawn_on(table, ann):
    table.gm.post(f"{table.path}encounters/", {"foes": [{"name": "Wolf"}]})
    fight = f"/{table.path}fight/"
    assert "Blood Pool 10/10" not in table.gm.browser.get(fight, follow=True).text
    rows = table.campaign.characters.filter(npc=True)
    table.gm.patch(
        f"characters/{rows.get().id}/", {"sheet": {"tracks": {"blood-pool": {"current": 4}}}}
    )
    assert "Blood Pool 4/10" in table.gm.browser.get(fight, follow=True).text


def test_spending_from_a_pool_says_that_it_adds_no_dice(table, ann):
    assert "Adds no dice" in table.player.page(f"/{ann}")
