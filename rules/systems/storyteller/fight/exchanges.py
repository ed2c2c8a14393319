"""Playing an exchange, and playing it again when an answer, Luck or the GM changes it.

There is one way to do both: take back what it did, then run it from the top with the dice and the
decisions that it holds. Only its own effects are reversed, because sheets get edited meanwhile."""

from rules.dice.rolls import Term
from rules.systems.storyteller.fight.draft import Bout
from rules.systems.storyteller.fight.reader import tick_name
from rules.systems.storyteller.fight.resolution import Card, Stop
from rules.systems.storyteller.fight.state import LAST_PHASE, Ask, Effect, Exchange, Guard, Pool
from rules.systems.storyteller.gear import Spell, Weapon
from rules.systems.storyteller.rolls.pools import (
    RESISTANCE_DIFFICULTY,
    damage_pool,
    resistance_pool,
    soak_pool,
)
from rules.values.words import counted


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


TAKE_IT = Guard(way="take")
BOTCH = "A botch: the GM says what goes wrong"


def unfold(card: Card) -> None:
    exchange = card.exchange
    if exchange.weapon and exchange.target:
        _attack(card, exchange.weapon, exchange.target)
    elif exchange.casting:
        _spell(card, exchange.casting.spell, exchange.target)
    else:
        card.say(f"{card.bout.name(exchange.actor)} acts · {_when(card)}", exchange.actor)
        card.roll("other", exchange.label, exchange.pool, difficulty=exchange.difficulty)
        _if_botched(card, exchange.actor)


def _if_botched(card: Card, roller: str, otherwise: str = "") -> None:
    if card.botched:
        card.say(BOTCH, roller, tone="bad")
    elif otherwise:
        card.say(otherwise, roller)


def _when(card: Card) -> str:
    return "stepping in" if card.exchange.held else tick_name(card.exchange.tick)


def _attack(card: Card, weapon: Weapon, target: str) -> None:
    bout, exchange, actor = card.bout, card.exchange, card.exchange.actor
    heading = f"{bout.name(actor)} attacks {bout.name(target)}"
    card.say(f"{heading} · {weapon.name} · {_when(card)}", actor, naming=(target,))
    if exchange.unseen and not bout.cast[actor].hidden:
        card.say(f"{bout.name(actor)} attacks something unseen", actor)
    hits = card.roll("attack", exchange.label, exchange.pool, difficulty=exchange.difficulty)
    if not hits:
        _if_botched(card, actor, "A miss")
        return
    if exchange.unseen and bout.cast[actor].hidden:
        card.say(f"An unseen attack comes at {bout.name(target)}", target)
    guard, stopped = _guard(card, weapon, target), 0
    if guard.way != "take":
        _pay_for(card, guard, target)
        stopped = card.roll("defence", guard.way.title(), guard.pool)
        if stopped >= hits:
            verb = "dodges" if guard.way == "dodge" else "parries"
            card.say(f"{bout.name(target)} {verb}", target, tone="good")
            return
        _if_botched(card, target)
    elif guard.remark:
        card.say(f"{bout.name(target)} {guard.remark}", target, vague="")
    carried = hits - 1 - stopped if card.house_of("damage").carry_over == "on" else 0
    earned = (Term(label="Carried over", dice=carried, rule="damage"),) if carried else ()
    _harm(card, target, damage_pool(bout.sheet(actor), weapon), earned)


def _guard(card: Card, weapon: Weapon, target: str) -> Guard:
    if card.exchange.guard:
        return card.exchange.guard
    bout = card.bout
    guards = bout.guards(target, weapon)
    order = bout.orders(target).defence
    # A standing order never gives up a spell, and never rolls for someone who holds real dice.
    asked = order == "ask" and (guards or bout.guards(target, weapon, by_spell=True))
    if asked or (order == "always" and guards and bout.fighters[target].real_dice):
        raise Stop(Ask(kind="defence", character=target, step="defence"))
    guard = guards[0] if guards and order == "always" else TAKE_IT
    if not guards and order != "never":
        guard = guard.but(remark=f"can't defend: {_helplessness(card, target)}")
    card.note(guard=guard)
    return guard


def _helplessness(card: Card, target: str) -> str:
    sheet, fighter = card.bout.sheet(target), card.bout.fighters[target]
    if sheet.down:
        return "already down"
    if sheet.pinned:
        return "armour takes Dexterity below 0"
    if fighter.casting:
        return "casting a spell"
    return "no die left" if fighter.unspent else "no action left"


def _pay_for(card: Card, guard: Guard, target: str) -> None:
    fighter = card.bout.fighters[target]
    if guard.costs == "action" and fighter.unspent:
        card.effects.append(card.bout.spend_action(target))
    elif guard.costs == "spell":
        _lose_spell(card, target, "gives up")


def _lose_spell(card: Card, caster: str, verb: str) -> None:
    if casting := card.bout.fighters[caster].casting:
        card.apply(Effect(character=caster, lost=casting))
        says = f"{card.bout.name(caster)} {verb}"
        card.say(f"{says} {casting.spell.name}", caster, vague=f"{says} a spell", tone="magic")


def _spell(card: Card, spell: Spell, target: str | None) -> None:
    bout, exchange, caster = card.bout, card.exchange, card.exchange.actor
    at = f" on {bout.name(target)}" if target else ""
    card.say(
        f"{bout.name(caster)}'s {spell.name} comes off{at} · {_when(card)}",
        caster,
        naming=(target,) if target else (),
        vague=f"{bout.name(caster)}'s spell comes off{at}",
        tone="magic",
    )
    if exchange.unseen and not bout.cast[caster].hidden:
        card.say(f"{bout.name(caster)}'s spell comes off on something unseen", caster)
    successes = card.roll("spell", exchange.label, exchange.pool, difficulty=exchange.difficulty)
    if not successes:
        _if_botched(card, caster, "The spell fails")
        return
    lands = target is None or _lands(card, spell, target, successes)
    if lands and spell.effect == "none":
        card.say("The GM says what it does", caster, naming=(target,) if target else ())


def _lands(card: Card, spell: Spell, target: str, successes: int) -> bool:
    """Play a spell out on its target. False if they resist it."""
    bout, exchange, caster = card.bout, card.exchange, card.exchange.actor
    if exchange.unseen and bout.cast[caster].hidden:
        card.say(f"An unseen spell comes at {bout.name(target)}", target)
    if spell.resistible and spell.effect != "healing" and target != caster:
        pool = resistance_pool(bout.sheet(target))
        successes -= card.roll("resistance", "Resistance", pool, difficulty=RESISTANCE_DIFFICULTY)
        if successes <= 0:
            card.say(f"{bout.name(target)} resists", target, tone="good")
            return False
        left = counted(successes, "success gets", "successes get")
        card.say(f"{left} through", caster, naming=(target,))
    dice = spell.dice * (successes if spell.per_success else 1)
    pool = (Term(label=spell.name, dice=dice, rule="spells"),)
    if spell.effect == "damage":
        _harm(card, target, (), pool)
    elif spell.effect == "healing":
        _heal(card, target, card.roll("healing", "Healing", (), pool))
    return True


def _harm(card: Card, target: str, base: Pool, earned: Pool) -> None:
    bout, exchange = card.bout, card.exchange
    wounds = card.roll("damage", "Damage", base, earned)
    if wounds:
        wounds -= card.roll("soak", "Soak", soak_pool(bout.sheet(target), exchange.kind))
        worn = bout.sheet(target).armour
        if worn and worn.soak and exchange.kind not in ("physical", *worn.wards):
            card.say(f"{worn.name} is no help against {exchange.kind} damage", target, vague="")
    wounds = max(0, wounds) if exchange.ruled_wounds is None else exchange.ruled_wounds
    name, sheet = bout.name(target), bout.sheet(target)
    if not wounds:
        card.say(f"{name} is unharmed", target)
        return
    room = sheet.wound_levels - sheet.wounds
    fell = 0 < room <= wounds
    card.apply(Effect(character=target, wounds=min(wounds, room), fell=fell))
    card.say(
        f"{name} takes {counted(wounds, 'Wound Level')}{': down' if fell else ''}",
        target,
        vague=f"{name} {'goes down' if fell else 'is wounded'}",
        tone="bad",
    )
    if fell:
        _fall(card, target)


def _fall(card: Card, target: str) -> None:
    exchange = card.exchange
    # A botcher's spell comes off ahead of the other botchers, so it is no tie with them.
    ahead = exchange.casting and exchange.tick == LAST_PHASE
    tick = 0 if ahead else exchange.tick
    card.bout.mark(target, fell_on=tick)
    casting = card.bout.fighters[target].casting
    if casting and casting.due < tick:
        _lose_spell(card, target, "loses")


def _heal(card: Card, target: str, rolled: int) -> None:
    name, ruled = card.bout.name(target), card.exchange.ruled_wounds
    healed = min(rolled if ruled is None else ruled, card.bout.sheet(target).wounds)
    if healed <= 0:
        card.say(f"{name} is no better", target)
        return
    card.apply(Effect(character=target, wounds=-healed))
    text = f"{name} heals {counted(healed, 'Wound Level')}"
    card.say(text, target, vague=f"{name} looks better", tone="good")
