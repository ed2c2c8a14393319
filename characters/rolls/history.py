"""The events in a roll's life: its making, and all that changed it or showed it again."""

from collections.abc import Collection, Iterable, Iterator
from uuid import UUID

from django.db.models import QuerySet
from django.db.models.functions import Left

from campaigns.models import Change, Event
from characters.models import Roll
from rules.visibility import LogLine


def card_of(roll: Roll) -> str:
    lines = (LogLine.model_validate(line) for line in roll.event.lines)
    card = next((line.card for line in lines if line.attached == ("rolls", roll.id)), "")
    return card or roll.id.hex


def resistance_key(casting: UUID, write: UUID) -> str:
    """It ties the two rolls together. An import renumbers the ids in a key with all the others."""
    return f"{casting}:{write.hex}"


def resistances_to(campaign: UUID, castings: Iterable[UUID]) -> QuerySet[Roll]:
    keyed = Roll.objects.filter(campaign=campaign, run=None).exclude(key="")
    return keyed.annotate(casting=Left("key", 36)).filter(casting__in=list(map(str, castings)))


def makings_of_rolls_in(event: Event) -> Iterable[UUID]:
    shown = (LogLine.model_validate(line).attached for line in event.lines)
    rolls = Roll.objects.filter(
        id__in=[row for kind, row in filter(None, shown) if kind == "rolls"]
    )
    return rolls.values_list("event", flat=True)


def sequels_of_rolls_made_by(events: Collection[Event]) -> Iterator[UUID]:
    made = dict(Roll.objects.filter(event__in=events).values_list("id", "run"))
    yield from Change.objects.filter(row__in=made).values_list("event", flat=True)
    for campaign in {event.campaign_id for event in events} if made else ():
        yield from resistances_to(campaign, made).values_list("event", flat=True)
    # A fight can tell an exchange anew and leave its rolls as they were.
    for roll, run in made.items():
        if run:
            retold = Event.objects.filter(run_id=run, lines__icontains=str(roll))
            yield from retold.values_list("id", flat=True)
