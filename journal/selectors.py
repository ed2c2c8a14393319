"""Pages as one viewer may read them."""

from collections.abc import Iterable, Sequence
from datetime import datetime
from typing import Literal
from uuid import UUID

from django.db.models import Q
from django.urls import reverse
from pydantic import Field
from pydantic.json_schema import SkipJsonSchema

from accounts.models import User
from campaigns.access.viewers import Viewer, campaign_of, found, viewer_of
from campaigns.models import Campaign
from journal.models import Page
from rules.values.folding import folded, sort_key
from rules.values.model import Label, Model
from rules.values.refusals import NotFound
from rules.visibility import edits_page, page_text, players_of_page, reads_page
from web.paging import Paging

NOTES_TITLE = "GM's notes"
Audience = Literal["gm", "all"] | tuple[UUID, ...]


class PageSummary(Model):
    id: UUID
    title: str
    folder: str
    tags: tuple[str, ...]
    shown_to: Audience = Field(description="Of a list, a mere reader gets only their own id.")
    author: str | None = Field(description="A name.")
    editable: bool
    deleted: bool
    created: datetime
    url: str
    also_read_by: SkipJsonSchema[tuple[UUID, ...]] = Field(exclude=True)
    """The named players who read it, its author included, as far as the viewer may know."""


class PageView(PageSummary):
    text: str = Field(description="Markdown. Only GMs get the GM blocks.")


class PageQuery(Paging):
    folder: Label | None = Field(None, description="With the folders inside it.")
    tag: Label | None = None
    deleted: bool = Field(False, description="Those that this viewer could bring back.")


def notes_page(campaign: Campaign) -> Page:
    """The campaign's `gm_notes` as a page, with the campaign's id. It is never stored as one."""
    return Page(
        id=campaign.id,
        campaign=campaign,
        title=NOTES_TITLE,
        text=campaign.gm_notes,
        created=campaign.created,
    )


def is_notes(page: Page) -> bool:
    return page.id == page.campaign_id


def campaign_of_page(page_id: UUID) -> UUID:
    try:
        return campaign_of(Page, page_id)
    except NotFound:
        return page_id  # The GM's notes, if anything.


def page_in(viewer: Viewer, page_id: UUID, *, even_deleted: bool = False) -> Page:
    campaign = viewer.campaign
    rows = campaign.pages.select_related("author").filter(id=page_id)
    page = notes_page(campaign) if page_id == campaign.id else found(rows.first())
    there = not page.deleted or (even_deleted and edits_page(viewer, page))
    return found(page if there and reads_page(viewer, page) else None)


def page_for(user: User, page_id: UUID) -> tuple[Viewer, Page]:
    viewer = viewer_of(user, campaign_of_page(page_id))
    return viewer, page_in(viewer, page_id)


def stored_pages(campaign: Campaign, *only: Q, texts: bool, deleted: bool = False) -> list[Page]:
    """Unfiltered, by folder and title. The GM's notes come first, whatever `only` asks."""
    rows = campaign.pages.filter(*only, deleted=deleted).select_related("author")
    pages = sorted(rows.defer("words", *() if texts else ("text",)), key=_place)
    return [notes_page(campaign), *pages] if campaign.gm_notes and not deleted else pages


def _place(page: Page) -> tuple[object, ...]:
    return folded(page.folder).split("/"), sort_key(page.title), page.created, page.id


def readable_pages(viewer: Viewer, *only: Q, texts: bool = True) -> list[Page]:
    """Rows, whose `text` still has its GM blocks."""
    pages = stored_pages(viewer.campaign, *only, texts=texts)
    return [page for page in pages if reads_page(viewer, page)]


def pages_of(viewer: Viewer, *only: Q) -> list[PageView]:
    """All that the viewer may read, each with its text as they see it."""
    return [project_page(viewer, page) for page in readable_pages(viewer, *only)]


def list_pages(viewer: Viewer, query: PageQuery) -> list[PageSummary]:
    may = edits_page if query.deleted else reads_page
    rows = stored_pages(viewer.campaign, texts=False, deleted=query.deleted)
    return narrowed([summary(viewer, page) for page in rows if may(viewer, page)], query)


def narrowed(pages: Iterable[PageSummary], query: PageQuery) -> list[PageSummary]:
    folder, tag = folded(query.folder or "").strip("/"), folded(query.tag or "")
    return [
        page
        for page in pages
        if (not folder or f"{folded(page.folder)}/".startswith(f"{folder}/"))
        and (not tag or tag in map(folded, page.tags))
    ]


def with_texts(viewer: Viewer, pages: Sequence[PageSummary]) -> list[PageView]:
    rows = viewer.campaign.pages.select_related("author").in_bulk([page.id for page in pages])
    rows[viewer.campaign.id] = notes_page(viewer.campaign)
    fresh = (rows[page.id] for page in pages)
    return [project_page(viewer, page) for page in fresh if reads_page(viewer, page)]


def page_url(page_id: UUID) -> str:
    return reverse("page", args=[page_id])


def audience_of(page: Page) -> Audience:
    return "all" if page.public else tuple(map(UUID, page.readers)) or "gm"


def summary(viewer: Viewer, page: Page) -> PageSummary:
    editable = edits_page(viewer, page)
    return PageSummary(
        id=page.id,
        title=page.title,
        folder=page.folder,
        tags=page.tags,
        shown_to=audience_of(page) if editable or page.public else (viewer.user_id,),
        author=page.author.name if page.author else None,
        editable=editable,
        deleted=page.deleted,
        created=page.created,
        url=page_url(page.id),
        also_read_by=sorted(players_of_page(page) or ()) if editable else (),
    )


def project_page(viewer: Viewer, page: Page) -> PageView:
    return PageView(**dict(summary(viewer, page)), text=page_text(viewer, page.text))
