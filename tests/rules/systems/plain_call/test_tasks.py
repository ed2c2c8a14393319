import json

import pytest

from rules.values.refusals import BadInput, NotNow
from tests.rules.dice.scripted import SeededDice
from tests.rules.procedures.calls import ANN, BOB, GM
from tests.rules.systems.plain_call.cast import called, rolls, tally
from tests.rules.systems.plain_call.test_procedure import spend_luck

TWO, NONE, BOTCH = "8 9 2", "2 2 2", "1 1 2"


def tried(call, *tries):
    """The successes after each of Ann's tries."""
    seen = []
    for faces in tries:
        rolls(call, ann=faces)
        seen.append(tally(call)["successes"])
    return seen


@pytest.mark.parametrize("system", ["storyteller", "unknown"])
def test_successes_add_up_past_the_goal_and_a_botch_loses_them(system):
    call = called(system, goal=3, tries=None)
    assert tried(call, TWO, BOTCH, NONE, TWO, TWO) == [2, 0, 0, 2, 4]
    assert (tally(call)["outcome"], call.over) == ("success", True)
    assert [line.text for line in call.lines if line.sums_up_rolls] == [
        "After try 1: 2 of 3 successes.",
        "Try 2 loses all that was gathered: 0 of 3 successes.",
        "After try 3: 0 of 3 successes.",
        "After try 4: 2 of 3 successes.",
        "Success after 5 tries: 4 of 3 successes.",
    ]


@pytest.mark.parametrize(
    ("system", "house", "faces"),
    [
        ("storyteller", {"task_botch": "counts_zero"}, BOTCH),
        ("unknown", {"task_fumble": "counts_zero"}, BOTCH),
        ("unknown", {}, "1 2 2"),
    ],
)
def test_a_house_rule_or_a_lesser_fumble_keeps_what_was_gathered(system, house, faces):
    assert tried(called(system, house, goal=9, tries=3), TWO, faces) == [2, 2]


def test_it_fails_when_the_tries_run_out():
    call = called(goal=5, tries=2)
    tried(call, TWO, TWO)
    assert tally(call) == {"successes": 4, "outcome": "failure", "chance": 0}
    with pytest.raises(NotNow):
        rolls(call, ann=TWO)


@pytest.mark.parametrize(
    ("together", "ann", "bob", "successes"),
    [
        ("total", TWO, "8 2 2", 7),
        ("total", BOTCH, "8 2 2", 5),
        ("total", BOTCH, NONE, 0),
        ("best", TWO, "8 2 2", 4),
        ("best", BOTCH, NONE, 2),
        ("best", BOTCH, BOTCH, 0),
        ("worst", TWO, "8 2 2", 3),
        ("worst", TWO, BOTCH, 0),
    ],
)
def test_a_groups_second_try(together, ann, bob, successes):
    call = called(others={"bob": 3}, goal=20, tries=3, together=together)
    rolls(call, ann=TWO, bob=TWO)
    rolls(call, ann=ann, bob=bob)
    assert tally(call)["successes"] == successes


def test_everyone_rolls_once_a_try_and_a_late_tap_does_not_spend_the_next():
    call = called(others={"bob": 3}, goal=20, tries=3)
    late = call.offers(BOB)[0].fields
    call.tap(ANN, "Roll", TWO)
    assert (call.waiting, call.offers(ANN)) == (["bob"], ())
    with pytest.raises(NotNow, match="already rolled that try"):
        rolls(call, ann=TWO)
    call.tap(GM, "Roll try 1 for Bob", TWO)
    with pytest.raises(NotNow, match="already rolled that try"):
        call.play(BOB, "roll", **late)
    assert call.waiting == ["ann", "bob"]


def test_traits_that_a_player_picked_are_ticked_for_the_next_try():
    call = called(traits=[], label="Dig", goal=9, tries=3)
    assert "chance" not in tally(call)
    call.tap(ANN, "Roll", TWO, traits=["Wits"])
    call.tap(ANN, "Roll", TWO)
    call.tap(GM, "Roll try 3 for Ann", TWO)
    assert tally(call)["successes"] == 6


def test_luck_on_an_earlier_try_brings_back_what_its_botch_lost():
    call = called(goal=4, tries=3)
    tried(call, TWO, "1 2 2", TWO)
    assert tally(call)["outcome"] == "failure"
    spend_luck(call, [line for line in call.lines if line.roll][1])
    assert tally(call) == {"successes": 4, "outcome": "success", "chance": 1}


@pytest.mark.parametrize(("system", "told"), [("storyteller", {}), ("unknown", {"successes": 4})])
def test_a_hidden_goal_changes_nothing_for_players_until_the_release(system, told):
    near, far = (called(system, goal=goal, tries=5, hidden_difficulty=True) for goal in (1, 50))
    for faces in (TWO, TWO):
        assert near.view(ANN) == far.view(ANN)
        for call in near, far:
            call.tap(ANN, "Roll", faces)
    assert (near.view(ANN), near.public_lines()) == (far.view(ANN), far.public_lines())
    assert tally(near, ANN) == told
    for call in near, far:
        assert len(call.tap(GM, "Release the results").revealed) == 2
    assert (near.over, tally(near, ANN)["outcome"]) == (True, "success")
    assert tally(far, ANN) == {"successes": 4, "outcome": None}
    assert "50" not in far.view(ANN).model_dump_json() + str(far.public_lines())


def test_a_hidden_members_successes_are_in_no_players_tally_even_once_it_is_deleted():
    call = called(others={"bob": 3}, flags={"bob": {"npc": True, "hidden": True}}, goal=9, tries=3)
    rolls(call, ann=TWO, bob=TWO)
    assert not any(line.sums_up_rolls for line in call.public_lines())
    call.delete("bob")
    assert (tally(call, ANN), tally(call)["successes"], call.waiting) == ({}, 4, ["ann"])


def test_leaving_out_the_last_to_roll_ends_the_try_and_calling_off_decides_nothing():
    left, off = (called(others={"bob": 3}, goal=2, together="worst") for _ in range(2))
    for call in left, off:
        rolls(call, ann=TWO)
    left.tap(GM, "Leave Bob out")
    off.tap(GM, "Call it off")
    assert [(each.over, tally(each)["outcome"]) for each in (left, off)] == [
        (True, "success"),
        (True, None),
    ]


def test_one_that_is_put_aside_waits_on_nobody_until_the_next_roll():
    call = called(goal=9, tries=3)
    call.tap(GM, "Put it aside")
    assert call.waiting == []
    call.tap(ANN, "Roll", TWO)
    assert call.waiting == ["ann"]


def test_a_try_adds_a_few_bytes_to_what_is_stored():
    call = called(ann=1, goal=100, tries=100)
    before = len(json.dumps(call.state.stored()))
    for _ in range(100):
        call.play(GM, "roll_for_the_rest", SeededDice(1))
    assert call.over
    assert len(json.dumps(call.state.stored())) - before < 500


@pytest.mark.parametrize("terms", [{"goal": 101}, {"goal": 0}, {"goal": 5, "tries": 101}])
def test_the_limits(terms):
    with pytest.raises(BadInput):
        called(**terms)
