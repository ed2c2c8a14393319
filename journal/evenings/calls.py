"""How the evening's Challenges, contests and long tasks went, as the whole table saw it."""

from collections.abc import Collection, Iterator
from uuid import UUID

from django.db.models import Exists, OuterRef, Subquery

from campaigns.access.viewers import Viewer
from campaigns.log.reading import readable
from campaigns.models import Event
from characters.models import ROLL_FIELDS, Roll
from characters.procedures.calls import CALL, CallDetail, call_in, project_calls
from characters.procedures.loading import load_runs
from rules.values.words import listed
from rules.visibility import knows_of


def calls_among(table: Viewer, runs: Collection[UUID]) -> Iterator[tuple[str, str]]:
    """The aim and the result of each, the oldest first. A plain call for a roll is no story."""
    rows = table.campaign.runs.filter(id__in=runs, kind=CALL, deleted=False)
    opening = Event.objects.filter(run_id=OuterRef("id")).order_by("number")[:1]
    rows = rows.alias(opening=Subquery(opening.values("id")))
    rows = rows.filter(Exists(readable(table).filter(id=OuterRef("opening"))))
    rolls = Roll.objects.filter(run__in=rows, undone=False).select_related("event")
    # A hidden member's successes are in a task's total, even once the member is in sight.
    in_part = {roll.run_id for roll in rolls.only(*ROLL_FIELDS) if not knows_of(table, roll)}
    loaded = load_runs([table.campaign], list(rows.order_by("created")))
    for run, call in zip(loaded, project_calls(table, loaded), strict=True):
        if call.tally and run.row.id in in_part:
            continue
        parts = call_in(run).visible_parts(run.game(), run.perms(table))
        tried = {part.character for part in parts if not part.excused}
        if parts and (call.tally or table.campaign.system.call) and (told := _result(call, tried)):
            yield call.view.headline, told


def tallied_among(table: Viewer, runs: Collection[UUID]) -> set[UUID]:
    """Those that all know for a contest, a long task or a group roll."""
    rows = table.campaign.runs.filter(id__in=runs, kind=CALL, deleted=False)
    calls = project_calls(table, load_runs([table.campaign], list(rows)))
    return {call.id for call in calls if call.tally}


def _result(call: CallDetail, tried: Collection[str]) -> str:
    """Empty for one that was called off before it came to anything."""
    progress = call.view.progress
    if call.tally and progress and (tried or call.tally.successes):
        told = [f"{listed([row.name for row in call.view.rows])}: {progress.text}"]
    else:
        rows = (row for row in call.view.rows if row.done and row.character in tried)
        told = [f"{row.name}: {row.text}" for row in rows]
    return " ".join(f"{each}." for each in told + ["Not over yet"] * (not call.over))
