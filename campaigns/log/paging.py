"""A card grows over several events, and a page of the log may hold only its later ones."""

from dataclasses import replace
from uuid import UUID

from campaigns.access.viewers import Viewer
from campaigns.log.cards import Card, cards_of, whole_of
from campaigns.log.reading import EventView, project_events, readable
from rules.values.card_parts import TOKEN

MOST_HELD_OVER = 8


def page_of_cards(
    viewer: Viewer, events: list[EventView], older: UUID | None
) -> tuple[list[Card], UUID | None]:
    """With the cursor of the next page."""
    events, older = _ending_on_a_whole_card(events, older)
    return _with_headings(viewer, events, cards_of(events)), older


def _ending_on_a_whole_card(
    events: list[EventView], older: UUID | None
) -> tuple[list[EventView], UUID | None]:
    """Its oldest card may have begun earlier, so the next page gets it."""
    on = [{whole_of(line.card)[0] for line in event.lines if line.card} for event in events]
    if older and on and on[-1]:
        for kept in range(len(events) - 1, max(0, len(events) - 1 - MOST_HELD_OVER), -1):
            if set().union(*on[:kept]).isdisjoint(set().union(*on[kept:])):
                return events[:kept], events[kept - 1].id
    return events, older


def _with_headings(viewer: Viewer, events: list[EventView], cards: list[Card]) -> list[Card]:
    """A call that began before the page, or before the fight, still says what it is for."""
    whole = {key for event in events for key in (event.id.hex, *event.redraws)}
    begun_earlier = {
        card.key
        for card in cards
        if card.event.kind in ("call", "encounter", "judge") and not card.parts
        if card.key not in whole and TOKEN.fullmatch(card.key)
    }
    if not begun_earlier:
        return cards
    firsts = readable(viewer).filter(id__in=begun_earlier, undone=False, redacted=False)
    headings = {
        line.card: line
        for event in project_events(viewer, list(firsts))
        for line in reversed(event.lines)
        if line.card == event.id.hex and not line.attached
    }
    return [
        replace(card, lines=(headings[card.key], *card.lines)) if card.key in headings else card
        for card in cards
    ]
