import pytest

from rules.systems.storyteller.fight.ladder import LADDER
from rules.values.refusals import NotAllowed, NotNow
from tests.rules.systems.storyteller.fight.skirmish import (
    GM,
    MOVES,
    Skirmish,
    dummy,
    goblin,
    milya,
    player,
    tom,
)

LUCKY = {"permanent": 2}


def test_a_botch_stops_the_fight_until_its_player_answers():
    fight = Skirmish(milya(), goblin()).ticks(3, 0)
    fight.attack("Milya", "Goblin", "1 1 2 2")
    assert fight.view().prompt.answers[0].label == "Spend 2 Luck"
    with pytest.raises(NotNow, match="Milya botched"):
        fight.play("pass", "Goblin")
    fight.play("luck", spend=False)
    assert (fight.roll("Attack").outcome, fight.up) == ("botch", ("Goblin", 0))


def test_a_botch_stays_one_until_its_last_1_is_gone():
    fight = Skirmish(milya(), goblin()).ticks(3, 0)
    fight.attack("Milya", "Goblin", "1 1 2 2")
    fight.luck("Milya", "Attack")
    assert (fight.roll("Attack").outcome, fight.asked) == ("botch", ("Milya", "luck"))
    fight.luck("Milya", "Attack")
    assert (fight.roll("Attack").outcome, fight.sheet("Milya").luck.temporary) == ("failure", 0)


@pytest.mark.parametrize(
    ("order", "dice", "outcome", "left"),
    [
        ("always", "1 2 2 2", "failure", 1),
        ("never", "1 2 2 2", "botch", 2),
        ("always", "1 1 1 2", "botch", 2),
        ("ask", "1 1 1 2", "botch", 2),
    ],
)
def test_no_stop_under_a_standing_order_or_when_luck_cannot_help(order, dice, outcome, left):
    fight = Skirmish(milya(orders={"luck": order}), goblin()).ticks(3, 0)
    fight.attack("Milya", "Goblin", dice)
    assert (fight.roll("Attack").outcome, fight.sheet("Milya").luck.temporary) == (outcome, left)
    assert fight.up == ("Goblin", 0)


def test_an_order_given_during_the_wait_redraws_the_botch():
    fight = Skirmish(milya(), goblin()).ticks(3, 0)
    fight.attack("Milya", "Goblin", "1 2 2 2")
    fight.edit("Milya", orders={"luck": "always"})
    assert (fight.rolled, fight.roll("Attack").outcome) == (["Attack"], "failure")


def test_more_ones_than_hits_stops_for_luck_under_that_house_rule():
    fight = Skirmish(milya(), goblin(), botch="more_ones").ticks(3, 0)
    fight.attack("Milya", "Goblin", "1 1 6 2")
    assert fight.view().prompt.answers[0].label == "Spend 1 Luck"


def test_cancellable_willpower_can_miss():
    fight = Skirmish(milya(), goblin(), willpower="cancellable").ticks(3, 0)
    fight.attack("Milya", "Goblin", "1 3 4 2", willpower=True)
    assert fight.roll("Attack").outcome == "failure"


def test_luck_turns_a_miss_into_a_hit_and_the_rest_is_played():
    fight = Skirmish(milya(), dummy()).ticks(3, 0)
    fight.attack("Milya", "Dummy", "1 8 2 2")
    fight.luck("Milya", "Attack", dice="8 2 2 2 2 2  2", perms=player("Milya"))
    assert (fight.wounds("Dummy"), "miss" in fight.said) == (1, False)


def test_luck_reopens_a_turn_that_had_ended_and_ages_conditions_once():
    blessed = milya(conditions={"blessed": {"name": "Blessed", "turns": 3}})
    fight = Skirmish(blessed, tom()).ticks(0, 1)
    fight.play("hold", "Tom")
    fight.attack("Milya", "Tom", "1 8 2 2")
    fight.play("declare", "Tom", actions=2)
    fight.luck("Milya", "Attack")
    assert (fight.view().turn, fight.asked) == (1, ("Tom", "defence"))
    fight.defend("Tom", "dodge", "8")
    assert (fight.view().turn, fight.view().declarations[1].actions) == (2, 2)
    assert fight.sheet("Milya").conditions["blessed"].turns == 2


def test_luck_on_soak_stands_a_fighter_up_in_time_for_their_tick():
    fight = Skirmish(milya(), dummy(luck=LUCKY, attributes={"stamina": 2}), tom()).ticks(3, 2, 1)
    fight.attack("Milya", "Dummy", "8 2 2 2  8 8 8 2 2 2  1 8")
    assert fight.up == ("Tom", 1)
    fight.luck("Dummy", "Soak")
    assert (fight.wounds("Dummy"), fight.up) == (2, ("Dummy", 2))


def test_luck_on_a_defence_takes_back_the_wounds_and_the_willpower_on_damage():
    fight = Skirmish(milya(), goblin()).ticks(0, 2)
    fight.play("arm", "Goblin", roll="damage")
    fight.attack("Goblin", "Milya", "8 2 2")
    fight.defend("Milya", "dodge", "1 8  8 2 2 2 2  2 2")
    assert (fight.wounds("Milya"), fight.sheet("Goblin").willpower.temporary) == (2, 0)
    fight.luck("Milya", "Dodge")
    assert (fight.wounds("Milya"), fight.sheet("Goblin").willpower.temporary) == (0, 1)
    assert fight.rolled == ["Attack", "Dodge"]


def test_luck_keeps_sheet_edits_and_the_dice_as_they_fell():
    fight = Skirmish(milya(), dummy(wound_levels=9)).ticks(3, 0)
    fight.attack("Milya", "Dummy", "8 2 2 2  1 8 8 2 2 2  2")
    fight.edit("Dummy", notes="Limps", attributes={"stamina": 5})
    fight.edit("Milya", attributes={"strength": 5})
    fight.luck("Milya", "Damage")
    assert (fight.wounds("Dummy"), fight.sheet("Dummy").notes) == (2, "Limps")


def test_luck_under_carry_over_rolls_only_the_new_die():
    fight = Skirmish(milya(), dummy(), carry_over="on").ticks(3, 0)
    fight.attack("Milya", "Dummy", "1 8 8 2  10 2 2 2 2 2 3  2")
    fight.luck("Milya", "Attack", dice="9")
    assert (fight.roll("Damage").faces, fight.wounds("Dummy")) == ((10, 2, 2, 2, 2, 2, 9, 3), 2)


def test_luck_keeps_the_carry_over_rule_that_the_damage_was_rolled_under():
    fight = Skirmish(milya(), dummy()).ticks(3, 0)
    fight.attack("Milya", "Dummy", "8 8 8 2  1 8 2 2 2 2")
    fight.house = fight.house.but(carry_over="on")
    fight.luck("Milya", "Damage", dice="2")
    assert (fight.roll("Damage").faces, fight.wounds("Dummy")) == ((1, 8, 2, 2, 2, 2), 1)


def witch_fight():
    bolt = {"name": "Bolt", "level": 2, "effect": "damage", "dice": 2}
    witch = dummy("Witch", spellcasting=1, spells={"bolt": bolt})
    fight = Skirmish(milya(), witch).ticks(2, 3)
    fight.play("cast", spell="Bolt", target="Milya")
    return fight


def test_luck_that_drops_a_caster_takes_back_the_spell_that_followed():
    fight = witch_fight()
    fight.attack("Milya", "Witch", "8 2 2 2  1 8 8 8 2 2  2    8  8 8  2 2")
    assert fight.wounds("Milya") == 2
    fight.luck("Milya", "Damage")
    assert (fight.wounds("Milya"), fight.said[-2]) == (0, "Bolt, Witch")
    assert "Spellcasting" not in fight.rolled


def test_a_spell_that_still_comes_off_after_luck_keeps_its_dice():
    fight = witch_fight()
    fight.attack("Milya", "Witch", "8 2 2 2  1 8 8 2 2 2  2    8  8 8  2 2")
    fight.luck("Milya", "Damage")
    assert (fight.wounds("Witch"), fight.wounds("Milya")) == (2, 2)
    assert fight.rolled.count("Spellcasting") == 1


def test_luck_is_for_ones_own_roll_and_closes_with_the_next_move():
    fight = Skirmish(milya(), tom(), goblin()).ticks(3, 1, 0)
    fight.attack("Milya", "Goblin", "1 8 2 2")
    assert list(LADDER.amendments(fight.table, player("Milya")).values()) == [("luck",)]
    assert LADDER.amendments(fight.table, player("Tom")) == {}
    with pytest.raises(NotAllowed):
        fight.luck("Milya", "Attack", perms=player("Tom"))
    fight.play("pass")
    with pytest.raises(NotNow, match="moved on"):
        fight.luck("Milya", "Attack")


def test_the_answers_to_a_botch_do_what_their_buttons_say():
    for place, outcome, luck in ((0, "failure", 1), (1, "botch", 2)):
        fight = Skirmish(milya(), dummy()).ticks(3, 0)
        fight.attack("Milya", "Dummy", "1 2 2 2")
        answer = fight.view().prompt.answers[place]
        fight.play(answer.action, **answer.fields)
        assert fight.roll("Attack").outcome == outcome
        assert fight.sheet("Milya").luck.temporary == luck
        assert answer.main == (place == 0)


def test_luck_stays_spent_on_its_one_when_the_gm_rules_another_pool():
    fight = Skirmish(milya(), goblin()).ticks(3, 0)
    fight.play("other_roll", traits=["Wits"], dice="8 1")
    fight.luck("Milya", "Wits")
    fight.make(MOVES["override"](roll="other", dice=3), dice="3")
    assert (fight.roll("Wits").successes, fight.sheet("Milya").luck.temporary) == (1, 1)


def test_a_botched_defence_follows_the_defenders_standing_order():
    fight = Skirmish(goblin(), milya()).ticks(3, 1)
    fight.attack("Goblin", "Milya", "8 2 2")
    fight.defend("Milya", "dodge", "1 2")
    assert fight.asked == ("Milya", "luck")


def felled():
    """Milya's damage holds a 1, and has dropped the dummy all the same."""
    fight = Skirmish(milya(), dummy(), tom()).ticks(3, 2, 1)
    fight.attack("Milya", "Dummy", "1 8 8 2  1 8 8 8 8 2  2")
    assert (fight.wounds("Dummy"), len(LADDER.amendments(fight.table, GM))) == (3, 2)
    return fight


@pytest.mark.parametrize(
    "rule",
    [
        lambda fight: fight.play("set_wounds", "Dummy", wounds=2),
        lambda fight: fight.play("override", wounds=2),
        lambda fight: fight.edit("Dummy", wounds=2),
    ],
    ids=["set", "overridden", "edited"],
)
@pytest.mark.parametrize("roll", ["Attack", "Damage"])
def test_wounds_that_were_ruled_or_edited_are_closed_to_luck(rule, roll):
    fight = felled()
    rule(fight)
    assert LADDER.amendments(fight.table, GM) == {}
    with pytest.raises(NotNow, match="ruled"):
        fight.luck("Milya", roll)
    assert fight.wounds("Dummy") == 2


def test_wounds_set_on_somebody_else_leave_luck_open():
    fight = felled()
    fight.play("set_wounds", "Tom", wounds=1)
    fight.luck("Milya", "Damage")
    assert (fight.roll("Damage").successes, fight.wounds("Tom")) == (4, 1)


def test_luck_on_a_blow_leaves_the_wounds_that_were_set_after_the_spell_that_followed():
    fight = witch_fight()
    fight.attack("Milya", "Witch", "8 2 2 2  1 8 8 2 2 2  2    8  8 8  2 2")
    fight.play("set_wounds", "Milya", wounds=1)
    fight.luck("Milya", "Damage")
    assert (fight.wounds("Witch"), fight.wounds("Milya")) == (2, 1)


def test_luck_still_clears_a_botch_after_the_wounds_were_set():
    fight = Skirmish(milya(orders={"luck": "never"}), dummy()).ticks(3, 1)
    fight.attack("Milya", "Dummy", "1 2 2 2")
    fight.play("set_wounds", "Dummy", wounds=1)
    fight.luck("Milya", "Attack")
    assert (fight.roll("Attack").outcome, fight.wounds("Dummy")) == ("failure", 1)


@pytest.mark.parametrize(
    ("dice", "offered"), [("1 1 1 2", False), ("1 1 2 2", True), ("1 1 1 8", False)]
)
def test_luck_is_offered_only_if_all_that_is_left_would_change_the_result(dice, offered):
    fight = Skirmish(milya(orders={"luck": "never"}), dummy()).ticks(3, 1)
    fight.attack("Milya", "Dummy", dice)
    assert bool(LADDER.amendments(fight.table, GM)) == offered
