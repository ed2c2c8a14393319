"""Soaking damage, and healing."""

from rules.systems.storyteller.fight.resolution import Resolution
from rules.systems.storyteller.fight.state import LAST_PHASE, Effect
from rules.systems.storyteller.rolls.pools import soak_pool
from rules.values.words import counted

WOUNDS_STAND = "{}'s wounds stay as they were set"


def harm(resolution: Resolution, target: str, wounds: int) -> None:
    """`wounds` are the damage's successes, before soak."""
    draft, exchange = resolution.draft, resolution.exchange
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
    ruled = "" if exchange.ruled_wounds is None else ", by the GM's ruling"
    resolution.say(
        f"{name} takes {counted(wounds, 'Wound Level')}{ruled}{': down' if fell else ''}",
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
        lose_spell(resolution, target, "loses")


def heal(resolution: Resolution, target: str, rolled: int) -> None:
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


def lose_spell(resolution: Resolution, caster: str, verb: str) -> None:
    if casting := resolution.draft.fighters[caster].casting:
        resolution.apply(Effect(character=caster, lost=casting))
        says = f"{resolution.draft.name(caster)} {verb}"
        resolution.say(
            f"{says} {casting.spell.name}", caster, vague=f"{says} a spell", tone="magic"
        )
