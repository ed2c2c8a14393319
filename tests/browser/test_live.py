from playwright.sync_api import expect


def say(table, text):
    table.gm.post(f"{table.path}chat/", {"text": text})


def said(page):
    return page.locator(".card .line")


def test_a_page_that_was_offline_catches_up_once_and_in_order(table, screen):
    phone = screen(table.player, table.url)
    status = phone.page.locator("#connection")
    expect(status).to_have_text("Live")
    phone.context.set_offline(True)
    expect(status).to_have_text("Reconnecting…")
    for text in ("one", "two", "three"):
        say(table, text)
    phone.context.set_offline(False)
    expect(said(phone.page)).to_have_text(["Greta three", "Greta two", "Greta one"])
    expect(status).to_have_text("Live")


def test_a_page_outlives_a_server_restart_and_keeps_what_failed_to_send(table, screen, server):
    phone = screen(table.player, table.url)
    expect(phone.page.locator("#connection")).to_have_text("Live")
    server.stop()
    chat = phone.page.get_by_label("Say something")
    chat.fill("Anyone there?")
    phone.tap("Send")
    phone.sees("That didn't reach the table")
    say(table, "Back soon")
    server.start()
    phone.sees("Back soon")
    expect(chat).to_have_value("Anyone there?")
    phone.tap("Send")
    expect(said(phone.page)).to_have_text(["Pia Anyone there?", "Greta Back soon"])
    expect(chat).to_have_value("")


def test_eight_tabs_all_load_and_update(table, screen):
    first = screen(table.player, table.url)
    tabs = [first.page, *(first.context.new_page() for _ in range(7))]
    for tab in tabs[1:]:
        tab.goto(table.url)
    say(table, "To every tab")
    for tab in tabs:
        expect(said(tab)).to_have_text(["Greta To every tab"])
    tabs.pop().close()
    say(table, "And again")
    for tab in tabs:
        expect(said(tab)).to_have_count(2)


def test_a_signed_out_player_is_told_so_and_keeps_their_text(table, screen):
    phone = screen(table.player, table.url)
    chat = phone.page.get_by_label("Say something")
    chat.fill("A long speech")
    phone.context.clear_cookies(name="sessionid")
    phone.tap("Send")
    phone.sees("You are signed out")
    expect(chat).to_have_value("A long speech")


def test_a_page_that_reconnects_while_signed_out_says_so_and_follows_once_signed_in(table, screen):
    phone = screen(table.player, table.url)
    expect(phone.page.locator("#connection")).to_have_text("Live")
    cookies = phone.context.cookies()
    phone.context.set_offline(True)
    phone.context.clear_cookies(name="sessionid")
    with phone.page.expect_response(lambda response: response.url.endswith("/live/")) as stream:
        phone.context.set_offline(False)
    assert stream.value.status == 401
    phone.sees("You are signed out")
    phone.context.add_cookies(cookies)
    say(table, "Welcome back")
    phone.sees("Welcome back")


def test_a_sheet_that_the_gm_hides_leaves_the_players_screen(table, screen):
    orc = f"characters/{table.character(table.gm, 'Orc', npc=True)}/"
    phone = screen(table.player, f"/{orc}")
    phone.sees("Orc is unhurt")
    table.gm.patch(orc, {"hidden": True})
    phone.sees("Nothing here")


def test_chat_works_without_javascript(table, screen):
    phone = screen(table.player, table.url, java_script_enabled=False)
    phone.page.get_by_label("Say something").fill("Plain and simple")
    phone.tap("Send")
    phone.sees("Plain and simple")
