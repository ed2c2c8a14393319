"""Who takes part, and moving down the ladder until somebody has something to decide."""

from rules.dice.rolls import extra_dice
from rules.systems.storyteller.fight import exchanges
from rules.systems.storyteller.fight.draft import Bout
from rules.systems.storyteller.fight.initiative import arrive_late
from rules.systems.storyteller.fight.pools import action_penalty, spell_pool
from rules.systems.storyteller.fight.state import Casting, Exchange, Fighter
from rules.values import limits
from rules.values.refusals import BadInput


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


def muster(bout: Bout, *, quietly: bool = False) -> None:
    """Bring the ladder in line with the cast and its sheets."""
    if len(bout.cast) > limits.COMBATANTS:
        most = limits.COMBATANTS
        raise BadInput(f"A fight holds at most {most} combatants, not {len(bout.cast)}.")
    for fighter in bout.fight.fighters:
        if fighter.id not in bout.cast:
            remove(bout, fighter.id)
    for character in bout.cast:
        if character not in bout.fighters:
            _join(bout, character, quietly=quietly)
    if bout.pending:
        # A changed sheet or standing order may have answered what was asked.
        exchanges.resume(bout, bout.pending[0])


def remove(bout: Bout, character: str) -> None:
    bout.fighters.pop(character, None)
    fight = bout.fight
    if not all(map(bout.intact, fight.exchanges)):
        newest = fight.exchanges[-1]
        if newest.asks and not bout.intact(newest):
            bout.say("It comes to nothing", card=newest.card, gm_only=True)
        bout.record(exchanges=(newest,) if bout.pending else ())
    bout.record(
        initiatives={who: each for who, each in fight.initiatives.items() if who != character},
        departed=(*fight.departed, character),
    )


def _join(bout: Bout, character: str, *, quietly: bool) -> None:
    bout.fighters[character] = Fighter(id=character)
    if not quietly:
        bout.say(f"{bout.name(character)} joins the fight.", character)
    fresh = character not in bout.fight.departed and not bout.sheet(character).down
    if bout.fight.tick is not None and fresh:
        arrive_late(bout, character)
