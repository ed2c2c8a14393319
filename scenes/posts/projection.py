"""Posts as one viewer may see them."""

from collections import defaultdict
from collections.abc import Callable, Collection, Container, Iterable, Sequence
from dataclasses import dataclass
from datetime import datetime
from functools import partial
from typing import Literal
from uuid import UUID

from django.db.models import Exists, OuterRef, Q, QuerySet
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
from combat.selectors import EncounterSummary
from rules.values.model import Model
from rules.visibility import Sight, sight
from scenes.models import Kind, Plan, Post, PostRoll, PostRun
from scenes.posts import runs
from scenes.posts.answers import PlanAnswerView, project_answer
from scenes.posts.mentions import Names
from scenes.posts.rolls import MOST_ROLLS, amended_late
from scenes.selectors import readable_posts
from web.markdown.links import Link
from web.markdown.rendering import as_html, excerpt, without_unseen_names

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
    done: bool = Field(description="Its roll has been made, on a later post.")
    doable: bool = Field(description="This viewer can carry it out now, at `plans/{id}/do/`.")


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
    roll: RollView | None = Field(description="The first of `rolls`.")
    rolls: tuple[RollView, ...] = Field(description="Those that stand.")
    superseded: tuple[RollView, ...] = Field(description="Earlier rolls, replaced or undone.")
    plans: tuple[PlanView, ...]
    calls: tuple[runs.PostCall, ...] = Field(description="Those that were asked for from it.")
    encounters: tuple[EncounterSummary, ...] = Field(description="Those started from it.")
    harm: tuple[str, ...] = Field(description="The damage that came with it.")
    unread: bool
    undone: bool
    redacted: bool = Field(description="Only GMs still see it.")
    tools: tuple[Tool, ...] = Field(description="What this viewer can do to it now.")
    further_tools: tuple[str, ...] = Field(
        description="More of them, at `posts/{id}/{name}/`: `rolls`, `calls` and `encounters`."
    )
    current: SkipJsonSchema[bool] = Field(exclude=True)
    """It is of the round that is open, or began it."""
    audience: SkipJsonSchema[str] = Field(exclude=True)
    """Whom a private one is for, as in 'aside to Pia'."""
    fights: SkipJsonSchema[tuple[runs.PostFight, ...]] = Field(exclude=True)
    mentioned: SkipJsonSchema[tuple[str, ...]] = Field(exclude=True)
    harm_lines: SkipJsonSchema[tuple[ShownLine, ...]] = Field(exclude=True)
    face: SkipJsonSchema[Face | None] = Field(None, exclude=True)
    links: SkipJsonSchema[dict[str, Link]] = Field(exclude=True)

    # Drawn when they are read, which for a post just written is after its transaction.
    @computed_field  # type: ignore[prop-decorator]
    @property
    def html(self) -> str:
        return as_html(self.text, self.links, mentioned=self.mentioned)

    @computed_field  # type: ignore[prop-decorator]
    @property
    def rewrite_html(self) -> str | None:
        if not self.rewrite:
            return None
        return as_html(self.rewrite, self.links, mentioned=self.mentioned)

    @property
    def beginning(self) -> str:
        return excerpt(self.rewrite or self.text)

    @property
    def has_tried_plans(self) -> bool:
        return any(plan.done for plan in self.plans)

    @property
    def quotable(self) -> bool:
        """A quote is posted to the whole table."""
        return bool(self.text or self.rewrite) and not (
            self.private or self.redacted or self.undone
        )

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


def _may_act(viewer: Viewer, post: Post) -> bool:
    return viewer.plays and not (post.undone or viewer.campaign.archived)


def _may_roll(viewer: Viewer, post: Post) -> bool:
    character = post.character
    if not _may_act(viewer, post) or post.kind == Kind.TALK or (character and character.deleted):
        return False
    own = sight(viewer, character) >= Sight.OWN if character else post.author_id == viewer.user.id
    return viewer.gm or (own and not post.scene.closed)


def _tools(viewer: Viewer, post: Post, *, rolled: bool, planned: bool) -> tuple[Tool, ...]:
    if not _may_act(viewer, post):
        return ()
    rolls = _may_roll(viewer, post)
    offered: dict[Tool, bool] = {
        "roll": rolls and not rolled,
        "supersede": rolls and rolled and viewer.gm,
        "answer": planned and viewer.gm,
        "rewrite": post.kind == Kind.ACTION and viewer.gm,
        "edit": post.author_id == viewer.user.id,
    }
    return tuple(tool for tool, on in offered.items() if on)


def _further_tools(viewer: Viewer, post: Post, *, rolled: int) -> tuple[str, ...]:
    """Apart from `tools`, whose values a generated client takes for all that there can be."""
    starts = viewer.gm and _may_act(viewer, post) and not runs.obstacle(post)
    offered = {
        "rolls": _may_roll(viewer, post) and rolled < MOST_ROLLS,
        "calls": starts,
        "encounters": starts and viewer.campaign.system.encounter is not None,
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
    rows = rows.annotate(has_runs=Exists(PostRun.objects.filter(post=OuterRef("id"))))
    posts = list(rows.prefetch_related("author", "to", "character", "scene"))
    plans = list(Plan.objects.filter(post__in=posts).order_by("place"))
    rolls, done = _rolls(viewer, posts, plans)
    planned = _plans(viewer, posts, plans, done)
    started = runs.started_from(viewer, [post.id for post in posts if post.has_runs])
    harmed = [post.event_id for post in posts if post.harms]
    harmful = list(Event.objects.filter(id__in=harmed).select_related("actor")) if harmed else []
    told = {event.id: event.lines for event in project_events(viewer, harmful)}
    links, names = Links(viewer), Names(viewer)
    return [
        _project(
            viewer,
            post,
            _Parts(
                rolls=rolls[post.id],
                plans=planned[post.id],
                started=started[post.id],
                lines=told.get(post.event_id, ()) if post.harms else (),
                links=links.of(post.text, post.rewrite),
                mentioned=tuple(names.in_post(post)),
                audience=names.audience_of(post),
            ),
            unread=post.number in unread and post.author_id != viewer.user.id,
        )
        for post in posts
    ]


Placed = tuple[int, RollView]


@dataclass(frozen=True)
class _Parts:
    """What is loaded for a post, together with its neighbours'."""

    rolls: Sequence[Placed]
    plans: Sequence[PlanView]
    started: runs.Started
    lines: Sequence[ShownLine]
    links: dict[str, Link]
    mentioned: tuple[str, ...]
    audience: str


def _rolls(
    viewer: Viewer, posts: Sequence[Post], plans: Sequence[Plan]
) -> tuple[defaultdict[UUID, list[Placed]], set[UUID]]:
    """The rolls that this viewer sees by post, and the plans that they show to be done."""
    made = PostRoll.objects.filter(Q(post__in=posts) | Q(plan__in=plans))
    made = made.order_by("place", "roll__event__number").annotate(late=amended_late(viewer))
    rows = list(made.values_list("post", "roll", "place", "plan", "late"))
    seen = load_rolls(viewer, [row[1] for row in rows])
    by_post, done = defaultdict(list), set()
    for post, roll, place, plan, late in rows:
        if roll in seen:
            marked = late and seen[roll].faces is not None
            shown = seen[roll].but(amended_late=True) if marked else seen[roll]
            by_post[post].append((place, shown))
            if plan and not seen[roll].undone:
                done.add(plan)
    return by_post, done


def _plans(
    viewer: Viewer, posts: Sequence[Post], plans: Sequence[Plan], done: Container[UUID]
) -> defaultdict[UUID, list[PlanView]]:
    by_id, by_post = {post.id: post for post in posts}, defaultdict(list)
    for plan in plans:
        post, waits = by_id[plan.post_id], plan.answer.get("roll") and plan.id not in done
        by_post[post.id].append(
            PlanView(
                id=plan.id,
                text=plan.text,
                answer=project_answer(viewer, plan.answer),
                done=plan.id in done,
                doable=bool(waits) and _may_roll(viewer, post) and not post.scene.closed,
            )
        )
    return by_post


def _harm(lines: Iterable[ShownLine], rolls: Sequence[RollView]) -> tuple[ShownLine, ...]:
    """What a post's event says, besides the posts themselves and their own roll."""
    own = {roll.id for roll in rolls}
    return tuple(
        line
        for line in lines
        if line.kind != ATTACHED and not (line.attached and line.attached.id in own)
    )


def _is_current(post: Post) -> bool:
    return not post.scene.closed and post.round + (post.kind == Kind.OUTCOME) >= post.scene.round


def _project(viewer: Viewer, post: Post, parts: _Parts, *, unread: bool) -> PostView:
    # Among the rolls that this viewer sees, so that a secret one leaves no trace.
    standing = tuple({place: roll for place, roll in parts.rolls if not roll.undone}.values())
    rolls, standing_ids = [roll for _, roll in parts.rolls], {roll.id for roll in standing}
    harm = _harm(parts.lines, rolls)
    sees_first_text = post.edited and (viewer.gm or post.author_id == viewer.user.id)
    text, rewrite = post.text, post.rewrite
    if not viewer.gm:
        # Its author edits it as they typed it.
        own = post.author_id == viewer.user.id
        text = text if own else without_unseen_names(text, parts.links)
        rewrite = without_unseen_names(rewrite, parts.links)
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
        text=text,
        edited=post.edited,
        first_text=post.first_text if sees_first_text else None,
        rewrite=rewrite or None,
        roll=next(iter(standing), None),
        rolls=standing,
        superseded=tuple(
            roll.but(amendments=(), judging=None) for roll in rolls if roll.id not in standing_ids
        ),
        plans=tuple(parts.plans),
        calls=tuple(parts.started.calls),
        encounters=tuple(each.encounter for each in parts.started.fights),
        fights=tuple(parts.started.fights),
        harm=tuple(line.in_words() for line in harm),
        unread=unread and not post.undone,
        undone=post.undone,
        redacted=post.event.redacted,
        tools=_tools(viewer, post, rolled=bool(standing), planned=bool(parts.plans)),
        further_tools=_further_tools(viewer, post, rolled=len(standing)),
        current=_is_current(post),
        mentioned=parts.mentioned,
        audience=parts.audience,
        harm_lines=harm,
        links=parts.links,
        face=face_of(viewer, post.character),
    )
