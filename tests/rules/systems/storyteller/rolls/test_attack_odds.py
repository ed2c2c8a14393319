from dataclasses import replace
from functools import cache

import icepool
import pytest
from icepool import Again, Die

from rules.systems.storyteller.rolls.attack_odds import Blow, attack_odds, blow_odds
from rules.systems.storyteller.system import SYSTEM

MILYA = Blow(attack=4, damage=6, soak=1, wounds_left=3, defence=4)
CARRY_OVER = SYSTEM.house_rules(carry_over="on")


def played_out(blow):
    """The hit and the wounds of an attack, step by step in icepool."""

    @cache
    def successes(dice, willpower, difficulty=6, tens=False):
        faces = [-1, *[0] * (difficulty - 2), *[1] * (10 - difficulty), Again + 1 if tens else 1]
        net = max(0, dice) @ Die(faces, again_depth=13)
        if not willpower or dice <= 0:
            return net.map(lambda n: max(0, n))
        if blow.house.willpower == "guaranteed":
            return net.map(lambda n: max(0, n) + 1)
        return net.map(lambda n: max(0, n + 1))

    def wounds(margin):
        if margin <= 0:
            return 0
        dice = blow.damage + (margin - 1 if blow.house.carry_over == "on" else 0)
        damage = successes(dice, blow.damage_willpower, tens=True)
        soak = successes(blow.soak, blow.soak_willpower, tens=True)
        return icepool.map(lambda d, s: min(blow.wounds_left, max(0, d - s)), damage, soak)

    attack = successes(blow.attack, blow.attack_willpower, blow.difficulty)
    margin = attack - successes(blow.defence, blow.defence_willpower)
    return margin > 0, margin.map(wounds)


@pytest.mark.parametrize(
    "changes",
    [
        {},
        {"defence": 0, "difficulty": 8},
        {"attack": -1, "attack_willpower": True},
        {"soak": 0, "soak_willpower": True},
        {"damage": 0, "house": CARRY_OVER},
        {"attack": 7, "wounds_left": 7, "soak": 5, "house": CARRY_OVER},
        {"attack_willpower": True, "soak_willpower": True},
        {"defence_willpower": True, "damage_willpower": True, "house": CARRY_OVER},
        {"attack_willpower": True, "house": SYSTEM.house_rules(willpower="cancellable")},
    ],
)
def test_a_whole_attack_agrees_with_icepool(changes):
    blow = replace(MILYA, **changes)
    hit, wounds = played_out(blow)
    expected = (hit.probability(True), wounds.mean(), wounds.probability(blow.wounds_left))
    odds = blow_odds(blow)
    assert (odds.hit, odds.wounds, odds.drop) == pytest.approx([*map(float, expected)], abs=1e-9)


def test_an_attack_has_odds_with_and_without_the_defence():
    odds = attack_odds(MILYA)
    assert (odds.undefended.hit, odds.defended.hit) == pytest.approx((0.8005, 0.38534475))
    assert attack_odds(replace(MILYA, defence=0)).defended is None


def test_a_tied_defence_avoids_an_attack_that_has_been_rolled():
    assert blow_odds(replace(MILYA, defence=1), rolled=1).hit == pytest.approx(0.5)


def test_carried_over_dice_stop_at_the_largest_pool():
    blow = replace(MILYA, damage=100, wounds_left=30, soak=20)
    assert blow_odds(replace(blow, house=CARRY_OVER)).drop == pytest.approx(blow_odds(blow).drop)
