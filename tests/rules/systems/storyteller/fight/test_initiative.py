import pytest

from rules.systems.storyteller.fight.state import Fight
from rules.values.model import parse
from rules.values.refusals import BadInput, NotAllowed, NotNow
from tests.rules.systems.storyteller.fight.skirmish import (
    Skirmish,
    bill,
    dummy,
    goblin,
    milya,
    player,
    tom,
)


def test_ties_list_player_characters_before_the_rest():
    fight = Skirmish(goblin(), milya()).ticks(2, 2)
    assert fight.up == ("Milya", 2)


def test_botchers_come_after_tick_0():
    fight = Skirmish(milya(), goblin()).ticks(-1, 0)
    assert fight.up == ("Goblin", 0)
    fight.play("pass")
    assert fight.up == ("Milya", -1)


def test_no_initiative_dice_is_tick_0():
    fight = Skirmish(milya(conditions={"asleep": {"name": "Asleep", "dice": -3}}))
    fight.play("initiative")
    assert fight.up == ("Milya", 0)


def test_a_pool_over_the_limit_does_not_block_initiative():
    fight = Skirmish(milya(conditions={"haste": {"name": "Haste", "dice": 100}}))
    fight.play("initiative", dice="2 " * 100)
    assert fight.roll("Initiative").dice == 100


def test_several_actions_cost_no_initiative_dice_and_last_one_turn():
    fight = Skirmish(milya())
    fight.play("declare", actions=2)
    fight.ticks(1)
    assert fight.roll("Initiative").dice == 3
    fight.play("pass")
    fight.play("pass")
    assert fight.view().declarations[0].actions == 1


def test_a_declaration_cannot_change_mid_turn_unless_the_gm_forces_it():
    fight = Skirmish(milya()).ticks(1)
    with pytest.raises(NotNow, match="before initiative"):
        fight.play("declare", actions=2, perms=player("Milya"))
    with pytest.raises(NotAllowed):
        fight.play("declare", actions=2, force=True, perms=player("Milya"))
    fight.play("declare", actions=2, force=True)
    assert fight.row("Milya").actions_left == 2
    assert fight.log[-2].tone == "gold"


def test_a_player_hands_in_real_dice_once_and_the_server_rolls_the_rest():
    fight = Skirmish(milya(), goblin())
    fight.play("own_initiative", faces="7 9 6", perms=player("Milya"))
    with pytest.raises(NotNow, match="already rolled"):
        fight.play("own_initiative", faces="7 9 9", perms=player("Milya"))
    with pytest.raises(NotNow, match="before initiative"):
        fight.play("declare", actions=2, perms=player("Milya"))
    fight.play("initiative", dice="4 2 2")
    assert [(row.name, row.tick) for row in fight.view().rows] == [("Milya", 3), ("Goblin", 1)]


def test_a_wrong_count_of_faces_names_the_combatant():
    with pytest.raises(BadInput, match=r"Tom's initiative: .* needs 5 faces") as refusal:
        Skirmish(tom()).initiative({"Tom": "7 8"})
    assert refusal.value.field == "faces.Tom"


def test_armed_willpower_adds_a_tick_and_rules_out_a_botch():
    fight = Skirmish(milya())
    fight.play("arm", roll="initiative")
    assert fight.sheet("Milya").willpower.temporary == 1
    fight.play("initiative", dice="1 2 2")
    assert (fight.up, fight.sheet("Milya").willpower.temporary) == (("Milya", 1), 0)
    with pytest.raises(NotNow, match="no temporary Willpower"):
        fight.play("arm", roll="soak")


def test_luck_on_initiative_moves_a_combatant_up_until_the_next_move():
    fight = Skirmish(goblin(), milya())
    fight.play("initiative", dice="8 2 2  1 2 8")
    fight.luck("Milya", "Initiative")
    assert (fight.up, fight.sheet("Milya").luck.temporary) == (("Milya", 1), 1)
    fight.play("hold")
    with pytest.raises(NotNow, match="moved on"):
        fight.luck("Milya", "Initiative")


def test_those_who_are_down_roll_no_initiative():
    fight = Skirmish(bill(wounds=7), goblin()).ticks(1)
    assert fight.row("Bill").tick is None
    with pytest.raises(NotNow, match="Nobody is standing"):
        Skirmish(bill(wounds=7)).play("initiative")


def test_conditions_run_down_as_each_turn_ends():
    fight = Skirmish(milya(conditions={"dazed": {"name": "Dazed", "dice": -1, "turns": 2}}))
    fight.ticks(0).play("pass")
    assert fight.sheet("Milya").conditions["dazed"].turns == 1
    fight.ticks(0).play("pass")
    assert (fight.sheet("Milya").conditions, fight.said[-1]) == ({}, "Dazed, Milya")


def test_a_new_turn_keeps_armed_willpower_and_the_opponent_but_not_the_gms_order():
    fight = Skirmish(milya(), goblin(), dummy()).ticks(1, 1, 1)
    fight.play("go_first", "Goblin")
    fight.play("pass")
    fight.attack("Milya", "Dummy", "2 2 2 2")
    fight.play("arm", "Milya", roll="soak")
    fight.play("pass")
    move = fight.ticks(1, 1, 1).view().move
    assert (move.name, move.armed, move.likely_target) == ("Milya", ("soak",), "Dummy")


DAZED = {"dazed": {"name": "Dazed", "dice": -1, "turns": 1}}


def test_a_one_turn_condition_on_someone_who_has_acted_lasts_through_their_next_action():
    fight = Skirmish(milya(), dummy()).ticks(2, 1)
    fight.play("pass")
    fight.edit("Milya", conditions=DAZED)
    fight.play("pass")
    fight.ticks(2, 1).attack("Milya", "Dummy", "2 2 2")
    fight.play("pass")
    assert (fight.roll("Attack").dice, fight.sheet("Milya").conditions) == (3, {})


@pytest.mark.parametrize("action", ["pass", "hold"])
def test_a_one_turn_condition_on_someone_yet_to_act_ends_with_this_turn(action):
    fight = Skirmish(milya(), dummy()).ticks(1, 2)
    fight.edit("Milya", conditions=DAZED)
    fight.play("pass")
    fight.play(action)
    assert fight.sheet("Milya").conditions == {}


def test_a_turn_saved_before_conditions_were_noted_counts_against_them_all():
    fight = Skirmish(milya(conditions=DAZED), dummy()).ticks(2, 1)
    fight.play("pass")
    stored = fight.state.stored()
    for fighter in stored["fighters"]:
        del fighter["acted_under"]
    fight.state = parse(Fight, stored)
    fight.play("pass")
    assert fight.sheet("Milya").conditions == {}
