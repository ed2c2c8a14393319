"""All of a log or a thread that a viewer may read, oldest first and a stretch at a time."""

from collections import Counter
from collections.abc import Iterator, Sequence
from typing import TypeVar
from uuid import UUID

from campaigns.access.viewers import Viewer
from campaigns.log.kinds import PIN
from campaigns.log.reading import EventView, ShownLine, project_events, readable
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
    retellings = viewer.campaign.events.filter(undone=False).exclude(redraws=[])
    to_come = Counter(
        card for each in whole_log(viewer, id__in=retellings, **only) for card in _retold(each)
    )
    told: set[UUID] = set()
    for event in whole_log(viewer, **only):
        lines = event.lines
        if not event.undone:
            to_come.subtract(_retold(event))
            again = _retold(event) | {line.card for line in lines if event.kind == "reveal"}
            lines = tuple(
                line
                for line in lines
                if not to_come[line.card]
                and (line.card in again or not (line.kind == "rolls" and _id(line) in told))
            )
            told.update(filter(None, map(_id, lines)))
        if lines and event.kind != PIN:
            yield event.model_copy(update={"lines": lines})


def _retold(event: EventView) -> set[str]:
    return {line.card for line in event.lines if line.card in event.redraws}


def _id(line: ShownLine) -> UUID | None:
    return line.attached.id if line.attached else None


def whole_thread(viewer: Viewer, scene: Scene, *, talk: bool) -> Iterator[PostView]:
    posts = thread(viewer, scene, talk=talk)
    for numbers in batches(list(posts.values_list("number", flat=True))):
        yield from project_posts(viewer, posts.filter(number__range=(numbers[0], numbers[-1])))
