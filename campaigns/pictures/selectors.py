"""Pictures as one viewer may see them."""

from collections.abc import Collection, Iterator
from datetime import datetime
from typing import Literal, get_args
from uuid import UUID

from django.conf import settings
from django.db.models import Sum
from django.urls import reverse
from pydantic import Field

from accounts.models import User
from campaigns.access.viewers import Viewer, campaign_of, found, viewer_of
from campaigns.embeds import seen_among
from campaigns.log.reading import readable
from campaigns.models import Campaign, Picture
from rules.values.model import Model
from rules.visibility import LogLine, has_picture_anyway
from web.problems import MB

Size = Literal["full", "page", "thumb"]
MOST_PICTURES = 10_000
SIZES: tuple[Size, ...] = get_args(Size)


class PictureView(Model):
    id: UUID
    url: str = Field(description="It gives the picture, as WebP.")
    width: int
    height: int
    bytes: int = Field(description="What all its sizes take of the campaign's quota.")
    created: datetime
    can_delete: bool


def project_picture(viewer: Viewer, picture: Picture) -> PictureView:
    return PictureView(
        id=picture.id,
        url=reverse("api:picture", args=[picture.id]),
        width=picture.width,
        height=picture.height,
        bytes=picture.bytes,
        created=picture.created,
        can_delete=has_picture_anyway(viewer, picture.uploader_id),
    )


def visible_pictures(viewer: Viewer) -> list[Picture]:
    """The newest first."""
    pictures = list(viewer.campaign.pictures.order_by("-created", "id"))
    seen = seen_among(viewer, pictures)
    return [each for each in pictures if each.id in seen]


def pictures_of(viewer: Viewer) -> list[PictureView]:
    return [project_picture(viewer, each) for each in visible_pictures(viewer)]


def picture_in(viewer: Viewer, picture_id: UUID) -> Picture:
    picture = found(viewer.campaign.pictures.filter(id=picture_id).first())
    return found(picture if seen_among(viewer, [picture]) else None)


def picture_for(user: User, picture_id: UUID) -> Picture:
    return picture_in(viewer_of(user, campaign_of(Picture, picture_id)), picture_id)


def quota() -> int:
    return int(settings.PICTURE_QUOTA_MB * MB)


def bytes_used(campaign: Campaign) -> int:
    used: int = campaign.pictures.aggregate(used=Sum("bytes", default=0))["used"]
    return used


def texts_in_the_log(viewer: Viewer, rows: Collection[UUID]) -> Iterator[tuple[UUID, str]]:
    for event_id, lines in readable(viewer).filter(id__in=rows).values_list("id", "lines"):
        for line in lines:
            yield event_id, LogLine.model_validate(line).text_for(viewer) or ""
