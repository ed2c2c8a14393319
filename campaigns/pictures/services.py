"""Adding and deleting pictures. An upload isn't logged, as it shows nothing until it is used."""

from collections.abc import Mapping
from math import ceil
from uuid import UUID

from accounts.models import User
from campaigns import registry
from campaigns.access.viewers import Viewer, campaign_of, viewer_of
from campaigns.log.writing import ARCHIVED, campaign_write
from campaigns.models import Campaign, Picture, PictureFile, Undoer
from campaigns.pictures import webp
from campaigns.pictures.conversion import converted
from campaigns.pictures.selectors import (
    MOST_PICTURES,
    PictureView,
    bytes_used,
    picture_in,
    project_picture,
    quota,
)
from rules.values.refusals import NotAllowed, NotNow
from rules.visibility import has_picture_anyway, to_gms
from web.disk import database_has_room
from web.problems import MB, NoRoom


def prepare_picture(user: User, campaign_id: UUID, data: bytes) -> dict[str, bytes]:
    """The slow half of an upload, for before a transaction opens."""
    viewer = viewer_of(user, campaign_id)
    viewer.require_own_eyes()
    viewer.require_player("add a picture")
    if viewer.campaign.archived:
        raise NotNow(ARCHIVED)
    if not quota():
        raise NotNow("This server's host has turned pictures off.")
    return converted(data)


def add_picture(user: User, campaign_id: UUID, files: Mapping[str, bytes]) -> PictureView:
    with campaign_write(user, campaign_id) as write:
        viewer = write.viewer
        viewer.require_player("add a picture")
        size, measured = sum(map(len, files.values())), webp.measure(files["full"])
        assert measured
        _require_room(viewer, size)
        picture = write.campaign.pictures.create(
            uploader=user, width=measured[0], height=measured[1], bytes=size
        )
        for name, data in files.items():
            PictureFile.objects.create(picture=picture, size=name, data=data)
        return project_picture(viewer, picture)


def _require_room(viewer: Viewer, size: int) -> None:
    if bytes_used(viewer.campaign) + size > quota():
        who = "Delete some" if viewer.gm else "A GM can delete some"
        raise NotNow(
            f"This campaign has room for {ceil(quota() / MB):,} MB of pictures, and that one "
            f"doesn't fit. {who} under Settings, or ask the server's host for more."
        )
    if viewer.campaign.pictures.count() >= MOST_PICTURES:
        raise NotNow(f"A campaign holds at most {MOST_PICTURES:,} pictures. Delete some first.")
    if not database_has_room(2 * size):
        raise NoRoom("The server's disk has no room for this picture. Tell its host.")


def delete_picture(user: User, picture_id: UUID) -> None:
    """For good, to free its room. A text that held it keeps its words."""
    with campaign_write(user, campaign_of(Picture, picture_id), even_archived=True) as write:
        picture = picture_in(write.viewer, picture_id)
        if not has_picture_anyway(write.viewer, picture.uploader_id):
            raise NotAllowed("Only a GM, or whoever added it, can delete a picture.")
        # Not as changes, which would stand in the way of undoing what made their rows.
        Campaign.objects.filter(id=write.campaign.id, cover=picture_id).update(cover=None)
        for forget in registry.before_picture_deletion:
            forget(picture)
        picture.delete()
        write.say(to_gms("Deleted a picture.", user.id))
        write.log("picture", undoer=Undoer.NOBODY)
