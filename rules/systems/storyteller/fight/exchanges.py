"""Playing an exchange, and playing it again when an answer, Luck or the GM changes it.

There is one way to do both: take back what it did, then run it from the top with the dice and the
decisions that it holds. Only its own effects are reversed, because sheets get edited meanwhile."""

from rules.systems.storyteller.fight.draft import FightDraft
from rules.systems.storyteller.fight.effects import attacks, shares, spells
from rules.systems.storyteller.fight.resolution import Resolution, Stop
from rules.systems.storyteller.fight.state import Exchange
from rules.visibility import Permissions


def begin(draft: FightDraft, exchange: Exchange) -> None:
    _play(draft, exchange)
    play_shares(draft)


def begin_again(draft: FightDraft, shelved: Exchange) -> None:
    """Play one that was taken back, on the card that it had."""
    if shelved.card not in draft.redrawn:
        draft.redrawn.append(shelved.card)
    begin(draft, shelved)


def play_shares(draft: FightDraft) -> None:
    """Take a spell on several to each of its targets, until one of them has to be asked."""
    while not draft.pending and (share := shares.take_next(draft)):
        _play(draft, share)


def _play(draft: FightDraft, exchange: Exchange) -> None:
    target = exchange.target
    hidden = [draft.cast[each].hidden for each in (exchange.actor, target) if target and each]
    as_now = exchange
    if sum(hidden) != exchange.unseen + 2 * exchange.both_hidden:
        as_now = exchange.but(unseen=sum(hidden) == 1, both_hidden=sum(hidden) == 2)
    before = draft.sheet(target).wounds if target else 0
    as_now = shares.placed(draft, as_now)
    resolution, asks = Resolution(draft, as_now), None
    try:
        _unfold(resolution)
    except Stop as stop:
        asks = stop.ask
    wounded = {}
    if target and exchange.can_wound and not exchange.wounds_stand:
        changed = None if asks else (before, draft.sheet(target).wounds)
        wounded = {"target_wounds": changed, "wounds_set": False}
    told, thrown = exchange.told, resolution.exchange.thrown
    # During the wait somebody may have come into sight, or a new standing order have spent Luck.
    if told and (
        as_now != exchange
        or any(thrown[step] != exchange.thrown[step] for step in exchange.counted)
    ):
        draft.redrawn.append(as_now.drawn_on)
        told = 0
    draft.lines += resolution.lines[told:]
    resolution.note(
        asks=asks,
        counted=tuple(resolution.counted),
        effects=tuple(resolution.effects),
        told=len(resolution.lines),
        **wounded,
    )
    draft.record(exchanges=(*draft.fight.exchanges, resolution.exchange))


def resume(draft: FightDraft, exchange: Exchange) -> None:
    """Go on with the waiting exchange, which now holds its answer."""
    if shares.drawn_under(draft, exchange):
        recompute(draft, exchange)
        return
    take_back(draft, exchange)
    begin(draft, exchange)


def recompute(draft: FightDraft, exchange: Exchange) -> None:
    """Rewrite an exchange's card."""
    if spell := shares.drawn_under(draft, exchange):
        changed = (exchange if e.card == exchange.card else e for e in draft.fight.exchanges)
        draft.record(exchanges=tuple(changed))
        exchange = spell
    take_back(draft, exchange)
    draft.redrawn.append(exchange.card)
    begin(draft, exchange.but(told=0))


def take_back(draft: FightDraft, first: Exchange) -> None:
    """Reverse an exchange and all that followed it, back to the moment at which it was played."""
    draft.return_to(first)
    standing = list(draft.fight.exchanges)
    while True:
        exchange = standing.pop()
        for effect in reversed(exchange.effects):
            draft.apply(effect, -1)
        if exchange.card == first.card:
            break
        # Only a group's attacks and spells follow without a move. Spells go back to being cast.
        if exchange.casting and not exchange.share:
            draft.mark(exchange.actor, casting=exchange.casting)
        draft.record(shelved=(exchange.but(told=0), *draft.fight.shelved))
        if exchange.drawn_on == exchange.card:
            draft.redrawn.append(exchange.card)
    draft.record(exchanges=tuple(standing))


def retract(draft: FightDraft) -> None:
    """Whoever read a card that now has nothing for them is told so, or they would keep the old."""
    for old in draft.game.state.exchanges:
        card = old.drawn_on
        if card not in draft.redrawn or not draft.intact(old):
            continue
        lines = [line for line in draft.lines if line.card == card]
        what = "attack" if old.weapon else "spell"
        if not lines:
            text = f"{draft.name(old.actor)}'s {what} is taken back"
            draft.say(text, old.actor, card=card, naming=(old.target,) if old.share else ())
        if not (old.target and old.connected and draft.cast[old.actor].hidden):
            continue
        target = draft.cast[old.target]
        victim = Permissions(plays=frozenset(() if target.npc else (target.id,)))
        if victim.sees(target) and not any(
            all(victim.sees(draft.cast[each]) for each in (line.about, *line.naming) if each)
            for line in lines
        ):
            text = f"The unseen {what} does not touch {target.name} after all"
            draft.say(text, target.id, card=card, tone="good")


def _unfold(resolution: Resolution) -> None:
    exchange = resolution.exchange
    if exchange.weapon and exchange.target:
        attacks.unfold(resolution, exchange.weapon, exchange.target)
    elif exchange.casting:
        spells.unfold(resolution, exchange.casting)
    else:
        resolution.say(
            f"{resolution.draft.name(exchange.actor)} acts · {resolution.when}", exchange.actor
        )
        resolution.roll("other", exchange.label, exchange.pool, difficulty=exchange.difficulty)
        resolution.if_botched(exchange.actor)
