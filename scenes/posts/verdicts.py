"""The rolls of a round that still wait for the GM's verdict."""

from uuid import UUID

from django.db.models import Exists, OuterRef, Q, QuerySet
from pydantic import Field

from campaigns.access.viewers import Viewer
from characters.models import Roll
from characters.rolls.judging import rolls_awaiting_verdict
from characters.rolls.selectors import RollView
from rules.values.model import Model
from scenes.models import Kind, Post, PostRoll, PostRun, Scene


class DueVerdict(Model):
    id: UUID = Field(description="The roll's.")
    roller: str
    roll: RollView = Field(description="`rolls/{id}/judge/` gives the verdict.")


def posts_of_the_round(scene: Scene) -> QuerySet[Post]:
    """A round begins with the outcome of the one before."""
    opening = Q(round=scene.round - 1, kind=Kind.OUTCOME)
    return scene.posts.filter(Q(round=scene.round) | opening, undone=False)


def verdicts_due(viewer: Viewer, scene: Scene) -> list[DueVerdict]:
    """The oldest first."""
    viewer.require_gm("list the rolls to judge")
    posts = posts_of_the_round(scene)
    replacements = PostRoll.objects.filter(
        post=OuterRef("post"),
        place=OuterRef("place"),
        roll__undone=False,
        roll__event__number__gt=OuterRef("roll__event__number"),
    )
    posted = PostRoll.objects.filter(~Exists(replacements), post__in=posts)
    called = PostRun.objects.filter(post__in=posts)
    rolls = Roll.objects.filter(Q(id__in=posted.values("roll")) | Q(run__in=called.values("run")))
    due = rolls_awaiting_verdict(viewer, rolls.values_list("id", flat=True))
    ids = [roll.id for roll in due]
    names = dict(Roll.objects.filter(id__in=ids).values_list("id", "character__name"))
    names |= PostRoll.objects.filter(roll__in=ids).values_list("roll", "post__speaker")
    return [DueVerdict(id=roll.id, roller=names[roll.id], roll=roll) for roll in due]
