"""What scenes put in the inbox: a post or an outcome that is due, a deadline, a mention.

All of it follows from what is stored and from the clock, so nothing has to run when a time comes.
"""

from collections.abc import Iterator, Sequence
from datetime import datetime

from django.db.models import Exists, OuterRef
from django.urls import reverse
from django.utils import dateformat, timezone

from accounts.zones import known_zones
from campaigns.access.viewers import Viewer
from campaigns.registry import Waiting
from rules.values.words import listed
from scenes.fights import held_up
from scenes.models import Kind, Mention, Post
from scenes.posts.projection import post_url
from scenes.progress import SceneView, names_of, scenes_of
from scenes.selectors import readable_posts
from web.markdown.rendering import mentions_drawn

MOST_MENTIONS = 20


def posts_due(viewers: Sequence[Viewer]) -> list[Waiting]:
    entries = []
    for viewer, scene in _open_scenes(viewers):
        if scene.calls_you:
            entries.append(_entry(viewer, scene, _summary(viewer, scene), _occasion(scene)))
        if text := _of_the_deadline(viewer, scene):
            entry = _entry(viewer, scene, text, f"{scene.round} {scene.deadline}")
            entries.append(entry.but(id=f"{scene.id}-deadline"))
    return entries


def scenes_under_way(viewers: Sequence[Viewer]) -> list[Waiting]:
    return [
        _entry(viewer, scene, _summary(viewer, scene))
        for viewer, scene in _open_scenes(viewers)
        if not scene.calls_you
    ]


def _open_scenes(viewers: Sequence[Viewer]) -> Iterator[tuple[Viewer, SceneView]]:
    by_campaign = {viewer.campaign.id: viewer for viewer in viewers}
    return ((by_campaign[each.campaign], each) for each in scenes_of(viewers, only_open=True))


def _entry(viewer: Viewer, scene: SceneView, text: str, occasion: str = "") -> Waiting:
    return Waiting(
        id=str(scene.id),
        campaign=scene.campaign,
        campaign_name=viewer.campaign.name,
        text=text,
        url=reverse("scene", args=[scene.id], fragment="unread"),
        occasion=occasion,
    )


def _occasion(scene: SceneView) -> str:
    mine = [each for each in scene.to_post if each.mine]
    return f"{scene.round} {'post' if mine else 'outcome'} {any(each.nudged for each in mine)}"


def _summary(viewer: Viewer, scene: SceneView) -> str:
    mine = [each for each in scene.to_post if each.mine]
    # Once the deadline has an entry of its own, that tells the time.
    told = (viewer.gm and scene.overdue) or _of_the_deadline(viewer, scene)
    deadline = None if told else scene.deadline
    parts = (
        f"{scene.title}, round {scene.round}",
        f"post as {listed([each.name for each in mine])}" if mine else "",
        "the GM nudges you" if any(each.nudged for each in mine) else "",
        "post the outcome" if scene.calls_you and not mine else "",
        scene.progress,
        "" if scene.calls_you else scene.waiting_for,
        _due(viewer, scene, deadline) if deadline else "",
        f"{scene.unread} unread" if scene.unread else "",
        f"{scene.unread_talk} out of character" if scene.unread_talk else "",
    )
    return " · ".join(filter(None, parts))


def _of_the_deadline(viewer: Viewer, scene: SceneView) -> str:
    where = f"round {scene.round} of {scene.title}"
    if viewer.gm and scene.overdue:
        return f"The deadline for {where} has passed. {_who_is_missing(viewer, scene)}"
    if scene.deadline and scene.reminding and any(each.mine for each in scene.to_post):
        return f"Reminder: post in {where}, {_due(viewer, scene, scene.deadline)}"
    return ""


def _who_is_missing(viewer: Viewer, scene: SceneView) -> str:
    """Those in a fight were told that they need not post, so they aren't late."""
    fought = held_up(viewer.campaign, scene.id) if scene.to_post else set()
    excused = [each for each in scene.awaited if each.fighting or each.character in fought]
    late = [each for each in scene.awaited if each not in excused]
    groups = (("Yet to post", late), ("Excused by a fight", excused))
    told = " ".join(f"{label}: {names_of(whom)}." for label, whom in groups if whom)
    return told or "Everyone has posted."


def _due(viewer: Viewer, scene: SceneView, deadline: datetime) -> str:
    """It names the zone, since mail and pushes know only the one in a profile."""
    zone = viewer.user.zone
    with timezone.override(zone if zone in known_zones() else timezone.get_current_timezone()):
        when = dateformat.format(timezone.localtime(deadline), "D j M, H:i T")
    return f"{'was due' if scene.overdue else 'due'} {when}"


def mentions_due(viewers: Sequence[Viewer]) -> list[Waiting]:
    """The newest first. None quotes its post, so mail and pushes carry nothing of an aside."""
    if not viewers:
        return []
    unseen = Mention.objects.filter(user=viewers[0].user, seen=False)
    if not unseen.exists():  # Every open tab asks, and this is far less work to put together.
        return []
    names = {viewer.campaign.id: viewer.campaign.name for viewer in viewers}
    readable = Exists(readable_posts(*viewers).filter(id=OuterRef("post")))
    noted = unseen.filter(readable, post__undone=False)
    newest = noted.select_related("post__scene").order_by("-post__at")[:MOST_MENTIONS]
    posts = dict.fromkeys(each.post for each in newest if _still_names(each.post, each.key))
    return [
        Waiting(
            id=f"{post.id}-mention",
            campaign=post.campaign_id,
            campaign_name=names[post.campaign_id],
            text=f"{post.speaker} mentions you in {post.scene}"
            + (", out of character" if post.kind == Kind.TALK else ""),
            url=post_url(post.scene_id, post.id, post.kind),
            occasion="mention",
        )
        for post in posts
    ]


def _still_names(post: Post, key: str) -> bool:
    return key in mentions_drawn(post.text, {key}) | mentions_drawn(post.rewrite, {key})
