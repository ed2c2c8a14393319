"""Playing with no pointer. The ladder's own keys are in test_ladder."""

import pytest
from playwright.sync_api import expect

from tests.browser.screen import PHONE
from tests.browser.test_board import WREN
from tests.browser.test_sheet import MILYA


def test_a_sheet_is_edited_and_rolled_by_typing_names(table, screen, server_rolls):
    desk = screen(table.player, f"/characters/{table.character(table.player, 'Milya', MILYA)}/")
    page, keys = desk.page, desk.page.keyboard
    keys.type("/edit\n")
    desk.sees("Everything is saved as you go")
    page.wait_for_load_state()
    keys.type("/str")
    with page.expect_response("**/set/"):
        keys.press("ArrowRight")
    desk.settled()
    expect(page.get_by_role("radio", name="Strength 3")).to_be_focused()
    # A name that isn't there must not press whatever its first letters found.
    keys.type("/dupe\n/done\n")
    desk.sees("Tap traits to build a roll")
    page.wait_for_load_state()
    assert len(table.gm.get(f"{table.path}characters/")["results"]) == 1

    keys.type("/str /mel /diff\n8")
    desk.sees("difficulty 8")
    server_rolls("8 7 2 1 9")
    keys.press("Escape")
    keys.press("r")
    expect(page.locator("#announcer")).to_contain_text("8 7 2 1 9 → 1 success")
    keys.press("l")
    desk.sees("2 successes")

    keys.press("?")
    desk.check_access()
    page.get_by_label("Use these keys").press("Space")
    keys.press("Escape")
    keys.type("/dex")
    expect(page.get_by_role("checkbox", name="Dexterity")).not_to_be_focused()
    assert desk.clicks == 0


@pytest.mark.parametrize("system", ["unknown"])
def test_a_call_is_seen_from_the_foot_of_a_sheet_and_r_never_answers_for_a_player(
    table, screen, server_rolls
):
    wren = table.character(table.player, "Wren", WREN)
    phone = screen(table.player, f"/characters/{wren}/", PHONE)
    notice = phone.page.get_by_role("link", name="Waiting on you: Wren to roll")
    phone.page.keyboard.type("/notes")
    table.gm.post(f"{table.path}calls/", {"traits": ["Wits"]})
    expect(notice).to_be_in_viewport()
    notice.press("Enter")
    expect(phone.page.get_by_role("button", name="Roll 1 die")).to_be_in_viewport()
    expect(notice).to_be_hidden()
    server_rolls("8")
    phone.page.keyboard.press("r")
    phone.sees("1 success")

    hounds = {"party": True, "foes": [{"name": "Ditch hound", "count": 2}], "hidden": False}
    table.gm.post(f"{table.path}encounters/", hounds)
    desk = screen(table.gm, f"{table.url}fight/")
    server_rolls("8 2 2 2 2 2   9 2 2 2 2 2")
    desk.page.keyboard.press("r")
    expect(desk.page.get_by_role("button", name="Ditch hound 2 attacks")).to_be_focused()
    desk.page.keyboard.press("r")
    desk.sees("Wren to defend against 2 attacks")
    desk.page.keyboard.type("r/say\nRun!\n")
    desk.sees("Run!")
    desk.sees("Wren to defend against 2 attacks")


def test_arrow_keys_save_only_the_dot_that_they_stop_on(table, screen):
    milya = f"characters/{table.character(table.player, 'Milya', MILYA)}/"
    desk = screen(table.player, f"/{milya}")
    before = len(table.events(table.gm))
    desk.page.get_by_role("radio", name="Wounds 0").focus()
    for _ in range(3):
        desk.page.keyboard.down("ArrowRight")
    desk.page.keyboard.up("ArrowRight")
    desk.sees("Wounds 3 of 7")
    assert len(table.events(table.gm)) == before + 1
    # Any other key saves at once.
    desk.page.keyboard.down("ArrowLeft")
    desk.page.keyboard.down("Tab")
    desk.sees("Wounds 2 of 7")
