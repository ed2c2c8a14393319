"""How a fight ended, and who is no longer in it."""

from collections.abc import Container, Sequence
from typing import Any, Literal, cast
from uuid import UUID

from django.db.models import OuterRef, Subquery, Sum
from django.utils import timezone
from pydantic import Field
from pydantic.json_schema import SkipJsonSchema

from campaigns.access.audience import secret
from campaigns.access.viewers import Viewer, spectator_of
from campaigns.log.evenings import SILENCE
from campaigns.models import Change, Event
from characters.models import Character, LedgerEntry, Place, RunKind
from characters.procedures.loading import LoadedRun, loaded_run
from rules.procedures.encounters.procedure import AnyEncounter
from rules.procedures.encounters.state import Side, winner
from rules.values.model import Model
from rules.values.words import counted, listed
from rules.visibility import Sight, sight

VERDICTS = {"party": "The party won", "foes": "The foes won", None: "It ended"}


class CombatantFate(Model):
    id: UUID
    name: str
    npc: bool
    side: Side
    fate: Literal["standing", "down", "left"]
    condition: str = Field(description="At the end of the fight, or now if they left it.")
    readable: bool = Field(description="Whether this viewer may read their sheet.")
    in_cast: bool | None = secret("For the GM: false for a foe that `keep/` can make an NPC.")
    experience: int | None = secret("In a summary, for the GM and their player: their award.")


class FightSummary(Model):
    text: str
    winner: Side | None = Field(description="As far as this viewer can tell.")
    turns: int | None = Field(description="Or rounds. Null for a fight that ended uncounted.")
    combatants: tuple[CombatantFate, ...]
    experience: int | None = secret("For the GM: all that has been awarded under its name since.")
    players_read: SkipJsonSchema[str] = Field("", exclude=True)
    """For the GM, if those who stayed hidden make it another ending."""

    @property
    def party(self) -> list[CombatantFate]:
        return [each for each in self.combatants if not each.npc]

    @property
    def has_allies(self) -> bool:
        return any(c.npc and c.side == "party" and c.fate != "left" for c in self.combatants)

    @property
    def has_foes(self) -> bool:
        return any(each.npc and each.side != "party" for each in self.combatants)


def encounter_of(run: LoadedRun) -> AnyEncounter:
    return cast(AnyEncounter, run.procedure)


def just_ended(viewer: Viewer) -> LoadedRun | None:
    """The newest fight that is over, if its last move was this evening."""
    ended = viewer.campaign.runs.filter(kind=RunKind.ENCOUNTER, over=True, deleted=False)
    newest = ended.order_by("-created").values("id")[:1]
    moves = Event.objects.filter(run_id=Subquery(newest), at__gte=timezone.now() - SILENCE)
    run_id = moves.values_list("run_id", flat=True).first()
    return loaded_run(viewer.campaign, run_id) if run_id else None


def leavers(run: LoadedRun) -> list[Character]:
    """Who has left and not come back. It makes a query only if there is someone."""
    members = set(run.procedure.members(run.state))
    ids = [UUID(each) for each in run.state.former if each not in members]
    rows = run.campaign.characters.filter(deleted=False).in_bulk(ids) if ids else {}
    return [rows[each] for each in ids if each in rows]


def everyone_in(run: LoadedRun) -> list[Character]:
    members = set(run.procedure.members(run.state))
    present = (row for row in run.characters if str(row.id) in members and not row.deleted)
    return [*present, *leavers(run)]


def fates(
    viewer: Viewer, run: LoadedRun, rows: list[Character], mended: Container[UUID] = ()
) -> tuple[CombatantFate, ...]:
    """Those who are `mended` are told as they are now, and not as the fight's end noted them."""
    if not rows:
        return ()
    procedure, game, ending = encounter_of(run), run.game(), run.state.ending
    members = set(procedure.members(run.state))

    def fate(row: Character) -> CombatantFate:
        who = row.in_play(run.campaign)
        noted = None if row.id in mended else ending
        condition = noted.conditions.get(who.id) if noted else None
        down = who.id in noted.down if noted else procedure.is_down(game, who)
        return CombatantFate(
            id=row.id,
            name=row.name,
            npc=row.npc,
            side=run.state.side_of(who),
            fate="left" if who.id not in members else "down" if down else "standing",
            condition=condition or procedure.status(who.sheet, game.house).condition,
            readable=sight(viewer, row) >= Sight.SHEET,
            in_cast=row.place == Place.CAST if viewer.gm else None,
        )

    unseen = procedure.kept_hidden(run.state)
    least = {row.id: Sight.OWN if str(row.id) in unseen else Sight.SUMMARY for row in rows}
    return tuple(fate(row) for row in rows if sight(viewer, row) >= least[row.id])


def summary_of(viewer: Viewer, run: LoadedRun) -> FightSummary:
    rows, awarded = everyone_in(run), _awarded(run) if run.campaign.system.prices else {}
    told = {row.id: awarded.get(row.id) for row in rows if sight(viewer, row) >= Sight.OWN}
    mended = _mended([run])[run.row.id]
    seen = fates(viewer, run, rows, mended)
    combatants = tuple(each.but(experience=told.get(each.id)) for each in seen)
    experience = sum(awarded.values()) if viewer.gm and run.campaign.system.prices else None
    summary = _summary(run, combatants).but(experience=experience)
    open_to_all = (
        _summary(run, fates(spectator_of(run.campaign), run, rows, mended))
        if viewer.gm
        else summary
    )
    return (
        summary if open_to_all.text == summary.text else summary.but(players_read=open_to_all.text)
    )


def _mended(runs: Sequence[LoadedRun]) -> dict[UUID, set[UUID]]:
    """For each fight, the rows on which one of its moves has been undone since its end."""
    mended: dict[Any, set[UUID]] = {run.row.id: set() for run in runs}
    ends = Change.objects.filter(row=OuterRef("event__run_id"), path=["over"]).order_by("-id")
    undos = Change.objects.filter(
        event__run_id__in=list(mended), event__undoes__undone=True, event__undoes__undoes=None
    )
    since = undos.filter(id__gt=Subquery(ends.values("id")[:1]))
    for fight, row in since.values_list("event__run_id", "row"):
        mended[fight].add(row)
    return mended


def _summary(run: LoadedRun, combatants: tuple[CombatantFate, ...]) -> FightSummary:
    won = winner((each.side, each.fate == "standing") for each in combatants)
    turns = run.state.ending.turns if run.state.ending else None
    took = f" after {counted(turns, encounter_of(run).turn_noun)}" if turns else ""
    text = f"{VERDICTS[won]}{took}."
    return FightSummary(text=text, winner=won, turns=turns, combatants=combatants)


def results_of(viewer: Viewer, runs: Sequence[LoadedRun]) -> dict[UUID, str]:
    """How each of these ended, in a line. The queries don't grow with them."""
    former = {UUID(each) for run in runs for each in run.state.former}
    known, results = Character.objects.in_bulk(former), {}
    mended = _mended(runs)
    for run in runs:
        left = (known[key] for key in map(UUID, run.state.former) if key in known)
        rows = [row for row in dict.fromkeys((*run.characters, *left)) if not row.deleted]
        summary = _summary(run, fates(viewer, run, rows, mended[run.row.id]))
        down = [each.name for each in summary.combatants if each.fate == "down"]
        results[run.row.id] = f"{summary.text} Down: {listed(down)}." if down else summary.text
    return results


def _awarded(run: LoadedRun) -> dict[UUID, int]:
    entries = LedgerEntry.objects.filter(
        campaign=run.campaign, reason=run.row.name, at__gte=run.row.created, deleted=False
    )
    awards = entries.filter(advance__isnull=True).order_by()
    return dict(awards.values_list("character_id").annotate(Sum("points")))
