"""The GM's overrides and corrections."""

from rules.systems.storyteller.fight import exchanges, moves, turn_order
from rules.systems.storyteller.fight.draft import FightDraft
from rules.systems.storyteller.fight.effects import shares
from rules.systems.storyteller.fight.on_turn import drop_spell
from rules.systems.storyteller.fight.reader import FightReader, on_tick
from rules.systems.storyteller.fight.state import TARGETS_STEPS, Exchange, Step
from rules.systems.storyteller.rolls.pools import soak_pool
from rules.values.refusals import BadInput, NotNow
from rules.values.words import counted, dice_count, successes_count


def set_tick(draft: FightDraft, move: moves.SetTick) -> None:
    who, now = draft.find(move.character), draft.require_tick()
    if reason := why_no_tick(draft, who):
        raise NotNow(reason, field="character")
    casting, actions = draft.fighters[who].casting, max(1, draft.fighters[who].actions)
    draft.close_luck()
    draft.record(surprised=tuple(each for each in draft.fight.surprised if each != who))
    draft.mark(who, tick=move.tick, moved=True, actions=actions, held=0, cutting_in=False)
    draft.mark(who, no_sooner=casting.due if casting else None)
    # Those who have acted have nothing left to come up, so the ladder can safely climb back.
    draft.record(tick=max(now, move.tick))
    acts = f"The GM has {draft.name(who)} act"
    text = f"{acts} {on_tick(draft.slots(draft.fighters[who])[0])}."
    draft.say(text, who, vague=f"{acts} {on_tick(move.tick)}.", tone="gold")


def why_no_tick(reader: FightReader, who: str) -> str:
    """Why nothing would follow from setting this combatant's tick, if so."""
    fighter, name = reader.fighters[who], reader.name(who)
    if reader.sheet(who).down:
        return f"{name} is down."
    if fighter.actions and not fighter.unspent:
        return f"{name} has no action left to move. Let them act out of turn instead."
    return ""


def go_first(draft: FightDraft, move: moves.GoFirst) -> None:
    who = draft.find(move.character)
    draft.require_tick()
    draft.record(first=(who, *(each for each in draft.fight.first if each != who)))
    draft.say(f"The GM puts {draft.name(who)} first on their tick.", who, tone="gold")


def set_wounds(draft: FightDraft, move: moves.SetWounds) -> None:
    who = draft.find(move.character)
    name, sheet = draft.name(who), draft.sheet(who)
    if move.wounds > sheet.wound_levels:
        levels = counted(sheet.wound_levels, "Wound Level")
        raise BadInput(f"{name} has only {levels}.", field="wounds")
    draft.keep_wounds(who)
    draft.write(who, sheet.but(wounds=move.wounds))
    text = f"The GM sets {name}'s wounds"
    draft.say(f"{text} to {move.wounds}.", who, vague=f"{text}.", tone="gold")
    if draft.pending:
        exchanges.resume(draft, draft.pending[0])


def fizzle(draft: FightDraft, move: moves.FizzleSpell) -> None:
    who = draft.find(move.character)
    draft.say(f"The GM rules that {draft.name(who)}'s spell fails.", who, tone="gold")
    drop_spell(draft, who, "loses")


def leave(draft: FightDraft, move: moves.LeaveLadder) -> None:
    who = draft.find(move.character)
    draft.say(f"{draft.name(who)} leaves the fight.", who)
    turn_order.remove(draft, who)


def override(draft: FightDraft, move: moves.OverrideCard) -> None:
    exchange = _open_card(draft, move.card, aimed=move.wounds is not None)
    if {move.dice, move.difficulty, move.successes, move.wounds} == {None}:
        raise BadInput("Give the dice, difficulty, successes or wounds to rule.", field="successes")
    if not move.card:
        exchange = shares.meant(draft, exchange, move.roll)
    if move.dice is not None:
        step = _step(exchange, move.roll)
        exchange = exchange.but(ruled_dice=exchange.ruled_dice | {step: move.dice})
        _announce(draft, exchange.roller(step), step, dice_count(move.dice))
    if move.difficulty is not None:
        step = _step(exchange, move.roll)
        ruled = exchange.ruled_difficulty | {step: move.difficulty}
        exchange = exchange.but(ruled_difficulty=ruled)
        _announce(draft, exchange.roller(step), step, f"difficulty {move.difficulty}")
    if move.successes is not None:
        step = _step(exchange, move.roll)
        exchange = exchange.but(ruled_successes=exchange.ruled_successes | {step: move.successes})
        _announce(draft, exchange.roller(step), step, successes_count(move.successes))
    if move.wounds is not None:
        if exchange.on_several:
            raise BadInput("Wounds are ruled for one of its targets at a time.", field="card")
        if not deals_wounds(exchange):
            raise NotNow("That card deals no damage. Set the wounds instead.", field="wounds")
        exchange = exchange.but(ruled_wounds=move.wounds)
        _announce(draft, exchange.roller("soak"), "wounds", counted(move.wounds, "Wound Level"))
    exchanges.recompute(draft, exchange)
    if move.wounds is not None and exchange.wounds_stand:
        _rule_wounds_anew(draft, exchange, move.wounds)


def _rule_wounds_anew(draft: FightDraft, exchange: Exchange, dealt: int) -> None:
    """Of two rulings on the same wounds, the later holds."""
    if exchange.target and exchange.target_wounds:
        before, after = exchange.target_wounds
        wounds = before + (dealt if after > before else -dealt)
        wounds = max(0, min(wounds, draft.sheet(exchange.target).wound_levels))
        set_wounds(draft, moves.SetWounds(character=exchange.target, wounds=wounds))


def correct(draft: FightDraft, move: moves.CorrectAttack) -> None:
    exchange = _open_card(draft, move.card, aimed=True)
    if not move.card:
        exchange = shares.meant(draft, exchange, None)
    target = draft.find(move.target, "target") if move.target else exchange.target
    kind = move.kind or exchange.kind
    if target is None or (target, kind) == (exchange.target, exchange.kind):
        raise BadInput("Give another target, or another kind of damage.", field="target")
    if target == exchange.actor and exchange.weapon:
        raise BadInput(f"{draft.name(target)} needs somebody else to attack.", field="target")
    shares.check_new_target(draft, exchange, target)
    if target != exchange.target:
        # The attacker's dice are kept. The new target defends and soaks with dice of their own.
        exchange = exchange.without(*TARGETS_STEPS).but(target=target, guard=None, wounds_set=False)
        exchange = exchange.but(condition_set=False)
    elif soak := exchange.thrown.get("soak"):
        resized = soak.but(base=soak_pool(draft.sheet(target), kind))
        exchange = exchange.but(thrown=exchange.thrown | {"soak": resized})
    text = (
        f"The GM corrects {draft.name(exchange.actor)}'s {'attack' if exchange.weapon else 'spell'}"
    )
    detail = f"{kind} damage, at {draft.name(target)}"
    draft.say(f"{text}: {detail}.", exchange.actor, naming=(target,), tone="gold")
    exchanges.recompute(draft, exchange.but(kind=kind, ruled_wounds=None))


def end(draft: FightDraft, move: moves.EndLadder) -> None:
    if pending := draft.pending:
        exchange = pending[0]
        what = "attack" if exchange.weapon else "spell" if exchange.casting else "roll"
        text = f"{draft.name(exchange.actor)}'s {what} is left unfinished, and does no more."
        draft.say(text, exchange.actor, gm_only=exchange.unseen)
    draft.record(over=True, tick=None, exchanges=(), shelved=(), initiatives={}, group=None)
    draft.say("The fight is over.")


def steps_of(exchange: Exchange) -> tuple[Step, ...]:
    """The rolls on a card, and the one that it waits for."""
    ask = exchange.asks
    return (*exchange.counted, ask.step) if ask and ask.kind != "luck" else exchange.counted


def deals_wounds(exchange: Exchange) -> bool:
    """Or heals them."""
    rolls = {"damage", "healing"} & set(steps_of(exchange))
    return exchange.can_wound and (exchange.share.landed if exchange.share else bool(rolls))


def _open_card(draft: FightDraft, card: str | None, *, aimed: bool) -> Exchange:
    for exchange in reversed(draft.fight.exchanges):
        fits = exchange.card == card if card else exchange.target or not aimed
        if fits and draft.intact(exchange):
            return exchange
    raise NotNow("The fight has moved on from that card. Undo to get back to it.", field="card")


def _step(exchange: Exchange, step: Step | None) -> Step:
    steps = steps_of(exchange)
    if step is None or step not in steps:
        raise BadInput(f"Say which roll: {', '.join(steps)}.", field="roll")
    return step


def _announce(draft: FightDraft, about: str, what: str, value: str) -> None:
    text = f"The GM rules {draft.name(about)}'s {what}"
    draft.say(f"{text}: {value}.", about, vague=f"{text}.", tone="gold")
