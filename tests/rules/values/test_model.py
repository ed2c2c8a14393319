"""Outside data that doesn't fit is refused in words that lead to the mend."""

import pytest

from rules.sheets.actions import before_the_dice
from rules.systems.registry import system_named
from rules.values.model import merged, parse
from tests.rules.wording import refusal


@pytest.mark.parametrize(
    ("key", "patch", "said"),
    [
        (
            "storyteller",
            {"attributes": {"strenght": 2}},
            (
                "BadInput(sheet.attributes.strenght): There is no field "
                "“sheet.attributes.strenght”. Did you mean “strength”?"
            ),
        ),
        (
            "storyteller",
            {"weapons": {"axe": {"name": "Axe", "dammage": 2}}},
            (
                "BadInput(sheet.weapons.axe.dammage): There is no field "
                "“sheet.weapons.axe.dammage”. Did you mean “damage”?"
            ),
        ),
        (
            "storyteller",
            {"armour": {"sok": 2}},
            (
                "BadInput(sheet.armour.sok): There is no field “sheet.armour.sok”. Did you "
                "mean “soak”?"
            ),
        ),
        (
            "storyteller",
            {"faith": "2"},
            "BadInput(sheet.faith): Check “sheet.faith”: it should be a valid integer.",
        ),
        (
            "unknown",
            {"attributes": {"wits": "2"}},
            (
                "BadInput(sheet.attributes.wits): Check “sheet.attributes.wits”: it should be a "
                "valid integer."
            ),
        ),
        (
            "challenges",
            {"willpower": "2"},
            "BadInput(sheet.willpower): Check “sheet.willpower”: it should be a valid integer.",
        ),
    ],
)
def test_a_bad_edit_is_placed_within_the_sheet(key, patch, said):
    system = system_named(key)
    assert refusal(system.revise, system.sheet(), patch) == said


def test_a_fault_of_the_whole_request_is_a_sentence_of_its_own():
    system = system_named("unknown")
    assert (
        refusal(parse, system.roll_request, {"opposing_faces": [2]})
        == "BadInput(): Say how many dice the other side rolled."
    )


def test_removing_what_is_absent_changes_nothing():
    assert merged({"a": 1}, {"b": None}) == {"a": 1}


def test_odds_are_asked_for_without_real_dice_or_a_step():
    fields = {"target": "a", "step": 3, "faces": "8 ", "soak_faces": "x"}
    assert before_the_dice(fields) == {"target": "a"}
