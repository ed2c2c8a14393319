"""Playing an exchange, and playing it again when an answer, Luck or the GM changes it.

There is one way to do both: take back what it did, then run it from the top with the dice and the
decisions that it holds. Only its own effects are reversed, because sheets get edited meanwhile."""

from rules.dice.rolls import Term
from rules.systems.storyteller.fight.draft import FightDraft
from rules.systems.storyteller.fight.effects import shares, spells, wounds
from rules.systems.storyteller.fight.resolution import Resolution, Stop
from rules.systems.storyteller.fight.state import Ask, Exchange, Guard
from rules.systems.storyteller.gear import Weapon
from rules.systems.storyteller.rolls.pools import (
    damage_pool,
)
from rules.values.card_parts import read_part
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
        unfold(resolution)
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


TAKE_IT = Guard(way="take")
HELPLESS = "can't defend"


def unfold(resolution: Resolution) -> None:
    exchange = resolution.exchange
    if exchange.weapon and exchange.target:
        _attack(resolution, exchange.weapon, exchange.target)
    elif exchange.casting:
        spells.unfold(resolution, exchange.casting)
    else:
        resolution.say(
            f"{resolution.draft.name(exchange.actor)} acts · {resolution.when}", exchange.actor
        )
        resolution.roll("other", exchange.label, exchange.pool, difficulty=exchange.difficulty)
        resolution.if_botched(exchange.actor)


def _attack(resolution: Resolution, weapon: Weapon, target: str) -> None:
    draft, exchange, actor = resolution.draft, resolution.exchange, resolution.exchange.actor
    heading = f"{draft.name(actor)} attacks {draft.name(target)}"
    when = "" if read_part(exchange.card) else f" · {resolution.when}"
    resolution.say(f"{heading} · {weapon.name}{when}", actor, naming=(target,))
    if exchange.unseen and not draft.cast[actor].hidden:
        resolution.say(f"{draft.name(actor)} attacks something unseen", actor)
    hits = resolution.roll("attack", exchange.label, exchange.pool, difficulty=exchange.difficulty)
    if not hits:
        resolution.if_botched(actor, "A miss")
        return
    if exchange.unseen and draft.cast[actor].hidden:
        resolution.say(f"An unseen attack comes at {draft.name(target)}", target)
    guard, stopped = _guard(resolution, weapon, target), 0
    if guard.way != "take":
        _pay_for(resolution, guard, target)
        stopped = resolution.roll("defence", guard.way.title(), guard.pool)
        if stopped >= hits:
            verb = "dodges" if guard.way == "dodge" else "parries"
            resolution.say(f"{draft.name(target)} {verb}", target, tone="good")
            return
        resolution.if_botched(target)
    elif guard.remark:
        resolution.say(f"{draft.name(target)} {guard.remark}", target, vague="")
    carried = hits - 1 - stopped if resolution.house_of("damage").carry_over == "on" else 0
    earned = (Term(label="Carried over", dice=carried, rule="damage"),) if carried else ()
    damage = resolution.roll("damage", "Damage", damage_pool(draft.sheet(actor), weapon), earned)
    wounds.harm(resolution, target, damage)


def _guard(resolution: Resolution, weapon: Weapon, target: str) -> Guard:
    if resolution.exchange.guard:
        return resolution.exchange.guard
    draft = resolution.draft
    guards = draft.guards(target, weapon)
    order = draft.orders(target).defence
    # A standing order never gives up a spell. An NPC without one waits for the GM's real dice.
    asked = order == "ask" and (guards or draft.guards(target, weapon, by_spell=True))
    by_hand = draft.fighters[target].real_dice and draft.sheet(target).orders.defence is None
    if asked or (guards and by_hand):
        raise Stop(Ask(kind="defence", character=target, step="defence"))
    guard = guards[0] if guards and order == "always" else TAKE_IT
    if not guards and order != "never":
        guard = guard.but(remark=f"{HELPLESS}: {_helplessness(resolution, target)}")
    resolution.note(guard=guard)
    return guard


def _helplessness(resolution: Resolution, target: str) -> str:
    sheet, fighter = resolution.draft.sheet(target), resolution.draft.fighters[target]
    if sheet.down:
        return "already down"
    if resolution.draft.surprised(target):
        return "surprised"
    if sheet.pinned:
        return "armour takes Dexterity below 0"
    if fighter.casting:
        return "casting a spell"
    return "no die left" if fighter.unspent else "no action left"


def _pay_for(resolution: Resolution, guard: Guard, target: str) -> None:
    fighter = resolution.draft.fighters[target]
    if guard.costs == "action" and fighter.unspent:
        resolution.effects.append(resolution.draft.spend_action(target))
    elif guard.costs == "spell":
        wounds.lose_spell(resolution, target, "gives up")
