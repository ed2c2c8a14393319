from playwright.sync_api import expect

from campaigns.models import Campaign
from tests.browser.screen import PHONE
from tests.transfer.files import SAMPLES


def test_a_player_pastes_a_sheet_and_a_gm_imports_a_table(table, screen):
    player = screen(table.player, f"{table.url}characters/", size=PHONE)
    player.tap("Paste or import", role="link")
    pasted = player.page.get_by_label("Paste a sheet")
    pasted.fill("Milya\nStrength 3, Dex: 2, Melee ●●●○○\nStamnia 4")
    player.sees("Did you mean “Stamina”?")
    table.gm.post(f"{table.path}chat/", {"text": "A live update leaves the preview alone."})
    player.check_access()
    expect(player.page.locator("#understood")).to_contain_text("Dexterity 2")
    assert not table.campaign.characters.exists()
    player.tap("Save 1 character")
    expect(player.page.get_by_role("heading", level=1)).to_have_text("Milya")
    assert table.campaign.characters.get().sheet["notes"] == "Stamnia 4"

    gm = screen(table.gm, f"{table.url}bestiary/import/")
    gm.page.get_by_label("A CSV or xlsx file").set_input_files(SAMPLES / "bestiary.csv")
    gm.tap("Save 3 stat blocks")
    expect(gm.page.get_by_role("link", name="Edit Café brawler")).to_be_visible()


def test_a_campaign_moves_to_a_new_gm_who_hands_a_character_over(table, screen):
    table.character(table.player, "Milya")
    old = screen(table.gm, f"{table.url}settings/")
    with old.page.expect_download() as saving:
        old.tap("The whole campaign", role="link")
    assert saving.value.suggested_filename == "the-darokin-road.zip"

    new = screen(table.outsider, "/", size=PHONE)
    new.page.get_by_text("Import a campaign").click()
    new.page.get_by_label("A GM's archive").set_input_files(SAMPLES / "bestiary.csv")
    new.tap("Import it")
    new.sees("not whole JSON")
    new.page.get_by_label("A GM's archive").set_input_files(saving.value.path())
    new.tap("Import it")
    new.sees("played Milya")
    new.check_access()

    copy = Campaign.objects.exclude(id=table.id).get()
    code = table.outsider.post(f"campaigns/{copy.id}/invites/", {"role": "player"})["code"]
    table.player.post(f"invites/{code}/accept/")
    new.page.on("dialog", lambda dialog: dialog.accept())
    new.tap("Hand over Pia's place to Pia")
    expect(new.page.get_by_text("played Milya")).to_have_count(0)
    assert copy.characters.get().owner == table.player.user
