"""One mechanism for conditions, merits and items, in each system's sum and odds."""

import pytest

from rules.systems.registry import system_named
from rules.values.model import parse
from rules.values.refusals import BadInput
from tests.rules.dice.scripted import scripted

STORYTELLER, UNKNOWN, CHALLENGES = map(system_named, ("storyteller", "unknown", "challenges"))
HERO = {"attributes": {"perception": 3, "dexterity": 3, "stamina": 2}, "abilities": {"Melee": 2}}


def preview(system, sheet, house=None, **request):
    asked = parse(system.roll_request, request)
    return system.preview(parse(system.sheet, sheet), asked, system.house_rules(**house or {}))


def roll(system, sheet, faces="", house=None, **request):
    asked, house = parse(system.roll_request, request), system.house_rules(**house or {})
    return system.roll(parse(system.sheet, sheet), asked, house, scripted(faces))[1]


@pytest.mark.parametrize("field", ["conditions", "merits", "inventory"])
def test_dice_on_a_named_trait_are_a_line_of_its_sum_and_of_no_other(field):
    sheet = HERO | {field: {"k": {"name": "Keen", "dice": 2, "traits": ["perception"]}}}
    keen = preview(STORYTELLER, sheet, traits=["Perception"])
    assert keen.sum_in_words == "Perception 3 + Keen 2"
    assert keen.chances == preview(STORYTELLER, HERO, dice=5).chances
    assert preview(STORYTELLER, sheet, traits=["Dexterity"]).dice == 3


def test_a_shift_of_the_difficulty_shows_in_the_sum_the_odds_and_the_result():
    sheet = HERO | {"merits": {"k": {"name": "Fencer", "difficulty": -1, "traits": ["Melee"]}}}
    shown = preview(STORYTELLER, sheet, traits=["Dexterity", "Melee"])
    assert shown.sum_in_words == "Dexterity 3 + Melee 2 + Fencer (difficulty −1)"
    assert shown.chances == preview(STORYTELLER, HERO, dice=5, difficulty=5).chances
    rolled = roll(STORYTELLER, sheet, "5 5 4 4 4", traits=["Dexterity", "Melee"])
    assert (rolled.successes, rolled.against) == (2, "difficulty 5")


@pytest.mark.parametrize(("asked", "shift", "faced"), [(3, -4, 2), (9, 3, 10), (6, 2, 8)])
def test_a_difficulty_stays_within_2_to_10(asked, shift, faced):
    sheet = HERO | {"merits": {"k": {"name": "Odd", "difficulty": shift}}}
    shown = preview(STORYTELLER, sheet, traits=["Dexterity"], difficulty=asked)
    assert shown.against == f"difficulty {faced}"


def test_a_ticked_modifier_counts_only_when_ticked_and_only_on_its_traits():
    picks = {"name": "Lockpicks", "dice": 2, "ticked": True, "traits": ["Dexterity"]}
    sheet = HERO | {"inventory": {"p": picks}}
    assert preview(STORYTELLER, sheet, traits=["Dexterity"]).dice == 3
    for name in ("lockpicks", "p", "inventory:p"):
        assert preview(STORYTELLER, sheet, traits=["Dexterity"], using=[name, name]).dice == 5
    with pytest.raises(BadInput, match="Lockpicks counts only on a roll of Dexterity"):
        preview(STORYTELLER, sheet, traits=["Perception"], using=["p"])


def test_an_item_that_is_used_up_does_nothing():
    sheet = HERO | {"inventory": {"t": {"name": "Torch", "dice": 1, "quantity": 0}}}
    assert preview(STORYTELLER, sheet, traits=["Perception"]).dice == 3


@pytest.mark.parametrize(("traits", "dice"), [([], 2), (["Stamina"], 3)])
def test_soak_takes_only_a_modifier_that_names_its_trait(traits, dice):
    sheet = HERO | {"merits": {"t": {"name": "Tough", "dice": 1, "traits": traits}}}
    assert preview(STORYTELLER, sheet, traits=["Stamina"], reroll_tens=True).dice == dice


@pytest.mark.parametrize(
    ("rule", "faces", "successes"),
    [("tens_again", "10 2 2 8", 2), ("one_more_die", "10 2 2 8", 2), ("nothing", "10 2 2", 1)],
)
@pytest.mark.parametrize("system", [STORYTELLER, UNKNOWN], ids=lambda each: each.key)
def test_specialities_do_once_what_the_house_rule_says(system, rule, faces, successes):
    both = {"a": {"name": "Swift", "trait": "Dexterity"}, "b": {"name": "Sure"}}
    sheet = {"attributes": {"dexterity": 3}, "specialities": both}
    asked = {"traits": ["Dexterity"], "using": ["Swift", "Sure"]}
    rolled = roll(system, sheet, faces, {"specialities": rule}, **asked)
    assert (rolled.successes, len(rolled.faces)) == (successes, len(faces.split()))
    assert rolled.dice == 3 + (rule == "one_more_die")


def test_the_unknowns_items_and_merits_shift_the_success_number_together():
    sheet = {
        "attributes": {"wits": 2},
        "items": {"g": {"name": "Glass", "dice": 1, "ticked": False, "traits": ["Wits"]}},
        "merits": {"k": {"name": "Keen", "difficulty": -1}},
    }
    rolled = roll(UNKNOWN, sheet, "7 7 6", traits=["Wits"])
    assert (rolled.successes, rolled.dice) == (2, 3)
    assert preview(UNKNOWN, sheet, traits=["Strength"]).dice == 1


def test_in_challenges_dice_adjust_the_rating_and_a_shift_the_difficulty():
    sheet = {
        "skills": {"Biology": 4, "Law": 4},
        "merits": {"k": {"name": "Doctor", "dice": 1, "difficulty": -1, "traits": ["Biology"]}},
    }
    rolled = roll(CHALLENGES, sheet, traits=["Biology"], difficulty=6)
    assert (rolled.rating, rolled.outcome, rolled.against) == (5, "success", "Difficulty 5")
    assert roll(CHALLENGES, sheet, traits=["Law"], difficulty=5).outcome == "failure"


def test_a_modifier_on_a_misspelt_trait_is_refused_and_not_ignored():
    merit = {"name": "Keen", "dice": 2, "traits": ["Preception"]}
    with pytest.raises(BadInput, match="Did you mean “Perception”"):
        STORYTELLER.revise(STORYTELLER.sheet(), {"merits": {"k": merit}})
