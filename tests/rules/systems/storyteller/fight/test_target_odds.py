"""The odds against the chosen target, and a defence that has none."""

import pytest

from rules.systems.storyteller.fight.ladder import LADDER
from rules.systems.storyteller.fight.moves import LadderAttack
from rules.values.words import percent
from tests.rules.systems.storyteller.fight.skirmish import (
    GM,
    MILYA,
    Skirmish,
    dummy,
    goblin,
    milya,
)

SEVEN_DICE = {"attributes": {"dexterity": 4, "strength": 3}, "abilities": {"Melee": 3}}


def odds(fight, perms=GM, target="Goblin", **fields):
    return LADDER.preview(fight.table, perms, LadderAttack(target=target, **fields)).target


def test_they_follow_willpower_extra_dice_and_the_weapon():
    fight = Skirmish(milya(**SEVEN_DICE), goblin()).ticks(3, 1)
    plain, willed, fewer = odds(fight), odds(fight, willpower=True), odds(fight, modifier=-4)
    assert [percent(each.hit) for each in (plain, willed, fewer)] == ["90%", "100%", "74%"]
    assert odds(fight, weapon="brawl").down < fewer.down < plain.down < willed.down
    assert odds(fight, difficulty=9).lands < plain.lands
    assert fight.view().move.weapons[0].preview.target == plain


def test_they_count_the_defence_that_will_be_made_and_tell_a_player_nothing_of_it():
    fight = Skirmish(milya(**SEVEN_DICE), goblin(), dummy()).ticks(3, 1, 1)
    listed = fight.view().move.weapons[0].foes[0]
    dodging, passive = odds(fight), odds(fight, target="Dummy")
    assert (dodging.defence, dodging.lands) == ("dodge", listed.hit_if_defended)
    assert dodging.down == pytest.approx(listed.drop * listed.hit_if_defended / listed.hit)
    assert (passive.defence, passive.down) == ("", pytest.approx(listed.drop))
    closed = odds(fight, MILYA)
    assert (closed.defence, closed.lands, closed.wounds, closed.down) == ("", None, None, None)


@pytest.mark.parametrize(
    ("hits", "points", "house", "hidden", "hopeless"),
    [
        (6, 1, {}, False, True),
        (5, 1, {}, False, False),
        (5, 0, {}, False, True),
        (4, 0, {}, False, False),
        (6, 1, {"carry_over": "on"}, False, False),
        (6, 1, {}, True, False),
    ],
)
def test_a_parry_of_four_dice_is_hopeless_only_where_it_is_known_to_be_no_use(
    hits, points, house, hidden, hopeless
):
    hero = milya(willpower={"permanent": 1, "temporary": points})
    fight = Skirmish(goblin(hidden=hidden), hero, **house).ticks(3, 1)
    fight.attack("Goblin", "Milya", "8 " * hits, modifier=hits - 3)
    prompt = fight.view(MILYA).prompt
    assert bool(prompt.hopeless) == hopeless
    assert [each.fields["defence"] for each in prompt.answers] == ["parry", "dodge", "take"]
