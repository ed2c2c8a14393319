"""Events gathered into the cards that a page draws."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import ClassVar
from uuid import UUID

from campaigns.log.kinds import PIN
from campaigns.log.reading import EventView, ShownLine
from rules.procedures.effects import EFFECT_CARD, TakeBack
from rules.values.card_parts import read_part


@dataclass(frozen=True)
class CardPart:
    """One of several moves that were made with one press."""

    id: str
    lines: tuple[ShownLine, ...]

    @property
    def outcome(self) -> ShownLine | None:
        """Its last line, unless it has stopped at a roll."""
        return self.lines[-1] if self.lines[1:] and not self.lines[-1].attached else None

    @property
    def amendable(self) -> bool:
        return any(getattr(line.attached, "amendments", ()) for line in self.lines)


@dataclass(frozen=True)
class Card:
    shape: ClassVar = "card"
    id: str
    lines: tuple[ShownLine, ...]
    event: EventView
    """The newest event on it, which is the one that its Undo takes back."""
    undo_title: str = ""
    """What its Undo takes back, which may be less than the card shows."""
    actor: str | None = None
    """Who made its newest move. A reveal is none, and leaves the roller's name."""
    revealed_by: str = ""
    key: str = ""
    """What its lines call it, which a pin names."""
    pinned: bool = False
    parts: tuple[CardPart, ...] = ()
    """If it has any, they share out its lines."""
    redaction: UUID | None = None

    @property
    def told(self) -> tuple[ShownLine, ...]:
        """Its lines as they are drawn. Edits of a sheet run on, after one mention of its name."""
        if self.event.kind != "sheet":
            return self.lines
        told: list[ShownLine] = []
        for line in self.lines:
            name, colon, edit = line.text.partition(": ")
            last = told[-1] if told and colon and not line.attached else None
            if (
                last
                and last.text.startswith(name + colon)
                and replace(line, text=last.text) == last
            ):
                told[-1] = replace(last, text=f"{last.text}; {edit}")
            else:
                told.append(line)
        return tuple(told)

    @property
    def standing_effect(self) -> bool:
        """A spell or harm outside a fight, which a GM can still overrule."""
        gone = self.event.undone or self.event.undoes or self.event.title == TakeBack.title
        return self.key.startswith(EFFECT_CARD) and not gone


def cards_of(events: Sequence[EventView], *, gathered: bool = True) -> list[Card]:
    """Both are newest first. What is undone or redacted stands apart from the card it was on."""
    cards: dict[str, Card] = {}
    struck: dict[str, str] = {}
    # A pin shows on its card, and needs none of its own.
    for event in (each for each in reversed(events) if each.kind != PIN):
        apart = event.undone or event.redacted or not gathered
        parts: dict[str, list[ShownLine]] = {}
        for line in _struck_lines(event) if event.undone else event.lines:
            parts.setdefault(line.card, []).append(line)
        for place, (card, lines) in enumerate(parts.items()):
            key = card or f"{event.id}-{place}"
            if card and gathered and event.redacted and not event.undone:
                key = f"redacted-{card}"
            elif card and apart:
                key = f"{_struck_with(struck, event, card) if gathered else event.id}-{card}"
            elif card:
                struck.pop(whole_of(card)[0], None)
            earlier = cards.pop(key, None)
            kept = earlier.lines if earlier and card not in event.redraws else ()
            if _undone_move(event) and not earlier and lines[0].attached and card in cards:
                # Dice that were taken back from a card that stands still say what they were for.
                kept = tuple(line for line in cards[card].lines[:1] if not line.attached)
            # Among several edits of one sheet, only its own words tell one from the rest.
            alike = earlier and earlier.event.title == event.title and not lines[0].attached
            title = "; ".join(line.text for line in lines) if alike else event.title
            pinned = card in event.pins or bool(earlier and earlier.pinned)
            actor, revealer = _signed(earlier, event, own=not place or bool(read_part(card)))
            grown = Card(key, _grown(kept, lines), event, title, actor, revealer, card, pinned)
            if redaction := event.redaction or (earlier and earlier.redaction):
                grown = replace(grown, redaction=redaction)
            cards[key] = grown
    return _with_parts_joined(list(reversed(cards.values())))


def _struck_lines(event: EventView) -> list[ShownLine]:
    """Undone Luck must not strike through a roll that still stands, nor the card that it retold."""
    retold = any(line.attached and not line.attached.undone for line in event.lines)
    return [
        line
        for line in event.lines
        if (line.attached.undone if line.attached else not (retold and line.card in event.redraws))
    ]


def _undone_move(event: EventView) -> bool:
    return event.undone and event.kind == "encounter" and not event.redacted


def _struck_with(struck: dict[str, str], event: EventView, card: str) -> str:
    """The first of the undone moves that follow one another on a card, which stay together."""
    own = str(event.id)
    return struck.setdefault(whole_of(card)[0], own) if _undone_move(event) else own


def whole_of(key: str) -> tuple[str, int]:
    return read_part(key) or (key, 0)


def _with_parts_joined(cards: list[Card]) -> list[Card]:
    wholes: dict[str, list[tuple[int, Card]]] = {}
    for card in cards:
        whole, number = whole_of(card.id)
        wholes.setdefault(whole, []).append((number, card))
    return [
        each[0][1] if whole == each[0][1].id else _joined(whole, each)
        for whole, each in wholes.items()
    ]


def _joined(key: str, numbered: list[tuple[int, Card]]) -> Card:
    """The newest part, or else the one that is pinned, stands for the whole."""
    lead = next((card for _, card in numbered if card.pinned), numbered[0][1])
    in_order = [card for _, card in sorted(numbered, key=lambda each: each[0])]
    lines = tuple(line for card in in_order for line in card.lines)
    parts = tuple(CardPart(card.id, card.lines) for card in in_order)
    redaction = next(filter(None, (card.redaction for card in in_order)), None)
    return replace(lead, id=key, lines=lines, parts=parts, redaction=redaction)


def _signed(earlier: Card | None, event: EventView, *, own: bool) -> tuple[str | None, str]:
    """A card's `actor` and `revealed_by`, once this event is on it.

    A fight's move signs only its `own` card, and not a spell that comes off as the ticks run on.
    """
    actor, revealer = (earlier.actor, earlier.revealed_by) if earlier else (None, "")
    if event.kind == "reveal":
        return actor, event.actor or "a GM"
    return event.actor if own or event.kind != "encounter" else actor, revealer


def _grown(kept: tuple[ShownLine, ...], lines: list[ShownLine]) -> tuple[ShownLine, ...]:
    """A roll that is judged again keeps its place, and a line isn't said twice in a row."""
    grown = list(kept)
    for line in lines:
        shown = line.attached and any(each.attached == line.attached for each in grown)
        # A value that changes the same way twice was changed back in between.
        repeated = grown[-1:] == [line] and "→" not in line.text
        if not (shown or repeated):
            grown.append(line)
    return tuple(grown)
