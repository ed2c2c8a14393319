"""How Strain, rest and resisting are told, and what a sheet's state looks like at a glance."""

import pytest

from rules.systems.challenges.actions import ChallengesRest, ResistStrain, TakeStrain
from rules.systems.challenges.sheet import Strain
from rules.systems.challenges.system import SYSTEM
from rules.values.model import parse
from rules.values.refusals import BadInput, NotNow
from tests.rules.dice.scripted import scripted
from tests.rules.systems.challenges.cast import HOUSE, RIBS, ann, surgeon
from tests.rules.wording import Refused, Said, foreseen, refusal

RESIST = ResistStrain(strain="ribs", skill="Biology")


def resisting(rating, outcome):
    roll = {"against": "Difficulty 5", "spent": ("1 Willpower",), "rating": rating}
    return Said("ann", "Ann", "Broken ribs", roll={**roll, "outcome": outcome})


@pytest.mark.parametrize(
    ("action", "willpower", "lines"),
    [
        (
            TakeStrain(label="Grief"),
            6,
            [Said("ann", "Ann", exact=["Strain", "severity 1"], tone="bad")],
        ),
        (
            ChallengesRest(hours=5),
            1,
            [Said("ann", "Ann", "rests", "5 hours", exact=["2 Willpower"])],
        ),
        (
            ChallengesRest(hours=1),
            1,
            [Said("ann", "Ann", "rests", "1 hour", exact=["no Willpower"])],
        ),
        (
            RESIST,
            1,
            [
                resisting(6, "success"),
                Said("ann", "Broken ribs", "no longer", "Ann", to="readers", tone="good"),
            ],
        ),
        (
            RESIST.but(weak_match=2),
            1,
            [resisting(4, "failure")],
        ),
    ],
)
def test_of_a_closed_npc_no_figure_is_told(action, willpower, lines):
    done = action.apply(ann(strains=RIBS, willpower=willpower), HOUSE, scripted())
    assert list(done.lines) == lines


def test_resisting_needs_its_willpower_and_names_what_costs_too_much():
    def resist(action, willpower):
        return refusal(action.apply, ann(strains=RIBS, willpower=willpower), HOUSE, scripted())

    assert [
        resist(RESIST, 0),
        resist(RESIST.but(boost_dice=1), 2),
        resist(RESIST.but(strain="leg"), 2),
        resist(RESIST.but(skill="Chess"), 2),
    ] == [
        Refused(NotNow, "strain", "1 Willpower", "0"),
        Refused(NotNow, "boost_dice", "3 Willpower", "Impaired", "2"),
        Refused(BadInput, "strain", "Strain"),
        Refused(BadInput, "skill", "Chess"),
    ]


def test_resisting_is_foreseen_with_its_own_point_already_paid():
    assert foreseen(
        RESIST.but(skill="Neurosurgery").preview(ann(strains=RIBS, willpower=3), HOUSE)
    ) == [
        "Resisting Broken ribs: Neurosurgery 3, Difficulty 5",
        "failure 100%",
        "A Boost die for 2 Willpower 50%",
        "Stand",
    ]


@pytest.mark.parametrize(
    ("strains", "shown"),
    [
        ({}, ("Well", "good")),
        ({"a": Strain(label="Grief")}, ("Strained", "gold")),
        (RIBS, ("Impaired", "bad")),
    ],
)
def test_a_sheet_at_a_glance(strains, shown):
    status = SYSTEM.status(surgeon(strains=strains, willpower=2), HOUSE)
    assert (status.condition, status.tone) == shown
    assert [(gauge.label, gauge.value) for gauge in status.gauges] == [("Willpower", 2)]


def test_the_best_skill_is_listed_first():
    skills = surgeon(skills={"chess": 2, "Zoology": 5, "Art": 2}).best_skills()
    assert [skill.label for skill in skills] == ["Zoology", "Art", "chess"]


def test_a_veiled_blunder_is_still_told_as_one():
    request = parse(SYSTEM.roll_request, {"traits": ["Biology"], "difficulty": 2, "boost_dice": 1})
    _, roll = SYSTEM.roll(surgeon(), request, HOUSE, scripted("1 3"))
    result_hidden = SYSTEM.partial_result(roll)
    assert (result_hidden.verdict, result_hidden.rating, result_hidden.marks) == (
        "Blunder, with a Blunder roll of 3 (1 is worst)",
        6,
        ("chosen", "plain"),
    )


@pytest.mark.parametrize(
    ("dice", "total"), [(1, "3 Willpower"), (2, "5 Willpower, with only 4 left")]
)
def test_resisting_with_a_boost_is_priced_as_one_total(dice, total):
    shown = RESIST.but(boost_dice=dice).preview(ann(strains=RIBS, willpower=4), HOUSE)
    assert shown.warning.startswith(f"{total} · ")
