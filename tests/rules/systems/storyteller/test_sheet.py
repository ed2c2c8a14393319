import pytest

from rules.systems.storyteller.gear import WEAPONS, Armour
from rules.systems.storyteller.rolls.pools import damage_pool, soak_pool
from rules.systems.storyteller.system import SYSTEM
from rules.values.refusals import BadInput
from tests.rules.systems.storyteller.cast import BOOK, CLASSIC, sheet

WORN = sheet(willpower={"permanent": 5, "temporary": 4}, luck={"permanent": 3}, wounds=5)


def test_a_sheet_has_nine_attributes_thirty_six_abilities_and_three_powers():
    assert len(SYSTEM.traits(sheet())) == 9 + 36 + 3


@pytest.mark.parametrize(
    "fields",
    [
        {"attributes": {"strength": 11}},
        {"abilities": {"Melee": -1}},
        {"abilities": {"wits": 2}},
        {"abilities": {f"Lore {n}": 1 for n in range(201)}},
        {"luck": {"permanent": 2, "temporary": 3}},
        {"wounds": 8},
    ],
)
def test_a_sheet_that_breaks_the_rules_is_refused(fields):
    with pytest.raises(BadInput):
        sheet(**fields)


def test_lowering_a_limit_trims_what_is_under_it():
    patch = {"willpower": {"permanent": 2}, "luck": {"permanent": 0}, "wound_levels": 3}
    revised = SYSTEM.revise(WORN, patch)
    assert (revised.willpower.temporary, revised.luck.temporary, revised.wounds) == (2, 0, 3)


def test_a_limit_typed_into_a_form_trims_too():
    revised = SYSTEM.revise(WORN, {"willpower": {"permanent": 3}})
    assert revised.willpower.temporary == 3


def test_raising_a_limit_changes_nothing_else():
    revised = SYSTEM.revise(WORN, {"willpower": {"permanent": 7}, "wound_levels": 9})
    assert (revised.willpower.temporary, revised.wounds) == (4, 5)


@pytest.mark.parametrize(
    "patch", [{"willpower": {"permanent": 2, "temporary": 4}}, {"wound_levels": 3, "wounds": 5}]
)
def test_a_patch_that_names_both_is_taken_at_its_word(patch):
    with pytest.raises(BadInput):
        SYSTEM.revise(WORN, patch)


def test_an_ability_is_one_ability_in_any_letter_case():
    learned = SYSTEM.revise(sheet(abilities={"Melee": 1}), {"abilities": {"MELEE": 3}})
    assert learned.abilities == {"Melee": 3}


@pytest.mark.parametrize(
    ("house", "levels", "words"),
    [
        (BOOK, 3, "Unhurt, Hurt, Badly hurt, Down"),
        (BOOK, 4, "Unhurt, Hurt, Hurt, Badly hurt, Down"),
        (CLASSIC, 7, "Unhurt, Bruised, Hurt, Injured, Wounded, Mauled, Crippled, Down"),
        (CLASSIC, 3, "Unhurt, Injured, Mauled, Down"),
    ],
)
def test_a_condition_is_told_in_words_and_only_a_full_track_is_out(house, levels, words):
    told = [SYSTEM.status(sheet(wound_levels=levels, wounds=n), house) for n in range(levels + 1)]
    assert ", ".join(status.condition for status in told) == words
    assert [status.out for status in told] == [False] * levels + [True]


def test_a_sabre_does_strength_plus_four():
    pool = damage_pool(sheet(attributes={"strength": 2}), WEAPONS["sabre"])
    assert [term.dice for term in pool] == [2, 4]


@pytest.mark.parametrize(("kind", "dice"), [("physical", 5), ("fire", 5), ("lightning", 1)])
def test_armour_soaks_blows_and_what_it_is_enchanted_against(kind, dice):
    knight = sheet().but(armour=Armour(soak=4, wards=("fire",)))
    assert sum(term.dice for term in soak_pool(knight, kind)) == dice


def test_other_players_read_everything_but_the_notes():
    assert SYSTEM.sheet.model_fields.keys() - SYSTEM.shared == {"notes"}
