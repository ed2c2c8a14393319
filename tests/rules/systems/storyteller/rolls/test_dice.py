import pytest

from rules.systems.storyteller.rolls.dice import Stakes, marks
from rules.systems.storyteller.system import SYSTEM
from rules.values.model import parse
from rules.values.refusals import BadInput
from tests.rules.dice.scripted import faces


def score(shown, **fields):
    question = {"dice": len(faces(shown)), "faces": shown, **fields}
    answer = parse(SYSTEM.score_question, question).answer()
    return answer.successes, answer.outcome


@pytest.mark.parametrize(
    ("shown", "fields", "successes", "outcome"),
    [
        ("2 2 3 4", {}, 0, "failure"),
        ("2 3 4 6", {}, 1, "success"),
        ("7 8 9 0", {}, 4, "success"),
        ("1 2 4 6", {}, 0, "failure"),
        ("1 4 6 7", {}, 1, "success"),
        pytest.param("3 4 5 6 0", {"difficulty": 4}, 4, "success", id="Tom lies well"),
        pytest.param("1 2 3 4 5", {"difficulty": 4}, 1, "success", id="Tom lies"),
        pytest.param("2 3 2 3 2", {"difficulty": 4}, 0, "failure", id="Tom is doubted"),
        pytest.param("1 1 2 1 3", {"difficulty": 4}, 0, "botch", id="Tom is caught"),
        pytest.param("1 4 8 9 2 5", {"difficulty": 8}, 1, "success", id="the manuscript"),
        ("1 4 8 9 2 5", {"difficulty": 8, "willpower": True}, 2, "success"),
        ("1 4 8 9 2 5", {"difficulty": 8, "willpower": True, "luck": 1}, 3, "success"),
        pytest.param("1 3 5 8 6", {"difficulty": 4}, 2, "success", id="Tom's initiative"),
        pytest.param("7 9 6", {"difficulty": 4}, 3, "success", id="Milya's initiative"),
        pytest.param("3 7 5 8", {}, 2, "success", id="Milya's swing"),
        pytest.param("10 4 1 7 8 6 4", {"dice": 6, "reroll_tens": True}, 3, "success", id="sabre"),
        pytest.param("4", {"reroll_tens": True}, 0, "failure", id="the goblin's soak"),
    ],
)
def test_the_books_examples_come_out_as_printed(shown, fields, successes, outcome):
    assert score(shown, **fields) == (successes, outcome)


def test_a_cancelled_hit_still_averts_a_botch():
    assert score("1 1 6") == (0, "failure")


def test_more_ones_than_hits_botch_under_that_house_rule():
    house = {"botch": "more_ones"}
    assert score("1 1 6", house_rules=house) == (0, "botch")
    assert score("1 6", house_rules=house) == (0, "failure")


def test_willpower_is_added_after_the_ones_have_cancelled():
    assert score("1 1 1 6", willpower=True) == (1, "success")


def test_cancellable_willpower_can_fail_but_never_botches():
    house = {"willpower": "cancellable", "botch": "more_ones"}
    assert score("1 1 4", willpower=True, house_rules=house) == (0, "failure")
    assert score("1 7 4", willpower=True, house_rules=house) == (1, "success")


def test_a_botch_lasts_until_its_last_one_is_gone():
    assert [score("1 1 3", luck=luck)[1] for luck in (0, 1, 2)] == ["botch", "botch", "failure"]


def test_tens_are_not_rolled_again_on_an_ordinary_roll():
    with pytest.raises(BadInput, match="needs 2 faces; you gave 3"):
        score("10 7 8", dice=2)


def test_tens_chain_and_a_one_on_a_new_die_cancels():
    assert score("10 3 10 1", dice=2, reroll_tens=True) == (1, "success")


def test_botched_damage_is_called_a_botch_and_counts_nothing():
    assert score("1 1 3", reroll_tens=True) == (0, "botch")


@pytest.mark.parametrize("dice", [0, -3])
def test_an_empty_pool_fails_without_faces(dice):
    assert score("", dice=dice) == (0, "failure")


@pytest.mark.parametrize(
    ("shown", "fields", "field"),
    [
        ("", {"dice": 0, "willpower": True}, "willpower"),
        ("1 7", {"luck": 2}, "luck"),
        ("7", {"difficulty": 1}, "difficulty"),
        ("7", {"difficulty": 11}, "difficulty"),
        ("7", {"dice": 999_999_999}, "dice"),
        ("7", {"dice": 0}, "faces"),
        ("7", {"house_rules": {"botch": "never"}}, "house_rules.botch"),
    ],
)
def test_an_impossible_roll_is_refused_by_its_field(shown, fields, field):
    with pytest.raises(BadInput) as refusal:
        score(shown, **fields)
    assert refusal.value.field == field


def test_the_marks_show_which_hit_each_one_cancelled():
    shown = marks(faces("1 9 6 1 3"), Stakes(luck=1))
    assert shown == ("removed", "hit", "cancelled", "one", "plain")
