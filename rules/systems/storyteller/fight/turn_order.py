"""Who takes part, and moving down the ladder until somebody has something to decide."""

from rules.dice.rolls import extra_dice
from rules.systems.storyteller.fight import exchanges
from rules.systems.storyteller.fight.draft import FightDraft
from rules.systems.storyteller.fight.initiative import arrive_late
from rules.systems.storyteller.fight.pools import action_penalty, spell_pool
from rules.systems.storyteller.fight.state import Casting, Exchange, Fighter
from rules.values import limits
from rules.values.refusals import BadInput


def advance(draft: FightDraft) -> None:
    while draft.fight.tick is not None and not draft.pending:
        _catch_up(draft, draft.fight.tick)
        queue = draft.queue()
        if not queue:
            _end_turn(draft)
            return
        due = queue[0]
        draft.record(tick=due.tick)
        casting = draft.fighters[due.character].casting
        if not (due.spell and casting):
            return
        _come_off(draft, due.character, casting)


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
        missed = sum(tick > now for tick in draft.slots(fighter))
        if missed and not draft.sheet(fighter.id).down:
            draft.mark(fighter.id, held=fighter.held + missed)


def _come_off(draft: FightDraft, caster: str, casting: Casting) -> None:
    draft.mark(caster, casting=None)
    shelved = next((each for each in draft.fight.shelved if each.card == casting.card), None)
    if shelved and draft.intact(shelved):
        draft.record(shelved=tuple(each for each in draft.fight.shelved if each is not shelved))
        exchanges.begin(draft, shelved)
        return
    spell, target = casting.spell, casting.target if casting.target in draft.fighters else None
    pool = spell_pool(draft.sheet(caster), spell, draft.house)
    pool += action_penalty(casting.action, draft.fighters[caster].actions)
    exchange = Exchange(
        card=casting.card,
        turn=draft.fight.turn,
        tick=casting.due,
        actor=caster,
        target=target,
        unseen=draft.unseen(caster, target),
        label=spell.trait,
        pool=pool + extra_dice(casting.modifier),
        difficulty=spell.difficulty,
        casting=casting,
        kind=spell.kind,
    )
    exchanges.begin(draft, exchange)


def _end_turn(draft: FightDraft) -> None:
    """Declarations open. Luck on the last roll can still reopen the turn, so little is cleared."""
    turn = draft.fight.turn
    if draft.fight.aged < turn:
        for character in draft.fighters:
            _age_conditions(draft, character)
    draft.record(turn=turn + 1, tick=None, aged=turn, initiatives={})


def _age_conditions(draft: FightDraft, character: str) -> None:
    sheet = draft.sheet(character)
    if any(condition.turns for condition in sheet.conditions.values()):
        draft.write(character, sheet.a_turn_later())
    for _, condition in sorted(sheet.conditions.items()):
        if condition.turns == 1:
            draft.say(f"{condition.name} ends for {draft.name(character)}.", character, vague="")


def sync_fighters(draft: FightDraft, *, quietly: bool = False) -> None:
    """Bring the ladder in line with the cast and its sheets."""
    if len(draft.cast) > limits.COMBATANTS:
        most = limits.COMBATANTS
        raise BadInput(f"A fight holds at most {most} combatants, not {len(draft.cast)}.")
    for fighter in draft.fight.fighters:
        if fighter.id not in draft.cast:
            remove(draft, fighter.id)
    for character in draft.cast:
        if character not in draft.fighters:
            _join(draft, character, quietly=quietly)
    if draft.pending:
        # A changed sheet or standing order may have answered what was asked.
        exchanges.resume(draft, draft.pending[0])


def remove(draft: FightDraft, character: str) -> None:
    draft.fighters.pop(character, None)
    fight = draft.fight
    if not all(map(draft.intact, fight.exchanges)):
        newest = fight.exchanges[-1]
        if newest.asks and not draft.intact(newest):
            draft.say("It comes to nothing", card=newest.card, gm_only=True)
        draft.record(exchanges=(newest,) if draft.pending else ())
    draft.record(
        initiatives={who: each for who, each in fight.initiatives.items() if who != character},
        departed=(*fight.departed, character),
    )


def _join(draft: FightDraft, character: str, *, quietly: bool) -> None:
    draft.fighters[character] = Fighter(id=character)
    if not quietly:
        draft.say(f"{draft.name(character)} joins the fight.", character)
    fresh = character not in draft.fight.departed and not draft.sheet(character).down
    if draft.fight.tick is not None and fresh:
        arrive_late(draft, character)
