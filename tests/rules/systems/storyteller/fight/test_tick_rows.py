"""What the ladder says of each combatant, and to whom."""

from rules.systems.storyteller.fight.ladder import LADDER
from tests.rules.systems.storyteller.fight.skirmish import (
    MILYA,
    Skirmish,
    bill,
    goblin,
    milya,
    player,
    tom,
)


def tags(fight, who, *perms):
    return [tag.label for tag in fight.row(who, *perms).tags]


def test_a_closed_foes_row_has_no_figure_and_an_open_ones_has_them_all():
    fight = Skirmish(milya(), goblin(wounds=1), goblin("Orc", open=True, wounds=2)).ticks(3, 2, 1)
    figures = {
        row.name: (row.wounds, row.wound_levels, row.actions_left) for row in fight.view(MILYA).rows
    }
    assert figures == {"Milya": (0, 7, 1), "Goblin": (None, None, None), "Orc": (2, 3, 1)}


def test_a_closed_foes_later_actions_do_not_move_it_down_the_ladder():
    fight = Skirmish(milya(), goblin(), extra_actions="one_per_tick")
    fight.play("declare", "Goblin", actions=2)
    fight.ticks(0, 3).play("pass")

    def rung(*perms):
        rungs = fight.view(*perms).rungs
        return next(each.tick for each in rungs if any(r.name == "Goblin" for r in each.rows))

    assert (rung(), rung(MILYA)) == (2, 3)


def test_a_closed_foes_spell_gives_players_no_tick_and_no_name():
    witch = goblin("Witch", spellcasting=2, spells={"hex": {"name": "Hex", "level": 1}})
    fight = Skirmish(milya(), witch, goblin()).ticks(0, 3, 3)
    fight.play("cast", "Witch", spell="Hex")
    assert [spell.name for rung in fight.view().rungs for spell in rung.spells] == ["Hex"]
    assert [rung.tick for rung in fight.view(MILYA).rungs] == [3, 0]
    assert tags(fight, "Witch", MILYA) == ["casting"]


def test_rungs_are_done_now_or_ahead_and_one_row_is_up():
    fight = Skirmish(milya(), tom(), goblin()).ticks(3, 2, -1)
    fight.play("pass")
    view = fight.view()
    assert [(each.tick, each.state) for each in view.rungs] == [
        (3, "done"),
        (2, "now"),
        (-1, "ahead"),
    ]
    assert [row.name for row in view.rows if row.up] == ["Tom"]
    assert [tags(fight, who) for who in ("Milya", "Tom", "Goblin")] == [["acted"], [], ["botched"]]


def test_a_row_counts_the_actions_that_are_declared_taken_and_held():
    fight = Skirmish(milya(), goblin())
    fight.play("declare", "Milya", actions=2)
    assert (tags(fight, "Milya"), tags(fight, "Goblin")) == (["2 actions"], [])
    fight.ticks(3, 1)
    assert tags(fight, "Milya") == ["action 1 of 2"]
    fight.play("pass")
    assert tags(fight, "Milya") == ["action 2 of 2"]
    fight.play("hold")
    assert tags(fight, "Milya") == ["holding"]


def test_between_turns_only_standing_players_who_have_not_rolled_are_waited_on():
    fight = Skirmish(milya(), tom(), bill(wounds=7), goblin())
    fight.play("own_initiative", "Tom", dice="8 8 2 2 2", perms=player("Tom"))
    assert [each.character for each in LADDER.waiting(fight.table)] == [None, "Milya"]


def test_the_gms_latest_choice_leads_a_tie_and_the_earlier_one_follows():
    fight = Skirmish(milya(), tom(), goblin()).ticks(2, 2, 2)
    for who in ("Tom", "Goblin"):
        fight.play("go_first", who)
    assert [row.name for row in fight.view().rows] == ["Goblin", "Tom", "Milya"]
