from dataclasses import replace

import pytest

from rules.values.refusals import BadInput, NotAllowed, NotFound, NotNow
from tests.rules.systems.unknown.cast import down, preview
from tests.rules.systems.unknown.fight.cast import GM, ODO, WREN, Fight, foe, wren
from tests.rules.wording import Said, summed

ALWAYS = {"defence": "always"}
MISS = Said("hound wren", "Hound misses Wren")


def test_an_attack_its_defence_and_its_damage_are_one_card():
    fight = Fight()
    fight.strike(WREN, "wren", "hound", "8 9 2 2 2   8 3   8 9 2 1")
    assert fight.lines == [
        Said("wren hound", "Wren", "attacks", "Hound", "Rifle"),
        Said("wren hound", roll={"label": "Attack", "successes": 2}),
        Said("hound wren", roll={"label": "Defence", "successes": 1}),
        Said("hound wren", "Wren hits Hound", tone="gold"),
        Said("wren hound", roll={"label": "Damage", "successes": 2}),
        Said("hound", "Hound", "2 damage", "Hurt", exact=["2 of 4"], tone="bad"),
        Said("hound", "−1 physical", to="readers"),
    ]
    assert len({line.card for line in fight.lines}) == 1
    assert fight.game.state.acted == ("wren",)


def test_the_books_shot_is_five_dice_against_six_and_four_successes_are_four_damage():
    fight = Fight(wren(), foe(constitution=5, skills={"Dodge": 4}))
    fight.strike(WREN, "wren", "hound", "8 2 2 2 2   2 2 2 2 2 2   8 8 9 10")
    assert [roll.dice for roll in fight.rolls] == [5, 6, 4]
    assert (fight.health("hound"), fight.rolls[-1].outcome) == (3, "success")


@pytest.mark.parametrize(
    ("ties", "damage", "health"), [("defender", "", 4), ("attacker", "8 2 2 2", 3)]
)
def test_a_tie_follows_the_house_rule(ties, damage, health):
    fight = Fight(opposed_ties=ties)
    fight.strike(WREN, "wren", "hound", f"8 2 2 2 2   9 3   {damage}")
    assert fight.health("hound") == health


def test_an_attack_with_no_success_misses_and_asks_for_no_defence():
    fight = Fight(opposed_ties="attacker")
    fight.strike(GM, "hound", "wren", "1 1")
    assert (fight.rolls[0].outcome, fight.stages, fight.lines[-1]) == ("awful", [], MISS)


def test_a_defender_can_fumble():
    fight = Fight()
    fight.strike(WREN, "wren", "hound", "8 2 2 2 2   1 3   2 2 2 2")
    assert fight.rolls[1].outcome == "fumble"


def test_a_player_is_asked_and_picks_the_skill_and_the_defence_is_free():
    fight = Fight()
    fight.strike(GM, "hound", "wren", "8 9")
    assert fight.view(ODO).waiting[0].text == "Wren to defend against Hound's 2 successes"
    fight.play(WREN, "resist", "8 8 2 2 2 2", character="wren", skill="parry")
    assert (fight.lines[-1], fight.game.state.acted) == (MISS, ("hound",))
    assert len({line.card for line in fight.lines}) == 1


def test_a_player_can_take_the_blow():
    fight = Fight()
    fight.strike(GM, "hound", "wren", "8 2")
    fight.play(WREN, "resist", "8 8", character="wren", take_it=True)
    assert fight.health("wren") == 3


def test_a_standing_order_has_the_defence_rolled_with_the_usual_skill():
    fight = Fight(wren(orders={**ALWAYS, "skill": "Parry"}), foe())
    fight.strike(GM, "hound", "wren", "8 2   8 2 2 2 2 2")
    assert (fight.stages, fight.lines[-1]) == ([], MISS)


@pytest.mark.parametrize("ending", ["next_round", "close"])
def test_an_absent_player_stalls_nobody_and_is_rolled_for_when_the_round_ends(ending):
    odo = replace(wren(), id="odo", name="Odo")
    fight = Fight(wren(), odo, foe())
    fight.strike(GM, "hound", "wren", "8 2")
    fight.strike(ODO, "odo", "hound", "2 2 2 2 2")
    fight.play(GM, ending, "2 2 2 2   8 2")
    assert (fight.stages, fight.health("wren")) == ([], 4)


def test_several_foes_attack_at_once_and_one_answer_meets_them_all():
    fight = Fight(wren(), foe("a"), foe("b"), foe("c"))
    fight.strike(GM, "a b c", "wren", "8 9   2 2   8 2")
    assert (fight.stages, fight.game.state.acted) == (["defence"] * 2, ("a", "b", "c"))
    # The first blow leaves her Hurt, so she meets the second with a die less.
    fight.play(WREN, "resist", "8 2 2 2   8 8   9 2 2", character="wren")
    assert (fight.health("wren"), len({line.card for line in fight.lines})) == (3, 3)


def test_the_unconscious_make_no_defence_even_against_a_blow_that_was_waiting():
    fight = Fight(wren(health=1), foe("a"), foe("b"))
    fight.strike(GM, "a b", "wren", "8 2   8 2")
    fight.play(WREN, "resist", "2 2   2 2   8 2", character="wren")
    assert "Wren makes no defence." in fight.texts
    assert (fight.health("wren"), fight.status("wren").health.state) == (0, "unconscious")


def test_attackers_whose_target_has_died_keep_their_action():
    fight = Fight(wren(health=-1, orders=ALWAYS), foe("a"), foe("b"))
    fight.strike(GM, "a b", "wren", "8 8   2 2   2 2   2 2 2")
    assert (fight.status("wren").health.state, fight.game.state.acted) == ("dead", ("a",))


def test_a_player_makes_their_own_roll_to_stay_alive():
    fight = Fight(wren(health=-1), foe())
    fight.strike(GM, "hound", "wren", "8 2", damage=1)
    fight.play(WREN, "resist", character="wren", take_it=True)
    assert fight.stages == ["survival"]
    fight.play(WREN, "survive", character="wren", faces=[8, 9, 1])
    assert (fight.status("wren").health.state, fight.stages) == ("unconscious", [])


def test_a_horror_is_resisted_with_conviction_and_harms_sanity():
    whisper = {
        "name": "Whisper",
        "track": "sanity",
        "resisted_with": "Conviction",
        "damage_dice": 3,
    }
    fight = Fight(wren(conviction=2, orders=ALWAYS), foe(attacks={"w": whisper}))
    fight.strike(GM, "hound", "wren", "8 2   2 2   8 8 2")
    assert (fight.status("wren").sanity.current, fight.health("wren")) == (2, 5)


def test_the_gm_can_type_the_damage_ahead_or_after_the_hit():
    fight = Fight()
    fight.strike(GM, "wren", "hound", "8 2 2 2 2   2 2", damage=1, track="sanity")
    fight.strike(GM, "wren", "hound", "8 2 2 2 2   2 2", hold_damage=True, extra_action=True)
    with pytest.raises(NotAllowed, match="Only the GM"):
        fight.play(WREN, "deal_damage", character="wren", damage=9)
    fight.play(GM, "deal_damage", character="wren", damage=3)
    assert (fight.status("hound").sanity.current, fight.health("hound")) == (2, 1)
    assert Said("wren hound", "Wren acts again", "Hound") in fight.lines


def test_a_whole_attack_can_be_real_dice():
    fight = Fight()
    fight.strike(
        GM, "wren", "hound", faces="8 0 2 2 2", defence_faces="8 1", damage_faces="8 2 2 2"
    )
    assert (fight.health("hound"), [roll.typed for roll in fight.rolls]) == (3, [True] * 3)


def test_a_hit_with_real_dice_waits_for_its_damage_dice():
    fight = Fight()
    fight.strike(WREN, "wren", "hound", "2 2", faces="8 2 2 2 2")
    fight.play(WREN, "deal_damage", character="wren", faces="8 8 8 2")
    assert fight.health("hound") == 1


def test_strength_takes_its_penalty_on_damage_and_a_weapon_does_not():
    fight = Fight(wren(strength=3, health=3), foe(constitution=9))
    fight.strike(GM, "wren", "hound", "8 2   2 2   2 2", attack="unarmed")
    fight.strike(GM, "wren", "hound", "8 2 2 2   2 2   2 2 2 2", extra_action=True)
    assert [roll.dice for roll in fight.rolls if roll.label == "Damage"] == [2, 4]


def test_bare_hands_use_the_best_skill_that_is_named_for_them():
    fight = Fight(wren(attacks={}, skills={"Brawl": 1, "FISTICUFFS": 2, "Shoot": 4}), foe())
    fight.strike(WREN, "wren", "hound", "2 2 2 2 2")
    assert [term.label for term in fight.rolls[0].pool] == ["Dexterity", "FISTICUFFS"]


def test_a_chance_roll_is_a_players_choice_and_is_never_taken_for_anyone():
    fight = Fight(wren(strength=0), foe(dexterity=1, health=1))
    fight.strike(WREN, "wren", "hound", "8 2 2", attack="Unarmed")
    assert "Hound makes no defence." in fight.texts
    assert fight.view(WREN).prompts[0].offers[0].label == "Take a Chance roll for damage"
    fight.play(WREN, "deal_damage", character="wren", damage=0)
    assert fight.status("hound").health.state == "unconscious"


def test_the_gm_deals_damage_with_no_attack_to_one_of_three_alike():
    fight = Fight(*(replace(foe(key, minion=True), name="Puffball") for key in "abc"))
    fight.play(GM, "harm", character="b", damage=4)
    assert [row.out for row in fight.view(GM).rows] == [False, True, False]


def test_the_roll_to_wake_comes_once_a_round_and_leaves_the_action():
    fight = Fight(replace(wren(), sheet=down(wren().sheet)), foe())
    fight.play(WREN, "rally", "8 2 2", character="wren")
    with pytest.raises(NotNow, match="already rolled to wake"):
        fight.play(WREN, "rally", character="wren")
    with pytest.raises(NotNow, match="out of the fight"):
        fight.strike(WREN, "wren", "hound")
    fight.play(GM, "next_round")
    fight.play(WREN, "rally", "8 8 2", character="wren")
    assert [wait.character for wait in fight.view(WREN).waiting] == ["wren"]


def test_a_blow_goes_with_a_deleted_attacker():
    fight = Fight()
    fight.strike(GM, "hound", "wren", "8 2")
    fight.recast(without=["hound"])
    assert (fight.stages, fight.view(WREN).prompts) == ([], ())


def test_a_player_cannot_leave_to_escape_a_blow_but_the_gm_can_take_them_off():
    fight = Fight()
    fight.strike(GM, "hound", "wren", "8 2")
    with pytest.raises(NotNow, match="before leaving"):
        fight.play(WREN, "withdraw", character="wren")
    fight.play(GM, "withdraw", character="wren")
    assert fight.stages == []


@pytest.mark.parametrize(("perms", "extra"), [(WREN, False), (WREN, True), (GM, False)])
def test_a_second_action_in_a_round_takes_the_gms_word(perms, extra):
    fight = Fight()
    fight.strike(WREN, "wren", "hound", "2 2 2 2 2")
    with pytest.raises(NotNow, match="already acted"):
        fight.strike(perms, "wren", "hound", extra_action=extra)


@pytest.mark.parametrize(
    ("perms", "attackers", "defender", "fields", "refusal", "message"),
    [
        (WREN, "hound", "wren", {}, NotAllowed, "not yours to play"),
        (WREN, "wren", "nobody", {}, NotFound, "no such character"),
        (WREN, "wren", "wren", {}, BadInput, "both attacker and target"),
        (WREN, "wren", "hound", {"damage": 5}, NotAllowed, "Only the GM"),
        (WREN, "wren", "hound", {"defence_faces": "1"}, NotAllowed, "not yours to roll"),
        (WREN, "wren", "hound", {"attack": "Rifel"}, BadInput, "Did you mean “Rifle”"),
        (WREN, "wren", "hound", {"skill": "Shot"}, BadInput, "Did you mean “Shoot”"),
        (WREN, "wren", "hound", {"damage_faces": "8"}, BadInput, "needs 4 faces"),
        (GM, "wren", "hound", {"defence_faces": "8"}, BadInput, "needs 2 faces"),
        (GM, "hound cur", "wren", {"faces": "8 8"}, BadInput, "one attacker at a time"),
    ],
)
def test_a_bad_attack_is_refused_before_any_die_is_rolled(
    perms, attackers, defender, fields, refusal, message
):
    with pytest.raises(refusal, match=message):
        Fight(wren(), foe(), foe("cur")).strike(perms, attackers, defender, **fields)


def test_one_die_of_damage_is_rolled_unasked():
    fight = Fight(wren(strength=1, attacks={}), foe(dexterity=0))
    fight.strike(WREN, "wren", "hound", "8 2 2  8")
    assert (fight.stages, fight.health("hound")) == ([], 3)


def test_real_dice_answer_one_attack_and_the_rest_still_wait():
    fight = Fight(wren(), foe(), foe("wolf"))
    fight.strike(GM, "hound wolf", "wren", "8 2  8 2")
    fight.play(WREN, "resist", character="wren", faces="8 2 2 2")
    assert fight.stages == ["defence"]


def test_a_skill_that_was_removed_shows_at_0_in_the_sums_that_used_it():
    unskilled = wren(skills={}, orders={"skill": "Parry"})
    fight = Fight(unskilled, foe())
    offer = fight.row(WREN, "hound").offers[0]
    assert (offer.preview.sum_in_words, offer.hint[:7]) == ("Dexterity 3 + Shoot 0", "Shoot 0")
    tapped = preview(unskilled.sheet, label="Rifle", traits=["Dexterity"])
    assert tapped.sum_in_words == "Dexterity 3 + Shoot 0"
    fight.strike(WREN, "wren", "hound", "2 2 2")
    fight.strike(GM, "hound", "wren", "8 2")
    fight.play(WREN, "resist", "8 2 2", character="wren")
    sums = [summed(roll.pool) for roll in fight.rolls]
    assert sums == ["Dexterity 3 + Shoot 0", "Dexterity 2", "Dexterity 3 + Parry 0"]


@pytest.mark.parametrize("leaver", ["hound", "wren"])
def test_an_attack_that_is_cut_short_by_a_leaver_says_so_on_its_card(leaver):
    fight = Fight()
    fight.strike(GM, "hound", "wren", "8 2")
    fight.play(GM, "withdraw", character=leaver)
    assert fight.lines[-1] == Said("wren hound", "nothing", f"{leaver.title()} has left")
    assert (fight.lines[-1].card, fight.stages) == (fight.lines[0].card, [])


def test_damage_that_is_rolled_outlasts_its_attacker():
    fight = Fight(wren(health=-1), foe())
    fight.strike(GM, "hound", "wren", "8 2")
    fight.play(WREN, "resist", "8 2", character="wren", take_it=True)
    fight.play(GM, "withdraw", character="hound")
    assert [offer.action for offer in fight.view(WREN).prompts[0].offers] == ["survive"] * 2
    fight.play(WREN, "survive", "8 2 2", character="wren")
    assert fight.status("wren").health.state == "dead"
