import pytest

from rules.systems.storyteller.system import SYSTEM
from rules.values.refusals import BadInput, NotNow
from tests.rules.systems.storyteller.cast import CLASSIC, PLATE, preview, roll, sheet

TOM = sheet(
    attributes={"intelligence": 4, "dexterity": 4, "strength": 2, "stamina": 2},
    abilities={"Linguistics": 2, "Melee": 2, "剣術": 3},
    willpower={"permanent": 5, "temporary": 2},
    luck={"permanent": 3},
)
MANUSCRIPT = {"traits": ["intelligence", "LINGUISTICS"], "difficulty": 8}
SWING = {"traits": ["Dexterity", "Melee"]}


def test_willpower_and_then_luck_each_add_a_success_to_the_manuscript():
    tom, made = roll(TOM, "1 4 8 9 2 5", **MANUSCRIPT, willpower=True)
    assert (made.label, made.successes) == ("Intelligence + Linguistics", 2)
    assert (tom.willpower.temporary, SYSTEM.may_amend(tom, made)) == (1, ("luck",))
    tom, made = SYSTEM.amend("luck", tom, made)
    assert (made.successes, made.spent) == (3, ("Willpower +1", "1 Luck"))
    assert (tom.luck.temporary, SYSTEM.may_amend(tom, made)) == (2, ())


def test_luck_ordered_ahead_is_spent_only_on_the_ones_that_turn_up():
    tom, made = roll(TOM, "1 4 8 9 2 5", **MANUSCRIPT, luck=3)
    assert (made.successes, tom.luck.temporary) == (2, 2)


def test_luck_judges_a_roll_by_the_house_rules_that_it_was_made_under():
    tom, made = roll(TOM, "1 1 1 6", SYSTEM.house_rules(botch="more_ones"), dice=4)
    assert SYSTEM.amend("luck", tom, made)[1].outcome == "botch"


def test_luck_needs_both_a_point_and_a_one():
    with pytest.raises(NotNow, match="no 1 left"):
        SYSTEM.amend("luck", *roll(TOM, "7", dice=1))
    with pytest.raises(NotNow, match="no temporary Luck"):
        SYSTEM.amend("luck", *roll(sheet(luck={"permanent": 0}), "1", dice=1))


def test_the_offer_of_luck_says_nothing_of_the_difficulty():
    offers = {SYSTEM.may_amend(*roll(TOM, "1 5 5", dice=3, difficulty=d)) for d in range(2, 11)}
    assert offers == {("luck",)}


def test_rolling_willpower_uses_the_permanent_rating_and_spends_nothing():
    tom, made = roll(TOM, "7 7 2 3 4", traits=["Willpower"], difficulty=7)
    assert (made.dice, tom) == (5, TOM)


@pytest.mark.parametrize(
    ("who", "fields", "refusal", "words"),
    [
        (TOM, {"traits": ["willpower"], "willpower": True}, BadInput, "on a Willpower roll"),
        (TOM, {"traits": ["Ride"], "willpower": True}, BadInput, "no dice"),
        (sheet(willpower={"temporary": 0}), {"dice": 3, "willpower": True}, NotNow, "Willpower"),
        (TOM, {"dice": 3, "luck": 4}, NotNow, "only 3 temporary Luck"),
        (TOM, {}, BadInput, "Pick a trait"),
    ],
)
def test_a_refusal_comes_before_any_die_and_the_preview_warns_of_it(who, fields, refusal, words):
    with pytest.raises(refusal, match=words):
        roll(who, "", **fields)
    assert words in preview(who, **fields).warning


@pytest.mark.parametrize(
    ("fields", "words"),
    [
        ({"traits": ["Dexterty"]}, "Did you mean “Dexterity”"),
        ({"traits": ["Melee", "melee"]}, "twice"),
        ({"traits": ["Melee"], "modifier": 99}, "at most 100 dice, not 101"),
    ],
)
def test_a_pool_that_cannot_be_built_is_refused(fields, words):
    with pytest.raises(BadInput, match=words):
        roll(TOM, "", **fields)


def test_an_ability_at_zero_costs_nothing():
    assert preview(TOM, traits=["Dexterity", "Ride"]).dice == 4


def test_an_ability_of_the_players_own_rolls_in_any_script():
    assert preview(TOM, traits=["Dexterity", "剣術"]).dice == 7


def test_an_empty_pool_fails_without_a_roll():
    _, made = roll(TOM, "", traits=["Strength"], modifier=-5)
    assert (made.faces, made.outcome, made.rule) == ((), "failure", "no-dice")


@pytest.mark.parametrize("penalty", [3, -3])
def test_an_armour_penalty_takes_dice_whichever_sign_it_was_typed_with(penalty):
    knight = SYSTEM.revise(TOM, {"armour": {**PLATE, "penalty": penalty}})
    assert preview(knight, **SWING).dice == 3
    assert preview(knight, **MANUSCRIPT).dice == 6


@pytest.mark.parametrize(("dexterity", "warned"), [(3, False), (2, True)])
def test_only_dexterity_below_zero_pins(dexterity, warned):
    knight = SYSTEM.revise(TOM, {"armour": PLATE, "attributes": {"dexterity": dexterity}})
    assert ("below 0" in preview(knight, **SWING).warning) == warned


def test_classic_wounds_follow_their_ladder():
    pools = [preview(TOM.but(wounds=wounds), CLASSIC, **SWING).dice for wounds in range(7)]
    assert pools == [6, 6, 5, 5, 4, 4, 1]
    assert preview(TOM.but(wounds=6), **SWING).dice == 6


@pytest.mark.parametrize(
    ("fields", "dice"),
    [
        ({"traits": ["Willpower"]}, 5),
        ({"traits": ["Stamina"], "reroll_tens": True}, 2),
        ({"traits": ["Strength"], "modifier": 4, "reroll_tens": True}, 6),
        ({"traits": ["Strength"], "modifier": 4}, 3),
    ],
)
def test_wounds_and_conditions_spare_willpower_soak_and_damage(fields, dice):
    tom = SYSTEM.revise(TOM, {"wounds": 4, "conditions": {"a": {"name": "Dazed", "dice": -1}}})
    assert preview(tom, CLASSIC, **fields).dice == dice


def test_a_preview_says_what_willpower_and_luck_would_buy():
    shown = preview(TOM, dice=2)
    assert shown.success == pytest.approx(0.65)
    buys = {buy.label: buy.success for buy in shown.buys}
    assert buys == pytest.approx({"With Willpower": 1, "With 1 Luck": 0.75})


def test_a_preview_offers_no_point_that_cannot_be_spent():
    assert preview(sheet(willpower={"temporary": 0}, luck={"temporary": 0}), dice=2).buys == ()
    assert [buy.label for buy in preview(TOM, traits=["Willpower"]).buys] == ["With 1 Luck"]


def test_tens_are_rolled_again_by_the_server_and_counted_apart():
    _, rolled = roll(sheet(), "10 3  7", dice=2, reroll_tens=True)
    assert (rolled.rerolled, rolled.successes, rolled.spent) == (1, 2, ())


def test_luck_ordered_ahead_is_spent_only_on_the_ones_that_fall():
    who, rolled = roll(sheet(luck={"permanent": 3}), "1 2 2 8", dice=4, luck=2)
    assert (who.luck.temporary, rolled.successes) == (2, 1)


def test_a_bare_pool_is_named_for_all_its_dice():
    assert roll(sheet(), "2 2 2", dice=2, modifier=1)[1].label == "3 dice"


def test_one_die_is_previewed_as_a_roll_and_none_as_a_failure():
    one, none = (preview(sheet(), traits=["Wits"], modifier=each) for each in (0, -1))
    assert (one.button, one.warning, len(one.buys)) == ("Roll 1 die", "", 2)
    assert (none.button, none.buys) == ("Fail without a roll", ())
