"""Two rounds of the Unknown, from phones: every verdict is the GM's, and no pool is typed twice."""

from datetime import UTC, datetime, timedelta

import pytest
from playwright.sync_api import expect

from characters.models import Roll
from tests.browser.screen import PHONE
from tests.browser.test_scenes import post_with, unfold
from tests.scenes.week import SHEETS

pytestmark = pytest.mark.slow

# Notes what is typed into any box that takes a pool, as its form is sent.
NOTE_POOLS = """addEventListener("submit", ({ target }) => {
  for (const box of target.querySelectorAll("[name='roll.typed'], #start-call-text")) {
    if (box.value) notePool(box.value);
  }
}, true)"""


@pytest.mark.parametrize("system", ["unknown"])
def test_two_rounds_from_phones(table, screen, server_rolls):
    for person, name in ((table.player, "Milya"), (table.other, "Tom")):
        table.character(person, name, SHEETS["unknown"])
    opening = {"title": "The old mill", "text": "The wheel turns. It is ||the miller||."}
    table.gm.post(f"{table.path}scene-drafts/", opening)
    pools = []

    def phone(person, url, **options):
        held = screen(person, "about:blank", PHONE, has_touch=True, **options)
        held.context.expose_function("notePool", pools.append)
        held.context.add_init_script(NOTE_POOLS)
        held.go(url)
        return held

    def write(held, text):
        held.page.get_by_label("Your post").fill(text)

    gm = phone(table.gm, f"{table.url}scenes/")
    with gm.budget(4):
        gm.tap("The old mill", "link")
        gm.tap("Open the scene")
        gm.page.get_by_text("Set a deadline").click()
        day = datetime.now(UTC) + timedelta(days=3)
        gm.page.get_by_label("Posts are due by").fill(f"{day:%Y-%m-%d}T09:00")
        gm.tap("Set", exact=True)
    gm.sees("09:00 UTC")

    # Round 1: a roll whose need is left blank, a plan, and a roll that the GM asks for.
    pia = phone(table.player, "/", timezone_id="Asia/Tokyo")
    pia.tap("post as Milya", "link")
    pia.sees("18:00 JST")
    expect(pia.page.locator(".spoiler > span")).to_be_hidden()
    pia.page.locator(".spoiler").tap()
    expect(pia.page.locator(".spoiler > span")).to_be_visible()
    server_rolls("8 9 2  8 2 3  9 8 2")
    with pia.budget(5):
        pia.tap("Quote")
        pia.page.keyboard.type("I creep in. Stay close, @t")
        pia.tap("@Tom")
        unfold(pia, "Roll")
        pia.page.get_by_label("Type a roll").fill("dex + stealth")
        unfold(pia, "Plans")
        pia.page.get_by_label("Plans, one a line").fill("Climb the wheel")
        pia.tap("Post", exact=True)
    crept = post_with(pia, "I creep in")
    expect(crept).to_contain_text("waits for the GM's verdict")
    expect(crept.locator("blockquote .spoiler")).to_have_count(1)

    otto = phone(table.other, "/")
    otto.tap("Milya mentions you", "link")
    write(otto, "I hold the door shut.")
    otto.tap("Post", exact=True)
    with gm.budget(2):
        gm.tap("Ask for a roll", "link", within=post_with(gm, "I hold the door"))
        gm.page.get_by_label("Type what to roll").fill("constitution")
        gm.tap("Ask", exact=True)
    held = post_with(otto, "I hold the door")
    with otto.budget(1):
        otto.tap("Roll", within=held.locator(".call"))
    expect(held.locator(".die")).to_have_text(["8", "2", "3"])
    with gm.budget(2):
        gm.tap("Answer", "link")
        gm.page.locator(".slot").get_by_label("Type a roll").fill("const needs 3")
        gm.tap("Answer with the exact odds")

    due = gm.page.get_by_role("region", name="Before the outcome")
    expect(due.get_by_role("group")).to_have_count(2)
    write(gm, "The door holds. A board creaks under Milya.")
    gm.check_access()
    with gm.budget(3):
        gm.tap("Needs 3", within=due.get_by_role("group", name="Milya"))
        expect(due.get_by_role("group")).to_have_count(1)
        gm.tap("Needs 1", within=due.get_by_role("group", name="Tom"))
        expect(due).to_have_count(0)
        gm.tap("Post and end round")

    # Round 2: the plan is rolled as the GM noted it, and two successes fall short of it.
    plans = pia.page.get_by_role("region", name="Your plans from the last round")
    with pia.budget(2):
        pia.tap("Do it", "link", within=plans)
        expect(pia.page.get_by_label("What you do")).to_have_value("Climb the wheel")
        pia.tap("Post and roll")
    expect(pia.page.locator(".post:target .die")).to_have_text(["9", "8", "2"])
    expect(plans).to_have_count(0)
    pia.check_access()
    gm.go("/")
    gm.tap("waiting for Tom", "link")
    write(otto, "I catch her.")
    otto.tap("Post", exact=True)
    gm.sees("2 of 2 have posted")
    write(gm, "She slips, and Tom is there.")
    with gm.budget(1):
        gm.tap("Post and end round")
    otto.sees("Round 3 · 0 of 2 have posted")

    results = [roll.rolled for roll in Roll.objects.order_by("event__number")]
    assert [(each.successes, each.against, each.outcome) for each in results] == [
        (2, "needs 3", "failure"),
        (1, "needs 1", "success"),
        (2, "needs 3", "failure"),
    ]
    assert pools == ["dex + stealth", "constitution", "const needs 3"]
