from io import BytesIO
from math import dist

from PIL import Image


def test_the_manifest_and_its_icons_need_no_sign_in(db, client):
    assert 'rel="manifest" href="/manifest.webmanifest"' in client.get("/sign-in/").text
    manifest = client.get("/manifest.webmanifest").json()
    assert (manifest["display"], manifest["start_url"]) == ("standalone", "/")
    assert {"192x192", "512x512"} <= {each["sizes"] for each in manifest["icons"]}
    for each in manifest["icons"]:
        image = Image.open(BytesIO(client.get(each["src"]).content))
        assert (image.format, f"{image.width}x{image.height}") == ("PNG", each["sizes"])
    assert client.get("/icons/9000.png").status_code == 404


def test_a_launcher_that_cuts_the_icon_round_cuts_none_of_the_die(db, client):
    image = Image.open(BytesIO(client.get("/icons/maskable.png").content)).reduce(8)
    spots = [(x, y) for x in range(64) for y in range(64)]
    die = [each for each in spots if image.getpixel(each) != image.getpixel((0, 0))]
    assert 0.25 * 64 < max(dist(each, (31.5, 31.5)) for each in die) < 0.4 * 64
