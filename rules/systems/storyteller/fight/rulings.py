"""The GM's overrides and corrections."""

from rules.systems.storyteller.fight import exchanges, moves, turn_order
from rules.systems.storyteller.fight.draft import Bout
from rules.systems.storyteller.fight.on_turn import drop_spell
from rules.systems.storyteller.fight.reader import on_tick
from rules.systems.storyteller.fight.state import TARGETS_STEPS, Exchange, Step
from rules.systems.storyteller.rolls.pools import soak_pool
from rules.values.refusals import BadInput, NotNow
from rules.values.words import counted, dice_count, successes_count


def set_tick(bout: Bout, move: moves.SetTick) -> None:
    who, now = bout.find(move.character), bout.require_tick()
    actions = max(1, bout.fighters[who].actions)
    bout.close_luck()
    bout.mark(who, tick=move.tick, actions=actions, held=0, cutting_in=False)
    casting = bout.fighters[who].casting
    bout.mark(who, no_sooner=casting.due if casting else None)
    # Those who have acted have nothing left to come up, so the ladder can safely climb back.
    bout.record(tick=max(now, move.tick))
    bout.say(f"The GM has {bout.name(who)} act {on_tick(move.tick)}.", who, tone="gold")


def go_first(bout: Bout, move: moves.GoFirst) -> None:
    who = bout.find(move.character)
    bout.require_tick()
    bout.record(first=(who, *(each for each in bout.fight.first if each != who)))
    bout.say(f"The GM puts {bout.name(who)} first on their tick.", who, tone="gold")


def set_wounds(bout: Bout, move: moves.SetWounds) -> None:
    who = bout.find(move.character)
    name, sheet = bout.name(who), bout.sheet(who)
    if move.wounds > sheet.wound_levels:
        levels = counted(sheet.wound_levels, "Wound Level")
        raise BadInput(f"{name} has only {levels}.", field="wounds")
    bout.write(who, sheet.but(wounds=move.wounds))
    text = f"The GM sets {name}'s wounds"
    bout.say(f"{text} to {move.wounds}.", who, vague=f"{text}.", tone="gold")
    if bout.pending:
        exchanges.resume(bout, bout.pending[0])


def fizzle(bout: Bout, move: moves.FizzleSpell) -> None:
    who = bout.find(move.character)
    bout.say(f"The GM rules that {bout.name(who)}'s spell fails.", who, tone="gold")
    drop_spell(bout, who, "loses")


def leave(bout: Bout, move: moves.LeaveLadder) -> None:
    who = bout.find(move.character)
    bout.say(f"{bout.name(who)} leaves the fight.", who)
    turn_order.remove(bout, who)


def override(bout: Bout, move: moves.OverrideCard) -> None:
    exchange = _open_card(bout, move.card, aimed=move.wounds is not None)
    if {move.dice, move.difficulty, move.successes, move.wounds} == {None}:
        raise BadInput("Give the dice, difficulty, successes or wounds to rule.", field="successes")
    if move.dice is not None:
        step = _step(exchange, move.roll)
        exchange = exchange.but(ruled_dice=exchange.ruled_dice | {step: move.dice})
        _announce(bout, exchange.roller(step), step, dice_count(move.dice))
    if move.difficulty is not None:
        step = _step(exchange, move.roll)
        ruled = exchange.ruled_difficulty | {step: move.difficulty}
        exchange = exchange.but(ruled_difficulty=ruled)
        _announce(bout, exchange.roller(step), step, f"difficulty {move.difficulty}")
    if move.successes is not None:
        step = _step(exchange, move.roll)
        exchange = exchange.but(ruled_successes=exchange.ruled_successes | {step: move.successes})
        _announce(bout, exchange.roller(step), step, successes_count(move.successes))
    if move.wounds is not None:
        if not {"damage", "healing"} & set(steps_of(exchange)):
            raise NotNow("That card deals no damage. Set the wounds instead.", field="wounds")
        exchange = exchange.but(ruled_wounds=move.wounds)
        _announce(bout, exchange.roller("soak"), "wounds", counted(move.wounds, "Wound Level"))
    exchanges.recompute(bout, exchange)


def correct(bout: Bout, move: moves.CorrectAttack) -> None:
    exchange = _open_card(bout, move.card, aimed=True)
    target = bout.find(move.target, "target") if move.target else exchange.target
    kind = move.kind or exchange.kind
    if target is None or (target, kind) == (exchange.target, exchange.kind):
        raise BadInput("Give another target, or another kind of damage.", field="target")
    if target == exchange.actor and exchange.weapon:
        raise BadInput(f"{bout.name(target)} needs somebody else to attack.", field="target")
    if target != exchange.target:
        # The attacker's dice are kept. The new target defends and soaks with dice of their own.
        unseen = bout.unseen(exchange.actor, target)
        exchange = exchange.without(*TARGETS_STEPS).but(target=target, unseen=unseen, guard=None)
    elif soak := exchange.thrown.get("soak"):
        resized = soak.but(base=soak_pool(bout.sheet(target), kind))
        exchange = exchange.but(thrown=exchange.thrown | {"soak": resized})
    text = (
        f"The GM corrects {bout.name(exchange.actor)}'s {'attack' if exchange.weapon else 'spell'}"
    )
    detail = f"{kind} damage, at {bout.name(target)}"
    bout.say(f"{text}: {detail}.", exchange.actor, naming=(target,), tone="gold")
    exchanges.recompute(bout, exchange.but(kind=kind, ruled_wounds=None))


def end(bout: Bout, move: moves.EndLadder) -> None:
    bout.record(over=True, tick=None, exchanges=(), shelved=(), initiatives={})
    bout.say("The fight is over.")


def steps_of(exchange: Exchange) -> tuple[Step, ...]:
    """The rolls on a card, and the one that it waits for."""
    ask = exchange.asks
    return (*exchange.counted, ask.step) if ask and ask.kind != "luck" else exchange.counted


def _open_card(bout: Bout, card: str | None, *, aimed: bool) -> Exchange:
    for exchange in reversed(bout.fight.exchanges):
        fits = exchange.card == card if card else exchange.target or not aimed
        if fits and bout.intact(exchange):
            return exchange
    raise NotNow("The fight has moved on from that card. Undo to get back to it.", field="card")


def _step(exchange: Exchange, step: Step | None) -> Step:
    steps = steps_of(exchange)
    if step is None or step not in steps:
        raise BadInput(f"Say which roll: {', '.join(steps)}.", field="roll")
    return step


def _announce(bout: Bout, about: str, what: str, value: str) -> None:
    text = f"The GM rules {bout.name(about)}'s {what}"
    bout.say(f"{text}: {value}.", about, vague=f"{text}.", tone="gold")
