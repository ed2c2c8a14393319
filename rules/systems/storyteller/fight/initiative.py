"""The start of a turn: declaring, arming Willpower, and initiative."""

from collections.abc import Sequence

from rules.dice.rolls import RollResult
from rules.systems.storyteller.fight import moves
from rules.systems.storyteller.fight.draft import FightDraft
from rules.systems.storyteller.fight.pools import INITIATIVE_DIFFICULTY, initiative_pool
from rules.systems.storyteller.fight.reader import on_tick
from rules.systems.storyteller.fight.state import LAST_PHASE, Fighter, Initiative
from rules.systems.storyteller.rolls.dice import plain_stakes
from rules.systems.storyteller.rolls.rolling import roll_pool, spend_luck, spend_willpower
from rules.values.refusals import BadInput, NotNow
from rules.values.words import counted

INITIATIVE = "Initiative"


def tick_of(roll: RollResult) -> int:
    return LAST_PHASE if roll.outcome == "botch" else roll.successes or 0


def declare(draft: FightDraft, move: moves.DeclareActions) -> None:
    who = draft.mover(move.character)
    fighter = draft.fighters[who]
    _check_unsurprised(draft, who)
    if draft.fight.tick is not None or who in draft.fight.initiatives:
        draft.forbid(who, "Actions are declared before initiative is rolled.", force=move.force)
    if draft.fight.tick is None:
        draft.mark(who, declared=move.actions)
    elif move.actions < fighter.spent:
        taken = counted(fighter.spent, "action")
        raise NotNow(f"{draft.name(who)} has already taken {taken}.", field="actions")
    elif fighter.tick is None:
        raise NotNow(f"{draft.name(who)} has no tick this turn. Set one first.")
    else:
        draft.close_luck()
        held = min(fighter.held, move.actions - fighter.spent)
        draft.mark(who, actions=move.actions, held=held, cutting_in=False)
    draft.say(f"{draft.name(who)} declares {counted(move.actions, 'action')}.", who, vague="")


def arm(draft: FightDraft, move: moves.ArmWillpower) -> None:
    who = draft.mover(move.character)
    if move.armed:
        draft.check_willpower(who)
    elif move.roll == "spell":
        _take_willpower_off_the_spell(draft, who)
    draft.arm(who, move.roll, armed=move.armed)
    verb = "arms" if move.armed else "no longer arms"
    draft.say(f"{draft.name(who)} {verb} Willpower for the next {move.roll} roll.", who, vague="")


def _take_willpower_off_the_spell(draft: FightDraft, caster: str) -> None:
    if casting := draft.fighters[caster].casting:
        draft.mark(caster, casting=casting.but(willpower=False))
    elif draft.pending and (waiting := draft.pending[0]).actor == caster and waiting.casting:
        plain = waiting.but(casting=waiting.casting.but(willpower=False))
        draft.record(exchanges=(*draft.fight.exchanges[:-1], plain))


def hand_in(draft: FightDraft, move: moves.OwnInitiative) -> None:
    who = draft.mover(move.character)
    _check_declaring(draft)
    if who in draft.fight.initiatives:
        raise NotNow(f"{draft.name(who)} has already rolled initiative for this turn.")
    if draft.sheet(who).down:
        raise NotNow(f"{draft.name(who)} is down.")
    _check_unsurprised(draft, who)
    draft.record(initiatives=draft.fight.initiatives | {who: _roll(draft, who, move.faces)})


def roll_all(draft: FightDraft, move: moves.RollInitiative) -> None:
    _check_declaring(draft)
    typed, rolled = move.faces or {}, dict(draft.fight.initiatives)
    standing = [who for who in draft.fighters if draft.takes_turn(who)]
    if all(draft.sheet(who).down for who in draft.fighters):
        raise NotNow("Nobody is standing. Add a combatant, or end the fight.")
    for who in typed:
        if draft.find(who, "faces") in rolled or who not in standing:
            raise BadInput(f"{draft.name(who)} has no initiative to roll.", field=f"faces.{who}")
    card = f"{draft.game.token}:turn"
    draft.say(f"Turn {draft.fight.turn}: initiative", card=card)
    for who in standing:
        rolled[who] = rolled.get(who) or _roll(draft, who, typed.get(who), card)
    draft.record(
        initiatives={who: rolled[who] for who in standing if "one" in rolled[who].roll.marks},
        first=(),
    )
    fighters = [
        Fighter(
            id=who,
            tick=tick_of(rolled[who].roll),
            actions=draft.fighters[who].declared,
            acted_under={},
        )
        for who in standing
    ]
    start_ticks(draft, fighters)


def start_ticks(draft: FightDraft, fighters: Sequence[Fighter]) -> None:
    """The last turn's cards stay open until the first move, so what they need of it is kept."""
    concerned = {who for each in draft.fight.exchanges for who in (each.actor, each.target)}
    before = [each for each in draft.fighters.values() if each.id in concerned or each.unspent]
    draft.place(fighters)
    for who, fighter in draft.fighters.items():
        if fighter.tick is None and draft.takes_turn(who):
            # A reopened card has left them standing after all.
            draft.mark(who, tick=tick_of(_roll(draft, who, None).roll), actions=1)
    ticks = [each.tick for each in draft.fighters.values() if each.tick is not None]
    draft.record(
        tick=max(ticks, default=0),
        turn_before=tuple(before) if concerned else (),
        left=(),
        departed=(),
    )


def arrive_late(draft: FightDraft, character: str) -> None:
    arrive_on(draft, character, tick_of(_roll(draft, character, None).roll))
    draft.mark(character, actions=1)


def arrive_on(draft: FightDraft, character: str, tick: int) -> None:
    """Whoever's tick has gone by acts on this one, unless that would give a hidden foe's away."""
    now = draft.require_tick()
    if tick <= now or draft.tick_is_secret_from(character):
        draft.mark(character, tick=tick)
        draft.record(tick=max(now, tick))
    else:
        draft.mark(character, tick=now, moved=True)


def luck_on_initiative(draft: FightDraft, character: str) -> None:
    earlier = draft.fight.initiatives[character]
    sheet, roll = spend_luck(draft.sheet(character), earlier.roll)
    draft.write(character, sheet)
    luckier = earlier.but(roll=_as_tick(roll))
    draft.record(initiatives=draft.fight.initiatives | {character: luckier})
    if draft.fight.tick is not None:
        draft.mark(character, tick=tick_of(roll))
        draft.record(tick=max(draft.fight.tick, tick_of(roll)))
    name = draft.name(character)
    draft.say(f"{name} spends Luck, and acts {on_tick(tick_of(roll))}.", character, vague="")
    draft.say(name, character, roll=luckier.roll, roll_key=luckier.key)


def _check_unsurprised(draft: FightDraft, who: str) -> None:
    if draft.surprised(who):
        raise NotNow(f"{draft.name(who)} is surprised, and has no action in the first turn.")


def _check_declaring(draft: FightDraft) -> None:
    if draft.fight.tick is not None:
        raise draft.refuse("Initiative has been rolled for this turn.")


def _roll(draft: FightDraft, who: str, typed: Sequence[int] | None, card: str = "") -> Initiative:
    pool = initiative_pool(draft.sheet(who), draft.house)
    willpower = draft.use_armed(who, "initiative", pool)
    if willpower:
        draft.write(who, spend_willpower(draft.sheet(who)))
    stakes = plain_stakes(INITIATIVE_DIFFICULTY, False, draft.house)
    stakes = stakes.but(willpower=True) if willpower else stakes
    try:
        roll = roll_pool(INITIATIVE, pool, stakes.on(pool), draft.dice, typed)
    except BadInput as wrong:
        field = f"faces.{who}" if card else wrong.field
        raise BadInput(f"{draft.name(who)}'s initiative: {wrong.message}", field=field) from None
    draft.mark(who, real_dice=typed is not None)
    key = f"{draft.game.token}:{who}"
    if draft.game.told:
        roll, name = _as_tick(roll), draft.name(who)
        draft.say(name if card else f"{name}'s initiative", who, roll=roll, roll_key=key, card=card)
    return Initiative(key=key, roll=roll)


def _as_tick(roll: RollResult) -> RollResult:
    return roll if roll.outcome == "botch" else roll.but(verdict=f"Tick {tick_of(roll)}")
