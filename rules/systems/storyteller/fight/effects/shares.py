"""A spell on several. One exchange rolls it, and one more for each target plays out their share.

The shares are drawn on the spell's card, and wait on the shelf until their turn comes."""

from collections.abc import Sequence

from rules.systems.storyteller.fight.draft import FightDraft
from rules.systems.storyteller.fight.reader import FightReader
from rules.systems.storyteller.fight.state import Casting, Exchange, Share, Step
from rules.values.refusals import BadInput


def shares_among(exchanges: Sequence[Exchange], spell_card: str) -> list[Exchange]:
    return [each for each in exchanges if each.share and each.first_card == spell_card]


def line_up(draft: FightDraft, spell: Exchange, casting: Casting) -> list[Exchange]:
    """Its shares: those that it had, with their dice, or else new ones. The hidden come last."""
    if known := shares_among(draft.fight.shelved, spell.card):
        return known
    present = (each for each in casting.targets if each in draft.fighters)
    return [
        Exchange(
            card=f"{spell.card}:{place}",
            turn=spell.turn,
            tick=spell.tick,
            actor=spell.actor,
            target=target,
            label=spell.label,
            pool=(),
            difficulty=spell.difficulty,
            casting=casting.but(target=target, others=(), willpower=False, ticked=()),
            kind=spell.kind,
            hazard=spell.hazard,
            share=Share(spell_card=spell.card, apart=draft.cast[target].hidden),
        )
        for place, target in enumerate(sorted(present, key=lambda each: draft.cast[each].hidden))
    ]


def hand_out(draft: FightDraft, shares: Sequence[Exchange], successes: int, rolled: int) -> None:
    ready = [
        each.but(share=each.share.but(successes=successes, rolled=rolled))
        for each in shares
        if each.share
    ]
    cards = {each.card for each in ready}
    draft.record(shelved=(*ready, *(e for e in draft.fight.shelved if e.card not in cards)))


def take_next(draft: FightDraft) -> Exchange | None:
    """Off the shelf, unless its spell lies there too."""
    shelved = draft.fight.shelved
    cards = {each.card for each in shelved}
    for each in shelved:
        if each.share and each.first_card not in cards and draft.intact(each):
            draft.unshelve(each)
            return each
    return None


def drawn_under(reader: FightReader, exchange: Exchange) -> Exchange | None:
    """The spell on whose card this share is drawn, while that card is open."""
    if exchange.drawn_on == exchange.card:
        return None
    return next((each for each in reader.fight.exchanges if each.card == exchange.drawn_on), None)


def placed(reader: FightReader, exchange: Exchange) -> Exchange:
    """A share whose spell's card has closed, because somebody left, goes on by itself."""
    if exchange.share and not drawn_under(reader, exchange):
        return exchange.but(share=exchange.share.but(apart=True))
    return exchange


def is_ruled(reader: FightReader, exchange: Exchange) -> bool:
    """Whether the wounds that follow from it have all been ruled, or set by hand."""
    own = shares_among(reader.fight.exchanges, exchange.card) or [exchange]
    return all(each.ruled_wounds is not None or reader.wounds_were_set(each) for each in own)


def meant(reader: FightReader, newest: Exchange, step: Step | None) -> Exchange:
    """Which part of a spell on several a ruling that names no card is for."""
    if not newest.share:
        return newest
    parts = [each for each in reader.fight.exchanges if each.first_card == newest.first_card]
    fitting = [each for each in parts if (step in each.counted if step else each.share)]
    if len(fitting) != 1:
        raise BadInput("That went to several targets. Say whose card to rule on.", field="card")
    return fitting[0]


def check_new_target(reader: FightReader, exchange: Exchange, target: str) -> None:
    if exchange.on_several:
        raise BadInput("That went to several targets. Say whose card to correct.", field="card")
    others = shares_among((*reader.fight.exchanges, *reader.fight.shelved), exchange.first_card)
    if any(each.target == target and each.card != exchange.card for each in others):
        raise BadInput(f"{reader.name(target)} is already among its targets.", field="target")
