from playwright.sync_api import expect

from tests.browser.connection import losing_an_answer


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


def test_an_unsent_whisper_outlasts_a_reload_as_a_whisper_and_a_sent_one_is_gone(table, screen):
    pia = screen(table.player, table.url)
    text, to = pia.page.locator("#chat-text"), pia.page.get_by_label("Who hears it")
    text.fill("Psst")
    to.select_option(str(table.other.id))
    pia.page.reload()
    expect(text).to_have_value("Psst")
    expect(to).to_have_value(str(table.other.id))
    pia.tap("Send")
    pia.sees("To Otto: Psst")
    pia.page.wait_for_function("() => !Object.keys(sessionStorage).some((k) => /^unsent/.test(k))")
    pia.page.reload()
    pia.sees("To Otto: Psst")
    expect(text).to_have_value("")


def test_an_unsent_roll_comes_back_with_its_roller_and_its_hidden_difficulty(table, screen):
    orc = table.character(table.gm, "Orc", npc=True)
    gm = screen(table.gm, table.url)
    gm.page.locator("#chat-text").fill("/r wits 7")
    gm.page.get_by_label("Who rolls").select_option(orc)
    gm.page.locator("#chat-more summary").click()
    hidden = gm.page.locator("#chat").get_by_label("Hide the difficulty")
    hidden.check()
    gm.page.reload()
    expect(gm.page.get_by_label("Who rolls")).to_have_value(orc)
    expect(hidden).to_be_checked()


def test_talk_whose_answer_was_lost_leaves_the_box_after_a_reload(table, screen):
    pia = screen(table.player, table.url)
    text = pia.page.locator("#chat-text")
    text.fill("Only once")
    with losing_an_answer(pia):
        pia.tap("Send")
        pia.sees("That didn't reach the table")
        pia.page.reload()
        expect(text).to_have_value("Only once")
    expect(text).to_have_value("")
    assert table.log(table.gm).count("Only once") == 1


def test_a_browser_that_forbids_storage_still_talks_and_follows(table, screen):
    pia = screen(table.player, table.url)
    pia.context.add_init_script(
        """for (const name of ["localStorage", "sessionStorage"])
          Object.defineProperty(window, name, { get() { throw new DOMException("No"); } });"""
    )
    pia.page.reload()
    pia.page.locator("#chat-text").fill("Hello")
    pia.tap("Send")
    expect(pia.page.locator(".card .line")).to_have_text(["Pia Hello"])
    table.gm.post(f"{table.path}chat/", {"text": "Well met"})
    pia.sees("Well met")


def test_redacted_talk_is_gone_for_a_screen_reader_too(table, screen):
    pia = screen(table.player, table.url)
    slip = table.gm.post(f"{table.path}chat/", {"text": "Under the well"})
    expect(pia.page.locator("#announcer")).to_have_text("Under the well")
    table.gm.post(f"events/{slip['id']}/redact/")
    expect(pia.page.locator("body")).not_to_contain_text("Under the well")


def test_a_typed_whisper_is_not_said_to_go_to_everyone(table, screen):
    table.gm.post(f"{table.path}chat/", {"text": "Psst", "whisper_to": table.player.id})
    pia = screen(table.player, table.url)
    to_all = pia.page.locator("#chat .aloud, #chat-to").filter(visible=True)
    pia.page.locator("#chat-text").fill("Yes")
    expect(to_all).to_have_count(2)
    pia.page.locator("#chat-text").fill("/w gm Yes")
    expect(to_all).to_have_count(0)
