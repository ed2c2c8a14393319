"""Moving down the ladder after each move, until somebody has something to decide."""

from rules.dice.rolls import extra_dice
from rules.systems.storyteller.fight import exchanges
from rules.systems.storyteller.fight.draft import Bout
from rules.systems.storyteller.fight.pools import action_penalty, spell_pool
from rules.systems.storyteller.fight.state import Casting, Exchange


def advance(bout: Bout) -> None:
    while bout.fight.tick is not None and not bout.pending:
        _catch_up(bout, bout.fight.tick)
        queue = bout.queue()
        if not queue:
            _end_turn(bout)
            return
        due = queue[0]
        bout.record(tick=due.tick)
        casting = bout.fighters[due.character].casting
        if not (due.spell and casting):
            return
        _come_off(bout, due.character, casting)


def lose_spell(bout: Bout, caster: str, verb: str) -> None:
    if casting := bout.fighters[caster].casting:
        bout.mark(caster, casting=None)
        says = f"{bout.name(caster)} {verb}"
        bout.say(f"{says} {casting.spell.name}.", caster, vague=f"{says} a spell.", tone="magic")


def _catch_up(bout: Bout, now: int) -> None:
    """The fallen lose their spells. Whoever gets up again holds the actions that they missed."""
    for fighter in list(bout.fighters.values()):
        if fighter.casting and not bout.able(fighter.id, fighter.casting.due):
            lose_spell(bout, fighter.id, "is down and loses")
        missed = sum(tick > now for tick in bout.slots(fighter))
        if missed and not bout.sheet(fighter.id).down:
            bout.mark(fighter.id, held=fighter.held + missed)


def _come_off(bout: Bout, caster: str, casting: Casting) -> None:
    bout.mark(caster, casting=None)
    shelved = next((each for each in bout.fight.shelved if each.card == casting.card), None)
    if shelved and bout.intact(shelved):
        bout.record(shelved=tuple(each for each in bout.fight.shelved if each is not shelved))
        exchanges.begin(bout, shelved)
        return
    spell, target = casting.spell, casting.target if casting.target in bout.fighters else None
    pool = spell_pool(bout.sheet(caster), spell, bout.house)
    pool += action_penalty(casting.action, bout.fighters[caster].actions)
    exchange = Exchange(
        card=casting.card,
        turn=bout.fight.turn,
        tick=casting.due,
        actor=caster,
        target=target,
        unseen=bout.unseen(caster, target),
        label=spell.trait,
        pool=pool + extra_dice(casting.modifier),
        difficulty=spell.difficulty,
        casting=casting,
        kind=spell.kind,
    )
    exchanges.begin(bout, exchange)


def _end_turn(bout: Bout) -> None:
    """Declarations open. Luck on the last roll can still reopen the turn, so little is cleared."""
    turn = bout.fight.turn
    if bout.fight.aged < turn:
        for character in bout.fighters:
            _age_conditions(bout, character)
    bout.record(turn=turn + 1, tick=None, aged=turn, initiatives={})


def _age_conditions(bout: Bout, character: str) -> None:
    sheet = bout.sheet(character)
    if any(condition.turns for condition in sheet.conditions.values()):
        bout.write(character, sheet.a_turn_later())
    for _, condition in sorted(sheet.conditions.items()):
        if condition.turns == 1:
            bout.say(f"{condition.name} ends for {bout.name(character)}.", character, vague="")
