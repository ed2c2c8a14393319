import re

import pytest
from playwright.sync_api import expect

from tests.browser.screen import PHONE, SMALL_PHONE

MILYA = {"attributes": {"dexterity": 3}, "abilities": {"Melee": 2}}


def test_the_public_odds_follow_the_form_and_the_address_follows_them(screen):
    visitor = screen(None, "/odds/storyteller/", size=SMALL_PHONE)
    visitor.page.get_by_label("Dice", exact=True).fill("2")
    visitor.sees("65% to succeed")
    expect(visitor.page).to_have_url(re.compile("dice=2$"))
    expect(visitor.page.get_by_label("A link to these odds")).to_have_value(visitor.page.url)
    visitor.page.reload()
    visitor.sees("65% to succeed")
    visitor.page.get_by_label("Dice", exact=True).fill("100")
    visitor.sees("40.00 successes on average")
    visitor.check_access()
    visitor.page.get_by_label("Dice", exact=True).fill("101")
    visitor.sees("less than or equal to 100")
    visitor.tap("the rules of Storyteller", "link")
    visitor.sees("Our ruling")
    visitor.check_access()


def test_a_sheet_shows_the_odds_as_the_pool_is_built(screen, table):
    milya = table.character(table.player, "Milya", MILYA)
    player = screen(table.player, f"/characters/{milya}/", size=PHONE)
    player.tap("Melee", "checkbox")
    player.sees("65% success")
    player.sees("With 1 Luck: 75%")


@pytest.mark.parametrize("system", ["unknown"])
def test_a_roll_that_is_due_shows_odds_that_follow_its_edges_and_the_sheet(screen, table):
    sheet = {"attributes": {"constitution": 2}, "health": {"damage": 2, "down": True}}
    ezra = table.character(table.player, "Ezra", sheet)
    player = screen(table.player, f"/characters/{ezra}/", size=SMALL_PHONE)
    due = player.page.locator("#due-1")
    expect(due).to_contain_text("9% success")
    expect(due).to_contain_text("Circumstance +1: 22%")
    due.get_by_text("Real dice and more").click()
    due.get_by_role("checkbox", name="Circumstance +1").check()
    expect(due).to_contain_text("22% success")
    table.gm.patch(f"characters/{ezra}/", {"sheet": {"attributes": {"constitution": 3}}})
    expect(due).to_contain_text("Constitution 3")


def test_a_typed_roll_is_read_back_before_it_is_rolled(screen, table, server_rolls):
    table.character(table.player, "Milya", MILYA)
    player = screen(table.player, table.url, size=SMALL_PHONE)
    box = player.page.get_by_role("textbox", name="Type a roll")
    box.fill("/r 5d1O")
    expect(player.page.locator("#typed-reading mark")).to_have_text("O")
    box.press("Enter")
    expect(box).to_have_attribute("aria-invalid", "true")
    expect(box).to_have_value("/r 5d1O")

    box.fill("dex + mel 7")
    player.sees("Dexterity 3 + Melee 2, difficulty 7.")
    table.gm.post(f"{table.path}rolls/typed/", {"text": "d100 # weather"})
    player.sees("Greta rolls weather")
    player.sees("Dexterity 3 + Melee 2, difficulty 7.")
    player.check_access()
    server_rolls("7 8 6 2 3")
    player.tap("Roll", exact=True)
    player.sees("2 successes")
    expect(box).to_have_value("")
    expect(player.page.locator("#typed-reading")).to_be_empty()


def test_a_player_sees_the_gm_switch_a_house_rule(screen, table):
    gm = screen(table.gm, f"{table.url}rules/", size=SMALL_PHONE)
    player = screen(table.player, f"{table.url}rules/")
    gm.tap("More ones")
    player.sees("not the default")
    expect(gm.page.get_by_role("button", name="More ones", pressed=True)).to_be_focused()
    gm.check_access()


@pytest.mark.parametrize("system", ["challenges"])
def test_the_gm_edits_the_boost_table_and_sees_what_it_does(screen, table):
    gm = screen(table.gm, f"{table.url}rules/", size=SMALL_PHONE)
    gm.page.get_by_text("Edit", exact=True).click()
    gm.page.get_by_label("Face 2: Bonus").fill("2")
    gm.check_access()
    gm.tap("Save")
    gm.sees("67% (Edited)")
