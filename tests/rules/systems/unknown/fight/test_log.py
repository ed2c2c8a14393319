"""What a fight logs, offers and foresees at each of its stops.

Everyone stands at exactly two thirds of Sanity, the one value at which a house rule picks the band.
"""

from dataclasses import replace

import pytest

from rules.values.model import parse
from rules.values.refusals import BadInput, NotAllowed, NotFound, NotNow
from tests.rules.systems.unknown.cast import down
from tests.rules.systems.unknown.fight.cast import BOARD, GM, MOVES, WREN, Fight, foe, wren
from tests.rules.wording import Refused, Said, foreseen, holds, moves, refusal

CHARM = {"charm": {"name": "Charm", "dice": 1}, "rope": {"name": "Rope"}}
BONUSES = "using?charm, circumstance?, advantage?, circumstance_dice?, again?, target?, modifier?"


def hound(key="hound", **changes):
    return foe(key, sanity=2, **changes)


def fight_of(*foes, **changes):
    return Fight(wren(sanity=2, items=CHARM, **changes), *(foes or [hound()]))


def attacked(**changes):
    fight = fight_of(**changes)
    fight.strike(GM, "hound", "wren", "8 2")
    return fight


def preview(fight, perms, action, **fields):
    return foreseen(BOARD.preview(fight.game, perms, parse(MOVES[action], fields)))


def answers(fight, perms=WREN):
    """The one question that waits, and its answers without the blow's random id."""
    (prompt,) = fight.view(perms).prompts
    (blow,) = fight.game.state.blows
    return [prompt.text, *(each.replace(blow.id, "it") for each in moves(prompt.offers))]


def test_a_player_is_offered_a_tap_on_the_foe_and_the_full_form_on_their_own_row():
    fight = fight_of(hound(open=True), hound("cat"))
    assert moves(fight.view(WREN).all_offers()) == [
        (
            "strike(attackers=['wren'], extra_action=False, defender?hound|cat, "
            f"attack?Rifle|Unarmed, skill?Parry|Shoot|Dodge, {BONUSES}, attribute?, "
            "resisted_with?, track?, damage_dice?, hold_damage?, faces?, damage_faces?)"
        ),
        "mark_acted(character=wren)",
        "withdraw(character=wren) minor",
        "strike(attackers=['wren'], defender=hound, attack=Rifle) main 5 62% 83% 0.7 62%",
        "strike(attackers=['wren'], defender=cat, attack=Rifle) main 5 83% 83%",
    ]
    assert [row.side for row in fight.view(WREN).rows] == ["party", "foes", "foes"]


def test_the_gms_foes_take_turns_or_attack_together():
    fight = fight_of(hound(), hound("cat", dexterity=0), hound("rat", minion=True))
    assert moves(fight.row(GM, "wren").major_offers) == [
        "strike(attackers=['hound'], defender=wren, attack=Unarmed) main 2 16% 51% 0.1 16%",
        "strike(attackers=['hound', 'cat', 'rat'], defender=wren)",
        "mark_acted(character=wren)",
    ]
    assert moves(fight.view(GM).offers) == [
        "next_round()",
        (
            "strike(attackers?hound|cat|rat, defender?wren|hound|cat|rat, circumstance?, "
            "advantage?, modifier?, damage?)"
        ),
        "close()",
    ]
    fight.play(GM, "mark_acted", character="hound")
    assert moves(fight.row(GM, "wren").offers[:2]) == [
        "strike(attackers=['cat'], defender=wren, attack=Unarmed) main 4% 10% 0.0 4%",
        "strike(attackers=['cat', 'rat'], defender=wren)",
    ]
    assert holds(fight.row(GM, "wren").offers[0].label, "Cat", "Chance roll")
    assert [(each.label, each.minor) for each in fight.row(GM, "hound").offers] == [
        ("Attack again", True),
        ("Damage", True),
        ("Act again", True),
        ("Join the party", True),
        ("Turn neutral", True),
        ("Remove from the fight", True),
    ]
    again = fight.row(GM, "hound").offers[0]
    assert (again.fields["extra_action"], again.asks[-2:]) == (
        True,
        ("defence_faces", "damage_faces"),
    )
    assert [each.label for each in again.options["defender"]] == ["Wren"]
    assert [(tag.label, tag.tone) for tag in fight.row(GM, "rat").tags] == [
        ("Unstable", "gold"),
        ("−1 mental", "bad"),
        ("minion", "plain"),
    ]


def test_a_defence_is_asked_for_with_its_odds_and_logged_on_the_attacks_card():
    fight = attacked()
    assert answers(fight) == [
        "Wren to defend against Hound's 1 success",
        "resist(character=wren) main 76% 76%",
        f"resist(character=wren, blow=it, skill?Parry|Shoot|Dodge, {BONUSES}, faces?)",
        "resist(character=wren, blow=it, take_it=True)",
    ]
    assert [each.main for each in fight.view(GM).prompts[0].offers] == [False] * 3
    next_round = fight.view(GM).offers[0]
    assert (next_round.main, holds(next_round.hint, "still waits")) == (False, True)
    bonuses = {"character": "wren", "skill": "Parry", "using": ["Charm"]}
    assert preview(fight, WREN, "resist", **bonuses) == [
        "Defence: Dexterity 3 + Parry 3 + Charm 1, opposed by 1 success",
        "success 92%, failure 3%, fumble 3%, awful 2%",
        "Circumstance +1 94%, Advantage 92%",
        "Roll 7 dice",
    ]
    fight.play(WREN, "resist", "2 2 2 2 2 2 2  8 2", **bonuses)
    assert fight.lines == [
        Said("hound wren", "Hound", "attacks", "Wren", "Unarmed"),
        Said("hound wren", roll={"pool": "Dexterity 2", "against": "opposed", "successes": 1}),
        Said(
            "wren hound",
            roll={
                "pool": "Dexterity 3 + Parry 3 + Charm 1",
                "against": "opposed by 1 success",
                "outcome": "failure",
            },
        ),
        Said("wren hound", "Hound", "hits", "Wren", tone="gold"),
        Said("hound wren", roll={"pool": "Strength 2", "against": "open-ended", "successes": 1}),
        Said("wren", "Wren", "1 damage", "Healthy", exact=["4 of 5"], tone="bad"),
    ]


def test_real_dice_stop_for_their_damage():
    fight = fight_of()
    fight.strike(WREN, "wren", "hound", "2 2", faces="8 2 2 2 2")
    assert answers(fight) == [
        "Wren to roll damage against Hound",
        "deal_damage(character=wren, blow=it) main 76%",
        f"deal_damage(character=wren, blow=it, faces?, damage?, {BONUSES})",
    ]
    assert preview(fight, WREN, "deal_damage", character="wren", circumstance=True) == [
        "Damage: Rifle 4 + Circumstance 1, open-ended",
        "success 83%, failure 8%, fumble 6%, awful 3%",
        "Advantage 83%",
        "Roll 5 dice",
    ]
    assert refusal(fight.play, GM, "deal_damage", character="wren", damage=1, faces="2") == Refused(
        BadInput, "damage", "not both"
    )
    fight.play(WREN, "deal_damage", "8 8 8 8 8", character="wren", circumstance=True)
    assert fight.health("hound") == -1


def test_with_no_damage_dice_a_player_chooses_and_a_foe_does_none():
    fight = fight_of(hound(strength=0), attacks={}, strength=0, orders={"defence": "ask"})
    fight.strike(WREN, "wren", "hound", "8 2 2  2 2")
    assert answers(fight)[1::2] == [
        "deal_damage(character=wren, blow=it) main 10%",
        "deal_damage(character=wren, blow=it, damage=0)",
    ]
    fight.play(WREN, "deal_damage", character="wren", damage=0)
    fight.strike(GM, "hound", "wren", "8 2")
    fight.play(WREN, "resist", character="wren", take_it=True)
    assert fight.lines[-4:] == [
        Said("wren hound", "Wren", "no defence"),
        Said("wren hound", "Hound", "hits", "Wren", tone="gold"),
        Said("hound wren", "Damage 0", "Wren", "no roll"),
        Said("wren", "Wren", "0 Health damage", "Healthy", exact=["5 of 5"], tone="bad"),
    ]


def test_a_blow_at_the_floor_asks_for_the_roll_to_survive():
    fight = attacked(health=-1, dexterity=2)
    assert holds(fight.view(WREN).prompts[0].offers[0].label, "Dexterity + Dodge")
    fight.play(WREN, "resist", "8 2", character="wren", take_it=True)
    assert answers(fight) == [
        "Wren to roll to stay alive",
        "survive(character=wren, blow=it) main 22% 22%",
        f"survive(character=wren, blow=it, {BONUSES}, faces?)",
    ]
    assert preview(fight, WREN, "survive", character="wren", using=["Charm"]) == [
        "Stay alive: Constitution 3 + Charm 1, needs 2",
        "overwhelming 1%, success 34%, failure 54%, fumble 11%, awful <1%",
        "Circumstance +1 47%, Advantage 39%",
        "Roll 4 dice",
    ]
    fight.play(WREN, "survive", "8 2 2 2", character="wren", using=["Charm"])
    assert fight.lines[-3:] == [
        Said("wren", "Wren", "1 damage", "Wounded", exact=["0 fit", "−1 of 5"], tone="bad"),
        Said(
            "wren",
            to="readers",
            roll={
                "pool": "Constitution 3 + Charm 1",
                "against": "needs 2",
                "successes": 1,
                "outcome": "failure",
            },
        ),
        Said("wren", "Wren", "dead", tone="bad"),
    ]


def test_only_the_gm_knows_that_a_closed_foe_must_roll_to_survive():
    fight = fight_of(hound(health=-1, dexterity=0, orders={"defence": "ask"}))
    fight.strike(WREN, "wren", "hound", "8 2 2 2 2")
    fight.play(GM, "resist", "2 2 2 2", character="hound", take_it=True)
    waits = [[(w.character, w.text) for w in fight.view(perms).waiting] for perms in (GM, WREN)]
    assert waits == [
        [(None, "Hound to roll to stay alive"), (None, "The GM to finish the round")],
        [(None, "The GM to finish the round")],
    ]


def test_whoever_is_down_may_roll_to_wake_once_a_round():
    fight = fight_of()
    sleeper = fight.game.cast["wren"]
    fight.recast(replace(sleeper, sheet=down(sleeper.sheet)))
    assert moves(fight.row(WREN, "wren").offers) == [
        "rally(character=wren, track=health) main 22%",
        f"rally(character=wren, track=health, {BONUSES}, faces?) minor",
        "withdraw(character=wren) minor",
    ]
    assert [(w.character, w.text) for w in fight.view(WREN).waiting][:1] == [
        ("wren", "Wren to roll to wake")
    ]
    assert preview(fight, WREN, "rally", character="wren", circumstance=True) == [
        "Wake: Constitution 3 + Circumstance 1, needs 2",
        "overwhelming 1%, success 34%, failure 54%, fumble 11%, awful <1%",
        "Advantage 39%",
        "Roll 4 dice",
    ]
    fight.play(WREN, "rally", character="wren", faces="8 8 2")
    assert fight.lines == [
        Said(
            "wren",
            "Wren",
            "wake",
            to="readers",
            roll={"pool": "Constitution 3", "against": "needs 2", "typed": True, "successes": 2},
        ),
        Said("wren", "Wren", "conscious", tone="good"),
    ]


def test_the_gm_deals_damage_without_an_attack_and_the_dying_roll_for_it():
    fight = fight_of(hound(health=-1), hound("cat", health=-1))
    fight.play(GM, "harm", "8 2", character="hound", damage=0)
    fight.play(GM, "harm", character="cat", damage=0, faces="2 2")
    assert [fight.status(who).health.state for who in ("hound", "cat")] == ["unconscious", "dead"]
    assert {each.action for each in fight.row(GM, "cat").offers} == {"set_side", "withdraw"}
    assert [each.label for each in fight.view(GM).offers if each.main] == ["End the fight"]


def test_the_boards_own_moves_are_logged_about_whom_they_concern():
    fight = fight_of()
    fight.play(WREN, "mark_acted", character="wren")
    assert moves(fight.row(WREN, "wren").offers) == ["withdraw(character=wren) minor"]
    fight.play(GM, "mark_acted", character="wren", acted=False)
    fight.recast(hound("cat"))
    fight.play(GM, "withdraw", character="cat")
    assert refusal(fight.play, GM, "mark_acted", character="cat") == Refused(
        NotFound, "character", "no such character"
    )
    fight.play(GM, "next_round")
    fight.play(GM, "close")
    assert fight.lines == [
        Said("wren", "Wren", "has acted"),
        Said("wren", "Wren", "act again"),
        Said("cat", "Cat", "joins"),
        Said("cat", "Cat", "leaves"),
        Said("", "Round 2", "begins"),
        Said("", "ends"),
        Said("", "2 rounds"),
    ]
    assert fight.view(GM).all_offers() == ()


@pytest.mark.parametrize(
    ("perms", "fields", "said"),
    [
        (WREN, {"defender": "wren"}, Refused(BadInput, "defender", "Wren")),
        (WREN, {"defender": "cat"}, Refused(NotFound, "defender", "no such character")),
        (
            WREN,
            {"attackers": ["hound"], "defender": "wren"},
            Refused(NotAllowed, "attackers", "Hound", "not yours"),
        ),
        (
            WREN,
            {"attack": "Rifel"},
            Refused(BadInput, "attack", "Rifel", "Rifle"),
        ),
        (
            WREN,
            {"skill": "Shot"},
            Refused(BadInput, "skill", "Shot", "Shoot"),
        ),
        (WREN, {"damage": 1}, Refused(NotAllowed, "damage", "Only the GM")),
        (
            WREN,
            {"defence_faces": "2 2"},
            Refused(NotAllowed, "defence_faces", "not yours"),
        ),
        (
            WREN,
            {"damage_faces": "2"},
            Refused(BadInput, "damage_faces", "4 faces", "1"),
        ),
        (
            GM,
            {"defence_faces": "2"},
            Refused(BadInput, "defence_faces", "2 faces", "1"),
        ),
        (
            GM,
            {"damage": 1, "damage_faces": "2 2 2 2"},
            Refused(BadInput, "damage", "not both"),
        ),
    ],
)
def test_a_refused_attack_names_its_field(perms, fields, said):
    usual = {"attackers": ["wren"], "defender": "hound"}
    assert refusal(fight_of().play, perms, "strike", **usual | fields) == said


def test_a_refused_answer_says_what_is_due():
    fight = attacked()
    assert [
        refusal(fight.play, WREN, "survive", character="wren"),
        refusal(fight.play, WREN, "resist", character="wren", take_it=True, faces="2"),
        refusal(fight.play, WREN, "resist", character="hound"),
        refusal(preview, fight, GM, "harm", character="wren", damage=1),
    ] == [
        Refused(NotNow, "", "survival", "Wren"),
        Refused(BadInput, "faces", "no defence"),
        Refused(NotAllowed, "character", "Hound", "not yours"),
        Refused(BadInput, "", "Damage", "odds"),
    ]


def test_the_next_round_keeps_the_damage_that_it_rolled_while_conditions_run_down():
    fight = attacked(conditions={"wet": {"name": "Wet", "turns": 2}})
    assert [each.character for each in fight.view(GM).waiting][:1] == ["wren"]
    fight.play(GM, "next_round", "2 2 2 2  8 8")
    assert (fight.health("wren"), fight.game.cast["wren"].sheet.conditions["wet"].turns) == (3, 1)


def test_a_blow_that_waits_on_a_hidden_foe_is_not_shown_to_players():
    fight = fight_of(hound(hidden=True, orders={"defence": "ask"}))
    fight.strike(GM, "wren", "hound", "8 2 2 2 2")
    assert [each.text for each in fight.view(WREN).waiting] == ["The GM to finish the round"]
    assert [each.main for each in fight.view(GM).prompts[0].offers] == [True, False, False]


def test_that_a_foe_may_roll_to_wake_is_not_among_the_waits():
    sleeper = hound()
    fight = fight_of(replace(sleeper, sheet=down(sleeper.sheet)))
    assert [each.text for each in fight.view(WREN).waiting] == ["Wren to act"]
    assert fight.row(WREN, "hound").offers == ()


def test_a_waiting_blow_at_someone_who_has_died_is_dropped():
    fight = attacked()
    fight.recast(wren(constitution=0))
    assert (fight.lines[-1:], fight.stages) == ([Said("wren hound", "Wren", "dead")], [])


def test_the_usual_attack_is_the_first_by_name_and_bare_hands_use_the_best_skill():
    attacks = {"a": {"name": "Whip"}, "b": {"name": "axe"}}
    fight = fight_of(attacks=attacks, skills={"Fisticuffs": 1, "Boxing": 3})
    assert [each.label for each in fight.row(WREN, "hound").offers] == [
        "Attack: axe",
        "Attack: Whip",
    ]
    strike = {"attackers": ["wren"], "defender": "hound", "attack": "Unarmed"}
    assert preview(fight, WREN, "strike", **strike)[0].startswith("Attack: Dexterity 3 + Boxing 3")
