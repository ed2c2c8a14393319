"""A campaign's own traits and tracks, and a sheet's modifiers, on the ladder."""

from dataclasses import replace

import pytest

from rules.sheets.template import SheetTemplate
from rules.values.model import parse
from rules.values.refusals import NotNow
from tests.rules.systems.storyteller.fight.skirmish import (
    MILYA,
    Skirmish,
    dummy,
    goblin,
    milya,
    tom,
)

TEMPLATE = parse(
    SheetTemplate,
    {
        "traits": {"t": {"name": "Thaumaturgy"}},
        "tracks": {"blood": {"name": "Blood", "max": 3}},
        "labels": {"Dodge": "Evasion"},
    },
)


def skirmish(*cast):
    cast = [replace(who, sheet=who.sheet.under(TEMPLATE)) for who in cast]
    return Skirmish(*cast).ticks(2, 1)


def test_a_renamed_dodge_still_dodges():
    fight = skirmish(milya(), goblin())
    fight.attack("Milya", "Goblin", dice="7 2 2 2  7 2 2 2")
    assert [term.label for term in fight.roll("Dodge").pool] == ["Dexterity", "Evasion"]
    assert fight.wounds("Goblin") == 0


def test_an_attack_spends_from_a_track_that_only_readers_see_on_the_ticks():
    fight = skirmish(milya(), dummy())
    with pytest.raises(NotNow, match="only 3 Blood"):
        fight.attack("Milya", "Dummy", spend={"blood": 4})
    fight.attack("Milya", "Dummy", dice="2 2 2 2", spend={"blood": 2})
    assert [(each.label, each.value) for each in fight.row("Milya", MILYA).tracks] == [("Blood", 1)]
    assert fight.row("Dummy", MILYA).tracks == ()


def test_a_spell_is_paid_for_as_it_is_begun_and_rolled_with_its_own_trait():
    lure = {"name": "Lure", "level": 0, "other_trait": "thaumaturgy", "spend": {"blood": 2}}
    fight = skirmish(tom(traits={"t": 2}, spells={"lure": lure}), dummy())
    assert next(each for each in fight.view().move.spells if each.key == "lure").cost == "2 Blood"
    fight.play("cast", "Tom", spell="lure", dice="7 7")
    assert fight.roll("Thaumaturgy").successes == 2
    assert fight.sheet("Tom").level("blood") == (1, 3)


def test_a_merit_and_a_speciality_bear_on_an_attack_and_on_its_odds():
    merit = {"name": "Fencer", "difficulty": -2, "traits": ["Melee"]}
    speciality = {"name": "Sabres", "trait": "Melee"}
    fight = skirmish(milya(merits={"m": merit}, specialities={"s": speciality}), dummy())
    sabre, brawl = fight.view().move.weapons
    assert (sabre.preview.against, brawl.preview.against) == ("difficulty 4", "difficulty 6")
    assert sabre.foes[0].hit == pytest.approx(sabre.preview.success)
    assert (list(sabre.ticks.values()), brawl.ticks) == (["Sabres"], {})
    fight.attack("Milya", "Dummy", using=["Sabres"], dice="10 4 2 2 4  2 2 2 2 2 2")
    assert fight.roll("Attack").successes == 3
