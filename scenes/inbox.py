"""Open scenes, as the home page tells of them."""

from collections.abc import Sequence

from django.urls import reverse

from campaigns.access.viewers import Viewer
from campaigns.registry import Waiting
from rules.values.words import listed
from scenes.progress import SceneView, scenes_of


def posts_due(viewers: Sequence[Viewer]) -> list[Waiting]:
    return _entries(viewers, waiting=True)


def scenes_under_way(viewers: Sequence[Viewer]) -> list[Waiting]:
    return _entries(viewers, waiting=False)


def _entries(viewers: Sequence[Viewer], *, waiting: bool) -> list[Waiting]:
    names = {viewer.campaign.id: viewer.campaign.name for viewer in viewers}
    return [
        Waiting(
            id=str(scene.id),
            campaign=scene.campaign,
            campaign_name=names[scene.campaign],
            text=_summary(scene),
            url=reverse("scene", args=[scene.id], fragment="unread"),
        )
        for scene in scenes_of(viewers, only_open=True)
        if scene.waiting_on_you == waiting
    ]


def _summary(scene: SceneView) -> str:
    mine = [each for each in scene.awaited if each.mine]
    parts = (
        f"{scene.title}, round {scene.round}",
        f"post as {listed([each.name for each in mine])}" if mine else "",
        "the GM nudges you" if any(each.nudged for each in mine) else "",
        "post the outcome" if scene.waiting_on_you and not mine else "",
        scene.progress,
        f"{scene.unread} unread" if scene.unread else "",
        f"{scene.unread_talk} in talk" if scene.unread_talk else "",
    )
    return " · ".join(filter(None, parts))
