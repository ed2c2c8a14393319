from dataclasses import replace

from django.template import Context, Library

from campaigns.access.viewers import Viewer
from characters.models import Visibility
from characters.rolls.selectors import RollView
from rules.dice.rolls import RollRequest
from rules.sheets.template import SheetTemplate
from rules.visibility import narrowest
from web.fields import FormField, form_fields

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
def dice_of(roll: RollView) -> list[tuple[int, str, str, bool, bool]]:
    """For each die: face, mark, the mark in words, if re-rolls begin here, if a tap amends it."""
    faces = roll.faces or ()
    marks = roll.marks or ["plain"] * len(faces)
    first_reroll = len(faces) - (roll.rerolled or 0)

    def amendable(face: int, mark: str) -> bool:
        # A hidden difficulty hides the marks, but not a 1.
        return any(mark == each.die if roll.marks else face == 1 for each in roll.amendments[:1])

    return [
        (face, mark, SPOKEN.get(mark, ""), place == first_reroll, amendable(face, mark))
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


@register.simple_tag(takes_context=True)
def tray_fields(
    context: Context, request: type[RollRequest], template: SheetTemplate
) -> list[FormField]:
    """A need that can be left to the GM starts blank."""
    system = context["viewer"].campaign.system
    blank = system.difficulty_field if system.left_to_the_gm else None
    fields = form_fields(request, template=template)
    return [replace(each, value=None) if each.name == blank else each for each in fields]
