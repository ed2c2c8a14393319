import pytest

from rules.values.refusals import BadInput
from tests.rules.procedures.calls import ANN, GM, SPECTATOR
from tests.rules.systems.plain_call.cast import called, contest, rolls, tally

NPC, HIDDEN = {"npc": True}, {"npc": True, "hidden": True}


@pytest.mark.parametrize(
    ("system", "terms", "ann", "bob", "margin", "outcome", "told"),
    [
        ("storyteller", {}, "6 7 8", "9 2", 2, "success", "Ann wins by 2."),
        ("storyteller", {}, "6 2 2", "9 2", 0, "failure", "Bob wins the tie."),
        ("storyteller", {}, "1 1 2", "9 9", -2, "failure", "Bob wins by 2."),
        ("storyteller", {}, "6 2 2", "1 1", 1, "success", "Ann wins by 1."),
        ("storyteller", {"house": {"contest_ties": "actor"}}, "6 2 2", "9 2", 0, "success", ""),
        ("storyteller", {"house": {"contest_ties": "actor"}}, "2 2 2", "2 2", 0, "failure", ""),
        ("unknown", {"needed": 5}, "8 9 2", "8 2", 1, "success", ""),
        ("unknown", {"needed": 0}, "8 2 2", "8 2", 0, "failure", ""),
        ("unknown", {"house": {"opposed_ties": "attacker"}}, "8 2 2", "8 2", 0, "success", ""),
        ("unknown", {"defending": True}, "2 2 2", "2 2", 0, "success", ""),
    ],
)
def test_the_margin_decides_it(system, terms, ann, bob, margin, outcome, told):
    call = contest(system, **terms)
    rolls(call, ann=ann)
    assert (tally(call)["outcome"], call.over) == (None, False)
    rolls(call, bob=bob)
    chance = float(outcome == "success")
    assert tally(call, SPECTATOR) == {"successes": margin, "outcome": outcome, "chance": chance}
    assert call.over
    assert told in call.lines[-1].text
    assert len({line.card for line in call.lines}) == 1


def test_the_resister_shares_the_difficulty_and_not_the_modifier():
    call = contest(difficulty=8, modifier=2)
    rolls(call, ann="2 2 2 7 8", bob="7 8")
    assert (call.roll("bob").against, call.roll("bob").successes) == ("difficulty 8", 1)


def test_a_closed_npcs_pool_keeps_the_chance_from_players_until_it_has_rolled():
    few, many = (contest(bob=dice, flags={"bob": NPC}) for dice in (2, 9))
    assert few.view(ANN) == many.view(ANN)
    assert tally(few, ANN) == {"successes": 0, "outcome": None}
    rolls(few, bob="2 2")
    assert tally(few, ANN)["chance"] == few.offers(ANN)[0].preview.success


@pytest.mark.parametrize(
    ("system", "terms"), [("storyteller", {}), ("unknown", {"open_ended": True})]
)
def test_against_a_hidden_resister_players_see_a_roll_like_any_other(system, terms):
    with_spy, alone = contest(system, flags={"bob": HIDDEN}), called(system, **terms)
    assert with_spy.view(ANN) == alone.view(ANN)
    for call in with_spy, alone:
        rolls(call, ann="8 9 2")
    rolls(with_spy, bob="8 2")
    assert (with_spy.view(ANN), with_spy.public_lines()) == (alone.view(ANN), alone.public_lines())
    assert with_spy.lines[-1].text == "Ann wins by 1."


def test_whoever_resists_a_hidden_actor_learns_nothing_of_its_pool():
    against = {"character": "ann", "traits": ["Wits"]}
    terms = {"traits": ["Dexterity"], "modifier": 2, "against": against}
    with_spy, alone = called(others={"bob": 2}, flags={"bob": HIDDEN}, **terms), called()
    assert (with_spy.view(ANN), with_spy.public_lines()) == (alone.view(ANN), alone.public_lines())


def test_a_hidden_difficulty_hides_the_margin_until_it_is_released():
    easy, hard = (contest(difficulty=number, hidden_difficulty=True) for number in (3, 9))
    for call in easy, hard:
        rolls(call, ann="5 6 7", bob="9 2")
    assert (easy.view(ANN), tally(easy, ANN)) == (hard.view(ANN), {})
    assert not any("wins" in line.text for line in easy.lines)
    assert easy.tap(GM, "Release the results").lines[-1].text == "Ann wins by 2."


def test_an_npc_can_roll_unasked_but_only_after_the_actor():
    call = contest(flags={"bob": NPC}, roll_for_npcs=True)
    assert call.waiting == ["ann"]
    call.tap(ANN, "Roll", "6 7 2  9 2")
    assert (tally(call, ANN)["successes"], call.over) == (1, True)


@pytest.mark.parametrize("leave", ["excuse", "delete"])
def test_without_its_resister_it_has_no_outcome(leave):
    call = contest()
    call.delete("bob") if leave == "delete" else call.play(GM, "excuse", character="bob")
    rolls(call, ann="6 7 8")
    assert call.over
    assert not {"outcome", "chance"} & {k for k, v in (tally(call) or {}).items() if v is not None}


@pytest.mark.parametrize(
    ("system", "terms", "reason"),
    [
        ("storyteller", {"goal": 3}, "no goal"),
        ("storyteller", {"tries": 3}, "Give the goal"),
        ("unknown", {"opposing_dice": 2}, "Opposed by dice"),
        ("unknown", {"opposing_successes": 0}, "Opposed by successes"),
    ],
)
def test_terms_that_do_not_go_together_are_refused(system, terms, reason):
    with pytest.raises(BadInput, match=reason):
        contest(system, **terms)
