"""An untrusted picture as clean WebP files, one for each size that pages need.

It imports nothing of the project's, as `conversion` runs it as a program of its own.
"""

import io
import json
import os
import sys
from contextlib import suppress
from itertools import islice
from typing import Any

from PIL import Image, ImageCms, ImageOps, ImageSequence

FORMATS = ("JPEG", "PNG", "WEBP", "GIF")
MOST_PIXELS = 50_000_000
MOST_FRAMES = 1_000
SIDES = {"full": 4096, "page": 1280, "thumb": 192}
"""The longest side of each size. A thumb is square."""
QUALITY = 84
TOO_LARGE, UNREADABLE = 3, 4
"""Exit codes."""


class TooManyPixels(Exception):
    pass


def encode(data: bytes) -> dict[str, bytes]:
    """A picture that already fits a page has no `page` size."""
    with Image.open(io.BytesIO(data), formats=FORMATS) as image:
        if image.width * image.height > MOST_PIXELS:
            raise TooManyPixels(
                f"A picture has at most {MOST_PIXELS // 10**6} megapixels, and this one is "
                f"{image.width:,} by {image.height:,}."
            )
        # A phone's JPEG may have a second frame, which is a depth map or a preview.
        if image.format != "MPO" and getattr(image, "is_animated", False):
            return _animation(image)
        return _still(image)


def _still(image: Image.Image) -> dict[str, bytes]:
    scale = min(1, SIDES["full"] / max(image.size))
    image.draft(None, (round(image.width * scale) or 1, round(image.height * scale) or 1))
    picture = _plain(image, SIDES["full"])
    files = {"full": _webp(picture), "thumb": _thumb(picture)}
    if max(picture.size) > SIDES["page"]:
        picture.thumbnail((SIDES["page"], SIDES["page"]), Image.Resampling.LANCZOS)
        files["page"] = _webp(picture)
    return files


def _animation(image: Image.Image) -> dict[str, bytes]:
    frames: list[Image.Image] = []
    durations, pixels = [], 0
    for frame in islice(ImageSequence.Iterator(image), MOST_FRAMES + 1):
        pixels += frame.width * frame.height
        if pixels > MOST_PIXELS or len(frames) == MOST_FRAMES:
            raise TooManyPixels(
                f"An animation has at most {MOST_FRAMES:,} frames, and "
                f"{MOST_PIXELS // 10**6} megapixels in all of them together."
            )
        frames.append(_plain(frame.copy(), SIDES["page"]))
        # Browsers slow down a GIF that asks for no pause.
        asked = round(frame.info.get("duration") or 0)
        durations.append(asked if asked > 10 else 100)
    # A later frame of a GIF may enlarge its canvas.
    first, *rest = (each.crop((0, 0, *frames[0].size)) for each in frames)
    loop = min(image.info.get("loop", 1), 0xFFFF)
    whole = _webp(first, save_all=True, append_images=rest, duration=durations, loop=loop)
    return {"full": whole, "thumb": _thumb(first)}


def _plain(image: Image.Image, side: int) -> Image.Image:
    """Upright, in sRGB, no larger than `side`, and with nothing but its pixels."""
    image.load()
    orientation = 1
    with suppress(Exception):  # Cameras write all sorts, and the pixels are still good.
        orientation = image.getexif().get(0x0112, 1)
    profile = image.info.get("icc_profile")
    if image.mode.startswith("I"):  # Converting would clip its 16 bits, and leave it white.
        image = image.point(lambda value: value / 256).convert("L")
    if image.has_transparency_data:
        image = image if image.mode == "RGBA" else image.convert("RGBA")
    elif image.mode not in ("RGB", "CMYK"):
        image = image.convert("RGB")
    image.thumbnail((side, side), Image.Resampling.LANCZOS)
    picture = _in_srgb(image, profile)
    picture.info = {}
    picture.getexif().clear()
    picture.getexif()[0x0112] = orientation
    return ImageOps.exif_transpose(picture)


def _in_srgb(image: Image.Image, profile: bytes | None) -> Image.Image:
    mode = "RGBA" if image.mode == "RGBA" else "RGB"
    if profile:
        with suppress(ImageCms.PyCMSError):
            own, srgb = io.BytesIO(profile), ImageCms.createProfile("sRGB")
            image = ImageCms.profileToProfile(image, own, srgb, outputMode=mode) or image
    return image.convert(mode)


def _thumb(picture: Image.Image) -> bytes:
    """A face is mostly near the top."""
    side = min(SIDES["thumb"], *picture.size)
    return _webp(ImageOps.fit(picture, (side, side), centering=(0.5, 0.2)))


def _webp(picture: Image.Image, **options: Any) -> bytes:
    file = io.BytesIO()
    picture.save(file, "WEBP", quality=QUALITY, method=2, **options)
    return file.getvalue()


def main() -> int:
    """Writes a line of JSON with each size's length, and then the files."""
    if sys.platform != "win32":
        os.nice(10)
    Image.MAX_IMAGE_PIXELS = None  # `encode` has a limit of its own, and words for it.
    out = sys.stdout.buffer
    try:
        files = encode(sys.stdin.buffer.read())
    except TooManyPixels as refusal:
        out.write(str(refusal).encode())
        return TOO_LARGE
    except Exception:  # Pillow's readers fail in many ways.
        return UNREADABLE
    out.write(json.dumps({size: len(data) for size, data in files.items()}).encode() + b"\n")
    out.writelines(files.values())
    return 0


if __name__ == "__main__":
    sys.exit(main())
