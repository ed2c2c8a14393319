"""How harm, rest and time are told, and what is left of that for a closed NPC."""

import pytest

from rules.sheets.sheet import CastMember
from rules.systems.unknown.system import SYSTEM
from rules.systems.unknown.tracks import TRACKS
from rules.values.model import parse
from rules.values.refusals import BadInput, NotNow
from tests.rules.systems.unknown.cast import ACTIONS, HOUSE, act, down, preview, roll, sheet, status
from tests.rules.wording import Refused, Said, foreseen, refusal, rolled

WELL = sheet(constitution=4, conviction=4)
DYING = sheet(constitution=4, conviction=4, health=-1, sanity=4)
OWING = TRACKS["health"].changed(DYING, hours=2)
DEAD = TRACKS["health"].changed(DYING, gone=True)


@pytest.mark.parametrize(
    ("made", "action", "fields", "lines"),
    [
        (
            WELL,
            "hit",
            {"damage": 2},
            [
                Said("wren", "Wren", "2 damage", "Hurt", exact=["4 of 6"], tone="bad"),
                Said("wren", "−1 physical", "Strenuous", to="readers"),
            ],
        ),
        (
            sheet(conviction=4, sanity=1),
            "hit",
            {"track": "sanity", "damage": 0},
            [
                Said("wren", "Wren", "0 Sanity damage", "Going Mad", exact=["1 of 6"], tone="bad"),
                Said("wren", "Wren", "Insane", exact=["At 1 Sanity or less"], tone="bad"),
                Said("wren", "Virtue", "Vice", "nothing", to="readers"),
            ],
        ),
        (
            sheet(sanity=-1),
            "hit",
            {"track": "sanity", "damage": 0, "dice": "2"},
            [
                Said(
                    "wren",
                    "Wren",
                    "0 Sanity damage",
                    "Going Mad",
                    exact=["−1 of 3"],
                    tone="bad",
                ),
                Said(
                    "wren",
                    to="readers",
                    roll={"pool": "Conviction 1", "against": "needs 1", "outcome": "failure"},
                ),
                Said("wren", "Wren", "Lost", tone="bad"),
                Said("wren", "the GM plays", to="readers"),
            ],
        ),
        (
            OWING,
            "heal",
            {"points": 5},
            [
                Said("wren", "Wren", "healed", "Hurt", exact=["by 5", "4 of 6"], tone="good"),
                Said(
                    "wren", "Wren", "2 rolls", "stay alive", "no longer", to="readers", tone="gold"
                ),
            ],
        ),
        (
            down(sheet(constitution=4, health=0, sanity=1)),
            "rest",
            {},
            [
                Said("wren", "Wren", "night", exact=["1 Health", "1 Sanity", "1 of 6", "2 of 3"]),
                Said("wren", "Wren", "wake", to="readers", tone="gold"),
            ],
        ),
        (
            sheet(sanity=-1),
            "rest",
            {"kind": "bed_rest"},
            [
                Said("wren", "Wren", "bed", exact=["3 of 3", "1 of 3"]),
                Said("wren", "Wren", "−1", "hold on", to="readers", tone="gold"),
            ],
        ),
        (DEAD, "rest", {}, [Said("wren", "Wren", "dead")]),
        (DEAD, "hour", {}, [Said("wren", "Wren", "dead")]),
        (WELL, "hour", {}, [Said("wren", "Wren", "1 hour", exact=["no roll"])]),
        (
            DYING,
            "hour",
            {"hours": 3},
            [
                Said("wren", "Wren", "3 hours"),
                Said(
                    "wren", "Wren", "3 Constitution rolls", "stay alive", to="readers", tone="gold"
                ),
            ],
        ),
        (
            OWING,
            "spare",
            {},
            [Said("wren", "Wren", "spared", "2 rolls", "stay alive", to="readers")],
        ),
        (
            OWING,
            "endure",
            {"dice": "2 2 2 2"},
            [
                Said(
                    "wren",
                    "Wren",
                    "stay alive",
                    to="readers",
                    roll={"pool": "Constitution 4", "against": "needs 1", "outcome": "failure"},
                ),
                Said("wren", "Wren", "dead", tone="bad"),
            ],
        ),
        (down(WELL), "end_state", {}, [Said("wren", "Wren", "conscious", tone="good")]),
        (
            WELL,
            "virtue_or_vice",
            {"side": "vice", "needed": 2, "dice": "8 2 2 2"},
            [
                Said(
                    "wren",
                    "Wren",
                    exact=["Vice"],
                    roll={
                        "pool": "Conviction 4",
                        "against": "needs 2",
                        "successes": 1,
                        "outcome": "failure",
                    },
                )
            ],
        ),
    ],
)
def test_what_an_action_logs(made, action, fields, lines):
    assert list(act(made, action, **fields).lines) == lines


def test_death_ends_the_hours_owed():
    assert act(OWING, "endure", "2 2 2 2").sheet.health.hours == 0


def test_nothing_to_come_back_from_is_refused_at_the_track():
    assert [refusal(act, WELL, action) for action in ("wake", "end_state", "spare")] == [
        Refused(NotNow, "track", "Wren", "not unconscious"),
        Refused(NotNow, "track", "Wren", "conscious"),
        Refused(NotNow, "track", "Wren", "no roll", "−1"),
    ]


def test_a_hit_is_foreseen_only_when_it_brings_a_roll_and_then_with_its_bonuses():
    def foresee(made):
        hit = parse(ACTIONS["hit"], {"damage": 1, "circumstance": True})
        return hit.preview(CastMember("wren", "Wren", made), HOUSE)

    assert (foresee(WELL).pool, foresee(WELL).chances) == ((), ())
    assert foreseen(foresee(DYING)) == [
        "Stay alive: Constitution 4 + Circumstance 1, needs 2",
        "overwhelming 3%, success 44%, failure 44%, fumble 9%, awful <1%",
        "Advantage 51%",
        "This will leave Wren unconscious. At 1 Health or less, even 0 damage does that.",
        "Roll 5 dice",
    ]


@pytest.mark.parametrize(
    ("made", "shown"),
    [
        (WELL, ("Healthy", "plain", ["good", "good"])),
        (sheet(sanity=2), ("Unstable", "gold", ["good", "gold"])),
        (sheet(sanity=2, health=1), ("Wounded, Unstable", "bad", ["bad", "gold"])),
        (down(WELL), ("Unconscious", "bad", ["good", "good"])),
    ],
)
def test_a_sheet_at_a_glance_takes_the_tone_of_its_worst_ill(made, shown):
    glance = status(made)
    assert (glance.condition, glance.tone, [gauge.tone for gauge in glance.gauges]) == shown


def test_hours_owed_are_a_roll_that_is_due_with_its_odds():
    assert [(due.label, due.hint) for due in status(OWING).due] == [
        ("Roll to stay alive (2 hours at −1)", "4 dice, needs 1: 76%")
    ]


def test_an_edit_keeps_the_hours_owed_at_the_floor():
    assert SYSTEM.revise(OWING, {"notes": "Ouch"}).health.hours == 2


def test_an_opposed_roll_says_what_it_is_up_against():
    mine = {"traits": ["Conviction"], "dice": 1}
    assert preview(WELL, **mine, opposing_dice=2).against == "opposed by 2 dice"
    assert preview(WELL, **mine, opposing_successes=1).against == "opposed by 1 success"
    assert (
        rolled(roll(WELL, "2 2 2 2 2", **mine, opposing_successes=0))
        == "Conviction 4 + Dice 1, opposed by 0 successes → Failure, and loses"
    )
    assert (
        rolled(roll(WELL, "8 2", dice=3, modifier=-1, opposing_dice=1, opposing_faces="2"))
        == "Dice 3 + Extra dice -1, opposed by 2 (failure), typed → 1 success, and wins"
    )
    assert roll(WELL, "8 2", dice=3, modifier=-1).label == "2 dice"
    assert refusal(roll, WELL, dice=1, opposing_dice=2, opposing_faces="2") == Refused(
        BadInput, "opposing_faces", "2 faces", "1"
    )


def test_a_tie_is_foreseen_as_the_defenders():
    tied = {"dice": 1, "opposing_successes": 1}
    assert preview(WELL, **tied).success == 0
    assert preview(WELL, **tied, defending=True).success == pytest.approx(0.3)


def test_a_roll_with_a_hidden_need_counts_its_successes_without_a_verdict_on_them():
    result_hidden = SYSTEM.partial_result(roll(WELL, "8 2", dice=2, needed=2))
    assert (result_hidden.marks, result_hidden.verdict) == (("hit", "plain"), "1 success")


@pytest.mark.parametrize(
    ("fields", "shown"),
    [
        (
            {"dice": 0},
            [
                "0 dice: Dice 0, needs 1 (everyday), on a Chance roll",
                "overwhelming 3%, success 7%, failure 20%, fumble 60%, awful 10%",
                "Circumstance +1 30%",
                (
                    "No dice are left. You may still take a Chance roll: one die, and only a 10"
                    " succeeds."
                ),
                "Take a Chance roll",
            ],
        ),
        (
            {"dice": 2, "needed": 0},
            ["2 dice: Dice 2, needs 0 (routine)", "success 100%", "Succeed without a roll"],
        ),
        (
            {"dice": 1, "needed": 2},
            [
                "1 die: Dice 1, needs 2",
                "failure 90%, fumble 10%",
                "Circumstance +1 9%, Advantage 3%",
                "Without Advantage, 1 die can't succeed.",
                "Roll 1 die",
            ],
        ),
    ],
)
def test_a_roll_that_is_no_usual_one_says_so_beforehand(fields, shown):
    assert foreseen(preview(WELL, **fields)) == shown


@pytest.mark.parametrize(
    ("dice", "faces", "verdict"),
    [
        (2, "8 8", ("Overwhelming: 2 successes", "overwhelming")),
        (2, "1 1", ("Awful: 2 ones", "awful")),
        (0, "1", ("Awful", "chance")),
    ],
)
def test_a_verdict_names_its_reason(dice, faces, verdict):
    made = roll(WELL, faces, dice=dice)
    assert (made.verdict, made.rule) == verdict
