from django.template import Library

from campaigns.access.viewers import Viewer
from characters.models import Visibility
from characters.rolls.selectors import RollView
from rules.visibility import narrowest

register = Library()

SPOKEN = {
    "hit": "a success",
    "one": "a one",
    "cancelled": "cancelled",
    "removed": "removed",
    "chosen": "chosen",
}
ON_A_BUTTON = {"public": "", "gm": "GM and roller", "blind": "blind", "secret": "GMs only"}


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


@register.filter
def audiences(viewer: Viewer, widest: str) -> list[tuple[str, str, str]]:
    """Those that this viewer can choose for a roll: value, label, and the label on a button."""
    return [
        (value, label, ON_A_BUTTON[value])
        for value, label in Visibility.choices
        if narrowest(value, widest) == value and (viewer.gm or value != Visibility.SECRET)
    ]
