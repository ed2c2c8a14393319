"""How the evening's Challenges, contests and long tasks went, as the whole table saw it."""

from collections.abc import Collection
from uuid import UUID

from campaigns.access.viewers import Viewer
from characters.procedures.calls import CALL, CallDetail, call_in, project_calls, redacted_openings
from characters.procedures.loading import load_runs
from rules.values.words import listed


def calls_among(table: Viewer, runs: Collection[UUID]) -> tuple[list[tuple[str, str]], set[UUID]]:
    """The aim and the result of each, the oldest first, and those that all know to have a tally."""
    rows = table.campaign.runs.filter(id__in=runs, kind=CALL, deleted=False)
    loaded = load_runs([table.campaign], list(rows.order_by("created")))
    calls, redacted = project_calls(table, loaded), redacted_openings(loaded)
    results = []
    for run, call in zip(loaded, calls, strict=True):
        story = call.tally or table.campaign.system.call  # A plain call for a roll is none.
        parts = call_in(run).visible_parts(run.game(), run.perms(table))
        tried = {part.character for part in parts if not part.excused}
        if story and parts and not redacted.get(call.id) and (told := _result(call, tried)):
            results.append((call.view.headline, told))
    return results, {call.id for call in calls if call.tally}


def _result(call: CallDetail, tried: Collection[str]) -> str:
    """Empty for one that was called off before it came to anything."""
    progress = call.view.progress
    if call.tally and progress and (tried or call.tally.successes):
        told = [f"{listed([row.name for row in call.view.rows])}: {progress.text}"]
    else:
        rows = (row for row in call.view.rows if row.done and row.character in tried)
        told = [f"{row.name}: {row.text}" for row in rows]
    return " ".join(f"{each}." for each in told + ["Not over yet"] * (not call.over))
