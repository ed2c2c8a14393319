"""What a fight logs, offers and foresees at each of its stops.

Everyone stands at exactly two thirds of Sanity, the one value at which a house rule picks the band.
"""

from dataclasses import replace

import pytest

from rules.values.model import parse
from tests.rules.systems.unknown.cast import down
from tests.rules.systems.unknown.fight.cast import BOARD, GM, MOVES, WREN, Fight, foe, wren
from tests.rules.wording import foreseen, offered, refusal, told

CHARM = {"charm": {"name": "Charm", "dice": 1}, "rope": {"name": "Rope"}}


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
    return [prompt.text, *(each.replace(blow.id, "it") for each in offered(prompt.offers))]


def test_a_player_is_offered_a_tap_on_the_foe_and_the_full_form_on_their_own_row():
    fight = fight_of(hound(open=True), hound("cat"))
    assert offered(fight.view(WREN).all_offers()) == [
        (
            "Other attack: strike(attackers=['wren'], extra_action=False, "
            "defender?hound:Hound|cat:Cat, attack?Rifle:Rifle|Unarmed:Unarmed, skill?Parry:Parry "
            "3|Shoot:Shoot 2|Dodge:Dodge 1, using?charm:Charm, circumstance?, advantage?, "
            "circumstance_dice?, again?, target?, modifier?, attribute?, resisted_with?, track?, "
            "damage_dice?, hold_damage?, faces?, damage_faces?)"
        ),
        "Done: mark_acted(character=wren)",
        "Leave: withdraw(character=wren) · minor",
        (
            "Attack: Rifle: strike(attackers=['wren'], defender=hound, attack=Rifle) · main · 5 "
            "dice · 62% to hit · 83% undefended · 0.7 damage expected · 62%"
        ),
        (
            "Attack: Rifle: strike(attackers=['wren'], defender=cat, attack=Rifle) · main · 5 dice"
            " · 83% before any defence · 83%"
        ),
    ]
    assert [row.side for row in fight.view(WREN).rows] == ["party", "foes", "foes"]


def test_the_gms_foes_take_turns_or_attack_together():
    fight = fight_of(hound(), hound("cat", dexterity=0), hound("rat", minion=True))
    assert offered(fight.row(GM, "wren").major_offers) == [
        (
            "Hound attacks: Unarmed: strike(attackers=['hound'], defender=wren, attack=Unarmed) · "
            "main · 2 dice · 16% to hit · 51% undefended · 0.1 damage expected · 16%"
        ),
        "All 3 attack: strike(attackers=['hound', 'cat', 'rat'], defender=wren)",
        "Done: mark_acted(character=wren)",
    ]
    assert offered(fight.view(GM).offers) == [
        "Next round: next_round()",
        (
            "Pick attackers: strike(attackers?hound:Hound|cat:Cat|rat:Rat, "
            "defender?wren:Wren|hound:Hound|cat:Cat|rat:Rat, circumstance?, advantage?, modifier?,"
            " damage?)"
        ),
        "End the fight: close()",
    ]
    fight.play(GM, "mark_acted", character="hound")
    assert offered(fight.row(GM, "wren").offers[:2]) == [
        (
            "Cat attacks: Unarmed (Chance roll): strike(attackers=['cat'], defender=wren, "
            "attack=Unarmed) · main · 4% to hit · 10% undefended · 0.0 damage expected · 4%"
        ),
        "Both attack: strike(attackers=['cat', 'rat'], defender=wren)",
    ]
    assert [(each.label, each.minor) for each in fight.row(GM, "hound").offers] == [
        ("Attack again", True),
        ("Damage", True),
        ("Act again", True),
        ("Leave", True),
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
        "Defend: Dexterity + Dodge: resist(character=wren) · main · 76% to avoid it · 76%",
        (
            "Defend another way: resist(character=wren, blow=it, skill?Parry:Parry 3|Shoot:Shoot "
            "2|Dodge:Dodge 1, using?charm:Charm, circumstance?, advantage?, circumstance_dice?, "
            "again?, target?, modifier?, faces?)"
        ),
        "Take it: resist(character=wren, blow=it, take_it=True)",
    ]
    assert [each.main for each in fight.view(GM).prompts[0].offers] == [False] * 3
    assert offered(fight.view(GM).offers[:1]) == [
        "Next round: next_round() · Rolls whatever still waits."
    ]
    bonuses = {"character": "wren", "skill": "Parry", "using": ["Charm"]}
    assert preview(fight, WREN, "resist", **bonuses) == [
        "Defence: Dexterity 3 + Parry 3 + Charm 1, opposed by 1 success",
        "success 92%, failure 3%, fumble 3%, awful 2%",
        "Circumstance +1 94%, Advantage 92%",
        "Roll 7 dice",
    ]
    fight.play(WREN, "resist", "2 2 2 2 2 2 2  8 2", **bonuses)
    assert told(fight.lines) == [
        "[hound + wren] Hound attacks Wren: Unarmed.",
        "[hound + wren] Attack: Dexterity 2, opposed → 1 success",
        "[wren + hound] Defence: Dexterity 3 + Parry 3 + Charm 1, opposed by 1 success → Failure",
        "[wren + hound] It hits. (gold)",
        "[hound + wren] Damage: Strength 2, open-ended → 1 success",
        (
            "[wren] Wren takes 1 damage: Health 4 of 5, Healthy. (bad) ~ Wren takes 1 damage and "
            "is Healthy."
        ),
    ]


def test_real_dice_stop_for_their_damage():
    fight = fight_of()
    fight.strike(WREN, "wren", "hound", "2 2", faces="8 2 2 2 2")
    assert answers(fight) == [
        "Wren to roll damage against Hound",
        "Roll 4 dice for damage: deal_damage(character=wren, blow=it) · main · 76%",
        (
            "Other damage: deal_damage(character=wren, blow=it, faces?, damage?, "
            "using?charm:Charm, circumstance?, advantage?, circumstance_dice?, again?, target?, "
            "modifier?)"
        ),
    ]
    assert preview(fight, WREN, "deal_damage", character="wren", circumstance=True) == [
        "Damage: Rifle 4 + Circumstance 1, open-ended",
        "success 83%, failure 8%, fumble 6%, awful 3%",
        "Advantage 83%",
        "Roll 5 dice",
    ]
    assert (
        refusal(fight.play, GM, "deal_damage", character="wren", damage=1, faces="2")
        == "BadInput(damage): Give damage as a number or as dice, not both."
    )
    fight.play(WREN, "deal_damage", "8 8 8 8 8", character="wren", circumstance=True)
    assert fight.health("hound") == -1


def test_with_no_damage_dice_a_player_chooses_and_a_foe_does_none():
    fight = fight_of(hound(strength=0), attacks={}, strength=0, orders={"defence": "ask"})
    fight.strike(WREN, "wren", "hound", "8 2 2  2 2")
    assert answers(fight)[1::2] == [
        "Take a Chance roll for damage: deal_damage(character=wren, blow=it) · main · 10%",
        "No damage: deal_damage(character=wren, blow=it, damage=0)",
    ]
    fight.play(WREN, "deal_damage", character="wren", damage=0)
    fight.strike(GM, "hound", "wren", "8 2")
    fight.play(WREN, "resist", character="wren", take_it=True)
    assert told(fight.lines[-4:]) == [
        "[wren + hound] Wren makes no defence.",
        "[wren + hound] It hits. (gold)",
        "[hound + wren] Damage 0, with no roll.",
        (
            "[wren] Wren takes a hit for no damage: Health 5 of 5, Healthy. (bad) ~ Wren takes a "
            "hit for no damage and is Healthy."
        ),
    ]


def test_a_blow_at_the_floor_asks_for_the_roll_to_survive():
    fight = attacked(health=-1, dexterity=2)
    assert answers(fight)[1].startswith("Defend: Dexterity + Dodge: ")
    fight.play(WREN, "resist", "8 2", character="wren", take_it=True)
    assert answers(fight) == [
        "Wren to roll to stay alive",
        "Roll to stay alive: survive(character=wren, blow=it) · main · 22% to make it · 22%",
        (
            "Roll another way: survive(character=wren, blow=it, using?charm:Charm, circumstance?, "
            "advantage?, circumstance_dice?, again?, target?, modifier?, faces?)"
        ),
    ]
    assert preview(fight, WREN, "survive", character="wren", using=["Charm"]) == [
        "Stay alive: Constitution 3 + Charm 1, needs 2",
        "overwhelming 1%, success 34%, failure 54%, fumble 11%, awful <1%",
        "Circumstance +1 47%, Advantage 39%",
        "Roll 4 dice",
    ]
    fight.play(WREN, "survive", "8 2 2 2", character="wren", using=["Charm"])
    assert told(fight.lines[-3:]) == [
        (
            "[wren] Wren takes 1 damage: Health −1 of 5, Wounded. (bad) ~ Wren takes 1 damage and "
            "is Wounded."
        ),
        "[wren] Stay alive: Constitution 3 + Charm 1, needs 2 → Failure: 1 success ~ nothing",
        "[wren] Wren is dead. (bad)",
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
    assert offered(fight.row(WREN, "wren").offers) == [
        "Roll to wake: rally(character=wren, track=health) · main · 22%",
        (
            "Roll to wake another way: rally(character=wren, track=health, using?charm:Charm, "
            "circumstance?, advantage?, circumstance_dice?, again?, target?, modifier?, faces?) · "
            "minor"
        ),
        "Leave: withdraw(character=wren) · minor",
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
    assert told(fight.lines) == [
        "[wren] Wren rolls to wake: Constitution 3, needs 2, typed → 2 successes ~ nothing",
        "[wren] Wren is conscious again. (good)",
    ]


def test_the_gm_deals_damage_without_an_attack_and_the_dying_roll_for_it():
    fight = fight_of(hound(health=-1), hound("cat", health=-1))
    fight.play(GM, "harm", "8 2", character="hound", damage=0)
    fight.play(GM, "harm", character="cat", damage=0, faces="2 2")
    assert [fight.status(who).health.state for who in ("hound", "cat")] == ["unconscious", "dead"]
    assert [each.label for each in fight.row(GM, "cat").offers] == ["Leave"]
    assert [each.label for each in fight.view(GM).offers if each.main] == ["End the fight"]


def test_the_boards_own_moves_are_logged_about_whom_they_concern():
    fight = fight_of()
    fight.play(WREN, "mark_acted", character="wren")
    assert offered(fight.row(WREN, "wren").offers) == ["Leave: withdraw(character=wren) · minor"]
    fight.play(GM, "mark_acted", character="wren", acted=False)
    fight.recast(hound("cat"))
    fight.play(GM, "withdraw", character="cat")
    assert (
        refusal(fight.play, GM, "mark_acted", character="cat")
        == "NotFound(character): There is no such character on the board."
    )
    fight.play(GM, "next_round")
    fight.play(GM, "close")
    assert told(fight.lines) == [
        "[wren] Wren has acted.",
        "[wren] Wren may act again.",
        "[cat] Cat joins the fight.",
        "[cat] Cat leaves the fight.",
        "Round 2 begins.",
        "The fight ends.",
    ]
    assert fight.view(GM).all_offers() == ()


@pytest.mark.parametrize(
    ("perms", "fields", "said"),
    [
        (WREN, {"defender": "wren"}, "BadInput(defender): Wren can't be both attacker and target."),
        (WREN, {"defender": "cat"}, "NotFound(defender): There is no such character on the board."),
        (
            WREN,
            {"attackers": ["hound"], "defender": "wren"},
            "NotAllowed(attackers): Hound is not yours to play.",
        ),
        (
            WREN,
            {"attack": "Rifel"},
            "BadInput(attack): This sheet has no attack “Rifel”. Did you mean “Rifle”?",
        ),
        (
            WREN,
            {"skill": "Shot"},
            "BadInput(skill): This sheet has no skill “Shot”. Did you mean “Shoot”?",
        ),
        (WREN, {"damage": 1}, "NotAllowed(damage): Only the GM can give damage as a number."),
        (
            WREN,
            {"defence_faces": "2 2"},
            "NotAllowed(defence_faces): The defence is not yours to roll.",
        ),
        (
            WREN,
            {"damage_faces": "2"},
            "BadInput(damage_faces): This roll needs 4 faces; you gave 1.",
        ),
        (
            GM,
            {"defence_faces": "2"},
            "BadInput(defence_faces): This roll needs 2 faces; you gave 1.",
        ),
        (
            GM,
            {"damage": 1, "damage_faces": "2 2 2 2"},
            "BadInput(damage): Give damage as a number or as dice, not both.",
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
        "NotNow(): No such survival roll is due from Wren.",
        "BadInput(faces): Making no defence takes no dice.",
        "NotAllowed(character): Hound is not yours to play.",
        "BadInput(): “Damage” has no odds to show.",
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
    assert (told(fight.lines[-1:]), fight.stages) == (["[wren + hound] Wren is already dead."], [])


def test_the_usual_attack_is_the_first_by_name_and_bare_hands_use_the_best_skill():
    attacks = {"a": {"name": "Whip"}, "b": {"name": "axe"}}
    fight = fight_of(attacks=attacks, skills={"Fisticuffs": 1, "Boxing": 3})
    assert [each.label for each in fight.row(WREN, "hound").offers] == [
        "Attack: axe",
        "Attack: Whip",
    ]
    strike = {"attackers": ["wren"], "defender": "hound", "attack": "Unarmed"}
    assert preview(fight, WREN, "strike", **strike)[0].startswith("Attack: Dexterity 3 + Boxing 3")
