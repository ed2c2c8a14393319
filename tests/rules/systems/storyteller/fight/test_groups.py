"""Several NPCs attack with one press."""

import pytest

from rules.systems.storyteller.fight.groups import OPEN_ATTACKS
from rules.values.card_parts import read_part
from rules.values.refusals import BadInput, NotAllowed, NotNow
from tests.rules.systems.storyteller.fight.skirmish import (
    MILYA,
    Skirmish,
    goblin,
    milya,
    read_by,
    tom,
)

MISS, HIT = "2 2 2 ", "8 2 2 "
ONE_WOUND = "8 2 2 2 2  2 2 "
NEVER = {"defence": "never"}


def pack(count=3, **changes):
    return [goblin(f"G{number}", **changes) for number in range(1, count + 1)]


def attacks(fight):
    return [line.text.split(" ·")[0] for line in fight.log if " attacks " in line.text]


def test_they_spread_out_evenly_on_one_card_and_leave_other_ticks_alone():
    fight = Skirmish(milya(), tom(), *pack(4)).ticks(0, 0, 2, 2, 2, 1)
    assert [each.name for each in fight.view().move.group] == ["G1", "G2", "G3"]
    played = fight.play("group_attack", dice=MISS * 3)
    assert attacks(fight) == ["G1 attacks Milya", "G2 attacks Tom", "G3 attacks Milya"]
    assert len({read_part(line.card)[0] for line in played.lines}) == 1
    assert (fight.up, fight.view().move.group, fight.state.group) == (("G4", 1), (), None)
    fight.play("group_attack", dice=MISS)
    assert attacks(fight)[-1] == "G4 attacks Tom"


def test_it_waits_for_a_players_defence_and_goes_on_by_itself():
    fight = Skirmish(milya(), tom(), *pack()).ticks(0, 0, 2, 2, 2)
    fight.play("group_attack", target="Milya", dice=HIT)
    assert fight.asked == ("Milya", "defence")
    fight.defend("Milya", "parry", "8 2 2 2 " + MISS + HIT + ONE_WOUND, perms=MILYA)
    assert (len(attacks(fight)), fight.wounds("Milya"), fight.up) == (3, 1, ("Tom", 0))


def test_those_whose_target_has_fallen_keep_their_actions():
    fight = Skirmish(milya(wounds=6, orders=NEVER), tom(), *pack()).ticks(0, 0, 2, 2, 2)
    fight.play("group_attack", target="Milya", dice=HIT + ONE_WOUND)
    assert [each.name for each in fight.view().move.group] == ["G2", "G3"]


def test_luck_on_an_earlier_soak_plays_the_later_attacks_again_with_their_dice():
    fight = Skirmish(milya(orders=NEVER), tom(), *pack(2)).ticks(0, 0, 2, 2)
    fight.play("group_attack", target="Milya", dice=HIT + "8 2 2 2 2  8 1 " + HIT + ONE_WOUND)
    assert fight.wounds("Milya") == 2
    (roll_key,) = [line.roll_key for line in fight.log if line.roll and 1 in line.roll.faces]
    fight.amend(roll_key, perms=MILYA)
    assert (fight.wounds("Milya"), len(attacks(fight))) == (1, 2)
    assert [fight.row(name).actions_left for name in ("G1", "G2")] == [0, 0]


def test_a_ruling_that_frees_an_action_lets_it_answer_a_later_attack():
    fight = Skirmish(milya(), tom(), *pack(2)).ticks(0, 0, 2, 2)
    fight.play("group_attack", target="Milya", dice=HIT)
    fight.defend("Milya", "parry", "8 2 2 2 " + HIT + ONE_WOUND)
    fight.play("override", card=fight.view().open_cards[0].card, roll="attack", successes=0)
    assert (fight.asked, fight.wounds("Milya")) == (("Milya", "defence"), 0)


def test_whoever_is_removed_while_it_waits_does_not_attack():
    fight = Skirmish(milya(), tom(), *pack()).ticks(0, 0, 2, 2, 2)
    fight.play("group_attack", target="Milya", dice=HIT)
    fight.play("leave", "G2")
    fight.defend("Milya", "parry", "8 2 2 2 " + MISS)
    assert attacks(fight) == ["G1 attacks Milya", "G3 attacks Milya"]


def test_a_group_is_of_one_side_and_all_in_sight_or_all_hidden():
    cast = (
        milya(),
        *pack(2),
        goblin("Guard"),
        goblin("S1", hidden=True),
        goblin("S2", hidden=True),
    )
    fight = Skirmish(*cast, opening={"sides": {"Guard": "party"}}).ticks(0, 2, 2, 2, 2, 2)
    assert [each.name for each in fight.view().move.group] == ["G1", "G2"]
    with pytest.raises(NotNow, match="S1 isn't among"):
        fight.play("group_attack", characters=["G1", "S1"])
    fight.play("group_attack", dice=MISS * 2)
    fight.play("pass")
    unseen = fight.play("group_attack", dice=MISS * 2)
    assert list(read_by(MILYA, unseen.lines, fight.cast)) == []


def test_it_is_refused_where_it_makes_no_sense():
    fight = Skirmish(milya(), tom(wounds=7), *pack(2)).ticks(2, 2, 2)
    with pytest.raises(NotNow, match="Milya's move"):
        fight.play("group_attack")
    fight.play("pass")
    for refusal, fields in (
        (NotAllowed, {"perms": MILYA}),
        (BadInput, {"characters": []}),
        (BadInput, {"target": "G2"}),
        (NotNow, {"target": "Tom"}),
    ):
        with pytest.raises(refusal):
            fight.play("group_attack", **fields)


def test_only_the_last_attacks_of_a_horde_stay_in_the_state():
    fight = Skirmish(milya(), *pack(20)).ticks(0, *[2] * 20)
    fight.play("group_attack", dice=MISS * 20)
    assert (len(attacks(fight)), len(fight.state.exchanges)) == (20, OPEN_ATTACKS)
