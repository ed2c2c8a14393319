"""An evening of the Unknown, with the GM at a desk and a player on a phone."""

import pytest
from playwright.sync_api import expect

from tests.browser.screen import PHONE

WREN = {
    "attributes": {"dexterity": 3, "constitution": 3, "conviction": 2},
    "skills": {"Shoot": 2, "Dodge": 1},
    "attacks": {"rifle": {"name": "Rifle", "skill": "Shoot", "damage_dice": 4}},
}


@pytest.fixture
def system():
    return "unknown"


def unfold(screen, label, within=None):
    menus = (within or screen.page).locator("summary", has_text=label)
    menus.filter(visible=True).first.click()


def test_a_fight_leaves_a_player_at_deaths_door_and_rest_brings_her_back(
    table, screen, server_rolls
):
    wren = table.character(table.player, "Wren", WREN)
    desk = screen(table.gm, f"{table.url}fight/")
    phone = screen(table.player, f"{table.url}fight/", PHONE)
    desk.tap("Masked reveller", "checkbox")
    desk.page.get_by_label("How many: Masked reveller").fill("3")
    desk.tap("Start in plain sight")

    moves = phone.page.locator("#side-party .moves > details > summary")
    expect(moves).to_have_text(["Other attack", "More"])
    assert len({round(each.bounding_box()["y"]) for each in moves.all()}) == 1
    unfold(phone, "Other attack")
    form = phone.page.locator("details.offer[open]")
    expect(form).to_contain_text("83% success")
    form.get_by_role("checkbox", name="Circumstance").check()
    expect(form).to_contain_text("88% success")
    phone.check_access()
    server_rolls("8 9 2 2 2 2   8 2 2   8 9 10 2")
    phone.tap("Attack", within=form, exact=True)
    phone.sees("Masked reveller 1 is unconscious.")
    expect(phone.page.locator(".card").first.locator(".roll")).to_have_count(3)
    expect(phone.page.locator("#side-foes .gauge")).to_have_count(0)

    server_rolls("8 2 2 2   8 9 2 2")
    with desk.budget(1):
        desk.tap("Both attack")
    phone.sees("Wren to defend against 2 attacks")
    desk.check_access()
    server_rolls("2 2 2 2   8 8 8   2 2 2   8 8 8")
    with phone.budget(1):
        phone.tap("Dexterity + Dodge against 2 attacks")
    desk.sees("Health −1 of 5, Wounded")
    phone.sees("Health −1 of 5, Wounded")
    party = phone.page.locator("#side-party").bounding_box()["y"]
    above = [each.bounding_box()["y"] < party for each in phone.page.locator(".card").all()]
    assert above[:3] == [True, True, False]
    desk.sees("each hour not at rest takes a Constitution roll")
    desk.tap("End the fight")
    desk.sees("The fight ends.")

    desk.go(table.url)
    desk.tap("An hour passes")
    desk.sees("Wren owes 1 Constitution roll to stay alive.")
    desk.sees("3 dice, needs 1: 66%")
    desk.check_access()
    phone.go("/")
    phone.tap("Wren: Roll to stay alive", "link")
    phone.sees("66% in all")
    phone.check_access()
    server_rolls("2 3 4")
    phone.tap("Roll it")
    desk.sees("Wren is dead.")
    desk.tap("Undo")
    server_rolls("8 3 4")
    desk.tap("Roll it")
    desk.sees("1 success")
    desk.tap("A day in bed")
    phone.sees("Health 1 of 5")

    questions = []
    phone.page.on("dialog", lambda dialog: (questions.append(dialog.message), dialog.dismiss()))
    phone.go(f"/characters/{wren}/?edit=1")
    phone.tap("Constitution 0", "radio")
    expect(phone.page.get_by_role("radio", name="Constitution 3")).to_be_checked()
    phone.settled()
    assert questions == ["Constitution 0 is death. Go on?"]
    assert table.gm.get(f"characters/{wren}/")["status"]["health"]["state"] == "conscious"


@pytest.fixture
def lurking(table):
    """Wren and Odo, with two hidden hounds. Gives the fight's path and Wren's id."""
    wren = table.character(table.player, "Wren", WREN)
    table.character(table.other, "Odo", WREN)
    foes = [{"name": "Hound", "count": 2, "stat_block": {}}]
    fight = table.gm.post(f"{table.path}encounters/", {"party": True, "foes": foes})
    return f"encounters/{fight['id']}/", wren


@pytest.mark.parametrize("looked", [False, True])
def test_one_foe_is_revealed_from_its_row_and_becomes_the_target(table, screen, lurking, looked):
    desk, phone = (screen(person, f"/{lurking[0]}") for person in (table.gm, table.player))
    target = phone.page.locator("[name=defender] :checked")
    expect(target).to_have_text("Pick one")
    if looked:
        unfold(phone, "Other attack")
    desk.tap("Reveal", exact=True, within=desk.page.locator("#side-foes .member").last)
    desk.sees("Reveal 1 hidden")
    expect(target).to_have_text("Hound")


def test_a_form_that_comes_back_is_folded_as_it_was_left(table, screen, lurking):
    path, wren = lurking
    desk, phone = (screen(person, f"/{path}") for person in (table.gm, table.player))
    unfold(phone, "Other attack")
    phone.page.get_by_label("Target").select_option(label="Odo")
    unfold(phone, "Other attack")
    for action, body, acted in (("mark_acted", {"character": wren}, 1), ("next_round", {}, 0)):
        table.gm.post(f"{path}actions/{action}/", body)
        for each in (desk, phone):
            expect(each.page.locator("#headline")).to_contain_text(f"{acted} of")
    for each in (desk, phone):
        expect(each.page.locator("#board details[open]")).to_have_count(0)
    expect(phone.page.locator("[name=defender] :checked")).to_have_text("Odo")


def test_an_open_attacks_odds_follow_a_wound(table, screen, lurking):
    path, wren = lurking
    table.gm.post(f"{path}reveal/", {})
    phone = screen(table.player, f"/{path}", PHONE)
    unfold(phone, "Other attack")
    form = phone.page.locator("details.offer[open]")
    form.locator("[role=status]").scroll_into_view_if_needed()
    expect(form).to_contain_text("83% success")
    table.gm.post(f"{path}actions/harm/", {"character": wren, "damage": 2})
    expect(form).to_contain_text("76% success")


def test_the_gms_own_prompt_shows_wherever_the_page_is_scrolled(table, screen):
    wren = table.character(table.player, "Wren", WREN)
    foes = [{"name": "Hound", "count": 9, "stat_block": {"dexterity": 1, "fight": 1}}]
    body = {"party": True, "foes": foes, "ambush": True, "hidden": False}
    laid = table.gm.post(f"{table.path}encounters/", body)
    path = f"encounters/{laid['id']}/"
    desk = screen(table.gm, f"/{path}")
    unfold(desk, "Keep some foes hidden")
    desk.tap("Hound 9", "checkbox", within=desk.page.locator("#held-back"))
    desk.check_access()
    desk.tap("Spring the ambush")
    desk.sees("Reveal 1 hidden")

    desk.page.evaluate("scrollTo(0, document.body.scrollHeight)")
    hound = next(row["id"] for row in laid["view"]["rows"] if row["side"] == "foes")
    bite = {"attackers": [hound], "defender": wren, "faces": [8, 8], "defence_faces": [2] * 4}
    table.gm.post(f"{path}actions/strike/", bite)
    notice = desk.page.locator("#move-notice")
    expect(notice).to_contain_text("to roll damage")
    expect(notice).to_be_in_viewport()
    notice.click()
    expect(desk.page.locator(".prompt")).to_be_in_viewport()


def test_the_sheet_warns_before_damage_that_would_bring_its_owner_down(table, screen):
    wren = table.character(table.player, "Wren", WREN)
    table.player.post(f"characters/{wren}/actions/hit/", {"track": "sanity", "damage": 3})
    phone = screen(table.player, f"/characters/{wren}/", PHONE)
    unfold(phone, "Take damage")
    form = phone.page.locator("details.action[open]")
    form.get_by_label("Track").select_option("sanity")
    form.get_by_label("Damage", exact=True).fill("0")
    expect(form).to_contain_text("This will leave Wren Insane.")
