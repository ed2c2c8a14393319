"""Sides, surprise and an ambush on the ladder."""

import pytest

from rules.values.refusals import BadInput, NotAllowed, NotNow
from tests.rules.systems.storyteller.fight.skirmish import (
    MILYA,
    SPECTATOR,
    Skirmish,
    dummy,
    goblin,
    milya,
    read_by,
    tom,
)


def targets(fight):
    move = fight.view().move
    foes, others = move.weapons[0].foes, move.weapons[0].allies
    return move.likely_target, [each.name for each in foes], [each.name for each in others]


def test_an_ally_and_a_bystander_are_nobodys_default_target():
    sides = {"Guard": "party", "Mule": "neutral"}
    fight = Skirmish(milya(), goblin("Guard"), goblin("Mule"), goblin(), opening={"sides": sides})
    fight.ticks(3, 2, 1, 0)
    expected = [
        ("Goblin", ["Goblin"], ["Guard", "Mule"]),
        ("Goblin", ["Goblin"], ["Milya", "Mule"]),
        (None, ["Milya", "Guard", "Goblin"], []),
        ("Milya", ["Milya", "Guard"], ["Mule"]),
    ]
    for each in expected:
        assert targets(fight) == each
        fight.play("pass")


def test_a_change_of_side_moves_the_targets_and_decides_the_fight():
    fight = Skirmish(milya(), goblin("Guard"), goblin(wounds=3)).ticks(3, 2)
    assert (targets(fight)[0], fight.view().decided) == ("Guard", False)
    with pytest.raises(NotAllowed):
        fight.play("set_side", "Guard", side="party", perms=MILYA)
    fight.play("set_side", "Guard", side="party")
    assert (targets(fight)[0], fight.view().decided) == (None, True)
    assert "with the party" in [tag.label for tag in fight.row("Guard", SPECTATOR).tags]
    with pytest.raises(NotNow, match="already with the party"):
        fight.play("set_side", "Guard", side="party")
    fight.play("set_side", "Guard", side="foes")
    assert not {"sides", "surprised", "ambush", "group", "former"} & set(fight.state.stored())


def test_the_surprised_neither_roll_nor_act_nor_defend_until_the_second_turn():
    fight = Skirmish(milya(), goblin(), opening={"surprised": "party"})
    assert fight.view(MILYA).declarations == ()
    for action, fields in (("declare", {"actions": 2}), ("own_initiative", {}), ("flee", {})):
        with pytest.raises(NotNow, match="Milya is surprised"):
            fight.play(action, perms=MILYA, **fields)
    fight.ticks(2)
    with pytest.raises(NotNow, match="Milya is surprised"):
        fight.attack("Milya", "Goblin", perms=MILYA)
    fight.attack("Goblin", "Milya", "8 2 2  8 2 2 2 2  2 2")
    assert "Milya can't defend: surprised" in [line.text for line in fight.log]
    assert (fight.wounds("Milya"), fight.state.turn) == (1, 2)
    assert fight.ticks(3, 1).up == ("Milya", 3)


def test_leaving_and_coming_back_does_not_end_surprise_but_a_tick_from_the_gm_does():
    fight = Skirmish(milya(), goblin(), opening={"surprised": "party"}).ticks(2)
    fight.play("leave", "Milya")
    fight.join(milya())
    assert fight.row("Milya").tick is None
    fight.play("set_tick", "Milya", tick=3)
    assert (fight.up, fight.row("Milya").surprised) == (("Milya", 3), False)


def test_a_first_turn_in_which_everyone_is_surprised_just_passes():
    fight = Skirmish(goblin(), opening={"surprised": "foes"})
    assert "initiative" in fight.view().actions()
    fight.play("initiative")
    assert fight.state.turn == 2


def test_a_secret_roll_to_notice_marks_who_failed_and_the_gm_has_the_last_word():
    fight = Skirmish(milya(), tom(), dummy(), opening={"ambush": {}, "surprised": "party"})
    with pytest.raises(NotNow, match="sprung"):
        fight.play("initiative")
    with pytest.raises(BadInput, match="Milya: This roll needs 2"):
        fight.play("notice", faces={"Milya": [7]})
    fight.play("notice", faces={"Milya": [7, 2]}, dice="2 2 5")
    assert [term.label for term in fight.roll("Notice").pool] == ["Perception", "Alertness"]
    assert fight.view().offers[0].fields == {"surprised": ["Tom"]}
    assert list(read_by(MILYA, fight.log, fight.cast)) == []

    fight.play("spring", surprised=["Tom", "Dummy"])
    assert list(read_by(MILYA, fight.log, fight.cast))[-1] == "Tom and Dummy are surprised."
    assert [each.name for each in fight.view().declarations] == ["Milya"]
    with pytest.raises(NotNow, match="no ambush"):
        fight.play("spring")


def test_the_ending_names_nobody_hidden_to_the_players():
    fight = Skirmish(milya(), goblin(wounds=3), goblin("Spy", wounds=3, hidden=True)).ticks(1)
    ended = fight.play("end")
    told = ["The fight is over.", "It took 1 turn.", "Goblin is down."]
    assert list(read_by(MILYA, ended.lines, fight.cast)) == told
    assert fight.state.ending.down == ("Goblin", "Spy")
