"""Playing an exchange, and playing it again when an answer, Luck or the GM changes it.

There is one way to do both: take back what it did, then run it from the top with the dice and the
decisions that it holds. Only its own effects are reversed, because sheets get edited meanwhile."""

from rules.dice.rolls import Term
from rules.systems.storyteller.fight.draft import FightDraft
from rules.systems.storyteller.fight.reader import tick_name
from rules.systems.storyteller.fight.resolution import Resolution, Stop
from rules.systems.storyteller.fight.state import LAST_PHASE, Ask, Effect, Exchange, Guard, Pool
from rules.systems.storyteller.gear import Spell, Weapon
from rules.systems.storyteller.rolls.pools import (
    RESISTANCE_DIFFICULTY,
    damage_pool,
    resistance_pool,
    soak_pool,
)
from rules.values.words import counted
from rules.visibility import Permissions


def begin(draft: FightDraft, exchange: Exchange) -> None:
    target = exchange.target
    hidden = [draft.cast[each].hidden for each in (exchange.actor, target) if target and each]
    as_now = exchange.but(unseen=sum(hidden) == 1, both_hidden=sum(hidden) == 2)
    wounds = draft.sheet(target).wounds if target else 0
    resolution, asks = Resolution(draft, as_now), None
    try:
        unfold(resolution)
    except Stop as stop:
        asks = stop.ask
    if target and exchange.can_wound and not exchange.wounds_stand:
        changed = None if asks else (wounds, draft.sheet(target).wounds)
        resolution.note(target_wounds=changed, wounds_set=False)
    told, thrown = exchange.told, resolution.exchange.thrown
    # During the wait somebody may have come into sight, or a new standing order have spent Luck.
    if told and (
        as_now != exchange
        or any(thrown[step] != exchange.thrown[step] for step in exchange.counted)
    ):
        draft.redrawn.append(exchange.card)
        told = 0
    draft.lines += resolution.lines[told:]
    resolution.note(
        asks=asks,
        counted=tuple(resolution.counted),
        effects=tuple(resolution.effects),
        told=len(resolution.lines),
    )
    draft.record(exchanges=(*draft.fight.exchanges, resolution.exchange))


def resume(draft: FightDraft, exchange: Exchange) -> None:
    """Go on with the waiting exchange, which now holds its answer."""
    take_back(draft, exchange)
    begin(draft, exchange)


def recompute(draft: FightDraft, exchange: Exchange) -> None:
    """Rewrite an exchange's card."""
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
        # Only spells follow an exchange without a move, and they go back to being cast.
        draft.mark(exchange.actor, casting=exchange.casting)
        draft.record(shelved=(*draft.fight.shelved, exchange.but(told=0)))
        draft.redrawn.append(exchange.card)
    draft.record(exchanges=tuple(standing))


def retract(draft: FightDraft) -> None:
    """Whoever read a card that now has nothing for them is told so, or they would keep the old."""
    for old in draft.game.state.exchanges:
        if old.card not in draft.redrawn or not draft.intact(old):
            continue
        lines = [line for line in draft.lines if line.card == old.card]
        if not lines:
            draft.say(f"{draft.name(old.actor)}'s spell is taken back", old.actor, card=old.card)
        if not (old.target and old.connected and draft.cast[old.actor].hidden):
            continue
        target = draft.cast[old.target]
        victim = Permissions(plays=frozenset(() if target.npc else (target.id,)))
        if victim.sees(target) and not any(
            all(victim.sees(draft.cast[each]) for each in (line.about, *line.naming) if each)
            for line in lines
        ):
            what = "attack" if old.weapon else "spell"
            text = f"The unseen {what} does not touch {target.name} after all"
            draft.say(text, target.id, card=old.card, tone="good")


TAKE_IT = Guard(way="take")
BOTCH = "A botch: the GM says what goes wrong"
WOUNDS_STAND = "{}'s wounds stay as they were set"


def unfold(resolution: Resolution) -> None:
    exchange = resolution.exchange
    if exchange.weapon and exchange.target:
        _attack(resolution, exchange.weapon, exchange.target)
    elif exchange.casting:
        _spell(resolution, exchange.casting.spell, exchange.target)
    else:
        resolution.say(
            f"{resolution.draft.name(exchange.actor)} acts · {_when(resolution)}", exchange.actor
        )
        resolution.roll("other", exchange.label, exchange.pool, difficulty=exchange.difficulty)
        _if_botched(resolution, exchange.actor)


def _if_botched(resolution: Resolution, roller: str, otherwise: str = "") -> None:
    if resolution.botched:
        resolution.say(BOTCH, roller, tone="bad")
    elif otherwise:
        resolution.say(otherwise, roller)


def _when(resolution: Resolution) -> str:
    return "stepping in" if resolution.exchange.held else tick_name(resolution.exchange.tick)


def _attack(resolution: Resolution, weapon: Weapon, target: str) -> None:
    draft, exchange, actor = resolution.draft, resolution.exchange, resolution.exchange.actor
    heading = f"{draft.name(actor)} attacks {draft.name(target)}"
    resolution.say(f"{heading} · {weapon.name} · {_when(resolution)}", actor, naming=(target,))
    if exchange.unseen and not draft.cast[actor].hidden:
        resolution.say(f"{draft.name(actor)} attacks something unseen", actor)
    hits = resolution.roll("attack", exchange.label, exchange.pool, difficulty=exchange.difficulty)
    if not hits:
        _if_botched(resolution, actor, "A miss")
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
        _if_botched(resolution, target)
    elif guard.remark:
        resolution.say(f"{draft.name(target)} {guard.remark}", target, vague="")
    carried = hits - 1 - stopped if resolution.house_of("damage").carry_over == "on" else 0
    earned = (Term(label="Carried over", dice=carried, rule="damage"),) if carried else ()
    _harm(resolution, target, damage_pool(draft.sheet(actor), weapon), earned)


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
        guard = guard.but(remark=f"can't defend: {_helplessness(resolution, target)}")
    resolution.note(guard=guard)
    return guard


def _helplessness(resolution: Resolution, target: str) -> str:
    sheet, fighter = resolution.draft.sheet(target), resolution.draft.fighters[target]
    if sheet.down:
        return "already down"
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
        _lose_spell(resolution, target, "gives up")


def _lose_spell(resolution: Resolution, caster: str, verb: str) -> None:
    if casting := resolution.draft.fighters[caster].casting:
        resolution.apply(Effect(character=caster, lost=casting))
        says = f"{resolution.draft.name(caster)} {verb}"
        resolution.say(
            f"{says} {casting.spell.name}", caster, vague=f"{says} a spell", tone="magic"
        )


def _spell(resolution: Resolution, spell: Spell, target: str | None) -> None:
    draft, exchange, caster = resolution.draft, resolution.exchange, resolution.exchange.actor
    at = f" on {draft.name(target)}" if target else ""
    resolution.say(
        f"{draft.name(caster)}'s {spell.name} comes off{at} · {_when(resolution)}",
        caster,
        naming=(target,) if target else (),
        vague=f"{draft.name(caster)}'s spell comes off{at}",
        tone="magic",
    )
    if exchange.unseen and not draft.cast[caster].hidden:
        resolution.say(f"{draft.name(caster)}'s spell comes off on something unseen", caster)
    successes = resolution.roll(
        "spell", exchange.label, exchange.pool, difficulty=exchange.difficulty
    )
    if not successes:
        _if_botched(resolution, caster, "The spell fails")
        return
    if target is None and spell.effect != "none":
        resolution.say("Its target has left the fight", caster)
    lands = target is None or _lands(resolution, spell, target, successes)
    if lands and spell.effect == "none":
        resolution.say("The GM says what it does", caster, naming=(target,) if target else ())


def _lands(resolution: Resolution, spell: Spell, target: str, successes: int) -> bool:
    """Play a spell out on its target. False if they resist it."""
    draft, exchange, caster = resolution.draft, resolution.exchange, resolution.exchange.actor
    if exchange.unseen and draft.cast[caster].hidden:
        resolution.say(f"An unseen spell comes at {draft.name(target)}", target)
    if spell.resistible and spell.effect != "healing" and target != caster:
        pool = resistance_pool(draft.sheet(target))
        successes -= resolution.roll(
            "resistance", "Resistance", pool, difficulty=RESISTANCE_DIFFICULTY
        )
        if successes <= 0:
            resolution.say(f"{draft.name(target)} resists", target, tone="good")
            return False
        left = counted(successes, "success gets", "successes get")
        resolution.say(f"{left} through", caster, naming=(target,))
    dice = spell.dice * (successes if spell.per_success else 1)
    pool = (Term(label=spell.name, dice=dice, rule="spells"),)
    if spell.effect == "damage":
        _harm(resolution, target, (), pool)
    elif spell.effect == "healing":
        _heal(resolution, target, resolution.roll("healing", "Healing", (), pool))
    return True


def _harm(resolution: Resolution, target: str, base: Pool, earned: Pool) -> None:
    draft, exchange = resolution.draft, resolution.exchange
    wounds = resolution.roll("damage", "Damage", base, earned)
    if wounds:
        wounds -= resolution.roll("soak", "Soak", soak_pool(draft.sheet(target), exchange.kind))
        worn = draft.sheet(target).armour
        if worn and worn.soak and exchange.kind not in ("physical", *worn.wards):
            resolution.say(
                f"{worn.name} is no help against {exchange.kind} damage", target, vague=""
            )
    wounds = max(0, wounds) if exchange.ruled_wounds is None else exchange.ruled_wounds
    name, sheet = draft.name(target), draft.sheet(target)
    if exchange.wounds_stand:
        resolution.say(WOUNDS_STAND.format(name), target)
        return
    if sheet.down or not wounds:
        resolution.say(f"{name} is {'already down' if sheet.down else 'unharmed'}", target)
        return
    room = sheet.wound_levels - sheet.wounds
    fell = room <= wounds
    resolution.apply(Effect(character=target, wounds=min(wounds, room), fell=fell))
    resolution.say(
        f"{name} takes {counted(wounds, 'Wound Level')}{': down' if fell else ''}",
        target,
        vague=f"{name} {'goes down' if fell else 'is wounded'}",
        tone="bad",
    )
    if fell:
        _fall(resolution, target)


def _fall(resolution: Resolution, target: str) -> None:
    exchange = resolution.exchange
    # A botcher's spell comes off ahead of the other botchers, so it is no tie with them.
    ahead = exchange.casting and exchange.tick == LAST_PHASE
    tick = 0 if ahead else exchange.tick
    resolution.draft.mark(target, fell_on=tick)
    casting = resolution.draft.fighters[target].casting
    if casting and casting.due < tick:
        _lose_spell(resolution, target, "loses")


def _heal(resolution: Resolution, target: str, rolled: int) -> None:
    name, ruled = resolution.draft.name(target), resolution.exchange.ruled_wounds
    healed = min(rolled if ruled is None else ruled, resolution.draft.sheet(target).wounds)
    if resolution.exchange.wounds_stand:
        resolution.say(WOUNDS_STAND.format(name), target)
        return
    if healed <= 0:
        resolution.say(f"{name} is no better", target)
        return
    resolution.apply(Effect(character=target, wounds=-healed))
    text = f"{name} heals {counted(healed, 'Wound Level')}"
    resolution.say(text, target, vague=f"{name} looks better", tone="good")
