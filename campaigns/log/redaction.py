"""Taking an entry out of the players' sight, with all that tells of it."""

from collections.abc import Iterable, Sequence
from uuid import UUID

from django.utils.text import Truncator

from accounts.models import User
from campaigns import registry
from campaigns.access.viewers import campaign_of, found
from campaigns.log.cards import whole_of
from campaigns.log.pins import with_its_cards
from campaigns.log.reading import (
    EventView,
    lines_now,
    original_of,
    project_event,
    readable,
    redactions_of,
)
from campaigns.log.writing import CampaignWrite, campaign_write
from campaigns.models import Event, Tracked
from rules.values.card_parts import begun_by
from rules.values.refusals import NotNow
from rules.visibility import to_gms
from web.markdown.rendering import as_words


def redact(user: User, event_id: UUID, card: str = "") -> EventView:
    """Only GMs see it from now on, with the rest of that card. What it did still stands."""
    with campaign_write(user, campaign_of(Event, event_id)) as write:
        event = found(readable(write.viewer).filter(id=event_id).first())
        write.viewer.require_gm("redact")
        if event.redacted:
            raise NotNow("That is already redacted.")
        telling = [each for each in _with_all_that_tells_of(_on(card, event)) if not each.redacted]
        for each in telling:
            write.change(each, redacted=True)
        what = "an entry" if len(telling) == 1 else f"{len(telling)} entries that belong together"
        beginning = Truncator(as_words(project_event(write.viewer, telling[0]).lines[0].in_words()))
        text = f"Redacted {what}, which only GMs now see: “{beginning.chars(80)}”"
        if event.kind in ("call", "encounter") and not event.undone:
            text += (
                " What it did stands. A move that adds to its card is hidden too, with all that it"
                " sets off. Players still see what is asked of them, and a fight's state."
            )
        elif event.kind in registry.pop_ups:
            text += " What was shown can still be opened, until you undo the showing."
        write.say(to_gms(text))
        return project_event(write.viewer, write.log("redaction"))


def after_undo(write: CampaignWrite, rows: Sequence[Tracked]) -> None:
    """The moves that were made on a card while it was redacted come back with it."""
    shown = [row for row in rows if isinstance(row, Event) and not row.redacted]
    if not shown:
        return
    runs = {each.run_id for each in shown} - {None}
    later = list(Event.objects.filter(run_id__in=runs, redacted=True).order_by("number"))
    back, hidden = {each.id for each in shown}, {each.id for each in later}
    held = set()
    for event, lines in zip(later, lines_now(later), strict=True):
        firsts = {begun_by(line.card) for line in lines} - {event.id}
        if firsts & hidden:  # It adds to another card too, which is still redacted.
            held.add(event.id)
        elif firsts & back and not redactions_of([event.id]):
            back.add(event.id)
            hidden.remove(event.id)
            shown.append(event)
    for event in _with_all_that_tells_of(shown):
        if event.redacted and event.id not in held and not redactions_of([event.id]):
            write.change(event, redacted=False)


def redacted_among(write: CampaignWrite, cards: Iterable[str]) -> set[str]:
    """Those whose beginning is redacted. A card that this write begins costs no query."""
    firsts = {card: first for card in cards if (first := begun_by(card)) not in (None, write.id)}
    events = Event.objects.filter(id__in=firsts.values(), redacted=True)
    redacted = set(events.values_list("id", flat=True)) if firsts else set()
    return {card for card, first in firsts.items() if first in redacted}


def _on(card: str, event: Event) -> list[Event]:
    """A card's button names only its newest event."""
    whole = whole_of(card)[0]
    near = with_its_cards(event, [whole])
    return [
        each
        for each, lines in zip(near, lines_now(near), strict=True)
        if each is event or any(whole_of(line.card)[0] == whole for line in lines)
    ]


def _with_all_that_tells_of(events: Sequence[Event]) -> list[Event]:
    """One may be only the Luck or the undo."""
    reached: dict[UUID, Event] = {}
    ids: set[UUID] = set()
    for event in map(original_of, events):
        ids |= {event.id, *(each for find in registry.origins for each in find(event))}
    while ids := ids - reached.keys():
        fresh = Event.objects.in_bulk(ids)
        reached |= fresh
        ids = set(Event.objects.filter(undoes__in=fresh).values_list("id", flat=True))
        ids.update(each for find in registry.sequels for each in find(list(fresh.values())))
    return sorted(reached.values(), key=lambda each: each.number)
