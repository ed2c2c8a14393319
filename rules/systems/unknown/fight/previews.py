"""The odds of a fight's rolls, from what the viewer may know."""

from rules.dice.odds import NOTHING, Distribution, mean
from rules.dice.rolls import Preview
from rules.procedures.board.state import controlled, seen
from rules.sheets.actions import Action
from rules.systems.unknown import harm
from rules.systems.unknown.fight.handlers import awaited, readied
from rules.systems.unknown.fight.moves import DealDamage, Rally, Resist, Strike, Survive
from rules.systems.unknown.fight.pools import (
    attack_attempt,
    chosen_skill,
    damage_attempt,
    defence_attempt,
    usual_defence,
)
from rules.systems.unknown.fight.state import Blow, Fight
from rules.systems.unknown.gear import UnknownAttack
from rules.systems.unknown.harm import UnknownCharacter
from rules.systems.unknown.house import UnknownHouseRules
from rules.systems.unknown.rolls import odds
from rules.systems.unknown.rolls.dice import to_win
from rules.systems.unknown.rolls.pools import NO_EDGES, Attempt, Edges
from rules.systems.unknown.rolls.request import opposed_in_words
from rules.systems.unknown.sheet import UnknownSheet
from rules.systems.unknown.tracks import TRACKS
from rules.values.words import dice_count, percent
from rules.visibility import Permissions


def of_move(game: Fight, perms: Permissions, move: Action) -> Preview | None:
    house = game.house
    match move:
        case Strike():
            defender = seen(game, perms, move.defender, "defender")
            attacker = controlled(game, perms, move.attackers[0], "attackers")
            attack, tried = readied(game, perms, move, attacker, defender)
            shown = of_attack(perms, tried, attack, defender, house)
            several = len(set(move.attackers)) > 1
            return shown.but(against=f"{attacker.name}, {shown.against}") if several else shown
        case Resist():
            who, (blow, *_) = awaited(game, perms, move, "defence")
            return of_defence(who.sheet, blow, house, chosen_skill(who.sheet, move.skill), move)
        case DealDamage():
            who, (blow, *_) = awaited(game, perms, move, "damage")
            return odds.preview(damage_attempt(who.sheet, blow.attack, house, move))
        case Survive():
            who, (blow, *_) = awaited(game, perms, move, "survival")
            return of_survival(who.sheet, blow, house, move)
        case Rally():
            who = controlled(game, perms, move.character, "character")
            return odds.preview(harm.rally_attempt(who.sheet, TRACKS[move.track], house, move))
    return None


def of_attack(
    perms: Permissions,
    tried: Attempt,
    attack: UnknownAttack,
    defender: UnknownCharacter,
    house: UnknownHouseRules,
) -> Preview:
    """Against the usual defence. Of a closed foe nothing is known, so of the attack alone."""
    if not perms.reads(defender):
        return odds.preview(tried, "before any defence")
    defence = usual_defence(defender.sheet, attack, house)
    forecast = odds.opposed_by(_successes(defence), defending=False, house=house)
    against = f"opposed by {dice_count(defence.dice)}" if defence else "undefended"
    return odds.preview(tried, against, forecast)


def prospects(
    hits: float,
    attacker: UnknownSheet,
    attack: UnknownAttack,
    defender: UnknownSheet,
    house: UnknownHouseRules,
) -> str:
    """What an attack on a foe whose sheet is open is likely to do."""
    damage, track = _successes(damage_attempt(attacker, attack, house)), TRACKS[attack.track]
    figures = [f"{percent(hits)} to hit"]
    if usual_defence(defender, attack, house):
        unopposed = odds.succeeding(odds.alone(attack_attempt(attacker, attack, house)))
        figures.append(f"{percent(unopposed)} undefended")
    figures.append(f"{hits * mean(damage):.1f} damage expected")
    drops = sum(
        chance
        for points, chance in enumerate(damage)
        if harm.knocks_down(defender, track, points, house)
    )
    if drops and not track.is_down(defender):
        figures.append(f"{percent(hits * drops)} to drop")
    return " · ".join(figures)


def of_defence(
    defender: UnknownSheet,
    blow: Blow,
    house: UnknownHouseRules,
    skill: str | None = None,
    edges: Edges = NO_EDGES,
) -> Preview:
    enough = to_win(blow.successes, defending=True, house=house)
    tried = defence_attempt(defender, blow.attack, house, skill, edges).staking(enough=enough)
    return odds.preview(tried, opposed_in_words(blow.successes))


def of_survival(
    defender: UnknownSheet, blow: Blow, house: UnknownHouseRules, edges: Edges = NO_EDGES
) -> Preview:
    track = TRACKS[blow.attack.track]
    return odds.preview(harm.survival_attempt(defender, track, blow.damage or 0, house, edges))


def _successes(attempt: Attempt | None) -> Distribution:
    """Nobody is made to take a Chance roll."""
    if attempt is None or attempt.dice <= 0:
        return NOTHING
    return odds.successes(attempt.dice, attempt.stakes)
