"""Outside data that doesn't fit is refused in words that lead to the mend."""

import re
from itertools import product

import pytest

from rules.sheets.actions import before_the_dice
from rules.systems.plain_call import call_of
from rules.systems.registry import system_named, systems
from rules.values.model import merged, parse
from rules.values.refusals import BadInput
from tests.rules.wording import Refused, refusal


def revise(key, patch):
    system = system_named(key)
    return refusal(system.revise, system.sheet(), patch)


@pytest.mark.parametrize(
    ("patch", "field", "meant"),
    [
        ({"attributes": {"strenght": 2}}, "sheet.attributes.strenght", "“strength”"),
        ({"weapons": {"a": {"name": "Axe", "dammage": 2}}}, "sheet.weapons.a.dammage", "“damage”"),
        ({"armour": {"sok": 2}}, "sheet.armour.sok", "“soak”"),
    ],
)
def test_a_programs_misspelt_field_is_named_with_the_nearest(patch, field, meant):
    assert revise("storyteller", patch) == Refused(BadInput, field, field, meant)


@pytest.mark.parametrize(
    ("key", "patch", "field", "said"),
    [
        (
            "storyteller",
            {"faith": "2"},
            "faith",
            "Faith should be a whole number, not the text “2”.",
        ),
        (
            "unknown",
            {"attributes": {"wits": 2.5}},
            "attributes.wits",
            "Wits (Attributes) should be a whole number, not 2.5.",
        ),
        (
            "challenges",
            {"willpower": 21},
            "willpower",
            "Willpower should be less than or equal to 20, not 21.",
        ),
        (
            "challenges",
            {"skills": {"Art": -1}},
            "skills.Art",
            "Art (Skills) should be greater than or equal to 0, not -1.",
        ),
        ("challenges", {"skills": {"": 1}}, "skills.", "The name (Skills) can't be left blank."),
        (
            "challenges",
            {"strains": {"a1": {}}},
            "strains.a1.label",
            "Strain (Strains) can't be left blank.",
        ),
        (
            "unknown",
            {"attacks": {"a1": {"name": "Axe", "track": "luck"}}},
            "attacks.a1.track",
            "Harms (Axe) should be “health” or “sanity”, not “luck”.",
        ),
        ("unknown", {"vice": "x" * 201}, "vice", "Vice should be at most 200 characters long."),
        (
            "storyteller",
            {"abilities": {"Strength": 1}},
            "abilities",
            "In Abilities, Strength is already a trait, so it can't be an ability.",
        ),
    ],
)
def test_a_bad_value_is_explained_by_its_title_and_placed_by_its_path(key, patch, field, said):
    assert revise(key, patch) == f"BadInput(sheet.{field}): {said}"


def forms_of(system):
    procedures = (system.encounter, call_of(system))
    moves = (move for procedure in procedures for move in procedure.moves)
    return (system.sheet, system.roll_request, system.stat_block, *system.actions, *moves)


@pytest.mark.parametrize("key", systems())
def test_no_form_is_refused_in_a_programmers_words(key):
    jargon = re.compile(r"[a-z][_.][a-z]|integer|string|pars|Input|tuple|valid|pattern")
    said = set()
    for model in forms_of(system_named(key)):
        for name, typed in product(
            model.model_fields, ("", "? ?", "x" * 201, 10**6, -(10**6), None)
        ):
            try:
                parse(model, {name: typed})
            except BadInput as refused:
                said.add(refused.message)
    assert len(said) > 50
    assert [message for message in said if jargon.search(re.sub("“.*?”", "", message))] == []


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
