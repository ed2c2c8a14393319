"""Clearing dots and boxes, and getting about a long sheet."""

import pytest
from playwright.sync_api import expect

from tests.browser.screen import PHONE


@pytest.mark.parametrize("system", ["unknown"])
def test_ratings_are_cleared_by_touch_and_by_key_but_not_by_a_double_tap(table, screen):
    sheet = {"attributes": {"constitution": 3, "wits": 4, "guile": 2}}
    wren = f"characters/{table.character(table.player, 'Wren', sheet)}/"
    phone = screen(table.player, f"/{wren}?edit=1", PHONE, hasty=True)
    page = phone.page

    def dot(name):
        return page.get_by_role("radio", name=name, exact=True)

    def saved(act):
        with page.expect_response("**/set/"):
            act()
        phone.settled()
        return table.gm.get(wren)["sheet"]["attributes"]

    page.clock.set_fixed_time(1_900_000_000)
    assert saved(dot("Strength 3").click)["strength"] == 3
    dot("Strength 3").click()
    assert saved(dot("Wits 4").dblclick)["wits"] == 3
    page.clock.set_fixed_time(1_900_000_002)
    assert saved(dot("Wits 3").click)["wits"] == 2
    assert saved(dot("Wits 0").click)["wits"] == 0
    rated = saved(lambda: dot("Guile 2").press("Delete"))
    assert (rated["guile"], rated["strength"]) == (0, 3)
    expect(dot("Guile 0")).to_be_focused()

    saved(dot("Health -1").click)
    phone.sees("Health −1 of")
    page.clock.set_fixed_time(1_900_000_004)
    saved(dot("Health -1").click)
    phone.sees("Health 0 of")


def test_a_phone_jumps_to_any_section_and_unfolds_it(table, screen):
    milya = f"characters/{table.character(table.player, 'Milya')}/"
    phone = screen(table.player, f"/{milya}", PHONE)
    page, jump = phone.page, phone.page.get_by_role("navigation", name="Sections of the sheet")
    phone.tap("Jump to a section")
    titles = page.locator("#sections h2").all_text_contents()
    table.gm.patch(milya, {"sheet": {"wounds": 2}})
    phone.sees("Wounds 2 of 7")
    expect(jump.locator("[popover] button")).to_have_text(["Top of the page", *titles])
    phone.check_access()
    phone.tap("Spells", within=jump)
    expect(page.get_by_text("+ Add spell")).to_be_in_viewport()
    expect(page.locator("summary", has_text="Spells")).to_be_focused()
    expect(jump).to_be_in_viewport()
    phone.tap("Jump to a section")
    phone.tap("Top of the page")
    expect(page.get_by_role("link", name="Edit")).to_be_in_viewport()
