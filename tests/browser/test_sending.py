"""What a page does about a second tap, an answer that is lost, and text that isn't yet saved."""

import pytest
from playwright.sync_api import expect

from tests.browser.connection import losing_an_answer, reconnect
from tests.browser.screen import PHONE
from tests.browser.test_sheet import MILYA
from tests.combat.ambush import INITIATIVE, Ambush, seat_the_party
from tests.scenes.week import Week

pytestmark = pytest.mark.slow


def test_a_later_tap_and_a_quick_key_both_roll_again(table, screen):
    milya = f"characters/{table.character(table.player, 'Milya', MILYA)}/"
    table.player.post(f"{milya}rolls/", {"traits": ["Wits"]})
    phone = screen(table.player, f"/{milya}", PHONE, hasty=True)
    again = phone.page.locator("#again")
    for second, press in (
        (0, again.click),
        (1.1, again.click),
        (1.1, lambda: again.press("Enter")),
    ):
        phone.page.clock.set_fixed_time(1_900_000_000 + second)
        with phone.page.expect_response("**/again/"):
            press()
        phone.settled()
    assert len(table.events(table.gm, "kind=roll")) == 4


def test_the_typed_box_reads_traits_again_after_a_roll(table, screen):
    table.character(table.player, "Milya", MILYA)
    desk = screen(table.player, table.url)
    box = desk.page.get_by_role("textbox", name="type a roll")
    box.fill("/r dex + melee 7")
    box.press("Enter")
    expect(box).to_have_value("")
    box.fill("str + melee 8")
    expect(desk.page.locator("#typed-reading")).to_contain_text("Strength 2 + Melee 2")


@pytest.mark.parametrize("then", ["posts again", "reloads"])
def test_a_post_that_landed_unanswered_is_offered_as_an_edit(table, screen, then):
    week = Week(table).open()
    pia = screen(table.player, week.url, PHONE)
    box = pia.page.get_by_label("Your post")
    box.fill("I creep in")
    pia.page.locator("#composer-dice > summary").click()
    pia.page.get_by_label("Type a roll").fill("dex")
    with losing_an_answer(pia):
        pia.tap("Post", exact=True)
        pia.sees("try again")
        box.fill("I creep in barefoot")
        if then == "reloads":
            pia.page.reload()
        else:
            pia.tap("Post", exact=True)
            pia.sees("did reach the table")
    reconnect(pia)
    pia.sees("Your post did arrive")
    expect(pia.page.locator("#problem")).to_be_hidden()
    box.press("Control+Enter")
    pia.check_access()
    pia.tap("Edit it to match")
    expect(pia.page.locator("article.post").last).to_contain_text("barefoot")
    expect(box).to_have_value("")
    expect(pia.page.get_by_label("Type a roll")).to_have_value("")
    assert week.texts(week.gm)[1:] == ["I creep in barefoot"]
    assert table.log(table.gm).count("Milya rolls") == 1


def test_trying_a_lost_move_again_never_spends_the_next(table, screen):
    seat_the_party(table)
    fight = Ambush(table)
    fight.initiative(INITIATIVE)
    gm = screen(table.gm, fight.url)
    with losing_an_answer(gm):
        gm.tap("Pass", exact=True)
        gm.sees("try again")
        gm.sees("Tom's move")
        gm.tap("Pass", exact=True)
        gm.sees("nothing more was done")
    assert "Tom's move" in fight.headline
    with gm.page.expect_response("**/answers/*/"):
        reconnect(gm)
    expect(gm.page.locator("#announcer")).to_have_text("That did reach the table.")
    with losing_an_answer(gm):
        gm.tap("Pass", exact=True)
        gm.sees("try again")
    reconnect(gm)
    expect(gm.page.locator("#problem")).to_be_hidden()
    gm.sees("Bill's move")


def test_done_saves_whatever_was_typed_on_the_sheet(table, screen):
    milya = f"characters/{table.character(table.player, 'Milya', MILYA)}/"
    phone = screen(table.player, f"/{milya}?edit=1", PHONE)
    phone.page.get_by_label("New ability").fill("Sailing")
    phone.page.locator("summary.choice", has_text="Sabre").click()
    damage = phone.page.locator("details[open] > form[data-saves] [name=damage]")
    damage.fill("-7000")
    phone.tap("Done", "link")
    expect(damage).to_be_focused()
    damage.fill("6")
    phone.tap("Done", "link")
    phone.sees("Tap traits to build a roll")
    sheet = table.player.get(milya)["sheet"]
    assert (sheet["weapons"]["sabre"]["damage"], sheet["abilities"]["Sailing"]) == (6, 1)


def test_a_line_up_passes_over_unticked_counts_and_enter_shows_no_foe(table, screen):
    seat_the_party(table)
    gm = screen(table.gm, f"{table.url}fight/")
    keys = gm.page.keyboard
    for kind in ("Wolf", "A new kind…"):
        gm.tap(kind, "checkbox", exact=True)
        gm.page.locator(".foes [type=number]:visible").first.fill("0")
        gm.tap(kind, "checkbox", exact=True)
    gm.tap("Goblin", "checkbox", exact=True)
    keys.type("2\n")
    expect(gm.page.get_by_role("button", name="Start with foes hidden")).to_be_focused()
    keys.press("Enter")
    gm.sees("Reveal 2 hidden")
