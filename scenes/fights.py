"""A fight that is started from a post holds up its scene: those in it act there, not by post."""

from collections import defaultdict
from collections.abc import Sequence
from uuid import UUID

from django.db.models import Exists, OuterRef
from pydantic import Field

from campaigns.access.viewers import Viewer
from campaigns.models import Campaign, Event
from campaigns.snapshots import shared
from characters.models import RunKind
from characters.procedures.loading import LoadedRun, load_runs
from rules.values.model import Model
from scenes.models import Post, PostRun
from scenes.selectors import readable_posts


class SceneFight(Model):
    id: UUID = Field(description="The encounter's.")
    name: str


def fights_under_way(campaigns: Sequence[Campaign]) -> defaultdict[UUID, list[LoadedRun]]:
    """By open scene, those that the whole table knows to have begun from one of its posts."""

    def load() -> list[tuple[UUID, LoadedRun]]:
        started = PostRun.objects.filter(
            run__campaign__in=campaigns,
            run__kind=RunKind.ENCOUNTER,
            run__over=False,
            run__deleted=False,
            post__undone=False,
            post__scene__closed=False,
        )
        links = list(started.select_related("post", "run").order_by("id"))
        runs = load_runs(campaigns, [link.run for link in links])
        return [(link.post.scene_id, run) for link, run in zip(links, runs, strict=True)]

    fights = defaultdict(list)
    for scene, run in load() if campaigns[1:] else shared(campaigns[0], "scenes' fights", load):
        if not run.procedure.concealed(run.state):
            fights[scene].append(run)
    return fights


def held_up(campaign: Campaign, scene_id: UUID) -> set[UUID]:
    """Who was still in one of its fights when the deadline's reminder fell due, or later."""
    late = Event.objects.filter(run_id=OuterRef("run"), at__gte=OuterRef("post__scene__reminder"))
    links = PostRun.objects.filter(
        Exists(late.filter(public=True, undone=False)),
        post__scene=scene_id,
        post__undone=False,
        run__kind=RunKind.ENCOUNTER,
        run__deleted=False,
    )
    runs = load_runs([campaign], [link.run for link in links.select_related("run")])
    return {each.id for run in runs for each in run.characters}


def post_that_started(viewer: Viewer, run_id: UUID) -> Post | None:
    """If there is one, and this viewer may read it."""
    links = PostRun.objects.filter(run=run_id).values_list("post", flat=True)
    post = shared(viewer.campaign, ("post of", run_id), links.first)
    if post is None:
        return None
    readable = readable_posts(viewer).filter(id=post, scene__deleted=False)
    return readable.select_related("scene").first()
