import random

import pytest

from rules.systems.challenges.house import BoostEffect, BoostTable
from rules.values.refusals import BadInput, NotAllowed, NotNow, Refusal
from tests.rules.dice.scripted import SeededDice
from tests.rules.procedures.calls import ANN, BOB, GM, SPECTATOR
from tests.rules.systems.challenges.cast import HOUSE, RIBS, ann, challenge, someone
from tests.rules.wording import Said


def operation(difficulty=7, **opening):
    """Ann operates on the duke, up to her choice of die."""
    call = challenge(
        ann(strains=RIBS),
        aim="Operate on the duke",
        difficulty=difficulty,
        hidden_difficulty=True,
        specialisation=True,
        **opening,
    )
    call.tap(ANN, "Biology 6")
    call.tap(ANN, "Neurosurgery 3")
    call.tap(GM, "Agree")
    call.tap(ANN, "Boost with 2 dice", "1 4")
    return call


def test_ann_operates_on_the_duke():
    call = operation()
    assert (call.sheet().willpower, call.view(ANN).rows[0].faces) == (2, (1, 4))
    call.tap(ANN, "Take the 4")
    assert call.view(ANN).rows[0].text == "Rating 8"
    assert call.view(GM).rows[0].text == "Success at rating 8, against Difficulty 7"
    call.tap(GM, "Release the success")
    assert (call.roll().verdict, call.over) == ("Success at rating 8", True)
    assert "7" not in repr([call.public_lines(), call.view(ANN)])


def test_the_gm_may_release_the_number_too():
    call = operation()
    call.tap(ANN, "Take the 4")
    call.tap(GM, "Release it with the number")
    assert call.roll().against == "Difficulty 7"


def test_a_boost_shows_its_cost_and_risk_first_and_its_odds_only_when_told():
    told = challenge(ann(strains=RIBS), skill="Biology", difficulty=8)
    hidden = challenge(ann(strains=RIBS), skill="Biology", difficulty=8, hidden_difficulty=True)
    assert told.offers(ANN)[2].hint == "4 Willpower · Blunder risk 3% · succeeds 75%"
    assert hidden.offers(ANN)[2].hint == "4 Willpower · Blunder risk 3%"


def test_settled_in_advance_and_told_it_takes_the_gm_nothing_but_the_start():
    call = challenge(skill="biology", weak_match=2, difficulty=4)
    call.tap(ANN, "Stand at 4")
    assert (call.roll().outcome, call.over) == ("success", True)


def test_the_gm_may_agree_to_any_skill_in_advance():
    call = challenge(any_skill=True, difficulty=4)
    call.tap(ANN, "No Skill")
    assert call.labels(ANN)[0] == "Stand at 0"


def test_an_ordinary_challenge_waits_for_the_players_boost_however_it_was_settled():
    call = challenge(skill="Biology", difficulty=1, hidden_difficulty=True)
    assert "Boost with 1 die" in call.labels(ANN)
    with pytest.raises(NotNow, match="yet to stand or Boost"):
        call.play(GM, "release", character="ann")


def test_the_gm_agrees_at_a_weak_match_or_asks_for_another_skill():
    call = challenge(difficulty=4)
    call.tap(ANN, "Neurosurgery 3")
    with pytest.raises(NotNow, match="waiting for the GM"):
        call.play(ANN, "stand", character="ann")
    call.tap(GM, "Ask for another Skill")
    call.tap(ANN, "Biology 6")
    call.tap(GM, "Weak match −2")
    assert call.lines[-1] == Said("ann", "Biology 6", "weak match", "−2", "rating 4", to="readers")
    with pytest.raises(NotNow):
        call.play(ANN, "propose", character="ann", skill="Neurosurgery")


def test_a_specialisation_may_be_required_on_seeing_the_proposal():
    call = challenge(difficulty=4)
    call.tap(ANN, "Biology 6")
    call.tap(GM, "Other terms", specialisation=True)
    with pytest.raises(BadInput, match="second Skill"):
        call.play(ANN, "specialise", character="ann", specialist="biology")
    call.tap(ANN, "None")
    call.tap(GM, "Agree")
    assert call.labels(ANN)[0] == "Stand at 0"


def test_the_gm_may_grant_a_breakthrough_until_the_player_commits():
    call = challenge(ann(skills={"Biology": 12}), skill="Biology", difficulty=11)
    assert call.labels(ANN)[0] == "Stand at 10"
    call.tap(GM, "Change the terms", breakthrough=True)
    call.tap(ANN, "Stand at 12")
    assert call.roll().outcome == "success"


def test_raising_a_skill_after_proposing_it_changes_nothing():
    call = challenge(difficulty=9)
    call.tap(ANN, "Biology 6")
    call.cast["ann"] = ann(skills={"Biology": 10})
    call.tap(GM, "Agree")
    assert call.labels(ANN)[0] == "Stand at 6"


def test_a_changed_boost_table_does_not_rewrite_dice_already_rolled():
    call = operation()
    call.house = HOUSE.but(boost_table=BoostTable(four=BoostEffect()))
    call.tap(ANN, "Take the 4")
    assert call.roll().rating == 8


def test_impaired_with_3_willpower_two_dice_are_refused_and_she_still_has_3():
    call = challenge(ann(strains=RIBS, willpower=3), skill="Biology")
    assert "Boost with 2 dice" not in call.labels(ANN)
    with pytest.raises(NotNow, match="4 Willpower"):
        call.play(ANN, "boost", character="ann", dice=2)
    assert call.sheet().willpower == 3


def test_a_rolled_boost_must_be_used_once_and_with_a_die_that_was_rolled():
    call = operation()
    for action, fields in ("stand", {}), ("boost", {"dice": 1}):
        with pytest.raises(NotNow, match="yet to choose a die"):
            call.play(ANN, action, character="ann", **fields)
    with pytest.raises(BadInput, match="No 6 was rolled: the dice show 1 and 4"):
        call.play(ANN, "choose", character="ann", face=6)
    call.tap(ANN, "Take the 4")
    with pytest.raises(NotNow, match="final"):
        call.play(ANN, "choose", character="ann", face=1)


def test_a_player_may_choose_the_blunder_and_its_roll_is_free():
    call = operation(difficulty=1)
    call.tap(ANN, "Take the 1", "3")
    call.tap(GM, "Release the blunder")
    assert (call.roll().outcome, call.roll().faces) == ("blunder", (1, 4, 3))
    assert call.sheet().willpower == 2


def test_real_dice_that_are_all_alike_leave_nothing_to_choose():
    call = challenge(skill="Biology", difficulty=9)
    call.tap(ANN, "More or real dice", dice=2, faces=[6, 6])
    assert (call.roll().verdict, call.over) == ("Success at rating 9, with a Flourish", True)


@pytest.mark.parametrize("opening", [{}, {"difficulty": 5, "up_to": 7}])
def test_the_gm_calls_a_blank_or_a_rating_inside_the_range(opening):
    call = challenge(skill="Biology", **opening)
    call.tap(ANN, "Stand at 6")
    with pytest.raises(BadInput, match="your call"):
        call.play(GM, "release", character="ann")
    call.tap(GM, "Call it a failure")
    assert call.roll().outcome == "failure"


def test_a_range_must_rise_from_a_difficulty():
    for opening in {"up_to": 5}, {"difficulty": 6, "up_to": 5}:
        with pytest.raises(BadInput, match="range"):
            challenge(**opening)


def test_overruling_a_hidden_difficulty_is_logged_for_the_gm_alone():
    call = operation()
    call.tap(ANN, "Take the 4")
    call.tap(GM, "Overrule: a failure")
    assert call.roll().outcome == "failure"
    assert call.lines[-1].text == "The GM overrules Ann's success."
    assert call.lines[-1].gm_only


def test_several_characters_each_have_their_own_result_and_go_out_together():
    cast = ann(), someone("Bob"), someone("Cat", {"Lore": 4})
    call = challenge(*cast, skill="Biology", difficulty=5, hidden_difficulty=True)
    assert [row.text for row in call.view(GM).rows][1:] == [
        "At 2, and may Boost",
        "Picking a Skill",
    ]
    with pytest.raises(NotAllowed, match="Bob is not yours"):
        call.play(ANN, "stand", character="bob")
    call.tap(BOB, "Stand at 2")
    call.tap(ANN, "Stand at 6")
    call.tap(GM, "Release all")
    assert (call.roll().outcome, call.roll("bob").outcome) == ("success", "failure")
    assert call.waiting == ["cat"]


def test_a_skill_that_nobody_has_is_a_typo():
    with pytest.raises(BadInput, match="Did you mean “Biology”"):
        challenge(skill="Biolgy")


def test_a_player_asks_for_a_challenge_and_the_gm_answers_with_the_difficulty():
    call = challenge(perms=ANN, aim="Name the fever", skill="Biology")
    assert call.waiting == [None]
    call.tap(GM, "Agree", difficulty=8, hidden_difficulty=True, weak_match=1)
    assert call.view(ANN).facts == ("Difficulty hidden",)
    call.tap(ANN, "Stand at 5")
    call.tap(GM, "Release the failure")
    assert "8" not in repr(call.public_lines())


def test_a_player_who_asks_with_no_skill_picks_one_before_the_gm_answers():
    call = challenge(perms=ANN)
    assert call.view(ANN).rows[0].text == "Which Skill applies?"
    call.tap(ANN, "Biology 6")
    call.tap(GM, "Agree", difficulty=5)
    assert call.labels(ANN)[0] == "Stand at 6"


def test_a_request_that_is_agreed_before_its_skill_is_picked_has_none():
    call = challenge(perms=ANN)
    call.play(GM, "agree", character="ann", difficulty=5)
    assert call.labels(ANN)[0] == "Stand at 0"


def test_a_player_may_take_a_request_back_until_it_is_answered():
    unanswered, answered = challenge(perms=ANN), challenge(perms=ANN, skill="Biology")
    unanswered.tap(ANN, "Never mind")
    assert unanswered.over
    answered.tap(GM, "Agree", difficulty=9)
    with pytest.raises(NotAllowed):
        answered.play(ANN, "excuse", character="ann")


@pytest.mark.parametrize(
    "opening", [{"difficulty": 0}, {"breakthrough": True}, {"any_skill": True}, {"secret": True}]
)
def test_a_player_who_asks_sets_no_terms(opening):
    with pytest.raises(NotAllowed, match="Only the GM sets"):
        challenge(perms=ANN, **opening)


def test_a_player_asks_only_for_their_own_character():
    with pytest.raises(NotAllowed, match="your own"):
        challenge(perms=BOB)


def test_a_secret_challenge_is_compared_at_once_and_players_learn_nothing():
    call = challenge(
        ann(), someone("Bob", {"Lore": 9}), aim="Notice", skill="biology", difficulty=5, secret=True
    )
    assert (call.roll().outcome, call.roll("bob").rating, call.over) == ("success", 0, True)
    assert call.public_lines() == []
    assert (call.view(ANN).rows, call.view(ANN).facts) == ((), ())
    assert "Notice" not in repr(call.view(ANN))


def test_a_closed_npcs_skills_are_not_shown_to_players():
    call = challenge(someone("Duke", {"Intrigue": 9}, npc=True), skill="Intrigue", difficulty=5)
    call.tap(GM, "Stand at 9")
    assert call.view(ANN).rows[0].text == "Success"
    assert "9" not in repr(call.view(ANN))
    assert all(line.vague == "" for line in call.lines if "Intrigue" in line.text)


@pytest.mark.parametrize("seed", range(40))
def test_until_a_release_nothing_that_players_get_depends_on_a_hidden_difficulty(seed):
    difficulties = {"difficulty": 1}, {"difficulty": 99}, {"difficulty": 5, "up_to": 9}, {}
    first, *others = [
        told_to_players(seed, hidden_difficulty=True, specialisation=seed % 2 == 0, **difficulty)
        for difficulty in difficulties
    ]
    assert others == [first] * len(others)


def told_to_players(seed, **opening):
    """Random taps, some of them stale, until both characters have committed."""
    chance, dice = random.Random(seed), SeededDice(seed)
    call, told, stale = challenge(ann(), someone("Bob"), **opening), [], []
    while any(attempt.step != "committed" for attempt in call.state.parts):
        stale += [
            (perms, offer)
            for perms in (ANN, BOB, GM)
            for offer in call.offers(perms)
            if offer.action not in ("release", "cancel", "excuse") and not offer.asks
        ]
        perms, offer = chance.choice(stale[-25:])
        try:
            call.play(perms, offer.action, dice, **offer.fields)
        except Refusal as refusal:
            told.append(refusal.message)
        told += [call.view(ANN), call.view(SPECTATOR)]
    return told, call.public_lines()


def test_calling_it_off_says_whose_result_it_drops():
    call = challenge(ann(), someone("Bob"), skill="Biology", difficulty=7, hidden_difficulty=True)
    call.tap(ANN, "Stand at 6")
    assert call.view(GM).offers[-1].hint == "Ann stood, and will get no result."


def test_against_a_range_a_boost_tells_the_chance_of_landing_in_it():
    _, one, *_, more = challenge(skill="Biology", difficulty=7, up_to=10).offers(ANN)
    assert one.hint.endswith("17% · 83% to land in the range, where the GM calls it")
    assert more.preview.buys[0].words == "97% to land in the range, where the GM calls it"
    one = challenge(skill="Biology", difficulty=7, up_to=9).offers(ANN)[1]
    assert one.hint.endswith("succeeds 17% · 67% to land in the range, where the GM calls it")


def test_a_hidden_range_is_offered_as_a_hidden_number_is():
    hidden = {"skill": "Biology", "difficulty": 5, "hidden_difficulty": True}
    assert challenge(**hidden, up_to=9).view(ANN) == challenge(**hidden).view(ANN)


def sum_on(call):
    return [term.in_words(term.dice) for term in call.view(ANN).rows[0].rating_terms]


def test_a_breakthrough_is_on_the_card_from_when_it_is_granted():
    call = challenge(skill="Biology", difficulty=7)
    call.tap(GM, "Change the terms", breakthrough=True)
    assert call.view(ANN).facts == ("Difficulty 7", "Breakthrough")
    assert sum_on(call) == ["Biology 6", "Breakthrough (no cap)"]


def test_a_skill_without_its_specialisation_is_said_to_count_as_0():
    call = challenge(skill="Biology", specialisation=True)
    call.tap(ANN, "None")
    call.tap(GM, "Agree")
    assert sum_on(call) == ["Biology (counts as 0 without a specialisation)"]


@pytest.mark.parametrize(
    ("typed", "server", "whose"),
    [([1], "3", "the server's"), ([1, 3], "", "a"), (None, "1 3", "a")],
)
def test_a_blunder_says_when_only_its_roll_was_the_servers(typed, server, whose):
    call = challenge(skill="Biology", difficulty=7)
    call.play(ANN, "boost", server, character="ann", dice=1, faces=typed)
    assert call.roll().verdict == f"Blunder, with {whose} Blunder roll of 3 (1 is worst)"
