"""What the GM has ruled, hidden or been paid for, while the others play on."""

from dataclasses import replace

import pytest

from rules.sheets.modifiers import Condition
from rules.systems.challenges.system import SYSTEM
from rules.values.refusals import NotNow
from tests.rules.procedures.calls import ANN, BOB, GM, Run
from tests.rules.systems.challenges.cast import HOUSE, ann, challenge, someone
from tests.rules.wording import Refused, Said, holds, refusal

DAZED = {"dazed": Condition(name="Dazed", dice=-1, turns=1)}


def called(*cast, **difficulty):
    return challenge(*cast, skill="Biology", **difficulty)


def in_a_conflict(*cast, **difficulty):
    board = Run(SYSTEM.encounter, HOUSE, cast)
    board.play(GM, "add_opponent", label="Plague", **difficulty)
    for who in cast:
        board.play(GM, "challenge", character=who.id, opponent="opponent-1", skill="Biology")
    return board


either = pytest.mark.parametrize("begin", [called, in_a_conflict])


def knows_the_difficulty(run):
    return "Difficulty 7" in str((run.view(BOB), run.view(ANN), run.public_lines()))


def told_while_bob_decides(begin, **bob):
    run = begin(ann(), someone("Bob", **bob), difficulty=7, hidden_difficulty=True)
    run.play(ANN, "stand", character="ann")
    run.play(GM, "release", character="ann", tell=True)
    return run


@either
def test_a_told_difficulty_shows_only_once_nobody_is_still_deciding(begin):
    run = told_while_bob_decides(begin)
    assert (run.roll().outcome, knows_the_difficulty(run)) == ("failure", False)
    run.play(BOB, "boost", "2 4", character="bob", dice=2)
    assert not knows_the_difficulty(run)
    run.play(BOB, "choose", character="bob", face=4)
    assert (run.roll().against, run.roll("bob").outcome) == ("Difficulty 7", "pending")
    assert "Difficulty 7" in str(run.view(BOB))
    run.play(GM, "release", character="bob")
    assert run.lines.count(Said("ann", "Ann", "Difficulty 7")) == 1


@pytest.mark.parametrize(
    ("begin", "action", "fields"),
    [
        (called, "excuse", {"character": "bob"}),
        (called, "cancel", {}),
        (in_a_conflict, "excuse", {"character": "bob"}),
        (in_a_conflict, "withdraw", {"character": "bob"}),
        (in_a_conflict, "close", {}),
    ],
)
def test_it_shows_when_the_last_to_decide_is_let_off(begin, action, fields):
    run = told_while_bob_decides(begin)
    run.play(GM, action, **fields)
    assert knows_the_difficulty(run)


@either
def test_it_shows_when_the_last_to_decide_is_deleted(begin):
    run = told_while_bob_decides(begin)
    run.delete("bob")
    assert knows_the_difficulty(run)


@either
def test_it_does_not_wait_for_an_npc(begin):
    assert knows_the_difficulty(told_while_bob_decides(begin, npc=True, hidden=True))


def test_releasing_all_with_the_number_waits_too():
    run = called(ann(), someone("Bob"), difficulty=7, hidden_difficulty=True)
    run.play(ANN, "stand", character="ann")
    run.play(GM, "release", tell=True)
    assert (run.roll().outcome, knows_the_difficulty(run)) == ("failure", False)


def test_an_opponents_new_difficulty_stays_hidden_when_the_old_one_is_told():
    board = told_while_bob_decides(in_a_conflict)
    board.tap(GM, "Change the Difficulty", difficulty=9)
    board.play(BOB, "stand", character="bob")
    assert board.view(BOB).rows[-1].tags[0].label == "Difficulty hidden"


def terms(run):
    return next(offer for offer in run.offers(GM) if offer.label == "Change the terms").fields


@either
def test_the_terms_open_as_they_stand_and_can_be_removed(begin):
    run = begin(ann(skills={"Biology": 12, "Neurosurgery": 3}), difficulty=7)
    given = {"weak_match": 1, "specialisation": True, "breakthrough": True}
    run.tap(GM, "Change the terms", **given)
    run.tap(ANN, "Neurosurgery 3")
    run.tap(GM, "Agree")
    assert terms(run) == {"character": "ann", **given}
    before = (run.state, run.public_lines())
    run.tap(GM, "Change the terms")
    assert (run.state, run.public_lines()) == before
    assert "Stand at 11" in run.labels(ANN)
    run.tap(GM, "Change the terms", weak_match=0, specialisation=False, breakthrough=False)
    assert not any(terms(run)[name] for name in given)
    assert "Stand at 10" in run.labels(ANN)


def test_a_term_that_is_left_out_stays():
    call = called(ann(), weak_match=2, breakthrough=True)
    call.play(GM, "agree", character="ann", weak_match=1)
    assert (terms(call)["weak_match"], terms(call)["breakthrough"]) == (1, True)


def test_a_weak_match_comes_off_only_the_skill_that_it_was_set_for():
    call = called(ann(), someone("Bob", {"Stealth": 5}), weak_match=2, any_skill=True)
    call.tap(BOB, "Stealth 5")
    assert (call.labels(ANN)[0], call.labels(BOB)[0]) == ("Stand at 4", "Stand at 5")
    call.play(GM, "propose", character="ann", skill="Neurosurgery")
    assert call.labels(ANN)[0] == "Stand at 3"
    call.play(GM, "propose", character="ann", skill="biology")
    assert call.labels(ANN)[0] == "Stand at 4"


def test_a_weak_match_ruled_for_one_character_is_neither_anothers_nor_their_next_skills():
    call = called(ann(), someone("Bob"))
    call.play(GM, "agree", character="ann", weak_match=2)
    call.play(GM, "decline", character="ann")
    call.tap(ANN, "Neurosurgery 3")
    call.tap(GM, "Agree")
    assert (call.labels(ANN)[0], call.labels(BOB)[0]) == ("Stand at 3", "Stand at 2")


def test_a_weak_match_set_before_any_skill_holds_for_whichever_is_proposed():
    call = challenge(weak_match=2, any_skill=True)
    call.tap(ANN, "Biology 6")
    assert call.labels(ANN)[0] == "Stand at 4"


def test_a_skill_that_was_turned_down_is_not_agreed_in_advance_again():
    call = challenge(any_skill=True)
    call.tap(ANN, "Biology 6")
    call.play(GM, "decline", character="ann")
    call.tap(ANN, "Biology 6")
    assert call.waiting == [None]


@pytest.mark.parametrize(
    ("begin", "action", "fields"),
    [
        (called, "cancel", {}),
        (called, "excuse", {"character": "ann"}),
        (in_a_conflict, "close", {}),
        (in_a_conflict, "excuse", {"character": "ann"}),
        (in_a_conflict, "withdraw", {"character": "ann"}),
    ],
)
@pytest.mark.parametrize("faces", ["4 4", "1 4"])
def test_a_paid_result_is_released_before_the_end_with_its_best_die(begin, action, fields, faces):
    run = begin(ann(), difficulty=7, hidden_difficulty=True)
    run.play(ANN, "boost", faces, character="ann", dice=2)
    assert holds(run.view(GM).offers[-1].hint, "releases", "Ann")
    run.play(GM, action, **fields)
    assert (run.roll().outcome, run.roll().rating, run.sheet().willpower) == ("success", 8, 4)
    assert not knows_the_difficulty(run)


@pytest.mark.parametrize(("action", "fields"), [("cancel", {}), ("excuse", {"character": "ann"})])
def test_the_gm_is_asked_for_a_paid_result_that_is_theirs_to_call(action, fields):
    call = called(ann())
    call.play(ANN, "boost", "4", character="ann", dice=1)
    assert refusal(call.play, GM, action, **fields) == Refused(NotNow, "", "Ann", "your call")


def test_the_end_of_a_conflict_calls_off_what_nobody_paid_for_on_its_own_card():
    board = in_a_conflict(ann(), difficulty=7)
    card = board.lines[-1].card
    ended = board.play(GM, "close").lines
    assert list(ended) == [Said("", "calls it off", "Ann"), Said("", "ends"), Said("", "1 round")]
    assert (ended[0].card, board.state.bouts) == (card, {})


def test_calling_off_names_no_hidden_character():
    call = called(ann(), someone("Spy", npc=True, hidden=True))
    assert "Spy" not in call.play(GM, "cancel").lines[0].text


def edit(run, character, **changes):
    run.cast[character] = replace(run.cast[character], sheet=run.sheet(character).but(**changes))


def test_an_npcs_difficulty_follows_its_sheet_until_the_gm_sets_one():
    board = Run(SYSTEM.encounter, HOUSE, [ann(), someone("Guard", npc=True)])
    board.play(ANN, "challenge", character="ann", opponent="guard")
    edit(board, "guard", skills={"Fencing": 8})
    assert holds(board.view(GM).rows[-1].tags[0].label, "8")
    board.tap(GM, "Change the Difficulty", difficulty=3)
    edit(board, "guard", skills={"Fencing": 9})
    assert holds(board.view(GM).rows[-1].tags[0].label, "3")


def test_a_condition_lasts_until_it_has_entered_a_rating():
    board = Run(SYSTEM.encounter, HOUSE, [ann(conditions=DAZED)])
    board.play(GM, "add_opponent", label="Plague", difficulty=5)
    board.tap(ANN, "Challenge")
    board.tap(GM, "Next round")
    board.play(GM, "propose", character="ann", skill="Biology")
    assert "Stand at 5" in board.labels(ANN)
    board.tap(GM, "Next round")
    assert board.sheet().conditions == {}
