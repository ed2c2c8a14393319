"""Posts as one viewer may see them."""

from collections import defaultdict
from collections.abc import Callable, Collection, Container, Iterable, Sequence
from datetime import datetime
from functools import partial
from typing import Literal
from uuid import UUID

from django.db.models import Exists, OuterRef, QuerySet
from django.urls import reverse
from pydantic import Field, computed_field
from pydantic.json_schema import SkipJsonSchema

from campaigns.access.audience import secret
from campaigns.access.viewers import Viewer
from campaigns.log.links import Links
from campaigns.log.reading import ShownLine, project_events
from campaigns.models import Campaign, Event
from campaigns.registry import Attached
from characters.pictures import Face, face_of
from characters.rolls.selectors import RollView, load_rolls
from rules.values.model import Model
from rules.visibility import Sight, sight
from scenes.models import Kind, Plan, Post, PostRoll
from scenes.posts.answers import PlanAnswerView, project_answer
from scenes.selectors import readable_posts
from web.links import Link
from web.markdown import as_html, excerpt

ATTACHED = "posts"
POST_FIELDS = (
    *(each.name for each in Post._meta.fields if each.name != "words"),
    "event__redacted",
)
Tool = Literal["edit", "roll", "supersede", "rewrite", "answer"]


class PlanView(Model):
    id: UUID
    text: str
    answer: PlanAnswerView | None


class PostView(Model):
    id: UUID
    scene: UUID
    event: UUID = Field(description="To undo or redact it.")
    round: int
    written_for: int | None = Field(description="The round it was meant for, if it came too late.")
    at: datetime
    kind: Kind
    author: str | None = Field(description="The name of whoever wrote it.")
    character: UUID | None
    speaker: str = Field(description="The character's name, or the author's.")
    private: bool = Field(description="Only the GMs, the author and `to` see it.")
    to: str | None
    text: str = Field(description="Markdown.")
    edited: bool
    first_text: str | None = secret("For the author and the GMs: the text before any edit.")
    rewrite: str | None = Field(description="What the character does instead, in the GM's words.")
    roll: RollView | None
    superseded: tuple[RollView, ...] = Field(description="Earlier rolls, replaced or undone.")
    plans: tuple[PlanView, ...]
    harm: tuple[str, ...] = Field(description="The damage that came with it.")
    unread: bool
    undone: bool
    redacted: bool = Field(description="Only GMs still see it.")
    tools: tuple[Tool, ...] = Field(description="What this viewer can do to it now.")
    harm_lines: SkipJsonSchema[tuple[ShownLine, ...]] = Field(exclude=True)
    face: SkipJsonSchema[Face | None] = Field(None, exclude=True)
    links: SkipJsonSchema[dict[str, Link]] = Field(exclude=True)

    # Drawn when they are read, which for a post just written is after its transaction.
    @computed_field  # type: ignore[prop-decorator]
    @property
    def html(self) -> str:
        return as_html(self.text, self.links)

    @computed_field  # type: ignore[prop-decorator]
    @property
    def rewrite_html(self) -> str | None:
        return as_html(self.rewrite, self.links) if self.rewrite else None

    @property
    def beginning(self) -> str:
        return excerpt(self.rewrite or self.text)

    @property
    def url(self) -> str:
        return post_url(self.scene, self.id, self.kind)


class PostMention(Attached):
    """A post in the log. `text` is its beginning, and `posts/{id}/` has all of it."""

    scene: UUID
    kind: Kind
    private: bool
    url: str


def post_url(scene: UUID, post: UUID, kind: str) -> str:
    route = "scene-talk" if kind == Kind.TALK else "scene"
    return reverse(route, args=[scene], query={"at": str(post)}, fragment=f"post-{post}")


def attached_posts(_: Campaign, ids: Collection[UUID]) -> Callable[[Viewer], list[PostMention]]:
    return partial(_mentions, ids=ids)


def _mentions(viewer: Viewer, ids: Collection[UUID]) -> list[PostMention]:
    # Given the campaign in one query, SQLite would walk all of its posts to find a dozen ids.
    readable = Exists(readable_posts(viewer).filter(id=OuterRef("id")))
    return [
        PostMention(
            id=post.id,
            text=_beginning(post),
            undone=post.undone,
            scene=post.scene_id,
            kind=Kind(post.kind),
            private=post.private,
            url=post_url(post.scene_id, post.id, post.kind),
        )
        for post in Post.objects.filter(readable, id__in=ids).defer("first_text")
    ]


def _beginning(post: Post) -> str:
    """The log signs this with the author's name, so a rewrite has to say whose it is."""
    own = excerpt(post.text) or "(no words)"
    return f"{own} (Instead, in the GM's words: {excerpt(post.rewrite)})" if post.rewrite else own


def _tools(viewer: Viewer, post: Post, *, rolled: bool, planned: bool) -> tuple[Tool, ...]:
    if post.undone or viewer.campaign.archived or not viewer.plays:
        return ()
    wrote, character = post.author_id == viewer.user.id, post.character
    rolls = post.kind != Kind.TALK and not (character and character.deleted)
    plays = sight(viewer, character) >= Sight.OWN if character else wrote
    offered: dict[Tool, bool] = {
        "roll": rolls and not rolled and (viewer.gm or (plays and not post.scene.closed)),
        "supersede": rolls and rolled and viewer.gm,
        "answer": planned and viewer.gm,
        "rewrite": post.kind == Kind.ACTION and viewer.gm,
        "edit": wrote,
    }
    return tuple(tool for tool, on in offered.items() if on)


def project_post(viewer: Viewer, post_id: UUID) -> PostView:
    return project_posts(viewer, readable_posts(viewer).filter(id=post_id))[0]


def project_posts(
    viewer: Viewer, readable: QuerySet[Post], *, unread: Container[int] = ()
) -> list[PostView]:
    """`unread` holds post numbers. The queries don't grow with the posts."""
    # Few people write many posts, so each is loaded once rather than joined to every row.
    rows = readable.select_related("event").only(*POST_FIELDS)
    posts = list(rows.prefetch_related("author", "to", "character", "scene"))
    rolls, plans = _rolls(viewer, posts), _plans(viewer, posts)
    harmed = [post.event_id for post in posts if post.harms]
    harmful = list(Event.objects.filter(id__in=harmed).select_related("actor")) if harmed else []
    told = {event.id: event.lines for event in project_events(viewer, harmful)}
    links = Links(viewer)
    return [
        _project(
            viewer,
            post,
            rolls[post.id],
            plans[post.id],
            _harm(told.get(post.event_id, ()) if post.harms else (), rolls[post.id]),
            links.of(post.text, post.rewrite),
            unread=post.number in unread and post.author_id != viewer.user.id,
        )
        for post in posts
    ]


def _rolls(viewer: Viewer, posts: Sequence[Post]) -> defaultdict[UUID, list[RollView]]:
    made = PostRoll.objects.filter(post__in=posts).order_by("roll__event__number")
    pairs = list(made.values_list("post_id", "roll_id"))
    seen = load_rolls(viewer, [roll for _, roll in pairs])
    by_post = defaultdict(list)
    for post, roll in pairs:
        if roll in seen:
            by_post[post].append(seen[roll])
    return by_post


def _plans(viewer: Viewer, posts: Sequence[Post]) -> defaultdict[UUID, list[PlanView]]:
    by_post = defaultdict(list)
    for plan in Plan.objects.filter(post__in=posts).order_by("place"):
        answer = project_answer(viewer, plan.answer)
        by_post[plan.post_id].append(PlanView(id=plan.id, text=plan.text, answer=answer))
    return by_post


def _harm(lines: Iterable[ShownLine], rolls: Sequence[RollView]) -> tuple[ShownLine, ...]:
    """What a post's event says, besides the posts themselves and their own roll."""
    own = {roll.id for roll in rolls}
    return tuple(
        line
        for line in lines
        if line.kind != ATTACHED and not (line.attached and line.attached.id in own)
    )


def _project(
    viewer: Viewer,
    post: Post,
    rolls: Sequence[RollView],
    plans: Sequence[PlanView],
    harm: tuple[ShownLine, ...],
    links: dict[str, Link],
    *,
    unread: bool,
) -> PostView:
    # Among the rolls that this viewer sees, so that a secret one leaves no trace.
    standing = next((roll for roll in reversed(rolls) if not roll.undone), None)
    sees_first_text = post.edited and (viewer.gm or post.author_id == viewer.user.id)
    return PostView.model_construct(
        id=post.id,
        scene=post.scene_id,
        event=post.event_id,
        round=post.round,
        written_for=post.written_for,
        at=post.at,
        kind=Kind(post.kind),
        author=post.author.name if post.author else None,
        character=post.character_id,
        speaker=post.speaker,
        private=post.private,
        to=post.to.name if post.to else None,
        text=post.text,
        edited=post.edited,
        first_text=post.first_text if sees_first_text else None,
        rewrite=post.rewrite or None,
        roll=standing,
        superseded=tuple(roll.but(amendments=()) for roll in rolls if roll is not standing),
        plans=tuple(plans),
        harm=tuple(line.in_words() for line in harm),
        unread=unread and not post.undone,
        undone=post.undone,
        redacted=post.event.redacted,
        tools=_tools(viewer, post, rolled=standing is not None, planned=bool(plans)),
        harm_lines=harm,
        links=links,
        face=face_of(viewer, post.character),
    )
