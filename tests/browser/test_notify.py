"""Webhooks under Settings, and e-mail under Account, with the worker running."""

from playwright.sync_api import expect
from standardwebhooks import Webhook

from notify.models import Mailbox
from tests.browser.screen import PHONE
from tests.notify.receivers import eventually, mail_server, receiving, workers


def test_a_gm_adds_a_webhook_tests_it_and_sees_it_stop(table, screen, settings):
    with receiving(settings) as receiver, workers():
        gm = screen(table.gm, f"{table.url}settings/", size=PHONE)
        gm.page.get_by_text("Add a webhook…").click()
        gm.page.get_by_label("Its URL").fill("ftp://bot.example/")
        gm.tap("Add it")
        gm.sees("starts with https://")
        gm.page.get_by_label("Its URL").fill(receiver.url)
        gm.tap("Add it")
        gm.tap("Send a test")
        gm.sees("204 No Content")
        gm.page.get_by_text("Signing secret").click()
        secret = gm.page.get_by_role("textbox", name="Signing secret").input_value()
        Webhook(secret).verify(receiver.calls[0].body, receiver.calls[0].headers)

        receiver.answers = [410]
        gm.tap("Send a test")
        gm.sees("takes no more: 410 Gone")
        gm.check_access()
        gm.tap("Start again")
        expect(gm.page.get_by_text("204 No Content")).to_have_count(2)
        gm.page.on("dialog", lambda dialog: dialog.accept())
        gm.tap("Remove", within=gm.page.locator("#webhooks"))
        gm.sees("Send what a spectator sees")


def test_a_player_confirms_an_address_and_gets_back_in_by_it(table, screen, settings):
    table.player.user.set_password("seven of swords")
    table.player.user.save()
    with mail_server(settings) as smtp, workers():
        pia = screen(table.player, "/account/", size=PHONE)
        pia.tap("E-mail", role="link")
        pia.page.get_by_label("Your address").fill("pia@mail.example")
        pia.tap("Save")
        pia.sees("not confirmed")
        eventually(lambda: smtp.received)
        pia.go(smtp.links()[0])
        pia.page.get_by_label("Your Tenfold password").fill("seven of swords")
        pia.tap("Confirm")
        pia.sees("Your address is confirmed.")
        pia.page.get_by_label("Tell me when").uncheck()
        pia.check_access()
        assert not Mailbox.objects.get().reminders

        stranger = screen(None, "/sign-in/")
        stranger.tap("Forgot your password?", role="link")
        stranger.page.get_by_label("Your name or e-mail").fill("Pia")
        stranger.tap("Send me a link")
        stranger.sees("a link is on its way")
        eventually(lambda: smtp.received[1:])
        stranger.go(smtp.links()[0])
        stranger.page.get_by_label("New password").fill("knight of cups")
        stranger.tap("Save and sign in")
        stranger.sees("The Darokin Road")
