"""Searching all that one viewer may read in a campaign.

The database narrows the log by each event's folded words. The matching is done here, on only what
the viewer may read, so a secret can't so much as add to a count.
"""

import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import datetime
from itertools import islice
from typing import Annotated
from uuid import UUID

from django.db.models import OuterRef, Q, Subquery
from django.urls import reverse
from pydantic import Field, StringConstraints
from pydantic.json_schema import SkipJsonSchema

from campaigns.access.viewers import Viewer
from campaigns.log.reading import project_events, readable
from rules.values import limits
from rules.values.folding import folded
from rules.values.model import Model
from rules.visibility import LogLine
from scenes.models import Plan
from scenes.posts.answers import project_answer
from scenes.posts.projection import ATTACHED, post_url
from scenes.selectors import readable_posts
from web.markdown import as_words
from web.paging import Paging

MOST_HITS = 200
BEFORE, LENGTH = 60, 240


class SearchQuery(Paging):
    q: Annotated[
        str, StringConstraints(strip_whitespace=True, min_length=1, max_length=limits.NAME)
    ] = Field(description="Words that must all appear, in any letter case.")


class SearchHit(Model):
    id: UUID = Field(description="Of a scene, a post or an event.")
    kind: str = Field(description="`scene`, `log`, or a post's kind.")
    title: str
    snippet: str
    at: datetime
    url: str
    marked: SkipJsonSchema[tuple[tuple[str, bool], ...]] = Field(exclude=True)
    """The snippet in pieces, each with whether it matches."""


@dataclass(frozen=True)
class SearchTerms:
    words: tuple[str, ...]

    def within(self, *texts: str) -> bool:
        whole = folded(" ".join(texts))
        return all(word in whole for word in self.words)

    def hit(self, key: UUID, kind: str, title: str, text: str, at: datetime, url: str) -> SearchHit:
        snippet = self._around(text)
        marked = tuple(self._marked(snippet))
        return SearchHit(
            id=key, kind=kind, title=title, snippet=snippet, at=at, url=url, marked=marked
        )

    def _around(self, text: str) -> str:
        # Folding can change a text's length, but seldom by as much as the margin.
        whole = folded(text)
        first = min((whole.find(word) for word in self.words if word in whole), default=0)
        start = max(0, min(first - BEFORE, len(text) - LENGTH))
        if start:
            start = text.find(" ", start, first) + 1 or start
        end = start + LENGTH
        return f"{'…' if start else ''}{text[start:end]}{'…' if text[end:] else ''}"

    def _marked(self, snippet: str) -> Iterator[tuple[str, bool]]:
        anyone = "|".join(map(re.escape, sorted(self.words, key=len, reverse=True)))
        for place, piece in enumerate(re.split(f"({anyone})", snippet, flags=re.IGNORECASE)):
            yield piece, place % 2 == 1


def search(viewer: Viewer, text: str) -> list[SearchHit]:
    """The newest hits first."""
    sought = SearchTerms(tuple(folded(text).split()))
    if not sought.words:
        return []
    sources = (_scenes(viewer, sought), _posts(viewer, sought), _log(viewer, sought))
    hits = [hit for source in sources for hit in islice(source, MOST_HITS)]
    return sorted(hits, key=lambda hit: hit.at, reverse=True)[:MOST_HITS]


def _scenes(viewer: Viewer, sought: SearchTerms) -> Iterator[SearchHit]:
    for scene in viewer.campaign.scenes.filter(deleted=False).order_by("-created"):
        if sought.within(scene.title):
            url = reverse("scene", args=[scene.id])
            yield sought.hit(scene.id, "scene", scene.title, scene.title, scene.created, url)


def _posts(viewer: Viewer, sought: SearchTerms) -> Iterator[SearchHit]:
    posts = readable_posts(viewer).filter(undone=False, scene__deleted=False)
    plans = defaultdict(list)
    for plan in Plan.objects.filter(post__in=posts).order_by("place"):
        answer = project_answer(viewer, plan.answer)
        plans[plan.post_id].append(f"{plan.text} {answer.text if answer else ''}")
    # Rows, as building a model for each would take longer than reading it.
    names = ("id", "kind", "at", "round", "speaker", "text", "rewrite", "scene_id", "scene__title")
    for post in posts.order_by("-at").values(*names).iterator():
        written = [post["text"], post["rewrite"], *plans[post["id"]]]
        if sought.within(post["speaker"], *written):
            yield sought.hit(
                post["id"],
                post["kind"],
                f"{post['speaker']} in {post['scene__title']}, round {post['round']}",
                " ".join(as_words(each) for each in written if each),
                post["at"],
                post_url(post["scene_id"], post["id"], post["kind"]),
            )


def _log(viewer: Viewer, sought: SearchTerms) -> Iterator[SearchHit]:
    """Chat, rolls, damage and the rest. A line that announces a post leaves it to the post."""
    cursors = dict(islice(_likely_events(viewer, sought), MOST_HITS))
    for event in project_events(viewer, list(readable(viewer).filter(id__in=cursors))):
        text = " ".join(line.in_words() for line in event.lines if line.kind != ATTACHED)
        if sought.within(text):
            query = {"cursor": str(cursors[event.id])} if cursors[event.id] else None
            url = reverse("table", args=[viewer.campaign.id], query=query)
            yield sought.hit(event.id, "log", event.actor or "Someone", text, event.at, url)


def _likely_events(viewer: Viewer, sought: SearchTerms) -> Iterator[tuple[UUID, UUID | None]]:
    """Each with the event after it, which is the cursor of the log's page that starts with it."""
    later = readable(viewer).filter(number__gt=OuterRef("number")).order_by("number")
    likely = readable(viewer).filter(*(Q(words__contains=word) for word in sought.words))
    rows = likely.filter(undoes=None).values_list("id", "lines", Subquery(later.values("id")[:1]))
    for event, stored, newer in rows.iterator(MOST_HITS):
        lines = (LogLine.model_validate(line) for line in stored)
        told = (line.text_for(viewer) for line in lines if not _announces_a_post(line))
        if sought.within(*filter(None, told)):
            yield event, newer


def _announces_a_post(line: LogLine) -> bool:
    return line.attached is not None and line.attached[0] == ATTACHED
