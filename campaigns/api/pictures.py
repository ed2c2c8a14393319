from uuid import UUID

from django.http import HttpResponse
from django.urls import path
from drf_spectacular.types import OpenApiTypes
from rest_framework.request import Request

from accounts.models import User
from campaigns.access.viewers import viewer_of
from campaigns.pictures import responses, services
from campaigns.pictures.conversion import LARGEST_PICTURE
from campaigns.pictures.selectors import PictureView, pictures_of
from web.api.routes import Operation, created, resource
from web.paging import Page, Paging, page_of


def list_pictures(
    request: Request, user: User, campaign_id: UUID, query: Paging
) -> Page[PictureView]:
    """Those that this viewer may see, the newest first."""
    return page_of(request, pictures_of(viewer_of(user, campaign_id)), query)


def add_picture(request: Request, user: User, campaign_id: UUID, body: bytes) -> HttpResponse:
    """The body is a JPEG, PNG, WebP or GIF of up to 20 MB and 50 megapixels.

    Only GMs and its uploader see it, until it is a `portrait`, a `cover`, or in Markdown as
    `![words](picture:ID)`. Then whoever may read that sees it too.
    """
    return responses.upload(request, user, campaign_id, body)


def get_picture(
    request: Request, user: User, picture_id: UUID, query: responses.PictureQuery
) -> HttpResponse:
    """The picture itself, upright and without metadata."""
    return responses.picture_file(request, user, picture_id, query.size)


def delete_picture(user: User, picture_id: UUID) -> None:
    """For a GM or its uploader. It frees the quota, and can't be undone."""
    services.delete_picture(user, picture_id)


upload = created(
    add_picture,
    body={"application/octet-stream": OpenApiTypes.BINARY},
    answer=PictureView,
    largest_body=LARGEST_PICTURE,
)
file = Operation(get_picture, answer=OpenApiTypes.BINARY, media_type="image/webp")

urlpatterns = [
    path(
        "campaigns/<uuid:campaign_id>/pictures/",
        resource(get=list_pictures, post=upload),
        name="pictures",
    ),
    path("pictures/<uuid:picture_id>/", resource(get=file, delete=delete_picture), name="picture"),
]
