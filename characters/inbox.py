"""What characters, fights and calls are waiting for: in the inbox, and above a page."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

from django.urls import reverse

from campaigns.access.viewers import Viewer
from campaigns.registry import Waiting
from characters.models import Character, LedgerEntry, Standing
from characters.procedures import long_tasks
from characters.procedures.calls import CALL, CallDetail, calls_among, runs_on_show
from characters.procedures.loading import LoadedRun, interceptor, open_runs
from characters.selectors import characters_of


def _waiting(viewer: Viewer, key: str, text: str, url: str) -> Waiting:
    campaign = viewer.campaign
    return Waiting(id=key, campaign=campaign.id, campaign_name=campaign.name, text=text, url=url)


def _answers_for(viewer: Viewer, character: Character | None) -> bool:
    """The GM can answer for anyone, but is only waited on for those without a player."""
    player = character.player_id if character else None
    return player == viewer.user.id if player else viewer.gm


def moves_due(viewers: Sequence[Viewer]) -> list[Waiting]:
    by_campaign = {viewer.campaign.id: viewer for viewer in viewers}
    runs = long_tasks.awaited(open_runs(*(viewer.campaign for viewer in viewers)))
    return [each for run in runs for each in waits_in(by_campaign[run.campaign.id], run)]


def waits_in(viewer: Viewer, run: LoadedRun) -> Iterator[Waiting]:
    cast = {str(row.id): row for row in run.characters}
    texts = [
        wait.text
        for wait in run.procedure.waiting(run.game())
        if _answers_for(viewer, cast.get(wait.character or ""))
    ]
    if texts:
        more = f" (and {len(texts) - 1} more)" if texts[1:] else ""
        aim = run.state.aim if run.row.kind == CALL else ""
        text = texts[0] if aim in texts[0] else f"{texts[0]}: {aim}"
        url = reverse(run.row.kind, args=[run.row.id])
        yield _waiting(viewer, str(run.row.id), text + more, url)


def rolls_due(viewers: Sequence[Viewer]) -> list[Waiting]:
    by_campaign = {viewer.campaign.id: viewer for viewer in viewers}
    runs, due = open_runs(*(viewer.campaign for viewer in viewers)), []
    for row in characters_of(*(viewer.campaign for viewer in viewers)):
        viewer = by_campaign[row.campaign_id]
        if _answers_for(viewer, row):
            system = viewer.campaign.system
            status = system.status(row.read_sheet(viewer.campaign), viewer.campaign.house)
            url = reverse("sheet", args=[row.id])
            due += [
                _waiting(viewer, f"{row.id}-{place}", f"{row.name}: {each.label}", url)
                for place, each in enumerate(status.due)
                if not interceptor(runs, row, each.action)
            ]
    return due


def purchases_due(viewers: Sequence[Viewer]) -> list[Waiting]:
    gms = {viewer.campaign.id: viewer for viewer in viewers if viewer.gm}
    if not gms:
        return []
    pending = LedgerEntry.objects.filter(
        campaign__in=gms, standing=Standing.PENDING, deleted=False, character__deleted=False
    )
    return [
        _waiting(
            gms[entry.campaign_id],
            str(entry.id),
            f"{entry.character} asks to buy {entry.reason}.",
            reverse("experience", args=[entry.character_id]),
        )
        for entry in pending.select_related("character").order_by("at")
    ]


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
    due: list[Waiting] = field(default_factory=list)
    """Calls that are only linked to."""


def calls_due(viewer: Viewer) -> Banner:
    runs = long_tasks.awaited(open_runs(viewer.campaign, kind=CALL))
    return Banner(due=[each for run in runs for each in waits_in(viewer, run)])


def banner_for(viewer: Viewer, *, with_fights: bool) -> Banner:
    """The calls and the fights that their characters are in."""
    if viewer.gm or not viewer.plays:
        return Banner()
    runs = runs_on_show(viewer, with_fights=with_fights)
    shown = long_tasks.apart_from(long_tasks.folded_among(viewer, runs), runs)
    # A long task's card would push a fight off a phone's screen.
    tasks = [] if with_fights else long_tasks.among(shown)
    shown = long_tasks.apart_from(tasks, shown)
    return Banner(
        [call for call in calls_among(viewer, shown) if any(row.mine for row in call.view.rows)],
        [
            FightNotice(
                run.row.name,
                reverse(run.row.kind, args=[run.row.id]),
                "".join(each.text for each in waits_in(viewer, run)),
            )
            for run in shown
            if run.row.kind != CALL and run.perms(viewer).plays
        ],
        [each for run in tasks for each in waits_in(viewer, run)],
    )
