import pytest
from playwright.sync_api import expect

from characters.models import Roll
from tests.browser.screen import PHONE
from tests.browser.test_sheet import MILYA

pytestmark = pytest.mark.slow


@pytest.fixture
def milya(table):
    return f"/characters/{table.character(table.player, 'Milya', MILYA)}/"


def rolled(person, button):
    """Press it, and give the visibility of the roll that it makes."""
    before = Roll.objects.count()
    with person.page.expect_response(lambda response: response.request.method == "POST"):
        button.click()
    person.settled()
    assert Roll.objects.count() == before + 1
    return Roll.objects.latest("at").visibility


def choose(form, more, label):
    form.get_by_text(more, exact=True).click()
    form.get_by_label("Who sees").select_option(label=label)
    form.get_by_text(more, exact=True).click()


def test_the_trays_audience_shows_on_its_buttons_and_lasts_until_a_tap(table, milya, screen):
    pia = screen(table.player, milya, PHONE)
    tray, roll, again = map(pia.page.locator, ("#tray", "#roll", "#again"))
    choose(tray, "More", "The GM and the roller")
    pia.tap("Edit", "link")
    pia.tap("Done", "link")
    pia.tap("Wits", "checkbox")
    pia.tap("Clear")
    pia.tap("Sabre")
    expect(roll).to_have_text("Roll 4 diceGM and roller")
    assert rolled(pia, roll) == "gm"
    expect(again).to_contain_text("GM and roller")
    pia.page.locator("summary", has_text="Resist a spell").click()
    pia.page.get_by_label("The caster's successes").fill("1")
    assert rolled(pia, pia.page.get_by_role("button", name="Resist a spell GM and roller")) == "gm"
    # That roll can't be made again, so the button comes back only with the next that can.
    expect(again).to_have_count(0)
    table.player.post(f"{milya[1:]}rolls/", {"traits": ["Wits"], "visibility": "gm"})
    expect(again).to_contain_text("GM and roller")
    choose(tray, "More", "Everyone")
    assert rolled(pia, again) == "public"
    table.player.post(f"{milya[1:]}rolls/", {"traits": ["Wits"], "visibility": "blind"})
    expect(again).to_contain_text("blind")
    assert rolled(pia, again) == "blind"


def test_the_typed_box_and_a_post_keep_their_audience_too(table, milya, screen):
    scene = table.gm.post(f"{table.path}scenes/", {"title": "The ford", "text": "Rain."})["id"]
    gm = screen(table.gm, table.url)
    box = gm.page.locator("#chat")
    box.get_by_role("textbox", name="type a roll").focus()
    choose(box, "More", "GMs only (no player knows of it)")
    for _ in range(2):
        box.get_by_role("textbox", name="Type a roll").fill("2d6")
        assert rolled(gm, box.get_by_role("button", name="Roll GMs only")) == "secret"
        gm.page.reload()
    gm.go(f"/scenes/{scene}/")
    composer = gm.page.locator("#composer")
    composer.locator("#composer-dice > summary").click()
    choose(composer, "More options", "The GM alone (blind)")
    for text in ("2d6", "3d6"):
        composer.locator("#composer-dice").evaluate("part => part.open = true")
        composer.get_by_role("textbox", name="Type a roll").fill(text)
        assert rolled(gm, gm.page.get_by_role("button", name="Post roll: blind")) == "blind"
    gm.check_access()


def test_traits_tapped_after_a_shortcut_start_a_fresh_pool_and_willpower_stays(
    table, milya, screen
):
    pia = screen(table.player, milya)
    tray = pia.page.locator("#tray")
    willpower = tray.get_by_role("checkbox", name="Willpower")
    willpower.check()
    pia.tap("Sabre damage")
    expect(tray.locator(".pool")).to_contain_text("Strength 2")
    expect(willpower).to_be_checked()
    pia.tap("Dexterity", "checkbox")
    pia.tap("Melee", "checkbox")
    expect(tray.locator(".pool")).to_contain_text("Dexterity 2 + Melee 2")
    rolled(pia, pia.page.locator("#roll"))
    roll = Roll.objects.get()
    assert (str(roll), roll.rolled.dice) == ("Dexterity + Melee", 4)
    assert not roll.request["reroll_tens"]
    assert roll.rolled.spent


@pytest.mark.parametrize("system", ["unknown"])
def test_an_unfinished_pool_can_be_cleared(table, screen):
    ann = table.character(table.player, "Ann", {"skills": {"Swords": 2}})
    pia = screen(table.player, f"/characters/{ann}/", PHONE)
    pia.tap("Swords", "checkbox")
    pia.sees("Add an attribute")
    pia.tap("Clear")
    pia.sees("Tap traits to build a roll")


def test_one_box_talks_and_rolls_on_a_sheet_and_in_a_fight(table, milya, screen, server_rolls):
    fight = table.gm.post(f"{table.path}encounters/", {"party": True})["id"]
    pia, gm = screen(table.player, milya, PHONE), screen(table.gm, f"/encounters/{fight}/")
    pia.check_access()
    pia.tap("Talk and the log")
    for person, text in ((gm, "Roll for it, **Milya**."), (pia, "Here goes: [[2d6+1]]")):
        server_rolls("3 4")
        person.page.get_by_label("Say something").fill(text)
        person.page.keyboard.press("Enter")
        person.settled()
    pia.sees("Roll for it, Milya.")
    gm.sees("Here goes: 8")
    gm.page.get_by_label("Say something").fill("/gmroll dex + melee")
    gm.page.get_by_label("Who rolls").select_option(label="Roll as Milya")
    expect(gm.page.locator("#typed-reading")).to_contain_text("Dexterity")
    pia.check_access()
    gm.check_access()


def test_on_a_phone_the_roll_button_covers_no_part_of_who_sees_it(table, screen):
    milya = table.character(table.player, "Milya")
    phone = screen(table.player, f"/characters/{milya}/", size=PHONE)
    phone.tap("Dexterity", role="checkbox")
    phone.page.locator("#tray-more summary").click()
    choice, roll = (phone.page.locator(each).bounding_box() for each in ("#tray-audience", "#roll"))
    assert choice["y"] + choice["height"] < roll["y"]
