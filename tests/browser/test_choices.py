"""What someone has picked, typed, opened, focused or scrolled to outlasts other people's moves."""

import re

import pytest
from playwright.sync_api import expect

from tests.browser.screen import PHONE
from tests.combat.ambush import INITIATIVE, Ambush, seat_the_party
from tests.standing.pages import live_pages
from tests.standing.random_campaigns import OWN_WAYS
from tests.standing.world import World

# Forms that save as they are filled in hold nothing unsent.
FIELDS = """[...document.querySelectorAll("#live :is(input, select, textarea)[name]")].filter(
  (each) => !each.matches("[type=hidden], [type=file], :disabled")
    && !each.form?.matches("[data-saves]"))"""
FILL_IN = f"""() => {{
  for (const part of document.querySelectorAll("#live details")) part.open = true;
  for (const field of {FIELDS}) {{
    if (field.options) field.selectedIndex = field.options.length - 1;
    else if (field.type === "checkbox") field.checked = !field.checked;
    else if (field.type === "radio") field.checked = true;
    else field.value = field.type === "number" ? "3" : "Half done";
    field.dispatchEvent(new Event("input", {{bubbles: true}}));
  }}
  const typing = {FIELDS}.findLast((each) => each.value === "Half done" && each.checkVisibility());
  typing?.focus();
  typing?.setSelectionRange(4, 4);
}}"""
STATE = f"""() => {{
  const place = (it) => [it.closest("[data-panel]")?.id, it.form?.getAttribute("hx-post"), it.name];
  const active = document.activeElement;
  return [
    ...{FIELDS}.map((each) => [place(each), each.value, each.checked]),
    ...[...document.querySelectorAll("#live details[id]")].map((each) => [each.id, each.open]),
    ["focus", place(active), active.selectionStart],
  ].map(String);
}}"""
DOCUMENT = """() => [...document.querySelectorAll("#live [data-panel]")]
  .map((each) => `${each.id} ${each.dataset.panel} ${each.textContent.replace(/\\s+/g, " ")}`)"""


def is_live(screen):
    expect(screen.page.locator("#connection")).to_have_text("Live")
    screen.settled()


def others_move(world, number):
    """Each kind of panel changes, but nothing that a form is about goes away."""
    table, ids = world.table, world.ids
    table.other.post(f"{table.path}chat/", {"text": "Hurry up."})
    world.roll(table.other, world.tom)
    table.other.post(f"scenes/{ids['scene_id']}/posts/", {"text": "I wait."})
    table.character(table.gm, f"Aaron {number}", npc=True)
    foes = [{"name": f"Abe {number}", "stat_block": {}}]
    table.gm.post(f"encounters/{ids['encounter_id']}/combatants/", {"foes": foes, "hidden": False})
    table.gm.patch(f"characters/{world.milya}/", {"name": f"Milya {number}"})
    table.gm.patch(table.path, {"name": f"Round {number}"})


@pytest.mark.parametrize("system", OWN_WAYS)
@pytest.mark.parametrize("role", ["gm", "player"])
def test_every_half_filled_form_is_as_it_was_after_other_peoples_moves(table, screen, role, system):
    world, filled = World(table), 0
    pages = live_pages(table, world.milya)
    pages["tab"] = f"{pages['sheet']}?edit=1"
    if system != "storyteller":  # The other pages are the same in every system.
        pages = {kind: pages[kind] for kind in ("sheet", "encounters", "calls")}
    mine = screen(getattr(table, role), table.url)
    for number, url in enumerate(pages.values()):
        mine.go(url)
        is_live(mine)
        mine.page.evaluate(FILL_IN)
        mine.settled()
        before = mine.page.evaluate(STATE)
        others_move(world, number)
        expect(mine.page.locator("#top")).to_contain_text(f"Round {number}")
        mine.settled()
        after = mine.page.evaluate(STATE)
        # The oldest cards of a log leave the page as new ones come.
        there = mine.page.evaluate("[...document.querySelectorAll('[id]')].map((it) => it.id)")
        places = ((each, each.partition(",")[0]) for each in before)
        kept = [each for each, at in places if at in there or not at.startswith(("fold-", "card-"))]
        assert [each for each in kept if each not in after] == [], url
        filled += sum("Half done" in each for each in before)
    assert filled > 2


@pytest.fixture
def fight(table):
    """Milya is up."""
    seat_the_party(table)
    ambush = Ambush(table)
    ambush.initiative(INITIATIVE)
    return ambush


def target(screen, name):
    return screen.page.locator("#move-form").get_by_role("radio", name=name).first


def roll(screen):
    screen.tap(re.compile(r"^Roll \d"))


def test_the_goblin_that_was_picked_is_the_one_attacked(table, fight, screen, server_rolls):
    server_rolls("2 " * 30)
    fight.add("Archer", hidden=True)
    ann = screen(table.player, fight.url, size=PHONE)
    target(ann, "Goblin 2").check()
    fight.gm.post(f"{fight.path}reveal/", {"characters": [fight.id_of("Archer")]})
    expect(target(ann, "Archer")).to_be_attached()
    roll(ann)
    expect(ann.page.locator(".card").first).to_contain_text(re.compile("Milya.*Goblin 2", re.S))


def test_a_target_that_is_gone_leaves_nothing_picked_and_says_so(table, fight, screen):
    ann = screen(table.player, fight.url, size=PHONE)
    target(ann, "Goblin 2").check()
    fight.play("flee", character="Goblin 2", force=True)
    ann.sees("“Goblin 2” is no longer a choice")
    expect(ann.page.locator("[name=target]:checked").filter(visible=True)).to_have_count(0)
    before = table.log(table.gm)
    roll(ann)
    ann.settled()
    assert table.log(table.gm) == before


def test_the_warning_goes_when_the_target_comes_back(table, fight, screen):
    ann = screen(table.player, fight.url, size=PHONE)
    target(ann, "Goblin 2").check()
    fight.play("flee", character="Goblin 2", force=True)
    ann.sees("is no longer a choice")
    fight.undo()
    expect(ann.page.locator("#problem")).to_be_hidden()


def test_a_move_that_comes_back_shows_the_pool_that_it_will_roll(table, fight, screen):
    ann = screen(table.player, fight.url, size=PHONE)
    form = ann.page.locator("#move-form .way form").first
    form.get_by_text("More").click()
    form.get_by_label("Extra dice").fill("2")
    expect(form).to_contain_text("Roll 6 dice")
    fight.play("use_held", character="Goblin 1", force=True)
    ann.sees("Waiting for the GM")
    fight.play("pass", character="Goblin 1")
    expect(form.get_by_label("Extra dice")).to_be_visible()
    expect(form).to_contain_text("Roll 6 dice")


def test_a_change_of_weapon_keeps_the_target(table, fight, screen):
    ann = screen(table.player, fight.url, size=PHONE)
    target(ann, "Goblin 2").check()
    ann.tap("Brawl", "radio")
    expect(target(ann, "Goblin 2")).to_be_checked()


def test_a_reply_to_another_player_drops_the_name_that_the_gm_whispered_under(table, screen):
    table.character(table.gm, "Spy", npc=True, hidden=True)
    table.other.post(f"{table.path}chat/", {"text": "Rope?", "whisper_to": table.gm.id})
    gm = screen(table.gm, table.url)
    gm.page.locator("#chat-text").click()
    gm.page.get_by_label("Talk as").fill("Spy")
    gm.page.get_by_label("Who hears it").select_option(label="Whisper to Pia")
    gm.tap("Reply")
    gm.page.keyboard.type("Of course.\n")
    gm.sees("To Otto: Of course.")
    assert "Spy" not in table.log(table.other)


def test_a_reply_from_a_sheet_is_whispered_back(table, screen):
    milya = table.character(table.player, "Milya")
    pia = screen(table.player, f"/characters/{milya}/", size=PHONE)
    table.other.post(f"{table.path}chat/", {"text": "Psst", "whisper_to": table.player.id})
    pia.tap("Reply")
    expect(pia.page.locator("#chat-text")).to_be_focused()
    pia.page.keyboard.type("I took the gem.\n")
    pia.sees("To Otto: I took the gem.")
    assert "gem" not in table.log(table.spectator)


def test_a_whisper_whose_addressee_has_left_is_not_sent(table, screen):
    ann = screen(table.player, table.url)
    ann.page.get_by_label("Say something").fill("I took the gem.")
    ann.page.get_by_label("Who hears it").select_option(label="Whisper to Otto and the GM")
    table.other.delete(f"{table.path}members/{table.other.id}/")
    ann.sees("is no longer a choice")
    ann.tap("Send")
    ann.settled()
    assert "gem" not in table.log(table.gm)
    expect(ann.page.get_by_label("Say something")).to_have_value("I took the gem.")


def test_typing_goes_on_when_a_player_steps_in_and_fires_no_key(table, fight, screen):
    fight.add("Archer", hidden=True)
    fight.play("hold", by=table.player, character="Milya")
    gm = screen(table.gm, fight.url)
    gm.tap("Other", "radio")
    gm.page.get_by_label("What for").filter(visible=True).press_sequentially("To lea")
    fight.play("use_held", by=table.player, character="Milya")
    expect(gm.page.locator("#headline")).to_contain_text("Milya's move")
    before = table.log(table.gm)
    gm.page.keyboard.type("ve, prop")
    expect(gm.page.locator(":focus")).to_have_value("To leave, prop")
    gm.settled()
    assert table.log(table.gm) == before
    fight.play("pass", by=table.player, character="Milya")
    expect(gm.page.get_by_label("What for").filter(visible=True)).to_have_value("To leave, prop")


def test_a_defence_that_falls_due_shows_wherever_the_page_is_scrolled(table, fight, screen):
    for number in range(12):
        table.other.post(f"{table.path}chat/", {"text": f"Mind the goblins, I say. {number}"})
    ann = screen(table.player, fight.url, size=PHONE)
    is_live(ann)
    ann.page.evaluate("scrollTo(0, document.body.scrollHeight - innerHeight - 200)")
    expect(ann.page.locator("#move-form")).not_to_be_in_viewport()
    fight.play("use_held", character="Goblin 1", force=True)
    fight.play("attack", character="Goblin 1", target="Milya", faces="8 8 8", force=True)
    notice = ann.page.locator("#move-notice")
    expect(notice).to_contain_text("defend")
    expect(notice).to_be_in_viewport()
    expect(ann.page.locator("#move-form")).not_to_be_in_viewport()
    notice.click()
    expect(ann.page.locator("#move-form")).to_be_in_viewport()


def test_a_move_is_one_request_and_leaves_every_page_as_a_fresh_load(table, fight, screen):
    ann, gm = (screen(person, fight.url) for person in (table.player, table.gm))
    requests = {ann: [], gm: []}
    for each in requests:
        is_live(each)
        each.page.wait_for_timeout(300)
        each.settled()
        each.page.on("request", lambda request, to=requests[each]: to.append(request))
    ann.tap("Pass")
    for each in requests:
        expect(each.page.locator("#headline")).not_to_contain_text("Milya's move")
        each.page.wait_for_timeout(300)
        each.settled()
    # The count in a tab's title is asked for apart from any move.
    methods = [
        [it.method for it in each if "/waiting/" not in it.url] for each in requests.values()
    ]
    assert methods == [["POST"], ["GET"]]
    for each in requests:
        followed = each.page.evaluate(DOCUMENT)
        each.page.reload()
        is_live(each)
        assert followed == each.page.evaluate(DOCUMENT)
