"""What a combatant may do with an action, and the odds of each choice."""

from functools import lru_cache

from rules.dice.rolls import Preview, extra_dice, total
from rules.dice.throwing import check_pool
from rules.sheets.pools import cost_in_words, paid, ticks
from rules.systems.storyteller.fight import groups, moves, pools
from rules.systems.storyteller.fight.display.shapes import (
    ActionsChoice,
    GroupMember,
    LadderDeclaration,
    LadderMove,
    LadderTarget,
    SpellChoice,
    SpendablePool,
    WeaponChoice,
)
from rules.systems.storyteller.fight.display.targets import Swing, armed
from rules.systems.storyteller.fight.draft import FightDraft
from rules.systems.storyteller.fight.on_turn import comes_off_on, other_pool, pick, spell_cost
from rules.systems.storyteller.fight.reader import FightReader, on_tick
from rules.systems.storyteller.fight.state import Pool, Step
from rules.systems.storyteller.rolls.dice import Stakes
from rules.systems.storyteller.rolls.odds import pool_odds, preview_pool
from rules.systems.storyteller.rolls.pools import PINNED, with_ticks
from rules.systems.storyteller.sheet import StorytellerSheet
from rules.systems.storyteller.status import condition
from rules.values.folding import sort_key
from rules.values.words import listed
from rules.visibility import Permissions

ACTIONS_COMPARED = 3
WEAPONS_WITH_TARGET_ODDS = 6
"""Each costs one sum per combatant on every refresh, and a sheet may hold hundreds."""


def declaration(reader: FightReader, character: str) -> LadderDeclaration:
    who, fighter, house = reader.cast[character], reader.fighters[character], reader.house
    weapon = next(iter(pools.arsenal(who.sheet).values()))
    pool = pools.within_limit(pools.attack_pool(who.sheet, weapon, house))
    dice, stakes = total(pool), Stakes(difficulty=weapon.difficulty, house_rules=house).on(pool)
    counts = sorted({*range(1, ACTIONS_COMPARED + 1), fighter.declared})
    handed_in = reader.fight.initiatives.get(character)
    return LadderDeclaration(
        character=character,
        name=who.name,
        npc=who.npc,
        actions=fighter.declared,
        weapon=weapon.name,
        choices=tuple(_actions_choice(count, dice, stakes) for count in counts),
        initiative_dice=max(0, total(pools.initiative_pool(who.sheet, house))),
        willpower=who.sheet.willpower.temporary,
        armed="initiative" in fighter.armed,
        handed_in=handed_in.roll.verdict if handed_in else "",
        real_dice=fighter.real_dice,
    )


@lru_cache(maxsize=512)
def _actions_choice(actions: int, dice: int, stakes: Stakes) -> ActionsChoice:
    penalties = (total(pools.action_penalty(k, actions)) for k in range(1, actions + 1))
    left = tuple(max(0, dice + penalty) for penalty in penalties)
    chances = tuple(pool_odds(each, stakes).outcomes["success"] for each in left)
    return ActionsChoice(actions=actions, dice=left, chances=chances, hits=sum(chances))


def preview(
    reader: FightReader,
    character: str,
    step: Step,
    label: str,
    pool: Pool,
    stakes: Stakes,
    *,
    offers_willpower: bool = True,
) -> Preview:
    sheet = reader.sheet(character)
    spending = stakes.willpower or armed(reader, character, step)
    return preview_pool(
        label,
        pools.within_limit(pool),
        stakes.but(willpower=spending, house_rules=reader.house).on(pool),
        willpower=sheet.willpower.temporary if offers_willpower else 0,
        luck=sheet.luck_on_offer,
    )


def next_move(reader: FightReader, perms: Permissions, character: str, tick: int) -> LadderMove:
    who, fighter, house = reader.cast[character], reader.fighters[character], reader.house
    sheet, number = who.sheet, fighter.spent + 1
    penalty = pools.action_penalty(number, fighter.actions)
    everyone = sorted(
        (
            LadderTarget(
                id=key,
                name=each.name,
                ally=not reader.opposed(character, key),
                side=reader.side(key),
                condition=condition(each.sheet, house),
                down=each.sheet.down,
                hidden=each.hidden,
            )
            for key in reader.fighters
            if perms.sees(each := reader.cast[key])
        ),
        key=lambda target: (target.ally, target.down, target.hidden),
    )
    targets = tuple(each for each in everyone if each.id != character and not each.down)
    rivals = [each.id for each in targets if not each.ally]
    likely = None if reader.side(character) == "neutral" else next(iter(rivals), None)
    likely = fighter.opponent if fighter.opponent in rivals else likely

    weapons = []
    for place, (key, weapon) in enumerate(pools.arsenal(sheet).items()):
        pool = pools.attack_pool(sheet, weapon, house) + penalty
        stakes = Stakes(difficulty=weapon.difficulty)
        roll = preview(reader, character, "attack", weapon.name, pool, stakes)
        swing, aimed = Swing(reader, perms, character, weapon, roll), targets
        if place < WEAPONS_WITH_TARGET_ODDS:
            roll, aimed = swing.at(likely), tuple(map(swing.listed, targets))
        foes, allies = (tuple(t for t in aimed if t.ally == ally) for ally in (False, True))
        weapons.append(
            WeaponChoice(
                key=key,
                name=weapon.name,
                preview=roll,
                foes=foes,
                allies=allies,
                ticks=ticks(sheet, pool),
            )
        )

    spells = []
    for key, spell in sorted(
        sheet.spells.items(), key=lambda each: (each[1].level, sort_key(each[1].name))
    ):
        pool = pools.spell_pool(sheet, spell, house) + penalty
        stakes = Stakes(difficulty=spell.difficulty)
        begun = preview(reader, character, "spell", spell.name, pool, stakes)
        choice = SpellChoice(
            key=key,
            name=spell.name,
            preview=begun.but(button=f"Begin {spell.name}"),
            timing=f"Level {spell.level}: comes off {on_tick(comes_off_on(tick, spell.level))}",
            needs_target=spell.needs_target,
            most_targets=spell.targets,
            effects=", ".join(spell.effects),
            description=spell.description,
            cost=listed(cost_in_words(sheet, spell.spend)),
            ticks=ticks(sheet, pool),
        )
        spells.append(choice)

    return LadderMove(
        likely_target=likely,
        group=_group(reader) if perms.gm else (),
        key=f"{reader.fight.turn}-{number}-{character}",
        caster=bool(spells) and spells[0].preview.dice > weapons[0].preview.dice,
        character=character,
        name=who.name,
        action=pools.nth_action(number, fighter.actions) if penalty else "",
        willpower=sheet.willpower.temporary,
        armed=fighter.armed,
        real_dice=fighter.real_dice,
        weapons=tuple(weapons),
        spells=tuple(spells),
        spell_targets=tuple(everyone) if spells else (),
        traits=sheet.labelled(),
        ticks=ticks(sheet),
        pools=pools_of(sheet),
        warning=PINNED if sheet.pinned else "",
    )


def pools_of(sheet: StorytellerSheet) -> tuple[SpendablePool, ...]:
    pools = sheet.template.pools.items()
    return tuple(SpendablePool(id=k, name=each.name, left=sheet.level(k)[0]) for k, each in pools)


def _group(reader: FightReader) -> tuple[GroupMember, ...]:
    ready = groups.ready_together(reader)
    if len(ready) < 2:
        return ()

    def member(key: str) -> GroupMember:
        sheet, fighter = reader.sheet(key), reader.fighters[key]
        weapon = next(iter(pools.arsenal(sheet).values()))
        dice = total(pools.attack_pool(sheet, weapon, reader.house))
        spells = (pools.spell_pool(sheet, each, reader.house) for each in sheet.spells.values())
        return GroupMember(
            id=key,
            name=reader.name(key),
            weapon=weapon.name,
            dice=max(0, dice + total(pools.action_penalty(fighter.spent + 1, fighter.actions))),
            caster=any(total(pool) > dice for pool in spells),
        )

    return tuple(map(member, ready))


RolledMove = moves.LadderAttack | moves.CastSpell | moves.OtherRoll


def preview_move(draft: FightDraft, move: RolledMove) -> Preview:
    who = draft.mover(move.character, draft.up)
    sheet, fighter = draft.sheet(who), draft.fighters[who]
    cost = move.spend
    step: Step
    if isinstance(move, moves.LadderAttack):
        weapons = pools.arsenal(sheet)
        weapon = pick(weapons, move.weapon or next(iter(weapons)), "weapon")
        step, label, difficulty = "attack", weapon.name, move.difficulty or weapon.difficulty
        pool = pools.attack_pool(sheet, weapon, draft.house)
        pool = with_ticks(sheet, pool, move.using, draft.house)
    elif isinstance(move, moves.CastSpell):
        spell = pick(sheet.spells, move.spell, "spell")
        step, label, difficulty = "spell", spell.name, spell.difficulty
        pool = pools.spell_pool(sheet, spell, draft.house)
        pool, cost = (
            with_ticks(sheet, pool, move.using, draft.house),
            spell_cost(sheet, spell, cost),
        )
    else:
        step, label, difficulty = "other", move.label or "Roll", move.difficulty
        pool = other_pool(draft, who, move)
    pool += pools.action_penalty(fighter.spent + 1, fighter.actions)
    pool += extra_dice(move.modifier)
    check_pool(total(pool))
    paid(sheet, cost)
    if move.willpower:
        draft.check_willpower(who, pool)
    stakes = Stakes(difficulty=difficulty, willpower=move.willpower)
    shown = preview(draft, who, step, label, pool, stakes)
    if isinstance(move, moves.LadderAttack):
        swing = Swing(
            draft, draft.perms, who, weapon, shown, difficulty=difficulty, willpower=move.willpower
        )
        return swing.at(draft.find(move.target, "target"))
    return shown.but(button=f"Begin {label}") if step == "spell" else shown
