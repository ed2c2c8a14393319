"""A clue is written, linked, and shown to one of two players in mid-fight."""

import pytest
from playwright.sync_api import expect

from tests.browser.screen import PHONE

pytestmark = pytest.mark.slow


def test_a_gm_writes_a_clue_and_shows_it_to_one_player_in_a_fight(table, screen):
    table.character(table.player, "Milya")
    table.character(table.gm, "Ferryman", npc=True)
    fight = table.gm.post(f"{table.path}encounters/", {"party": True})["id"]
    pia = screen(table.player, f"/encounters/{fight}/", size=PHONE)
    gm = screen(table.gm, f"{table.url}journal/new/")
    gm.page.get_by_label("Title").fill("A wet letter")
    text = gm.page.get_by_label("Text", exact=True)
    text.press_sequentially("For [[ferr")
    expect(gm.page.get_by_role("option", name="Ferryman")).to_be_visible()
    text.press("Enter")
    gm.tap("GM block")
    gm.page.keyboard.type("Forged.")
    gm.page.reload()
    expect(text).to_have_value("For [[Ferryman]]\n:::gm\nForged.\n:::")
    gm.tap("Save")
    gm.sees("Forged.")

    gm.go(f"/encounters/{fight}/")
    pane, hers = (each.page.get_by_role("complementary", name="Journal") for each in (gm, pia))
    gm.page.keyboard.press("j")
    with gm.budget(2):
        pane.get_by_label("Show A wet letter").click()
        gm.tap("Pia", within=pane)
    expect(hers.get_by_role("link", name="Ferryman")).to_be_visible()
    expect(hers).not_to_contain_text("Forged")
    expect(pane).to_contain_text("GM and Pia")
    assert pia.page.url.endswith(f"/encounters/{fight}/")
    assert table.other.get(f"{table.path}pages/")["results"] == []
    pia.check_access()

    # The GM edits it in the pane while another save lands.
    (page,) = table.gm.get(f"{table.path}pages/")["results"]
    gm.tap("A wet letter", "link", within=pane)
    gm.tap("Edit", "link", within=pane)
    text.fill(f"Sealed.\n\n{page['text']}")
    table.gm.patch(f"pages/{page['id']}/", {"text": f"{page['text']}\n\nTorn."})
    expect(hers).to_contain_text("Torn.")
    gm.tap("Save", within=pane)
    expect(pane).to_contain_text("Someone else saved")
    expect(hers).to_contain_text("Sealed.")
    expect(hers).to_contain_text("Torn.")

    table.gm.patch(f"pages/{page['id']}/", {"shown_to": "gm"})
    expect(hers).not_to_contain_text("A wet letter")

    # A notice outlasts the next update, in the pane and on a whole page.
    expect(pane).not_to_contain_text("GM and Pia")
    expect(pane).to_contain_text("Someone else saved")
    gm.go(f"{page['url']}edit/")
    text.fill("Burnt.")
    table.gm.patch(f"pages/{page['id']}/", {"text": "Wet."})
    gm.tap("Save")
    gm.sees("Someone else saved")
    table.gm.patch(f"pages/{page['id']}/", {"title": "Ashes"})
    gm.sees("Ashes")
    gm.sees("Someone else saved")

    gm.page.set_viewport_size({"width": PHONE[0], "height": PHONE[1]})
    tabs = gm.page.locator(".top nav a:visible")
    assert len(set(tabs.evaluate_all("all => all.map((each) => each.offsetTop)"))) == 1


def test_a_gm_chooses_a_folder_of_notes(table, screen, tmp_path):
    (places := tmp_path / "Vault" / "Plätze").mkdir(parents=True)
    (places / "Inn.md").write_text("Warm.")
    (places / "Rules.pdf").write_text("%PDF")
    gm = screen(table.gm, f"{table.url}pages/import/")
    gm.page.get_by_label("A folder", exact=True).set_input_files(places.parent)
    expect(gm.page.get_by_label("Or a zip")).not_to_have_value("")
    gm.tap("Bring it in")
    gm.sees("Plätze/Rules.pdf")
    (page,) = table.gm.get(f"{table.path}pages/")["results"]
    assert (page["folder"], page["title"], page["text"]) == ("Plätze", "Inn", "Warm.")
