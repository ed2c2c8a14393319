"""Long tasks that nobody is working at. They leave the pages, but for one line on the Table."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime
from uuid import UUID

from django.db.models import Max
from django.utils import timezone

from campaigns.access.viewers import Viewer
from campaigns.log.evenings import SILENCE
from characters.models import Roll
from characters.procedures.calls import CALL, call_in, redacted_openings, redacted_rollers
from characters.procedures.loading import LoadedRun
from rules.procedures.calls import Lull, Progress

MOST_UNFOLDED = 3


@dataclass(frozen=True)
class FoldedTask:
    id: UUID
    headline: str
    names: tuple[str, ...]
    progress: Progress | None


def _lull(run: LoadedRun) -> Lull | None:
    return call_in(run).lull(run.state) if run.row.kind == CALL and not run.row.over else None


def _last_worked_at(tasks: Sequence[LoadedRun]) -> dict[UUID, datetime]:
    if not tasks:
        return {}
    rolls = Roll.objects.filter(run__in=[run.row.id for run in tasks])
    last = dict(rolls.values("run").annotate(last=Max("at")).values_list("run", "last"))
    return {run.row.id: last.get(run.row.id, run.row.created) for run in tasks}


def among(runs: Sequence[LoadedRun]) -> list[LoadedRun]:
    return [run for run in runs if _lull(run)]


def awaited(runs: Sequence[LoadedRun]) -> list[LoadedRun]:
    """Once the evening is over, nobody is asked for a further try. One that is begun is due."""
    last = _last_worked_at([run for run in runs if _lull(run) == "between_tries"])
    lapsed = {key for key, at in last.items() if timezone.now() - at > SILENCE}
    return [run for run in runs if run.row.id not in lapsed]


def folded_among(viewer: Viewer, runs: Sequence[LoadedRun]) -> list[LoadedRun]:
    """Those put aside, those left since an earlier evening, and all but the latest few."""
    tasks = among(runs)
    seen = [run for run in tasks if run.procedure.shown(run.game(), run.perms(viewer))]
    last = _last_worked_at([run for run in seen if _lull(run) != "set_aside"])
    recent = [key for key, at in last.items() if timezone.now() - at <= SILENCE]
    unfolded = sorted(recent, key=last.__getitem__)[-MOST_UNFOLDED:]
    return [run for run in seen if run.row.id not in unfolded]


def in_brief(viewer: Viewer, tasks: Sequence[LoadedRun]) -> list[FoldedTask]:
    """No pool is built and no chance worked out for these."""
    openings, brief = redacted_openings(tasks), []
    redacted = redacted_rollers(viewer, [run for run in tasks if run.row.id in openings])
    for run in tasks:
        call, game, perms = call_in(run), run.game(), run.perms(viewer)
        parts = [part for part in call.visible_parts(game, perms) if not part.done]
        if hushed := openings.get(run.row.id) and not viewer.gm:
            parts = [part for part in parts if perms.controls(part.character)]
        names = tuple(game.cast[part.character].name for part in parts)
        progress = None if hushed or redacted[run.row.id] else call.progress(game, perms)
        if parts:
            brief.append(FoldedTask(run.row.id, run.state.aim or call.title, names, progress))
    return brief


def apart_from(folded: Sequence[LoadedRun], runs: Sequence[LoadedRun]) -> list[LoadedRun]:
    ids = {run.row.id for run in folded}
    return [run for run in runs if run.row.id not in ids]
