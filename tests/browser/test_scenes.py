from datetime import timedelta

import pytest
from django.utils import timezone
from playwright.sync_api import expect

from scenes.models import Scene
from tests.browser.screen import PHONE, SMALL_PHONE
from tests.scenes.week import OPENING, Week


def post_with(screen, text):
    return screen.page.locator("article.post").filter(has_text=text)


def unfold(screen, part):
    screen.page.locator(".composer summary").get_by_text(part, exact=True).click()


def type_roll(screen, post, text):
    expect(post.get_by_label("Type a roll")).to_be_focused()
    screen.page.keyboard.type(text)


def test_a_week_by_post(table, screen, server_rolls):
    week = Week(table)
    gm = screen(table.gm, f"{table.url}scenes/")
    gm.page.get_by_label("Title").fill("The old mill")
    gm.page.get_by_label("The opening post").fill(OPENING)
    unfold(gm, "Aside")
    gm.page.get_by_label("Who reads the aside").select_option(label="For Pia alone")
    gm.page.get_by_label("The aside", exact=True).fill("You know that smell.")
    gm.page.close()
    gm.page = gm.context.new_page()
    gm.go(f"{table.url}scenes/")
    expect(gm.page.get_by_label("The opening post")).to_have_value(OPENING)
    gm.tap("Preview")
    expect(gm.page.locator(".rendered strong")).to_have_text("mill")
    gm.check_access()
    gm.tap("Open the scene")
    gm.sees("aside to Pia")
    week.path = f"scenes/{table.gm.get(f'{table.path}scenes/')['results'][0]['id']}/"

    week.post(week.otto, "I try the window.")
    pia = screen(table.player, "/", size=PHONE)
    pia.sees("Waiting on you")
    pia.tap("The old mill", role="link")
    pia.sees("You know that smell.")
    pia.page.get_by_label("Your post").fill("I creep in.")
    unfold(pia, "Roll")
    pia.page.get_by_label("Type a roll").fill("dex 7")
    pia.page.get_by_label("Type a roll").press("Enter")
    pia.tap("Stealth", role="checkbox")
    pia.sees("65% success")
    unfold(pia, "Plans")
    pia.page.get_by_label("Plans, one a line").fill("Climb the wheel\nRun")
    week.post(week.bea, "I keep watch.")
    pia.sees("I keep watch.")
    pia.check_access()
    server_rolls("8 9 2  2 3  7 7")
    pia.tap("Post", exact=True)
    milyas = post_with(pia, "I creep in")
    expect(milyas.locator(".die")).to_have_text(["8", "9", "2"])
    expect(pia.page.get_by_label("Your post")).to_have_value("")
    pia.tap("Edit", role="link", within=milyas)
    pia.page.get_by_label("The post's text").fill("I creep in, barefoot.")
    pia.tap("Save")
    expect(milyas).to_contain_text("edited")
    expect(milyas.locator(".die")).to_have_text(["8", "9", "2"])

    toms = post_with(gm, "I try the window.")
    with gm.budget(2):
        gm.tap("Roll", role="link", within=toms)
        type_roll(gm, toms, "dex")
        gm.tap("Roll", within=toms)
    expect(toms.locator(".die")).to_have_text(["2", "3"])
    with gm.budget(3):
        gm.tap("Roll", role="link", within=toms)
        gm.tap("Replace Dexterity", role="link", within=toms)
        gm.sees("New dice in place of Dexterity")
        type_roll(gm, toms, "str + stealth")
        gm.tap("Replace the roll", within=toms)
    expect(post_with(pia, "I try the window.").locator(".die")).to_have_text(["2", "3", "7", "7"])
    planned = post_with(gm, "barefoot")
    for how, told in (("with the exact odds", "65% success"), ("in words", "likely")):
        gm.tap("Answer", role="link", within=planned)
        type_roll(gm, planned, "dex + stealth 7")
        gm.tap(f"Answer {how}")
        expect(planned).to_contain_text(told)
        expect(planned.locator(".slot form")).to_have_count(0)
        expect(milyas).to_contain_text(told)
    expect(milyas.locator(".plan").last).not_to_contain_text("%")

    pia.go("/")
    pia.sees("3 of 4 have posted")
    gm.tap("Nudge Ann")
    gm.sees("Nudge again")
    gm.page.get_by_label("Who posts").select_option(label="As Ann")
    gm.page.get_by_label("Your post").fill("Ann holds the horses.")
    gm.tap("Post", exact=True)
    gm.sees("4 of 4 have posted")
    gm.page.get_by_label("Your post").fill("The sash falls.\n\n" + "It is a long night.\n\n" * 30)
    unfold(gm, "Damage")
    gm.page.get_by_role("group", name="Damage to Tom").get_by_label("Wound Levels").fill("2")
    gm.check_access()
    gm.tap("Post and end round")
    gm.sees("Round 2 · 0 of 4 have posted")

    pia.go("/")
    pia.tap("round 2 · post as Milya", role="link")
    expect(post_with(pia, "Ann holds the horses.")).to_be_in_viewport(ratio=1)
    expect(pia.page.locator(".post.unread")).to_have_count(2)
    expect(post_with(pia, "The sash falls.").locator(".rolled")).to_contain_text("Tom")
    pia.tap("Out of character", role="link")
    pia.page.get_by_label("Say something out of character").fill("Away on Friday.")
    pia.tap("Send")
    expect(gm.page.get_by_role("navigation", name="Scene")).to_contain_text("1 new")
    expect(post_with(gm, "Friday")).to_have_count(0)
    gm.tap("Search", role="link")
    gm.page.get_by_role("searchbox").fill("FRIDAY")
    gm.tap("Search")
    gm.tap("Away on Friday.", role="link")
    expect(gm.page.locator(".post:target")).to_contain_text("Away on Friday.")


def test_a_post_outlasts_all_that_can_go_wrong(table, screen):
    week = Week(table).open()
    speech = "<b>Hear me</b> [out](javascript:alert(1))"
    pia = screen(table.player, week.url, size=SMALL_PHONE)
    box = pia.page.get_by_label("Your post")
    box.fill(speech)

    pia.context.set_offline(True)
    pia.tap("Post", exact=True)
    pia.sees("That didn't reach the table")
    pia.context.set_offline(False)

    cookies = pia.context.cookies()
    pia.context.clear_cookies(name="sessionid")
    pia.tap("Post", exact=True)
    pia.sees("You are signed out")
    pia.context.add_cookies(cookies)
    pia.page.reload()

    week.gm.patch(week.path, {"closed": True})
    pia.sees("Your draft is kept here")
    expect(pia.page.locator("#send")).to_be_hidden()
    box.press("Control+Enter")
    pia.sees("This scene is closed, so nothing was posted")
    week.gm.patch(week.path, {"closed": False})
    week.post(week.gm, "Dawn.", outcome=True)
    pia.sees("You began this in an earlier round")
    pia.page.reload()
    pia.sees("You began this in an earlier round")

    expect(box).to_have_value(speech)
    pia.tap("Post", exact=True)
    expect(post_with(pia, speech)).to_contain_text("late, for round 1")
    expect(pia.page.locator("#late")).to_be_hidden()
    pia.page.reload()
    expect(box).to_have_value("")
    assert week.texts(week.gm).count(speech) == 1

    outcome = week.post(week.gm, "Noon.", outcome=True)
    pia.sees("Round 3")
    box.fill("I eat.")
    week.gm.post(f"events/{outcome['event']}/undo/")
    pia.sees("The outcome that you were answering was taken back")
    pia.tap("Post", exact=True)
    expect(box).to_have_value("")
    assert [week.posts(week.gm)[-1][part] for part in ("round", "written_for")] == [2, None]


@pytest.mark.parametrize("system", ["unknown"])
def test_the_gm_posts_for_a_character_with_its_own_traits_across_a_reload(table, screen):
    week = Week(table).open()
    wolf = table.character(table.gm, "Wolf", {"skills": {"Howl": 2}}, npc=True)
    gm = screen(table.gm, week.url, size=PHONE)
    gm.page.get_by_label("Who posts").select_option(label="As Wolf")
    unfold(gm, "Roll")
    gm.tap("Howl", role="checkbox")
    gm.tap("Wits", role="checkbox")
    gm.page.reload()
    gm.sees("Wits 1 + Howl 2")
    expect(gm.page.get_by_role("checkbox", name="Howl")).to_be_checked()
    gm.tap("Post", exact=True)
    expect(post_with(gm, "Wolf").locator(".die")).to_have_count(3)
    assert week.posts(week.pia)[-1]["character"] == wolf


def test_a_hidden_speaker_stays_chosen_so_that_the_next_post_is_as_secret(table, screen):
    week = Week(table).open()
    table.character(table.gm, "Spy", npc=True, hidden=True)
    gm = screen(table.gm, week.url)
    speaker, box = gm.page.get_by_label("Who posts"), gm.page.get_by_label("Your post")
    speaker.select_option(label="As Spy (hidden, so the table won't see it)")
    for text in ("I follow them.", "I take the key."):
        box.fill(text)
        gm.tap("Post in secret", exact=True)
        expect(post_with(gm, text)).to_be_visible()
        week.post(week.otto, f"Step {len(text)}.")
        gm.sees(f"Step {len(text)}.")
        expect(speaker).not_to_have_value("")
        gm.page.reload()
    assert "I take the key" not in week.pia.page(week.url)
    speaker.select_option(label="As Ann")
    box.fill("Who is there?")
    gm.tap("Post", exact=True)
    expect(speaker).to_have_value("")
    gm.page.reload()
    expect(speaker).to_have_value("")


@pytest.mark.parametrize("system", ["unknown"])
def test_a_new_character_takes_the_dead_ones_place_in_the_form(table, screen):
    week = Week(table).open()
    pia = screen(table.player, week.url, size=PHONE)
    week.gm.patch(f"characters/{week.ids['Milya']}/", {"sheet": {"health": {"gone": True}}})
    pia.sees("As Milya (dead)")
    assert "Make my character" in table.player.page(table.url)
    cole = table.character(table.player, "Cole", {"skills": {"Howl": 2}})
    speaker = pia.page.get_by_label("Who posts")
    expect(speaker).to_have_value(cole)
    unfold(pia, "Roll")
    expect(pia.page.get_by_role("checkbox", name="Howl")).to_be_visible()
    pia.page.reload()
    expect(speaker.locator("option")).to_have_text(["As Cole", "As Milya (dead)"])


def test_a_player_reads_and_posts_without_javascript(table, screen):
    week = Week(table).open()
    pia = screen(table.player, week.url, size=PHONE, java_script_enabled=False)
    pia.page.get_by_label("Your post").fill("I knock.")
    unfold(pia, "Roll")
    pia.tap("Dexterity", role="checkbox")
    pia.tap("Post", exact=True)
    expect(post_with(pia, "I knock.").locator(".die")).to_have_count(2)


def test_a_half_filled_call_outlasts_the_posts_other_tools(table, screen):
    week = Week(table)
    week.open()
    week.post(week.otto, "I try the window.")
    gm = screen(table.gm, week.url)
    post = post_with(gm, "I try the window")
    gm.tap("Ask for a roll", "link", within=post)
    typed = post.get_by_label("Type what to roll")
    typed.fill("dex + steal")

    gm.tap("More", "link", within=post.locator("header"))
    gm.tap("Ask for a roll", "link", within=post.locator(".more"))
    expect(post.locator(".more")).to_have_count(0)
    gm.tap("Roll", "link", within=post.locator("footer"), exact=True)
    expect(post.get_by_label("Type a roll")).to_be_visible()
    expect(typed).to_have_value("dex + steal")


def test_an_open_page_sees_its_deadline_pass(table, screen):
    week = Week(table).open()
    week.gm.patch(week.path, {"deadline": (timezone.now() + timedelta(hours=1)).isoformat()})
    pia = screen(table.player, "about:blank", size=PHONE)
    pia.page.clock.install()
    pia.go(week.url)
    expect(pia.page.locator("time[data-ahead]")).to_be_attached()
    expect(pia.page.locator("#connection")).to_have_text("Live")
    # So that no reconnection brings the news instead.
    pia.page.route("**/live/", lambda route: None)
    Scene.objects.update(deadline=timezone.now() - timedelta(seconds=1))
    pia.page.clock.fast_forward("01:01:00")
    pia.sees("Was due")


def test_a_redacted_post_is_shown_again_from_its_own_menu(table, screen):
    week = Week(table).open()
    post = week.post(week.pia, "I name the traitor.")
    week.gm.post(f"events/{post['event']}/redact/")
    assert "I name the traitor." in table.events(table.gm)[0]["text"]
    gm = screen(table.gm, week.url)
    gm.tap("More", "link", within=post_with(gm, "I name the traitor."))
    gm.tap("Show it again")
    expect(post_with(gm, "I name the traitor.")).not_to_contain_text("redacted")
    assert "I name the traitor." in week.texts(week.otto)


@pytest.mark.parametrize(("place", "late"), [("#posts", True), ("#own-plans", False)])
def test_a_try_outlasts_the_end_of_its_round_and_asks_which_it_is_for(table, screen, place, late):
    week = Week(table).open()
    plan = week.post(week.pia, plans=["Climb the wheel"])["plans"][0]["id"]
    week.gm.post(f"plans/{plan}/answer/", {"roll": {"typed": "dex + stealth 8"}})
    week.post(week.gm, "Noon.", outcome=True)
    pia = screen(table.player, week.url, size=PHONE)
    pia.tap("Do it", role="link", within=pia.page.locator(place))
    box = pia.page.get_by_label("What you do")
    box.fill("Up I go.")
    week.post(week.gm, "Dusk falls.", outcome=True)
    pia.sees("it will be marked as late")
    expect(box).to_be_focused()
    pia.check_access()
    if not late:
        pia.tap("It is for this round")
    pia.page.reload()
    pia.sees("Dusk falls.")
    pia.tap("Do it", role="link")
    expect(box).to_have_value("Up I go.")
    expect(pia.page.locator(".tool .late")).to_be_visible(visible=late)
    pia.tap("Post and roll")
    expect(post_with(pia, "Up I go.")).to_have_count(1)
    expect(box).to_have_count(0)
    assert week.posts(week.pia)[-1]["written_for"] == (2 if late else None)
