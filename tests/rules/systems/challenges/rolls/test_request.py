import pytest

from rules.dice.rolls import total
from rules.sheets.actions import has_real_dice
from rules.sheets.modifiers import Condition
from rules.systems.challenges.house import BoostEffect, BoostTable
from rules.systems.challenges.system import SYSTEM
from rules.values.model import parse
from rules.values.refusals import BadInput, NotNow
from tests.rules.dice.scripted import scripted
from tests.rules.systems.challenges.cast import HOUSE, RIBS, surgeon


def quick(sheet=None, server="", house=HOUSE, **fields):
    request = parse(SYSTEM.roll_request, {"traits": ["biology"], "difficulty": 7, **fields})
    return SYSTEM.roll(sheet or surgeon(), request, house, scripted(server))


def test_an_unboosted_challenge_rolls_and_costs_nothing():
    sheet, roll = quick(difficulty=6)
    assert (roll.rating, roll.outcome, roll.faces, roll.dice) == (6, "success", (), 0)
    assert sheet == surgeon()


def test_a_boost_takes_the_best_die_and_an_unchosen_1_does_nothing():
    sheet, roll = quick(boost_dice=3, server="1 4 2")
    assert (roll.rating, roll.outcome) == (8, "success")
    assert roll.marks == ("plain", "chosen", "plain")
    assert (sheet.willpower, roll.spent, roll.dice) == (3, ("3 Willpower",), 3)


def test_the_best_die_follows_an_edited_table():
    house = HOUSE.but(boost_table=BoostTable(two=BoostEffect(bonus=4)))
    assert quick(boost_dice=2, server="6 2", house=house)[1].marks == ("plain", "chosen")


def test_impaired_with_3_willpower_two_dice_are_refused():
    with pytest.raises(NotNow, match=r"4 Willpower .* while Impaired, and this sheet has 3"):
        quick(surgeon(strains=RIBS, willpower=3), boost_dice=2)


@pytest.mark.parametrize(
    "dice", [{"server": "1 5"}, {"faces": [1], "server": "5"}, {"faces": [1, 5]}]
)
def test_a_blunder_brings_a_free_blunder_roll(dice):
    sheet, roll = quick(boost_dice=1, difficulty=1, **dice)
    assert (roll.outcome, roll.faces, roll.rating, sheet.willpower) == ("blunder", (1, 5), 6, 5)
    assert roll.verdict.endswith("Blunder roll of 5 (1 is worst)")


@pytest.mark.parametrize(
    ("fields", "reason"),
    [
        ({"boost_dice": 2, "faces": [4]}, "needs 2 faces"),
        ({"boost_dice": 1, "faces": [4, 3]}, "needs 1 face"),
        ({"faces": [4]}, "needs 0 faces"),
        ({"boost_dice": 1, "faces": [0]}, "d6 has no face 0"),
        ({"boost_dice": 2, "faces": [2, 3], "boost_face": 6}, "No 6 was rolled"),
        ({"boost_dice": 2, "faces": [3, 3], "boost_face": 6}, "No 6 was rolled"),
        ({"boost_dice": 2, "boost_face": 6}, "only among real dice"),
        ({"traits": ["Biolgy"]}, "Did you mean “Biology”"),
        ({"skill": 3}, "not both"),
        ({"traits": ["Biology", "Neurosurgery"], "specialist": 4}, "one Skill"),
    ],
)
def test_an_impossible_request_is_refused_with_its_reason(fields, reason):
    with pytest.raises(BadInput, match=reason):
        quick(**fields)


def test_a_lone_boost_face_is_one_real_die_that_is_paid_for():
    assert has_real_dice(parse(SYSTEM.roll_request, {"boost_face": 6}))
    sheet, roll = quick(boost_face=6)
    assert (sheet.willpower, roll.typed) == (5, True)
    assert roll.verdict == "Success at rating 9, with a Flourish"


def test_a_second_trait_or_a_bare_rating_is_the_specialisation():
    assert quick(traits=["Neurosurgery", "Biology"], weak_match=1)[1].rating == 6
    assert quick(specialist=2)[1].rating == 0
    assert quick(traits=[], skill=4, specialist=5)[1].rating == 5


def test_the_sum_on_the_card_is_the_rating_and_each_term_has_its_rule():
    dazed = surgeon(skills={"Biology": 14}, conditions={"d": Condition(name="Dazed", dice=-1)})
    rolls = [
        quick(dazed, weak_match=1, boost_face=4)[1],
        quick(dazed, specialist=0, modifier=-2, boost_face=1, server="2")[1],
        quick(dazed, specialist=20, breakthrough=True, difficulty=None)[1],
    ]
    assert [roll.rating for roll in rolls] == [total(roll.rating_terms) for roll in rolls]
    assert [roll.rating for roll in rolls] == [10, 0, 19]
    linked = {each.rule for roll in rolls for each in (roll, *roll.pool, *roll.rating_terms)}
    assert linked - {""} <= {rule.slug for rule in SYSTEM.reference}


def test_a_veiled_roll_is_the_same_whatever_the_difficulty():
    easy, hard = (quick(difficulty=number, boost_face=6)[1] for number in (1, 10))
    assert SYSTEM.partial_result(easy) == SYSTEM.partial_result(hard)
    assert SYSTEM.partial_result(easy).verdict == "Rating 9, with a Flourish"


def test_the_same_challenge_again_buys_no_dice():
    request = parse(SYSTEM.roll_request, {"traits": ["Biology"], "boost_face": 4}).repeated()
    assert request == SYSTEM.roll_request(traits=("Biology",))


def test_an_adjustment_and_a_label_go_on_the_roll():
    _, roll = quick(modifier=2, label="Stitching")
    assert (roll.rating, roll.label, quick()[1].label) == (8, "Stitching", "Biology")
