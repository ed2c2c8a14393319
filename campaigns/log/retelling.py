"""Luck or a ruling tells a card anew. Its earlier lines then no longer fit its dice."""

from collections import defaultdict
from collections.abc import Iterable
from uuid import UUID

from campaigns.access.viewers import Viewer
from campaigns.log.reading import EventView, ShownLine, project_events, readable
from rules.visibility import LogLine

BATCH = 400


class Retellings:
    """For what shows events one by one, and not gathered into cards."""

    def __init__(self, viewer: Viewer, runs: Iterable[UUID] | None = None) -> None:
        events = readable(viewer).filter(undone=False).exclude(redraws=[]).order_by("number")
        events = events if runs is None else events.filter(run_id__in=runs)
        ids = list(events.values_list("id", flat=True))
        self._last: dict[str, int] = {}
        for start in range(0, len(ids), BATCH):
            batch = list(events.filter(id__in=ids[start : start + BATCH]))
            for event in project_events(viewer, batch):
                cards = {line.card for line in event.lines}.intersection(event.redraws)
                self._last |= dict.fromkeys(cards, event.number)

    def standing(self, event: EventView) -> tuple[ShownLine, ...]:
        """Its lines that have not been told anew since."""
        if event.undone:
            return event.lines
        return tuple(line for line in event.lines if self._last.get(line.card, 0) <= event.number)


def left_unused(viewer: Viewer) -> set[UUID]:
    """The rolls that a card lost as it was told anew, as the soak of a blow that now misses."""
    standing = readable(viewer).filter(undone=False, undoes=None).order_by("number")
    runs = standing.exclude(redraws=[]).values("run_id")
    ever: set[UUID] = set()
    on_card: defaultdict[str, set[UUID]] = defaultdict(set)
    told = standing.filter(run_id__in=runs).values_list("redraws", "lines")
    for redraws, stored in told.iterator(BATCH):
        for card in redraws:
            on_card.pop(card, None)
        for line in map(LogLine.model_validate, stored):
            if line.attached:
                ever.add(line.attached[1])
                on_card[line.card].add(line.attached[1])
    return ever.difference(*on_card.values())
