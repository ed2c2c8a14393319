"""Pages in the log. A line never holds a title: it is looked up for each reader, as it is now."""

from collections.abc import Callable, Collection, Iterable, Sequence
from uuid import UUID

from campaigns.access.viewers import Viewer
from campaigns.models import Campaign, Event, Tracked
from campaigns.registry import AsOf, Attached
from journal.models import Page
from journal.selectors import page_url
from rules.values.gm_blocks import without_blocks
from rules.values.model import Json
from rules.visibility import LogLine, edits_page, players_of_page, reads_page, to_all, to_gms

ATTACHED = "pages"


class PageMention(Attached):
    """A page that the log tells of. `text` is its title."""

    url: str


def attached_pages(
    campaign: Campaign, ids: Collection[UUID]
) -> Callable[[Viewer], list[PageMention]]:
    rows = Page.objects.filter(id__in=ids).defer("text", "words")
    pages = [page for page in rows if page.campaign_id == campaign.id]
    return lambda viewer: [
        PageMention(id=page.id, text=page.title, undone=page.deleted, url=page_url(page.id))
        for page in pages
        if (edits_page if page.deleted else reads_page)(viewer, page)
    ]


def mention(page: Page, text: str, players: Collection[UUID] | None) -> LogLine:
    """For the GMs and these players. None is the whole table."""
    line = to_all(text) if players is None else to_gms(text, *sorted(players))
    return line.but(attached=(ATTACHED, page.id))


def _shown(page: Page) -> object:
    return page.deleted or (page.title, page.folder, page.tags, without_blocks(page.text))


def pages_seen(_: Campaign, rows: Sequence[Tracked], as_of: AsOf) -> list[object]:
    """Those that the whole table reads. A line wakes the readers of the rest, and nobody else."""
    pages = (as_of(row) for row in rows if isinstance(row, Page))
    return [_shown(page) for page in pages if page.public and not page.deleted]


def who_notices(before: Page, after: Page) -> set[UUID]:
    """The named readers who see something else now."""
    earlier, now = (players_of_page(page) or frozenset() for page in (before, after))
    if _shown(before) != _shown(after):
        return {*earlier, *now}
    moved = (before.public, before.readers) != (after.public, after.readers)
    author = [after.author_id] if moved and after.by_player and after.author_id else []
    return {*(earlier ^ now), *author}


def page_shown_by(event: Event) -> str:
    lines = (LogLine.model_validate(line) for line in event.lines)
    return next((page_url(line.attached[1]) for line in lines if line.attached), "")


def pages_named(lines: Iterable[Json]) -> list[UUID]:
    """In an event's stored lines."""
    shown = (LogLine.model_validate(line).attached for line in lines if "attached" in line)
    return [each[1] for each in shown if each and each[0] == ATTACHED]
