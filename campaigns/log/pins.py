"""Pinning a card, to find it again and to have it in the recap. A pin shows it to nobody new."""

from collections.abc import Collection, Sequence
from functools import reduce
from operator import or_
from uuid import UUID

from django.db.models import Q
from pydantic import Field

from accounts.models import User
from campaigns.access.viewers import Viewer, campaign_of, found
from campaigns.log.cards import Card, cards_of
from campaigns.log.kinds import PIN
from campaigns.log.reading import EventView, lines_now, project_event, project_events, readable
from campaigns.log.writing import campaign_write
from campaigns.models import Event, Undoer
from rules.values.model import Label, Model
from rules.values.refusals import BadInput
from rules.visibility import telling_of

REACH = 500
"""How many events apart two on one card are looked for."""


class Pinning(Model):
    card: Label | None = Field(
        None, description="For pages, which may draw one event as several cards. Else all of them."
    )


def set_pin(user: User, event_id: UUID, asked: Pinning, *, pinned: bool) -> EventView:
    """Each is the other's undo, and neither does anything a second time."""
    with campaign_write(user, campaign_of(Event, event_id)) as write:
        viewer = write.viewer
        event = found(readable(viewer).filter(id=event_id).first())
        seen = project_event(viewer, event)
        viewer.require_player("pin a card")
        cards = {line.card for line in seen.lines if asked.card in (None, line.card)}
        if not cards or event.kind == PIN:
            raise BadInput("That entry has no such card to pin.", field="card")
        rows, concerned = with_its_cards(event, cards), []
        for row, lines in zip(rows, lines_now(rows), strict=True):
            its = lines if row.undoes_id else [line for line in lines if line.card in cards]
            keys = cards if row is event else {line.card for line in its} - {""}
            before = set(row.pins or ())
            after = before | keys if pinned else before - keys
            if after != before:
                row.pins = sorted(after) or None
                row.save(update_fields=["pins"])
                concerned.append([] if row.redacted else [x for x in its if row is event or x.card])
        if concerned:
            # It quotes nothing, so nothing is left over if the card is redacted.
            news = "Pinned a card." if pinned else "Unpinned a card."
            write.say(telling_of([line for each in concerned for line in each], news))
            write.log(PIN, undoer=Undoer.NOBODY)
        return project_event(viewer, event)


def with_its_cards(event: Event, cards: Collection[str]) -> list[Event]:
    """People may each see another part of a card. What is undone or redacted stands apart."""
    named = [card for card in cards if card]
    if not named or event.undone or event.redacted:
        return [event]
    others = Event.objects.filter(
        reduce(or_, (_on_card(event.number, card) for card in named)),
        campaign=event.campaign_id,
        undone=False,
        redacted=False,
    )
    return [event, *others.exclude(id=event.id)]


def _on_card(near: int, card: str) -> Q:
    """It narrows the search. The lines themselves decide."""
    around = (max(0, near - REACH), near + REACH)
    return Q(number__range=around, undoes=None, lines__icontains=card)


def pinned_cards(viewer: Viewer, pinned: Sequence[UUID]) -> list[Card]:
    """The cards that are pinned on these events, as they stand now, the newest first."""
    events = readable(viewer)
    pins = events.filter(id__in=pinned).values_list("number", "pins")
    near = {card: number for number, cards in pins for card in cards or () if card}
    wanted = reduce(or_, (_on_card(n, card) for card, n in near.items()), Q(id__in=pinned))
    cards = cards_of(project_events(viewer, list(events.filter(wanted))))
    return [card for card in cards if card.pinned]
