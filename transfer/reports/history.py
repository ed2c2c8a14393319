"""All of a log or a thread that a viewer may read, oldest first and a stretch at a time."""

from collections.abc import Iterator, Sequence
from typing import TypeVar

from campaigns.access.viewers import Viewer
from campaigns.log.reading import EventView, project_events, readable
from scenes.models import Scene
from scenes.posts.projection import PostView, project_posts
from scenes.selectors import thread

T = TypeVar("T")
BATCH = 400


def batches(items: Sequence[T]) -> Iterator[Sequence[T]]:
    return (items[start : start + BATCH] for start in range(0, len(items), BATCH))


def whole_log(viewer: Viewer, **only: object) -> Iterator[EventView]:
    events = readable(viewer).filter(**only).order_by("number")
    for numbers in batches(list(events.values_list("number", flat=True))):
        stretch = events.filter(number__range=(numbers[0], numbers[-1]))
        yield from project_events(viewer, list(stretch))


def whole_thread(viewer: Viewer, scene: Scene, *, talk: bool) -> Iterator[PostView]:
    posts = thread(viewer, scene, talk=talk)
    for numbers in batches(list(posts.values_list("number", flat=True))):
        yield from project_posts(viewer, posts.filter(number__range=(numbers[0], numbers[-1])))
