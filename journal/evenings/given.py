"""What the party has had this evening, so that ending it gives nothing twice unawares."""

from dataclasses import dataclass
from datetime import datetime

from django.db.models import Sum
from django.utils.text import Truncator

from campaigns.models import Campaign, Event
from characters.models import LedgerEntry

MOST_RESTS = 5
LONGEST = 600


@dataclass(frozen=True)
class Given:
    rests: list[tuple[datetime, str]]
    awards: list[tuple[str, int]]


def _told(event: Event) -> str:
    return Truncator(" ".join(line["text"] for line in event.lines)).chars(LONGEST)


def given_since(campaign: Campaign, began: datetime) -> Given:
    titles = [each.title for each in campaign.system.actions if each.party]
    rests = campaign.events.filter(kind="action", title__in=titles, undone=False, at__gte=began)
    entries = LedgerEntry.objects.filter(campaign=campaign, deleted=False, at__gte=began)
    awards = entries.filter(advance__isnull=True).values_list("character__name")
    return Given(
        rests=[(each.at, _told(each)) for each in rests.order_by("-number")[:MOST_RESTS]],
        awards=sorted(awards.annotate(total=Sum("points"))),
    )
