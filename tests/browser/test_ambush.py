"""An ambush from laying it to its summary, and what is in view in a crowded fight."""

import re

from playwright.sync_api import expect

from tests.browser.test_ladder import card, desk, now, row
from tests.combat.ambush import Ambush, seat_the_party

LAPTOP, SHORT_PHONE = (1280, 800), (390, 720)


def in_view(*parts):
    for part in parts:
        expect(part).to_be_in_viewport(ratio=0.98)


def test_an_ambush_is_sprung_on_a_party_with_an_ally_and_a_turn_of_ten_takes_five_clicks(
    table, screen, server_rolls
):
    seat_the_party(table)
    table.character(table.gm, "Guard", npc=True)
    gm = screen(table.gm, f"{table.url}fight/", size=LAPTOP)
    ann = screen(table.player, f"{table.url}fight/", size=SHORT_PHONE)
    with gm.budget(4):
        gm.tap("Guard", "checkbox")
        gm.page.get_by_label("Side: Guard").select_option("Ally")
        gm.tap("Goblin", "checkbox", exact=True)
        gm.page.keyboard.type("6")
        gm.tap("An ambush", "checkbox")
        gm.tap("Lay the ambush")
    now(gm, "Not yet sprung")
    gm.page.get_by_text("Roll to notice").first.click()
    server_rolls("8 2  2 2 2  2 2  2 2")
    gm.check_access()
    gm.tap("Roll to notice")
    expect(gm.page.get_by_role("checkbox", name="Milya")).not_to_be_checked()
    ann.sees("No fight is under way")
    gm.tap("Spring the ambush")
    now(ann, "Turn 1 · declaring")
    expect(row(ann, "Guard")).to_contain_text(re.compile(r"with the party\s+surprised"))

    # Milya rolls tick 0, and the goblins 3, 3, 2, 2, 1 and 1. Only their first attack hits.
    server_rolls("2 2 2 " + "8 8 8 " * 2 + "8 8 2 " * 2 + "8 2 2 " * 2 + "8 8 2  8 8" + " 2" * 60)
    with gm.budget(5):
        gm.tap("Roll initiative", exact=True)
        now(gm, "Goblin 1's move")
        gm.tap("Roll their attacks")
        now(ann, "Milya may defend")
        ann.tap("Take it")
        for lead in (3, 5):
            now(gm, f"Goblin {lead}'s move")
            expect(card(gm).locator(".card-part")).to_have_count(2)
            gm.tap("Roll their attacks")
        now(ann, "Milya's move")
        expect(desk(ann).get_by_role("radio", name="Goblin 1")).to_be_checked()
        ann.tap("Pass", exact=True)
        now(gm, "Turn 2 · declaring")

    row(gm, "Goblin 6").click()
    expect(gm.page.locator(".stats")).to_contain_text("3 dice at difficulty 6, damage 5 dice")
    assert gm.page.locator(".controls :is(button, .button):visible").count() <= 3
    gm.page.get_by_text("More for Goblin 6").click()
    gm.tap("Remove from the fight")
    gm.sees("No longer in the fight: 1")
    gm.tap("End fight")
    ann.sees("It ended after 1 turn.")
    gm.page.get_by_label("Experience for each").fill("2")
    gm.tap("Award experience")
    gm.sees("6 awarded so far")
    gm.tap("Keep Goblin 6 as an NPC")
    expect(gm.page.locator(".fates .tag", has_text="NPC")).to_have_count(2)
    gm.check_access()


def test_with_eight_foes_the_target_the_roll_and_the_result_are_in_view(
    table, screen, server_rolls
):
    milya = seat_the_party(table)["Milya"]
    sheet = {"attributes": {"dexterity": 4, "strength": 3}, "abilities": {"Melee": 3}}
    table.player.patch(f"characters/{milya}/", {"sheet": sheet})
    fight = Ambush(table, goblins=8)
    fight.play("declare", character="Milya", actions=2)
    server_rolls("8 8 8 " + "2 " * 8 + "8 2 2 " * 8)
    fight.play("initiative")
    ann = screen(table.player, fight.url, size=SHORT_PHONE)
    gm = screen(table.gm, fight.url, size=LAPTOP)
    gm.tap("Goblin 8", "radio")
    odds = gm.page.locator(".target-odds:visible")
    expect(odds).to_contain_text(re.compile(r"Goblin 8:\s+84% to hit, \d+% after a dodge"))
    gm.tap("Spend Willpower", "checkbox")
    expect(odds).to_contain_text(re.compile(r"100% to hit.*% to knock out", re.S))
    with ann.budget(2):
        ann.tap("Goblin 8", "radio")
        server_rolls("8 8 8 2 2  2 2 2 2  8 2 2 2 2 2 2  2")
        ann.tap("Roll 5 dice")
    for each in (ann, gm):
        result = card(each).get_by_text(re.compile("Goblin 8 (is wounded|takes 1 Wound Level)"))
        chosen = desk(each).locator(".targets .choice:visible:has(:checked)")
        expect(chosen).to_have_text(re.compile(r"Goblin 8\s+Hurt"))
        in_view(chosen, desk(each).get_by_role("button", name="Roll 4 dice"), result)
        assert each.page.evaluate("scrollY") == 0
    ann.check_access()

    fight.play("hold")
    server_rolls("8 " * 9)
    fight.play("attack", target="Tom", modifier=6)
    gm.sees("No defence can stop it")
    expect(desk(gm).locator(".asking").get_by_role("button")).to_have_text([re.compile("Take it")])


def test_a_prepared_fight_opens_as_it_was_left_and_is_changed_in_its_place(table, screen):
    milya, _ = (table.character(table.player, name) for name in ("Milya", "Tom"))
    guard = table.character(table.gm, "Guard", npc=True)
    lineup = {"characters": [milya, guard], "sides": {guard: "party"}, "surprised": "foes"}
    lineup |= {"foes": [{"name": "Wolf", "count": 2, "side": "neutral"}], "ambush": True}
    before = table.gm.post(f"{table.path}prepared/", {"name": "The ford", **lineup})
    gm = screen(table.gm, f"{table.url}fights/")
    gm.tap("Change The ford", "link")
    gm.page.get_by_label("How many: Wolf").fill("5")
    gm.tap("Save it for later")
    gm.sees("5 × Wolf")
    (after,) = table.gm.get(f"{table.path}prepared/")["results"]
    assert after["summary"] == before["summary"].replace("2 ×", "5 ×")
    assert (after["name"], after["ambush"], after["surprised"]) == ("The ford", True, "foes")
    table.undo()
    assert table.gm.get(f"{table.path}prepared/")["results"] == [before]
