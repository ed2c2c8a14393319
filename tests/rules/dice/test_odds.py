import pytest
from icepool import Again, Die

from rules.dice import odds

COIN = (0.5, 0.5)


def test_a_binomial_counts_heads():
    assert odds.binomial(3, 0.5) == (0.125, 0.375, 0.375, 0.125)


@pytest.mark.parametrize("dice", [0, 1, 7])
def test_rerolls_agree_with_counting_exploded_dice(dice):
    expected = dice @ Die([0, 0, 0, 0, Again + 1], again_depth=40)
    computed = odds.rerolls(dice, 0.2)
    assert computed == pytest.approx([expected.probability(k) for k in range(len(computed))])
    assert sum(computed) == pytest.approx(1, abs=1e-14)


def test_rerolls_of_a_large_pool_reach_past_their_unlikely_start():
    assert odds.mean(odds.rerolls(100, 0.5)) == pytest.approx(100)


def test_counts_of_different_lengths_add():
    assert odds.added(COIN, odds.binomial(2, 0.5)) == odds.binomial(3, 0.5)


def test_a_reduced_count_stops_at_zero():
    assert odds.reduced((0, 0, 1), (0.1, 0.2, 0.3, 0.4)) == pytest.approx((0.7, 0.2, 0.1))


def test_a_mixture_weighs_each_case():
    assert odds.mixed([(0.5, odds.NOTHING), (0.5, COIN)]) == (0.75, 0.25)


def test_at_least_covers_both_ends():
    assert [odds.at_least(COIN, count) for count in (-1, 0, 1, 2)] == [1, 1, 0.5, 0]


def test_trimming_drops_only_a_tail_that_is_under_the_remainder_in_all():
    assert odds.trimmed((1, 6e-13, 6e-13)) == (1, 6e-13)
