import re

import pytest
from playwright.sync_api import expect

from tests.browser.screen import PHONE, SMALL_PHONE
from tests.characters.procedures.test_calls import WATCHFUL
from tests.characters.procedures.test_challenges import SURGEON

challenges = pytest.mark.parametrize("system", ["challenges"])


def record_pages(screen):
    """All that the server sends of the table and its calls, but for dates and examples."""
    received = []

    def record(route):
        response = route.fetch()
        fixed = r'<time.*?</time>|<code>.*?</code>|placeholder="[^"]*"'
        received.append(re.sub(fixed, "", response.text()))
        route.fulfill(response=response)

    screen.page.route(re.compile("/campaigns/[^/]+/$|/calls/"), record)
    return received


@challenges
def test_a_challenge_with_a_hidden_difficulty(table, screen, server_rolls):
    table.character(table.player, "Ann", SURGEON)
    table.character(table.other, "Bob")
    gm, ann = screen(table.gm, table.url), screen(table.player, table.url, size=PHONE)
    received = record_pages(ann)

    gm.page.get_by_text("Start a Challenge").click()
    gm.tap("Ann", role="checkbox")
    gm.page.get_by_label("Aim").fill("Operate on the duke")
    gm.page.get_by_role("spinbutton", name="Difficulty").first.fill("7")
    gm.tap("Hide the Difficulty", role="checkbox")
    gm.tap("Specialisation required", role="checkbox")
    gm.check_access()
    gm.tap("Ask", exact=True)

    with ann.budget(2):
        ann.tap("Biology 6")
        ann.sees("which specialisation?")
        ann.tap("Neurosurgery 3")
    with gm.budget(1):
        gm.tap("Agree", exact=True)
    ann.sees("Stand at 6")
    ann.check_access()
    server_rolls("1 4")
    with ann.budget(2):
        ann.tap("Boost with 2 dice 4 Willpower · Blunder risk 3%", exact=True)
    ann.sees("Which die?")
    ann.page.reload()
    with ann.budget(1):
        ann.tap("Take the 4")
    gm.sees("Success at rating 8, against Difficulty 7")
    gm.check_access()
    assert not re.search("Success|Failure|succeeds", "".join(received))
    with gm.budget(1):
        gm.tap("Release the success")
    ann.sees("Success at rating 8")
    ann.page.unroute_all(behavior="wait")
    assert "Success at rating 8" in received[-1]
    assert not re.search(r"(?<![\w-])7(?![\w-])", "".join(received))


@challenges
def test_a_player_asks_from_the_sheet_and_boosts_there_with_real_dice(table, screen):
    character = table.character(table.player, "Ann", SURGEON)
    gm = screen(table.gm, table.url)
    ann = screen(table.player, f"/characters/{character}/", size=SMALL_PHONE)
    ann.page.get_by_text("Ask for a Challenge").click()
    form = ann.page.locator("#start-call-form")
    form.get_by_role("combobox", name="Skill").first.select_option("Biology")
    ann.tap("Ask the GM")
    gm.page.locator(".call").get_by_role("spinbutton", name="Difficulty").first.fill("9")
    gm.tap("Agree", exact=True)
    ann.page.get_by_text("More or real dice").click()
    call = ann.page.locator(".call")
    call.get_by_label("Boost dice").fill("3")
    expect(call.locator(".asking")).to_contain_text("6 Willpower · Blunder risk <1%")
    call.get_by_label("Real dice").fill("6 2")
    ann.tap("Boost", exact=True, within=call)
    ann.sees("needs 3 faces")
    ann.check_access()
    call.get_by_label("Real dice").fill("6 2 2")
    ann.tap("Boost", exact=True, within=call)
    ann.tap("Take the 6")
    gm.sees("Success at rating 9, with a Flourish")


@challenges
def test_a_conflict_puts_each_question_to_whoever_must_answer(table, screen, server_rolls):
    table.character(table.player, "Ann", SURGEON)
    gm = screen(table.gm, f"{table.url}fights/")
    gm.tap("Guard", role="checkbox")
    gm.tap("Start in plain sight")
    gm.sees("Difficulty 4, hidden")
    ann = screen(table.player, f"{table.url}fight/", size=SMALL_PHONE)
    ann.tap("Challenge", exact=True)
    ann.tap("Neurosurgery 3")
    gm.tap("Weak match −1")
    ann.page.get_by_text("More or real dice").click()
    ann.page.get_by_label("Boost dice").fill("4")
    ann.sees("8 Willpower, with only 6 left")
    ann.check_access()
    server_rolls("5")
    ann.tap("Boost with 1 die")
    gm.sees("Success at rating 4, against Difficulty 4")
    gm.tap("Release the success")
    gm.sees("Bested")
    gm.tap("Mark defeated")
    ann.sees("Defeated: Guard.")


def test_the_gm_asks_the_party_for_a_roll_and_rolls_for_the_absent(table, screen, server_rolls):
    table.character(table.player, "Milya", WATCHFUL)
    table.character(table.other, "Tom", WATCHFUL)
    gm, milya = screen(table.gm, table.url), screen(table.player, "/", size=PHONE)
    gm.page.get_by_text("Ask for a roll").click()
    gm.tap("Wits", role="checkbox")
    gm.tap("Alertness", role="checkbox")
    gm.tap("Ask", exact=True)
    gm.sees("Yet to roll")
    milya.page.reload()
    milya.tap("Milya to roll", role="link")
    milya.tap("Willpower", role="checkbox")
    milya.sees("100% success")
    milya.check_access()
    server_rolls("2 3 7  8 9 2")
    with milya.budget(1):
        milya.tap("Roll 3 dice")
    gm.sees("Willpower +1")
    gm.page.get_by_text("Act for Tom").click()
    gm.tap("Roll 3 dice", within=gm.page.locator(".call"))
    expect(milya.page.locator(".call.over li")).to_contain_text(["2 successes", "2 successes"])


@challenges
def test_the_gm_opens_the_terms_as_they_stand_and_takes_them_away(table, screen):
    table.character(table.player, "Ann", SURGEON)
    terms = {"skill": "Biology", "difficulty": 7, "weak_match": 2, "breakthrough": True}
    table.gm.post(f"{table.path}calls/", terms)
    gm, ann = screen(table.gm, table.url), screen(table.player, table.url, size=PHONE)
    ann.sees("Stand at 4")
    gm.page.get_by_text("Act for Ann").click()
    gm.page.locator("summary", has_text="Change the terms").click()
    form = gm.page.locator("details[open] > form", has_text="Grant a Breakthrough")
    expect(form.get_by_label("Weak match")).to_have_value("2")
    expect(form.get_by_label("Grant a Breakthrough")).to_be_checked()
    form.get_by_label("Weak match").fill("0")
    form.get_by_label("Grant a Breakthrough").uncheck()
    form.get_by_role("button", name="Change the terms").click()
    ann.sees("Stand at 6")


def ask_by_typing(gm, text):
    """Typing is an action too, though no click."""
    gm.page.get_by_text("Ask for a roll").click()
    expect(gm.page.get_by_label("Type what to roll")).to_be_focused()
    gm.page.keyboard.type(text)
    gm.clicks += 1


def test_a_contest_takes_the_gm_four_actions_and_a_five_try_task_eight(table, screen, server_rolls):
    table.character(table.player, "Milya", WATCHFUL | {"abilities": {"Stealth": 2}})
    table.character(table.other, "Tom", WATCHFUL)
    table.character(table.gm, "Guard", WATCHFUL, npc=True)
    gm, milya = screen(table.gm, table.url), screen(table.player, table.url, size=PHONE)

    with gm.budget(4):
        ask_by_typing(gm, "dex + stealth vs guard's per + alertness")
        gm.tap("Milya", role="checkbox")
        gm.sees("chance that Milya wins")
        gm.check_access()
        gm.tap("Ask", exact=True)
    server_rolls("6 7 8  9 2")
    with milya.budget(1):
        milya.tap("Roll 3 dice")
    gm.sees("Milya wins by 2")
    with gm.budget(1):
        gm.tap("Ask again")
    gm.tap("Call it off")

    server_rolls("6 7  6 2  1 2  8 9  9 2")
    with gm.budget(8):
        ask_by_typing(gm, "tom's wits goal 4 in 5 tries")
        gm.tap("Ask", exact=True)
        for number in range(1, 6):
            gm.tap(f"Roll try {number} for Tom")
    milya.sees("Failure · 3 of 4 successes")
    milya.check_access()
    with gm.budget(2):
        gm.page.get_by_text("Judge anew").filter(visible=True).click()
        gm.tap("Difficulty 2")
    milya.sees("Success · 4 of 4 successes")


@challenges
def test_typed_boost_dice_count_themselves_and_the_answer_stays_in_view(table, screen):
    ann = table.character(table.player, "Ann", SURGEON)
    table.gm.post(f"{table.path}calls/", {"characters": [ann], "skill": "Biology", "difficulty": 7})
    phone = screen(table.player, f"/characters/{ann}/", size=SMALL_PHONE)
    phone.page.get_by_text("More or real dice").click()
    phone.page.locator(".call [name=faces]").fill("1 6")
    expect(phone.page.locator(".call [name=dice][type=number]")).to_have_value("2")
    phone.tap("Boost", within=phone.page.locator(".call"), exact=True)
    phone.tap("Take the 6")
    expect(phone.page.locator(".call").get_by_text("Success at rating").first).to_be_in_viewport()
