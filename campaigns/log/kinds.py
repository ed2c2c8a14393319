"""What an event is to a reader, by its kind: story, dice or bookkeeping.

A kind that isn't listed is story, so nothing new is folded away unawares.
"""

from typing import Literal

from django.db.models import Q

from campaigns.models import Campaign

EVENING = "evening"
"""The GM has ended the evening."""
PIN = "pin"
PAGE_EDIT = "page"
"""The Table leaves it out, as its page has a history of its own."""
BOOKKEEPING = frozenset(
    {
        *(
            "campaign",
            "member",
            "webhook",
            "template",
            "bestiary",
            "prepared",
            PAGE_EDIT,
            "picture",
        ),
        *("character", "sheet", "experience", "post_edit", "rewrite", "nudge"),
        *("undo", "redaction", PIN),
    }
)
_DICE = ("roll", "reveal", "judge", "supersede", "call", "encounter", "effect", "action")

Showing = Literal["story", "dice", "bookkeeping", "pinned"]


def apart_from_page_edits() -> Q:
    """Nor their undos, nor the undos of those."""
    return ~(Q(kind=PAGE_EDIT) | Q(undoes__kind=PAGE_EDIT) | Q(undoes__undoes__kind=PAGE_EDIT))


def dice_kinds(campaign: Campaign) -> frozenset[str]:
    """Rolls and fights, and what they do to a sheet. An amendment is logged under its own name."""
    return frozenset((*_DICE, *(each.name for each in campaign.system.amendments)))


def events_showing(campaign: Campaign, showing: Showing) -> Q:
    match showing:
        case "story":
            return ~Q(kind__in=BOOKKEEPING | dice_kinds(campaign))
        case "dice":
            return Q(kind__in=dice_kinds(campaign))
        case "bookkeeping":
            return Q(kind__in=BOOKKEEPING)
        case "pinned":
            return Q(pins__isnull=False)
