"""Searching all that one viewer may read in a campaign.

The database narrows the rows by their folded words. The matching is done here, on only what
the viewer may read, so a secret can't so much as add to a count.
"""

from collections import defaultdict
from collections.abc import Callable, Iterator
from datetime import datetime
from itertools import islice
from operator import or_
from typing import Annotated
from uuid import UUID

from django.db.models import Exists, OuterRef, QuerySet, Subquery
from django.urls import reverse
from pydantic import Field, StringConstraints
from pydantic.json_schema import SkipJsonSchema

from campaigns.access.viewers import Viewer
from campaigns.log.kinds import PAGE_EDIT, PIN
from campaigns.log.links import Links
from campaigns.log.reading import project_events, readable
from campaigns.log.retelling import Retellings
from campaigns.models import Event
from rules.values import limits
from rules.values.model import Model
from rules.visibility import LogLine
from scenes.models import Plan, Post, Scene
from scenes.posts.answers import project_answer
from scenes.posts.projection import ATTACHED, post_url
from scenes.search.index import among, candidates, holding, indexable
from scenes.search.terms import SearchTerms
from scenes.selectors import readable_posts
from web.markdown.rendering import as_words
from web.paging import Paging

MOST_HITS = 200


class SearchQuery(Paging):
    q: Annotated[
        str, StringConstraints(strip_whitespace=True, min_length=1, max_length=limits.NAME)
    ] = Field(description="All must appear, whatever the case or accents. Quote a phrase.")


class SearchHit(Model):
    id: UUID = Field(description="Of a page, a scene, a post or an event.")
    kind: str = Field(description="`page`, `scene`, `log`, or a post's kind.")
    title: str
    snippet: str
    at: datetime
    url: str
    undone: bool = Field(False, description="Of an entry of the log that was taken back.")
    marked: SkipJsonSchema[tuple[tuple[str, bool], ...]] = Field(exclude=True)
    """The snippet in pieces, each with whether it matches."""


first_sources: list[Callable[[Viewer, SearchTerms], Iterator[SearchHit]]] = []
"""Higher apps' hits, which are for looking things up, and so come before the newest."""


def hit(
    sought: SearchTerms, key: UUID, kind: str, title: str, text: str, at: datetime, url: str
) -> SearchHit:
    snippet = sought.snippet(text)
    marked = tuple(sought.marked(snippet))
    return SearchHit(id=key, kind=kind, title=title, snippet=snippet, at=at, url=url, marked=marked)


def search(viewer: Viewer, text: str) -> list[SearchHit]:
    """The journal's hits, then the newest."""
    sought = SearchTerms(text)
    if not sought.words:
        return []
    sources = (_scenes(viewer, sought), _posts(viewer, sought), _log(viewer, sought))
    hits = [each for source in sources for each in islice(source, MOST_HITS)]
    first = [x for source in first_sources for x in islice(source(viewer, sought), MOST_HITS // 2)]
    return (first + sorted(hits, key=lambda each: each.at, reverse=True))[:MOST_HITS]


def _scenes(viewer: Viewer, sought: SearchTerms) -> Iterator[SearchHit]:
    scenes = viewer.campaign.scenes.filter(holding(sought.words), deleted=False)
    likely = among(scenes, candidates(Scene, viewer.campaign.id, sought.words))
    for scene in likely.order_by("-created"):
        if sought.within(scene.title):
            url = reverse("scene", args=[scene.id])
            yield hit(sought, scene.id, "scene", scene.title, scene.title, scene.created, url)


def _posts(viewer: Viewer, sought: SearchTerms) -> Iterator[SearchHit]:
    posts = _likely_posts(viewer, sought)
    plans, links = defaultdict(list), Links(viewer)
    for plan in Plan.objects.filter(post__in=posts).order_by("place"):
        answer = project_answer(viewer, plan.answer)
        plans[plan.post_id].append(f"{plan.text} {answer.text if answer else ''}")
    # Rows, as building a model for each would take longer than reading it.
    names = ("id", "kind", "at", "round", "speaker", "text", "rewrite", "scene_id", "scene__title")
    for post in posts.order_by("-at").values(*names).iterator():
        written = [*map(links.as_read, (post["text"], post["rewrite"])), *plans[post["id"]]]
        if sought.within(post["speaker"], *written):
            yield hit(
                sought,
                post["id"],
                post["kind"],
                f"{post['speaker']} in {post['scene__title']}, round {post['round']}",
                " ".join(as_words(each) for each in written if each),
                post["at"],
                post_url(post["scene_id"], post["id"], post["kind"]),
            )


def _likely_posts(viewer: Viewer, sought: SearchTerms) -> QuerySet[Post]:
    """The words may be spread over a post and its plans."""
    campaign, words = viewer.campaign.id, indexable(sought.words)
    plans = Plan.objects.filter(holding(words, or_))
    in_a_plan = Exists(plans.filter(post=OuterRef("pk")))
    posts = readable_posts(viewer).filter(
        holding(words) | in_a_plan, undone=False, scene__deleted=False
    )
    whole = candidates(Post, campaign, words)
    partly = candidates(Plan, campaign, words, any_word=True)
    if whole is None or partly is None:
        return posts
    return among(posts, [*whole, *plans.filter(id__in=partly).values_list("post", flat=True)])


def _log(viewer: Viewer, sought: SearchTerms) -> Iterator[SearchHit]:
    """Chat, rolls, damage and the rest. A line that announces a post leaves it to the post."""
    cursors = dict(islice(_likely_events(viewer, sought), MOST_HITS))
    events = among(readable(viewer), list(cursors)).select_related("actor", "undoes")
    rows = list(events)
    retellings = Retellings(viewer, {row.run_id for row in rows if row.run_id})
    for event in project_events(viewer, rows):
        lines = retellings.standing(event)
        text = " ".join(line.in_words() for line in lines if line.kind != ATTACHED)
        if sought.within(text):
            query = {"cursor": str(cursors[event.id])} if cursors[event.id] else None
            url = reverse("table", args=[viewer.campaign.id], query=query)
            found = hit(sought, event.id, "log", event.actor or "Someone", text, event.at, url)
            yield found.but(undone=event.undone)


def _likely_events(viewer: Viewer, sought: SearchTerms) -> Iterator[tuple[UUID, UUID | None]]:
    """Each with the event after it, which is the cursor of the log's page that starts with it."""
    later = readable(viewer).filter(number__gt=OuterRef("number")).order_by("number")
    events = readable(viewer).filter(holding(sought.words), undoes=None)
    events = events.exclude(kind__in=(PAGE_EDIT, PIN))
    likely = among(events, candidates(Event, viewer.campaign.id, sought.words))
    newer = Subquery(later.values("id")[:1])
    rest = rows = likely.order_by("-number").values_list("number", "id", "lines", newer)
    # Not `iterator()`, for which PostgreSQL would work out every row before it gave the first.
    while batch := list(rest[:MOST_HITS]):
        for _, event, stored, cursor in batch:
            lines = (LogLine.model_validate(line) for line in stored)
            told = (line.text_for(viewer) for line in lines if not _announces_a_post(line))
            if sought.within(*filter(None, told)):
                yield event, cursor
        if len(batch) < MOST_HITS:
            return
        rest = rows.filter(number__lt=batch[-1][0])


def _announces_a_post(line: LogLine) -> bool:
    return line.attached is not None and line.attached[0] == ATTACHED
