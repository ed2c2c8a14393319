"""Calls and fights that the GM starts from a post. Each is played as any other, under that post."""

from collections import defaultdict
from collections.abc import Collection, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from uuid import UUID

from pydantic import Field

from accounts.models import User
from campaigns.access.viewers import Viewer, campaign_of, found
from campaigns.log.writing import campaign_write
from characters.models import ProcedureRun, Roll, RunKind
from characters.procedures import asking
from characters.procedures.calls import CallDetail, project_calls
from characters.procedures.loading import load_runs
from characters.rolls.selectors import RollView, load_rolls
from combat import prepared, services
from combat.aftermath import results_of
from combat.lineups import NewEncounter
from combat.selectors import EncounterSummary, EncounterView, encounters_of
from rules.values.model import Model
from rules.values.refusals import BadInput, NotNow
from scenes.models import Kind, Post, PostRun
from scenes.selectors import post_in

ROLLS_SHOWN = 12


class PostCall(Model):
    call: CallDetail
    rolls: tuple[RollView, ...] = Field(description=f"Its newest {ROLLS_SHOWN}, the oldest first.")

    @property
    def named_rolls(self) -> list[tuple[str, RollView]]:
        """Each under its roller's name, as the call has said what is rolled."""
        names = {row.character: row.name for row in self.call.view.rows}
        return [(names.get(str(roll.character), roll.label), roll) for roll in self.rolls]


class PostEncounter(NewEncounter):
    prepared: UUID | None = Field(None, description="A prepared encounter, in place of the rest.")


class PostFight(Model):
    encounter: EncounterSummary
    result: str = ""
    """Once it is over."""


@dataclass
class Started:
    calls: list[PostCall] = field(default_factory=list)
    fights: list[PostFight] = field(default_factory=list)


def obstacle(post: Post) -> str:
    """Why nothing can be started from it. Empty if something can."""
    if post.undone:
        return "That post was undone."
    if post.kind == Kind.TALK:
        return "Nothing is started from out-of-character talk."
    if post.private or post.event.redacted:
        return "The whole table would see that, and can't read this post. Roll on the post instead."
    return "This scene is closed. Reopen it first." if post.scene.closed else ""


@contextmanager
def _starting_from(user: User, post_id: UUID) -> Iterator[Post]:
    """Whatever is started within logs its own event, under this lock."""
    with campaign_write(user, campaign_of(Post, post_id)) as write:
        post = post_in(write.viewer, post_id)
        write.viewer.require_gm("start something from a post")
        if reason := obstacle(post):
            raise NotNow(reason)
        yield post


def start_call(user: User, post_id: UUID, asked: asking.AskedCall) -> CallDetail:
    with _starting_from(user, post_id) as post:
        call = asking.start_call(user, post.campaign_id, asked)
        PostRun.objects.create(post=post, run_id=call.id)
        return call


def follow_call(earlier: UUID, again: UUID) -> None:
    """What is asked again is shown where it was first asked."""
    for post in PostRun.objects.filter(run=earlier).values_list("post", flat=True):
        PostRun.objects.create(post_id=post, run_id=again)


def start_encounter(user: User, post_id: UUID, new: PostEncounter) -> EncounterView:
    with _starting_from(user, post_id) as post:
        if new.prepared is None:
            encounter = services.start_encounter(user, post.campaign_id, new)
        elif new != PostEncounter(prepared=new.prepared):
            raise BadInput("A prepared encounter starts as it was prepared.", field="prepared")
        else:
            ready = found(post.campaign.prepared.filter(id=new.prepared).first())
            encounter = prepared.start_prepared(user, ready.id)
        PostRun.objects.create(post=post, run_id=encounter.id)
        return encounter


def started_from(viewer: Viewer, posts: Collection[UUID]) -> defaultdict[UUID, Started]:
    """By post, those that this viewer may know of."""
    started: defaultdict[UUID, Started] = defaultdict(Started)
    if not posts:
        return started
    links = PostRun.objects.filter(post__in=posts, run__deleted=False).order_by("id")
    rows = list(links.values_list("post", "run", "run__kind"))
    asked = _calls(viewer, [run for _, run, kind in rows if kind == RunKind.CALL])
    fights = _fights(viewer, {run for _, run, kind in rows if kind == RunKind.ENCOUNTER})
    for post, run, _ in rows:
        if run in fights:
            started[post].fights.append(fights[run])
        elif run in asked:
            started[post].calls.append(asked[run])
    return started


def _fights(viewer: Viewer, ids: Collection[UUID]) -> dict[UUID, PostFight]:
    known = [each for each in encounters_of(viewer) if each.id in ids] if ids else []
    ended = ProcedureRun.objects.filter(id__in=[each.id for each in known if each.over])
    results = results_of(viewer, load_runs([viewer.campaign], list(ended)))
    return {each.id: PostFight(encounter=each, result=results.get(each.id, "")) for each in known}


def _calls(viewer: Viewer, ids: Collection[UUID]) -> dict[UUID, PostCall]:
    runs = load_runs([viewer.campaign], list(ProcedureRun.objects.filter(id__in=ids)))
    shown = [run for run in runs if run.procedure.shown(run.game(), run.perms(viewer))]
    standing = Roll.objects.filter(run__in=[run.row for run in shown], undone=False)
    made = dict(standing.order_by("event__number", "at", "key").values_list("id", "run"))
    seen, rolls = load_rolls(viewer, made), defaultdict(list)
    for roll, run_id in made.items():
        if roll in seen:
            rolls[run_id].append(seen[roll])
    return {
        call.id: PostCall.model_construct(call=call, rolls=tuple(rolls[call.id][-ROLLS_SHOWN:]))
        for call in project_calls(viewer, shown)
        if call.view.rows or viewer.gm
    }
