"""The odds of an attack and of a defence, from what the viewer may know."""

from rules.odds import NOTHING, Distribution, mean
from rules.rolls import Preview
from rules.unknown import harm, odds
from rules.unknown.dice import to_win
from rules.unknown.fight.pools import (
    attack_attempt,
    damage_attempt,
    defence_attempt,
    usual_defence,
)
from rules.unknown.fight.state import Blow
from rules.unknown.gear import UnknownAttack
from rules.unknown.house import UnknownHouseRules
from rules.unknown.pools import Attempt
from rules.unknown.request import opposed_in_words
from rules.unknown.sheet import UnknownSheet
from rules.unknown.tracks import TRACKS
from rules.words import dice_count, percent


def blind_attack(
    attacker: UnknownSheet, attack: UnknownAttack, house: UnknownHouseRules
) -> tuple[Preview, str]:
    """Against a foe whose sheet is closed: the attacker's own roll, and nothing else."""
    shown = odds.preview(attack_attempt(attacker, attack, house), "before any defence")
    return shown, f"{percent(shown.success)} before any defence"


def open_attack(
    attacker: UnknownSheet, attack: UnknownAttack, defender: UnknownSheet, house: UnknownHouseRules
) -> tuple[Preview, str]:
    """Against the usual defence, with what the attack is likely to do in words."""
    defence, tried = usual_defence(defender, attack, house), attack_attempt(attacker, attack, house)
    forecast = odds.opposed_by(_successes(defence), defending=False, house=house)
    against = f"opposed by {dice_count(defence.dice)}" if defence else "undefended"
    shown = odds.preview(tried, against, forecast)
    damage, track = _successes(damage_attempt(attacker, attack, house)), TRACKS[attack.track]
    figures = [f"{percent(shown.success)} to hit"]
    if defence:
        figures.append(f"{percent(odds.succeeding(odds.alone(tried)))} undefended")
    figures.append(f"{shown.success * mean(damage):.1f} damage expected")
    drops = sum(
        chance
        for points, chance in enumerate(damage)
        if harm.knocks_down(defender, track, points, house)
    )
    if drops and not track.is_down(defender):
        figures.append(f"{percent(shown.success * drops)} to drop")
    return shown, " · ".join(figures)


def defence(
    defender: UnknownSheet, blow: Blow, house: UnknownHouseRules, skill: str | None = None
) -> Preview:
    enough = to_win(blow.successes, defending=True, house=house)
    tried = defence_attempt(defender, blow.attack, house, skill).staking(enough=enough)
    return odds.preview(tried, opposed_in_words(blow.successes))


def _successes(attempt: Attempt | None) -> Distribution:
    """Nobody is made to take a Chance roll."""
    if attempt is None or attempt.dice <= 0:
        return NOTHING
    return odds.successes(attempt.dice, attempt.stakes)
