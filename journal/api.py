from uuid import UUID

from django.urls import path
from rest_framework.request import Request

from accounts.models import User
from campaigns.access.viewers import viewer_of
from journal import links, pictures, selectors, services
from journal.evenings import api as evenings
from journal.history import Revision, history_of
from journal.selectors import PageQuery, PageView
from web.api.routes import created, resource
from web.paging import Page, Paging, page_of


def list_pages(request: Request, user: User, campaign_id: UUID, query: PageQuery) -> Page[PageView]:
    """Those that this viewer may read, by folder and title."""
    viewer = viewer_of(user, campaign_id)
    listed = page_of(request, selectors.list_pages(viewer, query), query)
    pages = selectors.with_texts(viewer, listed.results)
    return Page(results=links.as_read(viewer, pages), next=listed.next)


def create_page(user: User, campaign_id: UUID, body: services.NewPage) -> PageView:
    return services.create_page(user, campaign_id, body)


def get_page(user: User, page_id: UUID) -> PageView:
    """The campaign's `gm_notes` are a page too, with the campaign's id."""
    viewer, page = selectors.page_for(user, page_id)
    return links.as_read(viewer, [selectors.project_page(viewer, page)])[0]


def edit_page(user: User, page_id: UUID, body: services.PagePatch) -> PageView:
    """For its author and the GMs."""
    return services.edit_page(user, page_id, body)


def delete_page(user: User, page_id: UUID) -> None:
    services.delete_page(user, page_id)


def restore_page(user: User, page_id: UUID) -> PageView:
    """Bring a deleted page back, for the readers that it had."""
    return services.restore_page(user, page_id)


def show_page(user: User, page_id: UUID, body: services.Showing) -> PageView:
    """For GMs: share it, and open it on those players' screens."""
    return services.show_page(user, page_id, body)


def show_picture(user: User, picture_id: UUID, body: pictures.PictureShowing) -> PageView:
    """For GMs: show a page that holds only this picture."""
    return pictures.show_picture(user, picture_id, body)


def list_revisions(request: Request, user: User, page_id: UUID, query: Paging) -> Page[Revision]:
    """The newest first. A player who wrote the page gets their own."""
    return page_of(request, history_of(*selectors.page_for(user, page_id)), query)


def get_page_links(user: User, page_id: UUID) -> links.PageLinks:
    return links.links_of(*selectors.page_for(user, page_id))


def list_link_targets(user: User, campaign_id: UUID, query: links.Typed) -> links.Suggestions:
    """The first eight pages and characters that `[[` and these letters could mean."""
    return links.Suggestions(results=links.Directory(viewer_of(user, campaign_id)).suggest(query.q))


CAMPAIGN, PAGE = "campaigns/<uuid:campaign_id>/", "pages/<uuid:page_id>/"

urlpatterns = [
    path(f"{CAMPAIGN}pages/", resource(get=list_pages, post=created(create_page)), name="pages"),
    path(PAGE, resource(get=get_page, patch=edit_page, delete=delete_page), name="page"),
    path(f"{PAGE}restore/", resource(post=restore_page), name="restore-page"),
    path(f"{PAGE}show/", resource(post=show_page), name="show-page"),
    path(f"{PAGE}history/", resource(get=list_revisions), name="page-history"),
    path(f"{PAGE}links/", resource(get=get_page_links), name="page-links"),
    path(f"{CAMPAIGN}link-targets/", resource(get=list_link_targets), name="link-targets"),
    path("pictures/<uuid:picture_id>/show/", resource(post=show_picture), name="show-picture"),
    *evenings.urlpatterns,
]
