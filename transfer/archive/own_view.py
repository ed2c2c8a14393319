"""A player's or a spectator's export. It is made of the API's own answers, and of nothing else."""

from collections.abc import Iterable, Iterator
from typing import Literal

from campaigns.access.viewers import Viewer
from campaigns.log.reading import EventView
from campaigns.members import MemberView, members_of
from campaigns.selectors import CampaignView, campaign_view
from characters.models import Place, RunKind
from characters.procedures.loading import load_runs
from characters.selectors import CharacterView, cast_of, character_in
from characters.sheets.experience import LedgerLine, ledger_of
from combat.selectors import EncounterView, project_encounter
from journal.links import as_read
from journal.selectors import PageView, pages_of
from rules.values.model import Model
from scenes.posts.projection import PostView
from scenes.progress import SceneView, scenes_of
from transfer.archive.records import VERSION
from transfer.archive.writing import document
from transfer.reports.history import whole_log, whole_thread


class OwnLedgerLine(LedgerLine):
    character: str


class ViewFile(Model):
    """A campaign as one player may see it. It is for reading, and can't be imported."""

    format: Literal["tenfold-view"]
    version: Literal[1]
    campaign: CampaignView
    members: list[MemberView]
    characters: list[CharacterView]
    ledger: list[OwnLedgerLine]
    encounters: list[EncounterView]
    scenes: list[SceneView]
    posts: list[PostView]
    pages: list[PageView]
    events: list[EventView]


def view_file(viewer: Viewer) -> bytes:
    head = {
        "format": "tenfold-view",
        "version": VERSION,
        "campaign": campaign_view(viewer).stored(),
    }
    cast = cast_of(viewer)
    lists: dict[str, Iterable[Model]] = {
        "members": members_of(viewer),
        "characters": cast + cast_of(viewer, Place.FOE),
        "ledger": _ledger(viewer, cast),
        "encounters": _encounters(viewer),
        "scenes": scenes_of([viewer]),
        "posts": _posts(viewer),
        "pages": as_read(viewer, pages_of(viewer)),
        "events": whole_log(viewer),
    }
    return document(head, {name: map(Model.stored, views) for name, views in lists.items()})


def _ledger(viewer: Viewer, cast: list[CharacterView]) -> Iterator[OwnLedgerLine]:
    for character in cast:
        if character.editable and viewer.campaign.system.prices:
            for line in reversed(ledger_of(viewer, character_in(viewer, character.id)).entries):
                yield OwnLedgerLine(**dict(line), character=str(character.id))


def _encounters(viewer: Viewer) -> Iterator[EncounterView]:
    runs = viewer.campaign.runs.filter(kind=RunKind.ENCOUNTER, deleted=False)
    for run in load_runs([viewer.campaign], list(runs.order_by("created"))):
        if run.procedure.shown(run.game(), run.perms(viewer)):
            yield project_encounter(viewer, run)


def _posts(viewer: Viewer) -> Iterator[PostView]:
    for scene in viewer.campaign.scenes.filter(deleted=False).order_by("created"):
        yield from whole_thread(viewer, scene, talk=False)
        yield from whole_thread(viewer, scene, talk=True)
