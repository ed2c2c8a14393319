from playwright.sync_api import expect

from tests.browser.screen import PHONE


def test_a_newcomer_claims_what_the_gm_offers_and_it_leaves_the_others_list(table, screen):
    squire = table.character(table.gm, "Squire", {"notes": "You owe the duke"})
    desk = screen(table.gm, f"/characters/{squire}/?edit=1")
    pia, otto = (screen(person, table.url, PHONE) for person in (table.player, table.other))
    desk.tap("Offer it with its notes")
    otto.sees("Pick a character")
    pia.sees("Pick a character")
    pia.check_access()
    pia.tap("Claim Squire")
    expect(pia.page.get_by_role("textbox", name="Notes")).to_have_value("You owe the duke")
    expect(otto.page.get_by_text("Pick a character")).to_have_count(0)
    expect(desk.page.get_by_label("Played by")).to_have_value(table.player.id)
