"""Taking an entry out of the players' sight, with all that tells of it."""

from uuid import UUID

from accounts.models import User
from campaigns import registry
from campaigns.access.viewers import campaign_of, found
from campaigns.log.reading import EventView, project_event, readable
from campaigns.log.writing import campaign_write
from campaigns.models import Event
from rules.values.refusals import NotNow
from rules.visibility import to_gms


def redact(user: User, event_id: UUID) -> EventView:
    """Only GMs see it from now on. What it did still stands."""
    with campaign_write(user, campaign_of(Event, event_id)) as write:
        event = found(readable(write.viewer).filter(id=event_id).first())
        write.viewer.require_gm("redact")
        if event.redacted:
            raise NotNow("That is already redacted.")
        telling = [each for each in _with_all_that_tells_of(event) if not each.redacted]
        for each in telling:
            write.change(each, redacted=True)
        what = "an entry" if len(telling) == 1 else f"{len(telling)} entries that belong together"
        text = f"Redacted {what}, which only GMs now see."
        if event.run_id and event.kind in ("call", "encounter"):
            text += " Until you end its call or fight, that goes on, and its players see it."
        write.say(to_gms(text))
        return project_event(write.viewer, write.log("redaction"))


def _with_all_that_tells_of(event: Event) -> list[Event]:
    """A card's button names its newest event, which may be only the Luck or the undo."""
    while event.undoes:
        event = event.undoes
    reached: dict[UUID, Event] = {}
    ids = {event.id, *(each for find in registry.origins for each in find(event))}
    while ids := ids - reached.keys():
        fresh = Event.objects.in_bulk(ids)
        reached |= fresh
        ids = set(Event.objects.filter(undoes__in=fresh).values_list("id", flat=True))
        ids.update(each for find in registry.sequels for each in find(list(fresh.values())))
    return sorted(reached.values(), key=lambda each: each.number)
