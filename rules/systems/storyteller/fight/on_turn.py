"""What a combatant does with an action."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple, TypeVar

from rules.dice.rolls import extra_dice, total
from rules.dice.throwing import check_pool, throw
from rules.systems.storyteller.fight import exchanges, moves, turn_order
from rules.systems.storyteller.fight.draft import Bout
from rules.systems.storyteller.fight.pools import action_penalty, arsenal, attack_pool
from rules.systems.storyteller.fight.reader import on_tick
from rules.systems.storyteller.fight.state import LAST_PHASE, Casting, Exchange, Pool, Step
from rules.systems.storyteller.fight.turn_order import lose_spell
from rules.systems.storyteller.gear import Spell, Weapon
from rules.systems.storyteller.rolls.pools import damage_pool, soak_pool, trait_pool
from rules.values.model import suggestion
from rules.values.refusals import BadInput, NotAllowed, NotNow

Gear = TypeVar("Gear", Weapon, Spell)


class Taken(NamedTuple):
    """An action that has just been spent."""

    tick: int
    number: int
    penalty: Pool
    held: bool


def comes_off_on(start: int, level: int) -> int:
    """A spell takes a tick per level, and whatever is unfinished at 0 comes off then."""
    return LAST_PHASE if start == LAST_PHASE else max(0, start - level)


def attack(bout: Bout, move: moves.LadderAttack) -> None:
    who = bout.mover(move.character, bout.up)
    target, sheet = bout.find(move.target, "target"), bout.sheet(who)
    weapons = arsenal(sheet)
    weapon = pick(weapons, move.weapon or next(iter(weapons)), "weapon")
    if target == who:
        raise BadInput(f"{bout.name(who)} needs somebody else to attack.", field="target")
    if move.difficulty is not None and not bout.seat.gm:
        raise NotAllowed("Only the GM changes a weapon's difficulty.", field="difficulty")
    if move.soak_faces is not None and not bout.seat.controls(target):
        raise NotAllowed(f"{bout.name(target)}'s soak is not yours to roll.", field="soak_faces")
    taken = _take_action(bout, who, force=move.force)
    _check_unpinned(bout, who, force=move.force)
    if not bout.able(target, taken.tick):
        bout.forbid(target, f"{bout.name(target)} is already down.", force=move.force)
    pool = attack_pool(sheet, weapon, bout.house) + taken.penalty + extra_dice(move.modifier)
    typed = ready(bout, who, "attack", pool, move.faces, willpower=move.willpower)
    if move.damage_faces is not None:
        typed["damage"] = move.damage_faces
        if bout.house.carry_over == "off":
            _count(bout, damage_pool(sheet, weapon), move.damage_faces, "damage_faces")
    if move.soak_faces is not None:
        typed["soak"] = move.soak_faces
        _count(bout, soak_pool(bout.sheet(target), weapon.kind), move.soak_faces, "soak_faces")
    bout.mark(who, opponent=target)
    if not bout.cast[who].hidden:
        bout.mark(target, opponent=bout.fighters[target].opponent or who)
    difficulty = move.difficulty or weapon.difficulty
    exchange = _exchange(bout, who, taken, "Attack", pool, difficulty).but(
        target=target, unseen=bout.unseen(who, target), weapon=weapon, kind=weapon.kind, typed=typed
    )
    exchanges.begin(bout, exchange)


def cast(bout: Bout, move: moves.CastSpell) -> None:
    who = bout.mover(move.character, bout.up)
    spell = pick(bout.sheet(who).spells, move.spell, "spell")
    target = bout.find(move.target, "target") if move.target else None
    if target is None and spell.effect != "none":
        raise BadInput(f"{spell.name} needs a target.", field="target")
    if bout.fighters[who].casting:
        raise NotNow(f"{bout.name(who)} is already casting a spell.")
    taken = _take_action(bout, who, force=move.force)
    _check_unpinned(bout, who, force=move.force)
    if move.willpower:
        bout.check_willpower(who)
        bout.arm(who, "spell")
    due = comes_off_on(taken.tick, spell.level)
    casting = Casting(
        spell=spell,
        target=target,
        action=taken.number,
        modifier=move.modifier,
        due=due,
        card=f"{bout.table.token}:spell",
    )
    bout.mark(who, casting=casting, no_sooner=due)
    begins = f"{bout.name(who)} begins"
    text = f"{begins} {spell.name}. It comes off {on_tick(due)}."
    bout.say(text, who, vague=f"{begins} a spell.", tone="magic")


def other_pool(bout: Bout, who: str, move: moves.OtherRoll) -> Pool:
    pool = trait_pool(bout.sheet(who), move.traits, bout.house)
    if not pool and move.modifier <= 0:
        raise BadInput("Pick a trait to roll, or give a number of dice.", field="traits")
    return pool


def other_roll(bout: Bout, move: moves.OtherRoll) -> None:
    who = bout.mover(move.character, bout.up)
    pool = other_pool(bout, who, move)
    traits = [term.label for term in pool[: len(move.traits)]]
    taken = _take_action(bout, who, force=move.force)
    if "Dexterity" in traits:
        _check_unpinned(bout, who, force=move.force)
    pool += taken.penalty + extra_dice(move.modifier)
    typed = ready(bout, who, "other", pool, move.faces, willpower=move.willpower)
    label = move.label or " + ".join(traits) or "Roll"
    exchanges.begin(
        bout, _exchange(bout, who, taken, label, pool, move.difficulty).but(typed=typed)
    )


def pass_action(bout: Bout, move: moves.PassAction) -> None:
    who = bout.mover(move.character, bout.up)
    _take_action(bout, who, force=move.force)
    bout.say(f"{bout.name(who)}: {move.label}" if move.label else f"{bout.name(who)} passes.", who)


def hold(bout: Bout, move: moves.HoldAction) -> None:
    who = bout.mover(move.character, bout.up)
    if who != bout.up:
        raise bout.refuse(f"It is not {bout.name(who)}'s move.")
    fighter = bout.fighters[who]
    now = 0 if fighter.cutting_in else bout.slots(fighter).count(bout.queue()[0].tick)
    bout.close_luck()
    bout.mark(who, held=fighter.held + now, cutting_in=False)
    bout.say(f"{bout.name(who)} holds.", who)


def use_held(bout: Bout, move: moves.UseHeldAction) -> None:
    who = bout.mover(move.character)
    reason = f"{bout.name(who)} has no held action to use now."
    if bout.fight.tick is None or not bout.able(who, bout.fight.tick):
        raise NotNow(reason)
    if bout.pending:
        raise bout.refuse("Another action is still being played out.")
    if not bout.may_cut_in(who):
        bout.forbid(who, reason, force=move.force)
    bout.close_luck()
    bout.mark(who, cutting_in=True)
    bout.say(f"{bout.name(who)} steps in.", who)


def give_up_spell(bout: Bout, move: moves.GiveUpSpell) -> None:
    drop_spell(bout, bout.mover(move.character), "gives up")


def drop_spell(bout: Bout, caster: str, verb: str) -> None:
    if not bout.fighters[caster].casting:
        raise NotNow(f"{bout.name(caster)} is not casting a spell.")
    bout.close_luck()
    lose_spell(bout, caster, verb)
    bout.mark(caster, no_sooner=bout.fight.tick)


def flee(bout: Bout, move: moves.Flee) -> None:
    who = bout.mover(move.character, bout.up)
    if bout.fight.tick is not None:
        _take_action(bout, who, force=move.force)
    elif bout.sheet(who).down:
        bout.forbid(who, f"{bout.name(who)} is down.", force=move.force)
    _check_unpinned(bout, who, force=move.force)
    bout.say(f"{bout.name(who)} flees.", who)
    turn_order.remove(bout, who)


def ready(
    bout: Bout,
    who: str,
    step: Step,
    pool: Pool,
    faces: tuple[int, ...] | None,
    *,
    willpower: bool,
) -> dict[Step, tuple[int, ...]]:
    """Check a roll that a move makes at once, and give the real dice to put on its card."""
    check_pool(total(pool))
    if willpower:
        bout.check_willpower(who, pool)
        bout.arm(who, step)
    if faces is not None:
        throw(total(pool), bout.dice, faces)
    if total(pool) > 0:
        bout.mark(who, real_dice=faces is not None)
    return {step: faces} if faces else {}


def _count(bout: Bout, pool: Pool, faces: Sequence[int], field: str) -> None:
    throw(total(pool), bout.dice, faces, again=10, field=field)


def _take_action(bout: Bout, who: str, *, force: bool) -> Taken:
    name, fighter, tick = bout.name(who), bout.fighters[who], bout.require_tick()
    if bout.pending:
        raise bout.refuse(f"It is not {name}'s move.")
    up = bout.up == who
    if not up and not bout.may_cut_in(who):
        if not bout.able(who, tick):
            reason = f"{name} is down."
        elif not fighter.unspent:
            reason = f"{name} has no action left this turn."
        else:
            reason = f"It is not {name}'s move."
        # The log's copy of a refusal must not say who was up instead.
        bout.forbid(who, reason if force else bout.refuse(reason).message, force=force)
    bout.close_luck()
    number = fighter.spent + 1 if fighter.unspent else 0
    if number:
        bout.spend_action(who, due=up and not fighter.cutting_in)
    bout.mark(who, cutting_in=False)
    held = fighter.cutting_in or not up
    return Taken(tick, number, action_penalty(number, fighter.actions), held)


def _check_unpinned(bout: Bout, who: str, *, force: bool) -> None:
    if bout.sheet(who).pinned:
        reason = f"{bout.name(who)}'s armour takes Dexterity below 0, which rules out haste."
        bout.forbid(who, reason, force=force)


def _exchange(
    bout: Bout, who: str, taken: Taken, label: str, pool: Pool, difficulty: int
) -> Exchange:
    return Exchange(
        card=bout.table.token,
        turn=bout.fight.turn,
        tick=taken.tick,
        actor=who,
        held=taken.held,
        label=label,
        pool=pool,
        difficulty=difficulty,
    )


def pick(carried: Mapping[str, Gear], wanted: str, field: str) -> Gear:
    by_name = {each.name.casefold(): each for each in carried.values()}
    if found := carried.get(wanted) or by_name.get(wanted.casefold()):
        return found
    hint = suggestion(wanted, (each.name for each in carried.values()))
    raise BadInput(f"This sheet has no {field} “{wanted}”.{hint}", field=field)
