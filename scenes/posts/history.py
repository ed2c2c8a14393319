"""The events in a post's life: its making, and its edits, rewrites and answers."""

from collections.abc import Collection, Iterable
from uuid import UUID

from campaigns.models import Change, Event
from rules.visibility import LogLine
from scenes.models import Plan, Post
from scenes.posts.projection import ATTACHED


def makings_of_posts_in(event: Event) -> Iterable[UUID]:
    """What an edit wrote is read in the post, so hiding the edit alone would hide nothing."""
    shown = (LogLine.model_validate(line).attached for line in event.lines)
    posts = [row for kind, row in filter(None, shown) if kind == ATTACHED]
    return Post.objects.filter(id__in=posts).values_list("event", flat=True)


def revisions_of_posts_made_by(events: Collection[Event]) -> Iterable[UUID]:
    posts = list(Post.objects.filter(event__in=events).values_list("id", flat=True))
    plans = Plan.objects.filter(post__in=posts).values_list("id", flat=True)
    return Change.objects.filter(row__in=[*posts, *plans]).values_list("event", flat=True)
