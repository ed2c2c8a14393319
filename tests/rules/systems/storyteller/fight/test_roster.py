from dataclasses import replace

import pytest

from rules.values.refusals import BadInput, NotNow
from tests.rules.systems.storyteller.fight.skirmish import (
    Skirmish,
    bill,
    dummy,
    goblin,
    milya,
    player,
    tom,
)


def test_removal_during_a_tie_skips_nobody():
    fight = Skirmish(tom(), milya(), goblin("Orc")).ticks(3, 3, 3)
    fight.play("pass", "Tom")
    fight.play("leave", "Tom")
    fight.play("pass", "Milya")
    assert fight.up == ("Orc", 3)
    fight.play("pass")
    assert fight.view().turn == 2


def test_joining_mid_turn_does_not_make_a_spell_come_off_again():
    fight = Skirmish(bill(), milya(), goblin("Botcher")).ticks(2, 1, -1)
    fight.play("cast", spell="cure")
    fight.join(goblin(), dice="8 8 8")
    fight.play("pass", "Milya")
    assert fight.up == ("Goblin", 1)
    fight.play("pass", dice="7 3 4")
    assert (fight.rolled, fight.up) == (["Faith"], ("Botcher", -1))


def test_leaving_and_coming_back_gives_no_second_action():
    fight = Skirmish(milya(), tom()).ticks(2, 1)
    fight.play("pass")
    fight.play("leave", "Milya")
    fight.join(milya())
    fight.play("pass", "Tom")
    assert fight.view().turn == 2


def test_foes_of_one_name_keep_their_own_wounds():
    triplets = [replace(dummy(), id=f"g{n}", name="Goblin") for n in "123"]
    fight = Skirmish(milya(), *triplets).ticks(3, 0, 0, 0)
    fight.attack("Milya", "g2", "8 2 2 2  8 8 2 2 2 2  2")
    assert [row.wounds for row in fight.view().rows if row.name == "Goblin"] == [0, 2, 0]


def test_a_deleted_caster_takes_the_spell_along():
    fight = Skirmish(bill(), goblin()).ticks(2, 1)
    fight.play("cast", spell="cure")
    fight.delete("Bill")
    assert [(rung.tick, rung.spells) for rung in fight.view().rungs] == [(1, ())]
    fight.play("pass")
    assert (fight.view().turn, fight.rolled) == (2, [])


@pytest.mark.parametrize("gone", ["Milya", "Goblin"])
def test_deleting_either_side_of_a_waiting_attack_lets_the_fight_go_on(gone):
    fight = Skirmish(milya(), goblin(), tom()).ticks(0, 2, 1)
    fight.attack("Goblin", "Milya", "8 2 2")
    fight.delete(gone)
    assert fight.up == ("Tom", 1)


def test_a_spell_whose_target_has_left_hurts_nobody():
    bolt = {"name": "Bolt", "level": 2, "effect": "damage", "dice": 4}
    fight = Skirmish(tom(spells={"bolt": bolt}), goblin()).ticks(2, 1)
    fight.play("cast", spell="Bolt", target="Goblin")
    fight.play("flee", "Goblin", dice="8 8 8")
    assert fight.rolled == ["Spellcasting"]


def test_fleeing_takes_ones_own_move():
    fight = Skirmish(milya(), tom()).ticks(2, 1)
    with pytest.raises(NotNow, match="not Tom's move"):
        fight.play("flee", perms=player("Tom"))
    fight.play("flee", perms=player("Milya"))
    assert [row.name for row in fight.view().rows] == ["Tom"]


def test_a_fight_holds_200_combatants():
    fight = Skirmish(*(goblin(f"Goblin {number}") for number in range(200)))
    with pytest.raises(BadInput, match="at most 200"):
        fight.join(milya())


def test_removing_someone_between_turns_keeps_the_initiative_that_others_handed_in():
    fight = Skirmish(milya(), tom(), goblin())
    fight.play("own_initiative", "Milya", dice="8 8 8")
    fight.play("leave", "Tom")
    fight.play("initiative", dice="8 2 2")
    assert fight.up == ("Milya", 3)


def test_whoever_left_in_an_earlier_turn_acts_on_coming_back():
    fight = Skirmish(milya(), goblin(), tom()).ticks(2, 1, 0)
    fight.play("leave", "Tom")
    fight.play("pass")
    fight.play("pass")
    fight.ticks(2, 1).join(tom(), dice="8 2 2 2 2")
    assert fight.row("Tom").actions_left == 1


@pytest.mark.parametrize("milyas", [1, -1])
def test_a_foe_added_while_a_hidden_one_is_up_has_the_tick_that_it_rolled(milyas):
    fight = Skirmish(milya(), goblin("Assassin", hidden=True)).ticks(milyas, 3)
    fight.join(goblin(), dice="8 8 2")
    assert (fight.row("Goblin", player("Milya")).tick, fight.up) == (2, ("Assassin", 3))
    fight.play("pass")
    assert fight.up == ("Goblin", 2)


def test_a_newcomer_in_the_last_phase_is_no_botcher():
    fight = Skirmish(milya()).ticks(-1)
    fight.join(goblin(), dice="8 8 2")
    assert (fight.row("Goblin").tick, fight.row("Goblin").tags) == (-1, ())


@pytest.mark.parametrize(("passes", "tick"), [(0, 2), (1, 1)])
def test_whoever_is_taken_out_before_acting_and_added_back_acts_once(passes, tick):
    fight = Skirmish(milya(), tom(), goblin()).ticks(3, 2, 1)
    fight.play("leave", "Tom")
    for _ in range(passes):
        fight.play("pass")
    fight.join(tom())
    order = []
    while fight.up:
        order.append(fight.up)
        fight.play("pass")
    assert order[-2:] == [("Tom", tick), ("Goblin", 1)]
    assert len(order) == 3 - passes


def test_whoever_comes_back_has_the_actions_that_they_had_left():
    fight = Skirmish(milya(), goblin())
    fight.play("declare", "Milya", actions=3)
    fight.ticks(3, 1).play("pass")
    fight.delete("Milya")
    fight.join(milya())
    assert (fight.up, fight.row("Milya").actions_left) == (("Milya", 1), 2)
