"""Every form's odds against making the roll with every face, under every set of house rules."""

from collections import Counter
from itertools import product
from math import prod
from typing import get_args

import pytest

from rules.sheets.sheet import CastMember
from rules.systems.registry import system_named
from rules.values.model import parse
from tests.rules.dice.scripted import scripted

BOOST_TABLES = [{}, {"two": {"bonus": 4}, "five": {"bonus": 0}}]
WOUNDED = {"faith": 3, "wounds": 2, "willpower": {"permanent": 2}, "luck": {"permanent": 2}}
HURT = {"attributes": {"constitution": 4, "dexterity": 2}, "health": {"damage": 2}}
DYING = {"attributes": {"constitution": 2}, "health": {"damage": 5, "hours": 1}}
INSANE = {"attributes": {"conviction": 4}, "sanity": {"damage": 4, "down": True}}
IMPAIRED = {
    "skills": {"Biology": 3},
    "strains": {"ribs": {"label": "Ribs", "severity": 2, "impairment": True}},
}
# One face for each way in which a d10 can count, with the share of faces that count alike.
D10 = {1: 0.1, 2: 0.4, 6: 0.1, 7: 0.1, 8: 0.3}
D6, D100 = (dict.fromkeys(range(1, sides + 1), 1 / sides) for sides in (6, 100))


def every_house(system):
    fields = system.house_rules.model_fields
    values = [get_args(field.annotation) or BOOST_TABLES for field in fields.values()]
    for chosen in product(*values):
        yield parse(system.house_rules, dict(zip(fields, chosen, strict=True)))


def tally(die, dice, result_of):
    chances = Counter()
    for faces in product(die, repeat=dice):
        chances[result_of(faces)] += prod(map(die.get, faces))
    return pytest.approx(dict(chances), abs=1e-9)


def shown(preview):
    return {each.outcome: each.probability for each in preview.chances if each.probability}


@pytest.mark.parametrize(
    ("key", "sheet", "fields", "die"),
    [
        ("storyteller", WOUNDED, {"traits": ["Faith"]}, D10),
        ("storyteller", WOUNDED, {"traits": ["Faith"], "willpower": True, "luck": 1}, D10),
        ("unknown", HURT, {"traits": ["Dexterity"]}, D10),
        ("unknown", HURT, {"traits": ["Dexterity"], "opposing_successes": 1}, D10),
        ("challenges", IMPAIRED, {"traits": ["Biology"], "difficulty": 6, "boost_dice": 2}, D6),
    ],
)
def test_a_sheets_roll_goes_as_its_odds_said(key, sheet, fields, die):
    system = system_named(key)
    sheet, request = parse(system.sheet, sheet), parse(system.roll_request, fields)
    seen = set()
    for house in every_house(system):

        def outcome(faces, house=house):
            # The server rolls for the severity of a Blunder.
            return system.roll(sheet, request.but(faces=faces), house, scripted("2"))[1].outcome

        preview = system.preview(sheet, request, house)
        assert shown(preview) == tally(die, preview.dice, outcome)
        seen.add(preview.chances)
    assert len(seen) > 1


def told(roll):
    """A roll to resist a spell has two kinds of success."""
    if roll.successes and "the spell" in roll.verdict:
        return "resisted" if "resisted" in roll.verdict else "weakened"
    return roll.outcome


@pytest.mark.parametrize(
    ("key", "sheet", "name", "fields", "die"),
    [
        ("storyteller", WOUNDED, "resist", {"successes": 2}, D10),
        ("storyteller", WOUNDED, "divine_intervention", {}, D100),
        ("unknown", DYING, "hit", {"damage": 1}, D10),
        ("unknown", DYING, "endure", {"circumstance": True}, D10),
        ("unknown", INSANE, "wake", {"track": "sanity"}, {1: 0.1, 2: 0.6, 8: 0.3}),
        ("unknown", HURT, "virtue_or_vice", {"side": "vice", "circumstance": True}, D10),
        (
            "challenges",
            IMPAIRED,
            "resist",
            {"strain": "ribs", "skill": "Biology", "boost_dice": 2},
            D6,
        ),
    ],
)
def test_an_actions_roll_goes_as_its_odds_said(key, sheet, name, fields, die):
    system = system_named(key)
    who = CastMember(id="milya", name="Milya", sheet=parse(system.sheet, sheet))
    action = parse(next(each for each in system.actions if each.name == name), fields)
    for house in every_house(system):

        def outcome(faces, house=house):
            lines = action.but(faces=faces).apply(who, house, scripted("2")).lines
            return told(next(line.roll for line in lines if line.roll))

        preview = action.preview(who, house)
        assert shown(preview) == tally(die, preview.dice, outcome)


@pytest.mark.parametrize("key", ["storyteller", "unknown", "challenges"])
def test_every_action_that_takes_dice_has_odds(key):
    actions = system_named(key).actions
    assert [a.name for a in actions if a.has_odds] == [
        a.name for a in actions if "faces" in a.model_fields
    ]
