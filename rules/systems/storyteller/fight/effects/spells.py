"""A spell coming off: its roll, resistance, and then damage, healing or a condition."""

from collections.abc import Sequence

from rules.dice.rolls import Term
from rules.systems.storyteller.fight.draft import FightDraft
from rules.systems.storyteller.fight.effects import conditions, shares, wounds
from rules.systems.storyteller.fight.resolution import Resolution
from rules.systems.storyteller.fight.state import NO_TURN, Casting, Share
from rules.systems.storyteller.gear import Spell
from rules.systems.storyteller.rolls.pools import RESISTANCE_DIFFICULTY, resistance_pool
from rules.values.refusals import BadInput
from rules.values.words import counted, listed


def chosen_targets(
    draft: FightDraft, spell: Spell, target: str | None, targets: Sequence[str]
) -> tuple[str, ...]:
    if target and targets:
        raise BadInput("Give “target” or “targets”, not both.", field="targets")
    field = "targets" if targets or draft.fight.turn == NO_TURN else "target"
    chosen = tuple(draft.find(each, field) for each in ([target] if target else targets))
    if twice := next((each for each in chosen if chosen.count(each) > 1), None):
        raise BadInput(f"{draft.name(twice)} is a target twice.", field=field)
    if spell.needs_target and not chosen:
        raise BadInput(f"{spell.name} needs a target.", field=field)
    if len(chosen) > spell.targets:
        most = counted(spell.targets, "target")
        raise BadInput(f"{spell.name} takes at most {most}, not {len(chosen)}.", field=field)
    return chosen


def unfold(resolution: Resolution, casting: Casting) -> None:
    exchange = resolution.exchange
    if exchange.share and exchange.target:
        _share(resolution, casting.spell, exchange.target, exchange.share)
    elif exchange.on_several:
        _on_several(resolution, casting)
    else:
        _on_one(resolution, casting.spell, exchange.target)


def _on_one(resolution: Resolution, spell: Spell, target: str | None) -> None:
    draft, exchange, caster = resolution.draft, resolution.exchange, resolution.exchange.actor
    named = (target,) if target else ()
    _heading(resolution, spell, named)
    if exchange.unseen and not draft.cast[caster].hidden:
        resolution.say(f"{draft.name(caster)}'s spell comes off on something unseen", caster)
    if not (successes := _cast(resolution)):
        return
    if target is None and spell.needs_target:
        resolution.say("Its target has left the fight", caster)
    if target:
        if not (successes := _past_resistance(resolution, spell, target, successes)):
            return
        _take_effect(resolution, spell, target, _roll_effect(resolution, spell, successes))
    if not spell.needs_target:
        resolution.say("The GM says what it does", caster, naming=named)


def _on_several(resolution: Resolution, casting: Casting) -> None:
    draft, exchange, spell = resolution.draft, resolution.exchange, casting.spell
    lined_up = shares.line_up(draft, exchange, casting)
    here = (each.target for each in lined_up if each.drawn_on == exchange.card)
    in_sight = [each for each in here if each in draft.fighters and not draft.cast[each].hidden]
    _heading(resolution, spell, in_sight)
    successes, rolled = 1 if exchange.hazard else _cast(resolution), 0
    if successes and not spell.needs_target:
        resolution.say("The GM says what it does", exchange.actor)
    elif successes and not lined_up:
        resolution.say("Its targets have left the fight", exchange.actor)
    elif successes:
        rolled = _roll_effect(resolution, spell, successes)
    shares.hand_out(draft, lined_up, successes, rolled)


def _share(resolution: Resolution, spell: Spell, target: str, share: Share) -> None:
    if share.apart:
        _heading(resolution, spell, (target,))
    resolution.note(share=share.but(reached=share.reached or share.successes > 0, landed=False))
    left = share.successes and _past_resistance(resolution, spell, target, share.successes)
    if not left:
        return
    resolution.note(share=share.but(reached=True, landed=True))
    weakened = spell.per_success and left < share.successes
    rolled = _roll_effect(resolution, spell, left) if weakened else share.rolled
    _take_effect(resolution, spell, target, rolled)


def _heading(resolution: Resolution, spell: Spell, targets: Sequence[str]) -> None:
    draft, exchange = resolution.draft, resolution.exchange
    caster, names = draft.name(exchange.actor), listed([draft.name(each) for each in targets])
    at = f" on {names}" if targets else ""
    if exchange.hazard:
        text = vague = f"{spell.name}: {names}" if targets else spell.name
    elif exchange.turn == NO_TURN:
        text, vague = f"{caster} casts {spell.name}{at}", f"{caster} casts a spell{at}"
    else:
        text = f"{caster}'s {spell.name} comes off{at} · {resolution.when}"
        vague = f"{caster}'s spell comes off{at}"
    tone = "plain" if exchange.hazard else "magic"
    resolution.say(text, exchange.actor, naming=tuple(targets), vague=vague, tone=tone)


def _cast(resolution: Resolution) -> int:
    exchange = resolution.exchange
    successes = resolution.roll(
        "spell", exchange.label, exchange.pool, difficulty=exchange.difficulty
    )
    if not successes:
        resolution.if_botched(exchange.actor, "The spell fails")
    return successes


def _past_resistance(resolution: Resolution, spell: Spell, target: str, successes: int) -> int:
    """The successes that get through. Resisting costs nothing, so nobody is asked whether to."""
    draft, exchange, caster = resolution.draft, resolution.exchange, resolution.exchange.actor
    if exchange.unseen and draft.cast[caster].hidden:
        resolution.say(f"An unseen spell comes at {draft.name(target)}", target)
    if not spell.resistible or spell.effect == "healing" or target == caster:
        return successes
    pool = resistance_pool(draft.sheet(target))
    successes -= resolution.roll("resistance", "Resistance", pool, difficulty=RESISTANCE_DIFFICULTY)
    if successes <= 0:
        resolution.say(f"{draft.name(target)} resists", target, tone="good")
        return 0
    left = counted(successes, "success gets", "successes get")
    resolution.say(f"{left} through", caster, naming=(target,))
    return successes


def _roll_effect(resolution: Resolution, spell: Spell, successes: int) -> int:
    if spell.effect == "none":
        return 0
    dice = spell.dice * (successes if spell.per_success else 1)
    rule = "harm" if resolution.exchange.hazard else "spells"
    pool = (Term(label=spell.name, dice=dice, rule=rule),)
    return resolution.roll(spell.effect, spell.effect.title(), (), pool)


def _take_effect(resolution: Resolution, spell: Spell, target: str, rolled: int) -> None:
    if spell.effect == "damage":
        wounds.harm(resolution, target, rolled)
    elif spell.effect == "healing":
        wounds.heal(resolution, target, rolled)
    if condition := spell.leaves:
        conditions.leave(resolution, target, condition)
