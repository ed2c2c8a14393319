"""The roll that a move would make, as its form is filled in. It reads only the mover's sheet."""

from rules.dice.rolls import Preview, extra_dice, total
from rules.dice.throwing import check_pool
from rules.systems.storyteller.fight import moves, pools
from rules.systems.storyteller.fight.display.choices import preview
from rules.systems.storyteller.fight.draft import Bout
from rules.systems.storyteller.fight.on_turn import other_pool, pick
from rules.systems.storyteller.fight.state import Step
from rules.systems.storyteller.rolls.dice import Stakes

RolledMove = moves.LadderAttack | moves.CastSpell | moves.OtherRoll


def forecast(bout: Bout, move: RolledMove) -> Preview:
    who = bout.mover(move.character, bout.up)
    sheet, fighter = bout.sheet(who), bout.fighters[who]
    step: Step
    if isinstance(move, moves.LadderAttack):
        weapons = pools.arsenal(sheet)
        weapon = pick(weapons, move.weapon or next(iter(weapons)), "weapon")
        step, label, difficulty = "attack", weapon.name, move.difficulty or weapon.difficulty
        pool = pools.attack_pool(sheet, weapon, bout.house)
    elif isinstance(move, moves.CastSpell):
        spell = pick(sheet.spells, move.spell, "spell")
        step, label, difficulty = "spell", spell.name, spell.difficulty
        pool = pools.spell_pool(sheet, spell, bout.house)
    else:
        step, label, difficulty = "other", move.label or "Roll", move.difficulty
        pool = other_pool(bout, who, move)
    pool += pools.action_penalty(fighter.spent + 1, fighter.actions)
    pool += extra_dice(move.modifier)
    check_pool(total(pool))
    if move.willpower:
        bout.check_willpower(who, pool)
    stakes = Stakes(difficulty=difficulty, willpower=move.willpower)
    shown = preview(bout, who, step, label, pool, stakes)
    return shown.but(button=f"Begin {label}") if step == "spell" else shown
