import pytest

from rules.systems.unknown.house import UnknownHouseRules
from rules.systems.unknown.system import SYSTEM
from rules.values.model import parse
from rules.values.refusals import BadInput
from tests.rules.systems.unknown.cast import HOUSE, preview, roll, sheet

ITEMS = {
    "lens": {"name": "Lens", "dice": 2},
    "charm": {"name": "Lucky charm", "target": 7},
    "sight": {"name": "Second sight", "again": 10},
}


def terms(shown):
    return [(term.label, term.dice) for term in shown.pool]


def test_a_pool_is_an_attribute_a_skill_items_and_a_circumstance_less_penalties():
    wren = sheet(dexterity=3, constitution=3, health=3, skills={"Shoot": 2}, items=ITEMS)
    shown = preview(wren, traits=["shoot", "DEXTERITY"], using=["lens"], circumstance=True)
    assert shown.label == "Dexterity + Shoot"
    assert terms(shown) == [
        *[("Dexterity", 3), ("Shoot", 2), ("Hurt", -1)],
        *[("Lens", 2), ("Circumstance", 1)],
    ]


def test_lacking_a_skill_costs_nothing():
    assert preview(sheet(strength=3), traits=["Strength"]).dice == 3


@pytest.mark.parametrize("skill", ["Arcana:Curses", "Скрытность", "剣術", "🧰Repair"])
def test_a_skill_is_free_text(skill):
    assert preview(sheet(skills={skill: 2}), traits=["Intelligence", skill.upper()]).dice == 3


@pytest.mark.parametrize(
    ("request_", "message"),
    [
        ({"traits": ["Strength", "Wits"]}, "one attribute and at most one skill"),
        ({"traits": ["Wits", "Swim", "Shoot"]}, "one attribute and at most one skill"),
        ({"traits": ["Swim"]}, "Add an attribute"),
        ({"traits": ["Wits", "Swimm"]}, "Did you mean “Swim”"),
        ({"traits": ["Wits"], "using": ["Lense"]}, "Did you mean “Lens”"),
        ({}, "Pick an attribute"),
        ({"dice": 100, "circumstance": True}, "at most 100 dice"),
    ],
)
def test_a_pool_that_cannot_be_is_refused_and_its_preview_says_why(request_, message):
    wren = sheet(skills={"Swim": 1, "Shoot": 2}, items=ITEMS)
    with pytest.raises(BadInput, match=message):
        roll(wren, **request_)
    assert message in preview(wren, **request_).warning


def test_there_is_one_circumstance_worth_what_the_gm_says():
    shown = preview(sheet(), dice=2, circumstance=True, circumstance_dice=3)
    assert terms(shown) == [("Dice", 2), ("Circumstance", 3)]


def test_advantage_and_a_circumstance_combine():
    rolled = roll(sheet(), "10 2 8", dice=1, circumstance=True, advantage=True)
    assert (rolled.dice, rolled.rerolled, rolled.successes) == (2, 1, 2)


def test_only_ticked_items_count():
    wren = sheet(items=ITEMS)
    assert roll(wren, "7", traits=["Wits"]).successes == 0
    rolled = roll(wren, "10 7", traits=["Wits"], using=["lucky charm", "sight", "Second sight"])
    assert (rolled.successes, rolled.against) == (2, "needs 1, success on 7+, Advantage")


def test_an_items_success_number_is_a_step_from_the_gms():
    shown = preview(sheet(items=ITEMS), dice=1, using=["charm"], target=10)
    assert shown.against == "needs 1 (everyday), success on 9+"


def test_a_temporary_modifier_shows_in_the_sum_and_stops_at_zero():
    weak = sheet(strength=2, temporary={"strength": -5}, skills={"Climb": 3})
    shown = preview(weak, traits=["Strength", "Climb"])
    assert terms(shown) == [("Strength", 2), ("Climb", 3), ("Temporary Strength", -2)]


@pytest.mark.parametrize(
    ("health", "sanity", "penalties"),
    [
        (5, 5, (0, 0, 0)),
        (3, 5, (-1, 0, 0)),
        (1, 5, (-2, -1, -1)),
        (5, 3, (0, -1, 0)),
        (5, 1, (0, -2, -1)),
        (1, 1, (-2, -3, -2)),
    ],
)
def test_each_band_costs_its_dice_and_the_two_tracks_add(health, sanity, penalties):
    wren = sheet(constitution=3, conviction=3, health=health, sanity=sanity)
    pools = [preview(wren, traits=[name]).dice for name in ("Strength", "Wits", "Guile")]
    assert pools == [1 + penalty for penalty in penalties]


def test_wounded_dexterity_and_intelligence_take_different_penalties():
    wren = sheet(constitution=3, health=1, dexterity=3, intelligence=3, skills={"Shoot": 2})
    assert preview(wren, traits=["Dexterity", "Shoot"]).dice == 3
    assert preview(wren, traits=["Intelligence"]).dice == 2


def test_a_condition_shows_in_the_sum():
    wren = sheet(wits=3, conditions={"a": {"name": "Drunk", "dice": -1}})
    assert terms(preview(wren, traits=["Wits"])) == [("Wits", 3), ("Drunk", -1)]


def test_an_empty_pool_is_offered_a_chance_roll():
    wren = sheet(strength=1, constitution=3, health=1)
    shown = preview(wren, traits=["Strength"], circumstance=True)
    assert (shown.dice, shown.button) == (0, "Take a Chance roll")
    assert shown.success == pytest.approx(0.1)
    rolled = roll(wren, "5", traits=["Strength"], circumstance=True)
    assert (rolled.outcome, rolled.rule, rolled.rerolled) == ("fumble", "chance", 0)


def test_a_preview_warns_of_a_need_that_the_dice_cannot_meet():
    assert preview(sheet(), dice=2, needed=3).warning == "Without Advantage, 2 dice can't succeed."


def test_a_fumble_says_how_many_ones_it_has():
    rolled = roll(sheet(), "1 1 4", dice=3, needed=3)
    assert (rolled.verdict, rolled.marks) == ("Fumble: 2 ones", ("one", "one", "plain"))


@pytest.mark.parametrize("request_", [{"needed": None}, {"open_ended": True}])
def test_a_roll_can_be_open_ended(request_):
    rolled = roll(sheet(), "8 9 10 8", dice=4, **request_)
    assert (rolled.successes, rolled.outcome, rolled.against) == (4, "success", "open-ended")


def test_an_opposed_roll_shows_the_other_sides_dice_and_their_fumble():
    rolled = roll(sheet(), "1 4  8 9 9", dice=3, opposing_dice=2)
    assert rolled.against == "opposed by 1 4 (fumble: a single 1)"
    assert (rolled.outcome, rolled.verdict) == ("success", "3 successes, and wins")


@pytest.mark.parametrize(
    ("ties", "defending", "outcome"),
    [
        ("defender", False, "failure"),
        ("defender", True, "success"),
        ("attacker", False, "success"),
        ("attacker", True, "failure"),
    ],
)
def test_a_tie_outside_a_fight_follows_the_house_rule(ties, defending, outcome):
    house = UnknownHouseRules(opposed_ties=ties)
    rolled = roll(sheet(), "8 9", house, dice=2, opposing_successes=2, defending=defending)
    assert rolled.outcome == outcome


def test_two_ones_are_awful_on_an_opposed_roll_however_much_was_to_beat():
    assert roll(sheet(), "1 1", dice=2, opposing_successes=4).outcome == "awful"


def test_the_other_side_is_given_one_way():
    with pytest.raises(BadInput, match="not both"):
        roll(sheet(), dice=1, opposing_dice=2, opposing_successes=1)


@pytest.mark.parametrize("faces", ["8 9 1", "1 1 4"])
def test_a_roll_with_a_hidden_need_is_the_same_whatever_the_need(faces):
    result_hidden = [
        SYSTEM.partial_result(roll(sheet(), faces, dice=3, needed=need)) for need in (1, 2, 5)
    ]
    assert result_hidden[0] == result_hidden[1] == result_hidden[2]
    assert result_hidden[0].successes == faces.count("8") + faces.count("9")


def test_a_die_that_always_shows_ten_is_refused():
    class Tens:
        def roll(self, count, sides):
            return [10] * count

    with pytest.raises(BadInput, match="at most 1000 dice"):
        SYSTEM.roll(sheet(), parse(SYSTEM.roll_request, {"dice": 0}), HOUSE, Tens())


def test_a_preview_recalls_that_the_wounded_roll_for_what_others_just_do():
    asked = {"traits": ["Dexterity"], "needed": 0}
    assert preview(sheet(), **asked).warning == ""
    assert "slow walk" in preview(sheet(health=1), **asked).warning


def test_a_preview_tells_what_the_rolled_attribute_means_at_zero():
    numb = sheet(guile=0, skills={"Bluff": 3})
    assert "unable to tell a lie" in preview(numb, traits=["Guile", "Bluff"]).warning
    assert preview(numb, traits=["Charisma", "Bluff"]).warning == ""


def test_an_opposed_roll_says_who_won():
    asked = {"dice": 2, "opposing_successes": 1}
    verdicts = [roll(sheet(), faces, **asked).verdict for faces in ("8 8", "8 2", "1 2")]
    assert verdicts == [
        "2 successes, and wins",
        "1 success, and loses",
        "Fumble: a single 1, and loses",
    ]


def test_dice_at_the_success_number_are_marked():
    assert roll(sheet(), "7 8 1", dice=3).marks == ("plain", "hit", "plain")


def test_a_pool_that_conditions_take_past_the_limit_is_cut_to_it():
    blessings = {str(each): {"name": "Blessed", "dice": 10} for each in range(11)}
    assert preview(sheet(conditions=blessings), traits=["Wits"]).dice == 100
