from uuid import UUID

from django.urls import path
from rest_framework.request import Request

from accounts.models import User
from campaigns.access.viewers import viewer_of
from journal import selectors, services
from journal.evenings import api as evenings
from journal.selectors import PageQuery, PageView
from web.api.routes import created, resource
from web.paging import Page, page_of


def list_pages(request: Request, user: User, campaign_id: UUID, query: PageQuery) -> Page[PageView]:
    """Those that this viewer may read, by folder and title."""
    viewer = viewer_of(user, campaign_id)
    listed = page_of(request, selectors.list_pages(viewer, query), query)
    return Page(results=selectors.with_texts(viewer, listed.results), next=listed.next)


def create_page(user: User, campaign_id: UUID, body: services.NewPage) -> PageView:
    return services.create_page(user, campaign_id, body)


def get_page(user: User, page_id: UUID) -> PageView:
    """The campaign's `gm_notes` are a page too, with the campaign's id."""
    return selectors.project_page(*selectors.page_for(user, page_id))


def edit_page(user: User, page_id: UUID, body: services.PagePatch) -> PageView:
    """For its author and the GMs."""
    return services.edit_page(user, page_id, body)


def delete_page(user: User, page_id: UUID) -> None:
    services.delete_page(user, page_id)


CAMPAIGN, PAGE = "campaigns/<uuid:campaign_id>/", "pages/<uuid:page_id>/"

urlpatterns = [
    path(f"{CAMPAIGN}pages/", resource(get=list_pages, post=created(create_page)), name="pages"),
    path(PAGE, resource(get=get_page, patch=edit_page, delete=delete_page), name="page"),
    *evenings.urlpatterns,
]
