from collections import Counter

import pytest

from rules.dice.rolls import RollRequest
from rules.dice.throwing import ServerDice, throw
from rules.values.model import parse
from rules.values.refusals import BadInput
from tests.rules.dice.scripted import faces, scripted


def test_the_servers_dice_show_every_face_and_no_other():
    assert set(Counter(ServerDice().roll(2000, 10))) == set(range(1, 11))


def test_a_typed_zero_is_ten_and_rerolls_follow_the_pool():
    assert throw(2, scripted(), faces("0 3 10 4"), again=10) == (10, 3, 10, 4)


@pytest.mark.parametrize(
    ("typed", "message"),
    [
        ("7", "needs 2 faces; you gave 1"),
        ("7 8 9", "needs 2 faces; you gave 3"),
        ("10 8", "needs 3 faces, 1 of them rolled again; you gave 2"),
        ("7 11", "A d10 has no face 11"),
    ],
)
def test_wrong_faces_are_refused_with_what_is_needed(typed, message):
    with pytest.raises(BadInput, match=message):
        throw(2, scripted(), faces(typed), again=10)


def test_an_endless_pool_is_refused():
    with pytest.raises(BadInput, match="at most 100 dice"):
        throw(999_999_999, scripted())


def test_a_die_that_always_shows_ten_is_refused():
    with pytest.raises(BadInput, match="at most 1000 dice"):
        throw(1, scripted("10 " * 2000), again=10)


@pytest.mark.parametrize("typed", ["7, 10 3", [7, 10, 3]])
def test_faces_are_read_from_text_or_a_list(typed):
    assert parse(RollRequest, {"faces": typed}).faces == (7, 10, 3)


@pytest.mark.parametrize("typed", ["7 1O", [7, True], [7, "8"], 7])
def test_what_is_not_a_face_is_refused(typed):
    with pytest.raises(BadInput, match="Real dice") as refused:
        parse(RollRequest, {"faces": typed})
    assert refused.value.field.startswith("faces")
