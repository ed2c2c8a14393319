"""The ten-sided die of `static/icon.svg`, in the sizes that phones ask for."""

from dataclasses import dataclass
from functools import cache
from io import BytesIO

from PIL import Image, ImageDraw

GOLD, NIGHT, WHITE, CLEAR = "#e9b44c", "#15131a", "#ffffff", "#ffffff00"
# On a grid of 32.
OUTLINE = ((16, 1), (31, 13), (31, 20), (16, 31), (1, 20), (1, 13))
EDGES = (
    ((16, 1), (8, 18), (16, 23), (24, 18), (16, 1)),
    ((1, 20), (8, 18)),
    ((24, 18), (31, 20)),
    ((16, 23), (16, 31)),
)
OVERSAMPLED = 3
"""Pillow draws jagged lines, so they are drawn large and scaled down."""


@dataclass(frozen=True)
class Icon:
    pixels: int
    share: float
    """Of the width, that the die takes."""
    die: str = GOLD
    ground: str = NIGHT


ICONS = {
    "192": Icon(192, 0.8),
    "512": Icon(512, 0.8),
    # A launcher may cut away all but a circle of 80%.
    "maskable": Icon(512, 0.64),
    "apple": Icon(180, 0.74),
    # Android's status bar shows only its shape.
    "badge": Icon(96, 0.95, WHITE, CLEAR),
}


@cache
def png(icon: Icon) -> bytes:
    side = icon.pixels * OVERSAMPLED
    unit = side * icon.share / 32

    def placed(points: tuple[tuple[int, int], ...]) -> list[tuple[float, float]]:
        return [(side / 2 + (x - 16) * unit, side / 2 + (y - 16) * unit) for x, y in points]

    image = Image.new("RGBA", (side, side), icon.ground)
    pen = ImageDraw.Draw(image)
    pen.polygon(placed(OUTLINE), icon.die)
    for edge in EDGES:
        pen.line(placed(edge), icon.ground, round(unit * 1.2), joint="curve")
    file = BytesIO()
    image.reduce(OVERSAMPLED).save(file, "PNG")
    return file.getvalue()
