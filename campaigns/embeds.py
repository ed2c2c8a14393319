"""Which pictures a viewer may see, and the check on putting one into something.

A text shows a picture to its readers only if `embed` let it in, and only while they can still
read it there. So an id that gets into a text in any other way opens nothing.
"""

from collections.abc import Collection, Iterator
from uuid import UUID

from campaigns import registry
from campaigns.access.viewers import Viewer
from campaigns.models import Embed, Picture
from rules.values.refusals import BadInput
from rules.visibility import has_picture_anyway
from web.markdown.pictures import pictures_in

MOST_IN_A_TEXT = 200
NO_SUCH_PICTURE = "There is no such picture in this campaign, or it is not yours to see."


def seen_among(
    viewer: Viewer, pictures: Collection[Picture], *, apart_from: UUID | None = None
) -> set[UUID]:
    """Of the campaign's own pictures. `apart_from` is a row whose text doesn't count."""
    unsure = {each.id for each in pictures if not has_picture_anyway(viewer, each.uploader_id)}
    held = _held(viewer, unsure, apart_from)
    while unsure and (picture := next(held, None)):
        unsure.discard(picture)
    return {each.id for each in pictures} - unsure


def _held(viewer: Viewer, ids: set[UUID], apart_from: UUID | None) -> Iterator[UUID]:
    """The cheapest to find come first."""
    if viewer.campaign.cover:
        yield viewer.campaign.cover
    for holder in registry.picture_holders:
        yield from holder(viewer, list(ids))
    embeds = set(Embed.objects.filter(picture__in=ids).values_list("row", "picture"))
    rows = {row for row, _ in embeds} - {apart_from}
    for texts in registry.picture_texts if rows else ():
        for row, text in texts(viewer, rows):
            yield from (each for each in pictures_in(text) if (row, each) in embeds)


def _seen(viewer: Viewer, ids: Collection[UUID], apart_from: UUID | None = None) -> set[UUID]:
    pictures = viewer.campaign.pictures.filter(id__in=ids)
    return seen_among(viewer, list(pictures), apart_from=apart_from)


def require_seen(viewer: Viewer, picture_id: UUID | None, field: str) -> None:
    """Before it is made a portrait, a cover or the like."""
    if picture_id and not _seen(viewer, [picture_id]):
        raise BadInput(NO_SUCH_PICTURE, field=field)


def embed(
    viewer: Viewer,
    row: UUID,
    text: str,
    *,
    before: str = "",
    field: str = "text",
    brought_in: bool = False,
) -> None:
    """Call it in the write that gives a row this Markdown. A text with no picture costs no query.

    `text` and `before` are as this viewer reads them. A text that is `brought_in`, from a file or
    as a copy, isn't refused for a picture that they can't see. That one just doesn't show.
    """
    new = pictures_in(text) - pictures_in(before)
    if not new:
        return
    if len(new) > MOST_IN_A_TEXT:
        raise BadInput(f"Add at most {MOST_IN_A_TEXT} pictures at once.", field=field)
    seen = _seen(viewer, new, apart_from=row)
    if seen != new and not brought_in:
        raise BadInput(f"{NO_SUCH_PICTURE} Take out “picture:{min(new - seen)}”.", field=field)
    Embed.objects.filter(row=row, picture__in=new - seen).delete()
    embeds = (Embed(row=row, picture_id=each) for each in seen)
    Embed.objects.bulk_create(embeds, ignore_conflicts=True)
