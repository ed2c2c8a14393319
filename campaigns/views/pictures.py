from typing import Any
from uuid import UUID

from django.http import HttpResponse
from django.shortcuts import render
from django.urls import path
from django.views.decorators.http import require_POST, require_safe

from accounts.models import SignedIn
from campaigns.access.viewers import Viewer, viewer_of
from campaigns.pictures import responses, services
from campaigns.pictures.conversion import LARGEST_PICTURE
from campaigns.pictures.selectors import bytes_used, pictures_of, quota
from web.bodies import read_form
from web.pages import done, submission
from web.paging import Paging, page_of
from web.problems import taking_up_to


@require_safe
def gallery(request: SignedIn, campaign_id: UUID) -> HttpResponse:
    viewer = viewer_of(request.user, campaign_id)
    page = page_of(request, pictures_of(viewer), read_form(request, Paging))
    context = {"viewer": viewer, "tab": "settings", "page": page, **room(viewer)}
    return render(request, "campaigns/pictures/gallery.html", context)


def room(viewer: Viewer) -> dict[str, Any]:
    """For GMs alone, as it counts what players may not see."""
    return {"used": bytes_used(viewer.campaign), "quota": quota()} if viewer.gm else {}


# Not a `submission`, whose transaction would be open while the picture is converted.
@taking_up_to(LARGEST_PICTURE)
@require_POST
def upload(request: SignedIn, campaign_id: UUID) -> HttpResponse:
    """The file is the body."""
    return responses.upload(request, request.user, campaign_id, request.read())


@require_safe
def picture(request: SignedIn, picture_id: UUID) -> HttpResponse:
    size = read_form(request, responses.PictureQuery).size
    return responses.picture_file(request, request.user, picture_id, size)


@submission
def delete(request: SignedIn, picture_id: UUID) -> HttpResponse:
    services.delete_picture(request.user, picture_id)
    return done(request)


urlpatterns = [
    path("campaigns/<uuid:campaign_id>/pictures/", gallery, name="pictures"),
    path("campaigns/<uuid:campaign_id>/pictures/add/", upload, name="add-picture"),
    path("pictures/<uuid:picture_id>/", picture, name="picture"),
    path("pictures/<uuid:picture_id>/delete/", delete, name="delete-picture"),
]
