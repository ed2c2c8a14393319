"""The exact chances against icepool, which is given only the faces and the rules."""

from functools import cache

import icepool
import pytest

from rules.dice.tallies import ScoreOdds, joint_odds
from tests.rules.systems.plain_call.cast import called, contest, rolls, tally

BOTCH = -1


@cache
def score(system, dice, number):
    """A roll's successes, or a botch. `number` is what a face must reach."""
    hits_and_ones = dice @ icepool.d10.map(lambda face: icepool.Vector((face >= number, face == 1)))
    if system == "storyteller":
        return hits_and_ones.map(
            lambda hits, ones: BOTCH if ones and not hits else max(0, hits - ones), star=True
        )
    return hits_and_ones.map(
        lambda hits, ones: BOTCH if ones > 1 and not hits else +hits, star=True
    )


def together(way, *scores):
    if way != "total":
        return {"best": max, "worst": min}[way](scores)
    successes = sum(each for each in scores if each > 0)
    return BOTCH if BOTCH in scores and not successes else successes


def finishing(tries, goal, way, *, loses=True, gathered=0):
    def after(had, gained):
        if had >= goal:
            return goal
        return (0 if loses else had) if gained == BOTCH else min(goal, had + gained)

    state = icepool.Die([gathered])
    for scores in tries:
        state = icepool.map(after, state, icepool.map(lambda *s: together(way, *s), *scores))
    return float(state.probability(goal))


def exactly(probability):
    return pytest.approx(float(probability), abs=1e-12)


SYSTEMS = pytest.mark.parametrize(
    ("system", "terms", "number"),
    [("storyteller", {"difficulty": 7}, 7), ("unknown", {"target": 9}, 9)],
)


@SYSTEMS
@pytest.mark.parametrize("ties", [False, True])
def test_a_contest_before_and_between_its_rolls(system, terms, number, ties):
    house = {"storyteller": {"contest_ties": "actor"}, "unknown": {"opposed_ties": "attacker"}}
    call = contest(system, house[system] if ties else {}, ann=5, bob=4, **terms)

    def wins(ours, theirs):
        return ours > 0 and (ours > theirs or (ties and ours == theirs))

    ours, theirs = score(system, 5, number), score(system, 4, number)
    assert tally(call)["chance"] == exactly(icepool.map(wins, ours, theirs).probability(True))
    rolls(call, bob="9 9 2 2")
    assert tally(call)["chance"] == exactly(icepool.map(wins, ours, 2).probability(True))


@SYSTEMS
@pytest.mark.parametrize("loses", [True, False])
@pytest.mark.parametrize("way", ["total", "best", "worst"])
def test_a_groups_task_at_its_start_and_in_the_middle_of_a_try(system, terms, number, loses, way):
    rule = "task_botch" if system == "storyteller" else "task_fumble"
    house, goal = {} if loses else {rule: "counts_zero"}, 9 if way == "total" else 5
    call = called(
        system, house, ann=4, others={"bob": 3}, goal=goal, tries=5, together=way, **terms
    )
    both = (score(system, 4, number), score(system, 3, number))
    assert tally(call)["chance"] == exactly(finishing([both] * 5, goal, way, loses=loses))
    rolls(call, ann="9 9 2 2", bob="9 2 2")
    rolls(call, ann="1 1 2 2")
    rest = [(BOTCH, both[1]), both, both, both]
    expected = finishing(rest, goal, way, loses=loses, gathered=together(way, 2, 1))
    assert tally(call)["chance"] == exactly(expected)


def test_tens_that_are_rolled_again():
    def net(face):
        return 1 + icepool.Again if face == 10 else (face >= 6) - (face == 1)

    successes = (3 @ icepool.d10.map(net, again_depth=16)).map(lambda count: max(0, count))
    call = called(house={"task_botch": "counts_zero"}, reroll_tens=True, goal=8, tries=4)
    expected = (4 @ successes).probability(">=", 8)
    assert tally(call)["chance"] == pytest.approx(float(expected), abs=1e-10)


def test_without_an_end_it_is_certain_unless_it_is_impossible():
    assert tally(called(ann=1, difficulty=10, goal=100, tries=None))["chance"] == exactly(1)
    assert tally(called(modifier=-5, goal=1, tries=None))["chance"] == 0
    stuck = called(others={"bob": 0}, goal=1, tries=None, together="worst")
    assert tally(stuck)["chance"] == 0


def test_a_hundred_tries_at_a_goal_of_a_hundred():
    expected = finishing([(score("storyteller", 4, 6),)] * 100, 100, "total")
    assert 0.01 < expected < 0.99
    assert tally(called(ann=4, goal=100, tries=100))["chance"] == exactly(expected)


def test_the_largest_group_with_the_largest_pools_works_on_lists_no_longer_than_the_goal():
    one = ScoreOdds((0.999, *[0.001 / 300] * 300))
    assert len(joint_odds((one,) * 200, "total", 100).successes) == 101
    crowd = {f"c{number}": 10 for number in range(199)}
    terms = {"modifier": 90, "difficulty": 10, "reroll_tens": True, "together": "worst"}
    assert tally(called(ann=10, others=crowd, goal=100, tries=None, **terms))["chance"] == exactly(
        1
    )
