import pytest

from rules.sheets.sheet import CastMember
from rules.systems.storyteller.actions import DivineIntervention, Refill, ResistSpell, TakeWounds
from rules.systems.storyteller.system import SYSTEM
from tests.rules.dice.scripted import scripted
from tests.rules.systems.storyteller.cast import BOOK, CLASSIC, sheet
from tests.rules.systems.storyteller.facts import facts, told

TOM = sheet(willpower={"permanent": 5, "temporary": 2}, luck={"permanent": 3})


def do(action, shown="", who=TOM, house=BOOK):
    done = action.apply(CastMember("tom", "Tom", who), house, scripted(shown))
    return done.sheet, done.lines[0]


@pytest.mark.parametrize(
    ("face", "outcome", "luck"),
    [(1, "answered", 3), (3, "answered", 3), (4, "unanswered", 2), (0, "hostile", 2)],
)
def test_a_god_answers_at_or_under_permanent_luck_and_silence_costs_a_point(face, outcome, luck):
    tom, line = do(DivineIntervention(faces=(face,)))
    assert (line.roll.outcome, tom.luck.permanent, tom.luck.temporary) == (outcome, luck, luck)


def test_luck_cannot_remove_the_one_of_a_d100():
    tom, line = do(DivineIntervention(), "1")
    assert SYSTEM.may_amend(tom, line.roll) == ()


def test_someone_without_luck_has_none_to_lose():
    tom, line = do(DivineIntervention(), "1", sheet(luck={"permanent": 0}))
    assert (line.roll.outcome, line.roll.spent, tom.luck.permanent) == ("unanswered", (), 0)


def test_resisting_rolls_all_of_permanent_willpower_at_seven_for_free():
    wounded = TOM.but(wounds=6)
    tom, line = do(ResistSpell(successes=3), "7 6 6 2 10", wounded, CLASSIC)
    assert (line.roll.verdict, tom) == ("2 successes: the spell keeps 1 success", wounded)


def test_luck_on_a_resistance_changes_what_is_left_of_the_spell():
    tom, line = do(ResistSpell(successes=2), "7 8 1 2 3")
    assert SYSTEM.amend("luck", tom, line.roll)[1].verdict == "2 successes: the spell is resisted"


@pytest.mark.parametrize(("points", "now"), [(None, 5), (1, 3), (9, 5)])
def test_a_refill_stops_at_the_permanent_rating(points, now):
    tom, line = do(Refill(pool="willpower", points=points))
    assert tom.willpower.temporary == now
    assert facts(line.text) == f"Tom, willpower, {now - 2}, {now}, 5"


@pytest.mark.parametrize(("levels", "wounds", "now"), [(2, 2, "hurt"), (9, 7, "down")])
def test_wounds_stop_at_the_last_wound_level(levels, wounds, now):
    tom, line = do(TakeWounds(levels=levels))
    assert tom.wounds == wounds
    assert facts(line.text).endswith(f"wound, {levels}")
    assert (now in line.text, now in line.vague, str(levels) in line.vague) == (True, True, False)


def test_a_prayers_card_shows_its_die_and_what_silence_cost():
    _, heard = do(DivineIntervention(), "2")
    _, unheard = do(DivineIntervention(faces=(50,)))
    shown = [(each.roll.sides, each.roll.marks, each.roll.typed) for each in (heard, unheard)]
    assert shown == [(100, ("hit",), False), (100, ("plain",), True)]
    assert (heard.roll.spent, unheard.roll.spent) == ((), ("1 permanent Luck",))


@pytest.mark.parametrize(
    ("action", "shown", "lines"),
    [
        (
            DivineIntervention(),
            "100",
            ["[tom] Divine Intervention: d100 1, luck, 3, luck, 1 → hostile"],
        ),
        (
            ResistSpell(successes=2),
            "7 2 2 2 2",
            ["[tom] Resist a spell: Willpower 5, 7 → 1"],
        ),
        (
            Refill(pool="willpower", points=1),
            "",
            ["[tom] Tom, willpower, 1, 3, 5 ~ nothing"],
        ),
        (Refill(pool="luck"), "", ["[tom] Tom, luck ~ nothing"]),
        (
            TakeWounds(levels=4),
            "",
            ["[tom] Tom, wound, 4 (bad) ~ Tom"],
        ),
    ],
)
def test_an_action_is_logged_about_its_character(action, shown, lines):
    assert told([do(action, shown)[1]]) == lines


def test_silence_does_not_refill_the_luck_that_is_left():
    tom, _ = do(DivineIntervention(), "50", sheet(luck={"permanent": 3, "temporary": 1}))
    assert (tom.luck.permanent, tom.luck.temporary) == (2, 1)


def test_a_sheet_at_a_glance():
    status = SYSTEM.status(TOM.but(wounds=2), CLASSIC)
    assert (status.tone, status.wound_penalty) == ("bad", -1)
    assert [(each.label, each.value, each.most) for each in status.gauges] == [
        ("Wounds", 2, 7),
        ("Willpower", 2, 5),
        ("Luck", 3, 3),
    ]
    assert SYSTEM.status(TOM.but(wounds=2), BOOK).wound_penalty == 0
    assert SYSTEM.status(TOM, BOOK).tone == "plain"


def test_only_a_full_track_incapacitates():
    conditions = [
        SYSTEM.status(sheet(wound_levels=10, wounds=n), CLASSIC).condition for n in (9, 10)
    ]
    assert conditions == ["Crippled", "Down"]


def test_rolling_again_spends_no_point_unasked():
    request = SYSTEM.roll_request(dice=2, difficulty=8, willpower=True, luck=1, faces=(1, 2))
    assert request.repeated().stored() == SYSTEM.roll_request(dice=2, difficulty=8).stored()


@pytest.mark.parametrize(
    ("action", "shown"), [(DivineIntervention(), "50"), (ResistSpell(successes=2), "7 2 2 2 2")]
)
def test_the_card_of_a_roll_from_the_sheet_says_who_made_it(action, shown):
    assert "Tom" in do(action, shown)[1].text
