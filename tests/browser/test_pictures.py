from django.urls import reverse
from playwright.sync_api import expect

from tests.browser.screen import PHONE
from tests.campaigns.pictures.files import drawn

GIVE = """(target, [how, bytes]) => {
  const files = new DataTransfer();
  files.items.add(new File([new Uint8Array(bytes)], "the-traitor.png", { type: "image/png" }));
  const options = { bubbles: true, cancelable: true, clipboardData: files, dataTransfer: files };
  target.dispatchEvent(new (how === "paste" ? ClipboardEvent : DragEvent)(how, options));
}"""


def pick(screen, button, data):
    with screen.page.expect_file_chooser() as choosing:
        screen.tap(button)
    choosing.value.set_files({"name": "face.png", "mimeType": "image/png", "buffer": data})


def is_shown(image):
    image.scroll_into_view_if_needed()
    expect(image).to_have_js_property("complete", True)
    return image.evaluate("image => image.naturalWidth") > 0


def test_a_player_picks_a_portrait_and_the_gm_pastes_and_drops_pictures_into_a_post(table, screen):
    milya = table.character(table.player, "Milya")
    scene = table.gm.post(f"{table.path}scenes/", {"title": "The ford", "text": "Rain."})["id"]
    table.player.post(f"scenes/{scene}/posts/", {"text": "I wade in."})
    gm = screen(table.gm, f"/scenes/{scene}/")
    player = screen(table.player, f"/characters/{milya}/?edit=1", size=PHONE)
    pick(player, "Add a portrait", b"<svg/>")
    player.sees("face.png: That file is an SVG")
    pick(player, "Add a portrait", drawn())
    player.sees("Change the portrait")
    assert is_shown(gm.page.locator(".post .portrait img"))
    player.tap("Remove it")
    expect(gm.page.locator(".post .portrait img")).to_have_count(0)

    with player.page.expect_response(f"**{reverse('set-value', args=[milya])}"):
        player.page.locator("#notes-text").evaluate(GIVE, ["drop", list(drawn())])
    assert "](picture:" in table.gm.get(f"characters/{milya}/")["sheet"]["notes"]

    held = []
    gm.page.route("**/pictures/add/", lambda route: held.append(route), times=1)
    text = gm.page.get_by_label("Your post")
    text.fill("A map.")
    with gm.page.expect_request("**/pictures/add/"):
        text.evaluate(GIVE, ["paste", list(drawn())])
    expect(gm.page.get_by_role("progressbar", name="the-traitor.png")).to_be_visible()
    gm.tap("Post", exact=True)
    gm.sees("still on its way")
    held[0].continue_()
    expect(gm.page.get_by_role("progressbar")).to_have_count(0)
    text.evaluate(GIVE, ["drop", list(drawn(size=(2000, 500)))])
    gm.page.wait_for_function(
        "text => text.value.split('picture:').length == 3", arg=text.element_handle()
    )
    assert "traitor" not in text.input_value()
    gm.tap("Post", exact=True)

    player.go(f"/scenes/{scene}/")
    pictures = player.page.locator(".story img")
    expect(pictures).to_have_count(2)
    assert all(map(is_shown, pictures.all()))
    player.check_access()

    gm.go(f"{table.url}pictures/")
    gm.page.get_by_text("Delete", exact=True).first.click()
    gm.check_access()
    gm.tap("Delete for good")
    expect(gm.page.locator(".gallery > li")).to_have_count(3)
