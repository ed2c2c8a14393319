"""An attack: its roll, the target's defence, and then damage."""

from rules.dice.rolls import Term
from rules.systems.storyteller.fight.effects import wounds
from rules.systems.storyteller.fight.resolution import Resolution, Stop
from rules.systems.storyteller.fight.state import Ask, Guard
from rules.systems.storyteller.gear import Weapon
from rules.systems.storyteller.rolls.pools import damage_pool
from rules.values.card_parts import read_part

TAKE_IT = Guard(way="take")
HELPLESS = "can't defend"


def unfold(resolution: Resolution, weapon: Weapon, target: str) -> None:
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
