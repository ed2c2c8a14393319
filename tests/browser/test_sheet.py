import pytest
from playwright.sync_api import expect

from tests.browser.connection import losing_an_answer
from tests.browser.screen import PHONE, SMALL_PHONE

MILYA = {
    "attributes": {"strength": 2, "dexterity": 2},
    "abilities": {"Melee": 2},
    "willpower": {"permanent": 5},
    "luck": {"permanent": 2},
    "weapons": {"sabre": {"name": "Sabre", "damage": 4}},
}


@pytest.fixture
def milya(table):
    return f"characters/{table.character(table.player, 'Milya', MILYA)}/"


def test_a_roll_takes_three_taps_and_again_takes_one(table, milya, screen, server_rolls):
    server_rolls("3 7 5 8  9 9 9 2")
    phone, desk = screen(table.player, f"/{milya}", PHONE), screen(table.gm, table.url)
    with phone.budget(3):
        phone.tap("Dexterity", "checkbox")
        phone.tap("Melee", "checkbox")
        expect(phone.page.locator("#preview")).to_contain_text("Dexterity 2 + Melee 2")
        expect(phone.page.locator("#preview")).to_contain_text("% success")
        phone.check_access()
        phone.tap("Roll 4 dice")
    phone.sees("2 successes")
    desk.sees("Milya rolls Dexterity + Melee")
    with phone.budget(1):
        phone.tap("Again")
    phone.sees("3 successes")
    desk.sees("3 successes")
    phone.check_access()
    desk.check_access()


def test_a_weapon_fills_the_tray_and_a_tap_on_a_one_spends_luck(table, milya, screen, server_rolls):
    server_rolls("1 2 3 4")
    phone = screen(table.player, f"/{milya}", PHONE)
    phone.tap("Sabre")
    phone.tap("Roll 4 dice")
    phone.sees("Botch")
    phone.tap("Spend 1 Luck on this 1")
    phone.sees("Failure")
    phone.sees("Luck 1 of 2")


def test_wrong_real_dice_are_refused_and_stay_typed(table, milya, screen):
    phone = screen(table.player, f"/{milya}", PHONE)
    phone.tap("Dexterity", "checkbox")
    phone.page.locator("#tray").get_by_text("More", exact=True).click()
    faces = phone.page.locator("#tray").get_by_label("Real dice")
    faces.fill("7 8 9")
    phone.tap("Roll 2 dice")
    phone.sees("This roll needs 2 faces; you gave 3.")
    expect(faces).to_have_value("7 8 9")
    expect(faces).to_have_attribute("aria-invalid", "true")
    faces.fill("7 0")
    phone.tap("Roll 2 dice")
    phone.sees("2 successes")


def test_a_double_click_rolls_once(table, milya, screen):
    desk = screen(table.player, f"/{milya}")
    desk.tap("Dexterity", "checkbox")
    desk.page.locator("#tray [name=willpower][type=checkbox]").check()
    desk.page.get_by_role("button", name="Roll 2 dice").dblclick(delay=60)
    desk.sees("Willpower 4 of 5")
    desk.settled()
    assert len(table.events(table.gm, "kind=roll")) == 1


def test_a_sheet_is_built_by_tapping_and_saves_as_it_goes(table, screen):
    phone = screen(table.player, table.url, PHONE)
    phone.page.get_by_label("Your character's name").fill("Milya")
    phone.tap("Make my character")
    phone.tap("Strength 3", "radio")
    phone.sees("2 of 6 starting dots")
    phone.tap("Permanent Luck 3", "radio")
    phone.sees("Luck 3 of 3")
    phone.tap("Melee 2", "radio")
    phone.page.get_by_label("New ability").fill("剣術")
    phone.tap("Add", exact=True)
    phone.tap("剣術 4", "radio")
    phone.page.get_by_text("+ Add weapon").click()
    phone.page.get_by_label("The catalogue's weapon list").select_option(
        label="Sabre (Difficulty: 6 · Damage dice: 4)"
    )
    phone.tap("Take it")
    expect(phone.page.locator("summary.choice", has_text="Sabre")).to_be_visible()
    phone.check_access()
    (made,) = table.player.get(f"{table.path}characters/")["results"]
    sheet = made["sheet"]
    assert (sheet["attributes"]["strength"], sheet["abilities"]) == (3, {"Melee": 2, "剣術": 4})
    assert [weapon["damage"] for weapon in sheet["weapons"].values()] == [4]


def test_a_tap_on_the_last_filled_box_clears_it(table, milya, screen):
    phone = screen(table.player, f"/{milya}", PHONE)
    phone.tap("Willpower 5", "radio")
    phone.sees("Willpower 4 of 5")
    table.gm.patch(milya, {"sheet": {"willpower": {"temporary": 2}}})
    expect(phone.page.get_by_role("radio", name="Willpower 2")).to_be_checked()


def test_typing_survives_the_gms_roll_and_wounds(table, milya, screen):
    desk = screen(table.player, f"/{milya}")
    desk.tap("Dexterity", "checkbox")
    notes = desk.page.get_by_role("textbox", name="Notes")
    notes.click()
    desk.page.keyboard.type("Owes  ten")
    for _ in range(4):
        desk.page.keyboard.press("ArrowLeft")
    table.gm.post(f"{milya}rolls/", {"traits": ["Wits"]})
    table.gm.patch(milya, {"sheet": {"wounds": 2}})
    desk.sees("Wounds 2 of 7")
    desk.page.keyboard.type("the")
    with desk.page.expect_response("**/set/"):
        desk.page.keyboard.type(" duke")
    desk.settled()
    table.gm.patch(milya, {"sheet": {"wounds": 3}})
    desk.sees("Wounds 3 of 7")
    expect(notes).to_be_focused()
    expect(notes).to_have_value("Owes the duke ten")
    assert notes.evaluate("field => field.selectionStart") == len("Owes the duke")
    expect(desk.page.get_by_role("checkbox", name="Dexterity")).to_be_checked()
    notes.blur()
    desk.settled()
    assert table.gm.get(milya)["sheet"]["notes"] == "Owes the duke ten"


def test_notes_that_two_people_type_at_once_keep_both_texts(table, milya, screen):
    phone, desk = screen(table.player, f"/{milya}", PHONE), screen(table.gm, f"/{milya}?edit")
    hers, his = (
        each.page.get_by_role("textbox", name="Notes", exact=True) for each in (phone, desk)
    )
    held = []
    desk.page.route("**/set/", lambda route: held.append(route))
    with desk.page.expect_request("**/set/"):
        his.press_sequentially("Cursed by")
    hers.press_sequentially("Owes the duke ten.")
    with phone.page.expect_response("**/set/"):
        hers.blur()
    his.press_sequentially(" the witch")
    desk.page.unroute("**/set/")
    both = "Owes the duke ten.\nCursed by the witch"
    expect(his).to_have_value(both)
    expect(hers).to_have_value(both)

    with losing_an_answer(desk), desk.page.expect_event("requestfailed"):
        desk.page.keyboard.type(" of")
    desk.page.keyboard.type(" Ost.")
    desk.tap("Done", "link")
    expect(desk.page.get_by_role("link", name="Edit", exact=True)).to_be_visible()
    expect(hers).to_have_value(f"{both} of Ost.")
    assert table.gm.get(milya)["sheet"]["notes"] == f"{both} of Ost."


def test_strength_is_set_and_rolled_by_keyboard(table, milya, screen, server_rolls):
    server_rolls("6 7 2")
    desk = screen(table.player, f"/{milya}?edit=1")
    desk.page.get_by_role("radio", name="Strength 2").focus()
    with desk.page.expect_response("**/set/"):
        desk.page.keyboard.press("ArrowRight")
    desk.settled()
    expect(desk.page.get_by_role("radio", name="Strength 3")).to_be_focused()
    desk.page.get_by_role("link", name="Done").press("Enter")
    desk.page.get_by_role("checkbox", name="Strength").press("Space")
    desk.page.get_by_role("button", name="Roll 3 dice").press("Enter")
    expect(desk.page.locator("#announcer")).to_contain_text("6 7 2 → 2 successes")
    expect(desk.page.locator("#roll")).to_be_focused()
    assert desk.clicks == 0


def test_a_long_name_and_twenty_dice_fit_a_small_phone(table, screen):
    long = f"characters/{table.character(table.player, 'W' * 60, MILYA)}/"
    table.player.post(f"{long}rolls/", {"dice": 20})
    phone = screen(table.player, table.url, SMALL_PHONE)
    for url in (table.url, f"{table.url}characters/", f"/{long}", f"/{long}history/"):
        phone.go(url)
        phone.check_access()


def test_experience_is_awarded_spent_and_approved(table, milya, screen):
    table.gm.patch(f"{table.path}experience/", {"approval": True})
    desk, phone = screen(table.gm, table.url), screen(table.player, f"/{milya}experience/", PHONE)
    desk.page.get_by_text("Award experience").click()
    desk.page.get_by_label("Points for each").fill("5")
    desk.tap("Award", exact=True)
    phone.tap("Melee 3")
    phone.sees("Milya has 1 experience")
    phone.check_access()
    desk.tap("Milya asks to buy Melee 3", "link")
    desk.check_access()
    desk.tap("Approve")
    phone.sees("Melee 4")


@pytest.mark.parametrize("paper", ["A4", "Letter"])
def test_a_sheet_prints_on_one_page(table, milya, screen, paper):
    pdf = screen(table.player, f"/{milya}").page.pdf(format=paper)
    assert pdf.count(b"/Type /Page\n") == 1


def test_a_hidden_npc_is_revealed_from_its_sheet(table, screen):
    spy = table.character(table.gm, "Spy", npc=True, hidden=True)
    gm = screen(table.gm, f"/characters/{spy}/")
    gm.check_access()
    gm.tap("Reveal to the players")
    expect(gm.page.locator("#reveal")).to_have_count(0)
    assert table.player.get(f"characters/{spy}/")["name"] == "Spy"
