from playwright.sync_api import expect

from tests.browser.screen import PHONE


def test_an_evening_is_played_pinned_ended_and_taken_back(table, screen):
    milya = table.character(table.player, "Milya", {"wounds": 3})
    gm = screen(table.gm, table.url)
    expect(gm.page.locator("[data-here] bdi")).to_have_text(["Greta"])
    pia = screen(table.player, table.url, size=PHONE)
    expect(gm.page.locator("[data-here] bdi")).to_have_text(["Pia", "Greta"])

    # The newest card has its Undo at hand, and loses it to the menu as the log grows.
    undo = gm.page.get_by_role("button", name="Undo")
    expect(undo).to_have_count(1)
    table.player.post(f"{table.path}chat/", {"text": "We cross at dawn"})
    expect(undo).to_have_count(0)
    gm.page.locator(".fold > summary").click()
    gm.page.locator(".fold .card-menu").click()
    table.other.post(f"{table.path}chat/", {"text": "Agreed"})
    gm.sees("Agreed")
    expect(undo).to_have_count(1)
    expect(gm.page.locator("[data-here]")).to_have_count(2)

    dawn = pia.page.locator(".card").filter(has_text="at dawn")
    with pia.budget(2):
        dawn.locator(".card-menu").click()
        pia.tap("Pin", within=dawn)
    gm.sees("pinned")
    gm.check_access()

    gm.tap("End the evening", "link")
    text = gm.page.locator("#recap-text")
    assert "We cross at dawn" in text.input_value()
    text.fill("The ford was **held**.")
    gm.page.get_by_label("Wound Levels to heal").fill("2")
    gm.page.reload()
    gm.sees("You left this unsaved")
    table.other.post(f"{table.path}rolls/", {"dice": 1})
    gm.check_access()
    gm.tap("End the evening")
    pia.sees("The ford was held.")
    pia.check_access()
    assert table.gm.get(f"characters/{milya}/")["sheet"]["wounds"] == 1

    pia.page.locator(".recap > summary").click()
    pia.page.reload()
    expect(pia.page.locator(".recap:not([open])")).to_be_visible()
    gm.tap("Undo Ending the evening")
    expect(pia.page.locator(".recap")).to_have_count(0)
    assert table.gm.get(f"characters/{milya}/")["sheet"]["wounds"] == 3
