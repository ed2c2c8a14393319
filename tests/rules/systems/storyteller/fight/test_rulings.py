import pytest

from rules.systems.storyteller.fight.moves import OverrideCard
from rules.values.refusals import BadInput, NotAllowed, NotNow
from tests.rules.systems.storyteller.fight.skirmish import (
    Skirmish,
    dummy,
    goblin,
    milya,
    player,
    tom,
)

TWO_WOUNDS = "8 2 2 2  8 8 2 2 2 2"


def struck(*others, soak="2", **changes):
    fight = Skirmish(milya(), dummy(**changes), *others).ticks(3, 0, *[0] * len(others))
    fight.attack("Milya", "Dummy", f"{TWO_WOUNDS} {soak}")
    return fight


def test_a_corrected_target_takes_the_same_blow_and_soaks_for_itself():
    fight = struck(dummy("Other"))
    fight.play("correct", target="Other", dice="8")
    assert (fight.wounds("Dummy"), fight.wounds("Other")) == (0, 1)
    assert fight.rolled == ["Attack", "Damage", "Soak"]


def test_correcting_the_target_gives_a_dodge_its_action_back():
    fight = Skirmish(milya(), goblin(), tom()).ticks(3, 1, 0)
    fight.attack("Milya", "Goblin", "8 2 2 2  8 2 2 2")
    fight.play("correct", target="Tom")
    assert (fight.row("Goblin").actions_left, fight.asked) == (1, ("Tom", "defence"))


def test_a_corrected_kind_of_damage_drops_the_armours_dice():
    fight = struck(armour={"soak": 2}, soak="2 8 8")
    fight.play("correct", kind="fire")
    assert (fight.roll("Soak").faces, fight.wounds("Dummy")) == ((2,), 2)


def test_the_gm_overrides_a_result_and_the_wounds():
    fight = struck(wound_levels=7)
    fight.play("override", roll="damage", successes=5)
    assert fight.wounds("Dummy") == 5
    fight.play("override", wounds=1)
    assert fight.wounds("Dummy") == 1
    fight.play("override", roll="attack", successes=0)
    assert (fight.wounds("Dummy"), fight.rolled) == (0, ["Attack"])
    assert "The GM rules Milya's attack: 0 successes." in fight.said


def test_an_overridden_pool_keeps_its_dice_and_rolls_the_rest():
    fight = struck()
    fight.make(OverrideCard(roll="soak", dice=3), dice="8 8")
    assert (fight.roll("Soak").faces, fight.wounds("Dummy")) == ((2, 8, 8), 0)


def test_an_override_must_name_a_roll_on_an_open_card():
    fight = struck()
    with pytest.raises(BadInput, match="attack, damage, soak"):
        fight.play("override", roll="defence", successes=1)
    fight.play("pass")
    with pytest.raises(NotNow, match="moved on"):
        fight.play("override", wounds=1)


def test_the_gm_changes_an_automatic_defence_afterwards():
    fight = Skirmish(milya(), goblin()).ticks(3, 1)
    fight.attack("Milya", "Goblin", "8 2 2 2  8 2 2 2")
    fight.defend("Goblin", "take", "8 2 2 2 2 2  2", force=True)
    assert (fight.wounds("Goblin"), fight.up) == (1, ("Goblin", 1))


def test_a_forced_attack_with_no_action_left_is_free_and_logged():
    fight = struck()
    with pytest.raises(NotNow, match="no action left") as refusal:
        fight.attack("Milya", "Dummy")
    assert refusal.value.field == "force"
    fight.attack("Milya", "Dummy", "2 2 2 2", force=True)
    assert "The GM goes on despite a rule: Milya has no action left this turn." in fight.said
    assert fight.up == ("Dummy", 0)


def test_the_gm_lets_someone_step_in_who_has_no_action_left():
    fight = struck()
    fight.play("use_held", "Milya", force=True)
    assert fight.view().move.name == "Milya"
    fight.attack("Milya", "Dummy", "2 2 2 2")
    assert fight.up == ("Dummy", 0)


def test_a_tick_set_above_the_current_one_acts_now_and_nobody_acts_again():
    fight = Skirmish(milya(), tom(), goblin()).ticks(3, 2, 0)
    fight.play("pass")
    fight.play("set_tick", "Goblin", tick=5)
    assert fight.up == ("Goblin", 5)
    fight.play("pass")
    assert fight.up == ("Tom", 2)


def test_the_gm_reorders_a_tie():
    fight = Skirmish(milya(), goblin()).ticks(2, 2)
    fight.play("go_first", "Goblin")
    assert [row.name for row in fight.view().rows] == ["Goblin", "Milya"]
    assert fight.up == ("Goblin", 2)


def test_wounds_set_by_the_gm_must_fit_and_skip_the_fallen():
    fight = Skirmish(goblin(), milya()).ticks(2, 1)
    with pytest.raises(BadInput, match="only 3 Wound Levels"):
        fight.play("set_wounds", "Goblin", wounds=4)
    fight.play("set_wounds", "Goblin", wounds=3)
    assert fight.up == ("Milya", 1)


def test_only_the_gm_ends_a_fight_and_the_wounds_stay():
    fight = struck()
    with pytest.raises(NotAllowed):
        fight.play("end", perms=player("Milya"))
    fight.play("end")
    assert (fight.view().over, fight.view().offers, fight.wounds("Dummy")) == (True, (), 2)
    with pytest.raises(NotNow, match="over"):
        fight.play("pass")


def test_the_gm_rules_another_difficulty_for_the_same_dice():
    fight = Skirmish(milya(), dummy()).ticks(2, 1)
    fight.attack("Milya", "Dummy", "5 4 3 2")
    fight.make(OverrideCard(roll="attack", difficulty=5), dice="8 2 2 2 2 2  2")
    attack = fight.roll("Attack")
    assert (attack.faces, attack.against) == ((5, 4, 3, 2), "difficulty 5")
    assert fight.wounds("Dummy") == 1
