"""The odds of a fight's rolls, from what the viewer may know."""

from rules.dice.odds import NOTHING, Distribution, mean
from rules.dice.rolls import Preview
from rules.procedures.board.state import controlled_member, visible_member
from rules.sheets.actions import Action
from rules.systems.unknown import harm
from rules.systems.unknown.fight.handlers import blows_awaiting, checked_attack
from rules.systems.unknown.fight.moves import DealDamage, Rally, Resist, Strike, Survive
from rules.systems.unknown.fight.pools import (
    attack_roll,
    chosen_skill,
    damage_of,
    damage_roll,
    defence_roll,
    usual_defence,
)
from rules.systems.unknown.fight.state import Blow, FightGame
from rules.systems.unknown.gear import UnknownAttack
from rules.systems.unknown.harm import UnknownCharacter
from rules.systems.unknown.house import UnknownHouseRules
from rules.systems.unknown.rolls import odds
from rules.systems.unknown.rolls.dice import to_win
from rules.systems.unknown.rolls.pools import NO_BONUSES, Bonuses, PreparedRoll
from rules.systems.unknown.rolls.request import opposed_in_words
from rules.systems.unknown.sheet import UnknownSheet
from rules.systems.unknown.tracks import TRACKS
from rules.values.words import dice_count, percent
from rules.visibility import Permissions


def of_move(game: FightGame, perms: Permissions, move: Action) -> Preview | None:
    house = game.house
    match move:
        case Strike():
            defender = visible_member(game, perms, move.defender, "defender")
            attacker = controlled_member(game, perms, move.attackers[0], "attackers")
            attack, prepared = checked_attack(game, perms, move, attacker, defender)
            shown = of_attack(perms, prepared, attack, defender, house)
            several = len(set(move.attackers)) > 1
            return shown.but(against=f"{attacker.name}, {shown.against}") if several else shown
        case Resist():
            who, (blow, *_) = blows_awaiting(game, perms, move, "defence")
            return of_defence(who.sheet, blow, house, chosen_skill(who.sheet, move.skill), move)
        case DealDamage():
            who, (blow, *_) = blows_awaiting(game, perms, move, "damage")
            return odds.preview(damage_of(blow, who.sheet, house, move))
        case Survive():
            who, (blow, *_) = blows_awaiting(game, perms, move, "survival")
            return of_survival(who.sheet, blow, house, move)
        case Rally():
            who = controlled_member(game, perms, move.character, "character")
            return odds.preview(harm.rally_roll(who.sheet, TRACKS[move.track], house, move))
    return None


def of_attack(
    perms: Permissions,
    prepared: PreparedRoll,
    attack: UnknownAttack,
    defender: UnknownCharacter,
    house: UnknownHouseRules,
) -> Preview:
    """Against the usual defence. Of a closed foe nothing is known, so of the attack alone."""
    if not perms.reads(defender):
        return odds.preview(prepared, "before any defence")
    defence = usual_defence(defender.sheet, attack, house)
    forecast = odds.opposed_by(successes_of(defence), defending=False, house=house)
    against = f"opposed by {dice_count(defence.dice)}" if defence else "undefended"
    return odds.preview(prepared, against, forecast)


def attack_odds_in_words(
    hits: float,
    attacker: UnknownSheet,
    attack: UnknownAttack,
    defender: UnknownSheet,
    house: UnknownHouseRules,
) -> str:
    """What an attack on a foe whose sheet is open is likely to do."""
    damage, track = successes_of(damage_roll(attacker, attack, house)), TRACKS[attack.track]
    figures = [f"{percent(hits)} to hit"]
    if usual_defence(defender, attack, house):
        unopposed = odds.succeeding(odds.alone(attack_roll(attacker, attack, house)))
        figures.append(f"{percent(unopposed)} undefended")
    figures.append(f"{hits * mean(damage):.1f} damage expected")
    drops = sum(
        chance
        for points, chance in enumerate(damage)
        if harm.knocks_down(defender, track, points, house)
    )
    if drops and not track.is_down(defender):
        fells = track.key == "health" or defender.minion  # The Insane fight on.
        figures.append(f"{percent(hits * drops)} to {'knock out' if fells else 'drive Insane'}")
    return " · ".join(figures)


def of_defence(
    defender: UnknownSheet,
    blow: Blow,
    house: UnknownHouseRules,
    skill: str | None = None,
    bonuses: Bonuses = NO_BONUSES,
) -> Preview:
    enough = to_win(blow.successes, defending=True, house=house)
    prepared = defence_roll(defender, blow.attack, house, skill, bonuses).scored_with(enough=enough)
    return odds.preview(prepared, opposed_in_words(blow.successes))


def of_survival(
    defender: UnknownSheet, blow: Blow, house: UnknownHouseRules, bonuses: Bonuses = NO_BONUSES
) -> Preview:
    track = TRACKS[blow.attack.track]
    return odds.preview(harm.survival_roll(defender, track, blow.damage or 0, house, bonuses))


def successes_of(prepared: PreparedRoll | None) -> Distribution:
    """Nobody is made to take a Chance roll."""
    if prepared is None or prepared.dice <= 0:
        return NOTHING
    return odds.successes(prepared.dice, prepared.scoring)
