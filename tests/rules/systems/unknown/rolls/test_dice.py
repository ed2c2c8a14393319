import pytest

from rules.systems.unknown.house import UnknownHouseRules
from rules.systems.unknown.rolls.dice import to_win
from rules.systems.unknown.rolls.odds import UnknownScoreQuestion
from rules.values.model import parse
from rules.values.refusals import BadInput


def score(dice, faces="", **question):
    answer = parse(UnknownScoreQuestion, {"dice": dice, "faces": faces, **question}).answer()
    return answer.successes, answer.outcome


def test_eight_nine_and_ten_succeed():
    assert score(5, "6 7 8 9 0", needed=3) == (3, "success")


@pytest.mark.parametrize(("target", "successes"), [(7, 4), (9, 2), (10, 1)])
def test_the_gm_may_set_another_success_number(target, successes):
    assert score(5, "6 7 8 9 10", target=target)[0] == successes


def test_ones_never_cancel_a_success():
    assert score(3, "1 1 8") == (1, "success")
    assert score(3, "1 1 8", needed=2) == (1, "failure")


@pytest.mark.parametrize(
    ("faces", "outcome"),
    [
        ("8 2 2 2", "failure"),
        ("8 8 2 2", "success"),
        ("8 8 8 2", "success"),
        ("8 8 8 8", "overwhelming"),
    ],
)
def test_a_door_that_needs_two_is_overwhelmed_by_four(faces, outcome):
    assert score(4, faces, needed=2)[1] == outcome


def test_an_open_ended_roll_is_an_amount_and_never_overwhelms():
    assert score(4, "8 9 10 8", needed=None) == (4, "success")


@pytest.mark.parametrize("dice", [-2, 0, 3])
def test_a_need_of_zero_is_a_plain_success_with_no_roll(dice):
    assert score(dice, needed=0) == (0, "success")
    with pytest.raises(BadInput, match="needs 0 faces"):
        score(dice, "8", needed=0)


def test_advantage_counts_tens_and_rolls_them_again_in_a_chain():
    assert score(3, "10 10 3  10 5  8", again=10)[0] == 4


def test_without_advantage_a_ten_is_one_success():
    assert score(2, "10 3") == (1, "success")


def test_extraordinary_advantage_rolls_nines_again_only_where_they_succeed():
    assert score(2, "9 10  8 2", again=9)[0] == 3
    assert score(2, "9 10  9", again=9, target=10)[0] == 1


@pytest.mark.parametrize(
    ("faces", "needed", "outcome"),
    [
        ("2 3 7", 1, "failure"),
        ("1 3 7", 1, "fumble"),
        ("1 1 7", 1, "awful"),
        ("1 1 7", 2, "fumble"),
        ("1 1 1", 2, "awful"),
        ("1 3 7", None, "fumble"),
        ("1 1 7", None, "awful"),
    ],
)
def test_a_fumble_is_awful_with_strictly_more_ones_than_the_need(faces, needed, outcome):
    assert score(3, faces, needed=needed) == (0, outcome)


@pytest.mark.parametrize("dice", [0, -3])
@pytest.mark.parametrize("terms", [{}, {"target": 7, "again": 9}, {"target": 10}])
def test_a_chance_roll_has_its_own_table_whatever_the_terms(dice, terms):
    outcomes = [score(dice, str(face), **terms)[1] for face in range(1, 10)]
    assert outcomes == ["awful", *["fumble"] * 6, "failure", "failure"]
    assert score(dice, "10 1", **terms) == (1, "success")
    assert score(dice, "10 7", **terms) == (1, "success")
    assert score(dice, "10 10 9", **terms) == (3, "overwhelming")


def test_a_chance_roll_must_still_meet_the_need():
    assert score(0, "10 4", needed=2) == (1, "failure")
    assert score(0, "10 8", needed=2) == (2, "success")
    assert score(0, "1", needed=5) == (0, "awful")


@pytest.mark.parametrize(
    ("ties", "attack", "defence", "hits"),
    [
        ("defender", 2, 1, True),
        ("defender", 2, 2, False),
        ("defender", 0, 0, False),
        ("attacker", 2, 2, True),
        ("attacker", 2, 3, False),
        ("attacker", 0, 0, False),
    ],
)
def test_both_sides_agree_on_who_won_an_opposed_roll(ties, attack, defence, hits):
    house = UnknownHouseRules(opposed_ties=ties)
    assert (attack >= to_win(defence, defending=False, house=house)) is hits
    assert (defence >= to_win(attack, defending=True, house=house)) is not hits


@pytest.mark.parametrize(
    ("dice", "faces", "question", "message"),
    [
        (3, "8 8", {}, "needs 3 faces"),
        (1, "10", {"again": 10}, "needs 2 faces"),
        (0, "", {}, "needs 1 face"),
        (1, "11", {}, "no face 11"),
        (999_999_999, "", {}, "Dice"),
        (1, "8", {"target": 6}, "Success number"),
        (1, "8", {"again": 8}, "again"),
        (1, "8", {"needed": -1}, "Needs"),
    ],
)
def test_a_question_that_makes_no_sense_is_refused_with_its_cause(dice, faces, question, message):
    with pytest.raises(BadInput, match=message):
        score(dice, faces, **question)
