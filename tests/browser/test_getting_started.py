"""From a first run to a seated table, and the pages that keep it so."""

import re

import pytest
from playwright.sync_api import expect

from accounts import links
from accounts.models import Site, User
from tests.accounts.visitors import PASSWORD, give_password
from tests.browser.screen import DESKTOP, PHONE, SMALL_PHONE


def fill_in(person, button, **fields):
    for label, text in fields.items():
        person.page.get_by_label(label.replace("_", " ").capitalize(), exact=True).fill(text)
    person.tap(button)


def test_a_first_run_a_campaign_and_a_player_by_one_link(screen):
    gm = screen(None, links.first_run_path())
    gm.check_access()
    with gm.budget(1):
        fill_in(gm, "Make my account", name="Greta", password=PASSWORD)
        gm.sees("Start a campaign below")
    gm.check_access()
    with gm.budget(3):
        gm.page.get_by_label("Name").click()
        gm.page.keyboard.type("The Darokin Road")
        gm.tap("Storyteller", "radio")
        gm.tap("Start the campaign")
        gm.sees("Nobody else is here yet")
    with gm.budget(2):
        gm.tap("Invite your players", "link")
        gm.tap("Make a link")
        link = gm.page.get_by_role("textbox", name="Invite link").input_value()

    player = screen(None, link, size=PHONE)
    player.sees("Greta invites you to join as a player")
    fill_in(player, "Join", name="greta", password=PASSWORD)
    player.sees("is taken")
    player.check_access()
    with player.budget(1):
        fill_in(player, "Join", name="李明", password=PASSWORD)
        player.sees("李明 joined as a player")
    expect(gm.page.get_by_label("李明's role")).to_have_value("player")


def test_joining_and_signing_in_need_no_javascript(table, screen):
    url = f"/join/{table.gm.post(f'{table.path}invites/')['code']}/"
    newcomer = screen(None, url, java_script_enabled=False)
    fill_in(newcomer, "Join", name="Nia", password=PASSWORD)
    newcomer.sees("Nia joined as a player")

    give_password(table.outsider)
    regular = screen(None, url, java_script_enabled=False)
    regular.tap("Sign in", "link")
    fill_in(regular, "Sign in", name="xan", password=PASSWORD)
    regular.tap("Join as Xan")
    regular.sees("Xan joined as a player")
    regular.go("/")
    regular.tap("Sign out")
    regular.sees("Ask your GM for an invite link")


def test_the_home_page_keeps_itself_fresh_and_keeps_what_is_typed(table, screen):
    home = screen(table.player, "/healthz")
    home.page.clock.install()
    home.go("/")
    home.page.get_by_label("Name").fill("Half a na")
    table.gm.patch(table.path, {"name": "The Long Road"})
    home.page.clock.run_for(10_000)
    home.sees("The Long Road")
    expect(home.page.get_by_label("Name")).to_have_value("Half a na")


def test_a_role_changes_on_a_press_and_shows_live(table, screen):
    gm = screen(table.gm, f"{table.url}settings/")
    player = screen(table.player, f"{table.url}settings/", size=PHONE)
    gm.page.get_by_label("Greta's role").select_option("player")
    gm.tap("Change the role of Greta")
    gm.sees("A campaign needs a GM")
    gm.page.get_by_label("Pia's role").press("ArrowUp")
    expect(gm.page.get_by_label("Pia's role")).to_have_value("gm")
    gm.settled()
    assert table.player.get(table.path)["role"] == "player"
    gm.tap("Change the role of Pia")
    player.sees("GM's notes")
    gm.tap("Remove Pia")
    player.sees("Nothing here")


def test_a_gm_views_as_a_player_and_comes_back(table, screen):
    table.gm.post(f"{table.path}chat/", {"text": "Psst", "whisper_to": table.other.id})
    gm = screen(table.gm, f"{table.url}settings/", size=PHONE)
    gm.tap("View as Pia")
    gm.sees("You are viewing as Pia")
    expect(gm.page.get_by_text("Psst")).to_have_count(0)
    gm.check_access()
    gm.tap("Back to the GM's view")
    gm.sees("Psst")


def test_a_gm_edits_the_catalogue_while_a_player_reads_it(table, screen):
    gm = screen(table.gm, f"{table.url}catalogue/")
    player = screen(table.player, f"{table.url}catalogue/", size=PHONE)
    adding = gm.page.locator("#add-weapons")
    adding.get_by_text("Add to weapons").click()
    adding.get_by_label("Name").fill("Halberd")
    adding.get_by_label("Damage dice").fill("6")
    gm.check_access()
    gm.tap("Add", within=adding, exact=True)
    player.sees("Halberd Difficulty: 6 · Damage dice: 6")
    halberd = gm.page.get_by_role("listitem").filter(has_text="Halberd")
    halberd.get_by_text("Halberd").click()
    halberd.get_by_label("Damage dice").fill("9")
    gm.tap("Save", within=halberd)
    player.sees("Halberd Difficulty: 6 · Damage dice: 9")
    expect(halberd.get_by_label("Damage dice")).to_be_hidden()
    halberd.get_by_text("Halberd").click()
    gm.tap("Remove", within=halberd)
    expect(player.page.get_by_text("Halberd")).to_have_count(0)


def test_a_campaign_is_archived_brought_back_and_deleted(table, screen):
    gm = screen(table.gm, f"{table.url}settings/")
    player = screen(table.player, table.url)
    gm.tap("Archive")
    player.sees("This campaign is archived")
    gm.tap("Bring it back")
    player.sees("Reopened the campaign")
    gm.page.get_by_text("Delete…").click()
    gm.page.get_by_label("Type the campaign's name").fill("The Darokin Road")

    def answer_late(route):
        """The page learns that the campaign is gone before it is told where to go."""
        with gm.page.expect_response(lambda each: each.status == 404):
            answer = route.fetch()
        route.fulfill(response=answer)

    gm.page.route("**/delete/", answer_late)
    gm.tap("Delete for good")
    gm.sees("Deleted The Darokin Road")
    player.sees("Nothing here")


def test_a_new_token_works_in_the_api_docs_which_need_no_other_host(table, screen, server):
    owner = screen(table.player, "/account/tokens/")
    fill_in(owner, "Make the token", what_it_is_for="Dice bot")
    secret = owner.page.get_by_label("Your new token").input_value()
    owner.check_access()

    reader = screen(None, "/sign-in/")
    asked = []
    reader.page.on("request", lambda request: asked.append(request.url))
    reader.go("/api/v1/docs/")
    reader.tap("Authorize", exact=True)
    reader.page.get_by_role("textbox").fill(secret)
    reader.tap("Apply credentials")
    reader.tap("Close", exact=True)
    reader.page.locator("#operations-tag-accounts").click()
    reader.page.locator("#operations-accounts-get_me").click()
    reader.tap("Try it out")
    reader.tap("Execute")
    reader.sees('"Dice bot"')
    assert all(re.match(f"{server.url}/|data:", url) for url in asked)


@pytest.mark.parametrize("size", [DESKTOP, SMALL_PHONE], ids=["desktop", "phone"])
def test_every_page_is_accessible_even_with_long_names(table, screen, size):
    User.objects.filter(id=table.gm.id).update(is_admin=True)
    Site.objects.create(open_sign_up=True)
    table.seat("Wolfeschlegelsteinhausenbergerdorff" * 2, "player")
    table.gm.patch(table.path, {"name": "Llanfairpwllgwyngyll" * 3})
    table.gm.post(f"{table.path}invites/")
    settings = f"{table.url}settings/"
    pages = {
        None: ["/sign-in/", "/sign-up/", links.PASSWORD.path(table.other.user)],
        table.gm: ["/", "/account/", f"/accounts/?reset={table.other.id}", settings],
        table.player: [settings, f"{table.url}catalogue/", "/account/tokens/"],
    }
    for person, urls in pages.items():
        visitor = screen(person, "/healthz", size=size)
        for url in urls:
            assert visitor.page.goto(url).ok
            visitor.check_access()
