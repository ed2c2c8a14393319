"""The demo's journals: a place with a secret, a clue for one player, and a player's own page."""

import math
import random

from PIL import Image, ImageDraw, ImageFont, ImageOps

from config.demo import Demo
from config.demo.pictures import FINE, embedded
from journal.services import NewPage, create_page

PAPER, INK, WATER, RED, LEAF = "#e9dcbc", "#4a3826", "#8fb0b8", "#9c2f24", "#6f8355"
SIZE = 900, 520


def _river_map(bridge: str, house: str, town: str) -> Image.Image:
    image, chance = Image.new("RGB", SIZE, PAPER), random.Random(1)
    draw, font = ImageDraw.Draw(image), ImageFont.load_default(24)
    river = [(450 + 80 * math.sin(y / 85) + y / 7, y) for y in range(-20, 541, 10)]
    draw.line(river, WATER, 44, "curve")
    for _ in range(46):
        x, y = chance.triangular(40, 340), chance.triangular(290, 490)
        draw.polygon([(x, y - 24), (x - 11, y), (x + 11, y)], LEAF, INK)
    for x in range(40, 860, 22):
        draw.line([(x, 215 - x / 9), (x + 12, 214 - x / 9)], INK, 4)
    draw.rectangle((512, 138, 588, 168), PAPER, INK, 4)
    draw.polygon([(510, 385), (510, 415), (550, 415), (550, 385), (530, 364)], RED, INK, 3)
    draw.ellipse((800, 105, 840, 145), PAPER, INK, 6)
    for place, name in (((600, 176), bridge), ((562, 385), house), ((760, 66), town)):
        draw.text(place, name, INK, font)
    draw.rectangle((12, 12, SIZE[0] - 13, SIZE[1] - 13), outline=INK, width=3)
    return image


def _token() -> Image.Image:
    image = Image.new("RGB", (420, 420), "#26202b")
    draw = ImageDraw.Draw(image)
    draw.ellipse((40, 40, 380, 380), "#b98a3a", "#6d4c17", 10)
    draw.ellipse((78, 78, 342, 342), outline="#6d4c17", width=4)
    for x in (125, 185, 245):
        draw.arc((x, 200, x + 50, 290), 180, 360, "#4a3410", 9)
    draw.line((115, 186, 305, 186), "#4a3410", 11)
    draw.ellipse((197, 98, 223, 124), "#26202b")
    return image


def _embed(demo: Demo, words: str, image: Image.Image) -> str:
    return embedded(demo, ImageOps.scale(image, FINE, Image.Resampling.BILINEAR), words)


def _write(demo: Demo, **page: object) -> None:
    create_page(demo.gm, demo.campaign.id, NewPage(**page))


def the_road(demo: Demo) -> None:
    ann = demo.players[0]
    chart = _embed(
        demo, "A map of the crossing", _river_map("Toll bridge", "Ferry house", "Darokin")
    )
    _write(
        demo,
        title="The ferry house",
        folder="Places",
        tags=("river",),
        shown_to="all",
        text="One room, one fire, and the only way over the water that isn't [[The toll bridge]]."
        f"\n\n{chart}\n\n:::gm\nThe ferry is sound. [[The drover]] pays the ferryman to say that "
        "it isn't.\n:::\n\n## What it costs\n- A place by the fire: 2 copper\n"
        "- A crossing: *not at any price*, says the slate",
    )
    _write(
        demo,
        title="The toll bridge",
        folder="Places",
        tags=("river",),
        shown_to="all",
        text="Three arches, a day short of Darokin. The toll has doubled twice since spring.\n\n"
        ":::gm\nHalf of it never reaches the city.\n:::",
    )
    _write(
        demo,
        title="The drover",
        folder="People",
        tags=("villain",),
        text="A sergeant of [[The toll bridge]], out of uniform. He counts who tries to go round."
        "\n\n- **Wants:** the party's wagon, searched\n- **Fears:** an audit\n"
        "- **Carries:** [[A brass token]]",
    )
    _write(
        demo,
        title="A brass token",
        folder="Handouts",
        shown_to=(ann.id,),
        text=f"{_embed(demo, 'A brass token with three arches', _token())}\n\n"
        "From the drover's cloak. You have seen those arches at [[The toll bridge]].",
    )
    debts = "- [[The ferry house]], for the window\n- Nobody else, whatever they say"
    create_page(ann, demo.campaign.id, NewPage(title="Whom we owe", text=debts))


def a_first_page(demo: Demo) -> None:
    """For a campaign with no journal of its own."""
    party = demo.campaign.characters.filter(npc=False).order_by("created")
    _write(
        demo,
        title="Who is who",
        shown_to="all",
        text="\n".join(f"- [[{each.name}]]" for each in party)
        + "\n\n:::gm\nOnly a GM reads this part. One of them is being followed.\n:::",
    )
