"""The log as a page lays it out: under each evening's heading, with the routine folded away."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from datetime import date
from itertools import groupby
from typing import ClassVar

from django.utils import timezone

from campaigns.log.cards import Card
from campaigns.log.evenings import ends_an_evening, on_different_evenings
from campaigns.log.kinds import BOOKKEEPING

LONGEST_SUMMARY = 200


@dataclass(frozen=True)
class Fold:
    """Cards that follow one another, as one line that opens."""

    shape: ClassVar = "fold"
    id: str
    label: str
    summary: str
    cards: tuple[Card, ...]
    gm_only: bool


@dataclass(frozen=True)
class Heading:
    shape: ClassVar = "heading"
    day: date
    ended: bool
    later: bool
    """Another evening of that day comes before it."""


def with_folds(cards: Sequence[Card], newest: Card | None = None) -> list[Card | Fold]:
    """The newest move stays open, as it is news, and the likeliest to be undone."""
    if not cards:
        return []
    news = (newest or cards[0]).event.id
    rows: list[Card | Fold] = []
    for fold, run in groupby(cards, lambda card: None if card.event.id == news else _fold_of(card)):
        alike = tuple(run)
        rows += [fold(alike)] if fold else alike
    return rows


def _fold_of(card: Card) -> Callable[[tuple[Card, ...]], Fold] | None:
    if card.pinned:
        return None
    if card.event.kind in BOOKKEEPING:
        return _bookkeeping
    shown = [line.attached for line in card.lines if line.attached]
    routine = shown and all(each.in_brief for each in shown) and not card.event.undone
    return _initiative if routine else None


def _bookkeeping(cards: tuple[Card, ...]) -> Fold:
    count = sum(len(card.lines) for card in cards)
    told = " · ".join(line.text for card in cards for line in card.told)
    return _fold(cards, f"{count} changes" if count > 1 else "", told)


def _initiative(cards: tuple[Card, ...]) -> Fold:
    heading = next((card.lines[0] for card in cards if not card.lines[0].attached), None)
    # By roll, as Luck shows one again.
    told = {
        line.attached.id: f"{line.text}: {line.attached.in_brief}"
        for card in reversed(cards)
        for line in card.lines
        if line.attached
    }
    return _fold(cards, heading.text if heading else "", " · ".join(told.values()))


def _fold(cards: tuple[Card, ...], label: str, summary: str) -> Fold:
    gm_only = all(line.gm_only for card in cards for line in card.lines)
    # Named for its oldest card, so that it stays open on a page as it grows.
    return Fold(cards[-1].id, label, summary[:LONGEST_SUMMARY], cards, gm_only)


def by_evening(cards: Sequence[Card], *, folded: bool = True) -> list[Card | Fold | Heading]:
    """Only these cards decide where an evening ends, so the headings tell no more than they do."""
    evenings: list[list[Card]] = []
    for card in cards:
        later = evenings[-1][-1].event if evenings else None
        # One event may make several cards.
        if not later or (later.id != card.event.id and on_different_evenings(card.event, later)):
            evenings.append([])
        evenings[-1].append(card)
    days = [timezone.localdate(evening[-1].event.at) for evening in evenings]
    rows: list[Card | Fold | Heading] = []
    for place, (evening, day) in enumerate(zip(evenings, days, strict=True)):
        rows.append(Heading(day, ends_an_evening(evening[0].event), day in days[place + 1 :]))
        rows += with_folds(evening, cards[0]) if folded else evening
    return rows
