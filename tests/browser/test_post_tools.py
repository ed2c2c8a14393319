"""The forms under a post open on what is there."""

import pytest
from playwright.sync_api import expect

from scenes.models import Plan
from tests.browser.screen import PHONE
from tests.scenes.week import Week

pytestmark = pytest.mark.slow


def test_changing_an_answers_note_keeps_its_roll_and_how_its_odds_are_told(table, screen):
    week = Week(table).open()
    plan = week.post(week.pia, plans=["Climb"])["plans"][0]["id"]
    week.gm.post(f"plans/{plan}/answer/", {"roll": {"typed": "dex + stealth 7"}, "odds": "words"})
    week.pia.patch(f"characters/{week.ids['Milya']}/", {"sheet": {"abilities": {"Stealth": 5}}})
    gm = screen(table.gm, week.url, PHONE)

    def answer():
        return week.posts(week.gm)[-1]["plans"][0]["answer"]

    def change(label, text):
        gm.page.get_by_label(label).fill(text)
        gm.page.get_by_label("A note").press("Enter")
        expect(gm.page.locator(".slot form")).to_have_count(0)

    first = answer()
    gm.tap("Change", "link")
    expect(gm.page.locator(".slot").get_by_role("checkbox", name="Stealth 5")).to_be_checked()
    expect(gm.page.locator(".slot [name='roll.difficulty']")).to_have_value("7")
    gm.check_access()
    change("A note", "It is wet.")
    assert answer() == first | {"note": "It is wet.", "text": f"{first['text']}. It is wet."}

    # As the released version stored it.
    stored = Plan.objects.get(id=plan).answer
    Plan.objects.update(answer={name: stored[name] for name in stored.keys() - {"roll"}})
    gm.tap("Change", "link")
    change("A note", "")
    assert answer() == first

    gm.tap("Change", "link")
    gm.tap("Take away", "checkbox")
    change("A note", "No roll needed.")
    assert answer()["text"] == "No roll needed."


@pytest.mark.parametrize("system", ["unknown"])
def test_a_superseding_roll_starts_from_the_terms_of_the_first(table, screen):
    week = Week(table).open()
    week.post(week.pia, roll={"traits": ["Dexterity", "Stealth"], "needed": 2, "modifier": 1})
    gm = screen(table.gm, week.url)
    slot = gm.page.locator(".slot")

    def open_the_form():
        gm.tap("Roll", "link", exact=True)
        gm.tap("Replace", "link")
        gm.sees("New dice in place of")

    def supersede():
        gm.tap("Replace the roll", within=slot)
        expect(slot.locator("form")).to_have_count(0)
        roll = week.posts(week.gm)[-1]["roll"]
        return [term["label"] for term in roll["pool"]], roll["against"]

    first = week.posts(week.gm)[-1]["roll"]
    open_the_form()
    expect(slot.locator("[name='roll.needed']")).to_have_value("2")
    expect(slot.locator(".typed-reading")).to_contain_text("Dexterity 2 + Stealth 1")
    assert supersede() == (["Dexterity", "Stealth", "Extra dice"], first["against"])
    open_the_form()
    slot.get_by_label("Type a roll").fill("constitution + stealth")
    expect(slot.get_by_role("checkbox", name="Dexterity")).not_to_be_checked()
    assert supersede() == (["Constitution", "Stealth", "Extra dice"], first["against"])
