import pytest

from rules.systems.storyteller.fight.ladder import LADDER
from rules.values.refusals import NotFound, NotNow
from tests.rules.systems.storyteller.facts import facts
from tests.rules.systems.storyteller.fight.skirmish import (
    MILYA,
    SPECTATOR,
    Skirmish,
    bill,
    goblin,
    milya,
    player,
    read_by,
    tom,
)


def assassin(**changes):
    return goblin("Assassin", hidden=True, attributes={"wits": 4}, **changes)


def refusal(fight, action, **fields):
    with pytest.raises((NotNow, NotFound)) as refused:
        fight.play(action, perms=MILYA, **fields)
    return type(refused.value), refused.value.message, refused.value.field


def test_a_hidden_foes_move_looks_like_any_other_wait_on_the_gm():
    without = Skirmish(milya(), goblin()).ticks(1, 2)
    lurking = Skirmish(milya(), goblin(), assassin()).ticks(1, 2, 4)
    assert lurking.up == ("Assassin", 4)
    assert lurking.view(MILYA) == without.view(MILYA)
    assert lurking.view(SPECTATOR) == without.view(SPECTATOR)
    assert refusal(lurking, "pass") == refusal(without, "pass")


def test_a_hidden_foe_is_no_target_and_reads_as_absent():
    fight = Skirmish(milya(), goblin(), assassin()).ticks(3, 2, 0)
    assert [each.name for each in fight.view(MILYA).move.weapons[0].foes] == ["Goblin"]
    assert refusal(fight, "attack", target="Assassin") == refusal(fight, "attack", target="Nobody")


def test_the_target_of_a_hidden_foe_reads_only_their_own_side():
    fight = Skirmish(milya(), assassin()).ticks(1, 4)
    lines = fight.attack("Assassin", "Milya", "8 8 2").lines
    view = fight.view(MILYA)
    assert (view.tick, facts(view.prompt.text)) == (1, "unseen")
    assert [each.hint for each in view.prompt.answers] == [
        "4 dice. Uses an action",
        "2 dice. Uses an action",
        "",
    ]
    lines += fight.defend("Milya", "dodge", "8 2  8 8 2 2 2  8 2").lines
    assert [facts(text) for text in read_by(MILYA, lines, fight.cast)] == [
        "Milya, unseen",
        "dodge",
        "soak",
        "Milya, wound, 1",
    ]


def test_a_hidden_foes_miss_goes_unnoticed():
    fight = Skirmish(milya(), assassin()).ticks(1, 4)
    assert not list(read_by(MILYA, fight.attack("Assassin", "Milya", "2 2 2").lines, fight.cast))


def test_a_newcomer_does_not_land_on_a_hidden_foes_tick():
    fight = Skirmish(milya(), assassin()).ticks(1, 2)
    fight.join(bill(), dice="8 8 8")
    assert [rung.tick for rung in fight.view(MILYA).rungs] == [3, 1]
    assert fight.up == ("Bill", 3)


def test_nothing_in_a_players_view_follows_from_a_closed_foes_ratings():
    tough = goblin(attributes={"stamina": 5, "dexterity": 5}, armour={"soak": 3}, wound_levels=9)
    views = [Skirmish(milya(), foe).ticks(3, 1).view(MILYA) for foe in (goblin(), tough)]
    assert views[0] == views[1]


def test_the_gm_and_an_open_foe_give_the_whole_odds():
    fight = Skirmish(milya(), goblin(open=True))
    fight.play("declare", "Milya", actions=2)
    fight.ticks(3, 0).play("pass")
    (target,) = fight.view(MILYA).move.weapons[0].foes
    assert (target.hit, round(target.hit_if_defended, 2)) == (0.5, 0.1)
    assert 0 < target.drop < target.hit
    assert fight.view(MILYA).move == fight.view().move
    assert fight.view().move.action == "second of two actions"


def test_declaring_compares_one_two_and_three_actions():
    (declaring,) = Skirmish(milya(), goblin()).view(MILYA).declarations
    assert [each.dice for each in declaring.choices] == [(4,), (2, 1), (1, 0, 0)]
    assert declaring.choices[1].chances == pytest.approx((0.65, 0.5))


def test_each_seat_is_offered_only_its_own_moves():
    fight = Skirmish(milya(), bill(), goblin()).ticks(3, 1, 0)

    def offered(perms):
        return [offer.action for offer in fight.view(perms).offers]

    assert offered(MILYA) == ["attack", "flee", "other_roll", "hold", "pass", "arm"]
    assert (offered(player("Bill")), offered(SPECTATOR)) == (["arm"], [])
    assert [wait.character for wait in LADDER.waiting(fight.table)] == ["Milya"]


def test_ending_becomes_the_likely_move_once_one_side_is_down():
    fight = Skirmish(milya(), goblin(wounds=3))
    assert [offer.action for offer in fight.view().offers if offer.main] == ["end"]


def test_the_target_offered_is_the_last_opponent():
    fight = Skirmish(milya(), goblin("Goblin 1"), goblin("Goblin 2")).ticks(1, 0, 2)
    fight.attack("Goblin 2", "Milya", "2 2 2")
    assert fight.view(player("Milya")).move.likely_target == "Goblin_2"
    fight.play("set_wounds", "Goblin 2", wounds=3)
    assert fight.view(player("Milya")).move.likely_target == "Goblin_1"


def test_a_hidden_foe_who_acts_last_leaves_players_on_the_last_tick_that_they_know():
    fight = Skirmish(milya(), goblin(), assassin()).ticks(3, 2, 1)
    fight.play("pass")
    fight.play("pass")
    assert (fight.view().tick, fight.view(MILYA).tick) == (1, 2)


def test_a_closed_casters_spell_does_not_give_its_tick_away():
    witch = goblin("Witch", spellcasting=2, spells={"hex": {"name": "Hex", "level": 2}})
    fight = Skirmish(milya(), witch, assassin()).ticks(0, 3, 2)
    fight.play("cast", "Witch", spell="Hex")
    assert (fight.view().tick, fight.view(MILYA).tick) == (2, 0)


def test_a_waiting_attack_keeps_the_ladder_on_its_tick():
    fight = Skirmish(milya(), goblin()).ticks(1, 3)
    fight.attack("Goblin", "Milya", "8 2 2")
    assert (fight.view(MILYA).tick, facts(fight.view(MILYA).prompt.text)) == (
        3,
        "Goblin, 1",
    )


def test_an_attack_corrected_onto_a_hidden_foe_reads_as_one_on_something_unseen():
    fight = Skirmish(milya(), goblin(), assassin()).ticks(3, 1, 0)
    fight.attack("Milya", "Goblin", "2 2 2 2")
    lines = fight.play("correct", target="Assassin").lines
    assert [facts(text) for text in read_by(MILYA, lines, fight.cast)] == [
        "Milya, unseen",
        "",
        "miss",
    ]


def test_the_gm_is_waited_on_for_an_npc_by_name():
    fight = Skirmish(milya(), goblin()).ticks(1, 3)
    assert [wait.text for wait in LADDER.waiting(fight.table)] == ["Goblin's move"]


def test_a_spell_on_a_hidden_foe_names_it_on_every_line_that_could_tell_of_it():
    fight = Skirmish(tom(), goblin(hidden=True)).ticks(2, 0)
    lines = fight.play("cast", spell="missile", target="Goblin", dice="8 2 2").lines
    assert all("Goblin" in line.naming for line in lines if "Goblin" in line.text)
    assert (lines[-1].naming, fight.said[-2]) == (
        ("Goblin",),
        "Tom, unseen",
    )


def hit_from_hiding():
    fight = Skirmish(milya(orders={"defence": "never"}), assassin(), goblin()).ticks(1, 4, 0)
    fight.attack("Assassin", "Milya", "8 8 2  8 8 8 8 2  2 2")
    assert fight.wounds("Milya") == 4
    return fight


def card_read_by(perms, fight):
    card = [line for line in fight.log if line.card == fight.view().open_cards[-1].card]
    return [facts(text) for text in read_by(perms, card, fight.cast)]


def test_the_victim_of_a_hidden_blow_is_told_when_it_is_ruled_a_miss():
    fight = hit_from_hiding()
    fight.play("override", roll="attack", successes=0)
    assert (fight.wounds("Milya"), card_read_by(MILYA, fight)) == (0, ["Milya, unseen"])


def test_the_victim_of_a_hidden_blow_is_told_when_it_is_corrected_onto_a_hidden_foe():
    fight = hit_from_hiding()
    fight.set_hidden("Goblin", True)
    fight.play("correct", target="Goblin", dice="8 8 8 2")
    assert card_read_by(MILYA, fight) == ["Milya, unseen"]


def test_a_revealed_attackers_card_is_redrawn_with_one_true_heading():
    fight = hit_from_hiding()
    fight.set_hidden("Assassin", False)
    fight.play("override", roll="damage", successes=1)
    card = card_read_by(MILYA, fight)
    assert card[0] == "Assassin, Milya, Spear, 4"
    assert not any("unseen" in line for line in card)


def test_revealing_an_attacker_whose_blow_is_waiting_redraws_its_card():
    fight = Skirmish(milya(), assassin()).ticks(1, 4)
    fight.attack("Assassin", "Milya", "8 8 2")
    fight.set_hidden("Assassin", False)
    fight.defend("Milya", "dodge", "8 8")
    assert card_read_by(MILYA, fight) == ["Assassin, Milya, Spear, 4", "", "dodge", "Milya, dodge"]


def test_stepping_in_while_a_hidden_foe_is_up_does_not_give_its_tick_away():
    def after_stepping_in(*hidden):
        fight = Skirmish(bill(abilities={"Alertness": 4}), milya(), *hidden)
        fight.ticks(5, 2, *[4] * len(hidden)).play("hold")
        lines = fight.play("cast", "Bill", spell="cure", perms=player("Bill")).lines
        return list(read_by(MILYA, lines, fight.cast))

    assert after_stepping_in(assassin()) == after_stepping_in()


@pytest.mark.parametrize("action", ["pass", "hold"])
def test_a_hidden_foe_that_bides_its_time_leaves_luck_open(action):
    fight = Skirmish(milya(), assassin(), goblin()).ticks(3, 2, 1)
    fight.attack("Milya", "Goblin", "1 8 2 2")
    fight.play(action, "Assassin")
    fight.luck("Milya", "Attack", dice="8 2 2 2")
    assert fight.said[-1] == "Goblin, dodge"
