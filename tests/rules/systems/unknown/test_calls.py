import pytest

from rules.sheets.sheet import CastMember
from rules.systems.plain_call import call_of
from rules.systems.unknown.system import SYSTEM
from tests.rules.procedures.calls import ANN, GM, Run
from tests.rules.systems.unknown.cast import HOUSE, sheet

CALL = call_of(SYSTEM)


def view(perms, **opening):
    ann = CastMember("ann", "Ann", sheet(guile=3))
    return CALL.view(Run(CALL, HOUSE, [ann], GM, traits=("Guile",), **opening).game, perms)


@pytest.mark.parametrize(
    ("opening", "fact"),
    [
        ({"needed": 3}, "Needs: 3"),
        ({"opposing_dice": 4}, "Opposed by dice: 4"),
        ({"opposing_successes": 0}, "Opposed by successes: 0"),
        ({"open_ended": True}, "Needs: open-ended"),
    ],
)
def test_a_call_says_what_the_roll_is_up_against(opening, fact):
    assert view(ANN, **opening).facts == (fact,)


@pytest.mark.parametrize(
    "opening", [{"needed": 9}, {"opposing_successes": 9}, {"opposing_dice": 9}]
)
def test_hidden_opposition_changes_nothing_that_a_player_sees(opening):
    assert view(ANN, hidden_difficulty=True, **opening) == view(ANN, hidden_difficulty=True)
    assert view(GM, hidden_difficulty=True, **opening).facts[0].endswith("9, hidden")
