"""What combatants on the Unknown's board do in a forecast."""

from collections.abc import Mapping
from dataclasses import replace
from functools import lru_cache
from typing import ClassVar

from rules.dice import odds
from rules.procedures.board.state import NextRound
from rules.procedures.encounters.forecast import MOST_TURNS, SeededDice, Tactics
from rules.procedures.protocol import MoveResult, Procedure
from rules.sheets.actions import Action
from rules.sheets.derived import met_before, per_sheet
from rules.systems.unknown.fight.moves import Strike
from rules.systems.unknown.fight.pools import (
    attack_named,
    attack_roll,
    damage_roll,
    usual_defence,
)
from rules.systems.unknown.fight.previews import successes_of
from rules.systems.unknown.fight.state import FightGame, FightState, after
from rules.systems.unknown.gear import UNARMED, UnknownAttack
from rules.systems.unknown.harm import UnknownCharacter
from rules.systems.unknown.house import UnknownHouseRules
from rules.systems.unknown.rolls.odds import chance_to_hit, successes
from rules.systems.unknown.sheet import UnknownHarm, UnknownSheet
from rules.systems.unknown.tracks import SANITY, is_out
from rules.visibility import Permissions

GM = Permissions(gm=True)
NEXT_ROUND = NextRound()


class BoardTactics(Tactics[FightState, UnknownSheet, UnknownHouseRules]):
    in_words: ClassVar = (
        "Each acts once a round, in a random order, and attacks a standing enemy picked at random, "
        "with the attack that should do most damage. Everyone makes their usual defence. The "
        "Insane fight on, and the Lost count as down. Nobody heals, wakes or flees, and a fight "
        f"is given up after {MOST_TURNS} rounds."
    )

    def __init__(self, board: Procedure[FightState, UnknownSheet, UnknownHouseRules]) -> None:
        self.board = board

    def is_down(self, sheet: UnknownSheet) -> bool:
        return _out_or_lost(sheet)

    def unhurt(self, sheet: UnknownSheet) -> UnknownSheet:
        return sheet.but(health=UnknownHarm(), sanity=UnknownHarm())

    def unattended(self, game: FightGame) -> FightGame:
        cast = {key: replace(who, sheet=_never_asked(who.sheet)) for key, who in game.cast.items()}
        blows = tuple(blow.but(hold_damage=False) for blow in game.state.blows)
        return replace(game, state=game.state.but(blows=blows), cast=cast)

    def play_out(
        self, game: FightGame, dice: SeededDice
    ) -> tuple[int, Mapping[str, UnknownCharacter]]:
        start, rounds = game, int(not self.decided(game.state, game.cast))

        def played(result: MoveResult[FightState, UnknownSheet]) -> FightGame:
            sheets = {key: _known(start.cast[key].sheet, x) for key, x in result.sheets.items()}
            return after(game, MoveResult(result.state, sheets=sheets))

        game = played(self.board.sync_cast(game, dice))
        waiting = self._yet_to_act(game)
        over = self.decided(game.state, game.cast)
        while not over and (waiting or rounds < MOST_TURNS):
            if not waiting:
                game = played(self.board.play(game, GM, NEXT_ROUND, dice))
                rounds, waiting = rounds + 1, self._yet_to_act(game)
            elif not self.is_down(game.cast[who := dice.take(waiting)].sheet):
                result = self.board.play(game, GM, self._action(game, who, dice), dice)
                game = played(result)
                fell = any(self.is_down(game.cast[key].sheet) for key in result.sheets)
                over = fell and self.decided(game.state, game.cast)
        return rounds, game.cast

    def _yet_to_act(self, game: FightGame) -> list[str]:
        state = game.state
        return [key for key in game.cast if not (key in state.acted or state.is_surprised(key))]

    def _action(self, game: FightGame, who: str, dice: SeededDice) -> Action:
        target = dice.take(self.enemies(game.state, game.cast, who))
        attack = _best_attack(game.cast[who].sheet, game.cast[target].sheet, game.house)
        return _strike(who, target, attack)


@per_sheet
def _out_or_lost(sheet: UnknownSheet) -> bool:
    return is_out(sheet) or SANITY.is_gone(sheet)


@per_sheet
def _never_asked(sheet: UnknownSheet) -> UnknownSheet:
    return sheet.but(orders=sheet.orders.but(defence="always"))


def _known(original: UnknownSheet, sheet: UnknownSheet) -> UnknownSheet:
    """Run after run comes to the same few sheets, whose pools are then known."""
    return met_before(original, sheet, (sheet.health, sheet.sanity, *sheet.conditions.items()))


@lru_cache(maxsize=4096)
def _strike(who: str, target: str, attack: str) -> Action:
    return Strike(attackers=(who,), defender=target, attack=attack)


@per_sheet
def _best_attack(sheet: UnknownSheet, victim: UnknownSheet, house: UnknownHouseRules) -> str:
    keys = sorted(sheet.attacks) or [UNARMED.name]
    return max(keys, key=lambda key: _damage(sheet, attack_named(sheet, key), victim, house))


def _damage(
    sheet: UnknownSheet, attack: UnknownAttack, victim: UnknownSheet, house: UnknownHouseRules
) -> float:
    attempt = attack_roll(sheet, attack, house)
    defence = successes_of(usual_defence(victim, attack, house))
    hits = chance_to_hit(successes(attempt.dice, attempt.scoring), defence, house)
    return hits * odds.mean(successes_of(damage_roll(sheet, attack, house)))
