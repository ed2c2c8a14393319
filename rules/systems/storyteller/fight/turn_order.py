"""Who takes part, and moving down the ladder until somebody has something to decide."""

from rules.dice.rolls import extra_dice
from rules.systems.storyteller.fight import exchanges, groups
from rules.systems.storyteller.fight.draft import FightDraft
from rules.systems.storyteller.fight.initiative import arrive_late, arrive_on, start_ticks
from rules.systems.storyteller.fight.pools import action_penalty, spell_pool
from rules.systems.storyteller.fight.state import Casting, Exchange, Fighter
from rules.values import limits
from rules.values.refusals import BadInput


def advance(draft: FightDraft) -> None:
    exchanges.play_shares(draft)
    while draft.fight.tick is not None and not draft.pending:
        if groups.go_on(draft):
            continue
        _catch_up(draft, draft.fight.tick)
        queue = draft.queue()
        if not queue:
            _end_turn(draft)
            continue
        due = queue[0]
        if due.tick != draft.fight.tick:
            draft.record(tick=due.tick)
        casting = draft.fighters[due.character].casting
        if not (due.spell and casting):
            break
        _come_off(draft, due.character, casting)
    exchanges.retract(draft)
    groups.close_older(draft)


def lose_spell(draft: FightDraft, caster: str, verb: str) -> None:
    if casting := draft.fighters[caster].casting:
        draft.mark(caster, casting=None)
        says = f"{draft.name(caster)} {verb}"
        draft.say(f"{says} {casting.spell.name}.", caster, vague=f"{says} a spell.", tone="magic")


def _catch_up(draft: FightDraft, now: int) -> None:
    """The fallen lose their spells. Whoever gets up again holds the actions that they missed."""
    for fighter in list(draft.fighters.values()):
        if fighter.casting and not draft.able(fighter.id, fighter.casting.due):
            lose_spell(draft, fighter.id, "is down and loses")
        if fighter.tick is None or fighter.tick <= now or fighter.spent >= fighter.actions:
            continue
        missed = sum(tick > now for tick in draft.slots(fighter))
        if missed and not draft.sheet(fighter.id).down:
            draft.mark(fighter.id, held=fighter.held + missed)


def _come_off(draft: FightDraft, caster: str, casting: Casting) -> None:
    draft.mark(caster, casting=None)
    shelved = next((each for each in draft.fight.shelved if each.card == casting.card), None)
    if shelved and draft.intact(shelved):
        draft.unshelve(shelved)
        exchanges.begin_again(draft, shelved)
        return
    spell, target = casting.spell, casting.target if casting.target in draft.fighters else None
    pool = spell_pool(draft.sheet(caster), spell, draft.house)
    pool += casting.ticked + action_penalty(casting.action, draft.fighters[caster].actions)
    exchange = Exchange(
        card=casting.card,
        turn=draft.fight.turn,
        tick=casting.due,
        actor=caster,
        target=target if spell.targets == 1 else None,
        label=pool[0].label,
        pool=pool + extra_dice(casting.modifier),
        difficulty=spell.difficulty,
        casting=casting,
        kind=spell.kind,
    )
    exchanges.begin(draft, exchange)


def _end_turn(draft: FightDraft) -> None:
    """Declarations open. Luck on the last roll can still reopen the turn, so little is cleared."""
    fight, turn, ahead = draft.fight, draft.fight.turn, draft.fight.turn_ahead
    if fight.aged < turn:
        for character in draft.fighters:
            if draft.sheet(character).conditions:
                _age_conditions(draft, character)
    handed_in = ahead.initiatives if ahead else {}
    draft.record(
        turn=turn + 1,
        tick=None,
        aged=turn,
        initiatives={who: each for who, each in handed_in.items() if who in draft.fighters},
        exchanges=tuple(each for each in fight.exchanges if each.turn == turn),
        shelved=tuple(each for each in fight.shelved if each.turn == turn),
        turn_ahead=None,
    )
    if ahead and ahead.fighters:
        start_ticks(draft, ahead.fighters)


def _age_conditions(draft: FightDraft, character: str) -> None:
    """A turn counts against a condition only if its bearer acted under it."""
    sheet, counted = draft.sheet(character), draft.fighters[character].acted_under
    spared = {
        key: each
        for key, each in sheet.conditions.items()
        if counted is not None and counted.get(key) != each.turns
    }
    later = sheet.a_turn_later().conditions | spared
    if later != sheet.conditions:
        draft.write(character, sheet.but(conditions=later))
    for key, condition in sorted(sheet.conditions.items()):
        if key not in later:
            draft.say(f"{condition.name} ends for {draft.name(character)}.", character, vague="")


def sync_fighters(draft: FightDraft) -> None:
    """Bring the ladder in line with the cast and its sheets."""
    if len(draft.cast) > limits.COMBATANTS:
        most = limits.COMBATANTS
        raise BadInput(f"A fight holds at most {most} combatants, not {len(draft.cast)}.")
    for fighter in draft.fight.fighters:
        if fighter.id not in draft.cast:
            remove(draft, fighter.id)
    for character in draft.cast:
        if character not in draft.fighters:
            _join(draft, character)
    if draft.pending:
        # A changed sheet or standing order may have answered what was asked.
        exchanges.resume(draft, draft.pending[0])


def remove(draft: FightDraft, character: str) -> None:
    fight = draft.fight
    gone = draft.fighters.pop(character, None)
    gone = gone or next(each for each in fight.fighters if each.id == character)
    if not all(map(draft.intact, fight.exchanges)):
        newest = fight.exchanges[-1]
        if newest.asks and not draft.intact(newest):
            draft.say("It comes to nothing", card=newest.card, gm_only=True)
        draft.record(exchanges=(newest,) if draft.pending else ())
    draft.record(
        initiatives={who: each for who, each in fight.initiatives.items() if who != character},
        left=(*fight.left, gone.but(casting=None, no_sooner=None, cutting_in=False)),
    )


def _join(draft: FightDraft, character: str) -> None:
    back = next((each for each in draft.fight.left if each.id == character), None)
    draft.fighters[character] = back or Fighter(id=character, acted_under={})
    draft.record(left=tuple(each for each in draft.fight.left if each is not back))
    draft.say(f"{draft.name(character)} joins the fight.", character)
    if draft.fight.tick is None or not draft.takes_turn(character):
        return
    if back is None or back.tick is None:
        if character not in draft.fight.departed:
            arrive_late(draft, character)
    elif draft.slots(back):
        arrive_on(draft, character, back.tick)
