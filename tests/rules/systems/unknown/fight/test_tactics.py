"""Forecasts on the Unknown's board, against duels solved by arithmetic alone."""

from collections import defaultdict
from math import comb

import pytest

from rules.procedures.encounters.forecast import SeededDice
from rules.systems.unknown.fight.moves import Strike
from rules.systems.unknown.system import SYSTEM
from tests.rules.dice.scripted import scripted
from tests.rules.procedures.forecasts import after, fight, near, scenario, tally

RUNS = 1200
TACTICS = SYSTEM.encounter.tactics()


def duellist(dexterity, skill, damage, constitution, **more):
    return {
        "attributes": {"dexterity": dexterity, "constitution": constitution},
        "skills": {"Fight": skill},
        "attacks": {"axe": {"name": "Axe", "skill": "Fight", "damage_dice": damage}},
        **more,
    }


def successes(dice):
    return [(n, comb(dice, n) * 0.3**n * 0.7 ** (dice - n)) for n in range(dice + 1)]


def most(sheet):
    return 2 + sheet["attributes"]["constitution"]


def dexterity(sheet, health):
    """Less one die in the middle third of Health, and two in the lowest."""
    lost = (3 * health <= 2 * most(sheet)) + (3 * health <= most(sheet))
    return sheet["attributes"]["dexterity"] - lost


def strike(attacker, health, target, left, ties):
    """The chances of the target's Health afterwards. None is down."""
    attack = successes(dexterity(attacker, health) + attacker["skills"]["Fight"])
    defence = successes(dexterity(target, left))
    hit = sum(p * q for a, p in attack for d, q in defence if a > d or (ties and a == d > 0))
    yield left, 1 - hit
    for damage, chance in successes(attacker["attacks"]["axe"]["damage_dice"]):
        down = left <= 1 or (target.get("minion") and damage >= left)
        yield None if down else max(-1, left - damage), hit * chance


def solved(hero, foe, ties, surprised):
    going, wins, rounds = {(most(hero), most(foe)): 1.0}, 0, 0
    for number in range(50):
        rounds += sum(going.values())
        following = defaultdict(float)
        orders = [["foe"]] if surprised and not number else [["hero", "foe"], ["foe", "hero"]]
        for order in orders:
            states = {state: chance / len(orders) for state, chance in going.items()}
            for who in order:
                before, states = states, defaultdict(float)
                for (mine, theirs), chance in before.items():
                    if who == "hero":
                        later = (((mine, x), p) for x, p in strike(hero, mine, foe, theirs, ties))
                    else:
                        later = (((x, theirs), p) for x, p in strike(foe, theirs, hero, mine, ties))
                    for state, p in later:
                        wins += chance * p * (state[1] is None)
                        if None not in state:
                            states[state] += chance * p
            for state, chance in states.items():
                following[state] += chance
        going = following
    return wins, rounds


@pytest.mark.parametrize(
    ("hero", "foe", "ties", "surprised"),
    [
        pytest.param(duellist(3, 6, 6, 2), duellist(3, 5, 9, 2, minion=True), 0, 0, id="a minion"),
        pytest.param(duellist(4, 6, 9, 3), duellist(3, 6, 9, 2), 1, 1, id="surprise and ties"),
    ],
)
def test_a_duel_comes_out_as_it_is_solved(hero, foe, ties, surprised):
    house = {"opposed_ties": "attacker" if ties else "defender"}
    caught = "party" if surprised else None
    played = tally(
        SYSTEM, fight(SYSTEM, {"Hero": hero}, {"Foe": foe}, house, surprised=caught), RUNS
    )
    wins, rounds = solved(hero, foe, ties, surprised)
    assert 0.2 < wins < 0.8
    assert near(played.wins, RUNS, wins)
    assert near(played.down["Hero"], RUNS, 1 - wins)
    assert played.turns / RUNS == pytest.approx(rounds, rel=0.06)


def test_the_attack_is_the_one_expected_to_do_most_to_that_target():
    dread = {"name": "Dread", "skill": "Fight", "damage_dice": 6, "track": "sanity"}
    hero = duellist(3, 6, 6, 6)
    hero["attacks"]["dread"] = dread | {"resisted_with": "Conviction"}

    def harmed(**attributes):
        game = fight(SYSTEM, {"Hero": hero}, {"Foe": {"attributes": attributes, "minion": True}})
        _, cast = TACTICS.play_out(scenario(SYSTEM, game).game, SeededDice(1))
        return bool(cast["Foe"].sheet.health.damage), bool(cast["Foe"].sheet.sanity.damage)

    assert harmed(dexterity=1, conviction=6) == (True, False)
    assert harmed(dexterity=6, conviction=1) == (False, True)


def test_the_lost_count_as_down_and_the_insane_fight_on():
    def outcome(**sanity):
        hero = duellist(9, 9, 20, 9, sanity=sanity)
        return scenario(SYSTEM, fight(SYSTEM, {"Hero": hero}, {"Foe": {"minion": True}})).run(1, 0)

    assert outcome(damage=4, gone=True) == (False, 0, ("Hero",))
    assert outcome(damage=2, down=True).party_won


def test_it_goes_on_from_an_attack_that_waits_for_a_defence():
    game = fight(SYSTEM, {"Hero": {"minion": True}}, {"Foe": duellist(2, 2, 50, 2)})
    blow = Strike(attackers=("Foe",), defender="Hero", faces=(9, 9, 9, 9))
    game = after(SYSTEM, game, blow, scripted())
    assert game.state.blows
    assert scenario(SYSTEM, game).run(1, 0) == (False, 1, ("Hero",))
