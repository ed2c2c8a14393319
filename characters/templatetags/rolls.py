from django.template import Library

from characters.rolls.selectors import RollView

register = Library()

SPOKEN = {
    "hit": "a success",
    "one": "a one",
    "cancelled": "cancelled",
    "removed": "removed",
    "chosen": "chosen",
}


@register.filter
def dice_of(roll: RollView) -> list[tuple[int, str, str, bool]]:
    """Each die's face, its mark, the mark in words, and whether the re-rolls begin with it."""
    faces = roll.faces or ()
    marks = roll.marks or ["plain"] * len(faces)
    first_reroll = len(faces) - (roll.rerolled or 0)
    return [
        (face, mark, SPOKEN.get(mark, ""), place == first_reroll)
        for place, (face, mark) in enumerate(zip(faces, marks, strict=True))
    ]
