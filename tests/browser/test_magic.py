from playwright.sync_api import expect

from campaigns.log.writing import CampaignWrite
from rules.systems.storyteller.magic.supplied import OUR_SPELLS
from tests.browser.screen import PHONE
from tests.rules.dice.scripted import scripted


def test_the_party_falls_and_is_healed_and_the_gm_takes_the_healing_back(
    table, screen, monkeypatch
):
    priest = {"faith": 3, "spells": {"circle": OUR_SPELLS["circle-of-mercy"].stored()}}
    bill = table.character(table.player, "Bill", priest)
    table.character(table.other, "Milya")
    monkeypatch.setattr(CampaignWrite, "dice", scripted("8 8 8  2  8   8 2 2  8 8 2 2"))
    desk, pia = screen(table.gm, table.url), screen(table.player, f"/characters/{bill}/", PHONE)

    desk.page.get_by_text("A fall or a trap").click()
    desk.page.get_by_label("What happens").fill("The bridge gives way")
    desk.page.get_by_label("Damage dice").fill("3")
    desk.tap("Roll damage and soak")
    pia.sees("Bill takes 3 Wound Levels")

    with pia.budget(4):
        pia.tap("Circle of Mercy", "link")
        for name in ("Bill", "Milya"):
            pia.page.locator("#casting").get_by_label(name).check()
        pia.sees("Faith 3")
        pia.tap("Cast Circle of Mercy")
    pia.sees("Milya heals 2 Wound Levels")
    pia.check_access()

    desk.sees("Milya heals 2 Wound Levels")
    desk.tap("Take it all back")
    pia.sees("The GM takes back Bill's Circle of Mercy")
    expect(pia.page.get_by_text("Milya heals")).to_have_count(0)
