import re
from pathlib import Path

import pytest

import rules.systems.unknown
from rules.display.layout import Button, Collection, Dots, Input, Note
from rules.systems.unknown.attributes import ATTRIBUTES
from rules.systems.unknown.rolls.dice import TONES
from rules.systems.unknown.system import SYSTEM
from rules.values.refusals import BadInput
from tests.rules.systems.unknown.cast import ACTIONS, HOUSE, act, down, preview, sheet, status

SLUGS = {rule.slug for rule in SYSTEM.reference}
PREDICAMENTS = [
    sheet(),
    sheet(health=1, sanity=0, strength=0),
    down(sheet(constitution=3, health=2)),
    down(down(sheet(health=2, sanity=-1)), "sanity"),
    act(sheet(health=-1), "hour").sheet,
    sheet(constitution=0),
    act(sheet(sanity=-1), "hit", "2", track="sanity", damage=0).sheet,
]


def rows(made, kind):
    return [
        row for part in SYSTEM.layout(made, HOUSE) for row in part.rows if isinstance(row, kind)
    ]


def test_each_attribute_says_what_one_three_and_five_mean():
    dots = rows(sheet(), Dots)
    assert [row.trait for row in dots] == list(ATTRIBUTES)
    assert all(re.search(r"1 \w.*; 3 \w.*; 5 \w", row.hint) for row in dots)


def test_either_way_to_constitution_zero_asks_first():
    frail = sheet(constitution=3, temporary={"constitution": -1})
    cautious = [(row.path, row.caution.at_most) for row in rows(frail, Dots | Input) if row.caution]
    assert cautious == [(("attributes", "constitution"), 1), (("temporary", "constitution"), -3)]


def test_the_effect_of_zero_shows_when_it_is_reached():
    numb = sheet(guile=2, temporary={"guile": -2})
    assert "Guile 0. Blind to feelings, and unable to tell a lie." in [
        n.text for n in rows(numb, Note)
    ]
    assert not [note for note in rows(sheet(), Note) if note.rule == "attributes"]
    assert [row.tag for row in rows(numb, Dots) if row.tag] == ["−2: now 0"]


def test_an_item_can_be_ticked_only_if_it_bears_on_a_roll():
    items = {"a": {"name": "Lens", "dice": 1, "again": 10}, "b": {"name": "Map", "note": "Torn"}}
    lens, torn_map = rows(sheet(items=items), Collection)[0].entries
    assert (lens.detail, lens.ticks) == ("+1 die · Advantage", ("using", "a"))
    assert (torn_map.detail, torn_map.ticks) == ("Torn", None)


def test_the_insane_are_shown_virtue_and_vice_as_their_only_goals():
    wren = down(sheet(virtue="Charity", vice="Envy"), "sanity")
    assert "Charity and Envy are now the only goals" in SYSTEM.layout(wren, HOUSE)[1].rows[-1].text
    assert "virtue_or_vice" not in [button.action for button in rows(wren, Button)]


def test_the_sheet_says_that_one_die_can_never_wake():
    assert any("can never" in note.text for note in rows(down(sheet(health=2)), Note))


@pytest.mark.parametrize("made", PREDICAMENTS)
def test_every_button_is_an_action_and_every_note_has_its_rule(made):
    assert {button.action for button in rows(made, Button)} <= set(ACTIONS)
    assert {note.rule for note in rows(made, Note)} <= SLUGS


def test_every_rule_that_a_term_or_an_outcome_names_is_in_the_reference():
    source = "".join(
        path.read_text() for path in Path(rules.systems.unknown.__file__).parent.rglob("*.py")
    )
    named = set(re.findall(r'rule="([\w-]+)"', source))
    assert "bands" in named
    assert {*named, *TONES, "chance", "conditions"} <= SLUGS


def test_skills_that_differ_only_in_case_are_one_and_none_is_an_attribute():
    assert SYSTEM.revise(sheet(skills={"Swim": 1}), {"skills": {"SWIM": 3}}).skills == {"Swim": 3}
    with pytest.raises(BadInput, match="is an attribute"):
        sheet(skills={"wits": 1})


@pytest.mark.parametrize("name", SYSTEM.starters)
def test_every_starter_makes_a_sound_sheet_that_can_attack(name):
    made = SYSTEM.starters[name].to_sheet()
    assert status(made).condition == "Healthy"
    assert made.attacks["attack"].skill in made.skills


def test_a_slip_in_the_name_of_a_fighting_skill_is_pointed_out():
    def warnings(attack, defence):
        rifle = {"a": {"name": "Rifle", "skill": attack}}
        made = sheet(skills={"Shoot": 2, "Parry": 1}, attacks=rifle, orders={"skill": defence})
        return [note.text for note in rows(made, Note)]

    assert warnings("shoot", "Dodge") == []
    assert warnings("Shot", "Pary") == [
        "This sheet has no skill “Shot”, so Rifle rolls without one. Did you mean “Shoot”?",
        "This sheet has no skill “Pary”, so the usual defence rolls without one. "
        "Did you mean “Parry”?",
    ]


def test_a_tap_on_an_attack_fills_the_tray_with_its_roll():
    made = sheet(dexterity=3, skills={"Shoot": 2}, attacks={"a": {"name": "Bow", "skill": "shoot"}})
    shown = preview(made, **rows(made, Collection)[1].entries[0].fills)
    assert (shown.label, shown.dice, shown.against) == ("Bow", 5, "open-ended")
