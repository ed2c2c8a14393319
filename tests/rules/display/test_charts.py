import pytest

from rules.display import charts
from rules.display.charts import Spread
from rules.systems.registry import system_named
from rules.values.model import parse

STORYTELLER, CHALLENGES = system_named("storyteller"), system_named("challenges")


def test_a_histogram_drops_its_unlikely_ends_and_scales_to_its_tallest_bar():
    bars = charts.histogram(
        Spread(title="Successes", chances=(0.0004, 0.6, 0.3, 0.0992, 0.0004), enough=2)
    )
    assert [(bar.count, bar.exactly, bar.enough) for bar in bars] == [
        (1, 0.6, False),
        (2, 0.3, True),
        (3, 0.0992, True),
    ]
    assert [bar.or_more for bar in bars] == pytest.approx([0.9996, 0.3996, 0.0996])
    assert [bar.height for bar in bars[:2]] == pytest.approx([100, 50])


def test_a_table_varies_two_fields_and_marks_the_cell_that_was_asked_for():
    question, guide = (
        parse(STORYTELLER.odds_question, {"dice": 1, "difficulty": 8}),
        STORYTELLER.guide,
    )
    table = dict(charts.odds_grid(question, guide))
    one_die = dict(zip(guide.columns.values, table[1], strict=True))
    assert (one_die[6].success, one_die[8].success) == pytest.approx((0.5, 0.3))
    assert [cell for row in table.values() for cell in row if cell.asked] == [one_die[8]]


def test_chances_carry_their_outcomes_tones():
    odds = charts.odds_of(parse(STORYTELLER.odds_question, {"dice": 1}))
    shown = {
        c.outcome: (c.tone, round(c.probability, 9))
        for c in charts.chances(odds, STORYTELLER.guide)
    }
    assert shown == {"success": ("good", 0.5), "failure": ("plain", 0.4), "botch": ("bad", 0.1)}


def test_a_switch_is_shown_with_each_of_its_values():
    effects = {e.rule: e for e in charts.effects(STORYTELLER.guide, STORYTELLER.house_rules())}
    carry_over = effects["carry_over"]
    assert carry_over.case == STORYTELLER.guide.samples["carry_over"].text
    assert carry_over.chances["off"] < carry_over.chances["on"]


def test_a_freer_rule_is_shown_beside_its_default_once_it_is_edited():
    def chances(**house):
        (effect,) = charts.effects(CHALLENGES.guide, CHALLENGES.house_rules(**house))
        return effect.chances

    edited = chances(boost_table={"two": {"bonus": 9}})
    assert chances() == {"default": edited["default"]}
    assert edited["edited"] > edited["default"]
