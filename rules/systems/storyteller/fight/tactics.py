"""What combatants on the ladder do in a forecast."""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import replace
from functools import lru_cache
from typing import Any, ClassVar

from rules.dice import odds
from rules.dice.odds import Distribution
from rules.dice.rolls import total
from rules.procedures.encounters.forecast import MOST_TURNS, SeededDice, Tactics
from rules.procedures.protocol import GameState
from rules.sheets.actions import Action
from rules.sheets.derived import met_before, per_sheet
from rules.sheets.pools import paid
from rules.systems.storyteller.fight import moves
from rules.systems.storyteller.fight.draft import FightDraft
from rules.systems.storyteller.fight.on_turn import spell_cost
from rules.systems.storyteller.fight.pools import arsenal, attack_pool, spell_pool, within_limit
from rules.systems.storyteller.fight.reader import Combatant, FightGame, FightReader
from rules.systems.storyteller.fight.state import Fight, Fighter, Guard, Pool
from rules.systems.storyteller.fight.turn_order import advance, sync_fighters
from rules.systems.storyteller.gear import Spell, Weapon
from rules.systems.storyteller.house import StorytellerHouseRules
from rules.systems.storyteller.rolls.attack_odds import Blow, blow_odds
from rules.systems.storyteller.rolls.dice import plain_stakes
from rules.systems.storyteller.rolls.odds import successes_of
from rules.systems.storyteller.rolls.pools import (
    RESISTANCE_DIFFICULTY,
    damage_pool,
    resistance_pool,
    soak_pool,
)
from rules.systems.storyteller.sheet import StandingOrders, StorytellerSheet
from rules.values import limits
from rules.values.refusals import NotNow
from rules.visibility import Permissions

ROLL_INITIATIVE = moves.RollInitiative()


class ForecastDraft(FightDraft):
    def write(self, character: str, sheet: StorytellerSheet) -> None:
        """Run after run comes to the same few sheets, whose pools are then known."""
        likeness = sheet.wounds, sheet.luck, *sheet.conditions.items(), *sheet.tracks.items()
        super().write(character, met_before(self.game.cast[character].sheet, sheet, likeness))


class LadderTactics(Tactics[Fight, StorytellerSheet, StorytellerHouseRules]):
    in_words: ClassVar = (
        "Each takes one action a turn, and attacks a standing enemy picked at random, with the "
        "weapon or damaging spell that should wound most. Standing orders decide defence and "
        "Luck, and “ask” counts as “always”. Nobody spends Willpower, heals or flees, and a fight "
        f"is given up after {MOST_TURNS} turns."
    )

    def __init__(self, plays: Mapping[type[Action], Callable[[FightDraft, Any], None]]) -> None:
        self.plays = plays

    def is_down(self, sheet: StorytellerSheet) -> bool:
        return sheet.down

    def unhurt(self, sheet: StorytellerSheet) -> StorytellerSheet:
        return sheet.but(wounds=0)

    def unattended(self, game: FightGame) -> FightGame:
        cast = {key: replace(who, sheet=_never_asked(who.sheet)) for key, who in game.cast.items()}
        fighters = tuple(map(_by_the_book, game.state.fighters))
        exchanges = tuple(each.but(typed={}) for each in game.state.exchanges)
        state = game.state.but(fighters=fighters, exchanges=exchanges)
        return replace(game, state=state, cast=cast)

    def play_out(self, game: FightGame, dice: SeededDice) -> tuple[int, Mapping[str, Combatant]]:
        # As `Ladder.resolve` does it, but on one draft: nobody edits a sheet between these moves.
        draft = ForecastDraft(game, Permissions(gm=True), dice)
        turns = int(game.state.tick is not None and not self.decided(game.state, game.cast))
        sync_fighters(draft)
        advance(draft)
        for number, move in enumerate(self.moves(draft, dice, MOST_TURNS - turns)):
            turns += move is ROLL_INITIATIVE
            draft.game = GameState(game.state, game.cast, game.house, str(number), game.told)
            self.plays[type(move)](draft, move)
            advance(draft)
        return turns, draft.cast

    def moves(self, reader: FightReader, dice: SeededDice, turns: int) -> Iterator[Action]:
        """Each is played before the next is chosen. A turn is played to its end, as whoever
        falls on a tick still strikes on it."""
        for who in reader.fighters:
            while reader.fight.tick is not None and reader.may_cut_in(who):
                yield self._action(reader, who, dice)
        while True:
            if up := reader.up:
                yield self._action(reader, up, dice)
            elif turns and not self.decided(reader.fight, reader.cast):
                turns -= 1
                yield ROLL_INITIATIVE
            else:
                return

    def _action(self, reader: FightReader, who: str, dice: SeededDice) -> Action:
        sheet, enemies = reader.sheet(who), self.enemies(reader.fight, reader.cast, who)
        if not enemies or sheet.pinned:
            return moves.PassAction(character=who)
        spells = {} if reader.fighters[who].casting else _damaging_spells(sheet)
        target = dice.take(enemies)
        weapon, wounds = _best_weapon(reader, sheet, target)
        if spells:
            most = min(len(enemies), max(spell.targets for spell in spells.values()) - 1)
            targets = target, *(dice.take(enemies) for _ in range(most))
            spell, by_magic = _best_spell(reader, sheet, targets)
            if by_magic > wounds:
                aimed_at = targets[: spells[spell].targets]
                return moves.CastSpell(character=who, spell=spell, targets=aimed_at)
        return moves.PassAction(character=who) if wounds < 0 else _attack(who, target, weapon)


@lru_cache(maxsize=4096)
def _attack(who: str, target: str, weapon: str) -> Action:
    return moves.LadderAttack(character=who, target=target, weapon=weapon)


@per_sheet
def _never_asked(sheet: StorytellerSheet) -> StorytellerSheet:
    orders = {name: "never" if order == "never" else "always" for name, order in sheet.orders}
    return sheet.but(orders=StandingOrders.model_validate(orders))


def _by_the_book(fighter: Fighter) -> Fighter:
    casting = fighter.casting and fighter.casting.but(willpower=False)
    return fighter.but(declared=1, armed=(), real_dice=False, casting=casting)


@per_sheet
def _damaging_spells(sheet: StorytellerSheet) -> dict[str, Spell]:
    spells = sorted(sheet.spells.items())
    return {key: each for key, each in spells if each.effect == "damage" and _affords(sheet, each)}


def _affords(sheet: StorytellerSheet, spell: Spell) -> bool:
    try:
        paid(sheet, spell_cost(sheet, spell, {}))
    except NotNow:
        return False
    return True


def _best_weapon(reader: FightReader, sheet: StorytellerSheet, target: str) -> tuple[str, float]:
    """Against the defence that the target would make now."""
    victim, best = reader.sheet(target), ("", -1.0)
    defends = reader.fighters[target].unspent and victim.orders.defence != "never"
    for key, weapon in arsenal(sheet).items():
        guard = next(iter(reader.guards(target, weapon)), None) if defends else None
        if (wounds := _wounds_by_weapon(sheet, weapon, victim, guard, reader.house)) > best[1]:
            best = key, wounds
    return best


def _best_spell(
    reader: FightReader, sheet: StorytellerSheet, targets: tuple[str, ...]
) -> tuple[str, float]:
    victims = [reader.sheet(each) for each in targets]
    wounds = {
        key: sum(_wounds_by_spell(sheet, spell, x, reader.house) for x in victims[: spell.targets])
        for key, spell in _damaging_spells(sheet).items()
    }
    return max(wounds.items(), key=lambda each: each[1])


@per_sheet
def _wounds_by_weapon(
    sheet: StorytellerSheet,
    weapon: Weapon,
    victim: StorytellerSheet,
    guard: Guard | None,
    house: StorytellerHouseRules,
) -> float:
    """Below 0 if it can't be rolled at all."""
    attack = attack_pool(sheet, weapon, house)
    if total(attack) > limits.POOL:
        return -1
    blow = Blow.of(
        weapon.difficulty,
        attack=attack,
        defence=guard.pool if guard else (),
        damage=damage_pool(sheet, weapon),
        soak=soak_pool(victim, weapon.kind),
        wounds_left=victim.wound_levels - victim.wounds,
        house=house,
    )
    return blow_odds(blow).wounds


@per_sheet
def _wounds_by_spell(
    sheet: StorytellerSheet, spell: Spell, victim: StorytellerSheet, house: StorytellerHouseRules
) -> float:
    resistance = resistance_pool(victim) if spell.resistible else ()
    return _spell_wounds(
        _successes(spell_pool(sheet, spell, house), spell.difficulty, house),
        _successes(resistance, RESISTANCE_DIFFICULTY, house),
        _successes(soak_pool(victim, spell.kind), 6, house, tens=True),
        spell.dice,
        spell.per_success,
        victim.wound_levels - victim.wounds,
        house,
    )


@lru_cache(maxsize=4096)
def _spell_wounds(
    casting: Distribution,
    resistance: Distribution,
    soak: Distribution,
    dice: int,
    per_success: bool,
    wounds_left: int,
    house: StorytellerHouseRules,
) -> float:
    stakes = plain_stakes(6, True, house)
    damage = odds.mixed(
        (chance, successes_of(min(limits.POOL, dice * (left if per_success else 1)), stakes))
        for left, chance in enumerate(odds.reduced(casting, resistance))
        if left
    )
    wounds = odds.reduced(damage or odds.NOTHING, soak)
    return sum(chance * min(count, wounds_left) for count, chance in enumerate(wounds))


def _successes(
    pool: Pool, difficulty: int, house: StorytellerHouseRules, *, tens: bool = False
) -> Distribution:
    return successes_of(total(within_limit(pool)), plain_stakes(difficulty, tens, house).on(pool))
