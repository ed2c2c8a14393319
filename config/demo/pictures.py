"""The demo's pictures, drawn from a few shapes: faces, and places at dusk."""

import io
import random
from collections.abc import Iterator
from dataclasses import dataclass
from math import sin
from uuid import UUID

from PIL import Image, ImageDraw, ImageOps

from accounts.models import User
from campaigns.pictures.encoding import encode
from campaigns.pictures.selectors import quota
from campaigns.pictures.services import add_picture
from campaigns.services import update_campaign
from characters.sheets.services import CharacterPatch, edit_character
from config.demo import Demo

FINE = 2
"""Each is drawn this much larger, as Pillow's shapes have hard edges."""
SKINS = ("#f0c9a8", "#d9a57c", "#b57a52", "#8a5638", "#e8b999")
HAIRS = ("#2b2024", "#5b3520", "#a4472a", "#c9a45c", "#b9b5b0")
CLOTHS = ("#7d2f3a", "#2f5d73", "#3f6b45", "#5b4585", "#8a6428")
INK, LAMP = "#1d1722", "#ffd37a"


@dataclass(frozen=True)
class Light:
    sky: str
    horizon: str
    land: tuple[int, int, int]


DUSK = Light("#3b3566", "#f2a765", (38, 28, 52))
NIGHT = Light("#0f1a2e", "#4f7f86", (10, 20, 28))
DAWN = Light("#5d7fa8", "#f6dfc0", (44, 48, 74))


def face(name: str, *, hooded: bool = False) -> Image.Image:
    """The same for the same name."""
    chance = random.Random(name)
    skin, hair, cloth = map(chance.choice, (SKINS, HAIRS, CLOTHS))
    image = _gradient((400, 400), "#d8cbb4", chance.choice(("#6d7f8c", "#8c7a6d", "#76876f")))
    draw = ImageDraw.Draw(image)
    if hooded:
        draw.polygon([(200, 20), (90, 130), (50, 400), (350, 400), (310, 130)], "#2c2636")
        draw.ellipse((125, 100, 275, 300), INK)
        for x in (150, 215):
            draw.polygon([(x, 185), (x + 18, 176), (x + 36, 185), (x + 18, 192)], LAMP)
        return image
    draw.rounded_rectangle((108, 62, 292, chance.choice((210, 330))), 90, hair)
    draw.ellipse((40, 300, 360, 540), cloth)
    draw.polygon([(168, 250), (168, 310), (200, 345), (232, 310), (232, 250)], skin)
    draw.ellipse((125, 90, 275, 285), skin)
    parting = chance.randrange(160, 240)
    draw.polygon([(118, 175), (130, 85), (270, 85), (282, 175), (parting, 115)], hair)
    for x in (160, 222):
        draw.ellipse((x, 183, x + 17, 198), INK)
        draw.line((x - 8, 172, x + 24, 169), hair, 6)
    draw.line([(202, 195), (194, 223), (206, 225)], "#7a4a35", 4)
    draw.arc((172, 222, 228, 254), 35, 145, "#7a3535", 5)
    return image


def place(name: str, light: Light, size: tuple[int, int] = (960, 320)) -> Image.Image:
    """Hills, a tower with a lamp in it, and water."""
    chance = random.Random(name)
    width, height = (side * FINE for side in size)
    image = _gradient((width, height), light.sky, light.horizon, 0.6)
    draw = ImageDraw.Draw(image)
    draw.circle((width * chance.uniform(0.15, 0.4), height * 0.3), height / 11, "#fff3d6")
    shore = height * 0.8
    for depth, haze in enumerate((95, 55, 22)):
        ridge = _ridge(chance, width, height * (0.5 + 0.1 * depth), height / (14 + 6 * depth))
        draw.polygon([*ridge, (width, shore), (0, shore)], tuple(v + haze for v in light.land))
    draw.rectangle((0, shore, width, height), tuple(v + 40 for v in light.land))
    for _ in range(40):
        x, y = chance.uniform(0, width), chance.uniform(shore + 8, height)
        draw.line((x, y, x + chance.uniform(20, 110), y), light.horizon, 2)
    x, unit = width * chance.uniform(0.6, 0.75), height / 16
    for left, wide, high in ((0, 2, 7), (2, 4, 3), (-2.5, 2.5, 2)):
        start, end, top = x + left * unit, x + (left + wide) * unit, shore - high * unit
        draw.rectangle((start, top, end, shore), light.land)
        gable = [(start - 8, top), ((start + end) / 2, top - 1.6 * unit), (end + 8, top)]
        draw.polygon(gable, light.land)
        draw.rectangle(
            (start + unit * 0.8, top + unit / 2, start + unit * 1.2, top + unit * 1.2), LAMP
        )
    for _ in range(26):
        x, tall = chance.betavariate(0.4, 0.7) * width, chance.uniform(1.5, 3.5) * unit
        draw.polygon([(x - tall / 4, shore), (x, shore - tall), (x + tall / 4, shore)], light.land)
    return image


def _ridge(
    chance: random.Random, width: int, level: float, swell: float
) -> Iterator[tuple[float, float]]:
    phase = chance.uniform(0, 6)
    for x in range(0, width + 8, 8):
        yield x, level + swell * (sin(x / 210 + phase) + 0.4 * sin(x / 67 + 2 * phase))


def _gradient(size: tuple[int, int], top: str, bottom: str, end: float = 1) -> Image.Image:
    strip = ImageOps.colorize(Image.linear_gradient("L"), top, bottom, whitepoint=int(255 * end))
    return strip.resize(size, Image.Resampling.NEAREST)


def add(demo: Demo, image: Image.Image, uploader: User | None = None) -> UUID | None:
    """None if the host has turned pictures off. Our own drawings need no child process."""
    if not quota():
        return None
    file = io.BytesIO()
    image.reduce(FINE).save(file, "PNG", compress_level=0)
    return add_picture(uploader or demo.gm, demo.campaign.id, encode(file.getvalue())).id


def embedded(demo: Demo, image: Image.Image, words: str) -> str:
    picture = add(demo, image)
    return f"![{words}](picture:{picture})" if picture else ""


def portrait(demo: Demo, name: str, player: User | None = None) -> UUID | None:
    return add(demo, face(name), player)


def hood(demo: Demo, character: UUID) -> None:
    villain = CharacterPatch(portrait=add(demo, face("", hooded=True)))
    edit_character(demo.gm, character, villain)


def cover(demo: Demo, light: Light) -> None:
    picture = add(demo, place(demo.campaign.name, light))
    update_campaign(demo.gm, demo.campaign.id, {"cover": picture and str(picture)})
