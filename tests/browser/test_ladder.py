"""Storyteller's fight, in a GM's browser and on a player's phone."""

import re

from playwright.sync_api import expect

from tests.browser.screen import PHONE, SMALL_PHONE
from tests.combat.ambush import INITIATIVE, SECOND_INITIATIVE, Ambush, seat_the_party


def now(screen, text):
    expect(screen.page.locator("#headline")).to_contain_text(text)
    screen.settled()


def desk(screen):
    return screen.page.locator("#move-form")


def card(screen):
    return screen.page.locator(".card").first


def row(screen, name):
    return screen.page.locator(".fighter").filter(has_text=name)


def type_dice(screen, faces):
    """The field stays unfolded for whoever typed their last roll."""
    field = desk(screen).get_by_role("textbox", name="Real dice")
    if not field.is_visible():
        desk(screen).get_by_text("Type real dice").filter(visible=True).click()
    field.fill(faces)
    return field


def attack(screen, target, faces):
    with screen.budget(2):
        screen.tap(target, "radio", desk(screen))
        type_dice(screen, faces)
        screen.tap(re.compile(r"^Roll \d"))


def roll_initiative(gm, typed):
    if not gm.page.get_by_label(re.compile("^Milya, ")).is_visible():
        desk(gm).get_by_text("Type real dice").click()
    for name, faces in typed.items():
        gm.page.get_by_label(re.compile(f"^{name}, ")).fill(faces)
    with gm.budget(1):
        gm.tap("Roll initiative", exact=True)


def test_the_goblin_fight_plays_out_within_its_budgets(table, screen):
    seat_the_party(table)
    gm = screen(table.gm, f"{table.url}fight/")
    ann = screen(table.player, f"{table.url}fight/", size=PHONE)
    with gm.budget(3):
        gm.tap("Goblin", "checkbox", exact=True)
        gm.page.keyboard.type("2")
        gm.tap("Start in plain sight")
    now(ann, "Turn 1 · declaring")
    roll_initiative(gm, INITIATIVE)

    now(ann, "tick 3 · Milya's move")
    ann.check_access()
    attack(ann, "Goblin 2", "3 7 5 8")
    now(gm, "Goblin 2 may defend")
    expect(desk(gm)).to_contain_text(re.compile(r"Dodge\s+4 dice, \d+% to avoid it"))
    gm.check_access()
    type_dice(gm, "6 7 9 2")
    with gm.budget(1):
        gm.tap("Dodge", within=desk(gm))
    expect(card(ann)).to_contain_text(re.compile("2 successes.*3 successes.*Goblin 2 dodges", re.S))
    expect(row(gm, "Goblin 2")).to_contain_text("acted")

    for caster, spell in (("Tom", "Magic Missile"), ("Bill", "Cure Disease")):
        now(gm, f"tick 2 · {caster}'s move")
        gm.tap(f"Begin {spell}")
    for tick, faces, result in ((1, "6 2 9", "2 successes"), (0, "7 3 4", "1 success")):
        now(gm, re.compile(f"tick {tick} · .* rolls for"))
        type_dice(gm, faces).press("Enter")
        spell = ann.page.locator(".card").filter(has_text=f"comes off · tick {tick}")
        expect(spell).to_contain_text(result)
    now(gm, "the last phase · Goblin 1's move")
    attack(gm, "Milya", "2 4 5")
    expect(card(ann)).to_contain_text("A miss")

    now(ann, "Turn 2 · declaring")
    ann.tap("2 actions 2 dice, then 1")
    expect(row(gm, "Milya")).to_contain_text("2 actions")
    roll_initiative(gm, SECOND_INITIATIVE)
    now(ann, "tick 3 · Milya's move")
    attack(ann, "Goblin 1", "7 8")
    now(gm, "Goblin 1 may defend")
    gm.tap("Take it")
    now(ann, "Milya rolls for Damage")
    type_dice(ann, "10 4 1 7 8 6 4").press("Enter")
    now(gm, "Goblin 1 rolls for Soak")
    type_dice(gm, "4").press("Enter")
    expect(card(gm)).to_contain_text(
        re.compile("Attack.*Damage.*3 successes.*Soak.*takes 3 Wound Levels: down", re.S)
    )
    now(ann, "Milya's move")
    attack(ann, "Goblin 2", "1")
    expect(card(ann)).to_contain_text("Botch")
    ann.tap("Spend 1 Luck", within=desk(ann))
    expect(card(ann)).to_contain_text("Failure")
    ann.sees("Luck 1")

    now(gm, "Tom's move")
    for action in ("action 2 of 2", "action 1 of 2"):
        with gm.budget(1):
            gm.tap("Undo Attack")
        now(gm, "Milya's move")
        expect(gm.page.locator(".tick.now")).to_contain_text(action)
    expect(row(ann, "Goblin 1")).to_contain_text("Unhurt")
    expect(ann.page.locator(".tick.now")).to_contain_text(re.compile(r"3\s+Milya\s+action 1 of 2"))
    ann.sees("Luck 2")
    struck = ann.page.locator(".card.undone .die").first
    expect(struck).to_have_css("text-decoration-line", "line-through")


def test_six_goblins_from_one_form_fight_a_turn_of_ten_within_30_clicks(
    table, screen, server_rolls
):
    seat_the_party(table)
    table.character(table.player, "Ann")
    gm = screen(table.gm, f"{table.url}fight/")
    with gm.budget(2):
        gm.tap("A new kind", "checkbox")
        gm.page.keyboard.type("Kobold")
        gm.page.get_by_label("How many", exact=True).fill("6")
        gm.page.get_by_label("Wound Levels").fill("3")
        gm.tap("Start with foes hidden")
    expect(row(gm, "Kobold")).to_have_count(6)
    expect(row(gm, "hidden")).to_have_count(6)

    # Every die is a 6: every blow connects, and the GM plays the party and answers for it too.
    server_rolls("6 " * 400)
    step = gm.page.locator("#move-form [name=step]").first
    with gm.budget(30):
        gm.tap("Reveal 6 hidden")
        expect(row(gm, "hidden")).to_have_count(0)
        while "Turn 2" not in gm.page.locator("#headline").inner_text():
            before = step.input_value()
            if (targets := desk(gm).locator(".targets").get_by_role("radio")).count():
                targets.last.click()
            desk(gm).locator(".go:visible").click()
            expect(step).not_to_have_value(before)
    assert table.log(table.gm).count(" attacks ") >= 4


def test_a_turn_is_played_by_keys_alone(table, screen, server_rolls):
    seat_the_party(table)
    gm = screen(table.gm, Ambush(table).url)
    keys = gm.page.keyboard
    keys.press("?")
    expect(gm.page.get_by_text("Next weapon or spell")).to_be_visible()
    keys.press("Escape")
    server_rolls(" ".join(INITIATIVE.values()))
    keys.press("r")
    now(gm, "Milya's move")
    expect(gm.page.get_by_role("button", name="Roll 4 dice")).to_be_focused()
    keys.press("2")
    keys.press("w")
    expect(desk(gm).locator(".chances:visible")).to_have_text("100% success")
    server_rolls("2 2 2 2  2 2 2 2  8 2 2 2 2 2  2")
    keys.press("r")
    expect(gm.page.locator("#announcer")).to_contain_text("Goblin 2 takes 1 Wound Level")
    now(gm, "Tom's move")
    for key, then in (("h", "Bill's move"), ("z", "Tom's move"), ("y", "Bill's move")):
        keys.press(key)
        now(gm, then)
    keys.press("p")
    now(gm, "Goblin 1's move")
    keys.press("t")
    keys.type("8 8 2\n")
    now(gm, "Goblin 1 rolls for Damage")
    assert gm.clicks == 0


def test_the_gm_corrects_and_overrules_and_gives_conditions(table, screen, server_rolls):
    seat_the_party(table)
    fight = Ambush(table)
    server_rolls(" ".join(INITIATIVE.values()) + " 8 8 2 2  2 2 2 2  8 8 2 2 2 2  2  2 2 2 2  2")
    fight.play("initiative")
    fight.play("attack", target="Goblin 1")
    gm = screen(table.gm, fight.url)
    gm.tap("Change the last result")
    gm.page.locator("#rulings").get_by_label("Target").select_option(label="Goblin 2")
    gm.tap("Change the target")
    gm.sees("Goblin 2 takes 2 Wound Levels")
    expect(row(gm, "Goblin 1").get_by_role("img")).to_have_accessible_name("Wounds 0 of 3")
    gm.page.get_by_label("Wound Levels dealt").fill("3")
    gm.tap("Change the wounds")
    expect(row(gm, "Goblin 2")).to_contain_text("down")

    row(gm, "Goblin 1").click()
    gm.page.get_by_text("Add a condition").click()
    controls = gm.page.locator(".controls").first
    for label, value in (("Name", "Dazed"), ("Dice", "-1"), ("Turns left", "1")):
        controls.get_by_label(label).first.fill(value)
    gm.check_access()
    gm.tap("Add it")
    expect(row(gm, "Goblin 1")).to_contain_text("Dazed −1, 1 turn")
    for name in ("Tom", "Bill"):
        now(gm, f"{name}'s move")
        gm.tap("Pass", exact=True)
    now(gm, "Goblin 1's move")
    gm.sees("Roll 2 dice")
    gm.tap("Pass", exact=True)
    gm.sees("Dazed ends for Goblin 1.")


def test_a_crowded_fight_fits_a_small_phone(table, screen, server_rolls):
    name = "Wolfeschlegelsteinhausenbergerdorff" + "W" * 25
    sheet = {"attributes": {"dexterity": 10, "wits": 3}, "abilities": {"Brawl": 10}}
    table.character(table.player, name, sheet)
    fight = Ambush(table, goblins=11)
    phone = screen(table.player, fight.url, size=SMALL_PHONE)
    phone.check_access()
    server_rolls("8 8 8" + " 2" * 33 + " 1 2" * 10)
    fight.play("initiative")
    with phone.budget(2):
        phone.tap("Goblin 11", "radio")
        phone.tap("Roll 20 dice")
    expect(card(phone).locator(".die")).to_have_count(20)
    phone.page.locator(".own > summary").click()
    phone.tap("Always")
    expect(phone.page.get_by_role("button", name="Always", pressed=True)).to_be_visible()
    phone.check_access()
    gm = screen(table.gm, fight.url, size=SMALL_PHONE)
    row(gm, name).click()
    gm.sees("Set wounds")
    gm.check_access()
