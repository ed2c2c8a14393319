"""Answers to a fight's stops, and Luck on the rolls that are still open."""

from rules.dice.rolls import RollResult, extra_dice, total
from rules.dice.throwing import throw
from rules.systems.storyteller.fight import exchanges, moves
from rules.systems.storyteller.fight.draft import FightDraft
from rules.systems.storyteller.fight.effects.attacks import TAKE_IT
from rules.systems.storyteller.fight.effects.shares import is_ruled
from rules.systems.storyteller.fight.initiative import luck_on_initiative
from rules.systems.storyteller.fight.on_turn import ready
from rules.systems.storyteller.fight.pools import defence_pool, defences_against
from rules.systems.storyteller.fight.reader import FightReader
from rules.systems.storyteller.fight.resolution import STOPS_FOR_LUCK, luck_to_clear, with_luck
from rules.systems.storyteller.fight.state import Ask, Exchange, Guard, Step
from rules.systems.storyteller.gear import Weapon
from rules.systems.storyteller.rolls.pools import with_ticks
from rules.values.refusals import NotAllowed, NotNow


def defend(draft: FightDraft, move: moves.Defend) -> None:
    pending = draft.pending
    asked = pending and pending[1].kind == "defence" and move.card in (None, pending[0].card)
    if changed := move.force and not asked:
        exchange, who = _reopen_defence(draft, move.card)
    else:
        exchange, ask = _answering(draft, move, "defence", "no attack to answer")
        who = ask.character
    guard, typed = TAKE_IT.but(remark="doesn't defend"), {}
    if move.defence != "take" and exchange.weapon:
        guard = _guard(draft, who, exchange.weapon, move)
        pool = with_ticks(draft.sheet(who), guard.pool, move.using, draft.house)
        guard = guard.but(pool=pool + extra_dice(move.modifier))
        typed = ready(draft, who, "defence", guard.pool, move.faces, willpower=move.willpower)
    draft.pay(who, move.spend)
    answered = exchange.but(guard=guard, typed=exchange.typed | typed)
    (exchanges.recompute if changed else exchanges.resume)(draft, answered)


def answer_luck(draft: FightDraft, move: moves.AnswerLuck) -> None:
    exchange, ask = _answering(draft, move, "luck", "no botch waiting on Luck")
    if move.spend:
        points = luck_to_clear(draft.sheet(ask.character), exchange.thrown[ask.step].roll)
        _spend_luck(draft, exchange, ask.step, max(1, points))
    else:
        draft.say(f"{draft.name(ask.character)} lets the botch stand.", ask.character, vague="")
        exchanges.resume(draft, exchange.but(botches_kept=(*exchange.botches_kept, ask.step)))


def answer_dice(draft: FightDraft, move: moves.AnswerDice) -> None:
    exchange, ask = _answering(draft, move, "dice", "no roll to make")
    if move.faces is None:
        draft.mark(ask.character, real_dice=False)
    else:
        throw(total(ask.pool), draft.dice, move.faces, again=ask.stakes.again)
        exchange = exchange.but(typed=exchange.typed | {ask.step: move.faces})
    exchanges.resume(draft, exchange)


def open_rolls(reader: FightReader) -> dict[str, tuple[str, RollResult]]:
    """By roll key, the roller and roll of everything that Luck could still change."""
    fight = reader.fight
    rolls = {each.key: (who, each.roll) for who, each in fight.initiatives.items()}
    for exchange in filter(reader.intact, fight.exchanges):
        # Once the wounds are ruled, all that is left for Luck to do is to clear a botch.
        ruled = is_ruled(reader, exchange)
        for step in exchange.counted:
            thrown = exchange.thrown[step]
            botched = step in STOPS_FOR_LUCK and thrown.roll.outcome == "botch"
            if step not in exchange.ruled_successes and (botched or not ruled):
                rolls[thrown.key] = exchange.roller(step), thrown.roll
    return {key: each for key, each in rolls.items() if each[0] in reader.fighters}


def luck_on(draft: FightDraft, roll_key: str) -> None:
    """One point on one 1 of an open roll."""
    if roll_key not in open_rolls(draft):
        on_cards = (each.key for card in draft.fight.exchanges for each in card.thrown.values())
        why = "What came of it has been ruled" if roll_key in on_cards else "The fight has moved on"
        raise NotNow(f"{why}, so Luck can no longer change that roll.")
    who, _ = open_rolls(draft)[roll_key]
    if not draft.perms.controls(who):
        raise NotAllowed("Luck is for your own rolls.")
    for exchange in draft.fight.exchanges:
        for step in exchange.counted:
            if exchange.thrown[step].key == roll_key:
                return _spend_luck(draft, exchange, step, 1)
    return luck_on_initiative(draft, who)


def _spend_luck(draft: FightDraft, exchange: Exchange, step: Step, points: int) -> None:
    who, thrown = exchange.roller(step), exchange.thrown[step]
    luckier = thrown.but(roll=with_luck(draft.sheet(who), thrown.roll, points))
    draft.say(f"{draft.name(who)} spends {points} Luck.", who, vague="")
    exchanges.recompute(draft, exchange.but(thrown=exchange.thrown | {step: luckier}))


def _answering(
    draft: FightDraft, move: moves.FighterMove, kind: str, nothing: str
) -> tuple[Exchange, Ask]:
    pending = draft.pending
    who = draft.mover(move.character, pending[1].character if pending else draft.up)
    if not pending or (pending[1].kind, pending[1].character) != (kind, who):
        raise draft.refuse(f"{draft.name(who)} has {nothing}.")
    draft.close_luck()
    return pending


def _reopen_defence(draft: FightDraft, card: str | None) -> tuple[Exchange, str]:
    """The newest attack, waiting once more for a defence that its target may not be owed."""
    for exchange in reversed(draft.fight.exchanges):
        if (
            card in (None, exchange.card)
            and exchange.guard
            and exchange.target
            and draft.intact(exchange)
        ):
            exchanges.take_back(draft, exchange)
            reopened = exchange.without("defence").but(guard=None, effects=())
            draft.record(exchanges=(*draft.fight.exchanges, reopened))
            text = f"The GM changes {draft.name(exchange.target)}'s defence."
            draft.say(text, exchange.target, tone="gold")
            draft.title = "Change the defence"
            return reopened, exchange.target
    raise NotNow("No attack has just connected, so there is nothing to defend against.")


def _guard(draft: FightDraft, who: str, weapon: Weapon, move: moves.Defend) -> Guard:
    guards = draft.guards(who, weapon, by_spell=move.give_up_spell)
    for guard in guards:
        if guard.way == move.defence:
            return guard
    name, fighter = draft.name(who), draft.fighters[who]
    if move.defence not in defences_against(weapon):
        reason = "A missile can be dodged, but not parried."
    elif move.give_up_spell and not fighter.casting:
        reason = f"{name} has no spell to give up."
    elif fighter.casting and not move.give_up_spell:
        reason = f"{name} would have to give up the spell to {move.defence}."
    else:
        reason = f"{name} has no action with a die left to {move.defence}."
    draft.forbid(who, reason, force=move.force)
    pool = defence_pool(draft.sheet(who), move.defence, draft.house)
    return Guard(way=move.defence, pool=pool, costs="action")
