"""The start of a turn: declaring, arming Willpower, and initiative."""

from collections.abc import Sequence

from rules.dice.rolls import Roll
from rules.procedures.protocol import Seat
from rules.systems.storyteller.fight import moves
from rules.systems.storyteller.fight.draft import Bout
from rules.systems.storyteller.fight.pools import INITIATIVE_DIFFICULTY, initiative_pool
from rules.systems.storyteller.fight.reader import on_tick
from rules.systems.storyteller.fight.state import LAST_PHASE, Fighter, Initiative
from rules.systems.storyteller.rolls.dice import Stakes
from rules.systems.storyteller.rolls.rolling import roll_pool, spend_luck, spend_willpower
from rules.values.refusals import BadInput, NotNow
from rules.values.words import counted


def tick_of(roll: Roll) -> int:
    return LAST_PHASE if roll.outcome == "botch" else roll.successes or 0


def declare(bout: Bout, move: moves.DeclareActions) -> None:
    who = bout.mover(move.character)
    fighter = bout.fighters[who]
    if bout.fight.tick is not None or who in bout.fight.initiatives:
        bout.forbid(who, "Actions are declared before initiative is rolled.", force=move.force)
    if bout.fight.tick is None:
        bout.mark(who, declared=move.actions)
    elif move.actions < fighter.spent:
        taken = counted(fighter.spent, "action")
        raise NotNow(f"{bout.name(who)} has already taken {taken}.", field="actions")
    elif fighter.tick is None:
        raise NotNow(f"{bout.name(who)} has no tick this turn. Set one first.")
    else:
        bout.close_luck()
        held = min(fighter.held, move.actions - fighter.spent)
        bout.mark(who, actions=move.actions, held=held, cutting_in=False)
    bout.say(f"{bout.name(who)} declares {counted(move.actions, 'action')}.", who, vague="")


def arm(bout: Bout, move: moves.ArmWillpower) -> None:
    who = bout.mover(move.character)
    if move.armed:
        bout.check_willpower(who)
    bout.arm(who, move.roll, armed=move.armed)
    verb = "arms" if move.armed else "no longer arms"
    bout.say(f"{bout.name(who)} {verb} Willpower for the next {move.roll} roll.", who, vague="")


def hand_in(bout: Bout, move: moves.OwnInitiative) -> None:
    who = bout.mover(move.character)
    _check_declaring(bout)
    if who in bout.fight.initiatives:
        raise NotNow(f"{bout.name(who)} has already rolled initiative for this turn.")
    if bout.sheet(who).down:
        raise NotNow(f"{bout.name(who)} is down.")
    bout.close_luck()
    bout.record(initiatives=bout.fight.initiatives | {who: _roll(bout, who, move.faces)})


def roll_all(bout: Bout, move: moves.RollInitiative) -> None:
    _check_declaring(bout)
    typed, rolled = move.faces or {}, dict(bout.fight.initiatives)
    standing = [who for who in bout.fighters if not bout.sheet(who).down]
    if not standing:
        raise NotNow("Nobody is standing. Add a combatant, or end the fight.")
    for who in typed:
        if bout.find(who, "faces") in rolled or who not in standing:
            raise BadInput(f"{bout.name(who)} has no initiative to roll.", field=f"faces.{who}")
    card = f"{bout.table.token}:turn"
    bout.say(f"Turn {bout.fight.turn}: initiative", card=card)
    for who in standing:
        rolled[who] = rolled.get(who) or _roll(bout, who, typed.get(who), card)
    ticks = {who: tick_of(rolled[who].roll) for who in standing}
    for who, fighter in bout.fighters.items():
        bout.fighters[who] = Fighter(
            id=who,
            armed=fighter.armed,
            real_dice=fighter.real_dice,
            opponent=fighter.opponent,
            tick=ticks.get(who),
            actions=fighter.declared if who in ticks else 0,
        )
    bout.record(
        tick=max(ticks.values()),
        initiatives={who: rolled[who] for who in standing if "one" in rolled[who].roll.marks},
        exchanges=(),
        shelved=(),
        first=(),
        departed=(),
    )


def arrive_late(bout: Bout, character: str) -> None:
    """A newcomer whose tick has gone by acts on this one, as the players know it."""
    rolled = tick_of(_roll(bout, character, None).roll)
    ticks = (rolled, bout.fight.tick, bout.tick_for(Seat(gm=bout.cast[character].hidden)))
    bout.mark(character, tick=min(tick for tick in ticks if tick is not None), actions=1)


def luck_on_initiative(bout: Bout, character: str) -> None:
    earlier = bout.fight.initiatives[character]
    sheet, roll = spend_luck(bout.sheet(character), earlier.roll)
    bout.write(character, sheet)
    luckier = earlier.but(roll=_as_tick(roll))
    bout.record(initiatives=bout.fight.initiatives | {character: luckier})
    if bout.fight.tick is not None:
        bout.mark(character, tick=tick_of(roll))
        bout.record(tick=max(bout.fight.tick, tick_of(roll)))
    name = bout.name(character)
    bout.say(f"{name} spends Luck, and acts {on_tick(tick_of(roll))}.", character, vague="")
    bout.say(name, character, roll=luckier.roll, roll_key=luckier.key)


def _check_declaring(bout: Bout) -> None:
    if bout.fight.tick is not None:
        raise bout.refuse("Initiative has been rolled for this turn.")


def _roll(bout: Bout, who: str, typed: Sequence[int] | None, card: str = "") -> Initiative:
    pool = initiative_pool(bout.sheet(who), bout.house)
    willpower = bout.use_armed(who, "initiative", pool)
    if willpower:
        bout.write(who, spend_willpower(bout.sheet(who)))
    stakes = Stakes(difficulty=INITIATIVE_DIFFICULTY, willpower=willpower, house_rules=bout.house)
    try:
        roll = _as_tick(roll_pool("Initiative", pool, stakes, bout.dice, typed))
    except BadInput as wrong:
        field = f"faces.{who}" if card else wrong.field
        raise BadInput(f"{bout.name(who)}'s initiative: {wrong.message}", field=field) from None
    bout.mark(who, real_dice=typed is not None)
    key = f"{bout.table.token}:{who}"
    caption = bout.name(who) if card else f"{bout.name(who)}'s initiative"
    bout.say(caption, who, roll=roll, roll_key=key, card=card)
    return Initiative(key=key, roll=roll)


def _as_tick(roll: Roll) -> Roll:
    return roll if roll.outcome == "botch" else roll.but(verdict=f"Tick {tick_of(roll)}")
