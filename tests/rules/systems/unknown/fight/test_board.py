import random
from dataclasses import replace
from itertools import product
from math import prod

import pytest

from rules.values.model import parse
from rules.values.refusals import BadInput, NotFound
from tests.rules.dice.scripted import SeededDice
from tests.rules.systems.unknown.cast import down
from tests.rules.systems.unknown.fight.cast import BOARD, GM, MOVES, ODO, WREN, Fight, foe, wren
from tests.rules.wording import Said


def test_the_board_shows_both_tracks_and_the_penalties_added_up():
    row = Fight(wren(health=1, sanity=2), foe()).row(ODO, "wren")
    assert [(gauge.label, gauge.value) for gauge in row.gauges] == [("Health", 1), ("Sanity", 2)]
    tags = [tag.label for tag in row.tags]
    assert tags == ["Wounded, Unstable", "−2 physical, −2 mental, −1 social"]


def test_a_closed_foes_ratings_change_nothing_that_a_player_sees():
    weak, strong = foe(minion=True), foe(dexterity=9, constitution=9, skills={"Dodge": 9})
    assert Fight(wren(), weak).view(WREN) == Fight(wren(), strong).view(WREN)
    assert Fight().row(WREN, "hound").offers[0].hint == "5 dice · 83% before any defence"


@pytest.mark.parametrize("ties", ["defender", "attacker"])
def test_the_odds_against_an_open_foe_are_those_of_playing_every_roll(ties):
    cast = (wren(dexterity=2, strength=2, attacks={}), foe(open=True, health=2, minion=True))
    hit = damage = drop = 0
    weights = {8: 0.3, 2: 0.7}
    for faces in product(weights, repeat=5):
        fight, chance = Fight(*cast, opposed_ties=ties), prod(map(weights.get, faces))
        typed = {"faces": faces[:2], "defence_faces": faces[2:3], "damage_faces": faces[3:]}
        fight.strike(GM, "wren", "hound", **typed)
        hit += chance * (Said("hound wren", "hits", tone="gold") in fight.lines)
        damage += chance * (2 - fight.health("hound"))
        drop += chance * fight.status("hound").out
    offer = Fight(*cast, opposed_ties=ties).row(WREN, "hound").offers[0]
    assert offer.preview.success == pytest.approx(hit, abs=1e-9)
    assert offer.hint == (
        f"2 dice · {hit:.0%} to hit · 51% undefended · "
        f"{damage:.1f} damage expected · {drop:.0%} to knock out"
    )


def test_a_defence_shows_its_pool_and_odds_to_its_player_and_the_gm_alone():
    fight = Fight()
    fight.strike(GM, "hound", "wren", "8 2")
    usual = fight.view(WREN).prompts[0].offers[0]
    assert (usual.label, usual.hint) == ("Defend: Dexterity + Dodge", "76% to avoid it")
    assert not fight.view(ODO).prompts
    (hers,), (gms,) = fight.view(WREN).prompts, fight.view(GM).prompts
    assert [offer.main for offer in hers.offers] == [True, False, False]
    unlikely = tuple(offer.but(main=False) for offer in hers.offers)
    assert gms == hers.but(offers=unlikely, standing_in=True)


def test_several_attacks_are_one_question_that_names_each_pool():
    whisper = {"a": {"name": "Whisper", "track": "sanity", "resisted_with": "Conviction"}}
    fight = Fight(wren(conviction=2), foe(), foe("voice", attacks=whisper))
    fight.strike(GM, "hound voice", "wren", "8 2   8 2")
    view = fight.view(WREN)
    asked = [wait.text for wait in view.waiting]
    assert asked == ["Wren to defend against 2 attacks", "Wren to act"]
    every, first, _ = view.prompts[0].offers
    assert every.label == "Defend: Dexterity + Dodge and Conviction against 2 attacks"
    assert every.hint == f"{(1 - 0.7**4) * (1 - 0.7**2):.0%} to avoid them all"
    assert (first.label, first.hint) == ("Defend one at a time", "Against Hound first.")


def test_a_group_attacks_preview_says_whose_roll_it_shows_and_asks_for_attackers():
    game = Fight(wren(), foe(), foe("cur")).game
    move = parse(MOVES["strike"], {"attackers": ["cur", "hound"], "defender": "wren"})
    assert BOARD.preview(game, GM, move).against == "Cur, opposed by 4 dice"
    with pytest.raises(BadInput, match="at least one for Attackers"):
        parse(MOVES["strike"], {"attackers": [], "defender": "wren"})


def test_the_board_shows_a_spent_attribute_and_what_the_insane_seek():
    mad = wren(wits=0, virtue="Charity", vice="Envy")
    row = Fight(replace(mad, sheet=down(mad.sheet, "sanity")), foe()).row(GM, "wren")
    assert [tag.label for tag in row.tags] == ["Insane", "Wits 0", "seeks only Charity and Envy"]


def test_the_board_waits_for_a_roll_to_wake_once_a_round():
    fight = Fight(replace(wren(), sheet=down(wren().sheet)), foe())
    assert fight.view(GM).waiting[0].text == "Wren to roll to wake"
    fight.play(WREN, "rally", "8 2 2", character="wren")
    assert [wait.text for wait in fight.view(GM).waiting] == ["The GM to finish the round"]


def test_ending_the_fight_is_the_likely_move_once_every_foe_is_out():
    fight = Fight(wren(), foe(minion=True))
    assert not any(offer.main for offer in fight.view(GM).offers)
    fight.play(GM, "harm", character="hound", damage=4)
    assert [offer.action for offer in fight.view(GM).offers if offer.main] == ["close"]


def test_a_moves_preview_follows_its_bonuses_and_gives_no_closed_foe_away():
    move = parse(
        MOVES["strike"], {"attackers": ["wren"], "defender": "hound", "circumstance": True}
    )
    weak, strong = (Fight(wren(), foe(dexterity=rating)).game for rating in (1, 9))
    assert BOARD.preview(weak, WREN, move) == BOARD.preview(strong, WREN, move)
    assert BOARD.preview(weak, WREN, move).success == pytest.approx(1 - 0.7**6)
    assert BOARD.preview(strong, GM, move).against == "opposed by 9 dice"


def test_a_hidden_foe_is_in_nothing_that_a_player_sees_or_can_aim_at():
    fight = Fight(wren(), foe(), foe("lurker", hidden=True))
    assert fight.view(WREN) == Fight().view(WREN)
    with pytest.raises(NotFound):
        fight.strike(WREN, "wren", "lurker")


def test_a_hidden_foes_attack_asks_nothing_and_arrives_as_an_unseen_attack():
    fight = Fight(wren(), foe("lurker", hidden=True))
    fight.strike(GM, "lurker", "wren", "8 9   2 2 2 2   8 2")
    unseen, told = [line for line in fight.lines if "lurker" not in (line.about, *line.naming)]
    assert (unseen.text, unseen.card) == ("An unseen attack hits Wren.", told.card)
    assert told == Said("wren", "Wren", "1 damage", exact=["4 of 5"], tone="bad")
    assert "lurker" not in told.card


def test_an_ally_is_never_the_default_target():
    def other_attack(*foes):
        fight = Fight(wren(), replace(wren(), id="odo", name="Odo"), *foes)
        offer = fight.row(WREN, "wren").offers[0]
        return offer.options["defender"][0].value, offer.no_default

    assert other_attack(foe(hidden=True)) == ("odo", ("defender",))
    assert other_attack(foe()) == ("hound", ())


@pytest.mark.parametrize(("stored", "dice"), [(True, 3), (False, 1)])
def test_damage_that_waits_keeps_its_dice_unless_an_older_fight_stored_none(stored, dice):
    fight = Fight(wren(), foe(strength=3))
    fight.strike(GM, "hound", "wren", faces=[8, 9])
    fight.play(WREN, "resist", character="wren", take_it=True)
    if not stored:
        state = fight.game.state.stored()
        del state["blows"][0]["damage_pool"]
        fight.game = replace(fight.game, state=BOARD.state.model_validate(state))
    fight.play(GM, "harm", character="hound", damage=3)
    assert fight.view(GM).prompts[0].offers[0].preview.dice == dice
    fight.play(GM, "deal_damage", "8 " * dice, character="hound")
    assert fight.health("wren") == 5 - dice


def test_hiding_a_foe_settles_the_question_that_named_it():
    fight = Fight()
    fight.strike(GM, "hound", "wren", "8 2")
    fight.recast(foe(hidden=True), dice="8 2 2 2")
    assert "Hound" not in fight.view(WREN).model_dump_json()
    assert fight.stages == []


def test_the_tap_that_sends_all_foes_leaves_the_hidden_in_hiding():
    fight = Fight(wren(), foe("a"), foe("b"), foe("lurker", hidden=True))
    offer = next(each for each in fight.row(GM, "wren").offers if each.label == "Both attack")
    assert offer.fields["attackers"] == ["a", "b"]


def test_a_condition_past_the_pool_limit_does_not_jam_the_board():
    fight = Fight(wren(conditions={"a": {"name": "Godlike", "dice": 100}}), foe())
    assert fight.row(WREN, "hound").offers[0].preview.dice == 100


@pytest.mark.parametrize("seed", range(12))
def test_random_fights_accept_every_offer_and_never_show_the_hidden(seed):
    chance, dice = random.Random(seed), SeededDice(seed)
    odo = replace(wren(strength=0, health=0, attacks={}), id="odo", name="Odo")
    foes = [foe(minion=True), foe("cur", orders={"defence": "ask"}), foe("lurker", hidden=True)]
    fight = Fight(wren(), odo, *foes, knockout=chance.choice(["before", "after"]))
    for _ in range(60):
        perms = chance.choice([GM, WREN, ODO])
        view = fight.view(perms)
        assert perms.gm or "lurker" not in view.model_dump_json().lower()
        offers = [
            offer
            for offer in view.all_offers()
            if not offer.asks and offer.action not in ("close", "withdraw")
        ]
        if offers:
            offer = chance.choice([each for each in offers if each.main] * 3 + offers)
            fight.move(perms, parse(MOVES[offer.action], offer.fields), dice)
        assert all(fight.health(who) >= -1 for who in fight.game.cast)
    fight.move(GM, MOVES["close"](), dice)
    assert fight.stages == []
    assert fight.rolls


@pytest.mark.parametrize(("minion", "fate"), [(False, "drive Insane"), (True, "knock out")])
def test_the_odds_of_a_threat_to_sanity_name_what_it_does(minion, fate):
    wail = {"a": {"name": "Wail", "track": "sanity", "resisted_with": "Conviction"}}
    fight = Fight(wren(attacks=wail), foe(open=True, sanity=1, minion=minion))
    hints = [offer.hint for offer in fight.row(WREN, "hound").offers if "Wail" in offer.label]
    assert [hint.endswith(f"% to {fate}") for hint in hints] == [True]
