"""An open tab's title and chime, pushes, the service worker, and an invite's QR code."""

import json
from io import BytesIO

import zxingcpp
from PIL import Image
from playwright.sync_api import expect

from notify.models import PushSubscription
from tests.browser.screen import PHONE
from tests.notify.push_service import push_service
from tests.notify.receivers import run_jobs

NOTE_SIGNALS = """
  window.signals = [];
  navigator.vibrate = () => signals.push("buzz");
  const { start } = OscillatorNode.prototype;
  OscillatorNode.prototype.start = function (at) { signals.push("note"); start.call(this, at); };
"""
CHIME = ["buzz", "note", "note"]
HIDE = """() => {
  Object.defineProperty(document, "hidden", { value: true });
  document.dispatchEvent(new Event("visibilitychange"));
}"""
# Chromium would subscribe at its maker's service, so the test's own device stands in.
SUBSCRIBE = """(({ endpoint, ...keys }) => {
  Object.defineProperty(Notification, "permission", { value: "granted" });
  Notification.requestPermission = async () => "granted";
  PushManager.prototype.getSubscription = async () => null;
  PushManager.prototype.subscribe = async ({ applicationServerKey }) => {
    window.serverKey = applicationServerKey;
    return { toJSON: () => ({ endpoint, keys }) };
  };
})(%s)"""
# The headless shell has no notifications to show, and no icon to put a badge on.
RECEIVE = """(message) => new Promise((done) => {
  let shown;
  registration.showNotification = async (title, { body, data }) => { shown = [title, body, data]; };
  navigator.setAppBadge = async (count) => done([...shown, count]);
  const push = new PushEvent("push", { data: JSON.stringify(message) });
  dispatchEvent(Object.assign(push, { waitUntil() {} }));
})"""
STORED = """async () => {
  const all = await Promise.all((await caches.keys()).map((name) => caches.open(name)));
  const requests = await Promise.all(all.map((cache) => cache.keys()));
  return requests.flat().map(({ url }) => new URL(url).pathname).sort();
}"""


def ask(table, character):
    body = {"traits": ["Dexterity"], "characters": [character]}
    return table.gm.post(f"{table.path}calls/", body)["id"]


def test_a_tab_counts_what_waits_and_chimes_once_asked_to(table, screen):
    milya, mule = (table.character(table.player, name) for name in ("Milya", "Mule"))
    pia = screen(table.player, "/account/", size=PHONE)
    pia.context.add_init_script(NOTE_SIGNALS)
    pia.tap("Notifications", role="link")
    pia.page.get_by_label("Play a sound").check()
    pia.page.get_by_label("Vibrate").check()
    with pia.page.expect_response("**/waiting/"):
        pia.go(f"/characters/{milya}/")
    title = pia.page.title()
    pia.page.locator("h1").click()

    def signals():
        pia.page.evaluate("navigator.locks.request('chime', () => {})")
        return sorted(pia.page.evaluate("signals.splice(0)"))

    first = ask(table, mule)
    expect(pia.page).to_have_title(f"(1) {title}")
    assert signals() == CHIME
    with pia.page.expect_response("**/waiting/"):
        table.gm.patch(table.path, {"players_type_dice": False})
    assert (pia.page.title(), signals()) == (f"(1) {title}", [])

    # Hidden, it has no stream, and its clock tells it when to ask.
    with pia.page.expect_response("**/waiting/") as asked:
        pia.page.evaluate(HIDE)
    assert "in-sight" not in asked.value.request.headers
    table.player.post(f"calls/{first}/actions/roll/", {"character": mule})
    for who in (milya, mule):
        ask(table, who)
    pia.page.evaluate("() => { const { now } = Date; Date.now = () => now() + 15_000; }")
    expect(pia.page).to_have_title(f"(2) {title}")
    assert signals() == ["note", "note"]


def test_a_player_switches_pushes_on_and_the_worker_keeps_no_page(table, screen, settings):
    milya = table.character(table.player, "Milya")
    with push_service(settings) as service:
        pia, phone = screen(table.player, "/healthz", size=PHONE), service.device()
        pia.context.add_init_script(SUBSCRIBE % json.dumps(phone.form))
        pia.go("/account/notifications/")
        pia.tap("Switch on notifications")
        pia.tap("Send a test")
        pia.sees("A test is on its way")
        phone.server_key = pia.page.evaluate("serverKey")
        run_jobs()
        [message] = service.messages(phone)
        shown = pia.context.service_workers[0].evaluate(RECEIVE, message)
        assert shown == ["Tenfold", message["body"], "/", 0]
        pia.check_access()

        pia.go("/healthz")  # Or the page being left may renew it first.
        PushSubscription.objects.all().delete()  # As when its service drops it.
        with pia.page.expect_response("**/push/on/"):
            pia.go(f"/characters/{milya}/")
        assert pia.page.evaluate(STORED) == ["/static/notify/offline.html", "/static/web/base.css"]
        pia.go("/account/notifications/")
        pia.tap("Switch off")
        pia.sees("Switch on notifications")
        assert not PushSubscription.objects.exists()

        pia.context.set_offline(True)
        pia.go(f"/characters/{milya}/")
        pia.sees("You are offline")


def test_an_invites_qr_code_reads_as_its_link_in_both_themes(table, screen):
    gm = screen(table.gm, f"{table.url}settings/", size=PHONE)
    gm.tap("Make a link")
    link = gm.page.get_by_role("textbox", name="Invite link").input_value()
    for theme in ("dark", "light"):
        gm.page.emulate_media(color_scheme=theme)
        shot = Image.open(BytesIO(gm.page.locator("#invites").screenshot()))
        assert [each.text for each in zxingcpp.read_barcodes(shot, try_invert=False)] == [link]
