"""Which scenes and posts a viewer may read."""

from collections.abc import Collection, Iterator
from contextlib import contextmanager
from uuid import UUID

from django.db.models import Exists, OuterRef, Q, QuerySet

from accounts.models import User
from campaigns.access.viewers import Viewer, campaign_of, found, viewer_of
from campaigns.log.writing import CampaignWrite, campaign_write
from scenes.models import Kind, Post, Scene


def readable_posts(*viewers: Viewer) -> QuerySet[Post]:
    """For one person, at any number of their campaigns."""
    if not viewers:
        return Post.objects.none()
    user = viewers[0].user
    as_gm = Q(campaign__in=[viewer.campaign for viewer in viewers if viewer.gm])
    addressed = Q(event__redacted=False) & (Q(private=False) | Q(author=user) | Q(to=user))
    campaigns = [viewer.campaign for viewer in viewers]
    return Post.objects.filter(as_gm | addressed, campaign__in=campaigns)


def thread(viewer: Viewer, scene: Scene, *, talk: bool) -> QuerySet[Post]:
    """A scene's story, or the talk about it, the oldest first."""
    posts = readable_posts(viewer).filter(scene=scene).order_by("number")
    return posts.filter(kind=Kind.TALK) if talk else posts.exclude(kind=Kind.TALK)


def scene_in(viewer: Viewer, scene_id: UUID) -> Scene:
    return found(viewer.campaign.scenes.filter(id=scene_id, deleted=False).first())


def scene_for(user: User, scene_id: UUID) -> tuple[Viewer, Scene]:
    viewer = viewer_of(user, campaign_of(Scene, scene_id))
    return viewer, scene_in(viewer, scene_id)


def post_in(viewer: Viewer, post_id: UUID) -> Post:
    posts = readable_posts(viewer).filter(id=post_id, scene__deleted=False)
    return found(posts.select_related("scene", "character").first())


def post_for(user: User, post_id: UUID) -> tuple[Viewer, Post]:
    viewer = viewer_of(user, campaign_of(Post, post_id))
    return viewer, post_in(viewer, post_id)


@contextmanager
def writing_scene(user: User, scene_id: UUID) -> Iterator[tuple[CampaignWrite, Scene]]:
    with campaign_write(user, campaign_of(Scene, scene_id)) as write:
        yield write, scene_in(write.viewer, scene_id)


def texts_of_posts(viewer: Viewer, rows: Collection[UUID]) -> Iterator[tuple[UUID, str]]:
    """An undone post is still read, struck through. Only its author reads a first text."""
    readable = Exists(readable_posts(viewer).filter(id=OuterRef("id")))
    for post in Post.objects.filter(readable, id__in=rows, scene__deleted=False):
        own = post.edited and post.author_id == viewer.user.id
        for text in (post.text, post.rewrite, post.first_text if own else ""):
            yield post.id, text
