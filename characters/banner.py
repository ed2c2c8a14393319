"""What a player is told above whichever page they are on."""

from dataclasses import dataclass, field

from django.urls import reverse

from campaigns.access.viewers import Viewer
from characters.inbox import waits_in
from characters.procedures.calls import CALL, CallDetail, calls_among, plays_on_show


@dataclass(frozen=True)
class FightNotice:
    name: str
    url: str
    due: str
    """What it waits for from this player, if anything."""


@dataclass(frozen=True)
class Banner:
    calls: list[CallDetail] = field(default_factory=list)
    fights: list[FightNotice] = field(default_factory=list)


def banner_for(viewer: Viewer, *, with_fights: bool) -> Banner:
    """The calls and the fights that their characters are in."""
    if viewer.gm or not viewer.plays:
        return Banner()
    shown = plays_on_show(viewer, with_fights=with_fights)
    return Banner(
        [call for call in calls_among(viewer, shown) if any(row.mine for row in call.view.rows)],
        [
            FightNotice(
                laid.play.name,
                reverse(laid.play.kind, args=[laid.play.id]),
                "".join(each.text for each in waits_in(viewer, laid)),
            )
            for laid in shown
            if laid.play.kind != CALL and laid.seat(viewer).plays
        ],
    )
