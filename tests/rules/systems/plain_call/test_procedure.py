import pytest

from rules.procedures.calls import MadeRoll
from rules.sheets.sheet import CastMember
from rules.systems.plain_call import RollCall, call_of
from rules.systems.registry import systems
from rules.systems.storyteller.system import SYSTEM
from rules.values.refusals import BadInput, NotAllowed, NotFound, NotNow
from rules.visibility import Permissions
from tests.rules.dice.scripted import SeededDice
from tests.rules.procedures.calls import ANN, BOB, GM, SPECTATOR, Run
from tests.rules.wording import Refused, Said, foreseen, refusal, summed

CALL = call_of(SYSTEM)


def someone(name, abilities=None, **flags):
    sheet = SYSTEM.sheet(attributes={"wits": 2}, abilities=abilities or {"Alertness": 1})
    return CastMember(name.lower(), name, sheet, **flags)


def asked(*others, perms=GM, traits=("wits", "alertness"), **opening):
    cast = [someone("Ann"), *others]
    return Run(CALL, SYSTEM.house_rules(), cast, perms, traits=traits, **opening)


def spend_luck(call, line):
    _, roll = SYSTEM.amend("luck", call.sheet(line.about), line.roll)
    return call.keep(CALL.roll_changed(call.game, MadeRoll(line.roll_key, line.about, roll)))


def test_each_player_answers_in_their_own_time():
    call = asked(someone("Bob"), difficulty=8)
    assert call.lines[0].text == "A roll for Ann and Bob: Wits + Alertness"
    assert call.waiting == ["ann", "bob"]
    call.tap(BOB, "Roll", "8 9 2")
    assert (call.roll("bob").successes, call.waiting) == (2, ["ann"])
    call.tap(ANN, "Roll", "7 7 7")
    assert (call.roll().outcome, call.over) == ("failure", True)


def test_a_player_adds_willpower_and_real_dice_of_their_own():
    call = asked()
    call.tap(ANN, "Roll", willpower=True, faces=[6, 2, 3])
    assert (call.roll().successes, call.roll().typed) == (2, True)
    assert call.sheet().willpower.temporary == 0


def test_neither_side_can_make_the_others_choices():
    with pytest.raises(BadInput, match="no field “willpower”"):
        asked(willpower=True)
    with pytest.raises(BadInput, match="no field “difficulty”"):
        asked().play(ANN, "roll", character="ann", difficulty=2)


def test_a_player_picks_the_traits_that_the_gm_left_open():
    call = asked(traits=(), label="Keep watch")
    call.tap(ANN, "Roll", "6 6", traits=["wits"])
    assert (call.roll().label, call.roll().dice) == ("Keep watch", 2)


def test_a_sheet_that_lacks_a_trait_rolls_without_it_but_one_that_all_lack_is_a_typo():
    call = asked(someone("Bob", {"Sailing": 3}), traits=("Wits", "Sailing"))
    call.tap(GM, "Roll for the rest", SeededDice(1))
    assert (call.roll().dice, call.roll("bob").dice) == (2, 5)
    with pytest.raises(BadInput, match="Did you mean “Alertness”"):
        asked(traits=("Alertnes",))


def test_only_the_gm_asks_and_a_player_rolls_once_for_their_own_character():
    with pytest.raises(NotAllowed):
        asked(perms=ANN)
    call = asked(someone("Bob"), hidden_difficulty=True)
    with pytest.raises(NotAllowed, match="Bob is not yours"):
        call.play(ANN, "roll", character="bob")
    call.tap(ANN, "Roll", "1 2 3")
    with pytest.raises(NotNow, match="already rolled"):
        call.play(ANN, "roll", character="ann")


def test_a_hidden_difficulty_changes_nothing_in_a_players_view_until_it_is_released():
    easy, hard = (asked(difficulty=number, hidden_difficulty=True) for number in (3, 9))
    assert easy.view(ANN) == hard.view(ANN)
    assert easy.offers(ANN)[0].preview.chances == ()
    assert easy.offers(GM)[0].preview.success > hard.offers(GM)[0].preview.success
    for call in easy, hard:
        call.tap(ANN, "Roll", "5 6 7")
    assert easy.view(ANN) == hard.view(ANN)
    assert (easy.lines[-1].hidden_difficulty, easy.waiting) == (True, [None])
    assert easy.tap(GM, "Release the results").revealed == (easy.lines[-2].roll_key,)
    assert (easy.view(ANN).rows[0].text, easy.over) == ("3 successes", True)


def test_an_early_release_leaves_the_difficulty_hidden_for_the_rest():
    call = asked(someone("Bob"), hidden_difficulty=True)
    call.tap(ANN, "Roll", "5 6 7")
    call.tap(GM, "Release the results")
    call.tap(BOB, "Roll", "5 6 7")
    assert (call.lines[-1].hidden_difficulty, call.over) == (True, False)


@pytest.mark.parametrize("hidden", [False, True])
def test_luck_still_works_on_a_called_roll(hidden):
    call = asked(hidden_difficulty=hidden)
    call.tap(ANN, "Roll", "1 8 3")
    key = call.lines[-1].roll_key
    (line,) = spend_luck(call, call.lines[-1]).lines
    assert (line.roll_key, line.roll.successes, line.hidden_difficulty) == (key, 1, hidden)


def test_the_gm_excuses_one_or_calls_it_off_and_finished_rolls_stand():
    call = asked(someone("Bob"), someone("Cat"))
    call.tap(ANN, "Roll", "5 6 7")
    with pytest.raises(NotAllowed, match="Only the GM"):
        call.play(BOB, "excuse", character="bob")
    call.play(GM, "excuse", character="bob")
    assert call.waiting == ["cat"]
    call.tap(GM, "Call it off")
    assert [row.text for row in call.view(BOB).rows] == ["2 successes", "Called off", "Called off"]
    assert call.over
    with pytest.raises(NotNow, match="settled"):
        call.play(GM, "roll", character="cat")


def test_nobody_waits_for_a_deleted_character():
    call = asked(someone("Bob"))
    call.tap(ANN, "Roll", "5 6 7")
    call.delete("bob")
    assert call.over


@pytest.mark.parametrize("perms", [ANN, SPECTATOR])
def test_a_hidden_character_changes_nothing_that_a_player_gets(perms):
    with_spy, without = asked(someone("Spy", npc=True, hidden=True)), asked()
    assert with_spy.view(perms) == without.view(perms)
    for call in with_spy, without:
        with pytest.raises(NotFound, match="No such character was asked"):
            call.play(perms, "roll", character="spy")
        call.tap(ANN, "Roll", "5 6 7")
    assert with_spy.view(perms) == without.view(perms)
    with_spy.tap(GM, "Call it off")
    assert with_spy.public_lines() == without.public_lines()


@pytest.mark.parametrize("system", systems().values(), ids=systems())
def test_the_plain_call_works_for_any_system(system):
    foe = next(iter(system.starters.values())).to_sheet()
    trait = max(system.traits(foe), key=system.traits(foe).get)
    cast = [CastMember("ann", "Ann", foe)]
    call = Run(RollCall(system), system.house_rules(), cast, traits=[trait])
    call.tap(Permissions(plays=frozenset({"ann"})), "Roll", SeededDice(1))
    assert call.over
    assert trait in [term.label for term in (*call.roll().pool, *call.roll().rating_terms)]


def test_a_hidden_call_is_told_on_one_card_from_its_terms_to_its_release():
    call = asked(someone("Bob"), label="Listen", difficulty=8, modifier=-1, hidden_difficulty=True)
    assert [call.view(perms).facts for perms in (GM, ANN)] == [
        ("Wits + Alertness", "Extra dice: −1", "Difficulty: 8, hidden"),
        ("Wits + Alertness", "Extra dice: −1", "Difficulty: hidden"),
    ]
    (offer,) = call.offers(ANN)
    assert (offer.asks, offer.main) == (("faces", "using", "willpower", "luck", "traits"), True)
    assert {"Strength 1"} == {"Strength 1", "Wits 2", "Melee 0"} & {
        each.label for each in offer.options["traits"]
    }
    assert foreseen(call.offers(ANN)[0].preview) == [
        "Listen: Wits 2 + Alertness 1 − Extra dice 1",
        "Roll 2 dice",
    ]
    assert refusal(call.play, GM, "release_rolls") == Refused(NotNow, "", "be released")
    call.tap(GM, "Roll for the rest", "8 2  2 2")
    assert refusal(call.play, GM, "roll_for_the_rest") == Refused(NotNow, "", "rolled")
    assert call.tap(GM, "Release the results").revealed == tuple(
        line.roll_key for line in call.lines if line.roll
    )
    assert call.lines == [
        Said("ann bob", "Ann", "Bob", "Listen"),
        Said(
            "ann",
            "Ann",
            "Listen",
            hidden=True,
            roll={
                "pool": "Wits 2 + Alertness 1 + Extra dice -1",
                "against": "difficulty 8",
                "successes": 1,
            },
        ),
        Said(
            "bob",
            "Bob",
            "Listen",
            hidden=True,
            roll={
                "pool": "Wits 2 + Alertness 1 + Extra dice -1",
                "against": "difficulty 8",
                "outcome": "failure",
            },
        ),
        Said("", "releases"),
    ]
    assert {line.card for line in call.lines} == {call.state.card}


def test_releasing_one_roll_from_the_log_leaves_the_other_waiting():
    call = asked(someone("Bob"), hidden_difficulty=True)
    call.tap(GM, "Roll for the rest", "8 2 2  2 2 2")
    call.keep(CALL.roll_released(call.game, call.lines[1].roll_key))
    assert [row.text for row in call.view(ANN).rows] == [
        "1 success",
        "Rolled, and waiting for the GM",
    ]
    assert CALL.members(call.state) == ("ann", "bob")


def test_luck_on_an_answer_changes_the_row():
    call = asked(someone("Bob"))
    spend_luck(call, call.tap(ANN, "Roll", "8 1 2").lines[0])
    assert call.view(BOB).rows[0].text == "1 success"


def test_a_call_that_names_no_trait_warns_until_the_player_picks_one():
    assert foreseen(asked(traits=(), label="Anything").offers(ANN)[0].preview) == [
        "Anything: ",
        "Pick a trait, or give a number of dice.",
        "Roll",
    ]


def test_the_gms_offers_follow_who_has_yet_to_roll():
    call = asked(someone("Bob"), hidden_difficulty=True)
    seen = []
    for perms in (ANN, BOB):
        seen.append([(each.label, each.main) for each in call.offers(GM)])
        call.tap(perms, "Roll", "8 2 2")
    assert [*seen, [(each.label, each.main) for each in call.offers(GM)]] == [
        [
            ("Roll for Ann", False),
            ("Leave Ann out", False),
            ("Roll for Bob", False),
            ("Leave Bob out", False),
            ("Roll for the rest", False),
            ("Call it off", False),
        ],
        [
            ("Roll for Bob", False),
            ("Leave Bob out", False),
            ("Release the results", False),
            ("Call it off", False),
        ],
        [("Release the results", True), ("Call it off", False)],
    ]
    assert list(call.tap(GM, "Call it off").lines) == [Said("", "calls")]


def test_calling_off_releases_only_the_hidden_results_that_were_paid_for():
    call = asked(someone("Bob"), hidden_difficulty=True)
    call.tap(ANN, "Roll", "8 2 2", willpower=True)
    paid = call.lines[-1].roll_key
    call.tap(BOB, "Roll", "8 2 2")
    assert call.tap(GM, "Call it off").revealed == (paid,)
    assert [row.text for row in call.view(ANN).rows] == ["2 successes", "Called off"]


def test_a_trait_that_a_sheet_lacks_shows_at_0_in_the_sum():
    call = asked(someone("Bob", {"Juggling": 2}), traits=("wits", "juggling"))
    assert call.offers(ANN)[0].preview.sum_in_words == "Wits 2 + Juggling 0"
    call.tap(ANN, "Roll", "8 2")
    assert summed(call.roll().pool) == "Wits 2 + Juggling 0"
