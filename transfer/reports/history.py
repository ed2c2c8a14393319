"""All of a log or a thread that a viewer may read, oldest first and a stretch at a time."""

from collections.abc import Iterator, Sequence
from typing import TypeVar
from uuid import UUID

from campaigns.access.viewers import Viewer
from campaigns.log.kinds import PIN
from campaigns.log.reading import EventView, ShownLine, project_events, readable
from campaigns.log.retelling import Retellings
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


def log_as_it_stands(viewer: Viewer, **only: object) -> Iterator[EventView]:
    """A roll shows as it is now, so it is told once, and a card only in its last telling."""
    retellings, told = Retellings(viewer), set[UUID | None]()
    for event in whole_log(viewer, **only):
        lines = retellings.standing(event)
        if not event.undone:
            again = event.redraws or event.kind == "reveal"
            lines = tuple(x for x in lines if again or x.kind != "rolls" or _id(x) not in told)
            told.update(map(_id, lines))
        if lines and event.kind != PIN:
            yield event.model_copy(update={"lines": lines})


def _id(line: ShownLine) -> UUID | None:
    return line.attached.id if line.attached else None


def whole_thread(viewer: Viewer, scene: Scene, *, talk: bool) -> Iterator[PostView]:
    posts = thread(viewer, scene, talk=talk)
    for numbers in batches(list(posts.values_list("number", flat=True))):
        yield from project_posts(viewer, posts.filter(number__range=(numbers[0], numbers[-1])))
