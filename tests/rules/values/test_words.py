import pytest

from rules.values.words import as_words, percent


def test_a_key_reads_as_words():
    assert as_words("more_ones_than_hits") == "More ones than hits"


@pytest.mark.parametrize(
    ("chance", "places", "shown"),
    [
        (0.001, 0, "<1%"),
        (0.999, 0, ">99%"),
        (1.0, 0, "100%"),
        (0.9999, 1, ">99.9%"),
        (0.1234, 1, "12.3%"),
    ],
)
def test_a_chance_is_never_rounded_to_a_certainty(chance, places, shown):
    assert percent(chance, places) == shown
