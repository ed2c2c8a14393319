import random

import pytest
from PIL import Image, ImageCms, PngImagePlugin

from campaigns.pictures import encoding, webp
from campaigns.pictures.encoding import TooManyPixels, encode
from tests.campaigns.pictures.files import drawn, opened, saved


def near(pixel, colour):
    return all(abs(ours - theirs) < 12 for ours, theirs in zip(pixel, colour, strict=True))


@pytest.mark.parametrize("kind", ["JPEG", "PNG", "WEBP", "GIF"])
def test_each_format_becomes_webp_of_the_same_picture(kind):
    files = encode(drawn(kind))
    full = opened(files["full"])
    assert (full.format, full.size, set(files)) == ("WEBP", (40, 30), {"full", "thumb"})
    assert near(full.getpixel((20, 15)), (255, 0, 0))
    assert webp.measure(files["full"]) == (40, 30)


def test_a_large_picture_gets_each_size():
    files = encode(drawn("JPEG", (5000, 500)))
    sizes = {size: opened(data).size for size, data in files.items()}
    assert sizes == {"full": (4096, 410), "page": (1280, 128), "thumb": (192, 192)}


@pytest.mark.parametrize("size", [(1, 1), (9000, 1), (1, 9000)])
def test_a_sliver_is_still_a_picture(size):
    assert all(min(webp.measure(data)) == 1 for data in encode(drawn("JPEG", size)).values())


@pytest.mark.parametrize("kind", ["JPEG", "PNG", "WEBP"])
def test_a_photo_is_turned_upright_and_loses_its_metadata(kind):
    lying = Image.new("RGB", (60, 20), "blue")
    lying.paste("red", (0, 0, 30, 20))
    exif, text = Image.Exif(), PngImagePlugin.PngInfo()
    exif[0x0112], exif[0x013B] = 6, "Secret artist"
    text.add_text("parameters", "Secret prompt")
    profile = ImageCms.ImageCmsProfile(ImageCms.createProfile("sRGB")).tobytes()
    marks = {"pnginfo": text, "xmp": b"<x>Secret place</x>", "comment": b"Secret"}
    sent = saved(lying, kind, exif=exif, icc_profile=profile, **marks) + b"Secret tail"
    files = encode(sent)
    upright = opened(files["full"])
    assert upright.size == (20, 60)
    assert near(upright.getpixel((10, 5)), (255, 0, 0))
    assert all(b"Secret" not in data and webp.measure(data) for data in files.values())


@pytest.mark.parametrize(
    ("kind", "mode", "colour", "seen"),
    [
        ("PNG", "I;16", 0x8000, (128, 128, 128)),
        ("PNG", "L", 128, (128, 128, 128)),
        ("PNG", "1", 1, (255, 255, 255)),
        ("JPEG", "CMYK", (0, 255, 255, 0), (255, 0, 0)),
        ("PNG", "RGBA", (0, 0, 255, 128), (0, 0, 255, 128)),
        ("PNG", "LA", (255, 128), (255, 255, 255, 128)),
    ],
)
def test_colours_and_transparency_are_kept(kind, mode, colour, seen):
    assert near(opened(encode(drawn(kind, (8, 8), colour, mode))["full"]).getpixel((4, 4)), seen)


def test_a_profile_or_an_orientation_that_makes_no_sense_is_passed_over():
    sent = drawn("JPEG", icc_profile=b"nonsense" * 30, exif=b"Exif\0\0nonsense")
    assert opened(encode(sent)["full"]).size == (40, 30)


def film(kind, frames=3):
    first, *rest = (Image.new("RGB", (20, 10), (n * 80, 0, 0)) for n in range(frames))
    return saved(first, kind, save_all=True, append_images=rest, duration=70, loop=0)


@pytest.mark.parametrize("kind", ["GIF", "WEBP", "PNG"])
def test_an_animation_still_moves_but_its_thumb_does_not(kind):
    files = encode(film(kind))
    full = opened(files["full"])
    full.seek(2)
    assert near(full.convert("RGB").getpixel((5, 5)), (160, 0, 0))
    assert (full.n_frames, full.info["duration"], full.info["loop"]) == (3, 70, 0)
    assert opened(files["thumb"]).n_frames == 1
    assert webp.measure(files["full"]) == (20, 10)


def test_a_phones_second_frame_is_no_animation():
    assert opened(encode(film("MPO"))["full"]).n_frames == 1


@pytest.mark.parametrize(("limit", "value"), [("MOST_FRAMES", 2), ("MOST_PIXELS", 599)])
def test_an_animations_frames_count_together(monkeypatch, limit, value):
    monkeypatch.setattr(encoding, limit, value)
    with pytest.raises(TooManyPixels, match="An animation"):
        encode(film("GIF"))


def test_only_whole_webp_without_metadata_is_measured():
    clean = drawn("WEBP", (300, 7))
    assert webp.measure(clean) == webp.measure(drawn("WEBP", (300, 7), lossless=True)) == (300, 7)
    for other in (drawn(), clean + b"xx", drawn("WEBP", xmp=b"<x/>"), b"RIFF\4\0\0\0WEBP"):
        assert webp.measure(other) is None
    assert not any(webp.measure(clean[:length]) for length in range(len(clean)))
    chance = random.Random(1)
    for _ in range(200):
        damaged = bytearray(clean)
        damaged[chance.randrange(4, 20)] ^= 1 << chance.randrange(1, 8)
        assert webp.measure(bytes(damaged)) is None
