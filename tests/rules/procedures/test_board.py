from dataclasses import replace

import pytest

from rules.procedures.board.procedure import Board
from rules.procedures.board.state import BoardState, CloseBoard, MarkActed, NextRound, Withdraw
from rules.procedures.protocol import GameState
from rules.sheets.sheet import CastMember, Condition, Gauge, Sheet, Status
from rules.values.model import Model
from rules.values.refusals import BadInput, NotAllowed, NotFound, NotNow
from rules.visibility import Permissions
from tests.rules.dice.scripted import scripted

GM, ANN, SPECTATOR = Permissions(gm=True), Permissions(plays=frozenset({"ann"})), Permissions()


class Stamina(Sheet):
    left: int = 3


class Scuffle(Board):
    state = BoardState

    def status(self, sheet, house):
        gauge = Gauge(label="Stamina", value=sheet.left, most=3)
        return Status(condition="Up" if sheet.left else "Down", out=not sheet.left, gauges=(gauge,))


BOARD = Scuffle()


def someone(name, sheet=None, **flags):
    return CastMember(name.lower(), name, sheet or Stamina(), **flags)


def opened(*extras):
    everyone = (someone("Ann"), someone("Bob"), someone("Orc", npc=True), *extras)
    cast = {each.id: each for each in everyone}
    return GameState(BOARD.start(None, cast, Model(), GM, scripted(), "t").state, cast, Model())


def after(table, *moves, perms=GM):
    for move in moves:
        table = replace(table, state=BOARD.play(table, perms, move, scripted()).state)
    return table


def settled(table, cast):
    table = replace(table, cast=cast)
    return replace(table, state=BOARD.sync_cast(table, scripted()).state)


def test_the_board_waits_for_the_players_in_any_order_and_then_for_the_gm():
    table = opened()
    assert [wait.character for wait in BOARD.waiting(table)] == ["ann", "bob"]
    table = after(table, MarkActed(character="bob"))
    assert [wait.character for wait in BOARD.waiting(table)] == ["ann"]
    table = after(table, MarkActed(character="ann"), perms=ANN)
    assert [wait.character for wait in BOARD.waiting(table)] == [None]
    assert BOARD.view(table, ANN).headline == "Round 1 · 2 of 3 have acted"


def test_nobody_waits_for_someone_who_is_out():
    table = opened(someone("Cat", Stamina(left=0)))
    assert [wait.character for wait in BOARD.waiting(table)] == ["ann", "bob"]
    assert BOARD.view(table, GM).headline == "Round 1 · 0 of 3 have acted"


def test_a_new_round_clears_the_marks_and_runs_conditions_down():
    dazed = Stamina(conditions={"d": Condition(name="Dazed", turns=1)})
    table = after(opened(someone("Cat", dazed)), MarkActed(character="ann"))
    result = BOARD.play(table, GM, NextRound(), scripted())
    assert (result.state.round, result.state.acted) == (2, ())
    assert result.sheets == {"cat": Stamina()}


def test_a_player_marks_only_their_own_character_and_only_once():
    table = after(opened(), MarkActed(character="ann"), perms=ANN)
    with pytest.raises(NotAllowed, match="Bob is not yours"):
        after(table, MarkActed(character="bob"), perms=ANN)
    with pytest.raises(NotNow, match="already acted"):
        after(table, MarkActed(character="ann"), perms=ANN)
    with pytest.raises(NotAllowed, match="Only the GM"):
        after(table, MarkActed(character="ann", acted=False), perms=ANN)
    assert after(table, MarkActed(character="ann", acted=False)).state.acted == ()


def test_leaving_and_coming_back_gives_no_second_action():
    table = after(opened(), MarkActed(character="ann"), Withdraw(character="ann"), perms=ANN)
    assert BOARD.members(table.state) == ("bob", "orc")
    table = settled(table, table.cast)
    assert table.state.members == ("bob", "orc", "ann")
    assert [wait.character for wait in BOARD.waiting(table)] == ["bob"]


def test_a_deleted_character_leaves_the_board():
    table = opened()
    table = settled(table, {key: each for key, each in table.cast.items() if key != "bob"})
    assert table.state.members == ("ann", "orc")


@pytest.mark.parametrize("perms", [ANN, SPECTATOR])
def test_a_hidden_foe_changes_nothing_that_a_player_sees(perms):
    table = opened(someone("Assassin", npc=True, hidden=True))
    assert BOARD.view(table, perms) == BOARD.view(opened(), perms)
    with pytest.raises(NotFound) as hidden:
        after(table, Withdraw(character="assassin"), perms=perms)
    with pytest.raises(NotFound) as absent:
        after(table, Withdraw(character="nobody"), perms=perms)
    assert hidden.value.message == absent.value.message


def test_a_closed_foe_shows_players_only_its_condition():
    table = opened(someone("Wolf", npc=True, open=True))
    *_, orc, wolf = BOARD.view(table, ANN).rows
    assert ([tag.label for tag in orc.tags], orc.gauges, orc.character) == (["Up"], (), None)
    assert (wolf.gauges[0].value, wolf.character) == (3, "wolf")


def test_a_closed_board_offers_and_takes_no_moves():
    table = after(opened(), CloseBoard())
    view = BOARD.view(table, GM)
    assert view.over
    assert not any([view.offers, view.waiting, *(row.offers for row in view.rows)])
    with pytest.raises(NotNow, match="over"):
        after(table, NextRound())


def test_a_board_refuses_more_than_its_limit():
    with pytest.raises(BadInput, match="at most 200"):
        opened(*(someone(f"Rat{number}") for number in range(198)))
