from dataclasses import replace

import pytest

from rules.procedures.board.procedure import Board
from rules.procedures.board.state import BoardState, CloseBoard, MarkActed, NextRound, Withdraw
from rules.procedures.protocol import GameState
from rules.sheets.modifiers import Condition
from rules.sheets.sheet import CastMember, Gauge, Sheet, Status
from rules.values.model import Model
from rules.values.refusals import BadInput, NotAllowed, NotFound, NotNow
from rules.visibility import Permissions
from tests.rules.dice.scripted import scripted
from tests.rules.wording import Said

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
    return GameState(
        BOARD.start(BOARD.opening(), cast, Model(), GM, scripted(), "t").state, cast, Model()
    )


def after(game, *moves, perms=GM):
    for move in moves:
        game = replace(game, state=BOARD.play(game, perms, move, scripted()).state)
    return game


def synced(game, cast):
    game = replace(game, cast=cast)
    return replace(game, state=BOARD.sync_cast(game, scripted()).state)


def test_the_board_waits_for_the_players_in_any_order_and_then_for_the_gm():
    game = opened()
    assert [wait.character for wait in BOARD.waiting(game)] == ["ann", "bob"]
    game = after(game, MarkActed(character="bob"))
    assert [wait.character for wait in BOARD.waiting(game)] == ["ann"]
    game = after(game, MarkActed(character="ann"), perms=ANN)
    assert [wait.character for wait in BOARD.waiting(game)] == [None]
    assert BOARD.view(game, ANN).headline == "Round 1 · 2 of 3 have acted"


def test_nobody_waits_for_someone_who_is_out():
    game = opened(someone("Cat", Stamina(left=0)))
    assert [wait.character for wait in BOARD.waiting(game)] == ["ann", "bob"]
    assert BOARD.view(game, GM).headline == "Round 1 · 0 of 3 have acted"


def test_a_new_round_clears_the_marks_and_runs_conditions_down():
    dazed = Stamina(conditions={"d": Condition(name="Dazed", turns=1)})
    game = after(opened(someone("Cat", dazed)), MarkActed(character="ann"))
    result = BOARD.play(game, GM, NextRound(), scripted())
    assert (result.state.round, result.state.acted) == (2, ())
    assert result.sheets == {"cat": Stamina()}


def test_a_player_marks_only_their_own_character_and_only_once():
    game = after(opened(), MarkActed(character="ann"), perms=ANN)
    with pytest.raises(NotAllowed, match="Bob is not yours"):
        after(game, MarkActed(character="bob"), perms=ANN)
    with pytest.raises(NotNow, match="already acted"):
        after(game, MarkActed(character="ann"), perms=ANN)
    with pytest.raises(NotAllowed, match="Only the GM"):
        after(game, MarkActed(character="ann", acted=False), perms=ANN)
    assert after(game, MarkActed(character="ann", acted=False)).state.acted == ()


def test_leaving_and_coming_back_gives_no_second_action():
    game = after(opened(), MarkActed(character="ann"), Withdraw(character="ann"), perms=ANN)
    assert BOARD.members(game.state) == ("bob", "orc")
    game = synced(game, game.cast)
    assert game.state.members == ("bob", "orc", "ann")
    assert [wait.character for wait in BOARD.waiting(game)] == ["bob"]


def test_a_deleted_character_leaves_the_board():
    game = opened()
    game = synced(game, {key: each for key, each in game.cast.items() if key != "bob"})
    assert game.state.members == ("ann", "orc")


@pytest.mark.parametrize("perms", [ANN, SPECTATOR])
def test_a_hidden_foe_changes_nothing_that_a_player_sees(perms):
    game = opened(someone("Assassin", npc=True, hidden=True))
    assert BOARD.view(game, perms) == BOARD.view(opened(), perms)
    with pytest.raises(NotFound) as hidden:
        after(game, Withdraw(character="assassin"), perms=perms)
    with pytest.raises(NotFound) as absent:
        after(game, Withdraw(character="nobody"), perms=perms)
    assert hidden.value.message == absent.value.message


def test_a_closed_foe_shows_players_only_its_condition():
    game = opened(someone("Wolf", npc=True, open=True))
    *_, orc, wolf = BOARD.view(game, ANN).rows
    assert ([tag.label for tag in orc.tags], orc.gauges, orc.character) == (["Up"], (), None)
    assert (wolf.gauges[0].value, wolf.character) == (3, "wolf")


def test_a_closed_board_offers_and_takes_no_moves():
    game = after(opened(), CloseBoard())
    view = BOARD.view(game, GM)
    assert view.over
    assert not any([view.offers, view.waiting, *(row.offers for row in view.rows)])
    with pytest.raises(NotNow, match="over"):
        after(game, NextRound())


def test_a_board_refuses_more_than_its_limit():
    with pytest.raises(BadInput, match="at most 200"):
        opened(*(someone(f"Rat{number}") for number in range(198)))


def dazed(game, turns=1):
    sheet = Stamina(conditions={"d": Condition(name="Dazed", turns=turns)})
    return replace(game, cast={**game.cast, "ann": someone("Ann", sheet)})


def test_a_condition_on_someone_who_has_acted_lasts_through_their_next_action():
    game = dazed(after(opened(), MarkActed(character="ann")))
    assert BOARD.play(game, GM, NextRound(), scripted()).sheets == {}
    game = after(game, NextRound(), MarkActed(character="ann"))
    result = BOARD.play(game, GM, NextRound(), scripted())
    assert result.sheets == {"ann": Stamina()}
    assert result.lines[-1] == Said("ann", "Ann", "Dazed", to="readers")


def test_turns_that_are_set_anew_after_the_action_stand():
    game = dazed(after(dazed(opened()), MarkActed(character="ann")), turns=3)
    assert BOARD.play(game, GM, NextRound(), scripted()).sheets == {}


def test_a_round_that_was_saved_without_the_conditions_acted_with_runs_them_all_down():
    game = dazed(opened())
    saved = {"round": 1, "members": game.state.members, "acted": ["ann"], "over": False}
    game = replace(game, state=BoardState.model_validate(saved))
    assert BOARD.play(game, GM, NextRound(), scripted()).sheets == {"ann": Stamina()}
