"""What else a GM would leave hanging by ending the round, besides rolls that need a verdict."""

from collections.abc import Iterator

from django.urls import reverse

from campaigns.access.viewers import Viewer
from characters.models import RunKind
from characters.procedures.calls import call_in
from characters.procedures.loading import load_runs
from rules.values.model import Model
from rules.values.words import cut_to
from scenes.models import Plan, Post, PostRun, Scene
from scenes.posts.reading import PostPage
from scenes.posts.verdicts import posts_of_the_round

MOST_WAITS = 3


class LooseEnd(Model):
    title: str
    text: str
    url: str
    """Where it is settled."""


def loose_ends(viewer: Viewer, scene: Scene, page: PostPage) -> list[LooseEnd]:
    """The calls of any round that still wait for someone, then this round's unanswered plans."""
    viewer.require_gm("list what is unsettled")
    return [*_calls(viewer, scene, page), *_plans(scene, page)]


def _place(page: PostPage, post: Post, anchor: str) -> str:
    if any(each.id == post.id for each in page.posts):
        return f"#{anchor}"
    return reverse("scene", args=[post.scene_id], query={"at": str(post.id)}, fragment=anchor)


def _calls(viewer: Viewer, scene: Scene, page: PostPage) -> Iterator[LooseEnd]:
    if page.is_whole and all(each.call.over for post in page.posts for each in post.calls):
        return
    started = PostRun.objects.filter(post__scene=scene, post__undone=False, run__kind=RunKind.CALL)
    still_open = started.filter(run__over=False, run__deleted=False)
    links = list(still_open.select_related("post", "run").order_by("id"))
    runs = load_runs([viewer.campaign], [link.run for link in links])
    for link, run in zip(links, runs, strict=True):
        if waits := cut_to(MOST_WAITS, [each.text for each in run.procedure.waiting(run.game())]):
            url = _place(page, link.post, f"asked-{link.run_id}")
            yield LooseEnd(
                title=run.state.aim or call_in(run).title, text=" · ".join(waits), url=url
            )


def _plans(scene: Scene, page: PostPage) -> Iterator[LooseEnd]:
    shown = (plan for post in page.posts if post.current for plan in post.plans)
    if page.has_the_round and all(plan.answer for plan in shown):
        return
    plans = Plan.objects.filter(post__in=posts_of_the_round(scene)).select_related("post")
    for plan in plans.order_by("post__number", "place"):
        if not plan.answer:
            url = _place(page, plan.post, f"plan-{plan.id}")
            yield LooseEnd(
                title=f"{plan.post.speaker}'s plan has no answer", text=plan.text, url=url
            )
