from playwright.sync_api import expect

from tests.browser.screen import PHONE


def add(gm, form, fields):
    form = gm.page.locator(form)
    for label, text in fields.items():
        form.get_by_label(label).fill(text)
    gm.tap("Add", within=form)
    gm.settled()


def test_a_gm_sets_up_a_vampire_game_and_a_player_spends_blood_from_a_phone(table, screen):
    sheet = {"attributes": {"dexterity": 3}, "abilities": {"Missile Weapon": 2, "Celerity": 1}}
    ann = f"characters/{table.character(table.player, 'Ann', sheet)}/"
    pia, gm = screen(table.player, f"/{ann}", PHONE), screen(table.gm, table.url)
    with gm.budget(7):
        gm.tap("Characters", "link")
        gm.tap("Change the sheet for everyone", "link")
        add(gm, "#add-tracks", {"New track": "Blood Pool"})
        add(gm, "#add-traits", {"New traits": "Humanity", "group": "Virtues", "Maximum": "10"})
        add(gm, "#add-traits", {"New traits": "Auspex, Celerity", "group": "Disciplines"})
        add(gm, "#add-fields", {"New fields": "Clan"})
        gm.page.get_by_text("Rename or hide").click()
        gm.page.get_by_label("New name for Missile Weapon").fill("Firearms")
        gm.page.keyboard.press("Enter")
    for name in ("Firearms", "Blood Pool", "Celerity", "Humanity", "Clan"):
        expect(gm.page.locator("#sheet-preview")).to_contain_text(name)
    gm.check_access()

    pia.sees("Firearms")
    pia.tap("Edit", "link")
    pia.page.get_by_label("Clan").fill("Brujah")
    pia.tap("Humanity 7", "radio")
    pia.page.get_by_text("Add merit or flaw").click()
    merit = pia.page.locator("details[open].add")
    merit.get_by_label("Name").fill("Dead eye")
    merit.get_by_label("What it means").fill("She has never needed a second shot.")
    merit.get_by_text("Its effect on rolls").click()
    merit.get_by_label("Difficulty").fill("-1")
    merit.get_by_label("Only on these traits").fill("firearms")
    pia.tap("Add the merit or flaw")
    pia.settled()
    table.player.patch(ann, {"sheet": {"inventory": {"s": {"name": "Shells", "quantity": 6}}}})
    pia.tap("Done", "link")
    pia.page.get_by_label("How many: Shells").fill("5")
    with pia.budget(4):
        pia.tap("Dexterity", "checkbox")
        pia.tap("Firearms", "checkbox")
        pia.page.get_by_label("Spend Blood Pool").fill("2")
        expect(pia.page.locator("#preview")).to_contain_text("Dead eye (difficulty −1)")
        pia.check_access()
        pia.tap("Roll 5 dice")
    pia.sees("Blood Pool 8 of 10")
    stored = table.player.get(ann)["sheet"]
    assert (stored["fields"], stored["inventory"]["s"]["quantity"]) == ({"clan": "Brujah"}, 5)
    assert stored["traits"] == {"celerity": 1, "humanity": 7}
    gm.go(f"/{ann}")
    gm.check_access()


def test_a_section_whose_heading_changes_stays_open(table, screen):
    pia = screen(table.player, f"/characters/{table.character(table.player, 'Ann', {})}/", PHONE)
    table.gm.post(f"{table.path}template/supplied/", {"key": "vampires"})
    expect(pia.page.get_by_text("Blood Pool 10 of 10")).to_be_visible()
    expect(pia.page.get_by_text("Permanent Willpower")).to_be_visible()
