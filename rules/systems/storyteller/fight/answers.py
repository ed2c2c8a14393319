"""Answers to a fight's stops, and Luck on the rolls that are still open."""

from rules.dice.rolls import Roll, extra_dice, total
from rules.dice.throwing import throw
from rules.systems.storyteller.fight import exchanges, moves
from rules.systems.storyteller.fight.draft import Bout
from rules.systems.storyteller.fight.exchanges import TAKE_IT
from rules.systems.storyteller.fight.initiative import luck_on_initiative
from rules.systems.storyteller.fight.on_turn import ready
from rules.systems.storyteller.fight.pools import defence_pool
from rules.systems.storyteller.fight.reader import Position
from rules.systems.storyteller.fight.resolution import luck_to_clear, with_luck
from rules.systems.storyteller.fight.state import Ask, Exchange, Guard, Step
from rules.systems.storyteller.gear import Weapon
from rules.values.refusals import NotAllowed, NotNow


def defend(bout: Bout, move: moves.Defend) -> None:
    asked = bool(bout.pending and bout.pending[1].kind == "defence")
    if move.force and not asked:
        exchange, who = _reopen_defence(bout)
    else:
        exchange, ask = _answering(bout, move, "defence", "no attack to answer")
        who = ask.character
    guard, typed = TAKE_IT.but(remark="doesn't defend"), {}
    if move.defence != "take" and exchange.weapon:
        guard = _guard(bout, who, exchange.weapon, move)
        guard = guard.but(pool=guard.pool + extra_dice(move.modifier))
        typed = ready(bout, who, "defence", guard.pool, move.faces, willpower=move.willpower)
    answered = exchange.but(guard=guard, typed=exchange.typed | typed)
    (exchanges.resume if asked else exchanges.recompute)(bout, answered)


def answer_luck(bout: Bout, move: moves.AnswerLuck) -> None:
    exchange, ask = _answering(bout, move, "luck", "no botch waiting on Luck")
    if move.spend:
        points = luck_to_clear(bout.sheet(ask.character), exchange.thrown[ask.step].roll)
        _spend_luck(bout, exchange, ask.step, max(1, points))
    else:
        bout.say(f"{bout.name(ask.character)} lets the botch stand.", ask.character, vague="")
        exchanges.resume(bout, exchange.but(botches_kept=(*exchange.botches_kept, ask.step)))


def answer_dice(bout: Bout, move: moves.AnswerDice) -> None:
    exchange, ask = _answering(bout, move, "dice", "no roll to make")
    if move.faces is None:
        bout.mark(ask.character, real_dice=False)
    else:
        throw(total(ask.pool), bout.dice, move.faces, again=10 if ask.stakes.reroll_tens else None)
        exchange = exchange.but(typed=exchange.typed | {ask.step: move.faces})
    exchanges.resume(bout, exchange)


def open_rolls(position: Position) -> dict[str, tuple[str, Roll]]:
    """By roll key, the roller and roll of everything that Luck could still change."""
    fight = position.fight
    rolls = {each.key: (who, each.roll) for who, each in fight.initiatives.items()}
    for exchange in filter(position.intact, fight.exchanges):
        for step in exchange.counted:
            if step not in exchange.ruled_successes:
                thrown = exchange.thrown[step]
                rolls[thrown.key] = exchange.roller(step), thrown.roll
    return {key: each for key, each in rolls.items() if each[0] in position.fighters}


def luck_on(bout: Bout, roll_key: str) -> None:
    """One point on one 1 of an open roll."""
    if roll_key not in open_rolls(bout):
        raise NotNow("The fight has moved on, so Luck can no longer change that roll.")
    who, _ = open_rolls(bout)[roll_key]
    if not bout.seat.controls(who):
        raise NotAllowed("Luck is for your own rolls.")
    for exchange in bout.fight.exchanges:
        for step in exchange.counted:
            if exchange.thrown[step].key == roll_key:
                return _spend_luck(bout, exchange, step, 1)
    return luck_on_initiative(bout, who)


def _spend_luck(bout: Bout, exchange: Exchange, step: Step, points: int) -> None:
    who, thrown = exchange.roller(step), exchange.thrown[step]
    luckier = thrown.but(roll=with_luck(bout.sheet(who), thrown.roll, points))
    bout.say(f"{bout.name(who)} spends {points} Luck.", who, vague="")
    exchanges.recompute(bout, exchange.but(thrown=exchange.thrown | {step: luckier}))


def _answering(
    bout: Bout, move: moves.FighterMove, kind: str, nothing: str
) -> tuple[Exchange, Ask]:
    pending = bout.pending
    who = bout.mover(move.character, pending[1].character if pending else bout.up)
    if not pending or (pending[1].kind, pending[1].character) != (kind, who):
        raise bout.refuse(f"{bout.name(who)} has {nothing}.")
    bout.close_luck()
    return pending


def _reopen_defence(bout: Bout) -> tuple[Exchange, str]:
    """The newest attack, waiting once more for a defence that its target may not be owed."""
    for exchange in bout.fight.exchanges:
        if exchange.guard and exchange.target and bout.intact(exchange):
            exchanges.take_back(bout, exchange.card)
            reopened = exchange.without("defence").but(guard=None, effects=())
            bout.record(exchanges=(*bout.fight.exchanges, reopened))
            bout.forbid(exchange.target, "The attack had been answered.", force=True)
            return reopened, exchange.target
    raise NotNow("No attack has just connected, so there is nothing to defend against.")


def _guard(bout: Bout, who: str, weapon: Weapon, move: moves.Defend) -> Guard:
    guards = bout.guards(who, weapon, by_spell=move.give_up_spell)
    for guard in guards:
        if guard.way == move.defence:
            return guard
    name, fighter = bout.name(who), bout.fighters[who]
    if move.defence == "parry" and weapon.ability == "Missile Weapon":
        reason = "A missile can be dodged, but not parried."
    elif move.give_up_spell and not fighter.casting:
        reason = f"{name} has no spell to give up."
    elif fighter.casting and not move.give_up_spell:
        reason = f"{name} would have to give up the spell to {move.defence}."
    else:
        reason = f"{name} has no action with a die left to {move.defence}."
    bout.forbid(who, reason, force=move.force)
    pool = defence_pool(bout.sheet(who), move.defence, bout.house)
    return Guard(way=move.defence, pool=pool, costs="action")
