import pytest

from rules.systems.challenges.rolls.scoring import Difficulty
from rules.systems.challenges.system import SYSTEM
from rules.values.model import parse
from rules.values.refusals import BadInput


def score(difficulty=5, **fields):
    answer = parse(SYSTEM.score_question, {"difficulty": difficulty, **fields}).answer()
    return answer.rating, answer.outcome, answer.flourish


def rating(**fields):
    return score(**fields)[0]


def test_a_rating_at_or_above_the_difficulty_succeeds():
    assert [score(skill=skill)[1] for skill in (4, 5, 6)] == ["failure", "success", "success"]


def test_with_no_skill_the_rating_is_0():
    assert score(difficulty=0) == (0, "success", False)


def test_a_weak_match_may_be_more_than_3_and_stops_at_0_before_any_boost():
    assert [rating(skill=6, weak_match=less) for less in (1, 3, 5, 9)] == [5, 3, 1, 0]
    assert rating(skill=1, weak_match=3, boost_face=4) == 2


@pytest.mark.parametrize(
    ("biology", "weak_match", "neurosurgery", "expected"),
    [(7, 0, 3, 7), (4, 0, 8, 8), (7, 3, 5, 5), (7, 1, 5, 6), (7, 0, 2, 0), (7, 0, 0, 0)],
)
def test_a_specialisation_at_3_or_more_gives_the_higher_skill_and_otherwise_0(
    biology, weak_match, neurosurgery, expected
):
    assert rating(skill=biology, weak_match=weak_match, specialist=neurosurgery) == expected


def test_the_cap_of_10_comes_last():
    assert rating(skill=12, weak_match=2) == 10
    assert rating(skill=12, weak_match=3) == 9
    assert score(skill=9, boost_face=6, difficulty=11) == (10, "failure", True)


def test_a_breakthrough_lifts_the_cap_and_adds_nothing():
    assert rating(skill=9, boost_face=6, breakthrough=True) == 12
    assert rating(skill=5, breakthrough=True) == 5


def test_the_stand_in_table_adds_1_1_2_2_and_3():
    assert [rating(boost_face=face) for face in range(2, 7)] == [1, 1, 2, 2, 3]


def test_a_blunder_fails_whatever_the_rating_and_keeps_the_unboosted_one():
    assert score(skill=10, difficulty=0, boost_face=1) == (10, "blunder", False)


def test_a_flourish_is_no_success_by_itself():
    assert score(boost_face=6) == (3, "failure", True)


def test_the_gm_edits_a_faces_bonus_flourish_and_breakthrough():
    house = {"boost_table": {"two": {"bonus": 4, "flourish": True, "breakthrough": True}}}
    assert score(skill=9, boost_face=2, house_rules=house) == (13, "success", True)
    assert score(skill=9, boost_face=4, house_rules=house) == (10, "success", False)


def test_a_range_leaves_its_inside_to_the_gm_and_a_blank_everything():
    outcomes = [Difficulty(least=5, up_to=7).outcome(rating) for rating in (4, 5, 6, 7)]
    assert outcomes == ["failure", "pending", "pending", "success"]
    assert Difficulty().outcome(10) == "pending"


@pytest.mark.parametrize(
    "fields", [{"boost_face": 0}, {"boost_face": 7}, {"weak_match": -1}, {"boost_dice": 1}]
)
def test_an_impossible_question_is_refused_by_its_field(fields):
    with pytest.raises(BadInput) as refusal:
        score(**fields)
    assert refusal.value.field in fields
