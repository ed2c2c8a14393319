import pytest

from rules.display.layout import Boxes
from rules.systems.unknown.house import UnknownHouseRules
from rules.systems.unknown.system import SYSTEM
from tests.rules.systems.unknown.cast import HOUSE, act, preview, sheet, status


def boxes(made, house=HOUSE):
    return [row for row in SYSTEM.layout(made, house)[0].rows if isinstance(row, Boxes)]


def test_a_maximum_is_two_more_than_its_attribute_plus_bonuses():
    assert status(sheet(constitution=1)).health.max == 3
    assert status(sheet(constitution=5)).health.max == 7
    charmed = status(sheet(conviction=5, items={"socks": {"name": "Wool socks", "sanity": 2}}))
    assert (charmed.health.max, charmed.sanity.max, charmed.sanity.current) == (3, 9, 9)


@pytest.mark.parametrize(
    ("rating", "best_first"),
    [(1, [1, 1, 1]), (2, [2, 1, 1]), (3, [2, 2, 1]), (4, [2, 2, 2]), (5, [3, 2, 2])],
)
def test_both_tracks_draw_the_books_table_of_boxes(rating, best_first):
    health, sanity = boxes(sheet(constitution=rating, conviction=rating))
    assert [band.boxes for band in reversed(health.bands)] == best_first
    assert [band.boxes for band in reversed(sanity.bands)] == best_first
    assert [band.label for band in sanity.bands] == ["Going Mad", "Unstable", "Sane"]


@pytest.mark.parametrize(
    ("health", "band", "penalty"),
    [(5, "healthy", 0), (4, "hurt", -1), (3, "hurt", -1), (2, "wounded", -2), (-1, "wounded", -2)],
)
def test_the_badge_and_the_penalty_agree(health, band, penalty):
    wren = sheet(constitution=5, strength=4, health=health)
    assert status(wren).health.band == band
    assert status(wren).condition == band.title()
    assert boxes(wren)[0].tag.startswith(band.title())
    assert preview(wren, traits=["Strength"]).dice == 4 + penalty


@pytest.mark.parametrize(("rating", "value"), [(1, 2), (4, 4)])
def test_exactly_two_thirds_follows_the_house_rule(rating, value):
    wren = sheet(constitution=rating, conviction=rating, health=value, sanity=value)
    table, prose = status(wren), status(wren, bands="prose")
    assert (table.health.band, table.sanity.band) == ("hurt", "unstable")
    assert (prose.health.band, prose.sanity.band) == ("healthy", "sane")
    assert boxes(wren, UnknownHouseRules(bands="prose"))[0].bands[-1].boxes == rating + 3 - value


def test_a_band_shows_its_cost_and_its_reminder():
    health, sanity = boxes(sheet(constitution=3, health=3, sanity=1))
    assert (health.tag, health.hint) == ("Hurt: −1 physical", "Strenuous acts may need a roll.")
    assert sanity.tag == "Going Mad: −2 mental, −1 social"
    assert "five words" in sanity.hint


def test_a_changed_attribute_keeps_the_damage_and_is_not_a_hit():
    wren = sheet(constitution=4, health=1)
    frail = SYSTEM.revise(wren, {"temporary": {"constitution": -3}})
    assert status(frail).health.stored() == {
        "current": -1,
        "max": 3,
        "band": "wounded",
        "state": "conscious",
    }
    assert status(SYSTEM.revise(frail, {"temporary": None})).health.current == 1
    assert status(act(frail, "rest").sheet).health.current == 0


@pytest.mark.parametrize(
    "patch", [{"attributes": {"constitution": 0}}, {"temporary": {"constitution": -2}}]
)
def test_constitution_zero_is_death_and_raising_it_brings_nobody_back(patch):
    dead = SYSTEM.revise(sheet(constitution=2), patch)
    raised = SYSTEM.revise(dead, {"attributes": {"constitution": 5}})
    assert status(dead).health.state == status(raised).health.state == "dead"


def test_intelligence_zero_is_a_coma_and_conviction_zero_is_insane_until_they_rise():
    broken = SYSTEM.revise(sheet(), {"temporary": {"intelligence": -1, "conviction": -1}})
    assert (status(broken).condition, status(broken).out) == ("Unconscious, Insane", True)
    assert status(SYSTEM.revise(broken, {"temporary": None})).condition == "Healthy"
