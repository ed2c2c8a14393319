"""What each seat is offered, with the fields that a program must fill in, and the odds shown."""

import pytest

from rules.systems.storyteller.fight.ladder import LADDER
from rules.systems.storyteller.rolls.attack_odds import Blow, attack_odds
from rules.values.model import parse
from tests.rules.systems.storyteller.facts import facts, offered, refusal
from tests.rules.systems.storyteller.fight.skirmish import (
    GM,
    MILYA,
    MOVES,
    TOM,
    Skirmish,
    bill,
    dummy,
    goblin,
    milya,
    tom,
)
from tests.rules.wording import foreseen


def preview(fight, action, perms=GM, **fields):
    return LADDER.preview(fight.table, perms, parse(MOVES[action], fields))


def test_a_player_declares_until_their_initiative_is_in():
    fight = Skirmish(milya(), goblin())
    assert fight.view(MILYA).phase == "declaring"
    assert offered(fight.view(MILYA).offers) == [
        "declare(character?, actions?)",
        "own_initiative(character?, faces?)",
        "arm(character?, roll?)",
        "flee(character?)",
    ]
    fight.play("arm", "Milya", roll="initiative")
    assert [(each.armed, each.handed_in) for each in fight.view(MILYA).declarations] == [(True, "")]
    fight.play("own_initiative", "Milya", faces="8 2 2")
    (declared,) = fight.view(MILYA).declarations
    assert (declared.armed, declared.handed_in, declared.real_dice) == (False, "Tick 2", True)
    assert offered(fight.view(MILYA).offers) == ["flee(character?)"]
    assert [each.action for each in fight.view().offers if each.main] == ["initiative"]


def test_declaring_uses_the_weapons_own_difficulty():
    club = {"name": "Club", "difficulty": 4, "damage": 9}
    (declaring,) = Skirmish(milya(weapons={"club": club})).view().declarations
    assert declaring.choices[2].chances == pytest.approx((0.7, 0, 0))


def test_whoever_is_up_is_offered_every_use_of_an_action():
    view = Skirmish(tom(), goblin()).ticks(3, 1).view(TOM)
    assert (view.phase, facts(view.headline)) == ("ticks", "Tom, 1, 3")
    assert [wait.character for wait in view.waiting] == ["Tom"]
    assert offered(view.offers) == [
        "attack(character=Tom, target?, weapon?) · main · 50%",
        "cast(character=Tom, spell?, target?)",
        "flee(character=Tom)",
        "other_roll(character=Tom, traits?, difficulty?)",
        "hold(character=Tom)",
        "pass(character=Tom)",
        "arm(character?, roll?)",
    ]


def test_a_defender_sees_each_answers_odds_and_the_gm_may_rule_on_the_card():
    fight = Skirmish(goblin(open=True), milya()).ticks(3, 1)
    fight.attack("Goblin", "Milya", "8 2 2")
    assert offered(fight.view().offers) == [
        "defend(character=Milya, defence=parry) · main · willpower, 4, 80%, 100% · 80%",
        "defend(character=Milya, defence=dodge) · willpower, 2, 65%, 100% · 65%",
        "defend(character=Milya, defence=take) · down, wound, 1.5, <1%",
        "arm(character?, roll?)",
        "set_tick(character?, tick?)",
        "go_first(character?)",
        "set_wounds(character?, wounds?)",
        "set_side(character?, side?)",
        "leave(character?)",
        "override(roll?, dice?, difficulty?, successes?, wounds?)",
        "correct(target?, kind?)",
        "end()",
    ]
    (card,) = fight.view().open_cards
    assert (card.title, card.steps, card.target, card.answered) == (
        "Goblin's attack",
        ("attack", "defence"),
        "Milya",
        False,
    )
    assert fight.view(MILYA).open_cards == ()
    fight.play("arm", "Milya", roll="defence")
    assert offered(fight.view(MILYA).prompt.answers[:2]) == [
        "defend(character=Milya, defence=parry) · main · 4, 100% · 100%",
        "defend(character=Milya, defence=dodge) · 2, 100% · 100%",
    ]


def test_a_spells_card_is_named_for_the_spell():
    fight = Skirmish(tom(), goblin()).ticks(3, 1)
    fight.play("cast", spell="missile", dice="8 2 2")
    assert [card.title for card in fight.view().open_cards] == ["Tom's Magic Missile"]


@pytest.mark.parametrize(
    ("action", "fields", "shown"),
    [
        (
            "attack",
            {"target": "Goblin"},
            [
                "Sabre: Dexterity 2 + Melee 2 − First of two actions 2, difficulty 6",
                "success 65%, failure 26%, botch 9%",
                "With Willpower 100%, With 1 Luck 75%",
                "Roll 2 dice",
            ],
        ),
        (
            "attack",
            {"target": "Goblin", "weapon": "brawl", "difficulty": 8, "modifier": 2},
            [
                (
                    "Brawl: Dexterity 2 + Brawl 0 − First of two actions 2 + Extra dice 2, "
                    "difficulty 8"
                ),
                "success 45%, failure 42%, botch 13%",
                "With Willpower 100%, With 1 Luck 51%",
                "Roll 2 dice",
            ],
        ),
        (
            "cast",
            {"spell": "hex", "willpower": True},
            [
                "Hex: Faith 3 − First of two actions 2, difficulty 4",
                "success 100%, failure 0%, botch 0%",
                "With 1 Luck 100%",
                "Begin Hex",
            ],
        ),
        (
            "other_roll",
            {"traits": ["Faith"], "label": "Pray", "difficulty": 9},
            [
                "Pray: Faith 3 − First of two actions 2, difficulty 9",
                "success 20%, failure 70%, botch 10%",
                "With Willpower 100%, With 1 Luck 20%",
                "Roll 1 die",
            ],
        ),
    ],
)
def test_a_moves_form_shows_its_odds_with_the_actions_penalty(action, fields, shown):
    spell = {"name": "Hex", "trait": "Faith", "difficulty": 4}
    fight = Skirmish(milya(faith=3, spells={"hex": spell}), goblin())
    fight.play("declare", "Milya", actions=2)
    assert foreseen(preview(fight.ticks(3, 1), action, **fields)) == shown


def test_a_forms_odds_are_refused_as_its_move_would_be():
    fight = Skirmish(milya(willpower={"permanent": 0}), bill()).ticks(3, 1)
    assert [
        refusal(preview, fight, "pass"),
        refusal(preview, fight, "attack", target="Bill", willpower=True),
        refusal(preview, fight, "attack", target="Bill", modifier=100),
        refusal(preview, fight, "attack", target="Bill", weapon="Axe"),
        refusal(preview, fight, "cast", MILYA, spell="cure", character="Bill"),
    ] == [
        "BadInput()",
        "NotNow(willpower) Milya, willpower",
        "BadInput(dice) 100, 104",
        "BadInput(weapon) Sabre",
        "NotAllowed(character) Bill",
    ]


def aimed(*armed, perms=GM, foe=None, **house):
    """Milya's odds against a foe, with Willpower armed for these rolls."""
    fight = Skirmish(milya(), foe or goblin(), **house).ticks(3, 1)
    for who, roll in armed:
        fight.play("arm", who, roll=roll)
    (target,) = fight.view(perms).move.weapons[0].foes
    return target


def test_a_targets_odds_follow_armed_willpower_on_either_side():
    plain = aimed()
    assert plain.hit < aimed(("Milya", "attack")).hit == pytest.approx(1)
    assert aimed(("Goblin", "defence")).hit_if_defended < plain.hit_if_defended
    assert aimed(("Goblin", "soak")).wounds < plain.wounds < aimed(("Milya", "damage")).wounds


def test_a_targets_odds_follow_the_house_rules_and_its_armour():
    assert aimed(foe=dummy(armour={"soak": 2})).wounds < aimed().wounds
    assert aimed().wounds < aimed(carry_over="on").wounds


def test_of_a_closed_target_a_player_learns_only_their_own_chance_to_connect():
    target = aimed(perms=MILYA)
    assert (target.hit, target.wounds) == (pytest.approx(aimed().hit), None)


def test_a_row_tags_its_conditions_and_says_who_is_down_or_hidden():
    conditions = {
        "a": {"name": "Dazed", "dice": -1, "turns": 2},
        "b": {"name": "Wet"},
        "c": {"name": "Blessed", "dice": 1},
    }
    fight = Skirmish(milya(conditions=conditions), goblin(hidden=True, wounds=3))
    assert [(tag.label, tag.tone) for row in fight.view().rows for tag in row.tags] == [
        ("Dazed −1, 2 turns", "bad"),
        ("Wet", "plain"),
        ("Blessed +1", "plain"),
        ("hidden", "plain"),
        ("down", "bad"),
    ]
    assert [(row.down, row.hidden) for row in fight.view().rows] == [(False, False), (True, True)]


def test_a_caster_is_shown_each_spells_timing_and_every_target():
    bolt = {"name": "Bolt", "level": 2, "effect": "damage", "dice": 1}
    fight = Skirmish(tom(spells={"bolt": bolt}), milya(), goblin()).ticks(3, 2, 1)
    move = fight.view(TOM).move
    assert [(facts(s.preview.button), facts(s.timing), s.needs_target) for s in move.spells] == [
        ("Magic Missile", "1, 2", False),
        ("Bolt", "2, 1", True),
    ]
    assert [each.name for each in move.spell_targets] == ["Goblin", "Tom", "Milya"]
    assert (move.caster, move.action, [ally.name for ally in move.weapons[0].allies]) == (
        True,
        "",
        ["Milya"],
    )


def test_the_stops_for_luck_and_for_real_dice_say_what_each_answer_does():
    fight = Skirmish(milya(), dummy()).ticks(3, 1)
    fight.attack("Milya", "Dummy", faces="1 2 2 2")
    assert (facts(fight.view(MILYA).prompt.text), *offered(fight.view(MILYA).prompt.answers)) == (
        "botch",
        "luck(character=Milya, spend=True) · main · luck, 2",
        "luck(character=Milya, spend=False)",
    )
    fight = Skirmish(milya(), dummy()).ticks(3, 1)
    fight.attack("Milya", "Dummy", faces="8 2 2 2")
    assert offered(fight.view(MILYA).prompt.answers) == [
        "roll(character=Milya, faces?) · main · 88%",
        "roll(character=Milya)",
    ]


def test_every_figure_before_a_roll_follows_the_house_rules():
    def figures(blow, **house):
        fight = Skirmish(milya(), goblin(open=True), **house)
        fight.ticks(3, 1).play("arm", "Milya", roll="attack")
        attack = fight.view().move.weapons[0].preview.success
        fight.play("hold")
        fight.attack("Goblin", "Milya", blow)
        fight.play("arm", "Milya", roll="defence")
        parry, _, take = fight.view().prompt.answers
        return attack, parry.hint, take.hint

    def changed(blow, **house):
        return [a != b for a, b in zip(figures(blow), figures(blow, **house), strict=True)]

    assert changed("8 2 2", willpower="cancellable") == [True, True, False]
    assert changed("8 8 2", carry_over="on") == [False, False, True]


def test_taking_a_blow_counts_the_wounds_already_taken_and_willpower_on_soak():
    fight = Skirmish(goblin(open=True), milya(wounds=6)).ticks(3, 1)
    fight.attack("Goblin", "Milya", "8 2 2")
    hints = [fight.view().prompt.answers[-1].hint]
    for who, roll in (("Milya", "soak"), ("Goblin", "damage")):
        fight.play("arm", who, roll=roll)
        hints.append(fight.view().prompt.answers[-1].hint)
    assert [facts(hint) for hint in hints] == [
        "down, wound, 0.7, 65%",
        "down, wound, 0.4, 45%",
        "down, wound, 0.7, 65%",
    ]


def test_a_targets_odds_count_its_wounds_and_its_one_die_of_defence():
    foe = goblin(wounds=2, attributes={"dexterity": 1}, abilities={"Dodge": 0, "Melee": 0})
    (target,) = Skirmish(milya(), foe).ticks(3, 0).view().move.weapons[0].foes
    odds = attack_odds(Blow(attack=4, defence=1, damage=6, soak=1, wounds_left=1))
    assert (target.drop, target.hit_if_defended) == (odds.undefended.drop, odds.defended.hit)
    assert target.hit_if_defended < target.hit
