"""The scenes that were played in an evening, for its recap."""

from collections import defaultdict
from collections.abc import Iterator

from campaigns.access.viewers import Viewer
from scenes.models import Kind, Post, Scene
from scenes.selectors import readable_posts
from web.markdown.rendering import excerpt

MOST_POSTS = 5_000


def scenes_played(table: Viewer, first: int) -> Iterator[tuple[str, str]]:
    """Each with the rounds that were played, and how the GM last told it."""
    posts = readable_posts(table).filter(event__number__gte=first, undone=False)
    story = posts.filter(scene__deleted=False).exclude(kind=Kind.TALK)
    rows = story.order_by("-event__number", "-number").values_list("scene", "id", "round", "kind")
    rounds, told = defaultdict(list), {}
    for scene, post, number, kind in reversed(list(rows[:MOST_POSTS])):
        rounds[scene].append(number)
        if kind == Kind.OUTCOME or (kind == Kind.NARRATION and scene not in told):
            told[scene] = post
    scenes, texts = Scene.objects.in_bulk(rounds), Post.objects.in_bulk(told.values())
    for key, numbers in rounds.items():
        low, high = min(numbers), max(numbers)
        span = f"Round {low}" if low == high else f"Rounds {low} to {high}"
        words = excerpt(texts[told[key]].text) if key in told else ""
        closed = ", and it is closed" if scenes[key].closed else ""
        yield scenes[key].title, f"{span}{closed}. “{words}”" if words else f"{span}{closed}."
