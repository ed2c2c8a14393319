"""Spells on several targets, and the conditions that spells leave."""

import json

import pytest

from rules.systems.storyteller.fight.state import Fight
from rules.values.model import parse
from rules.values.refusals import BadInput, NotFound, NotNow
from tests.rules.systems.storyteller.fight.skirmish import (
    SPECTATOR,
    TOM,
    Skirmish,
    dummy,
    milya,
    read_by,
    tom,
)

BLAST = {"name": "Blast", "effect": "damage", "dice": 3, "targets": 3}
SLOW = {"name": "Slow", "condition": "Slowed", "condition_dice": -2, "condition_turns": 1}
ABC = ["A", "B", "C"]


def facing(spell, *, caster=None, **of_c):
    mage = tom(spells={"it": spell}, luck={"permanent": 3}, **(caster or {}))
    return Skirmish(mage, dummy("A"), dummy("B"), dummy("C", **of_c)).ticks(2, 0, 0, 0)


def wounds(fight):
    return [fight.wounds(each) for each in ABC]


def card_of(fight, target):
    return next(each.card for each in fight.view().open_cards if each.target == target)


def blasted(**changes):
    fight = facing(BLAST, **changes)
    fight.play("cast", spell="it", targets=ABC, dice="8 2 2  8 8 1  8  2  2")
    return fight


def test_a_spell_on_several_is_rolled_once_on_one_card_and_each_soaks_alone():
    fight = blasted()
    assert fight.rolled == ["Spellcasting", "Damage", "Soak", "Soak", "Soak"]
    assert wounds(fight) == [0, 1, 1]
    assert len({line.card for line in fight.log[-9:]}) == 1
    assert fight.log[-9].text == "Tom's Blast comes off on A, B and C · tick 1"


def test_each_resists_alone_and_whoever_weakens_it_faces_fewer_dice():
    fight = facing({**BLAST, "dice": 1, "per_success": True, "resistible": True})
    fight.edit("A", willpower={"permanent": 2})
    fight.play("cast", spell="it", targets=ABC, dice="8 8 2  8 8  7 7  7 8 2  2 2")
    assert wounds(fight) == [0, 1, 2]


def test_luck_on_the_shared_damage_changes_what_every_target_takes():
    fight = blasted()
    fight.luck("Tom", "Damage", perms=TOM)
    assert (wounds(fight), fight.sheet("Tom").luck.temporary) == ([1, 2, 2], 2)
    assert fight.rolled.count("Soak") == 3


def test_luck_on_a_failed_casting_takes_it_to_its_targets():
    fight = facing(BLAST)
    fight.play("cast", spell="it", targets=["A", "C"], dice="8 1 2")
    fight.luck("Tom", "Spellcasting", dice="8 8 2  2  8")
    assert wounds(fight) == [2, 0, 1]


def test_an_override_for_one_target_leaves_the_others_and_tells_each_once():
    fight = blasted()
    fight.play("override", card=card_of(fight, "A"), wounds=2)
    fight.play("override", card=card_of(fight, "B"), roll="soak", successes=1)
    assert wounds(fight) == [2, 0, 1]
    assert sum("takes" in line.text for line in fight.log) == 2


def test_a_casting_that_is_ruled_a_failure_and_back_keeps_every_die():
    fight = blasted()
    fight.play("override", roll="spell", successes=0)
    assert (wounds(fight), fight.rolled) == ([0, 0, 0], ["Spellcasting"])
    fight.play("override", roll="spell", successes=1)
    assert wounds(fight) == [0, 1, 1]


def test_a_ruling_that_could_mean_several_targets_is_refused():
    fight = blasted()
    spell = fight.view().open_cards[0].card
    for ruling in ({"wounds": 1}, {"roll": "soak", "successes": 1}, {"card": spell, "wounds": 1}):
        with pytest.raises(BadInput, match="targets"):
            fight.play("override", **ruling)
    with pytest.raises(BadInput, match="already among"):
        fight.play("correct", card=card_of(fight, "A"), target="B")


def test_one_target_is_corrected_to_another():
    fight = facing(BLAST)
    fight.play("cast", spell="it", targets=["A", "B"], dice="8 2 2  8 8 2  2  2")
    fight.play("correct", card=card_of(fight, "A"), target="C", dice="8")
    assert wounds(fight) == [0, 2, 1]
    assert any("comes off on C and B" in line.text for line in fight.log)


def test_wounds_that_were_set_stand_while_luck_changes_the_others():
    fight = blasted()
    fight.play("set_wounds", "B", wounds=0)
    fight.luck("Tom", "Damage")
    assert wounds(fight) == [1, 0, 2]


def test_a_hidden_target_leaves_no_trace_even_when_it_is_overruled():
    alone = facing(BLAST, hidden=True)
    alone.play("cast", spell="it", targets=["A", "B"], dice="8 2 2  8 8 1  8  2")
    fight = facing(BLAST, hidden=True)
    fight.play("cast", spell="it", targets=["C", "A", "B"], dice="8 2 2  8 8 1  8  2  2")
    ruling = fight.play("override", card=card_of(fight, "C"), wounds=3)
    assert (wounds(fight), list(read_by(TOM, ruling.lines, fight.cast))) == ([0, 1, 3], [])
    assert list(read_by(TOM, fight.log, fight.cast)) == list(read_by(TOM, alone.log, alone.cast))


def test_a_target_with_real_dice_is_waited_for_and_the_rest_follow():
    fight = Skirmish(milya(), tom(spells={"it": BLAST}), dummy("A"), dummy("B")).ticks(3, 2, 0, 0)
    fight.attack("Milya", "A", faces="2 2 2 2")
    fight.play("cast", spell="it", targets=["A", "Milya", "B"], dice="8 2 2  8 8 2  2")
    assert (fight.asked, fight.wounds("A"), fight.wounds("B")) == (("Milya", "dice"), 2, 0)
    fight.play("roll", faces="8 2", dice="2")
    assert [fight.wounds(each) for each in ("A", "Milya", "B")] == [2, 1, 2]
    assert sum("takes" in line.text for line in fight.log) == 3


@pytest.mark.parametrize(("leaver", "dice"), [("A", ""), ("Milya", "2")])
def test_the_spell_goes_on_when_a_target_leaves_during_a_wait(leaver, dice):
    fight = Skirmish(milya(), tom(spells={"it": BLAST}), dummy("A"), dummy("B")).ticks(3, 2, 0, 0)
    fight.attack("Milya", "A", faces="2 2 2 2")
    fight.play("cast", spell="it", targets=["A", "Milya", "B"], dice="8 2 2  8 8 2  2")
    fight.play("leave", leaver, dice=dice)
    if leaver == "A":
        fight.play("roll", faces="8 2", dice="2")
    assert fight.wounds("B") == 2
    assert sum("A takes" in line.text for line in fight.log) == 1


def test_luck_on_an_earlier_blow_takes_the_spell_back_and_plays_it_again():
    fight = Skirmish(tom(spells={"it": {**BLAST, "level": 3}}), milya(), dummy("A"), dummy("B"))
    fight.ticks(4, 2, 0, 0).play("cast", spell="it", targets=["A", "B"])
    fight.attack("Milya", "A", "8 1 2 2   8 2 2  8 2 2  2  8")
    fight.luck("Milya", "Attack", dice="8 2 2 2 2 2  2")
    assert (fight.wounds("A"), fight.wounds("B")) == (2, 0)


def test_targets_are_counted_and_known():
    fight = facing({**BLAST, "targets": 2}, hidden=True)
    for refusal, words, fields in (
        (BadInput, "at most 2 targets, not 3", {"targets": ABC}),
        (BadInput, "A is a target twice", {"targets": ["A", "A"]}),
        (BadInput, "not both", {"targets": ["A"], "target": "B"}),
        (BadInput, "needs a target", {}),
        (NotFound, "no such combatant", {"targets": ["A", "C"], "perms": TOM}),
    ):
        with pytest.raises(refusal, match=words):
            fight.play("cast", spell="it", **fields)


def test_a_pending_spell_names_the_targets_that_a_viewer_sees():
    fight = Skirmish(tom(spells={"it": BLAST}), milya(), dummy("A"), dummy("C", hidden=True))
    fight.ticks(2, 2, 0, 0).play("cast", spell="it", targets=["A", "C"])
    views = (fight.view(), fight.view(SPECTATOR))
    named = [[each.targets for rung in view.rungs for each in rung.spells] for view in views]
    assert named == [[("A", "C")], [("A",)]]


def slowed(fight, who="A"):
    return [(each.name, each.turns) for each in fight.sheet(who).conditions.values()]


def test_a_condition_lasts_through_its_bearers_next_action():
    fight = facing(SLOW)
    fight.play("cast", spell="it", target="A", dice="8 2 2")
    assert slowed(fight) == [("Slowed", 1)]
    fight.attack("A", "Tom", "2")
    fight.play("pass")
    fight.play("pass")
    assert (fight.roll("Attack").dice, slowed(fight)) == (1, [])


def test_a_condition_replaces_its_namesake_which_an_override_gives_back():
    fight = facing(SLOW)
    fight.edit("A", conditions={"old": {"name": "slowed", "turns": 5}})
    fight.play("cast", spell="it", target="A", dice="8 2 2")
    assert slowed(fight) == [("Slowed", 1)]
    fight.play("override", roll="spell", successes=0)
    assert slowed(fight) == [("slowed", 5)]


def test_a_condition_that_was_ended_is_not_left_again_by_luck():
    fight = facing({**SLOW, "targets": 2})
    fight.play("cast", spell="it", targets=["A", "B"], dice="8 8 1")
    fight.edit("A", conditions=dict.fromkeys(fight.sheet("A").conditions))
    fight.luck("Tom", "Spellcasting")
    assert (slowed(fight), slowed(fight, "B")) == ([], [("Slowed", 1)])


def test_a_closed_foes_condition_keeps_its_numbers_and_one_who_resists_has_none():
    fight = facing({**SLOW, "targets": 2, "resistible": True})
    fight.play("cast", spell="it", targets=["A", "B"], dice="8 2 2  2  7")
    assert (slowed(fight), slowed(fight, "B")) == ([("Slowed", 1)], [])
    told = "\n".join(read_by(TOM, fight.log, fight.cast))
    assert "takes hold of A" in told
    assert "Slowed" not in told
    with pytest.raises(NotNow, match="deals no damage"):
        fight.play("override", card=card_of(fight, "A"), wounds=1)


def test_a_condition_with_dice_and_no_name_takes_the_spells():
    fight = facing({"name": "Hex", "condition_dice": -1})
    fight.play("cast", spell="it", target="A", dice="8 2 2")
    assert slowed(fight) == [("Hex", None)]


SAVED_BY_VERSION_1 = """{"turn": 1, "tick": 1, "over": false, "fighters": [{"id": "Tom", "declared":
1, "armed": [], "real_dice": false, "opponent": null, "tick": 2, "actions": 1, "spent": 1, "held":
0, "cutting_in": false, "casting": {"spell": {"name": "Bolt", "level": 2, "trait": "Spellcasting",
"difficulty": 6, "resistible": false, "effect": "damage", "dice": 2, "per_success": false, "kind":
"magic"}, "target": "Goblin", "action": 1, "modifier": 0, "due": 0, "card": "move-3:spell"},
"no_sooner": 0, "fell_on": null}, {"id": "Goblin", "declared": 1, "armed": [], "real_dice": false,
"opponent": null, "tick": 1, "actions": 1, "spent": 0, "held": 0, "cutting_in": false, "casting":
null, "no_sooner": null, "fell_on": null}], "first": [], "initiatives": {}, "exchanges": [],
"shelved": [], "departed": [], "aged": 0}"""


def test_a_spell_that_was_pending_in_version_1_comes_off():
    fight = Skirmish(tom(), dummy("Goblin"))
    fight.state = parse(Fight, json.loads(SAVED_BY_VERSION_1))
    fight.play("pass", "Goblin", dice="8 2 2  8 8  2")
    assert fight.wounds("Goblin") == 2
