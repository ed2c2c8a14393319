"""Playing an exchange, and playing it again when an answer, Luck or the GM changes it.

There is one way to do both: take back what it did, then run it from the top with the dice and the
decisions that it holds. Only its own effects are reversed, because sheets get edited meanwhile.
"""

from rules.systems.storyteller.fight.blows import unfold
from rules.systems.storyteller.fight.draft import Bout
from rules.systems.storyteller.fight.resolution import Card, Stop
from rules.systems.storyteller.fight.state import Exchange


def begin(bout: Bout, exchange: Exchange) -> None:
    card, asks = Card(bout, exchange), None
    try:
        unfold(card)
    except Stop as stop:
        asks = stop.ask
    told, thrown = exchange.told, card.exchange.thrown
    if told and any(thrown[step] != exchange.thrown[step] for step in exchange.counted):
        # A standing order that was changed during the wait has spent Luck on a roll in the log.
        bout.redrawn.append(exchange.card)
        told = 0
    bout.lines += card.lines[told:]
    card.note(
        asks=asks, counted=tuple(card.counted), effects=tuple(card.effects), told=len(card.lines)
    )
    bout.record(exchanges=(*bout.fight.exchanges, card.exchange))


def resume(bout: Bout, exchange: Exchange) -> None:
    """Go on with the waiting exchange, which now holds its answer."""
    take_back(bout, exchange.card)
    begin(bout, exchange)


def recompute(bout: Bout, exchange: Exchange) -> None:
    """Rewrite an exchange's card, and return the ladder to the moment at which it was played."""
    take_back(bout, exchange.card)
    bout.record(turn=exchange.turn, tick=exchange.tick)
    bout.redrawn.append(exchange.card)
    begin(bout, exchange.but(told=0))


def take_back(bout: Bout, card: str) -> None:
    """Reverse an exchange and all that followed it."""
    standing = list(bout.fight.exchanges)
    while True:
        exchange = standing.pop()
        for effect in reversed(exchange.effects):
            bout.apply(effect, -1)
        if exchange.card == card:
            break
        # Only spells follow an exchange without a move, and they go back to being cast.
        bout.mark(exchange.actor, casting=exchange.casting)
        bout.record(shelved=(*bout.fight.shelved, exchange.but(told=0)))
        bout.redrawn.append(exchange.card)
    bout.record(exchanges=tuple(standing))
