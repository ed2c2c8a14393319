"""The last evening's recap, which greets everyone at the Table until the next is under way."""

from typing import Any

from campaigns.access.audience import readable_events
from campaigns.access.viewers import Viewer, spectator_of
from campaigns.log.kinds import EVENING, dice_kinds
from campaigns.log.links import Links
from campaigns.models import Campaign
from campaigns.snapshots import shared
from characters.sheets.experience import unspent
from journal.mentions import pages_named
from journal.models import Page
from journal.selectors import page_url
from journal.views.reading import parts_of
from rules.visibility import page_text, reads_page

UNDER_WAY = 20
"""Open rolls and moves. With fewer, someone may only have tried the dice, or still be arriving."""


def _last_recap(campaign: Campaign) -> tuple[Page, bool] | None:
    """And whether it still greets. Only what the whole table reads has a say in either."""
    events = campaign.events.filter(readable_events(spectator_of(campaign)), undone=False)
    ending = events.filter(kind=EVENING).order_by("-number").values_list("number", "lines").first()
    if ending is None:
        return None
    page = (
        campaign.pages.filter(id__in=pages_named(ending[1]), deleted=False).defer("words").first()
    )
    if page is None:
        return None
    since = events.filter(number__gt=ending[0], kind__in=dice_kinds(campaign))
    return page, not since[UNDER_WAY - 1 :].exists()


def greeting_panel(viewer: Viewer) -> dict[str, Any]:
    last = shared(viewer.campaign, "recap", lambda: _last_recap(viewer.campaign))
    if last is None or not reads_page(viewer, last[0]):
        return {}
    page, greets = last
    recap = {"id": page.id, "title": page.title, "url": page_url(page.id), "greets": greets}
    if greets:
        text = page_text(viewer, page.text)
        recap["parts"] = parts_of(text, Links(viewer).of(text))
        recap["unspent"] = [] if viewer.gm else unspent(viewer)
    return {"recap": recap}
