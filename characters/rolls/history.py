"""The events in a roll's life: its making, and all that changed it or showed it again."""

from collections.abc import Collection, Iterable, Iterator
from uuid import UUID

from campaigns.models import Change, Event
from characters.models import Roll
from rules.visibility import LogLine


def makings_of_rolls_in(event: Event) -> Iterable[UUID]:
    shown = (LogLine.model_validate(line).attached for line in event.lines)
    rolls = Roll.objects.filter(
        id__in=[row for kind, row in filter(None, shown) if kind == "rolls"]
    )
    return rolls.values_list("event", flat=True)


def sequels_of_rolls_made_by(events: Collection[Event]) -> Iterator[UUID]:
    made = dict(Roll.objects.filter(event__in=events).values_list("id", "run"))
    yield from Change.objects.filter(row__in=made).values_list("event", flat=True)
    # A fight can tell an exchange anew and leave its rolls as they were.
    for roll, run in made.items():
        if run:
            retold = Event.objects.filter(run_id=run, lines__icontains=str(roll))
            yield from retold.values_list("id", flat=True)
