"""What forecasts share: seeds, sides, the margin and the chart's steps."""

import pickle
from math import comb

import pytest

from rules.procedures.encounters.forecast import MOST_TURNS, margin
from rules.procedures.encounters.state import Ambush
from rules.systems.registry import systems
from tests.rules.procedures.forecasts import fight, scenario, tally

STORYTELLER = systems()["storyteller"]
HERO = {"attributes": {"strength": 3, "dexterity": 4}}
both_systems = pytest.mark.parametrize("key", ["storyteller", "unknown"])


def crowd(system, foes, **opening):
    foe = next(iter(system.starters.values())).to_sheet().stored()
    return fight(system, {"Tom": HERO, "Ann": HERO}, {f"F{n}": foe for n in range(foes)}, **opening)


@both_systems
def test_a_run_depends_only_on_the_seed_and_its_number(key):
    system = systems()[key]
    one = scenario(system, crowd(system, 3))
    other = pickle.loads(pickle.dumps(one))
    forwards = [one.run(7, number) for number in range(12)]
    assert [other.run(7, number) for number in reversed(range(12))] == forwards[::-1]
    assert len(set(forwards)) > 3
    assert [one.run(8, number) for number in range(12)] != forwards


@both_systems
def test_neutrals_stand_aside_and_allies_are_of_the_party(key):
    system = systems()[key]
    assert tally(system, crowd(system, 3, sides={"F2": "neutral"}), 10) == tally(
        system, crowd(system, 2), 10
    )
    helped = scenario(system, crowd(system, 3, sides={"F0": "party"}))
    assert [who.id for who in helped.on_side("party")] == ["Tom", "Ann", "F0"]


@both_systems
def test_an_ambush_is_played_as_sprung(key):
    system = systems()[key]
    laid = crowd(system, 3, surprised="party", ambush=Ambush())
    assert tally(system, laid, 10) == tally(system, crowd(system, 3, surprised="party"), 10)


def test_a_fight_that_nobody_can_win_is_given_up_and_is_no_win():
    feeble = {"attributes": {"strength": 0}}
    outcome = scenario(STORYTELLER, fight(STORYTELLER, {"A": feeble}, {"B": feeble})).run(1, 0)
    assert outcome == (False, MOST_TURNS, ())


@both_systems
def test_a_chart_plays_the_fights_that_those_numbers_would_start(key):
    system = systems()[key]
    others = scenario(system, crowd(system, 3, surprised="foes")).by_number(["F0", "F1", "F2"])
    for count in (1, 3, 5):
        started = scenario(system, crowd(system, count, surprised="foes"))
        assert [others[count].run(1, n) for n in range(4)] == [started.run(1, n) for n in range(4)]


@pytest.mark.parametrize(
    ("foes", "counts"),
    [
        (1, [1, 2, 3, 4, 5, 6, 7]),
        (5, [2, 3, 4, 5, 6, 7, 8]),
        (8, [2, 4, 6, 8, 10, 12, 14]),
        (198, [51, 100, 149, 198]),
    ],
)
def test_a_chart_steps_evenly_round_the_number_within_the_limit(foes, counts):
    ready = scenario(STORYTELLER, crowd(STORYTELLER, foes))
    assert list(ready.by_number([f"F{n}" for n in range(foes)])) == counts


@pytest.mark.parametrize("runs", [20, 100, 400])
@pytest.mark.parametrize("chance", [0.003, 0.1, 0.5, 0.84, 0.99])
def test_the_margin_holds_the_truth_nineteen_times_in_twenty(runs, chance):
    held = sum(
        comb(runs, wins) * chance**wins * (1 - chance) ** (runs - wins)
        for wins in range(runs + 1)
        if abs(wins / runs - chance) <= margin(wins, runs)
    )
    assert held > 0.94


def test_the_margin_is_no_wider_than_it_need_be():
    assert margin(200, 400) == pytest.approx(0.049, abs=0.001)
    assert margin(400, 400) == pytest.approx(0.0095, abs=0.001)
