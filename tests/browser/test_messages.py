from playwright.sync_api import expect


def test_a_message_outlasts_the_updates_of_a_live_page(table, screen):
    template = f"{table.path}template/"
    table.gm.patch(template, {"labels": {"Stealth": "Obfuscate"}})
    desk = screen(table.gm, f"/{template}")
    desk.page.get_by_text("Ready-made sheets and files").click()
    desk.tap("Use it : Vampires")
    desk.sees("a trait so named: Obfuscate")
    table.gm.patch(template, {"fields": {"haven": {"name": "Haven"}}})
    desk.sees("Haven")
    desk.sees("a trait so named: Obfuscate")


def test_a_slow_click_below_the_box_lands_though_the_box_folds(table, screen):
    gm = screen(table.gm, table.url)
    gm.page.get_by_label("Say something, or type a roll").fill("/r 5d10 6")
    gm.page.keyboard.press("Enter")
    undo = gm.page.get_by_role("button", name="Undo")
    expect(undo).to_be_visible()
    expect(gm.page.locator("#typed-reading")).to_be_empty()
    undo.click(delay=200)
    expect(gm.page.locator(".card.undone")).to_have_count(1)
