"""What a Challenge logs at each step, and what it asks of each viewer."""

from dataclasses import replace

import pytest

from rules.systems.challenges.challenge.moves import Boost
from rules.systems.challenges.challenge.procedure import CHALLENGE
from rules.systems.challenges.house import ChallengesHouseRules
from rules.values.refusals import BadInput, NotAllowed, NotFound, NotNow
from tests.rules.procedures.calls import ANN, BOB, GM, SPECTATOR
from tests.rules.systems.challenges.cast import RIBS, ann, challenge, someone
from tests.rules.wording import Refused, Said, foreseen, holds, moves, refusal

CONDITIONS = {"tired": {"name": "Tired", "dice": -1}}


def texts(call):
    return [call.view(perms).rows[0].text for perms in (ANN, GM)]


def test_every_step_is_on_one_card_and_reads_as_a_question_only_to_its_player():
    call = challenge(ann(conditions=CONDITIONS), aim="Cut", difficulty=7, specialisation=True)
    steps = [texts(call)]
    for perms, label, dice in (
        (ANN, "Biology 6", ""),
        (ANN, "Neurosurgery 3", ""),
        (GM, "Agree", ""),
        (ANN, "Boost with 2 dice", "1 6"),
        (ANN, "Take the 6", ""),
    ):
        call.tap(perms, label, dice)
        steps.append(texts(call))
    assert steps == [
        ["Which Skill applies?", "Picking a Skill"],
        ["Biology 6, and which specialisation?", "Biology 6, picking a specialisation"],
        ["Proposes Biology 6 and Neurosurgery 3", "Proposes Biology 6 and Neurosurgery 3"],
        ["Stand or Boost?", "At 5, and may Boost"],
        ["Which die?", "Choosing a die"],
        [
            "Success at rating 8, with a Flourish, against Difficulty 7",
            "Success at rating 8, with a Flourish, against Difficulty 7",
        ],
    ]
    assert call.lines == [
        Said("ann", "Ann", "Cut"),
        Said("", "Difficulty 7"),
        Said("ann", "Ann", "starts", "Biology 6", to="readers"),
        Said("ann", "Ann", "proposes", "Biology 6", "Neurosurgery 3", to="readers"),
        Said("ann", "agrees", "Ann", "Biology 6", "Neurosurgery 3", "rating 5", to="readers"),
        Said(
            "ann",
            "Ann",
            "Boosts",
            roll={
                "pool": "Boost 2",
                "against": "Difficulty 7",
                "spent": ("2 Willpower",),
                "outcome": "pending",
            },
        ),
        Said(
            "ann",
            "Ann",
            "6",
            roll={
                "pool": "Boost 2",
                "against": "Difficulty 7",
                "spent": ("2 Willpower",),
                "rating": 8,
                "outcome": "success",
            },
        ),
        Said("ann", "Flourish", tone="good"),
    ]
    assert {line.card for line in call.lines} == {call.state.card}
    boosted, chosen = (line for line in call.lines if line.roll)
    assert boosted.roll_key == chosen.roll_key != ""
    assert (chosen.roll.sides, chosen.roll.tone, chosen.roll.rule) == (6, "good", "flourish")
    (row,) = call.view(SPECTATOR).rows
    assert (row.done, row.tone, call.view(ANN).over) == (True, "good", True)
    assert [(term.label, term.dice, term.rule) for term in row.rating_terms] == [
        ("Biology", 6, ""),
        ("Tired", -1, "conditions"),
        ("Boost bonus", 3, "boost-table"),
    ]


def test_each_step_brings_the_rule_that_matters_and_its_offers():
    call = challenge(ann(strains=RIBS, willpower=4), difficulty=8, specialisation=True)
    assert holds(call.view(ANN).rows[0].note, "broad Skill", "specialisation", "higher")
    call.tap(ANN, "Biology 6")
    assert moves(call.offers(ANN)) == [
        "specialise(character=ann, specialist=Neurosurgery)",
        "specialise(character=ann) 3 0",
    ]
    call.tap(ANN, "Neurosurgery 3")
    assert moves(call.offers(GM)) == [
        "agree(character=ann) main",
        "agree(character=ann, weak_match=1)",
        "agree(character=ann, weak_match=2)",
        "agree(character=ann, weak_match=3)",
        "decline(character=ann)",
        (
            "agree(character=ann, weak_match=0, specialisation=True, breakthrough=False, "
            "weak_match?, specialisation?, breakthrough?)"
        ),
        "excuse(character=ann)",
        "cancel()",
    ]
    call.tap(GM, "Agree")
    assert holds(
        call.view(ANN).rows[0].note,
        "4 Willpower",
        "costs 2",
        "Impaired",
        "1: Blunder",
        "6: +3",
    )
    assert moves(call.offers(ANN)) == [
        "stand(character=ann)",
        "boost(character=ann, dice=1) 2 17% 50%",
        "boost(character=ann, dice=2) 4 3% 75%",
        "boost(character=ann, dice=1, dice?, faces?) 50%",
    ]
    assert call.offers(ANN)[0].hint == "Fails"
    call.tap(ANN, "Boost with 2 dice", "1 4")
    best, worst = call.offers(ANN)
    assert holds(best.hint, "success")
    assert holds(worst.hint, "Blunder")
    assert holds(call.view(ANN).rows[0].note, "must be taken")
    assert moves(call.offers(ANN)) == [
        "choose(character=ann, face=4) main 2 8",
        "choose(character=ann, face=1)",
    ]
    assert not any(offer.main for offer in call.offers(GM))


def test_the_gm_is_asked_for_an_npc_and_players_see_only_how_it_ends():
    call = challenge(someone("Guard", npc=True), difficulty=2, skill="Biology")
    assert [offer.label for offer in call.offers(GM) if offer.main] == ["Stand at 2"]
    assert texts(call) == ["Under way", "Stand or Boost?"]
    call.tap(GM, "Stand at 2")
    (row,) = call.view(ANN).rows
    assert (row.text, row.tone, row.rating_terms) == ("Success", "good", ())


@pytest.mark.parametrize(
    ("opening", "lines", "facts"),
    [
        ({}, [Said("ann", "Ann"), Said("", "calls")], ("The GM calls it",)),
        (
            {"difficulty": 3, "up_to": 5},
            [Said("ann", "Ann"), Said("", "Difficulty 3 to 5")],
            ("Difficulty 3 to 5",),
        ),
        (
            {"difficulty": 3, "up_to": 3, "hidden_difficulty": True},
            [Said("ann", "Ann"), Said("", "hidden"), Said("", "Difficulty 3", to="gm")],
            ("Difficulty 3, hidden",),
        ),
        (
            {"skill": "Biology", "specialist": "Neurosurgery", "breakthrough": True},
            [
                Said("ann", "Ann"),
                Said("", "calls"),
                Said(
                    "ann",
                    "Ann",
                    "uses",
                    "Biology 6",
                    "Neurosurgery 3",
                    "Breakthrough",
                    "rating 6",
                    to="readers",
                ),
            ],
            ("The GM calls it", "Specialisation required", "Breakthrough"),
        ),
        (
            {"skill": "Biology", "specialist": "Neurosurgery", "difficulty": 5, "secret": True},
            [
                Said("ann", "secret", "Ann", to="gm"),
                Said(
                    "ann",
                    "Ann",
                    to="gm",
                    roll={"against": "Difficulty 5", "rating": 6, "outcome": "success"},
                ),
            ],
            ("Difficulty 5", "Specialisation required", "Secret"),
        ),
    ],
)
def test_an_opening_states_its_terms(opening, lines, facts):
    call = challenge(**opening)
    assert call.lines == lines
    assert call.view(GM).facts == facts


@pytest.mark.parametrize("hidden_difficulty", [False, True])
def test_a_hidden_characters_challenge_leaves_no_line_for_players(hidden_difficulty):
    spy = someone("Spy", npc=True, hidden=True)
    call = challenge(spy, difficulty=3, hidden_difficulty=hidden_difficulty)
    assert call.waiting == ["spy"]
    assert call.view(ANN).over
    call.tap(GM, "Call it off")
    assert call.public_lines() == []


def test_whoever_lacks_the_named_specialist_skill_is_asked_for_another():
    call = challenge(ann(), someone("Bob"), skill="Biology", specialist="Neurosurgery")
    assert [wait.text for wait in call.view(GM).waiting] == [
        "Ann to stand or Boost",
        "Bob to name a specialisation",
    ]
    assert [row.mine for row in call.view(BOB).rows] == [False, True]
    assert call.lines[:1] == [Said("ann bob", "Ann", "Bob")]


def test_the_gm_changes_the_terms_until_the_player_commits():
    call = challenge(difficulty=3, skill="Biology")
    call.play(GM, "decline", character="ann")
    call.tap(ANN, "Biology 6")
    call.play(GM, "agree", character="ann", specialisation=True)
    call.play(ANN, "propose", character="ann", skill="Neurosurgery", specialist="Biology")
    call.play(GM, "propose", character="ann", skill="Biology")
    call.tap(GM, "Leave them out")
    assert call.lines[3:] == [
        Said("ann", "Ann", "another Skill", to="readers"),
        Said("ann", "Ann", "proposes", "Biology 6", to="readers"),
        Said("ann", "specialisation", "Ann", to="readers"),
        Said("ann", "Ann", "proposes", "Neurosurgery 3", "Biology 6", to="readers"),
        Said("ann", "Ann", "starts", "Biology 6", to="readers"),
        Said("ann", "Ann", "left out"),
    ]
    assert [(row.text, row.done) for row in call.view(ANN).rows] == [("Called off", True)]


def test_a_player_who_asked_may_think_better_of_it():
    call = challenge(perms=ANN, aim="Climb", skill="Biology")
    call.tap(ANN, "Never mind")
    assert call.lines == [
        Said("ann", "Ann", "Climb"),
        Said("ann", "Ann", "proposes", "Biology 6", to="readers"),
        Said("ann", "Ann", "thinks better"),
    ]


def test_one_call_of_the_gms_releases_everyone_who_has_committed():
    call = challenge(ann(), someone("Bob"), skill="Biology")
    call.tap(ANN, "Stand at 6")
    call.tap(BOB, "Stand at 2")
    assert "Release all" not in call.labels(GM)
    assert list(call.play(GM, "release", outcome="failure").lines) == [
        Said("ann", "releases", "Ann", roll={"rating": 6, "outcome": "failure"}),
        Said("bob", "releases", "Bob", roll={"rating": 2, "outcome": "failure"}),
    ]


@pytest.mark.parametrize(
    ("dice", "tell", "secret"), [("2", False, True), ("2", True, False), ("1 2", False, False)]
)
def test_an_overruling_is_secret_only_if_it_would_betray_the_difficulty(dice, tell, secret):
    call = challenge(skill="Biology", difficulty=9, hidden_difficulty=True)
    call.tap(ANN, "Boost with 1 die", dice)
    line = call.play(GM, "release", character="ann", outcome="success", tell=tell).lines[-1]
    assert (line.about, line.card, line.gm_only) == ("ann", call.state.card, secret)


def test_a_real_blunder_roll_is_a_d6_that_marks_the_roll_as_typed():
    call = challenge(skill="Biology", difficulty=9)
    call.tap(ANN, "Boost with 2 dice", "1 2")
    assert refusal(call.play, ANN, "choose", character="ann", face=5) == Refused(
        BadInput, "face", "5", "rolled", "1", "2"
    )
    assert refusal(call.play, ANN, "choose", character="ann", face=1, faces=[7]) == Refused(
        BadInput, "faces", "7"
    )
    call.play(ANN, "choose", character="ann", face=1, faces=[4])
    roll = call.roll()
    assert (roll.faces, roll.rerolled, roll.typed, roll.rule) == ((1, 2, 4), 1, True, "blunder")


def test_a_boost_is_foreseen_and_judged_by_the_campaigns_own_table():
    house = ChallengesHouseRules(boost_table={"two": {"bonus": 4}})
    call = challenge(house=house, aim="Cut", skill="Biology", difficulty=10)
    boost = Boost(character="ann", dice=1)
    assert foreseen(CHALLENGE.preview(call.game, ANN, boost)) == [
        "Cut: Biology 6, Difficulty 10",
        "success 17%, failure 67%, blunder 17%",
        "Another Boost die for 1 Willpower 31%",
        "1 Willpower · Blunder risk 17%",
        "Boost",
    ]
    call.tap(ANN, "Boost with 1 die", "2")
    assert call.roll().verdict == "Success at rating 10"


def test_a_boost_against_a_hidden_difficulty_is_foreseen_without_odds():
    call = challenge(
        ann(willpower=1), aim="Cut", skill="Biology", difficulty=7, hidden_difficulty=True
    )
    assert foreseen(CHALLENGE.preview(call.game, ANN, Boost(character="ann", dice=2))) == [
        "Cut: Biology 6",
        "2 Willpower, with only 1 left · Blunder risk 3%",
        "Boost",
    ]


def test_a_refused_opening_names_its_field():
    assert [
        refusal(challenge, specialist="Biology"),
        refusal(challenge, skill="Biology", specialist="Chess"),
        refusal(challenge, ann(), someone("Bob"), perms=ANN),
        refusal(challenge, perms=ANN, difficulty=1),
        refusal(challenge, *(someone(f"N{number}") for number in range(201))),
    ] == [
        Refused(BadInput, "skill", "specialist"),
        Refused(BadInput, "specialist", "Chess"),
        Refused(NotAllowed, "characters", "your own"),
        Refused(NotAllowed, "difficulty", "Only the GM", "difficulty"),
        Refused(BadInput, "characters", "200 characters"),
    ]


@pytest.mark.parametrize(
    ("perms", "action", "fields", "said"),
    [
        (
            GM,
            "agree",
            {"difficulty": 3},
            Refused(NotNow, "difficulty", "its Difficulty"),
        ),
        (
            GM,
            "agree",
            {"hidden_difficulty": True},
            Refused(NotNow, "difficulty", "its Difficulty"),
        ),
        (GM, "propose", {"skill": "Chess"}, Refused(BadInput, "skill", "Chess")),
        (
            GM,
            "propose",
            {"skill": "Biology", "specialist": "Neurosurgery"},
            Refused(BadInput, "specialist", "specialisation"),
        ),
        (
            GM,
            "release",
            {"character": None},
            Refused(NotNow, "", "your call"),
        ),
        (
            ANN,
            "boost",
            {"dice": 7},
            Refused(NotNow, "dice", "7 Willpower", "7 dice", "6"),
        ),
        (ANN, "stand", {"character": "cy"}, Refused(NotFound, "character", "No such character")),
        (BOB, "stand", {}, Refused(NotAllowed, "character", "Ann", "not yours")),
    ],
)
def test_a_refused_move_names_its_field(perms, action, fields, said):
    call = challenge(ann(), someone("Bob"), skill="Biology")
    assert refusal(call.play, perms, action, **{"character": "ann", **fields}) == said


@pytest.mark.parametrize(
    ("opening", "offers"),
    [
        (
            {"difficulty": 7, "hidden_difficulty": True},
            [
                "release(character=ann) main",
                "release(character=ann, tell=True)",
                "release(character=ann, outcome=success)",
                "cancel()",
            ],
        ),
        (
            {"difficulty": 5, "up_to": 7, "hidden_difficulty": True},
            [
                "release(character=ann, outcome=success, tell?)",
                "release(character=ann, outcome=failure, tell?)",
                "cancel()",
            ],
        ),
        (
            {"hidden_difficulty": True},
            [
                "release(character=ann, outcome=success)",
                "release(character=ann, outcome=failure)",
                "cancel()",
            ],
        ),
    ],
)
def test_the_number_can_be_told_with_the_result_only_where_one_was_hidden(opening, offers):
    call = challenge(skill="Biology", **opening)
    call.tap(ANN, "Stand at 6")
    assert moves(call.offers(GM)) == offers


def test_a_blunder_called_a_failure_stays_a_blunder():
    call = challenge(skill="Biology", difficulty=2, hidden_difficulty=True)
    call.tap(ANN, "Boost with 1 die", "1 2")
    call.play(GM, "release", character="ann", outcome="failure")
    assert call.roll().outcome == "blunder"


def test_dice_that_wait_for_a_choice_have_no_outcome_yet():
    call = challenge(aim="Cut", skill="Biology", difficulty=2)
    call.tap(ANN, "Boost with 2 dice", "1 2")
    assert (call.roll().label, call.roll().outcome, call.view(ANN).headline) == (
        "Cut",
        "pending",
        "Cut",
    )


def test_a_secret_challenge_counts_conditions_and_keeps_its_number_hidden_if_revealed():
    terms = {"skill": "Biology", "difficulty": 6, "hidden_difficulty": True, "secret": True}
    assert list(challenge(ann(conditions=CONDITIONS), **terms).lines[1:]) == [
        Said(
            "ann",
            "Ann",
            to="gm",
            hidden=True,
            roll={"against": "Difficulty 6", "rating": 5, "outcome": "failure"},
        )
    ]


@pytest.mark.parametrize("hidden", [False, True])
def test_the_answer_to_a_request_is_as_public_as_its_character(hidden):
    call = challenge(replace(ann(), hidden=hidden), perms=ANN, skill="Biology")
    line = call.tap(GM, "Agree", difficulty=4).lines[0]
    assert line == Said("", "Difficulty 4", to="gm" if hidden else "all")
