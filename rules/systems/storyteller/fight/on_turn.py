"""What a combatant does with an action."""

from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple, TypeVar

from rules.dice.rolls import extra_dice, rolls_again, total
from rules.dice.throwing import check_pool, throw
from rules.sheets.pools import still_owed, ticked_terms
from rules.systems.storyteller.fight import exchanges, moves, turn_order
from rules.systems.storyteller.fight.draft import FightDraft
from rules.systems.storyteller.fight.effects.spells import chosen_targets
from rules.systems.storyteller.fight.pools import action_penalty, arsenal, attack_pool, spell_pool
from rules.systems.storyteller.fight.reader import on_tick
from rules.systems.storyteller.fight.state import LAST_PHASE, Casting, Exchange, Pool, Step
from rules.systems.storyteller.fight.turn_order import lose_spell
from rules.systems.storyteller.gear import Spell, Weapon
from rules.systems.storyteller.rolls.pools import damage_pool, soak_pool, trait_pool, with_ticks
from rules.systems.storyteller.sheet import StorytellerSheet
from rules.values.folding import named
from rules.values.model import suggestion
from rules.values.refusals import BadInput, NotAllowed, NotNow

Gear = TypeVar("Gear", Weapon, Spell)

SPELL_CARD = ":spell"


class Taken(NamedTuple):
    """An action that has just been spent."""

    tick: int
    number: int
    penalty: Pool
    held: bool


def comes_off_on(start: int, level: int) -> int:
    """A spell takes a tick per level, and whatever is unfinished at 0 comes off then."""
    return LAST_PHASE if start == LAST_PHASE else max(0, start - level)


def attack(draft: FightDraft, move: moves.LadderAttack) -> None:
    who = draft.mover(move.character, draft.up)
    target, sheet = draft.find(move.target, "target"), draft.sheet(who)
    weapons = arsenal(sheet)
    weapon = pick(weapons, move.weapon or next(iter(weapons)), "weapon")
    if target == who:
        raise BadInput(f"{draft.name(who)} needs somebody else to attack.", field="target")
    if move.difficulty is not None and not draft.perms.gm:
        raise NotAllowed("Only the GM changes a weapon's difficulty.", field="difficulty")
    if move.soak_faces is not None and not draft.perms.controls(target):
        raise NotAllowed(f"{draft.name(target)}'s soak is not yours to roll.", field="soak_faces")
    taken = _take_action(draft, who, force=move.force)
    _check_unpinned(draft, who, force=move.force)
    if not draft.able(target, taken.tick):
        draft.forbid(target, f"{draft.name(target)} is already down.", force=move.force)
    pool = with_ticks(sheet, attack_pool(sheet, weapon, draft.house), move.using, draft.house)
    pool += taken.penalty + extra_dice(move.modifier)
    draft.pay(who, move.spend)
    typed = ready(draft, who, "attack", pool, move.faces, willpower=move.willpower)
    if move.damage_faces is not None:
        typed["damage"] = move.damage_faces
        if draft.house.carry_over == "off":
            _count(draft, damage_pool(sheet, weapon), move.damage_faces, "damage_faces")
    if move.soak_faces is not None:
        typed["soak"] = move.soak_faces
        _count(draft, soak_pool(draft.sheet(target), weapon.kind), move.soak_faces, "soak_faces")
    draft.engage(who, target)
    difficulty = move.difficulty or weapon.difficulty
    aim = {"target": target, "weapon": weapon, "kind": weapon.kind}
    exchange = _exchange(draft, who, taken, "Attack", pool, difficulty, typed=typed, **aim)
    exchanges.begin(draft, exchange)


def cast(draft: FightDraft, move: moves.CastSpell) -> None:
    who = draft.mover(move.character, draft.up)
    spell = pick(draft.sheet(who).spells, move.spell, "spell")
    targets = chosen_targets(draft, spell, move.target, move.targets)
    if draft.fighters[who].casting:
        raise NotNow(f"{draft.name(who)} is already casting a spell.")
    taken = _take_action(draft, who, force=move.force)
    _check_unpinned(draft, who, force=move.force)
    if move.willpower:
        draft.check_willpower(who)
    sheet, house = draft.sheet(who), draft.house
    ticked = ticked_terms(sheet, spell_pool(sheet, spell, house), move.using, house.specialities)
    draft.pay(who, spell_cost(sheet, spell, move.spend))
    due = comes_off_on(taken.tick, spell.level)
    casting = Casting(
        spell=spell.but(description=""),
        target=next(iter(targets), None),
        others=targets[1:],
        action=taken.number,
        modifier=move.modifier,
        due=due,
        card=f"{draft.game.token}{SPELL_CARD}",
        willpower=move.willpower,
        ticked=ticked,
    )
    draft.mark(who, casting=casting, no_sooner=due)
    begins = f"{draft.name(who)} begins"
    text = f"{begins} {spell.name}. It comes off {on_tick(due)}."
    draft.say(text, who, vague=f"{begins} a spell.", tone="magic")


def spell_cost(sheet: StorytellerSheet, spell: Spell, more: Mapping[str, int]) -> dict[str, int]:
    cost = still_owed(sheet, spell.spend)
    return cost | {track: cost.get(track, 0) + points for track, points in more.items()}


def other_pool(draft: FightDraft, who: str, move: moves.OtherRoll) -> Pool:
    pool = trait_pool(draft.sheet(who), move.traits, draft.house)
    if not pool and move.modifier <= 0:
        raise BadInput("Pick a trait to roll, or give a number of dice.", field="traits")
    return with_ticks(draft.sheet(who), pool, move.using, draft.house)


def other_roll(draft: FightDraft, move: moves.OtherRoll) -> None:
    who = draft.mover(move.character, draft.up)
    pool = other_pool(draft, who, move)
    traits = [term.label for term in pool[: len(move.traits)]]
    taken = _take_action(draft, who, force=move.force)
    if any(term.trait == "Dexterity" for term in pool):
        _check_unpinned(draft, who, force=move.force)
    draft.pay(who, move.spend)
    pool += taken.penalty + extra_dice(move.modifier)
    typed = ready(draft, who, "other", pool, move.faces, willpower=move.willpower)
    label = move.label or " + ".join(traits) or "Roll"
    exchanges.begin(draft, _exchange(draft, who, taken, label, pool, move.difficulty, typed=typed))


def pass_action(draft: FightDraft, move: moves.PassAction) -> None:
    who = draft.mover(move.character, draft.up)
    _take_action(draft, who, force=move.force, unnoticed=draft.cast[who].hidden)
    draft.say(
        f"{draft.name(who)}: {move.label}" if move.label else f"{draft.name(who)} passes.", who
    )


def hold(draft: FightDraft, move: moves.HoldAction) -> None:
    who = draft.mover(move.character, draft.up)
    if who != draft.up:
        raise draft.refuse(f"It is not {draft.name(who)}'s move.")
    fighter = draft.fighters[who]
    now = 0 if fighter.cutting_in else draft.slots(fighter).count(draft.queue()[0].tick)
    if not draft.cast[who].hidden:
        draft.close_luck()
    draft.mark(who, held=fighter.held + now, cutting_in=False)
    draft.count_turn(who)
    draft.say(f"{draft.name(who)} holds.", who)


def use_held(draft: FightDraft, move: moves.UseHeldAction) -> None:
    who = draft.mover(move.character)
    reason = f"{draft.name(who)} has no held action to use now."
    if draft.fight.tick is None or not draft.able(who, draft.fight.tick):
        raise NotNow(reason)
    if draft.pending:
        raise draft.refuse("Another action is still being played out.")
    if not draft.may_cut_in(who):
        draft.forbid(who, reason, force=move.force)
    draft.close_luck()
    draft.mark(who, cutting_in=True)
    draft.say(f"{draft.name(who)} steps in.", who)


def give_up_spell(draft: FightDraft, move: moves.GiveUpSpell) -> None:
    drop_spell(draft, draft.mover(move.character), "gives up")


def drop_spell(draft: FightDraft, caster: str, verb: str) -> None:
    if not draft.fighters[caster].casting:
        raise NotNow(f"{draft.name(caster)} is not casting a spell.")
    draft.close_luck()
    lose_spell(draft, caster, verb)
    draft.mark(caster, no_sooner=draft.tick_known_to(caster, draft.require_tick()))


def flee(draft: FightDraft, move: moves.Flee) -> None:
    who = draft.mover(move.character, draft.up)
    if draft.fight.tick is not None:
        _take_action(draft, who, force=move.force)
    elif not draft.takes_turn(who):
        why = "down" if draft.sheet(who).down else "surprised"
        draft.forbid(who, f"{draft.name(who)} is {why}.", force=move.force)
    _check_unpinned(draft, who, force=move.force)
    draft.say(f"{draft.name(who)} flees.", who)
    turn_order.remove(draft, who)


def ready(
    draft: FightDraft,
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
        draft.check_willpower(who, pool)
        draft.arm(who, step)
    if faces is not None:
        throw(total(pool), draft.dice, faces, again=rolls_again(pool))
    if total(pool) > 0:
        draft.mark(who, real_dice=faces is not None)
    return {step: faces} if faces else {}


def _count(draft: FightDraft, pool: Pool, faces: Sequence[int], field: str) -> None:
    throw(total(pool), draft.dice, faces, again=10, field=field)


def _take_action(draft: FightDraft, who: str, *, force: bool, unnoticed: bool = False) -> Taken:
    """What goes `unnoticed` leaves Luck open, or its closing would tell the players of it."""
    name, fighter, tick = draft.name(who), draft.fighters[who], draft.require_tick()
    if draft.pending:
        raise draft.refuse(f"It is not {name}'s move.")
    up = draft.up == who
    if not up and not draft.may_cut_in(who):
        if not draft.able(who, tick):
            reason = f"{name} is down."
        elif draft.surprised(who):
            reason = f"{name} is surprised."
        elif not fighter.unspent:
            reason = f"{name} has no action left this turn."
        else:
            reason = f"It is not {name}'s move."
        # The log's copy of a refusal must not say who was up instead.
        draft.forbid(who, reason if force else draft.refuse(reason).message, force=force)
    if not unnoticed:
        draft.close_luck()
    held = fighter.cutting_in or not up
    tick = draft.tick_known_to(who, tick) if held else tick
    number = fighter.spent + 1 if fighter.unspent else 0
    if number:
        draft.spend_action(who, due=up and not fighter.cutting_in)
    else:
        draft.mark(who, cutting_in=False)
    return Taken(tick, number, action_penalty(number, fighter.actions), held)


def _check_unpinned(draft: FightDraft, who: str, *, force: bool) -> None:
    if draft.sheet(who).pinned:
        reason = f"{draft.name(who)}'s armour takes Dexterity below 0, which rules out haste."
        draft.forbid(who, reason, force=force)


def _exchange(
    draft: FightDraft, who: str, taken: Taken, label: str, pool: Pool, difficulty: int, **more: Any
) -> Exchange:
    return Exchange(
        card=draft.game.token,
        turn=draft.fight.turn,
        tick=taken.tick,
        actor=who,
        held=taken.held,
        label=label,
        pool=pool,
        difficulty=difficulty,
        **more,
    )


def pick(carried: Mapping[str, Gear], wanted: str, field: str) -> Gear:
    by_name = {each.name: each for each in carried.values()}
    if found := carried.get(wanted) or named(wanted, by_name):
        return found
    hint = suggestion(wanted, (each.name for each in carried.values()))
    raise BadInput(f"This sheet has no {field} “{wanted}”.{hint}", field=field)
