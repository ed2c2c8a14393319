from dataclasses import replace

import pytest

from rules.systems.challenges.challenge.moves import Boost
from rules.systems.challenges.system import SYSTEM
from rules.values.refusals import BadInput, NotAllowed, NotFound, NotNow
from tests.rules.procedures.calls import ANN, BOB, GM, Run
from tests.rules.systems.challenges.cast import HOUSE, ann, someone
from tests.rules.wording import Refused, Said, moves, refusal


def conflict(*others, difficulty=5, **opponent):
    board = Run(SYSTEM.encounter, HOUSE, [ann(), someone("Bob"), *others])
    board.tap(GM, "Add an opponent", label="Plague", difficulty=difficulty, **opponent)
    return board


def tags(board, perms=ANN):
    return [tag.label for tag in board.view(perms).rows[-1].tags]


def agreed(board):
    board.tap(ANN, "Challenge")
    board.tap(ANN, "Biology 6")
    board.tap(GM, "Agree")
    return board


def test_a_challenge_against_an_opponent_is_an_action_and_the_gm_marks_its_defeat():
    board = agreed(conflict())
    assert board.waiting == ["ann", "bob"]
    board.tap(ANN, "Stand at 6")
    assert (board.roll().outcome, board.waiting) == ("success", ["bob"])
    assert tags(board) == ["Difficulty 5", "Bested"]
    board.tap(GM, "Mark defeated")
    assert tags(board) == ["Difficulty 5", "Defeated"]
    with pytest.raises(NotNow, match="already defeated"):
        board.play(BOB, "challenge", character="bob", opponent="opponent-1")


def test_a_player_has_one_challenge_a_round():
    board = agreed(conflict(difficulty=9))
    board.tap(ANN, "Boost with 1 die", "2")
    assert (board.sheet().willpower, tags(board)) == (5, ["Difficulty 9"])
    with pytest.raises(NotNow, match="already acted"):
        board.play(ANN, "challenge", character="ann", opponent="opponent-1")
    board.tap(GM, "Next round")
    assert "Challenge" in board.labels(ANN)


def test_two_players_are_in_their_challenges_at_once():
    board = agreed(conflict())
    board.tap(GM, "Challenge with Bob")
    with pytest.raises(NotAllowed):
        board.play(BOB, "stand", character="ann")
    board.tap(BOB, "No Skill")
    assert board.waiting == ["ann", None]


def test_an_opponents_hidden_difficulty_stays_hidden_until_the_gm_tells_it():
    easy, hard = (agreed(conflict(difficulty=each, hidden_difficulty=True)) for each in (2, 9))
    for board in easy, hard:
        board.tap(ANN, "Stand at 6")
    assert (easy.view(ANN), easy.public_lines()) == (hard.view(ANN), hard.public_lines())
    easy.tap(GM, "Release the success")
    hard.tap(GM, "Release it with the number")
    assert (tags(easy), tags(hard)) == (["Difficulty hidden", "Bested"], ["Difficulty 9"])


def test_a_changed_difficulty_holds_for_later_challenges_only():
    board = agreed(conflict())
    board.tap(GM, "Change the Difficulty", difficulty=9)
    board.tap(ANN, "Stand at 6")
    assert (board.roll().outcome, tags(board)[0]) == ("success", "Difficulty 9")


def test_a_player_cannot_walk_out_on_a_boost_but_a_deleted_character_leaves_theirs():
    board = agreed(conflict())
    board.tap(ANN, "Boost with 2 dice", "1 2")
    with pytest.raises(NotNow, match="finish first"):
        board.play(ANN, "withdraw", character="ann")
    board.delete("ann")
    assert (board.state.bouts, board.waiting) == ({}, ["bob"])


def test_a_hidden_characters_challenge_changes_nothing_that_a_player_gets():
    plain, board = conflict(), conflict(someone("Spy", {"Poisons": 9}, npc=True, hidden=True))
    board.play(GM, "challenge", character="spy", opponent="opponent-1", skill="Poisons")
    assert board.view(ANN) == plain.view(ANN)
    with pytest.raises(NotFound):
        board.play(ANN, "withdraw", character="spy")
    board.tap(GM, "Stand at 9")
    assert (board.view(ANN), board.public_lines()) == (plain.view(ANN), plain.public_lines())


def against_a_duellist(**flags):
    duellist = someone("Duellist", {"Fencing": 5, "Bravado": 2}, npc=True, **flags)
    return Run(SYSTEM.encounter, HOUSE, [ann(), duellist])


def test_an_npc_is_an_opponent_at_its_best_skill_and_takes_no_turn_once_defeated():
    board = agreed(against_a_duellist())
    assert (tags(board)[0], tags(board, GM)[0]) == ("Difficulty hidden", "Difficulty 5, hidden")
    board.tap(ANN, "Stand at 6")
    board.tap(GM, "Release the success")
    board.tap(GM, "Change the Difficulty", hidden_difficulty=False)
    board.tap(GM, "Mark defeated")
    assert tags(board)[:2] == ["Difficulty 5", "Defeated"]
    assert board.view(GM).headline == "Round 1 · 1 of 1 have acted"


def test_a_foes_attack_is_its_own_action_and_meeting_it_bests_nobody():
    board = against_a_duellist()
    with pytest.raises(NotAllowed):
        board.play(ANN, "challenge", character="ann", opponent="duellist", attacked=True)
    board.tap(GM, "Attack", character="ann")
    assert board.lines[-1] == Said("ann", "Duellist attacks Ann")
    board.tap(ANN, "Biology 6")
    board.tap(GM, "Agree")
    board.tap(ANN, "Stand at 6")
    board.tap(GM, "Release the success")
    assert (board.state.acted, "Bested" in tags(board)) == (("duellist",), False)
    assert "Attack" not in board.labels(GM)


def test_once_the_party_has_acted_an_opponent_may_attack_them_and_no_foe_challenges_it():
    board = conflict(someone("Hound", npc=True))
    for who in ("ann", "bob"):
        board.play(GM, "mark_acted", character=who)
    assert moves(o for o in board.view(GM).rows[-1].offers if o.action == "challenge") == [
        "challenge(opponent=opponent-1, attacked=True, character?ann|bob, aim?)"
    ]


def test_a_challenge_outlasts_the_npc_that_it_was_against():
    board = agreed(against_a_duellist())
    board.delete("duellist")
    board.tap(ANN, "Stand at 6")
    board.tap(GM, "Release the success")
    assert [row.name for row in board.view(GM).rows] == ["Ann"]


def test_a_hidden_npc_is_no_opponent_for_players_whatever_the_gm_does_to_it():
    plain, board = Run(SYSTEM.encounter, HOUSE, [ann()]), against_a_duellist(hidden=True)
    board.tap(GM, "Change the Difficulty", difficulty=9, hidden_difficulty=False)
    for perms, kind in (ANN, NotFound), (GM, NotNow):
        with pytest.raises(kind):
            board.play(perms, "challenge", character="ann", opponent="duellist")
    board.tap(GM, "Mark defeated")
    for each in plain, board:
        each.tap(GM, "Add an opponent", label="Plague", difficulty=5)
    assert (board.view(ANN), board.public_lines()) == (plain.view(ANN), plain.public_lines())


def test_only_the_one_whose_answer_is_due_is_prompted():
    board = agreed(conflict())
    assert [each.text for each in board.view(ANN).prompts] == [
        "Ann, facing Plague: Stand or Boost?"
    ]
    assert board.view(GM).prompts == board.view(BOB).prompts == ()


def test_the_gm_is_prompted_with_the_aim_and_a_player_is_warned_of_a_defeated_opponent():
    board = conflict()
    board.play(ANN, "challenge", character="ann", opponent="opponent-1", aim="Find the well")
    board.tap(ANN, "Biology 6")
    assert "Find the well" in board.view(GM).prompts[0].text
    board.tap(GM, "Agree")
    assert "defeated" not in board.view(ANN).prompts[0].text
    board.tap(GM, "Mark defeated")
    text = board.view(ANN).prompts[0].text
    assert ("already defeated" in text, "Find the well" in text) == (True, False)


def test_a_challenge_under_way_is_tagged_and_the_gm_may_stand_in_only_from_under_more():
    board = agreed(conflict())
    row = board.view(GM).rows[0]
    assert [(tag.label, tag.tone) for tag in row.tags] == [
        ("Well", "good"),
        ("Facing Plague", "gold"),
    ]
    assert (row.major_offers, row.minor_offers[0].label) == ([], "Stand at 6")
    assert (board.view(GM).prompts, board.view(ANN).rows[0].offers) == ((), ())
    assert board.view(ANN).prompts[0].note.startswith("6 Willpower left")


def test_an_opponent_is_changed_defeated_and_brought_back_in_the_log():
    board = conflict(hidden_difficulty=True)
    assert moves(board.view(GM).rows[-1].offers) == [
        "challenge(opponent=opponent-1, character?ann|bob, aim?)",
        "challenge(opponent=opponent-1, attacked=True, character?ann|bob, aim?)",
        "change_opponent(opponent=opponent-1, defeated=True)",
        (
            "change_opponent(opponent=opponent-1, difficulty=5, hidden_difficulty=True, "
            "difficulty?, hidden_difficulty?) minor"
        ),
    ]
    board.tap(GM, "Change the Difficulty", difficulty=7, hidden_difficulty=False)
    board.tap(GM, "Mark defeated")
    assert moves(board.view(ANN).rows[-1].offers) == []
    board.tap(GM, "Back in")
    board.play(
        ANN, "challenge", character="ann", opponent="opponent-1", aim="Cure", skill="Biology"
    )
    board.play(BOB, "challenge", character="bob", opponent="opponent-1")
    assert board.lines == [
        Said("", "begins"),
        Said("", "Plague"),
        Said("opponent-1", "Plague", "Difficulty 5", to="gm"),
        Said("opponent-1", "Plague", "Difficulty 7"),
        Said("opponent-1", "Defeated", "Plague"),
        Said("opponent-1", "Back in", "Plague"),
        Said("ann", "Ann", "Plague", "Cure"),
        Said("ann", "Ann", "proposes", "Biology 6", to="readers"),
        Said("bob", "Bob", "Plague"),
    ]


def test_a_refusal_on_the_board_names_its_field():
    board = agreed(conflict(someone("Spy", npc=True, hidden=True), someone("Guard", npc=True)))
    assert [
        refusal(board.play, GM, "challenge", character="guard", opponent="guard"),
        refusal(board.play, GM, "challenge", character="bob", opponent="spy"),
        refusal(board.play, BOB, "challenge", character="bob", opponent="spy"),
        refusal(board.play, ANN, "challenge", character="ann", opponent="guard"),
        refusal(board.play, GM, "change_opponent", opponent="guard", defeated=False),
        refusal(board.play, GM, "release"),
        refusal(board.play, BOB, "stand", character="bob"),
        refusal(board.play, ANN, "withdraw", character="ann"),
    ] == [
        Refused(BadInput, "opponent", "Guard"),
        Refused(NotNow, "opponent", "Spy", "hidden"),
        Refused(NotFound, "opponent", "no such opponent"),
        Refused(NotNow, "character", "Ann", "finish"),
        Refused(NotNow, "", "nothing", "Guard"),
        Refused(BadInput, "character", "to release"),
        Refused(NotNow, "character", "Bob", "no Challenge"),
        Refused(NotNow, "", "Ann", "finish"),
    ]
    board.play(GM, "withdraw", character="ann")
    assert board.state.bouts == {}


def test_a_board_holds_200_opponents():
    board = conflict()
    for _ in range(199):
        board.play(GM, "add_opponent", label="Rat", difficulty=1)
    assert refusal(board.play, GM, "add_opponent", label="Rat", difficulty=1) == Refused(
        BadInput, "", "200 opponents"
    )


def test_an_npc_without_skills_is_faced_at_difficulty_0():
    board = conflict(replace(ann(skills={}), id="rat", name="Rat", npc=True))
    assert "Difficulty 0, hidden" in [tag.label for tag in board.view(GM).rows[-2].tags]


def test_a_challengers_boost_is_foreseen_and_its_card_is_its_own():
    board = agreed(conflict(difficulty=8))
    shown = SYSTEM.encounter.preview(board.game, ANN, Boost(character="ann", dice=1))
    assert (shown.label, shown.success) == ("Against Plague", pytest.approx(0.5))
    board.tap(ANN, "Stand at 6")
    (card,) = {line.card for line in board.lines[3:]}
    assert card


def test_the_gms_likely_move_follows_the_conflict():
    board = Run(SYSTEM.encounter, HOUSE, [ann(conditions={"wet": {"name": "Wet", "turns": 1}})])

    def likely(perms=GM):
        return [offer.label for offer in board.offers(perms) if offer.main]

    assert likely() == ["Add an opponent"]
    board.tap(GM, "Add an opponent", label="Plague", difficulty=5)
    assert (likely(), likely(ANN)) == ([], ["Challenge"])
    agreed(board)
    assert likely() == []
    board.tap(ANN, "Stand at 6")
    assert likely() == ["Mark defeated", "Next round"]
    board.tap(GM, "Mark defeated")
    assert "Back in" not in likely()
    assert list(board.tap(GM, "Next round").lines) == [
        Said("", "Round 2", "begins"),
        Said("ann", "Wet", to="readers"),
    ]
    assert board.sheet().conditions == {}


@pytest.mark.parametrize(("action", "fields"), [("close", {}), ("withdraw", {"character": "ann"})])
def test_whoever_stood_gets_their_result_as_they_or_the_conflict_go(action, fields):
    board = agreed(conflict(hidden_difficulty=True))
    board.tap(ANN, "Stand at 6")
    assert board.view(GM).offers[-1].hint == "First releases the result for Ann."
    board.play(GM, action, **fields)
    assert (board.roll().verdict, board.roll().against) == ("Success at rating 6", "")
    assert "calls it off" not in repr(board.lines)


def test_a_hidden_foe_attacks_unseen_and_any_other_would_read_the_same():
    def attacked_by(name, rating):
        foe = someone(name, {"Bite": rating}, npc=True, hidden=True)
        board = Run(SYSTEM.encounter, HOUSE, [ann(), foe])
        board.tap(GM, "Change the Difficulty", hidden_difficulty=False)
        board.tap(GM, "Attack", character="ann")
        assert f"Facing {name}" in [tag.label for tag in board.view(GM).rows[0].tags]
        seen = [board.view(ANN)]
        board.tap(ANN, "Biology 6")
        board.tap(GM, "Agree")
        seen.append(board.view(ANN))
        board.delete(foe.id)
        board.tap(ANN, "Stand at 6")
        told = [line for line in board.lines if not (line.gm_only or line.naming)]
        return told, seen, board.view(ANN)

    lines, views, _ = hound = attacked_by("Hound", 2)
    assert hound == attacked_by("Wraith", 9)
    assert lines[1].text == "Something unseen attacks Ann"
    assert views[1].prompts[0].text == "Ann, facing something unseen: Stand or Boost?"


def test_a_beaten_foe_is_not_called_well():
    board = agreed(against_a_duellist())
    board.tap(ANN, "Stand at 6")
    board.tap(GM, "Release the success")
    assert tags(board) == ["Difficulty hidden", "Bested"]
    board.tap(GM, "Mark defeated")
    assert tags(board) == ["Difficulty hidden", "Defeated"]
    board.tap(GM, "End the conflict")
    assert board.state.ending.conditions == {"ann": "Well", "duellist": "Down"}


def test_the_gm_gives_a_strain_from_the_board():
    board = conflict()
    assert "Give a Strain" not in board.labels(ANN)
    board.tap(GM, "Give a Strain", label="Bitten", severity=2, impairment=True)
    assert board.sheet().impaired
    assert board.lines[-1].text == "Ann takes an Impairment: Bitten, severity 2."
