"""Sides and surprise on the two boards."""

from dataclasses import replace

import pytest

from rules.procedures.protocol import GameState
from rules.sheets.sheet import CastMember
from rules.systems.challenges.system import SYSTEM as CHALLENGES
from rules.values.model import parse
from rules.values.refusals import BadInput, NotNow
from tests.rules.dice.scripted import scripted
from tests.rules.systems.unknown.fight.cast import GM, WREN, Fight, foe, wren


def opened(fight, **state):
    fight.game = replace(
        fight.game, state=parse(type(fight.game.state), fight.game.state.stored() | state)
    )
    return fight


def strikers(fight, perms, target):
    offers = fight.row(perms, target).offers
    return [each.fields["attackers"] for each in offers if each.fields.get("defender") == target]


def test_an_ally_is_no_target_of_the_party_and_attacks_the_foes():
    fight = Fight(wren(), foe(), foe("guard"), foe("cat"))
    fight.play(GM, "set_side", character="guard", side="party")
    fight.play(GM, "set_side", character="cat", side="neutral")
    sides = {side: [row.id for row in rows] for side, _, rows in fight.view(WREN).sides()}
    assert sides == {"foes": ["hound"], "party": ["wren", "guard"], "neutral": ["cat"]}
    by_target = [strikers(fight, WREN, each) for each in ("hound", "guard", "cat")]
    assert by_target == [[["wren"]], [], []]
    by_target = [strikers(fight, GM, each) for each in ("hound", "guard", "wren", "cat")]
    assert by_target == [[["guard"]], [["hound"]], [["hound"]], []]


def test_the_surprised_defend_but_do_not_act_in_the_first_round():
    fight = opened(Fight(), surprised=["wren"])
    assert strikers(fight, WREN, "hound") == []
    with pytest.raises(NotNow, match="Wren is surprised"):
        fight.strike(WREN, "wren", "hound")
    fight.strike(GM, "hound", "wren", "8 2")
    fight.play(WREN, "resist", "8 8 2 2", character="wren")
    assert fight.view(GM).offers[0].main
    fight.play(GM, "next_round")
    assert strikers(fight, WREN, "hound") == [["wren"]]


def test_the_unknown_notices_with_wits_and_a_skill_that_somebody_has():
    fight = opened(Fight(wren(wits=2), foe()), ambush={})
    with pytest.raises(BadInput, match="Did you mean “Dodge”"):
        fight.play(GM, "notice", skill="Dodg")
    fight.play(GM, "notice", "8 2 2", skill="Dodge", needed=2)
    assert fight.game.state.surprised == ("wren",)
    fight.play(GM, "notice", "8 2")
    assert fight.game.state.surprised == ()


def test_in_a_conflict_an_ally_is_no_opponent_and_a_skill_decides_who_notices():
    conflict, house = CHALLENGES.encounter, CHALLENGES.house_rules()
    cast = {
        key: CastMember(key, key.title(), CHALLENGES.sheet(skills=skills), npc=key != "wren")
        for key, skills in (("wren", {}), ("scout", {"Tracking": 7}), ("duke", {}))
    }
    opening = parse(conflict.opening, {"sides": {"scout": "party"}, "ambush": {}})
    game = GameState(conflict.start(opening, cast, house, GM, scripted(), "t").state, cast, house)
    moves = {move.name: move for move in conflict.moves}
    for name, fields in (("notice", {"skill": "tracking", "difficulty": 5}), ("spring", {})):
        played = conflict.play(game, GM, parse(moves[name], fields), scripted())
        game = replace(game, state=played.state)
    assert game.state.surprised == ("wren",)
    rows = {row.id: row for row in conflict.view(game, GM).rows}
    assert rows["duke"].offers[0].label == "Challenge with Scout"
    assert "challenge" not in [each.action for each in rows["scout"].offers]
    with pytest.raises(NotNow, match="surprised"):
        conflict.play(game, WREN, moves["challenge"](opponent="duke", character="wren"), scripted())
